
// A search word matches any part of a name, but only the start of another word: "male" is not in "female".
let index; // large, so made when first needed

const wordsOf = (text) => text.toLowerCase().split(/[\s;:,]+/).filter(Boolean);

function indexed() {
  const answersOf = (row) => row.slice(FIRST_ANSWER).filter((cell) => typeof cell === "string");
  return {
    names: rows.map((row) => `${row[ID]}\n${row[HANDLE] ?? ""}`.toLowerCase()),
    words: rows.map((row) => ` ${wordsOf([row[LANG], row[NOTE], ...answersOf(row)].join(" ")).join(" ")} `),
    answers: new Set([...new Set(rows.flatMap(answersOf))].flatMap(wordsOf)),
  };
}

// Whether the row at a position has every word. One that is an answer must match whole: "bot" is not "bots".
function matcher(search) {
  const words = wordsOf(search).map((word) => word.replace(/^@/, ""));
  if (words.length) index ??= indexed();
  const needles = words.map((word) => [word, index.answers.has(word) ? ` ${word} ` : ` ${word}`]);
  return (at) => needles.every(([part, start]) => index.names[at].includes(part) || index.words[at].includes(start));
}
