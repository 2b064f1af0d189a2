"""An element's candidate places in the target, and the numbers that describe each. native/place/ works them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtrain_markup._native import BASIC_COLUMNS, CONTEXT_COLUMNS, FAMILIARITY_COLUMNS, LEXICAL_COLUMNS
from mtrain_markup.alignment.soft import Floats
from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Bitext
from mtrain_markup.placement.evidence import Evidence, enclosed_text, occurrences
from mtrain_markup.placement.spellings import hash_of

LABEL_SLOTS = slice(23, 31)  # the lexical columns that depend on the tag's name

_MOST_COPIES, _MOST_OCCURRENCES = 8, 200  # a single letter occurs in many words


class InputLayout(NamedTuple):
    """A ranker reads these dense `columns`, in this order, and then the first `slots` of the lexical ones."""

    columns: list[int]
    slots: int = LABEL_SLOTS.stop

    @property
    def inputs(self) -> int:
        return len(self.columns) + self.slots


_BASIC = list(range(BASIC_COLUMNS))
_IN_CONTEXT = list(range(BASIC_COLUMNS + CONTEXT_COLUMNS))
_FAMILIAR = list(range(len(_IN_CONTEXT) + FAMILIARITY_COLUMNS))
# The encoder's columns: 8 at each of the four edges, 8 for the span's contents, and 4 for its match as a whole.
_ENCODER = range(len(_FAMILIAR), len(_FAMILIAR) + 44)
# Without the bare cosines, whose level differs from one encoder to the next.
_ANY_ENCODER = [column for k, column in enumerate(_ENCODER) if k >= 40 or k % 8 not in (5, 7)]
_AT_AN_EDGE, _BEFORE_THE_SHAPE = 42, 197  # basic columns

# A model's own ranker, the built-in one that works beside it, and the one that works alone. Each has a layout without
# an encoder and one with it. Saved rankers depend on these, and are known by the number of their inputs.
OWN = (
    InputLayout(_BASIC),
    InputLayout(
        [
            *(
                column
                for k in range(4)
                for column in (*_BASIC[_AT_AN_EDGE * k :][:_AT_AN_EDGE], *_ENCODER[8 * k :][:8])
            ),
            *_BASIC[4 * _AT_AN_EDGE : _BEFORE_THE_SHAPE],
            *_ENCODER[32:40],
            *_BASIC[_BEFORE_THE_SHAPE:],
        ]
    ),
)
BESIDE_A_MODEL = InputLayout(_IN_CONTEXT), InputLayout(_IN_CONTEXT + _ANY_ENCODER)
ALONE = InputLayout(_FAMILIAR, LEXICAL_COLUMNS), InputLayout(_FAMILIAR + _ANY_ENCODER, LEXICAL_COLUMNS)
LAYOUTS = {each.inputs: each for each in (*OWN, *BESIDE_A_MODEL, *ALONE)}


@dataclass(frozen=True)
class Candidates:
    """Spans of target fragments, each with a row of `dense` numbers and of `lexical` slots. A point's are empty."""

    spans: list[list[int]]
    dense: Floats
    lexical: NDArray[np.int32]


def acts_as_point(evidence: Evidence, element: Element) -> bool:
    """Whether only one place has to be found: also for an isolated half, and a pair around nothing."""
    return element.opening is None or element.closing is None or not evidence.bitext.content(element)


def describe(evidence: Evidence, elements: Sequence[Element]) -> list[Candidates]:
    """For elements of a pair neither side of which is empty."""
    if not elements:
        return []
    bitext = evidence.bitext
    contents = [(content.start, content.stop) for content in map(bitext.content, bitext.tree.descendants())]
    sizes, *arrays = evidence.compiled.describe(
        evidence.concordance.index, contents, [_as_compiled(evidence, element) for element in elements]
    )
    spans = np.frombuffer(arrays[0], np.int32).reshape(-1, 2).tolist()
    dense = np.frombuffer(arrays[1], np.float32).reshape(len(spans), -1)
    lexical = np.frombuffer(arrays[2], np.int32).reshape(-1, LEXICAL_COLUMNS)
    rows = (slice(start, end) for start, end in pairwise(accumulate(sizes, initial=0)))
    return [Candidates(spans[own], dense[own], lexical[own]) for own in rows]


def _as_compiled(
    evidence: Evidence, element: Element
) -> tuple[tuple[int, int], bool, int, list[bool], list[tuple[int, int]]]:
    bitext, indices = evidence.bitext, element.tags
    text, tags, content = bitext.source.segment.text, bitext.source.segment.tags, bitext.content(element)
    opening, closing = tags[indices[0]], tags[indices[-1]]
    touching = [
        tag for tag in tags[max(0, indices[0] - 1) : indices[-1] + 2] if tag is not opening and tag is not closing
    ]
    setting = [
        text[opening.offset - 1 : opening.offset].isspace(),
        text[closing.offset : closing.offset + 1].isspace(),
        any(tag.offset == opening.offset and tag.kind == "close" for tag in touching),
        any(tag.offset == closing.offset and tag.kind == "open" for tag in touching),
        bool(element.children),
    ]
    if acts_as_point(evidence, element):
        return (
            (0, content.stop if element.opening is None else content.start),
            True,
            hash_of(opening.label),
            setting,
            [],
        )
    return (content.start, content.stop), False, hash_of(opening.label), setting, _copies(bitext, element)


def _copies(bitext: Bitext, element: Element) -> list[tuple[int, int]]:
    target = bitext.target
    found = occurrences(enclosed_text(bitext.source.segment, element), target.segment.text, _MOST_OCCURRENCES)
    copies = (
        (fragments.start, fragments.stop)
        for start, end in found
        if (fragments := target.tokens_touching(start, end))
        and (target.tokens[fragments.start].start, target.tokens[fragments[-1]].end) == (start, end)
    )
    return list(islice(copies, _MOST_COPIES))
