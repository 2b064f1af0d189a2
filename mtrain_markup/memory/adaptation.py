"""An approved translation, fitted to a source that differs from its own in tags, placeholders or numbers.

A tag or a placeholder that has the same place in both sources takes its predecessor's place in the translation.
Only the other tags are left to placement. The pipeline checks the outcome as its consumer will read it.
"""

from dataclasses import dataclass, replace

from mtrain_markup.markup.checking import check
from mtrain_markup.markup.checking.forms import count_numbers
from mtrain_markup.markup.checking.kinds import errors_in, problem
from mtrain_markup.markup.checking.matching import origins_of
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.replacements import replaced
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.spacing.edges import at_edges
from mtrain_markup.markup.target import Target
from mtrain_markup.memory.exchanges import Exchange
from mtrain_markup.memory.numbers import UnfitError
from mtrain_markup.memory.outline import Outline
from mtrain_markup.memory.spaces_and_escapes import as_replacement, with_escapes_of, with_spaced_points
from mtrain_markup.memory.successors import differ_only_in_codes, is_alike
from mtrain_markup.placement.repair import Place, RepairJob, repair_all
from mtrain_markup.placement.repair.revision import Read

EXACT, ADAPTED = 100, 99  # per cent


@dataclass(frozen=True)
class Adapter:
    """Fits matches to new sources. Repair needs `read`. With `is_xml`, a bare & or < may not stand in a match."""

    languages: tuple[str, str]
    protection: Protection
    read: Read
    place: Place
    is_xml: bool

    def adapted(self, old: Outline, approved: Segment, new: Outline, *, is_approved_form: bool = False) -> Target:
        """The old source's translation as one of the new source. Raises UnfitError rather than guess."""
        text, problems = self._intact(old.segment, approved, is_approved_form)
        if old is new:
            text = with_escapes_of(text, old.segment, new.segment, is_xml=True) if self.is_xml else text
            target, is_exact = Target.of(text, origins_of(new.segment, text)), not problems
        else:
            target = self._exchanged(old, text, new)
            is_exact = not problems and is_alike(old, new) and differ_only_in_codes(old, new)
        return replace(
            target,
            problems=(*problems, *target.problems),
            is_approved_form=is_approved_form,
            made_by="memory",
            score=EXACT if is_exact else ADAPTED,
        )

    def _intact(self, source: Segment, approved: Segment, is_plural_form: bool) -> tuple[Segment, list[Problem]]:
        """The approved translation with its own source's markup, and a warning if that took a repair."""
        if not errors_in(check(source, approved, self.protection, is_plural_form=is_plural_form)):
            return approved, []
        if count_numbers(source) != count_numbers(approved):
            raise UnfitError("it may be a plural form, which is right without its number")
        target, mended = self._repaired(source, approved)
        message = f"the memory's translation was repaired: {'; '.join(each.message for each in mended)}"
        return target.segment, [problem("adapted", message)]

    def _exchanged(self, old: Outline, text: Segment, new: Outline) -> Target:
        """The translation with the new source's markup, numbers, outer white space and escapes."""
        exchange = Exchange(old, text, new, self.place)
        text = replaced(text, exchange.replacements(self.languages))
        text = replaced(text, map(as_replacement, at_edges(text, old.segment, new.segment)))
        text = with_escapes_of(text, old.segment, new.segment, is_xml=self.is_xml)
        target = with_spaced_points(self._completed(new.segment, text), new.segment, exchange.new_tags)
        return replace(target, dropped=(), problems=tuple(exchange.doubts()))

    def _completed(self, source: Segment, text: Segment) -> Target:
        """The translation with the tags that had no predecessor."""
        if source.tags and not text.tags:
            (target,) = self.place([(source, text)], ())
            return target
        errors = {each.kind for each in errors_in(check(source, text, self.protection))}
        if errors - {"missing"}:
            raise UnfitError("it lacks more than tags")
        return self._repaired(source, text)[0] if errors else Target.of(text, origins_of(source, text))

    def _repaired(self, source: Segment, text: Segment) -> tuple[Target, tuple[Problem, ...]]:
        """The repaired translation, and the problems that it had."""
        (outcome,) = repair_all([RepairJob(source, text, self.read)], self.place, self.protection)
        if errors_in((*outcome.target.problems, *outcome.target.findings)):
            raise UnfitError("its markup is beyond repair")
        return outcome.target, outcome.mended
