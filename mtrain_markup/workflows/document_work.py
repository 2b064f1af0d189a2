"""The work on the entries of one document, and the account of it. Translating and tagging share it."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import UNPAIRED, Change, Document, Entry, Languages, ReadBack, Task
from mtrain_markup.markup.checking import NO_PATTERNS, check
from mtrain_markup.markup.checking.kinds import OF_ANSWERS, errors_in
from mtrain_markup.markup.checking.results import checked, refuse_damage
from mtrain_markup.markup.context import Context
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem, Result
from mtrain_markup.markup.segment import Pair
from mtrain_markup.markup.target import Target
from mtrain_markup.markup.unit import Unit
from mtrain_markup.text.languages import closeness

logger = logging.getLogger(__name__)

COMPLETE = "with all their tags"
LEFT_WITH_ERRORS = "left with errors that 'check' lists"
LEFT_FOR_A_PERSON = "left for a person"


@dataclass(frozen=True)
class UnitResult:
    """What became of one segment of a document. `segment` is None where the unit has only one.

    `line` is where it stands in the input, and in a file of lines it is the `unit` too.
    If the result has an `error`, the file is unchanged there.
    """

    unit: str
    segment: str | None
    line: int
    result: Result


@dataclass(frozen=True)
class DocumentSummary:
    """The segments that were worked on, and how many were left alone for each reason.

    `caution` says why a translation may be worthless as a whole, such as that its source is in another language.
    """

    results: tuple[UnitResult, ...]
    skipped: dict[str, int]
    caution: str | None = None


def units_of(task: Task, context: Context) -> Iterator[Unit]:
    """The task's source, and then those of its subflows. A format's `finish` takes text that is escaped as XML."""
    yield Unit(task.source, context, is_xml=True)
    for subflow in task.subflows:
        yield from units_of(subflow, context.of_subflow())


def check_stated_languages(name: str, entries: Iterable[Entry], wanted: Languages, complaint: str) -> None:
    for entry in entries:
        if any(code and not closeness(code, other) for code, other in zip(entry.languages, wanted, strict=True)):
            source, target = entry.languages
            pair = f"from {source} to {target}" if target else f"in {source}"
            stated = f"the text is {pair}" if source else f"the translation is in {target}"
            raise InputError(f"{name}, line {entry.line}: {stated}, but {complaint}")


class DocumentWork:
    """The changes to a document, and the account of them."""

    def __init__(
        self,
        name: str,
        threshold: float | None,
        strict: bool,
        protection: Protection = NO_PATTERNS,
        *,
        is_machine: bool,
        may_drop: bool,
    ) -> None:
        self._name, self._threshold, self._strict, self._is_machine = name, threshold, strict, is_machine
        self._protection, self._may_drop = protection, may_drop
        self._targets: dict[Entry, Target] = {}
        self._results: dict[Entry, Result] = {}
        self._skipped: Counter[str] = Counter()

    def takes(self, entry: Entry, objection: str) -> bool:
        """Whether to work on the entry. If not, it is counted, unless it has nothing to work on."""
        if entry.is_filler:
            return False
        if reason := objection if entry.is_open else "locked or not to be translated":
            self._skipped[reason] += 1
        return not reason

    def accept(self, entry: Entry, task: Task, results: Iterator[Target]) -> None:
        result = replace(task.match, made_by="memory", score=100) if task.match else self._finished(task, results)
        if result.error is not None:
            fate = "left untranslated" if self._is_machine else "kept as it came"
            report_failure(self._place(entry), result.error, self._strict, fate)
            result = replace(Target.plain(entry.written_target), error=result.error)
        self._targets[entry] = result

    def _finished(self, task: Task, results: Iterator[Target]) -> Target:
        """Takes a result for each of the task's units. If one of them failed, the task has."""
        own = next(results)
        subflows = [self._finished(subflow, results) for subflow in task.subflows]
        try:
            finished = next((each for each in (own, *subflows) if each.error), None) or task.finish(own, *subflows)
            if task.read_back and not finished.error:
                self._refuse_damage(finished, task.read_back)
        except InputError as failure:
            return Target.failure(own.segment, failure)
        return replace(
            finished,
            problems=(*own.problems, *finished.problems),
            made_by=own.made_by,
            score=own.score,
            near_matches=own.near_matches,
        )

    def _refuse_damage(self, finished: Target, read_back: ReadBack) -> None:
        source, read, consumer = read_back
        as_read = read(finished.render())
        if source.text.strip() and not as_read.text.strip():
            raise InputError("the translation is empty")
        target = checked(finished, source, as_read, self._protection, may_drop=self._may_drop, consumer=consumer)
        refuse_damage(target, source, self._protection, consumer)

    def changes(self, document: Document, entries: Sequence[Entry]) -> dict[Entry, Change]:
        """Check what the file will hold, as `check` would, and so learn what to tell its reviewer."""
        from mtrain_markup.workflows.translations import of_entries  # It loads all that reads projects.

        future = {}  # each entry as it will be, and as it was
        for entry in entries:
            target = self._targets.get(entry)
            future[replace(entry, target=document.read_target(entry, target.render())) if target else entry] = entry
        changes = {}
        for translation in of_entries(self._name, future):
            assert translation.entry
            entry = future[translation.entry]
            if entry not in self._targets:
                if entry.is_translated and not self._is_machine:
                    self._check_untouched(entry, translation.pair)
                continue
            target = checked(self._targets[entry], *translation.pair, self._protection, may_drop=self._may_drop)
            result = replace(target.result(translation.source, self._threshold), syntaxes=translation.syntaxes)
            self._results[entry] = result
            report_errors(self._place(entry), result.problems)
            if not result.error and (self._is_machine or result.tags or errors_in(result.problems)):
                changes[entry] = Change(
                    result.text, self._is_machine, self._doubt(target, result), result.score, result.near_matches
                )
        return changes

    def _check_untouched(self, entry: Entry, pair: Pair) -> None:
        """A target that lacks no tag may still have one too many."""
        if entry.is_open and (errors := errors_in(check(*pair, is_plural_form=entry.is_plural_form))):
            report_errors(self._place(entry), errors)
            self._skipped -= Counter([COMPLETE])
            self._skipped[LEFT_WITH_ERRORS] += 1

    def _place(self, entry: Entry) -> str:
        return f"{self._name}, {entry.label} (line {entry.line})"

    def result_for(self, entry: Entry) -> Result:
        return self._results[entry]

    def summary(self) -> DocumentSummary:
        results = (UnitResult(entry.unit, entry.segment, entry.line, each) for entry, each in self._results.items())
        return DocumentSummary(tuple(results), dict(self._skipped))

    def _doubt(self, target: Target, result: Result) -> str | None:
        problems = (f"{problem.message.rstrip('.')}." for problem in result.problems)
        return " ".join([*target.doubts(self._threshold), *problems]) or None


def report_line(place: str, result: Result, strict: bool) -> None:
    if result.error:
        report_failure(place, result.error, strict)
    report_errors(place, result.problems)


def report_errors(place: str, problems: Sequence[Problem]) -> None:
    if UNPAIRED in problems:
        logger.warning("%s is left as it is: %s.", place, UNPAIRED.message)
    elif errors := errors_in(problems):
        logger.warning("%s: the markup is damaged: %s.", place, "; ".join(each.message for each in errors))
    if doubts := [each.message for each in problems if each.kind in (*OF_ANSWERS, "untranslated")]:
        logger.warning("%s: %s.", place, "; ".join(doubts))


def report_failure(place: str, error: str, strict: bool, fate: str = "kept as it came") -> None:
    """One bad segment is a warning, or with `strict` the end of the run."""
    if strict:
        raise InputError(f"{place}: {error}. Without --strict, such a segment is {fate}.")
    logger.warning("%s: %s. It is %s.", place, error, fate)
