// The editor of one target: its text, the chip that is picked, and its history.

import * as text from "./atoms.js";
import { follow } from "./dragging.js";
import { TextField } from "./field.js";
import * as moves from "./moves.js";

export class Editor {
  #source;
  #history; // earlier and later texts, each with its caret and its picked chip
  #now = 0;
  #wasTyping = false;
  #lastPair = null; // the one that was picked last
  #awaitsWords = false;
  #proposals = null; // the texts that the placer's places give, while a person goes through them

  // `owner` has `onChange()`, `onPick()`, `onNothingToUndo()`, `say(message)` and `placesFor(pieces, chipNumber)`.
  constructor(row, pieces, owner) {
    const atoms = text.atomsOf(pieces), picked = atoms.find((atom) => /doubtful|error/.test(atom.style ?? "")) ?? null;
    this.owner = owner;
    this.#source = text.atomsOf(row.source);
    this.#history = [{ atoms, picked, caret: atoms.length }];
    this.field = new TextField(
      row.language ?? "",
      (typed, caret) => this.#change({ atoms: typed, caret, picked: null }, true),
      (isForward) => this.travel(isForward),
    );
    this.field.element.addEventListener("pointerdown", (event) => this.#onPointer(event));
    this.field.element.addEventListener("mousedown", (event) => this.field.chipAt(event.target) && event.preventDefault());
  }

  get atoms() {
    return this.#history[this.#now].atoms;
  }

  get picked() {
    return this.#history[this.#now].picked;
  }

  get pieces() {
    return text.piecesOf(this.atoms);
  }

  get hasSelectedWords() {
    const [start, end] = moves.wordsIn(this.atoms, ...(this.field.selection ?? [0, 0]));
    return start < end;
  }

  // The source's elements that the target lacks.
  get missing() {
    return [...text.counterparts(this.#source, this.atoms)].flatMap(([own, found]) => (found ? [] : own));
  }

  // The pair that selected words most likely belong in: a missing one, the one picked last, or the first.
  get likeliestPair() {
    const candidates = [...this.missing, ...this.atoms.filter((atom) => atom === this.#lastPair), ...this.atoms];
    return candidates.find((atom) => text.isChip(atom) && atom.pair !== null);
  }

  show() {
    const { atoms, picked, caret } = this.#history[this.#now];
    this.field.draw(atoms);
    this.field.element.focus({ preventScroll: true });
    if (picked) this.pick(picked);
    else this.putCaret(caret);
  }

  putCaret(index) {
    this.field.putCaret(index);
    this.pick(null);
  }

  pick(chip) {
    const halves = chip ? text.halvesOf(this.atoms, chip) : [];
    this.#history[this.#now].picked = chip;
    this.#awaitsWords = false;
    if (halves.length === 2) this.#lastPair = halves[0];
    if (chip) this.field.putCaret(this.atoms.indexOf(chip) + 1);
    this.field.element.classList.toggle("has-picked", Boolean(chip));
    this.field.styleChips((node, own) => {
      node.classList.toggle("picked", own === chip);
      node.classList.toggle("partner", own !== chip && halves.includes(own));
    });
    this.owner.onPick();
  }

  // A pair that is picked with the mouse goes around the words that are selected next.
  pickByNumber(number) {
    const chip = this.atoms.filter(text.isChip)[number] ?? null;
    this.field.element.focus({ preventScroll: true });
    this.pick(chip);
    this.#awaitsWords = chip !== null && chip.pair !== null;
  }

  // Picks the next chip or the one before, and says whether there is one. From the text's end, it starts anew.
  pickNext(isForward) {
    const chips = this.atoms.filter(text.isChip), [caret] = this.field.selection ?? [0];
    const before = this.atoms.slice(0, caret).filter(text.isChip).length;
    const fromCaret = isForward ? chips[before] ?? chips[0] : chips[before - 1];
    const chip = this.picked ? chips[chips.indexOf(this.picked) + (isForward ? 1 : -1)] : fromCaret;
    if (chip) this.pick(chip);
    return Boolean(chip);
  }

  move(isToTheRight, granularity) {
    this.#place(moves.stepped(this.atoms, this.picked, isToTheRight !== this.field.isRightToLeft, granularity));
  }

  removePicked() {
    const halves = text.halvesOf(this.atoms, this.picked), caret = this.atoms.indexOf(halves[0]);
    this.#change({ atoms: this.atoms.filter((atom) => !halves.includes(atom)), caret, picked: null });
  }

  replaceAll(pieces) {
    const atoms = text.atomsOf(pieces);
    this.#change({ atoms, caret: atoms.length, picked: null });
  }

  // Puts a chip of the target, or a copy of a missing one, around the selected words or at the caret.
  putAtSelection(chip) {
    const selection = this.field.selection ?? [this.atoms.length, this.atoms.length];
    const [start, end] = moves.wordsIn(this.atoms, ...selection), halves = this.#halvesFor(chip);
    if (halves.length < 2) return this.#place(moves.withChipAt(this.atoms, halves[0], start), halves[0]);
    const atoms = moves.withPairAround(this.atoms, halves, start, end);
    if (start < end) this.#place(atoms, halves[1]);
    else this.#change({ atoms, caret: atoms.indexOf(halves[1]), picked: null });
  }

  // A missing value takes the place of a picked one that is wrong, as {count} does that of {Anzahl}.
  add(chip) {
    if (!(chip.kind === "value" && this.picked?.kind === "value" && this.picked.style === "error")) return this.putAtSelection(chip);
    const [copy] = this.#halvesFor(chip);
    this.#place(this.atoms.map((atom) => (atom === this.picked ? copy : atom)), copy);
  }

  // The source's chip with this number was pressed. It stands for the target's, if there is one.
  onSourcePointer(event, number) {
    const [own] = text.halvesOf(this.#source, this.#source.filter(text.isChip)[number]);
    const chip = text.counterparts(this.#source, this.atoms).get(own);
    if (chip) this.#follow(event, chip);
    else this.add(own);
  }

  // Goes on to the placer's next place for the picked chip, or back. The round ends with the text as it was.
  async propose(isForward) {
    const { atoms, picked } = this;
    if (this.#proposals?.texts[this.#proposals.now] !== atoms || this.#proposals.chip !== picked) {
      const places = await this.owner.placesFor(this.pieces, atoms.filter(text.isChip).indexOf(picked));
      if (!places || atoms !== this.atoms) return;
      const texts = new Map(places.map((place) => moves.withChipIn(atoms, picked, place)).map((each) => [text.spelled(each), each]));
      texts.delete(text.spelled(atoms));
      this.#proposals = { texts: [atoms, ...texts.values()], now: 0, chip: picked };
    }
    const round = this.#proposals, count = round.texts.length;
    round.now = (round.now + (isForward ? 1 : count - 1)) % count;
    this.#place(round.texts[round.now], picked);
    if (count === 1) this.owner.say("No other place is likely. The arrow keys move it anywhere.");
    else this.owner.say(round.now ? `Other place ${round.now} of ${count - 1}.` : "Where it was.");
  }

  travel(isForward) {
    const next = this.#now + (isForward ? 1 : -1);
    if (next < 0) this.owner.onNothingToUndo();
    if (!this.#history[next]) return;
    this.#now = next;
    this.#wasTyping = false;
    this.show();
    this.owner.onChange();
  }

  #halvesFor(chip) {
    if (this.atoms.includes(chip)) return text.halvesOf(this.atoms, chip);
    const pair = chip.pair === null ? null : Math.max(0, ...this.atoms.map((atom) => atom.pair ?? 0)) + 1;
    return text.halvesOf(this.#source, chip).map((half) => ({ ...half, style: "", remark: "", pair }));
  }

  #place(atoms, picked = this.picked) {
    this.#change({ atoms, picked, caret: atoms.indexOf(picked) + 1 });
  }

  // A typed word is one step to undo.
  #change(state, isTyping = false) {
    if (text.spelled(state.atoms) === text.spelled(this.atoms)) {
      this.#history[this.#now] = state;
      return this.show();
    }
    if (!(isTyping && this.#wasTyping)) this.#now += 1;
    this.#history.splice(this.#now, Infinity, state);
    this.#wasTyping = isTyping && !text.isSpace(state.atoms[state.caret - 1]);
    this.show();
    this.owner.onChange();
  }

  #onPointer(event) {
    const chip = this.field.chipAt(event.target), pair = this.#awaitsWords && this.picked;
    if (event.button !== 0) return;
    if (chip) return this.#follow(event, chip);
    this.pick(null);
    if (pair) addEventListener("pointerup", () => this.hasSelectedWords && this.putAtSelection(pair), { once: true });
  }

  #follow(event, chip) {
    follow(event, this.field, {
      snap: (index) => text.indicesAt(this.atoms, moves.nearestStop(this.atoms, chip, index))[0],
      onDrop: (index) => this.#place(moves.withChipAt(this.atoms, chip, text.offsetAt(this.atoms, index)), chip),
      onClick: () => {
        if (this.hasSelectedWords) this.putAtSelection(chip);
        else this.pickByNumber(this.atoms.filter(text.isChip).indexOf(chip));
      },
    });
  }
}
