"""Which kinds of tag a strategy places well, and how reordering affects it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from mtrain_markup.evaluation.figure import rounded
from mtrain_markup.evaluation.reordering import Box, Links
from mtrain_markup.evaluation.spans import match_points, match_spans, points, spans
from mtrain_markup.markup.segment import Segment
from mtrain_markup.text.tokens import Tokenized

GROUPS = {
    "kind": ("pair", "nested pair", "self-closing"),
    "reordering": ("in order", "words cross the tag", "tags change order"),
}
_MOST_NAMES = 8

Labels = dict[int, dict[str, str]]  # by the index of an element's first tag in the reference


def label_elements(source: Tokenized, reference: Tokenized, links: Links) -> Labels:
    """Return the groups of each element that both sides have. Equal tags correspond from left to right."""
    unused = defaultdict(list)
    for index, (start, end) in _token_ranges(source).items():
        unused[source.segment.tags[index].markup].append((start, end))
    tags = reference.segment.tags
    boxes = {
        index: Box(*unused[tags[index].markup].pop(0), start, end)
        for index, (start, end) in _token_ranges(reference).items()
        if unused[tags[index].markup]
    }
    labels = {}
    for index, box in boxes.items():
        is_nested = any(other < index < (tags[other].partner or 0) for other in range(index))
        swaps = any(map(box.swaps_with, boxes.values()))
        labels[index] = {
            "kind": GROUPS["kind"][2 if tags[index].partner is None else is_nested],
            "reordering": GROUPS["reordering"][2 if swaps else box.is_crossed_by(links.sure)],
            "name": tags[index].name or "other",
        }
    return labels


def break_down(
    references: Sequence[Segment], labels: Sequence[Labels], outputs: Mapping[str, Sequence[Segment]]
) -> dict[str, dict[str, Any]]:
    """Return each group's number of elements, and the percentage of them that each strategy put in place."""
    sizes = Counter(group for segment in labels for element in segment.values() for group in element.items())
    placed: dict[str, Counter[tuple[str, str]]] = {strategy: Counter() for strategy in outputs}
    for strategy, hypotheses in outputs.items():
        for reference, hypothesis, segment in zip(references, hypotheses, labels, strict=True):
            for index in in_place(reference, hypothesis) & segment.keys():
                placed[strategy].update(segment[index].items())
    names = [group for (aspect, group), _ in sizes.most_common() if aspect == "name"][:_MOST_NAMES]
    return {
        aspect: {
            group: {
                "elements": size,
                "in_place": {name: rounded(100 * counts[aspect, group] / size) for name, counts in placed.items()},
            }
            for group in groups
            if (size := sizes[aspect, group])
        }
        for aspect, groups in {**GROUPS, "name": names}.items()
    }


def in_place(reference: Segment, hypothesis: Segment) -> set[int]:
    """Return the indices of the reference's tags that the hypothesis has in place.

    A pair is in place if it encloses the same words, and a point if it keeps a neighbouring word.
    """
    pairs, singles = spans(reference, with_ranges=True), points(reference)
    matches = match_spans(pairs, spans(hypothesis, with_ranges=True)) + match_points(singles, points(hypothesis))
    indices = [pair.index for pair in pairs] + [single.index for single in singles]
    return {index for index, is_match in zip(indices, matches, strict=True) if is_match}


def _token_ranges(text: Tokenized) -> dict[int, tuple[int, int]]:
    tags, ranges = text.segment.tags, {}
    for index, tag in enumerate(tags):
        if tag.partner is None or tag.kind == "open":
            tokens = text.tokens_touching(tag.offset, tags[index if tag.partner is None else tag.partner].offset)
            ranges[index] = tokens.start, max(tokens.start, tokens.stop)
    return ranges
