
// The author table. Only one page of rows is ever in the document.
const PAGE = 25;
const headings = [...document.querySelectorAll("[data-column]")];
const columns = headings.map((button) => Number(button.dataset.column));
const isNumeric = (column) => column === POSTS || (column > FIRST_ANSWER && (column - FIRST_ANSWER) % 2 === 1);
const dialog = byId("evidence");

// The reader's place lives in the history entry, so it outlasts a reload and Back, and no name goes into the address.
const START = {
  authors: rows.length, // tells a place in this table from one in an earlier file of the same name
  column: flag?.checked ? flagColumn + 1 : null,
  descending: true,
  search: "",
  flaggedOnly: false,
  page: 0,
  unfilteredPage: 0,
  open: null,
};
const savedPlace = () => (history.state?.authors === rows.length ? history.state : null);
let place = savedPlace() ?? START;

// A function that works again only for other arguments than its last.
function remembering(work) {
  let last, result;
  return (...given) => {
    if (!last || given.some((one, at) => one !== last[at])) [last, result] = [given, work(...given)];
    return result;
  };
}

const sorted = remembering((column, descending) => {
  if (column === null) return [...rows.keys()];
  const keys = rows.map((row) => (column === ID ? nameOf(row).toLowerCase() : row[column]));
  const sign = descending ? -1 : 1;
  return [...rows.keys()].sort((a, b) => {
    if (keys[a] === keys[b]) return a - b;
    if (keys[a] === null || keys[b] === null) return keys[a] === null ? 1 : -1;
    return keys[a] < keys[b] ? -sign : sign;
  });
});

const filtered = remembering((order, search, flaggedOnly) => {
  const matches = matcher(search);
  return order.filter((at) => (!flaggedOnly || isFlagged(rows[at])) && matches(at));
});

function contentOf(at, column) {
  const [row, cell] = [rows[at], rows[at][column]];
  if (column === ID) {
    const name = element("bdi", {}, nameOf(row));
    const more = [row[HANDLE] && row[ID], row[NOTE]].filter(Boolean).join(" · ");
    return [
      isFlagged(row) ? element("button", { className: "open", onclick: () => go({ open: at }, "pushState") }, name) : name,
      more !== "" && element("bdi", { className: "aside" }, more),
    ];
  }
  if (cell === null || column === LANG) return [cell ?? "–"];
  if (isNumeric(column)) return [column === POSTS ? count(cell) : probability(cell)];
  const tone = column === flagColumn && isFlagged(row) ? "flagged" : cell === "unsure" ? "unsure" : "";
  return [element("bdi", { className: `pill ${tone}` }, cell)];
}

const drawRows = remembering((matching, page) => {
  const [first, total] = [page * PAGE, matching.length];
  const shown = matching.slice(first, first + PAGE);
  const cells = (at) =>
    columns.map((column, nth) => element("td", { className: headings[nth].parentElement.className }, ...contentOf(at, column)));
  // A table that shrank would pull the page, and the search box, from under the reader.
  byId("rows").style.minHeight = `${Math.min(byId("rows").offsetHeight, innerHeight)}px`;
  byId("roster").tBodies[0].replaceChildren(...shown.map((at) => element("tr", {}, ...cells(at))));
  byId("shown").textContent = total ? `${count(first + 1)} to ${count(first + shown.length)} of ${count(total)}` : "No author matches.";
});

function draw() {
  const matching = filtered(sorted(place.column, place.descending), place.search, place.flaggedOnly);
  const pages = Math.max(Math.ceil(matching.length / PAGE), 1);
  place = { ...place, page: Math.min(Math.max(place.page, 0), pages - 1) };
  drawRows(matching, place.page);
  headings.forEach((button, nth) => {
    button.parentElement.ariaSort = columns[nth] !== place.column ? null : place.descending ? "descending" : "ascending";
  });
  if (byId("search").value !== place.search) byId("search").value = place.search;
  byId("flagged").checked = place.flaggedOnly;
  Object.assign(byId("page"), { value: place.page + 1, max: pages });
  byId("pages").textContent = count(pages);
  byId("pager").hidden = pages === 1;
  byId("previous").disabled = place.page === 0;
  byId("next").disabled = place.page === pages - 1;
  if (place.open === null || !isFlagged(rows[place.open])) dialog.close();
  else if (!dialog.open) {
    dialog.replaceChildren(evidenceFor(place.open, () => dialog.close()));
    dialog.showModal();
  }
}

function go(change, entry = "replaceState") {
  place = { ...place, ...change };
  draw();
  history[entry](place, "");
}

// A filter starts at its first page, and clearing it goes back to where the reader was.
function filter() {
  const narrows = ({ search, flaggedOnly }) => flaggedOnly || search.trim() !== "";
  const change = { search: byId("search").value, flaggedOnly: byId("flagged").checked };
  const unfilteredPage = narrows(place) ? place.unfilteredPage : place.page;
  go({ ...change, unfilteredPage, page: narrows(change) ? 0 : unfilteredPage });
}

function turnTo(page) {
  go({ page });
  if (byId("rows").getBoundingClientRect().top < 0) byId("rows").scrollIntoView();
}

headings.forEach((button, nth) => {
  const column = columns[nth];
  button.onclick = () =>
    go({ column, descending: column === place.column ? !place.descending : isNumeric(column), page: 0, unfilteredPage: 0 });
});
byId("search").oninput = byId("flagged").onchange = filter;
byId("previous").onclick = () => turnTo(place.page - 1);
byId("next").onclick = () => turnTo(place.page + 1);
byId("page").onchange = ({ target }) => turnTo(target.value ? Math.round(target.valueAsNumber) - 1 : place.page);
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
// Opening made a history entry, so that Back closes the evidence. Closing it in any other way undoes that entry.
dialog.onclose = () => place.open !== null && !dialog.open && history.back();
// A link to a section makes an entry with no place, which takes over the present one.
onpopstate = () => go(savedPlace() ?? { open: null });
draw();
