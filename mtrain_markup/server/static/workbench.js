// Correcting the rows of a list one after another: opening one, checking each edit, accepting it and undoing that.

import { atomsOf, spelled } from "./atoms.js";
import { button, element } from "./dom.js";
import { Editor } from "./editor.js";
import { indexAt } from "./field.js";
import { hintsFor, press } from "./keys.js";
import { aside, chipElement, noteList, textElement } from "./rows.js";
import { store, stored } from "./storage.js";

const CONFLICT = 409;

const isSame = (one, other) => spelled(atomsOf(one)) === spelled(atomsOf(other));

export class Workbench {
  #list;
  #row = null; // the open one, as it was when its edit began
  #editor = null;
  #accepted = []; // each row as it was before, to undo that
  #checks = 0; // a slow answer must not replace that to a later question
  #awaited = null; // the request after which the keys that were pressed meanwhile take their turn
  #isSaving = false;
  #tools = element("div", "tools");
  #notice = element("div", "");
  #hints = element("div", "hints");
  #status = Object.assign(element("div", "status"), { role: "status" });

  scope = ""; // tells these rows' drafts from those of other rows with the same ids
  isUntouched = true;
  onAccepted = () => {};

  // `send(action, row, body)` asks the server to "check", to "save" or for "places".
  constructor(list, container, send) {
    this.#list = list;
    this.send = send;
    container.append(element("footer", "bar", this.#status, this.#hints));
    list.body.classList.add("editable");
    list.onStep = (row) => this.open(row);
    list.onFilter = () => this.close();
    list.body.addEventListener("click", (event) => this.#onClick(event));
    list.body.addEventListener("keydown", (event) => this.#onKey(event));
    for (const type of ["keydown", "pointerdown"]) container.addEventListener(type, () => (this.isUntouched = false));
    document.addEventListener("selectionchange", () => this.#editor && this.#hints.replaceChildren(...hintsFor(this.#editor)));
  }

  get openId() {
    return this.#row?.id ?? null;
  }

  get hasDrafts() {
    return this.#list.rows.some((row) => stored(this.#draftName(row)));
  }

  say(message) {
    this.#status.textContent = message;
  }

  reset(scope) {
    this.close();
    this.#list.clear();
    this.#accepted = [];
    this.scope = scope;
    this.say("");
  }

  // Opens the row that was open before a reload, or else the first.
  resume() {
    const row = this.#list.rowOf(stored(`open ${this.scope}`));
    if (row) this.open(row);
    else this.#list.step(null, 0);
  }

  open(row) {
    this.close();
    this.#list.reveal(row);
    const drawn = this.#list.elementOf(row.id), draft = stored(this.#draftName(row));
    drawn.scrollIntoView({ block: "nearest" });
    if (row.isLocked) return drawn.focus();
    this.#row = { ...row, version: draft?.version ?? row.version };
    this.#editor = new Editor(row, draft?.pieces ?? row.target, this);
    this.#list.held = row.id;
    if (!this.isUntouched) store(`open ${this.scope}`, row.id);
    drawn.classList.add("open");
    drawn.querySelector(".target > .text").replaceWith(this.#editor.field.element, this.#notice, this.#tools);
    drawn.querySelectorAll(".source > .text .chip").forEach((chip, number) => {
      chip.addEventListener("pointerdown", (event) => this.#editor.onSourcePointer(event, number));
      chip.addEventListener("mousedown", (event) => event.preventDefault());
    });
    this.#notice.replaceChildren();
    this.#editor.show();
    if (draft) this.onChange();
  }

  close() {
    const row = this.#row && this.#list.rowOf(this.#row.id);
    this.#row = this.#editor = this.#list.held = null;
    this.#checks += 1;
    this.#hints.replaceChildren();
    if (!row) return;
    this.#list.redraw(row);
    if (stored(this.#draftName(row))) {
      this.#list.elementOf(row.id)?.querySelector(".findings").prepend(element("div", "pending", "Your edit is not accepted yet"));
    }
  }

  leave() {
    const { id } = this.#row;
    this.close();
    this.#list.elementOf(id).focus();
  }

  skip(distance) {
    this.say(this.#list.step(this.#row.id, distance) ? "" : "The list ends here.");
  }

  async accept(isInsistent = false) {
    const row = this.#row, before = this.#list.rowOf(row.id);
    if (await this.#save(row, { pieces: this.#editor.pieces, despiteErrors: isInsistent })) {
      this.#accepted.push(before);
      const hasNext = this.#list.step(row.id, 1);
      if (!hasNext) this.#list.elementOf(row.id)?.focus();
      this.say(`Accepted ${row.place}.${hasNext ? "" : " That was the last in this list."}`);
    }
  }

  // The editor calls the next four.

  async onNothingToUndo() {
    const before = this.#accepted.at(-1), row = before && this.#list.rowOf(before.id);
    if (!row) return this.say("There is nothing to undo.");
    const saved = await this.#save(row, { pieces: before.target, despiteErrors: true, isUndo: true }, before);
    if (saved) {
      this.#accepted.pop();
      this.open(this.#list.rowOf(row.id));
      this.say(`${row.place} ${saved.staysAccepted ? "has its earlier text, but still counts as accepted" : "is as it was"}.`);
    }
  }

  async onChange() {
    const row = this.#row, { pieces } = this.#editor, own = (this.#checks += 1);
    store(this.#draftName(row), isSame(pieces, row.target) ? null : { pieces, version: row.version });
    this.#notice.replaceChildren();
    this.say("");
    try {
      const { notes } = isSame(pieces, row.target) ? row : await this.send("check", row, { pieces });
      if (own === this.#checks) this.#showNotes(notes);
    } catch (error) {
      if (own === this.#checks) this.#warn(error.message);
    }
  }

  onPick() {
    const editor = this.#editor, row = this.#row, tools = [button("Accept", () => this.accept(), "primary")];
    if (editor.picked && editor.picked.kind !== "value") tools.push(button("Other place", () => editor.propose(true)));
    tools.push(button("Undo", () => editor.travel(false)));
    if (!editor.atoms.length) tools.push(button("Copy the source", () => editor.replaceAll(row.source)));
    if (row.earlier) tools.push(button("Use the earlier text", () => editor.replaceAll(row.earlier)));
    for (const chip of editor.missing) {
      tools.push(button("Add ", () => editor.add(chip)));
      tools.at(-1).append(chipElement([chip.markup, "", "", chip.kind]));
    }
    for (const tool of tools) tool.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the selection
    this.#tools.replaceChildren(...tools);
    this.#hints.replaceChildren(...hintsFor(editor));
  }

  async placesFor(pieces, chip) {
    this.say("Looking for other places…");
    const reply = await this.send("places", this.#row, { pieces, chip }).catch((error) => this.#warn(error.message));
    return reply?.places;
  }

  #draftName(row) {
    return `draft ${this.scope} ${row.id}`;
  }

  // Gives the row if it was saved. Nothing moves on before it is, so what looks accepted is on the disk.
  async #save(row, body, shownAfterwards = null) {
    if (this.#isSaving) return false;
    this.#isSaving = true;
    this.say("Saving…");
    try {
      const saved = await this.send("save", row, body);
      if (!saved.id) {
        this.#showNotes(saved.notes);
        this.#warn("This has errors, so it is not saved.", button("Accept it anyway (Ctrl+Enter)", () => this.accept(true)));
        return false;
      }
      store(this.#draftName(row), null);
      this.close();
      this.#list.redraw(shownAfterwards && !saved.staysAccepted ? { ...shownAfterwards, version: saved.version, text: saved.text } : saved);
      this.onAccepted(this.#list.rowOf(row.id));
      return saved;
    } catch (error) {
      if (error.status === CONFLICT && row === this.#row) this.#showConflict(error.message, error.reply.row);
      else this.#warn(error.message);
      return false;
    } finally {
      this.#isSaving = false;
    }
  }

  #showConflict(message, theirs) {
    if (!theirs) return this.#warn(message);
    const settle = (pieces) => {
      store(this.#draftName(theirs), { pieces, version: theirs.version });
      this.close();
      this.#list.redraw(theirs);
      this.open(theirs);
    };
    const mine = button("Save mine instead", () => {
      settle(this.#editor.pieces);
      this.accept();
    });
    const found = aside("In the file now", textElement(theirs.target, theirs.language));
    this.#warn(message, found, mine, " ", button("Keep the file's", () => settle(theirs.target)));
  }

  #warn(message, ...more) {
    this.say(this.#row ? "" : message);
    this.#notice.replaceChildren(Object.assign(element("div", "failure", element("p", "", message), ...more), { role: "alert" }));
  }

  #showNotes(notes) {
    const findings = this.#list.elementOf(this.openId)?.querySelector(".findings");
    findings?.replaceChildren(notes.length ? noteList(notes) : element("div", "intact", "No problems found"));
  }

  // A click on a closed row's target picks the chip, or puts the caret, where it was.
  #onClick({ target }) {
    const row = this.#list.rowAt(target), text = target.closest(".target > .text");
    const { focusNode, focusOffset, isCollapsed } = getSelection();
    if (!row || !(text || isCollapsed)) return;
    if (row.id === this.openId) return document.activeElement.matches("tr") && this.#editor.show();
    const chip = [...(text?.querySelectorAll(".chip") ?? [])].indexOf(target);
    const caret = text?.contains(focusNode) ? indexAt(text, focusNode, focusOffset) : null;
    this.open(row);
    if (chip >= 0) this.#editor?.pickByNumber(chip);
    else if (caret !== null) this.#editor?.putCaret(caret);
  }

  #onKey(event) {
    if (event.target.matches("tr")) {
      const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
      if (event.key === "Enter") this.open(this.#list.rowAt(event.target));
      else if (isUndo) this.onNothingToUndo();
      if (event.key === "Enter" || isUndo) event.preventDefault();
    } else if (event.target === this.#editor?.field.element && !event.isComposing && event.keyCode !== 229) {
      // Code 229 is the Enter that ends an input method's word in Safari.
      if (this.#isSaving) event.preventDefault();
      else if (this.#awaited) this.#queue(event);
      else this.#press(event);
    }
  }

  #press(event) {
    const outcome = this.#editor && press(event, this.#editor, this);
    if (outcome) event.preventDefault();
    if (outcome instanceof Promise) this.#awaited = outcome.finally(() => (this.#awaited = null));
  }

  // An Enter that quickly follows ↓ means the new place, and so waits for it.
  #queue(event) {
    event.preventDefault();
    this.#awaited.then(() => (this.#awaited ? this.#queue(event) : this.#press(event)));
  }
}
