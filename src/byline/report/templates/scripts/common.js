// The table's data, and how to write it. Users' text enters the document only as text nodes.
"use strict";

const [ID, HANDLE, LANG, POSTS, NOTE, FIRST_ANSWER] = [0, 1, 2, 3, 4, 5];
const byId = (id) => document.getElementById(id);
const parsed = (id) => JSON.parse(byId(id).textContent);

const { traits, rows, flag } = parsed("roster-data");
const flagColumn = flag && FIRST_ANSWER + 2 * traits.indexOf(flag.trait);
const isFlagged = (row) => Boolean(flag) && row[flagColumn] === flag.class;
const nameOf = (row) => row[HANDLE] ?? row[ID];

const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
// No model is certain, so rounding must not say that it is.
const probability = (stated) => (stated > 0.999 ? ">0.999" : stated < 0.001 ? "<0.001" : stated.toFixed(3));

function element(tag, attributes, ...children) {
  const made = Object.assign(document.createElement(tag), attributes);
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}
