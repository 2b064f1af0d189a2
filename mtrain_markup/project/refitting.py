"""Fitting a person's translation to a source whose markup or spacing has changed. No engine is asked."""

from collections.abc import Iterable, Sequence
from functools import partial

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Change, Document, Languages
from mtrain_markup.markup.checking import NO_PATTERNS, check
from mtrain_markup.markup.checking.kinds import errors_in
from mtrain_markup.markup.segment import Pair
from mtrain_markup.markup.target import Target
from mtrain_markup.memory.adaptation import Adapter
from mtrain_markup.memory.numbers import UnfitError
from mtrain_markup.memory.outline import Outline
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.placer import Placer
from mtrain_markup.project.shapes import rebuilt
from mtrain_markup.project.texts import PlanStep
from mtrain_markup.project.update import NewText


def refitted(document: Document, step: PlanStep, languages: Languages) -> NewText | None:
    """The donor's words with the source's present markup, or None if that would take a guess."""
    assert step.donor
    entry, read = step.entry, partial(document.read_target, step.entry)
    written = step.donor.source.render() if step.donor.source else rebuilt(step.donor.row, entry.source)
    outlines = _outlines((read(written), entry.source)) if written is not None else None
    if not outlines:
        return None

    def place(pairs: Sequence[Pair], others: Sequence[Pair]) -> Iterable[Target]:
        return Placer().place_all(pairs, Handling(), others)

    adapter = Adapter(languages, NO_PATTERNS, read, place, is_xml=False)
    try:
        target = adapter.adapted(outlines[0], read(step.donor.text), outlines[1], is_approved_form=entry.is_plural_form)
        text = document.finish_repair(entry, target).render()
    except (UnfitError, InputError):
        return None
    if errors_in(check(entry.source, read(text), is_plural_form=entry.is_plural_form)):
        return None
    doubt = " ".join(target.doubts(None)) or None
    return NewText(Change(text, False, doubt), "person", "tags" if doubt else "")


def _outlines(sources: Pair) -> list[Outline] | None:
    """The outlines of an old and a new source, if a translation of the one can serve the other."""
    for has_tag_slots in (True, False):
        old, new = (Outline(each, has_tag_slots=has_tag_slots) for each in sources)
        if old.fits(new):
            return [old, new]
    return None
