// The field in which a target is typed. The browser only says what the person means to do, and the field draws the
// result, so that no edit can cut into a chip. Only an input method writes into the page itself, until it is done.

import { isChip, piecesOf, spelled, withTyped } from "./atoms.js";
import { element } from "./dom.js";
import { chipElement } from "./rows.js";

// The number of atoms that an element with text and chips has before a point in it.
export function indexAt(text, node, offset) {
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(node, offset);
  const sizeOf = (child) => (child instanceof Text ? [...child.data].length : Number(child.textContent !== ""));
  return [...before.cloneContents().childNodes].reduce((sum, child) => sum + sizeOf(child), 0);
}

export class TextField {
  #atoms = [];
  #nodes = []; // each with its number of atoms, and with its chip if it is one
  #composedOver = null; // the selection at which an input method began

  element = element("div", "text field");

  // `onTyped` is given the new atoms and the caret's index among them. `onHistory` is told whether to go forward.
  constructor(language, onTyped, onHistory) {
    this.onTyped = onTyped;
    this.onHistory = onHistory;
    Object.assign(this.element, { contentEditable: "true", dir: "auto", lang: language.replace("_", "-") });
    Object.assign(this.element, { role: "textbox", ariaLabel: "Target", spellcheck: false });
    this.element.addEventListener("beforeinput", (event) => this.#onInput(event));
    for (const type of ["keydown", "keyup"]) this.element.addEventListener(type, () => this.#keepCaretOutOfChips());
    this.element.addEventListener("compositionstart", () => (this.#composedOver = this.selection ?? [0, 0]));
    this.element.addEventListener("compositionend", (event) => this.#onComposed(event.data));
    this.element.addEventListener("copy", (event) => {
      event.clipboardData.setData("text/plain", spelled(this.#atoms.slice(...this.selection)));
      event.preventDefault();
    });
  }

  get isComposing() {
    return this.#composedOver !== null;
  }

  get isRightToLeft() {
    return getComputedStyle(this.element).direction === "rtl";
  }

  // The indices of the selection's two ends, or null if it is elsewhere.
  get selection() {
    const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
    return range && this.element.contains(range.commonAncestorContainer) ? this.#indicesOf(range) : null;
  }

  draw(atoms) {
    const chips = atoms.filter(isChip);
    this.#atoms = atoms;
    this.#nodes = piecesOf(atoms).map((piece) => {
      if (typeof piece === "string") return { node: new Text(piece), size: [...piece].length };
      return { node: Object.assign(chipElement(piece), { contentEditable: "false" }), size: 1, chip: chips.shift() };
    });
    // Without the line break, a caret could not stand after a last chip, nor in a last empty line.
    this.element.replaceChildren(...this.#nodes.map(({ node }) => node), element("br", ""));
  }

  // Gives each chip's element to `style`, with the chip.
  styleChips(style) {
    for (const { node, chip } of this.#nodes) if (chip) style(node, chip);
  }

  chipAt(node) {
    return this.#nodes.find((each) => each.chip && each.node.contains(node))?.chip;
  }

  putCaret(index) {
    getSelection().collapse(...this.pointAt(index));
  }

  // The node and the offset in it at which an index is.
  pointAt(index) {
    for (const [number, { node, size, chip }] of this.#nodes.entries()) {
      if (!chip && index <= size) return [node, [...node.data].slice(0, index).join("").length];
      if (index === 0) return [this.element, number];
      index -= size;
    }
    return [this.element, this.#nodes.length];
  }

  #indicesOf(range) {
    const start = indexAt(this.element, range.startContainer, range.startOffset);
    return [start, indexAt(this.element, range.endContainer, range.endOffset)];
  }

  // Home and End can put the caret into a chip at the line's edge, where the browser would take no typing.
  #keepCaretOutOfChips() {
    const { isCollapsed, focusNode, focusOffset } = getSelection(), chip = isCollapsed && this.chipAt(focusNode);
    if (chip) this.putCaret(this.#atoms.indexOf(chip) + (focusOffset > 0));
  }

  #onInput(event) {
    if (this.isComposing || !event.cancelable) return;
    event.preventDefault();
    const type = event.inputType, [range] = event.getTargetRanges();
    if (type.startsWith("history")) return this.onHistory(type === "historyRedo");
    if (!/^(insert|delete)/.test(type) || /Drag|Drop/.test(type)) return;
    // A browser may name the other side of a chip as the place to insert at, so there the caret counts.
    const isAtCaret = !range || (type.startsWith("insert") && type !== "insertReplacementText");
    const [start, end] = isAtCaret ? this.selection : this.#indicesOf(range);
    const isBreak = type === "insertLineBreak" || type === "insertParagraph";
    const text = isBreak ? "\n" : event.data ?? event.dataTransfer?.getData("text/plain") ?? "";
    const { atoms, caret } = withTyped(this.#atoms, start, end, text.replace(/\r\n?/g, "\n"));
    const passesChip = type.endsWith("Forward") && atoms.length === this.#atoms.length;
    this.onTyped(atoms, passesChip ? end : caret);
  }

  // Keyboards on phones compose the word that is there anew, so the page's own text counts if its chips are whole.
  #onComposed(text) {
    const [start, end] = this.#composedOver;
    this.#composedOver = null;
    const atoms = [...this.element.childNodes].flatMap((node) => this.chipAt(node) ?? [...node.textContent]);
    const isWhole = atoms.filter(isChip).length === this.#atoms.filter(isChip).length;
    const typed = withTyped(this.#atoms, start, end, text);
    if (isWhole && atoms.length !== typed.atoms.length) this.onTyped(atoms, this.selection?.[1] ?? atoms.length);
    else this.onTyped(typed.atoms, typed.caret);
  }
}
