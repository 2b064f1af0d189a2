"use strict";

const byId = (id) => document.getElementById(id);

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  for (const child of children) made.append(child);
  return made;
}

function textCell(pieces) {
  const cell = element("td", "text");
  cell.dir = "auto";
  for (const piece of pieces) {
    if (typeof piece === "string") {
      cell.append(piece);
    } else {
      const [markup, style, remark] = piece;
      const chip = element("span", `chip ${style}`, markup);
      chip.dir = "ltr"; // so that its letters do not decide the cell's direction
      chip.title = remark;
      cell.append(chip);
    }
  }
  return cell;
}

function tableRow({ place, source, target, notes }) {
  const heading = element("th", "", place);
  heading.scope = "row";
  const list = element("ul", "");
  for (const [severity, kind, message] of notes) {
    const label = severity === "note" ? kind : `${severity}, ${kind}`;
    list.append(element("li", severity, element("b", "", `${label}: `), message));
  }
  const row = element("tr", "", heading, textCell(source), textCell(target), element("td", "", list));
  row.tabIndex = -1;
  return row;
}
