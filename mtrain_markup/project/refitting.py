"""Fitting a person's translation to a source whose markup or spacing has changed. No engine is asked."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Change, Document, Languages
from mtrain_markup.markup.checking import NO_PATTERNS, check
from mtrain_markup.markup.checking.kinds import errors_in
from mtrain_markup.markup.checking.matching import origins_of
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

_QUOTED = re.compile(r"""(?:[\w:-]+=)?(?:"[^"]*"|'[^']*')""")


def refitted(document: Document, step: PlanStep, languages: Languages) -> NewText | None:
    """The donor's words with the source's present markup, or None if that would take a guess."""
    assert step.donor
    entry, read = step.entry, partial(document.read_target, step.entry)
    written = step.donor.source.render() if step.donor.source else rebuilt(step.donor.row, entry.source)
    outlines = _outlines((read(written), entry.source)) if written is not None else None
    if written is None or not outlines:
        return None
    if any(each.source.render() not in written for each in document.translation_tasks([entry])[0].subflows):
        return None  # The words in a tag, such as a picture's description, have changed.

    def place(pairs: Sequence[Pair], others: Sequence[Pair]) -> Iterable[Target]:
        return Placer().place_all(pairs, Handling(), others)

    adapter = Adapter(languages, NO_PATTERNS, read, place, is_xml=False)
    try:
        target = adapter.adapted(outlines[0], read(step.donor.text), outlines[1], is_approved_form=entry.is_plural_form)
        target = _with_own_tags(target, outlines[0].segment, read(step.donor.text), entry.source)
        text = document.finish_repair(entry, target).render()
    except (UnfitError, InputError):
        return None
    if errors_in(check(entry.source, read(text), is_plural_form=entry.is_plural_form)):
        return None
    doubt = " ".join(target.doubts(None)) or None
    # A format that has marked the entry for review, as gettext does at any change, keeps its mark.
    change = Change(text, False, doubt, is_approved=not (doubt or entry.is_draft))
    return NewText(change, "person", "tags" if doubt else "")


def _with_own_tags(target: Target, old: Segment, translation: Segment, new: Segment) -> Target:
    """Puts back what the person has changed inside a tag, such as a description, unless the source changed it too."""
    own = {
        origin: tag.markup
        for tag, origin in zip(translation.tags, origins_of(old, translation), strict=True)
        if origin is not None and tag.markup != old.tags[origin].markup
    }
    kinds = ([(tag.name, tag.kind, tag.syntax) for tag in each.tags] for each in (old, new))
    merged = {
        after + step: _merged(old.tags[before + step].markup, own[before + step], new.tags[after + step].markup)
        for before, after, size in SequenceMatcher(None, next(kinds), next(kinds), autojunk=False).get_matching_blocks()
        for step in range(size)
        if before + step in own
    }
    tags = (
        replace(tag, markup=merged[origin]) if origin in merged and origin is not None else tag
        for tag, origin in zip(target.segment.tags, target.origins, strict=True)
    )
    return replace(target, segment=replace(target.segment, tags=tuple(tags)))


def _merged(old: str, own: str, new: str) -> str:
    if old == new:
        return own
    values = _QUOTED.findall(old), _QUOTED.findall(own)
    changed = dict(zip(*values, strict=True)) if len(values[0]) == len(values[1]) else {}
    return _QUOTED.sub(lambda value: changed.get(value.group(), value.group()), new)


def _outlines(sources: Pair) -> list[Outline] | None:
    """The outlines of an old and a new source, if a translation of the one can serve the other."""
    for has_tag_slots in (True, False):
        old, new = (Outline(each, has_tag_slots=has_tag_slots) for each in sources)
        if old.fits(new):
            return [old, new]
    return None
