"""Differences in a catalog's markup that ship and work. Each is a warning in place of an error."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial

from mtrain_markup.markup.checking.consumer import Consumer
from mtrain_markup.markup.checking.kinds import changed, problem, short
from mtrain_markup.markup.checking.placeholders import EMBEDDED
from mtrain_markup.markup.checking.source_faults import without_lone_halves, without_misspelled
from mtrain_markup.markup.checking.spellings import added_tags
from mtrain_markup.markup.editing import of_tag, with_values, without_spans
from mtrain_markup.markup.html import LOOKS
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import LITERAL, XML, Pair, Segment, Tag

_EMPHASIS = {"**": "strong", "__": "strong", "*": "em", "_": "em"}
_OPENING_OF_LINK = re.compile(r"""\s(?:target|rel)=(?:"[\w ]*"|'[\w ]*')""")


def tolerated(source: Segment, target: Segment, consumer: Consumer) -> Iterator[tuple[Pair, Problem]]:
    """Each such difference with its warning, and the two segments without it and those before it."""
    for without in (without_misspelled, without_lone_halves) if consumer.is_catalog else ():
        if mended := without(source, target):
            source, target = mended[0]
            yield mended
    ours, theirs = (
        {span: written for span in each.spans if consumer.may_only_show(written := each.written(span))}
        for each in (source, target)
    )
    if len(ours) == len(theirs) and (lost := Counter(ours.values()) - Counter(theirs.values())):
        source, target = without_spans(source, ours), without_spans(target, theirs)
        reason = f"{short(min(lost))} has another name in the target; see that it is only an example"
        yield (source, target), problem("changed-code", reason)
    if consumer.reads_html(source) and (exchanged := _exchanged_styles(source, target)):
        warning = problem("added-style", changed(*(f"<{name}>" for name in next(iter(exchanged.items())))))
        source, target = _renamed(source, exchanged), _renamed(target, exchanged)
        yield (source, target), warning
    if (respelled := _with_emphasis_as_markdown(source, target, consumer)).tags != target.tags:
        target = respelled
        yield (source, target), problem("added-style", "Markdown's emphasis has become HTML")
    if styles := added_tags(source, target, partial(_may_be_shown, source, target, consumer)):
        warning = problem("added-style", f"{short(target.tags[min(styles)].markup)} was added; see that it is shown")
        target = _without_styles(target, styles)
        yield (source, target), warning
    if consumer.reads_html(source) and _openings_of_links(source) != _openings_of_links(target):
        warning = problem("changed-address", "a link has another target or rel, so it opens in another way")
        yield (_with_plain_links(source), _with_plain_links(target)), warning


def _may_be_shown(source: Segment, target: Segment, consumer: Consumer, added: Tag) -> bool:
    """A program that shows styles often puts that of a value into the value, where its source does not tell of it."""
    if added.kind == "close":
        return False
    if consumer.is_catalog and added.syntax == XML and added.name in LOOKS and added.partner is not None:
        inside = added.offset, target.tags[added.partner].offset
        # A consumer makes literals of the arguments that it has compared itself.
        if any(span[:2] == inside and (span.role == "value" or span.name == LITERAL) for span in target.spans):
            return True
    return consumer.renders(source, added)


def _without_styles(segment: Segment, indices: Collection[int]) -> Segment:
    """A link leaves the placeholder of its address behind, which the source may show as text."""
    found = ((index, EMBEDDED.search(segment.tags[index].markup)) for index in sorted(indices))
    return with_values(segment, [(of_tag(segment, index), value[0] if value else "") for index, value in found]).segment


def _with_emphasis_as_markdown(source: Segment, target: Segment, consumer: Consumer) -> Segment:
    """Chinese and Japanese need <strong> where ** would not close, as after a full-width colon."""
    written = {LOOKS[name]: tag for tag in source.tags if (name := _EMPHASIS.get(tag.markup))}
    own = {tag.name for tag in source.tags}

    def respelled(tag: Tag) -> Tag:
        model = written.get(LOOKS.get(tag.name, ""))
        if not model or tag.name in own or tag.partner is None or not consumer.renders(source, tag):
            return tag
        return replace(tag, markup=model.markup, syntax=model.syntax)

    return replace(target, tags=tuple(map(respelled, target.tags))) if written else target


def _exchanged_styles(source: Segment, target: Segment) -> dict[str, str]:
    """For each style that the target lacks, a surplus one, as <b> for <strong>."""
    ours, theirs = (Counter(tag.name for tag in each.tags if tag.name in LOOKS) for each in (source, target))
    return dict(zip(ours - theirs, theirs - ours, strict=False))


def _renamed(segment: Segment, names: Mapping[str, str]) -> Segment:
    """Only whole pairs, so that `<b>…</strong>` is still an error."""
    tags = (
        replace(tag, markup=tag.markup.replace(tag.name, names[tag.name], 1))
        if tag.name in names and tag.partner is not None
        else tag
        for tag in segment.tags
    )
    return replace(segment, tags=tuple(tags))


def _openings_of_links(segment: Segment) -> list[str]:
    return sorted(each for tag in segment.tags for each in _OPENING_OF_LINK.findall(tag.markup))


def _with_plain_links(segment: Segment) -> Segment:
    tags = (replace(tag, markup=_OPENING_OF_LINK.sub("", tag.markup)) for tag in segment.tags)
    return replace(segment, tags=tuple(tags))
