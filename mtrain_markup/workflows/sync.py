"""Bringing the files of one language up to date: plan, run, write. `sync` and `translate` both come here."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

from mtrain_markup.errors import ChangedOutputError, InputError
from mtrain_markup.formats.base import Change, Languages, Task
from mtrain_markup.formats.encoding import UTF_8, Encoding
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.markup.unit import Unit
from mtrain_markup.progress import Advance, Progress
from mtrain_markup.project import examples
from mtrain_markup.project.file_plan import FilePlan, PlanOptions
from mtrain_markup.project.files import FilePair
from mtrain_markup.project.notices import Notice, changes_in, notices_of, unpaired_in
from mtrain_markup.project.plan import Plan
from mtrain_markup.project.saving import save
from mtrain_markup.project.site_files import copy_site_files
from mtrain_markup.project.site_links import mend_links
from mtrain_markup.project.texts import EntryState, PlanStep
from mtrain_markup.project.update import FileUpdate, NewText, updated
from mtrain_markup.workflows.document_work import (
    LEFT_FOR_A_PERSON,
    DocumentSummary,
    DocumentWork,
    UnitResult,
    check_stated_languages,
    units_of,
)

if TYPE_CHECKING:  # slow to import, and a run with nothing to do needs no engine
    from mtrain_markup.engines.estimate import Workload
    from mtrain_markup.pipeline import Pipeline
    from mtrain_markup.workflows.translate import Translator

logger = logging.getLogger(__name__)

LEFT_AS_PROSE = "left untranslated in the lines named above"

_MOST_ROUNDS = 4


@dataclass(frozen=True)
class SyncChoices:
    """The user's options, and the project's `instructions` for a language model."""

    overwrite: bool = False
    ignore_languages: bool = False
    strict: bool = False
    near_matches: bool = False
    encoding: Encoding = UTF_8
    syntaxes: Collection[str] = ()
    instructions: str = ""


@dataclass
class FileOutcome:
    """What became of one file. `changes` counts what was done without an engine, and `left` what needs a person."""

    results: list[UnitResult] = field(default_factory=list)
    changes: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    left: int = 0
    is_written: bool = False
    error: InputError | None = None
    counts: Counter[EntryState] = field(default_factory=Counter)  # of the entries, as the run leaves them
    version: bytes | None = None  # of the target, likewise

    def summary(self) -> DocumentSummary:
        return DocumentSummary(
            tuple(self.results), dict(self.skipped + self.changes + Counter({LEFT_FOR_A_PERSON: self.left}))
        )


@dataclass(eq=False)
class _FileWork:
    """The `texts` that have been found for a file, and the tasks of the steps that are still to be translated."""

    plan: FilePlan
    texts: dict[PlanStep, NewText] = field(default_factory=dict)
    tasks: dict[PlanStep, Task] = field(default_factory=dict)


class LanguageSync:
    """`open_translator` is called only if there is something to translate, and at most once.

    If a file changes during the run, it is planned again, and what has been translated for it is used again.
    """

    def __init__(
        self,
        pairs: Sequence[FilePair],
        languages: Languages,
        open_translator: Callable[[], "Translator"],
        choices: SyncChoices,
        progress: Progress,
    ) -> None:
        self._pairs, self._languages, self._choices, self._progress = pairs, languages, choices, progress
        self._translator = cache(open_translator)
        self._outcomes = {pair: FileOutcome() for pair in pairs}
        self._translated: dict[tuple[FilePair, str, str], NewText | None] = {}
        self._reported: set[str] = set()

    def run(self) -> dict[FilePair, FileOutcome]:
        overtaken: list[FileUpdate] = []
        for _ in range(_MOST_ROUNDS):
            plan, files = self._prepared(self._drafts)
            updates: list[FileUpdate] = []
            try:
                updates += self._updates(plan, files)
                of_site = mend_links(updates)
            finally:  # The files that are finished are saved, even if the engine has failed at another.
                overtaken = save(updates, plan.records)
            examples.note_sources(plan)
            for update in (each for each in updates if each not in overtaken):
                self._account(update)
            for update, notice in [*of_site, *copy_site_files(updates, self._languages[0])]:
                self._report(notice, self._outcomes[update.plan.pair])
            if not (overtaken or _may_have_made_room(updates)):
                break
            if self._choices.overwrite:  # Whoever edited the file did not ask to have that overwritten.
                self._choices = replace(self._choices, overwrite=False)
        for update in overtaken:
            self._outcomes[update.plan.pair].error = ChangedOutputError(
                f"{update.plan.pair.target} kept changing during this run, and so was left. Run the command again."
            )
        return self._outcomes

    def forecast(self) -> tuple[dict[FilePair, FileOutcome], "Workload | None"]:
        """What a run would do without its engine, and what it would send to that. Nothing is asked or written."""
        plan, files = self._prepared(None)
        for work in files:
            stand_ins = {step: NewText(Change(step.entry.source.render(), True), "machine") for step in work.tasks}
            self._account(updated(work.plan, work.texts | stand_ins), is_forecast=True)
        if not (units := list(self._units(files))):
            return self._outcomes, None
        with with_project_memory(self._translator().pipeline, plan) as pipeline:
            return self._outcomes, pipeline.estimate(units)

    def _drafts(self, sources: Sequence[Segment]) -> Iterable[Target]:
        return self._translator().pipeline.translate(list(map(Unit, sources)))

    def _prepared(self, drafts: Callable[[Sequence[Segment]], Iterable[Target]] | None) -> tuple[Plan, list[_FileWork]]:
        choices = self._choices
        pairs = [pair for pair in self._pairs if not self._outcomes[pair].error]
        plan = Plan(pairs, PlanOptions(self._languages, choices.syntaxes, choices.encoding, choices.overwrite, drafts))
        for pair, refusal in plan.refusals.items():
            self._outcomes[pair].error = refusal
        files = []
        for each in plan.files:
            try:
                files.append(self._work_for(each))
            except InputError as refusal:
                self._outcomes[each.pair].error = refusal
        if drafts and any(work.tasks for work in files) and not self._translator().syntaxes <= set(choices.syntaxes):
            self._choices = replace(choices, syntaxes={*choices.syntaxes, *self._translator().syntaxes})
            return self._prepared(drafts)  # The engine reads more as markup than the plan did.
        return plan, files

    def _work_for(self, plan: FilePlan) -> _FileWork:
        work = _FileWork(plan)
        if not plan.document or plan.is_left:
            return work
        if not self._choices.ignore_languages:
            remedy = "Use another engine, or add --ignore-languages."
            complaint = f"the engine translates from {' to '.join(self._languages)}. {remedy}"
            check_stated_languages(plan.pair.source_name, plan.entries, self._languages, complaint)
        due = []
        for step in plan.steps:
            if step.action == "refit":
                from mtrain_markup.project.refitting import refitted  # slow to import

                if text := refitted(plan.document, step, self._languages):
                    work.texts[step] = text
                else:
                    step.action, step.donor = "translate", None
            if step.action == "translate" and _memo_key(plan, step) not in self._translated:
                due.append(step)
            elif step.action == "translate" and (text := self._translated[_memo_key(plan, step)]):
                work.texts[step] = text
        work.tasks = dict(zip(due, plan.document.translation_tasks([step.entry for step in due]), strict=True))
        return work

    def _units(self, files: Sequence[_FileWork]) -> Iterator[Unit]:
        for work in files:
            contexts = examples.contexts_for(work.plan, list(work.tasks), self._choices.instructions)
            for step, task in work.tasks.items():
                yield from () if task.match else units_of(task, contexts[step.entry])

    def _updates(self, plan: Plan, files: Sequence[_FileWork]) -> Iterator[FileUpdate]:
        with ExitStack() as stack:
            results: Iterator[Target] = iter(())
            advance: Advance = _ignore
            if count := sum(len(work.tasks) for work in files):
                pipeline = stack.enter_context(with_project_memory(self._translator().pipeline, plan))
                title = "Translating" if len(files) == 1 else f"Translating into {self._languages[1]}"
                advance = stack.enter_context(self._progress.step(title, count))
                results = pipeline.translate(list(self._units(files)))
            for work in files:
                if work.tasks:
                    self._translate(work, results, advance)
                try:
                    yield updated(work.plan, work.texts)
                except InputError as refusal:
                    self._outcomes[work.plan.pair].error = refusal

    def _translate(self, work: _FileWork, results: Iterator[Target], advance: Advance) -> None:
        plan, pipeline = work.plan, self._translator().pipeline
        assert plan.document
        name, protection = plan.pair.source_name, Protection(pipeline.options.patterns, pipeline.options.copy_elements)
        account = DocumentWork(
            name, pipeline.threshold, self._choices.strict, protection, is_machine=True, may_drop=pipeline.may_drop
        )
        for step, task in work.tasks.items():
            account.accept(step.entry, task, results)
            advance(1)
        changes = account.changes(plan.document, plan.entries)
        self._outcomes[plan.pair].results += account.summary().results
        for step in work.tasks:
            if change := changes.get(step.entry):
                if not self._choices.near_matches:  # They may be another client's, and this file may be sent out.
                    change = replace(change, near_matches=())
                is_doubtful = any(tag.doubtful for tag in account.result_for(step.entry).tags)
                work.texts[step] = NewText(change, "machine", "tags" if is_doubtful else "")
            self._translated[_memo_key(plan, step)] = work.texts.get(step)

    def _account(self, update: FileUpdate, *, is_forecast: bool = False) -> None:
        plan, outcome = update.plan, self._outcomes[update.plan.pair]
        if not (outcome.is_written or outcome.skipped):
            locked = sum(not (entry.is_open or entry.is_filler) for entry in plan.entries)
            kept = sum(step.action == "keep" for step in plan.steps)
            outcome.skipped += Counter({"already translated": kept, "locked or not to be translated": locked})
        outcome.is_written |= update.changes_file
        outcome.counts, outcome.version = update.counts(), update.version()
        outcome.changes += changes_in(update)
        for notice in unpaired_in(plan, update.strangers) if is_forecast else notices_of(update):
            self._report(notice, outcome)

    def _report(self, notice: Notice, outcome: FileOutcome) -> None:
        if notice.message not in self._reported:
            self._reported.add(notice.message)
            outcome.left += notice.left
            outcome.changes += Counter({LEFT_AS_PROSE: notice.prose})
            logger.warning("%s", notice.message)


def _ignore(units: int) -> None:
    """A run without translations shows no progress."""


def _memo_key(plan: FilePlan, step: PlanStep) -> tuple[FilePair, str, str]:
    return plan.pair, step.entry.context or step.entry.unit, step.source


def _may_have_made_room(updates: Sequence[FileUpdate]) -> bool:
    """Whether a key has left one of several files. Android lets another file of the folder have it only then."""
    return len(updates) > 1 and any(each.plan.format.kind == "keyed" and each.plan.has_losses for each in updates)


@contextmanager
def with_project_memory(pipeline: "Pipeline", plan: Plan) -> Iterator["Pipeline"]:
    """The pipeline with people's translations in the plan's files as its first memory."""
    from mtrain_markup.memory.store import Store  # slow to import

    pairs = list(examples.pairs_by_people(plan))
    if not pairs:
        yield pipeline
        return
    with closing(Store(None, pipeline.engine.profile.languages, name="the project")) as store:
        store.add(pairs)
        yield pipeline.preferring(store)
