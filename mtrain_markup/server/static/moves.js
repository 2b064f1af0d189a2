// Moving chips among the words. Pairs stay well nested, and a value takes its space along.

import { halvesOf, hasWidth, indicesAt, isChip, isSpace, offsetAt, offsetOf } from "./atoms.js";

const VALUE = "\uFFFC";

// The offsets at which words start, and those at which they end. The browser knows the words of Chinese and Thai.
function edgesOf(atoms, granularity) {
  const units = atoms.filter(hasWidth), starts = [], ends = [];
  const text = units.map((atom) => (isChip(atom) ? VALUE : atom)).join("");
  let start = 0;
  for (const { segment, isWordLike } of new Intl.Segmenter(undefined, { granularity }).segment(text)) {
    const end = start + [...segment].length, isWord = isWordLike || segment === VALUE;
    if (granularity === "grapheme" || segment.trim()) {
      const isInside = granularity === "word" && !isWord && /^[-'’]$/.test(segment);
      if (!isInside || start === 0 || isSpace(units[start - 1])) starts.push(start);
      if (!isInside || end === units.length || isSpace(units[end])) ends.push(end);
    }
    start = end;
  }
  return { starts, ends };
}

function stopsFor(chip, { starts, ends }) {
  if (chip.kind === "open") return starts;
  return chip.kind === "close" ? ends : [...new Set([...starts, ...ends])].sort((one, other) => one - other);
}

const inserted = (atoms, index, ...more) => [...atoms.slice(0, index), ...more, ...atoms.slice(index)];

// The halves in this stretch whose other halves are outside it.
function strays(atoms, stretch) {
  return stretch.filter((atom) => isChip(atom) && halvesOf(atoms, atom).some((half) => !stretch.includes(half)));
}

// Puts a pair around a range. A pair that held it grows if need be, and any other that is in the way gives way.
export function withPairAround(atoms, [open, close], start, end) {
  const rest = atoms.filter((atom) => atom !== open && atom !== close);
  const [oldFirst, oldLast] = [atoms.indexOf(open), atoms.indexOf(close) - 1];
  const preferring = (own, indices) => (indices.includes(own) ? [own, ...indices] : indices);
  const firsts = preferring(oldFirst, indicesAt(rest, start).reverse()), lasts = preferring(oldLast, indicesAt(rest, end));
  for (const first of firsts) {
    const last = lasts.find((index) => index >= first && !strays(rest, rest.slice(first, index)).length);
    if (last !== undefined) return inserted(inserted(rest, last, close), first, open);
  }
  const before = rest.slice(0, firsts[0]), inside = rest.slice(firsts[0], lasts[0]), after = rest.slice(lasts[0]);
  const crossing = strays(rest, inside);
  const isParent = (half) => {
    const [first, last] = halvesOf(rest, half).map((each) => rest.indexOf(each));
    return first < oldFirst && last >= oldLast;
  };
  const those = (kind, grows) => crossing.filter((half) => half.kind === kind && isParent(half) === grows);
  const wordEnd = before.findLastIndex((atom) => !isSpace(atom)) + 1;
  const wordStart = Math.max(0, after.findIndex((atom) => !isSpace(atom)));
  return [
    ...inserted(before, wordEnd, ...those("close", false)),
    ...those("open", true),
    open,
    ...inside.filter((atom) => !crossing.includes(atom)),
    close,
    ...those("close", true),
    ...inserted(after, wordStart, ...those("open", false)),
  ];
}

function withValueAt(atoms, chip, offset) {
  const units = atoms.filter(hasWidth), at = units.indexOf(chip);
  if (at >= 0 && (offset === at || offset === at + 1)) return atoms;
  const isFree = at === 0 || isSpace(units[at - 1]);
  const space = at < 0 || !isFree ? -1 : [at + 1, at - 1].find((index) => isSpace(units[index])) ?? -1;
  const gone = [at, space].filter((each) => each >= 0), indices = gone.map((each) => indicesAt(atoms, each).at(-1));
  const rest = atoms.filter((_, index) => !indices.includes(index));
  const place = offset - gone.filter((each) => each < offset).length, places = indicesAt(rest, place);
  if (space < 0) return inserted(rest, places[0], chip);
  const startsWord = place === 0 || isSpace(rest.filter(hasWidth)[place - 1]);
  return startsWord ? inserted(rest, places[0], chip, " ") : inserted(rest, places.at(-1), " ", chip);
}

// Puts one chip at an offset. A half that passes its other half takes it along, around the nearest word.
export function withChipAt(atoms, chip, offset, granularity = "word") {
  if (chip.kind === "value") return withValueAt(atoms, chip, offset);
  const halves = halvesOf(atoms, chip);
  if (halves.length < 2) {
    const rest = atoms.filter((atom) => atom !== chip);
    return inserted(rest, indicesAt(rest, offset).at(chip.kind === "close" ? 0 : -1), chip);
  }
  const { starts, ends } = edgesOf(atoms, granularity);
  let [start, end] = halves.map((half) => offsetOf(atoms, half));
  if (chip === halves[0]) [start, end] = [offset, offset < end ? end : ends.find((each) => each > offset) ?? offset];
  else [start, end] = [offset > start ? start : starts.findLast((each) => each < offset) ?? offset, offset];
  return withPairAround(atoms, halves, start, end);
}

// Moves a chip on or back by one word, or by one character if the granularity is "grapheme".
export function stepped(atoms, chip, isForward, granularity) {
  const edges = edgesOf(atoms, granularity), isValue = chip.kind === "value", at = offsetOf(atoms, chip);
  const stops = isValue ? edges[isForward ? "ends" : "starts"] : stopsFor(chip, edges);
  const stop = isForward ? stops.find((each) => each > at + isValue) : stops.findLast((each) => each < at);
  return stop === undefined ? atoms : withChipAt(atoms, chip, stop, granularity);
}

// The offset of the word edge that suits the chip, and is nearest to this index.
export function nearestStop(atoms, chip, index) {
  const offset = offsetAt(atoms, index), stops = stopsFor(chip, edgesOf(atoms, "word"));
  return stops.sort((one, other) => Math.abs(one - offset) - Math.abs(other - offset))[0] ?? offset;
}

// The offsets of a selection, without the spaces at its edges.
export function wordsIn(atoms, first, last) {
  const units = atoms.filter(hasWidth);
  let [start, end] = [first, last].map((index) => offsetAt(atoms, index));
  while (start < end && isSpace(units[start])) start += 1;
  while (start < end && isSpace(units[end - 1])) end -= 1;
  return [start, end];
}

// Puts a chip at a place that the placer proposes. If another pair has just those words, the two change places.
export function withChipIn(atoms, chip, [start, end]) {
  const halves = halvesOf(atoms, chip), rangeOf = (pair) => pair.map((half) => offsetOf(atoms, half));
  if (halves.length < 2) return withChipAt(atoms, chip, start);
  const [ownStart, ownEnd] = rangeOf(halves), pairs = atoms.filter(isChip).map((each) => halvesOf(atoms, each));
  const other = pairs.find((pair) => String(rangeOf(pair)) === String([start, end]));
  if (!other || (start < ownEnd && ownStart < end)) return withPairAround(atoms, halves, start, end);
  return atoms.map((atom) => other[halves.indexOf(atom)] ?? halves[other.indexOf(atom)] ?? atom);
}
