// A text while it is edited: a list of atoms, each a character or a chip. No function here changes a list.
// An offset counts the characters and values before a place, but not the tags, which have no width.

export const isChip = (atom) => typeof atom === "object";
export const hasWidth = (atom) => !isChip(atom) || atom.kind === "value";
export const isSpace = (atom) => typeof atom === "string" && /\s/.test(atom);

export function atomsOf(pieces) {
  return pieces.flatMap((piece) => {
    if (typeof piece === "string") return [...piece];
    const [markup, style, remark, kind, pair] = piece;
    return { markup, style, remark, kind, pair };
  });
}

export function piecesOf(atoms) {
  const pieces = [];
  for (const atom of atoms) {
    if (isChip(atom)) pieces.push([atom.markup, atom.style, atom.remark, atom.kind, atom.pair]);
    else if (typeof pieces.at(-1) === "string") pieces[pieces.length - 1] += atom;
    else pieces.push(atom);
  }
  return pieces;
}

export const spelled = (atoms) => atoms.map((atom) => (isChip(atom) ? atom.markup : atom)).join("");

export const offsetAt = (atoms, index) => atoms.slice(0, index).filter(hasWidth).length;

export const offsetOf = (atoms, chip) => offsetAt(atoms, atoms.indexOf(chip));

// The indices at which an atom would have this offset. There are several where tags stand there.
export function indicesAt(atoms, offset) {
  const found = [];
  for (let index = 0, before = 0; index <= atoms.length && before <= offset; index += 1) {
    if (before === offset) found.push(index);
    if (hasWidth(atoms[index])) before += 1;
  }
  return found;
}

// The chip with its other half, if it has one, in the order in which they stand.
export function halvesOf(atoms, chip) {
  return chip.pair === null ? [chip] : atoms.filter((atom) => isChip(atom) && atom.pair === chip.pair);
}

// Each pair once, by its first half, and each other chip.
export const elementsOf = (atoms) => atoms.filter((atom) => isChip(atom) && halvesOf(atoms, atom)[0] === atom);

// Typing replaces only characters. The text takes the place of the first of them, so it stays inside their tags.
export function withTyped(atoms, start, end, text) {
  const range = atoms.slice(start, end), first = Math.max(0, range.findIndex((atom) => !isChip(atom)));
  const before = [...atoms.slice(0, start + first), ...text];
  return { atoms: [...before, ...range.slice(first).filter(isChip), ...atoms.slice(end)], caret: before.length };
}

// For each element of the source, the target's chip with the same markup, or else undefined.
export function counterparts(source, target) {
  const free = elementsOf(target);
  const taken = (markup) => free.find((chip, index) => chip.markup === markup && free.splice(index, 1));
  return new Map(elementsOf(source).map((chip) => [chip, taken(chip.markup)]));
}
