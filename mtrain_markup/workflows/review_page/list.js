// The table of rows, the worst first, with its filters and its search. Only the rows that are looked at are drawn.

import { button, element, plural } from "./dom.js";
import { tableRow } from "./rows.js";

const PAGE_SIZE = 50;
const ALL = "*all", NOTED = "*noted";
const GROUPS = [[ALL, "all"], [NOTED, "anything to look at"], ["*error", "errors"], ["*warning", "warnings"]];

const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");

function byRank(one, other) {
  const at = one.rank.findIndex((value, index) => value !== other.rank[index]);
  return at < 0 ? 0 : one.rank[at] - other.rank[at];
}

// Each side is there twice: as it reads, and with its tags.
function searchText(row) {
  const spelled = (pieces, hasTags) =>
    pieces.map((each) => (typeof each === "string" ? each : hasTags || each[3] === "value" ? each[0] : "")).join("");
  const sides = [row.source, row.target].flatMap((pieces) => [spelled(pieces, false), spelled(pieces, true)]);
  return [row.place, row.comment ?? "", ...sides].map(folded).join("\n");
}

function kindsOf(row) {
  return new Set([ALL, ...row.notes.flatMap(([severity, kind]) => [NOTED, `*${severity}`, kind])]);
}

function counted(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

export class RowList {
  #rows = new Map(); // by id
  #chosen = [];
  #drawn = new Map(); // each row's element, by id
  #searchTexts = new WeakMap();
  #isWorstFirst;
  #menus = { kind: element("select", ""), language: element("select", ""), file: element("select", "") };
  #find = Object.assign(element("input", ""), { type: "search", placeholder: "words or key" });
  #summary = element("output", "summary");
  #nothing = element("p", "nothing", "No segment fits the filters.");
  #more = button("Show more", () => this.#drawMore(), "more");

  body = element("tbody", "");
  held = null; // the id of the row that is being edited, whose element must stay as it is
  onStep = (row) => this.elementOf(row.id).focus();
  onFilter = () => {};

  constructor(container, { isWorstFirst = true } = {}) {
    this.#isWorstFirst = isWorstFirst;
    const fields = [["Show", this.#menus.kind], ["Language", this.#menus.language], ["File", this.#menus.file]];
    const labels = [...fields, ["Find", this.#find]].map(([name, field]) => element("label", "", `${name} `, field));
    const filters = element("form", "filters", ...labels, this.#summary);
    filters.setAttribute("role", "search");
    filters.addEventListener("input", () => this.#filter());
    filters.addEventListener("submit", (event) => {
      event.preventDefault();
      this.step(null, 0);
    });
    const titles = ["Where", "Source", "Target", "To look at"].map((title) => element("th", "", title));
    const table = element("table", "segments", element("thead", "", element("tr", "", ...titles)), this.body);
    container.replaceChildren(filters, table, this.#nothing, this.#more);
    new IntersectionObserver(([end]) => end.isIntersecting && this.#drawMore()).observe(this.#more);
    document.addEventListener("keydown", (event) => container.offsetParent && this.#onKey(event));
  }

  get rows() {
    return [...this.#rows.values()];
  }

  rowOf(id) {
    return this.#rows.get(id);
  }

  elementOf(id) {
    return this.#drawn.get(id);
  }

  rowAt(node) {
    const wanted = node.closest("tr");
    return this.#rows.get([...this.#drawn].find(([, drawn]) => drawn === wanted)?.[0]);
  }

  // Adds rows, or puts them in place of those with the same ids.
  merge(rows, goneIds = []) {
    for (const id of goneIds) if (id !== this.held) this.#rows.delete(id);
    for (const row of rows) this.#rows.set((row.id ??= String(this.#rows.size)), row);
    this.#count();
    this.#choose();
  }

  clear() {
    this.#rows.clear();
    this.#find.value = "";
    for (const menu of Object.values(this.#menus)) menu.value = ALL;
    this.merge([]);
  }

  // Draws one row anew. It keeps its place and stays in view, whatever has become of it.
  redraw(row) {
    row.rank = this.#rows.get(row.id)?.rank ?? row.rank;
    this.#rows.set(row.id, row);
    this.#chosen = this.#chosen.map((each) => (each.id === row.id ? row : each));
    this.#drawn.get(row.id)?.replaceWith(this.#draw(row));
    this.#count();
  }

  // Goes to the row at this distance from another, or to the first. It says whether there is one.
  step(fromId, distance) {
    const index = fromId === null ? 0 : this.#chosen.findIndex((row) => row.id === fromId) + distance;
    if (index >= this.#drawn.size - 3) this.#drawMore();
    if (this.#chosen[index]) this.onStep(this.#chosen[index]);
    return Boolean(this.#chosen[index]);
  }

  // Draws a row that is filtered out or far down, at the top.
  reveal(row) {
    if (this.#drawn.has(row.id)) return;
    this.#chosen = [row, ...this.#chosen.filter((each) => each.id !== row.id)];
    this.body.prepend(this.#draw(row));
  }

  #filter() {
    this.onFilter();
    this.#count();
    this.#choose();
  }

  #count() {
    const rows = this.rows, kinds = counted(rows.flatMap((row) => [...kindsOf(row)]));
    const own = [...kinds.keys()].filter((kind) => kind[0] !== "*").sort();
    const choices = [...GROUPS, ...own.map((kind) => [kind, kind])];
    this.#offer("kind", choices.map(([kind, name]) => [kind, `${name} (${kinds.get(kind) ?? 0})`]));
    for (const field of ["language", "file"]) {
      const values = [...new Set(rows.map((row) => row[field]))].filter(Boolean).sort();
      this.#offer(field, [[ALL, "all"], ...values.map((value) => [value, value])]);
      this.#menus[field].parentElement.hidden = values.length < 2;
    }
    const noted = kinds.get(NOTED)?.toLocaleString("en") ?? "nothing";
    this.#summary.textContent = `${plural(rows.length, "segment")}, ${noted} to look at`;
  }

  #offer(field, choices) {
    const menu = this.#menus[field], value = menu.value || ALL;
    if (!choices.some(([own]) => own === value)) choices.push([value, `${value} (0)`]);
    menu.replaceChildren(...choices.map(([own, name]) => new Option(name, own)));
    menu.value = value;
  }

  #fits(row, wanted) {
    const { kind, language, file } = this.#menus;
    if (![ALL, row.language].includes(language.value) || ![ALL, row.file].includes(file.value)) return false;
    if (kind.value !== ALL && !kindsOf(row).has(kind.value)) return false;
    if (wanted && !this.#searchTexts.has(row)) this.#searchTexts.set(row, searchText(row));
    return !wanted || this.#searchTexts.get(row).includes(wanted);
  }

  #choose() {
    const wanted = folded(this.#find.value), held = this.#drawn.get(this.held);
    this.#chosen = this.rows.filter((row) => row.id === this.held || this.#fits(row, wanted));
    if (this.#isWorstFirst) this.#chosen.sort(byRank);
    const count = Math.max(PAGE_SIZE, held ? this.#drawn.size : 0);
    let at = held ? this.#chosen.findIndex((row) => row.id === this.held) : 0;
    if (at >= count) {
      this.#chosen.unshift(...this.#chosen.splice(at, 1));
      at = 0;
    }
    // Taking the held row out of the page would end the typing in it.
    for (const drawn of this.#drawn.values()) if (drawn !== held) drawn.remove();
    this.#drawn = new Map(held ? [[this.held, held]] : []);
    this.body.prepend(...this.#chosen.slice(0, at).map((row) => this.#draw(row)));
    this.#drawMore(count - this.#drawn.size);
    this.#nothing.hidden = this.#chosen.length > 0 || this.#rows.size === 0;
  }

  #drawMore(count = PAGE_SIZE) {
    this.body.append(...this.#chosen.slice(this.#drawn.size, this.#drawn.size + count).map((row) => this.#draw(row)));
    this.#more.hidden = this.#drawn.size >= this.#chosen.length;
  }

  #draw(row) {
    this.#drawn.set(row.id, tableRow(row));
    return this.#drawn.get(row.id);
  }

  #onKey(event) {
    const isTyping = event.target.isContentEditable || event.target.matches("input, select, textarea");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const from = this.rowAt(event.target)?.id ?? null;
    const actions = { j: () => this.step(from, 1), k: () => this.step(from, -1), "/": () => this.#find.focus() };
    if (event.key in actions) {
      event.preventDefault();
      actions[event.key]();
    }
  }
}
