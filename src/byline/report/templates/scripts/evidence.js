
// Why an author was flagged: plain reasons, then posts, and the model's own weights last.
let evidence; // large, so parsed when first needed

const aside = (text) => element("span", { className: "aside" }, text);
const signed = (weight, digits = 2) => `${weight < 0 ? "−" : "+"}${Math.abs(weight).toFixed(digits)}`;
const listed = (title, items) => (items.length ? [element("h4", {}, title), element("ul", {}, ...items)] : []);
const item = (toward, ...content) => element("li", { className: toward ? "flagged" : "" }, element("div", {}, ...content));

function weighed(figure, toward, ...content) {
  const made = item(toward, ...content);
  made.append(element("b", {}, figure));
  return made;
}

// The model names words as it saw them, with links and mentions replaced.
function post([text, dir], words = []) {
  const asSeen = (word) =>
    word.replace(/[\u2066\u2069]/g, "").replace(/(https?:\/\/|www\.)\S+/i, "<link>").replace(/@\w+/g, "@user");
  const pieces = text.split(/(\s+)/).map((word) => (words.includes(asSeen(word)) ? element("mark", {}, word) : word));
  return element("p", { dir, className: "post" }, ...pieces);
}

function reasons(found) {
  // Quoted words are the author's, and may run right to left.
  const isolated = (sentence) => sentence.split(/(?<=“)([^”]*)/).map((part, at) => (at % 2 ? element("bdi", {}, part) : part));
  return element("ul", { className: "reasons" }, ...found.reasons.map((sentence) => element("li", {}, ...isolated(sentence))));
}

function posts(found) {
  const shown = ([text, weight, words, copies]) =>
    item(weight > 0, post(text, words), copies > 1 && aside(`Posted ${count(copies)} times, links and mentions aside`));
  const [toward, against] = found.posts.map((side) => side.map(shown));
  const key = element("p", { className: "aside" }, "The weightiest come first, with their strongest words marked.");
  return [
    ...listed(`Posts that point to ${found.toward}`, toward),
    ...listed(`Posts that point to ${found.against}`, against),
    toward.length + against.length > 0 && key,
  ];
}

function votes(found) {
  const shown = ([text, stated, member, used]) =>
    weighed(probability(stated), stated > 0.5, post(text), aside(used ? member : `${member}, not counted`));
  return listed(`Items by probability of ${found.toward}`, found.votes.map(shown));
}

function weights(found) {
  const key = `Weights are log odds, and add up to the score. Plus points to ${found.toward} and minus to ${found.against}; +0.7 doubles the odds.`;
  const parts = Object.entries(found.parts).map(([name, weight]) => weighed(signed(weight), weight > 0, name));
  const measures = found.measures.map(([sentence, typical, weight]) =>
    weighed(signed(weight), weight > 0, sentence, typical !== null && aside(` · typical ${found.typical_of}: ${typical}`)),
  );
  return element(
    "details",
    {},
    element("summary", {}, "How the score adds up"),
    element("p", { className: "aside" }, key),
    ...listed("Its parts", parts),
    ...listed("The weightiest measures of style and timing", measures),
  );
}

function evidenceFor(at, close) {
  const [row, found] = [rows[at], (evidence ??= parsed("evidence-data"))[at]];
  const title = element("h3", {}, element("bdi", {}, nameOf(row)));
  const verdict = `Flagged as ${flag.class} from ${counted(row[POSTS], "post")}, with a probability of ${probability(row[flagColumn + 1]).replace(">", "over ")}.`;
  const missing = "This page does not hold this author's evidence. Run byline explain with --author, or byline report with a larger --evidence.";
  return element(
    "div",
    {},
    element("div", { className: "controls" }, title, element("button", { onclick: close }, "Close")),
    element("p", { className: "verdict" }, verdict, found ? ` The threshold is ${found.threshold.toFixed(3)}.` : null),
    ...(found ? [reasons(found), ...posts(found), ...votes(found), weights(found)] : [element("p", {}, missing)]),
  );
}
