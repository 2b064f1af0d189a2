"""People's translations in a project, as examples for an engine: its memory, and each entry's neighbours and past.

The record holds no source. The user's cache has those that people translated, to show once they are reworded.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Entry
from mtrain_markup.formats.contexts import contexts_of
from mtrain_markup.formats.record import RecordRow
from mtrain_markup.markup.context import Context
from mtrain_markup.markup.limits import check_limits
from mtrain_markup.markup.segment import Pair
from mtrain_markup.project import local
from mtrain_markup.project.file_plan import FilePlan
from mtrain_markup.project.plan import Plan
from mtrain_markup.project.texts import PlanStep, is_left_in_source_language

if TYPE_CHECKING:  # slow to import
    from mtrain_markup.memory.stored_pair import NewPair

_SOURCES = "sources"


def note_sources(plan: Plan) -> None:
    """Notes the sources that people have translated, and forgets those that the record no longer knows.

    A bilingual file holds its old sources itself.
    """
    new: dict[Path, dict[str, str]] = {}
    for file in plan.files:
        for step in file.steps:
            if file.pair.record and file.format.is_monolingual and (step.persons_text or step.action == "refit"):
                new.setdefault(file.pair.record, {})[step.source] = step.entry.source.render()
    for path, record in plan.records.items():
        needed = {row.source for rows in record.files.values() for row in rows if row.state in ("person", "kept")}
        if needed or path in new:
            old = {source: text for source, text in local.read(path, _SOURCES).items() if source in needed}
            local.write(path, _SOURCES, old | new.get(path, {}))


def note_source(plan: FilePlan, step: PlanStep) -> None:
    if plan.pair.record and plan.format.is_monolingual:
        local.write(plan.pair.record, _SOURCES, old_sources(plan) | {step.source: step.entry.source.render()})


def old_sources(plan: FilePlan) -> dict[str, str]:
    """Sources by their hashes, as far as this machine has seen them."""
    return local.read(plan.pair.record, _SOURCES) if plan.pair.record else {}


def earlier_row(step: PlanStep, kept: dict[str, RecordRow]) -> RecordRow | None:
    """A person's translation from before the source was reworded, with its text. `kept` has rows by their targets."""
    held = step.held
    if held and held.row.may_be_a_persons and held.row.source != step.source and not held.is_moving:
        return held.row._replace(text=held.text)
    row = held.row if held and not held.is_moving else step.failure
    return kept.get(row.earlier) if row else None


def kept_rows(plan: FilePlan) -> dict[str, RecordRow]:
    return {row.target: row for row in plan.rows if row.state == "kept"}


def contexts_for(plan: FilePlan, due: Sequence[PlanStep], instructions: str) -> dict[Entry, Context]:
    if not (due and plan.document):
        return {}
    read, kept = plan.document.read_target, kept_rows(plan)
    earlier = {step: row for step in due if not plan.options.overwrite and (row := earlier_row(step, kept))}
    sources, previous = old_sources(plan) if earlier else {}, dict[Entry, Pair]()
    for step, row in earlier.items():
        in_file = step.held.source if step.held and step.held.row.source == row.source else None
        if source := in_file or (read(step.entry, sources[row.source]) if row.source in sources else None):
            previous[step.entry] = source, read(step.entry, row.text)
    by_people = {entry: replace(entry, target=target) for entry, (_, target) in _by_people(plan)}
    entries = [by_people.get(entry, entry) for entry in plan.entries]
    wanted = [step.entry for step in due]
    return contexts_of(entries, wanted, instructions=instructions, by_people=by_people.values(), previous=previous)


def pairs_by_people(plan: Plan) -> Iterator["NewPair"]:
    from mtrain_markup.memory.stored_pair import new_pair  # slow to import

    for file in plan.files:
        for entry, (source, target) in _by_people(file):
            try:
                check_limits(source)
                check_limits(target)
            except InputError:
                continue
            yield new_pair(source, target, "", entry.context)


def _by_people(plan: FilePlan) -> Iterator[tuple[Entry, Pair]]:
    """A text that was edited while its source changed may translate the old one, and so is no example."""
    for step in plan.steps:
        entry, text = step.entry, step.persons_text
        if plan.document and text and not (text.row.doubt or is_left_in_source_language(text.text, entry.source)):
            is_read = entry.written_target == text.text
            yield entry, (entry.source, entry.target if is_read else plan.document.read_target(entry, text.text))
