// Drawing one row: where it stands, its source and its target with their chips, and its notes.

import { element } from "./dom.js";

const unescaped = (reference, name) => ({ lt: "<", gt: ">", quot: '"' })[name] ?? reference;

export function chipElement([markup, style, remark, kind]) {
  const chip = element("span", `chip ${style}`, markup.startsWith("&lt;") ? markup.replace(/&(\w+);/g, unescaped) : markup);
  chip.dir = "ltr"; // so that its letters do not decide the text's direction
  chip.title = remark ? `${markup}\n${remark}` : markup;
  chip.dataset.kind = kind;
  return chip;
}

export function textElement(pieces, language = "") {
  const text = element("div", "text", ...pieces.map((each) => (typeof each === "string" ? each : chipElement(each))));
  text.dir = "auto";
  text.lang = language.replace("_", "-");
  return text;
}

export function noteList(notes) {
  const items = notes.map(([severity, kind, message]) => {
    const label = severity === "note" ? kind : `${severity}, ${kind}`;
    return element("li", `${severity} ${kind}`, element("b", "", `${label}: `), message);
  });
  return element("ul", "notes", ...items);
}

export function aside(label, ...content) {
  return element("div", "aside", element("span", "label", label), ...content);
}

export function tableRow(row) {
  const heading = element("th", "", row.place);
  heading.scope = "row";
  if (row.file) heading.append(element("div", "file", row.file));
  const source = element("td", "source", textElement(row.source));
  if (row.comment) source.append(aside("Comment", textElement([row.comment])));
  const target = element("td", "target", textElement(row.target, row.language));
  if (row.earlier) target.append(aside("Before the source changed", textElement(row.earlier, row.language)));
  const findings = element("td", "findings", noteList(row.notes));
  if (row.isAccepted) findings.prepend(element("div", "accepted", "✓ Accepted"));
  const made = element("tr", "", heading, source, target, findings);
  made.tabIndex = -1;
  return made;
}
