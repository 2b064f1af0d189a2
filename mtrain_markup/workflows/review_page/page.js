const PAGE_SIZE = 100;
const ALL = "*all", NOTED = "*noted";

const rows = JSON.parse(byId("rows").textContent).map(
  ([place, source, target, notes]) => ({ place, source, target, notes }),
);
const table = byId("segments");
let chosen = rows;

function showMore() {
  const shown = table.rows.length;
  table.append(...chosen.slice(shown, shown + PAGE_SIZE).map(tableRow));
  byId("more").hidden = table.rows.length === chosen.length;
}

function searchText(row) {
  const written = (pieces) => pieces.map((piece) => (typeof piece === "string" ? piece : piece[0])).join("");
  row.text ??= [row.place, written(row.source), written(row.target)].join("\n").toLowerCase();
  return row.text;
}

function isOfKind(row, kind) {
  if (kind === ALL) return true;
  return row.notes.some(([severity, own]) => kind === NOTED || kind === own || kind === `*${severity}`);
}

function filter() {
  const kind = byId("kind").value, wanted = byId("find").value.toLowerCase();
  chosen = rows.filter((row) => isOfKind(row, kind) && (!wanted || searchText(row).includes(wanted)));
  byId("count").textContent = `${chosen.length} of ${rows.length} segments`;
  table.replaceChildren();
  showMore();
}

function step(distance) {
  const current = document.activeElement.closest("tbody tr");
  const index = current ? current.sectionRowIndex + distance : 0;
  if (index === table.rows.length) showMore();
  table.rows[index]?.focus();
}

const count = (kind) => rows.filter((row) => isOfKind(row, kind)).length;
const kinds = [...new Set(rows.flatMap((row) => row.notes.map(([, kind]) => kind)))].sort();
const groups = [[ALL, "all"], [NOTED, "anything to look at"], ["*error", "errors"], ["*warning", "warnings"]];
for (const [kind, name] of [...groups, ...kinds.map((kind) => [kind, kind])]) {
  byId("kind").append(new Option(`${name} (${count(kind)})`, kind));
}
byId("summary").textContent =
  `Segments: ${rows.length}. With errors: ${count("*error")}. With anything to look at: ${count(NOTED)}.`;

document.forms[0].addEventListener("input", filter);
document.forms[0].addEventListener("submit", (event) => {
  event.preventDefault();
  step(0);
});
byId("more").addEventListener("click", () => {
  const first = table.rows.length;
  showMore();
  table.rows[first].focus();
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const actions = { j: () => step(1), k: () => step(-1), "/": () => byId("find").focus() };
  if (event.key in actions) {
    event.preventDefault();
    actions[event.key]();
  }
});
filter();
