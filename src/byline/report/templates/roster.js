// The author table. Only one page of rows is ever in the document, and users' text enters it as text nodes.
"use strict";

const PAGE = 25;
const [ID, HANDLE, LANG, POSTS, NOTE, FIRST_ANSWER] = [0, 1, 2, 3, 4, 5];
const byId = (id) => document.getElementById(id);
const parsed = (id) => JSON.parse(byId(id).textContent);
const count = (number) => number.toLocaleString("en");

const { traits, rows, flag } = parsed("roster-data");
const flagColumn = flag && FIRST_ANSWER + 2 * traits.indexOf(flag.trait);
const isFlagged = (row) => Boolean(flag) && row[flagColumn] === flag.class;
const nameOf = (row) => row[HANDLE] ?? row[ID];
const state = { column: null, descending: false, order: [...rows.keys()], matching: [], page: 0 };
let evidence, haystacks; // both are large, so each is made when first needed

function element(tag, attributes, ...children) {
  const made = Object.assign(document.createElement(tag), attributes);
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}

function sortBy(column) {
  const numeric = column === POSTS || (column > FIRST_ANSWER && (column - FIRST_ANSWER) % 2 === 1);
  state.descending = column === state.column ? !state.descending : numeric;
  state.column = column;
  const keys = rows.map((row) => (column === ID ? nameOf(row).toLowerCase() : row[column]));
  const sign = state.descending ? -1 : 1;
  state.order.sort((a, b) => {
    if (keys[a] === keys[b]) return a - b;
    if (keys[a] === null || keys[b] === null) return keys[a] === null ? 1 : -1;
    return keys[a] < keys[b] ? -sign : sign;
  });
  for (const button of document.querySelectorAll("[data-column]")) {
    const direction = state.descending ? "descending" : "ascending";
    button.parentElement.ariaSort = Number(button.dataset.column) === column ? direction : null;
  }
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean).map((word) => word.replace(/^@/, ""));
  const flaggedOnly = byId("flagged").checked;
  if (words.length) haystacks ??= rows.map((row) => row.filter((cell) => typeof cell === "string").join("\n").toLowerCase());
  state.matching = state.order.filter(
    (at) => (!flaggedOnly || isFlagged(rows[at])) && words.every((word) => haystacks[at].includes(word)),
  );
  turnTo(0);
}

function turnTo(page) {
  state.page = page;
  const [first, total] = [page * PAGE, state.matching.length];
  const shown = state.matching.slice(first, first + PAGE);
  byId("roster").tBodies[0].replaceChildren(...shown.map(tableRow));
  byId("shown").textContent = total ? `${count(first + 1)} to ${count(first + shown.length)} of ${count(total)}` : "No author matches.";
  byId("previous").disabled = page === 0;
  byId("next").disabled = first + PAGE >= total;
}

function tableRow(at) {
  const row = rows[at];
  const name = element("bdi", {}, nameOf(row));
  const aside = [row[HANDLE] && row[ID], row[NOTE]].filter(Boolean).join(" · ");
  const cells = [
    element(
      "td",
      {},
      isFlagged(row) ? element("button", { className: "open", onclick: () => open(at) }, name) : name,
      aside !== "" && element("bdi", { className: "aside" }, aside),
    ),
    element("td", { className: "wide" }, row[LANG] ?? "–"),
    element("td", { className: "number wide" }, count(row[POSTS])),
  ];
  for (let column = FIRST_ANSWER; column < row.length; column += 2) {
    const answer = row[column];
    const tone = column === flagColumn && isFlagged(row) ? "flagged" : answer === "unsure" ? "unsure" : "";
    cells.push(
      element("td", {}, answer === null ? "–" : element("bdi", { className: `pill ${tone}` }, answer)),
      element("td", { className: "number" }, row[column + 1]?.toFixed(3) ?? "–"),
    );
  }
  return element("tr", {}, ...cells);
}

const signed = (weight, digits = 2) => `${weight < 0 ? "−" : "+"}${Math.abs(weight).toFixed(digits)}`;

function weighed(figure, toward, ...content) {
  return element("li", { className: toward ? "flagged" : "" }, element("div", {}, ...content), element("b", {}, figure));
}

// The model names words as it saw them, with links and mentions replaced.
function marked(text, words) {
  const asSeen = (word) => word.replace(/(https?:\/\/|www\.)\S+/i, "<link>").replace(/@\w+/g, "@user");
  const pieces = text.split(/(\s+)/).map((word) => (words.includes(asSeen(word)) ? element("mark", {}, word) : word));
  return element("p", { dir: "auto", className: "post" }, ...pieces);
}

function sections(found) {
  const aside = (text) => element("span", { className: "aside" }, text);
  const posts = (side) => side.map(([text, weight, words]) => weighed(signed(weight, 3), weight > 0, marked(text, words)));
  const measures = found.measures.map(([sentence, typical, weight]) =>
    weighed(signed(weight), weight > 0, sentence, typical !== null && aside(` · typical ${found.typical_of}: ${typical}`)),
  );
  const votes = found.votes.map(([item, probability, member, used]) =>
    weighed(probability.toFixed(2), probability > 0.5, marked(item, []), aside(used ? member : `${member}, not counted`)),
  );
  const lists = [
    ["Style and timing", measures],
    [`Posts that point to ${found.toward}`, posts(found.posts[0])],
    [`Posts that point to ${found.against}`, posts(found.posts[1])],
    [`Items by probability of ${found.toward}`, votes],
  ];
  const parts = Object.entries(found.parts).map(([name, weight]) => `${name} ${signed(weight)}`);
  return [
    element("p", { className: "aside" }, `Log odds of ${found.toward} against ${found.against}: ${parts.join(", ")}.`),
    ...lists.flatMap(([title, items]) => (items.length ? [element("h4", {}, title), element("ul", {}, ...items)] : [])),
  ];
}

function open(at) {
  const [row, dialog] = [rows[at], byId("evidence")];
  const found = (evidence ??= parsed("evidence-data"))[at];
  const verdict = `${flag.class}, probability ${row[flagColumn + 1].toFixed(3)}, from ${count(row[POSTS])} posts`;
  const title = element("h3", {}, element("bdi", {}, nameOf(row)), " ", element("small", {}, verdict));
  const missing = element("p", {}, "This page does not hold this author's evidence. Run byline explain with --author, or byline report with a larger --evidence.");
  const heading = element("div", { className: "controls" }, title, element("button", { onclick: () => dialog.close() }, "Close"));
  dialog.replaceChildren(element("div", {}, heading, ...(found ? sections(found) : [missing])));
  dialog.showModal();
}

for (const button of document.querySelectorAll("[data-column]")) {
  button.onclick = () => {
    sortBy(Number(button.dataset.column));
    filter();
  };
}
byId("search").oninput = byId("flagged").onchange = filter;
byId("previous").onclick = () => turnTo(state.page - 1);
byId("next").onclick = () => turnTo(state.page + 1);
byId("evidence").onclick = (event) => event.target === event.currentTarget && event.target.close();
if (flag) sortBy(flagColumn + 1);
filter();
