"""An element's candidate places in the target, and the numbers that describe each.

A saved ranker depends on every column here: a change needs a new format version.
"""

import zlib
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex
from numpy.typing import NDArray

from mtrain_markup.alignment.soft import Floats
from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.evidence import Evidence, SplitSegment, enclosed_text, occurrences
from mtrain_markup.placement.projection.word_links import is_vacant
from mtrain_markup.text.tokens import Tokenized

Integers = NDArray[np.int64]

CANDIDATES = 32
LEXICAL_SLOTS = 1 << 19
LABEL_COLUMNS = 8  # the last lexical columns, which depend on the tag's name

_EDGES = 12  # starts, and ends, from which candidate spans are combined
_PAD = 2  # rows for the places before the first fragment and after the last
_FURTHER = np.array([-1, 1, -1, 1])
_CLASSES = [
    regex.compile(pattern)
    for pattern in (
        r"\p{L}",
        r"\p{Lu}",
        r"\p{N}",
        r"[.!?。！？]$",
        r"[,;:、，：]$",
        r"[-‐–—/→>]$",
        r"""[\p{Pi}\p{Pf}"'„‚「」『』]$""",
        r"\p{Ps}$",
        r"\p{Pe}$",
        r"\p{Hiragana}",
        r"[\p{Han}\p{Katakana}]",
    )
]
_LETTER, _UPPER, _DIGIT, _STOP, _COMMA, _DASH, _QUOTE, _OPEN, _CLOSE = range(9)
_OUTSIDE, _SPACE_BEFORE, _SPACE_AFTER, _STARTS_WORD, _ENDS_WORD, _VACANT, _FREQUENCY, _LENGTH = range(11, 19)
_COUNTED = [_STOP, _COMMA, _DASH, _QUOTE, _OPEN, _CLOSE, _UPPER, _DIGIT, _STARTS_WORD, _SPACE_AFTER]


@dataclass(frozen=True)
class Candidates:
    """Spans of target fragments, each with a row of `dense` numbers and of `lexical` slots. A point's are empty.

    `merits` rate them by the links alone.
    """

    starts: Integers
    ends: Integers
    dense: Floats
    lexical: NDArray[np.int32]
    merits: Floats


def acts_as_point(evidence: Evidence, element: Element) -> bool:
    """Whether only one place has to be found: also for an isolated half, and a pair around nothing."""
    return len(element.tags) == 1 or not evidence.bitext.content(element)


def _padded(array: Floats, before: int, after: int, axis: int = 0) -> Floats:
    """As `np.pad` does with zeros, which takes twenty times as long."""
    shape = list(array.shape)
    shape[axis] += before + after
    padded = np.zeros(shape, array.dtype)
    padded.swapaxes(0, axis)[before : shape[axis] - after] = array.swapaxes(0, axis)
    return padded


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace")) + 1


@lru_cache(maxsize=100_000)
def _spelling(form: str, is_capital: bool) -> tuple[float, ...]:
    classes = [float(bool(pattern.match(form))) for pattern in _CLASSES]
    classes[_UPPER] = is_capital
    return (*classes, _hash(form))


class _Fragments:
    """One side's fragments as arrays, with `_PAD` rows before and after them."""

    def __init__(self, fragments: Tokenized, side: SplitSegment, frequencies: list[float]) -> None:
        tokens, text, count = fragments.tokens, fragments.segment.text, len(fragments.tokens)
        spelled = np.array([_spelling(form, text[start].isupper()) for form, start, _ in tokens])
        self.starts = np.array([token.start for token in tokens])
        self.ends = np.array([token.end for token in tokens])
        word = np.searchsorted([word.start for word in side.words], self.starts, side="right") - 1
        self.forms = np.zeros(count + 2 * _PAD, np.int64)
        self.forms[_PAD:-_PAD] = spelled[:, -1]
        self.words = np.zeros(count + 2 * _PAD, np.int64)
        self.words[_PAD:-_PAD] = np.array([_spelling(each.form, False)[-1] for each in side.words])[word]
        self.traits = np.zeros((count + 2 * _PAD, _LENGTH + 1), np.float32)
        self.traits[:_PAD, _OUTSIDE] = self.traits[-_PAD:, _OUTSIDE] = 1
        inner = self.traits[_PAD:-_PAD]
        inner[:, :_OUTSIDE] = spelled[:, :-1]
        inner[:, _SPACE_BEFORE : _ENDS_WORD + 1] = 1
        inner[1:, _SPACE_BEFORE] = inner[:-1, _SPACE_AFTER] = self.starts[1:] > self.ends[:-1]
        inner[1:, _STARTS_WORD] = inner[:-1, _ENDS_WORD] = word[1:] != word[:-1]
        self.traits[_PAD:-1, _VACANT] = [is_vacant(fragments, gap) for gap in range(count + 1)]
        inner[:, _FREQUENCY] = np.log1p(frequencies) / 8
        inner[:, _LENGTH] = np.log(np.bincount(word, self.ends - self.starts)[word]) / 2
        self.kinds = self.traits[:, :_FREQUENCY].astype(np.int64) @ (1 << np.arange(_FREQUENCY))
        self.counts = np.cumsum(self.traits[_PAD - 1 : -_PAD, _COUNTED], axis=0)


class Describer:
    """Describes the elements of one pair, neither side of which is empty."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        bitext = evidence.bitext
        self._source = _Fragments(bitext.source, evidence.sides[0], evidence.frequencies[0])
        self._target = _Fragments(bitext.target, evidence.sides[1], evidence.frequencies[1])
        each = evidence.probabilities
        agreed = np.sqrt(each[:, :1] * each[:, 1:])
        models = np.concatenate([each, agreed], axis=1).reshape(-1, *each.shape[2:])
        self._mean = _padded(each.mean(axis=(0, 1)), _PAD, _PAD)
        # Running sums over source fragments give the mass of any range of them at once.
        self._mass = _padded(np.cumsum(models, axis=1), 1, 0, axis=1)
        self._same = self._source.forms[:, None] == self._target.forms[None, _PAD:-_PAD]
        self._tagged = np.zeros(len(self._source.forms), np.float32)
        for element in bitext.tree.descendants():
            content = bitext.content(element)
            self._tagged[_PAD + content.start : _PAD + content.stop] += 1

    def describe(self, element: Element) -> Candidates:
        bitext = self._evidence.bitext
        content = bitext.content(element)
        is_point = acts_as_point(self._evidence, element)
        # To a point, everything before it is inside, and its place is that span's end.
        first, last = (
            (0, content.stop if element.opening is None else content.start)
            if is_point
            else (content.start, content.stop)
        )
        inside = self._mass[:, last] - self._mass[:, first]
        outside = self._mass[:, -1] - inside
        around = np.array([first - 1, first, last - 1, last]) + _PAD
        if is_point:
            around[:2] = around[2] - 1, around[3] + 1
        beside = np.ones(len(self._tagged), np.float32)
        beside[_PAD + first : _PAD + last] = 0
        in_others = beside * (self._tagged > self._tagged[_PAD + first : _PAD + last].min(initial=99) - 1)
        columns = np.concatenate(
            [
                inside,
                outside,
                [in_others @ self._mean, (1 - beside) @ self._same > 0, beside @ self._same > 0],
                self._mean[around],
                self._same[around],
                *self._encoder_scores(first, last),
            ],
            dtype=np.float32,
        ).T
        gains = inside.mean(axis=0) - outside.mean(axis=0)
        sums = np.concatenate([[0], np.cumsum(gains)])
        copies = [] if is_point else self._copies(element)
        starts, ends, merits = self._gaps(sums, around) if is_point else self._spans(sums, copies)

        target = self._target
        rows = np.concatenate([target.traits, _padded(np.minimum(columns, 2), _PAD, _PAD)], axis=1)
        places = np.stack([starts - 1, starts, ends - 1, ends], axis=1) + _PAD
        if is_point:
            places[:, 0], places[:, 1] = places[:, 2] - 1, places[:, 3] + 1
        further = np.minimum(np.maximum(places + _FURTHER, 0), len(rows) - 1)
        brief = np.concatenate([target.traits[:, [_LETTER, _STARTS_WORD]], _padded(gains, _PAD, _PAD)[:, None]], axis=1)
        totals = _padded(np.cumsum(columns, axis=0), 1, 0)
        enclosed = totals[ends] - totals[starts]
        models = len(inside)
        constant = np.concatenate([self._source.traits[around].ravel(), self._setting(element, first, last, is_point)])
        dense = np.concatenate(
            [
                rows[places].reshape(len(starts), -1),
                brief[further].reshape(len(starts), -1),
                np.log1p(np.maximum(enclosed[:, models:], 0)),
                np.log1p(np.maximum(totals[-1, :models] - enclosed[:, :models], 0)),
                np.tanh(
                    (
                        target.counts[ends]
                        - target.counts[starts]
                        - (self._source.counts[last] - self._source.counts[first])
                    )
                    / 2
                ),
                self._shape(first, last, starts, ends, merits, copies, enclosed[:, :models].mean(axis=1)),
                np.broadcast_to(constant, (len(starts), len(constant))),
            ],
            axis=1,
            dtype=np.float32,
        )
        lexical = self._lexical(element, is_point, first, last, around, places)
        return Candidates(ends if is_point else starts, ends, dense, lexical, merits)

    def _encoder_scores(self, first: int, last: int) -> list[Floats]:
        """With an encoder: its own links from inside and from outside, and each fragment's best match in each."""
        if (encoder_scores := self._evidence.encoder_scores) is None:
            return []
        parts = encoder_scores[:, first:last], np.delete(encoder_scores, slice(first, last), axis=1)
        sums = [part[:2].sum(axis=1) for part in parts]
        return sums + [part[2:].max(axis=1, initial=0) * np.array([[0.4], [1.0]], np.float32) for part in parts]

    def _copies(self, element: Element) -> list[tuple[int, int]]:
        source, target = self._evidence.bitext.source, self._evidence.bitext.target
        found = occurrences(enclosed_text(source.segment, element), target.segment.text)
        spans = [(target.tokens_touching(start, end), start, end) for start, end in found]
        return [
            (fragments.start, fragments.stop)
            for fragments, start, end in spans
            if fragments and (target.tokens[fragments.start].start, target.tokens[fragments[-1]].end) == (start, end)
        ]

    def _spans(self, sums: Floats, copies: list[tuple[int, int]]) -> tuple[Integers, Integers, Floats]:
        """The best spans by soft Inside-Outside, favouring whole words, and any copies of the content."""
        traits = self._target.traits[_PAD:-_PAD]
        cost = 0.4 * (1 - traits[:, _STARTS_WORD]) + 0.2 * (1 - traits[:, _SPACE_BEFORE])
        opening, closing = -sums[:-1] - cost, sums[1:] - np.append(cost[1:], 0)
        best_starts = _best(opening + np.maximum.accumulate(closing[::-1])[::-1], _EDGES)
        best_ends = _best(closing + np.maximum.accumulate(opening), _EDGES)
        starts, ends = np.repeat(best_starts, len(best_ends)), np.tile(best_ends, len(best_starts)) + 1
        if copies:
            starts, ends = np.append(starts, [a for a, _ in copies]), np.append(ends, [b for _, b in copies])
        starts, ends = np.divmod(np.unique((starts * len(sums) + ends)[starts < ends]), len(sums))
        merits = opening[starts] + closing[ends - 1]
        # However poorly the links rate them, each good start and each good end gets a hearing.
        standing = merits + 3.0 * ((starts == starts[merits.argmax()]) | (ends == ends[merits.argmax()]))
        for start, end in copies:
            standing[(starts == start) & (ends == end)] += 1000
        kept = _best(standing, CANDIDATES)
        return starts[kept], ends[kept], merits[kept]

    def _gaps(self, sums: Floats, around: Integers) -> tuple[Integers, Integers, Floats]:
        traits = self._target.traits[_PAD:-1]
        neighbours = np.append(0, self._mean[around[2]]) + np.append(self._mean[around[3]], 0)
        merits = sums / 2 + 2 * neighbours + traits[:, _STARTS_WORD] + traits[:, _OUTSIDE]
        ends = _best(np.maximum(merits - merits.max(), 3 * neighbours - 5) + 100 * traits[:, _VACANT], CANDIDATES)
        return np.zeros_like(ends), ends, merits[ends]

    def _setting(self, element: Element, first: int, last: int, is_point: bool) -> list[float]:
        source = self._evidence.bitext.source
        text, tags = source.segment.text, source.segment.tags
        opening, closing = tags[element.tags[0]], tags[element.tags[-1]]
        touching = [
            tag for tag in tags[max(0, element.tags[0] - 1) : element.tags[-1] + 2] if tag not in (opening, closing)
        ]
        return [
            is_point,
            text[opening.offset - 1 : opening.offset].isspace(),
            text[closing.offset : closing.offset + 1].isspace(),
            any(tag.offset == opening.offset and tag.kind == "close" for tag in touching),
            any(tag.offset == closing.offset and tag.kind == "open" for tag in touching),
            bool(element.children),
            np.log1p(last - first) / 2,
            (last - first) / len(source.tokens),
            np.log(len(self._target.starts) / len(source.tokens)),
        ]

    def _shape(
        self,
        first: int,
        last: int,
        starts: Integers,
        ends: Integers,
        merits: Floats,
        copies: list[tuple[int, int]],
        mass: Floats,
    ) -> Floats:
        source, target = self._source, self._target
        source_length = source.ends[last - 1] - source.starts[first] if first < last else 0
        lengths = np.where(starts < ends, target.ends[ends - 1] - target.starts[starts], 0)
        stretch = target.ends[-1] / source.ends[-1]
        ratio = np.log((lengths + 2) / (source_length * stretch + 2))
        is_copy = np.zeros(len(starts))
        for start, end in copies:
            is_copy[(starts == start) & (ends == end)] = 1
        shift = (
            target.ends[ends - 1] * (ends > 0) / target.ends[-1]
            - (source.ends[last - 1] * (last > 0)) / source.ends[-1]
        )
        columns = [
            ratio,
            np.abs(ratio),
            lengths == source_length,
            np.log((ends - starts + 1) / (last - first + 1)),
            is_copy,
            is_copy * (len(copies) == 1),
            is_copy * np.log1p(source_length) / 2,
            np.full(len(starts), bool(copies)),
            shift,
            np.abs(shift),
            np.log1p(merits.max() - merits),
            mass / np.maximum(ends - starts, 1),
            mass / max(last - first, 1),
        ]
        return np.array(columns, np.float32).T

    def _lexical(
        self, element: Element, is_point: bool, first: int, last: int, around: Integers, places: Integers
    ) -> NDArray[np.int32]:
        """Conventions: which words stand at a boundary, alone, beside the source's, and for this kind of tag."""
        source, target = self._source, self._target
        words, forms, theirs = target.words[places], target.forms[places], source.words[around]
        kinds, their_kinds = target.kinds[places], source.kinds[around]
        tag = self._evidence.bitext.source.segment.tags[element.tags[0]]
        name = _hash(tag.label)
        content = np.int64(source.forms[_PAD + first : _PAD + last].sum())
        running = np.cumsum(target.forms)
        enclosed = running[places[:, 2]] - running[places[:, 0]]
        keys = np.concatenate(
            [
                words,
                forms * 31 + kinds,
                words * 1_000_003 + theirs,
                forms * 1_000_003 + their_kinds,
                forms[:, [0, 2]] * 1_000_003 + forms[:, [1, 3]],
                (kinds[:, [0, 2]] * 1_000_003 + kinds[:, [1, 3]]) * 8191
                + their_kinds[[0, 2]] * 127
                + their_kinds[[1, 3]],
                np.stack([enclosed * 1_000_003 + content, enclosed, words[:, 0] * 8191 + words[:, 3]], axis=1),
                forms * 1_000_003 + name,
                kinds * 1_000_003 + name,
            ],
            axis=1,
        ).astype(np.uint64)
        salts = np.arange(keys.shape[1], dtype=np.uint64) * np.uint64(2) + np.uint64(is_point)
        mixed = (keys * np.uint64(131) + salts) * np.uint64(0x9E3779B97F4A7C15)
        return np.asarray((mixed >> np.uint64(40)) % np.uint64(LEXICAL_SLOTS), np.int32)


def _best(scores: Floats, count: int) -> Integers:
    return np.argsort(-scores, kind="stable")[:count]
