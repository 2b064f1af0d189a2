"""Fitting a person's translation to a source whose markup or spacing has changed. No engine is asked."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Change, Document, Languages
from mtrain_markup.markup.checking import NO_PATTERNS, check
from mtrain_markup.markup.checking.kinds import errors_in, short
from mtrain_markup.markup.checking.matching import origins_of
from mtrain_markup.markup.editing import of_text
from mtrain_markup.markup.replacements import Replacement, replaced
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.memory.adaptation import Adapter
from mtrain_markup.memory.numbers import UnfitError
from mtrain_markup.memory.outline import Outline
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.placer import Placer
from mtrain_markup.project.shapes import rebuilt
from mtrain_markup.project.texts import PlanStep
from mtrain_markup.project.update import NewText

LiteralText = tuple[str, str]  # its role, and how it is written

_LITERAL_SPANS = ("code", "element", "url", "email")
_QUOTED = re.compile(r"""(?:[\w:-]+=)?(?:"[^"]*"|'[^']*')""")


def refitted(document: Document, step: PlanStep, languages: Languages) -> NewText | None:
    """The donor's words with the source's present markup, or None if that would take a guess."""
    assert step.donor
    entry, read = step.entry, partial(document.read_target, step.entry)
    written = step.donor.source.render() if step.donor.source else rebuilt(step.donor.row, entry.source)
    if written is None:
        return None
    if any(each.source.render() not in written for each in document.translation_tasks([entry])[0].subflows):
        return None  # The words in a tag, such as a picture's description, have changed.

    def place(pairs: Sequence[Pair], others: Sequence[Pair]) -> Iterable[Target]:
        return Placer().place_all(pairs, Handling(), others)

    adapter = Adapter(languages, NO_PATTERNS, read, place, is_xml=False)
    try:
        literals = _changed_literals(read(written), entry.source)
        old, translation = (read(_with_literals(read(each), literals)) for each in (written, step.donor.text))
        old_outline, new_outline = _outlines((old, entry.source))
        target = adapter.adapted(old_outline, translation, new_outline, is_approved_form=entry.is_plural_form)
        target, lost = _with_own_tags(target, old, translation, entry.source)
        text = document.finish_repair(entry, target).render()
    except (UnfitError, InputError):
        return None
    if errors_in(check(entry.source, read(text), is_plural_form=entry.is_plural_form)):
        return None
    doubts = [
        *target.doubts(None),
        *(f"Check that the words still fit {short(new)}." for (kind, _), new in literals.items() if kind == "copied"),
        *(f"The translator's own {markup} has given way to the source's." for markup in lost),
    ]
    # A format that has marked the entry for review, as gettext does at any change, keeps its mark.
    change = Change(text, False, " ".join(doubts) or None, is_approved=not (doubts or entry.is_draft))
    return NewText(change, "person", "tags" if doubts else "")


def _literals(segment: Segment) -> list[tuple[int, LiteralText]]:
    """The code, the addresses and the names of ICU's choices, each with its offset. A translation repeats them."""
    spans = (span for span in segment.spans if span.name in _LITERAL_SPANS)
    plain = (span for span in spans if not any(span.start < tag.offset < span.end for tag in segment.tags))
    return [
        *((span.start, (span.role, segment.written(span))) for span in plain),
        *((segment.text.index(each.argument, each.start), ("choice", each.argument)) for each in segment.choices),
    ]


def _changed_literals(old: Segment, new: Segment) -> dict[LiteralText, str]:
    """What each literal of the old source has become. If one has come or gone, they cannot be paired."""
    before, after = ([literal for _, literal in _literals(each)] for each in (old, new))
    if len(before) != len(after):
        return {}
    successors = dict(zip(before, after, strict=True))
    if [successors[each] for each in before] != after:
        raise UnfitError("it cannot be told which of two equal literals is which")
    return {literal: successor[1] for literal, successor in successors.items() if successor != literal}


def _with_literals(segment: Segment, changed: Mapping[LiteralText, str]) -> str:
    found = [(start, literal) for start, literal in _literals(segment) if literal in changed]
    if changed.keys() - {literal for _, literal in found}:
        raise UnfitError("the translator has written something else for a literal that has changed")
    replacements = (Replacement(of_text(segment, at, at + len(each[1])), changed[each]) for at, each in found)
    return replaced(segment, replacements).render()


def _with_own_tags(target: Target, old: Segment, translation: Segment, new: Segment) -> tuple[Target, list[str]]:
    """Puts back what the person has changed inside a tag, such as a description, unless the source changed it too.

    It also gives the person's tags of which nothing is left.
    """
    own = {
        origin: tag.markup
        for tag, origin in zip(translation.tags, origins_of(old, translation), strict=True)
        if origin is not None and tag.markup != old.tags[origin].markup
    }
    kinds = ([(tag.name, tag.kind, tag.syntax) for tag in each.tags] for each in (old, new))
    successors = {
        before + step: after + step
        for before, after, size in SequenceMatcher(None, next(kinds), next(kinds), autojunk=False).get_matching_blocks()
        for step in range(size)
        if before + step in own
    }
    merged = {
        after: _merged(old.tags[before].markup, own[before], new.tags[after].markup)
        for before, after in successors.items()
    }
    lost = [
        own[before] for before, after in successors.items() if merged[after] == new.tags[after].markup != own[before]
    ]
    tags = (
        replace(tag, markup=merged[origin]) if origin in merged and origin is not None else tag
        for tag, origin in zip(target.segment.tags, target.origins, strict=True)
    )
    return replace(target, segment=replace(target.segment, tags=tuple(tags))), lost


def _merged(old: str, own: str, new: str) -> str:
    if old == new:
        return own
    values = _QUOTED.findall(old), _QUOTED.findall(own)
    changed = dict(zip(*values, strict=True)) if len(values[0]) == len(values[1]) else {}
    return _QUOTED.sub(lambda value: changed.get(value.group(), value.group()), new)


def _outlines(sources: Pair) -> tuple[Outline, Outline]:
    """The outlines of an old and a new source, by which a translation of the one can serve the other."""
    for has_tag_slots in (True, False):
        old, new = (Outline(each, has_tag_slots=has_tag_slots) for each in sources)
        if old.fits(new):
            return old, new
    raise UnfitError("the sources differ in more than markup")
