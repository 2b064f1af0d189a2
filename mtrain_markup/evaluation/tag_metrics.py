"""How well tags arrived. Segments whose source has no tags count for nothing."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from mtrain_markup.evaluation.figure import Figure, ratio
from mtrain_markup.evaluation.spans import contained, is_in_other_syntax, match_spans, spans
from mtrain_markup.formats.xml.reading import is_well_formed
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.parsing import GLUED_PAIR
from mtrain_markup.markup.segment import XML, Segment

Fractions = dict[str, tuple[int, int]]

_WITHOUT_REFERENCE = ("tags_kept", "well_formed", "stray_spaces")
_WITH_REFERENCE = ("span_match", "reachable_span_match", "tag_accuracy", "average_distance")


def measure_tags(
    sources: Sequence[Segment], references: Sequence[Segment] | None, hypotheses: Sequence[Segment]
) -> dict[str, Figure]:
    golds = references or sources
    # Span match is defined on XML's own pairs. Data with none, as TMX often is, is scored on its ranges.
    with_ranges = not any(
        source.tags and not all(is_in_other_syntax(gold.tags[span.index]) for span in spans(gold, with_ranges=False))
        for source, gold in zip(sources, golds, strict=True)
    )
    rows: list[Fractions] = []
    for source, gold, hypothesis in zip(sources, golds, hypotheses, strict=True):
        rows.append({})
        if source.tags:
            rows[-1] |= _integrity(source, gold, hypothesis, with_ranges)
            if references:
                rows[-1] |= _span_matches(gold, hypothesis, with_ranges) | _positions(gold, hypothesis)
    return {
        name: ratio([row.get(name, (0, 0)) for row in rows], scale=1 if name == "average_distance" else 100)
        for name in _WITHOUT_REFERENCE + (_WITH_REFERENCE if references else ())
    }


def _integrity(source: Segment, gold: Segment, hypothesis: Segment, with_ranges: bool) -> Fractions:
    def bag(segment: Segment) -> Counter[str]:
        """Languages differ in how many plural branches they have, so a tag in those counts once."""
        in_choices = [
            tag for tag in segment.tags if any(each.start < tag.offset < each.end for each in segment.choices)
        ]
        counts = Counter(tag.markup for tag in segment.tags) - Counter(tag.markup for tag in in_choices)
        return counts + Counter({tag.markup for tag in in_choices})

    def padded(segment: Segment) -> int:
        return sum(span.is_padded for span in spans(segment, with_ranges))

    return {
        "tags_kept": (bag(source) == bag(hypothesis), 1),
        "well_formed": (_is_well_formed(source, hypothesis), 1),
        "stray_spaces": (max(0, padded(hypothesis) - padded(source)), len(spans(gold, with_ranges))),
    }


def _is_well_formed(source: Segment, hypothesis: Segment) -> bool:
    """Whether the hypothesis parses as XML, and has both halves of the source's pairs in other syntaxes."""
    halves = {tag.markup for tag in hypothesis.tags if tag.partner is None}
    halves.update(map(hypothesis.written, hypothesis.spans))
    halves -= {*map(source.written, source.spans), *(tag.markup for tag in source.tags if tag.partner is None)}
    if any(tag.markup in halves for tag in source.tags if is_in_other_syntax(tag) and tag.syntax != GLUED_PAIR):
        return False
    return is_well_formed(only_tags(hypothesis, lambda index: hypothesis.tags[index].syntax == XML).segment.render())


def _span_matches(reference: Segment, hypothesis: Segment, with_ranges: bool) -> Fractions:
    wanted = spans(reference, with_ranges)
    matches = match_spans(wanted, spans(hypothesis, with_ranges))
    reachable = sum(map(any, zip(matches, contained(wanted, reference, hypothesis), strict=True)))
    return {"span_match": (sum(matches), len(wanted)), "reachable_span_match": (sum(matches), reachable)}


def _positions(reference: Segment, hypothesis: Segment) -> Fractions:
    """Count the tag accuracy and distance of Zenkel et al. (2021). A missing tag is wrong, and has no distance."""
    if reference.text != hypothesis.text:
        return {}
    wanted, found = (Counter((tag.markup, tag.offset) for tag in segment.tags) for segment in (reference, hypothesis))
    offsets = defaultdict(list)
    for markup, offset in found:
        offsets[markup].append(offset)
    distances = [
        min(abs(tag.offset - offset) for offset in offsets[tag.markup])
        for tag in reference.tags
        if tag.markup in offsets
    ]
    return {
        "tag_accuracy": ((wanted & found).total(), len(reference.tags)),
        "average_distance": (sum(distances), len(distances)),
    }
