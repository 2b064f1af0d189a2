"""A project's entries with their states, and saving one as a person's. `review` and `status --report` build on this."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from mtrain_markup import system
from mtrain_markup.errors import ChangedOutputError, InputError
from mtrain_markup.formats.base import Change, Document, Entry
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.record import target_hash
from mtrain_markup.markup.memo import Memo
from mtrain_markup.markup.segment import Segment
from mtrain_markup.project import examples
from mtrain_markup.project.file_plan import FilePlan, PlanOptions
from mtrain_markup.project.files import FilePair, Snapshot
from mtrain_markup.project.plan import Plan
from mtrain_markup.project.project_file import pair_for
from mtrain_markup.project.saving import save
from mtrain_markup.project.texts import EntryState, PlanStep, is_due
from mtrain_markup.project.update import FileUpdate, standing_rows


@dataclass(frozen=True, eq=False)
class RecordedEntry:
    """An entry of the source. `key` names it within its file, also after other entries have been saved.

    `entry` has the source, the notes, and the text that stands in the target, which a stale entry has too.
    Its line is the target's, or the source's if the target lacks it.
    `earlier` is a person's text from before the source was reworded.
    `doubt` is "tags" if the place of a tag was doubtful, and "source" if text and source were changed together.
    """

    key: str
    entry: Entry
    state: EntryState
    doubt: str
    earlier: str
    step: PlanStep = field(repr=False)


class RecordedFile:
    """A source and its translation, as they were when they were read. `entries` are in the source's order.

    `version` is that of the target as it was read, or last saved.
    """

    def __init__(self, plan: FilePlan) -> None:
        self.pair, self.languages = plan.pair, plan.options.languages
        self._memo = Memo()
        self._take(plan)

    def _take(self, plan: FilePlan) -> None:
        self.plan, self.version = plan, plan.version
        self.entries = {each.key: each for each in entries_in(plan)}

    def read(self, key: str, text: str) -> Segment:
        """A text for this entry, read as its file would be."""
        assert self.plan.document
        return self.plan.document.read_target(self.entries[key].step.entry, text)

    def reload(self) -> None:
        self._take(_only_file(Plan([self._fresh_pair()], self.plan.options)))

    def save(self, key: str, text: str) -> None:
        """Writes one entry as a person's, ends its mark for review, and changes no other entry's bytes.

        Raises ChangedOutputError if the target or this entry's source has changed on disk, and then writes nothing.
        """
        with self._memo.in_use():
            self._save(key, text)

    def _save(self, key: str, text: str) -> None:
        before, fresh = self.entries[key].step, Plan([self._fresh_pair()], self.plan.options)
        plan = _only_file(fresh)
        step = next((step for step in plan.steps if step.key == key), None)
        if plan.version != self.version or not (step and step.source == before.source):
            raise ChangedOutputError(f"{self.pair.target} or its source has changed on disk. Reload it.")
        update = _with_entry(plan, step, text)
        if save([update], fresh.records):
            raise ChangedOutputError(f"{self.pair.target} or its record has changed on disk. Reload it.")
        examples.note_source(plan, step)
        assert update.content is not None
        self.version = system.version_with(update.content)  # What is on disk may be someone else's by now.

    def _fresh_pair(self) -> FilePair:
        source = self.pair.source
        return replace(self.pair, source=source.path) if isinstance(source, Snapshot) and source.path else self.pair


def recorded_plan(source: Input, target: Input, options: PlanOptions) -> FilePlan | None:
    """The plan for two files that a record knows as a source and its translation. The inputs are not used up."""
    if not (source.path and source.path.is_file() and target.path and target.path.is_file()):
        return None
    try:
        pair = pair_for(Snapshot.of(source.with_content(source.path.read_bytes())), target.path, None)
        files = Plan([pair], options).files if pair.record and pair.record.exists() else []
    except InputError:  # Whoever reads the files without a record finds what is wrong with them.
        return None
    return files[0] if files and files[0].is_recorded else None


def recorded_blocks(source: Input, target: Input, options: PlanOptions) -> list[Entry] | None:
    """A page's entries as its record pairs them, if it has one. A block that failed has no translation."""
    plan = recorded_plan(source, target, options)
    if not plan:
        return None
    entries, line = [], 1
    for each in entries_in(plan):
        entry = each.step.entry if each.state == "failed" else each.entry
        line = each.step.held.line if each.step.held else line
        entries.append(replace(entry, line=line, is_unsure=each.state == "unpaired"))
    return entries


def entries_in(plan: FilePlan) -> Iterator[RecordedEntry]:
    kept = examples.kept_rows(plan)
    earlier = {step: row for step in plan.steps if step.state != "person" and (row := examples.earlier_row(step, kept))}
    for step in plan.steps:
        entry, held, row = step.entry, step.held, earlier.get(step)
        if held and held.entry and plan.document and not (held.row.state == "failed" and plan.frames):
            target = entry.target if entry.written_target == held.text else plan.document.read_target(entry, held.text)
            entry = replace(entry, line=held.line, target=target, written_target=held.text, is_translated=True)
        doubt = held.row.doubt if held and step.action == "keep" else ""
        yield RecordedEntry(step.key, entry, step.state, doubt, row.text if row else "", step)


def _only_file(plan: Plan) -> FilePlan:
    for refusal in plan.refusals.values():
        raise refusal
    return plan.files[0]


def _with_entry(plan: FilePlan, step: PlanStep, text: str) -> FileUpdate:
    """The target with this text for the step. A text that it replaces for a changed source is kept in the record."""
    if not text.strip():
        raise InputError("The translation is empty. Write one, or leave the entry as it is.")
    document, entry = _place_of(plan, step)
    # A mark for review may be a whole message's, and must stay while another of its texts awaits review.
    is_last = all(each is step or each.state == "person" for each in plan.steps if shares_mark(each.entry, step.entry))
    content = document.write({entry: Change(text, False, is_approved=is_last)})
    assert plan.source
    written = replace(plan.target or plan.source, content=content)
    old = step.held.row if step.held else None
    row = step.new_row("person", target_hash(_as_written(plan, step, written)))
    if old:
        row = row._replace(key=old.key, frame=old.frame, written_frame=old.written_frame)
    rows = [each for each in standing_rows(plan) if each != old and each != step.failure]
    # Of the texts that may be a person's, only one that translates another source is worth keeping.
    replaced = [each for each in plan.held if each is not step.held or each.row.source == step.source]
    return FileUpdate(plan, content, [*rows, row], strangers=replaced)


def _place_of(plan: FilePlan, step: PlanStep) -> tuple[Document, Entry]:
    """A document that writes the target as it is, and the step's entry in it."""
    if plan.frames and plan.frames.target_page and step.held and step.held.entry:
        return plan.frames.target_page[0], step.held.entry
    if plan.format.kind == "keyed" and step.action != "leave":
        document, entries = plan.open(plan.target, is_update=not step.held)
    elif plan.target and not plan.format.is_monolingual:
        document, entries = plan.open_alone(plan.target)
    else:
        entries = ()
    for own in plan.steps_for(entries):
        if own.key == step.key and (plan.format.is_monolingual or own.source == step.source):
            return document, own.entry
    raise InputError(
        f"{plan.pair.target} has no place for this entry yet. Run 'mtrain-markup sync' or 'translate' first."
    )


def _as_written(plan: FilePlan, step: PlanStep, written: Snapshot) -> str:
    """The step's text as the written file has it. Raises if the file no longer reads as it should."""
    entries = plan.open_alone(written)[1]
    if plan.frames and step.held:
        blocks = [each for each in entries if is_due(each)]
        if len(blocks) == len(plan.held):
            return blocks[plan.held.index(step.held)].source.render()
    elif own := next((each.entry for each in plan.steps_for(entries) if each.key == step.key), None):
        return own.source.render() if plan.format.is_monolingual else own.written_target
    raise InputError(f"With this text, {plan.pair.target} would not hold the entry as one text. Word it otherwise.")


def shares_mark(one: Entry, other: Entry) -> bool:
    ours, theirs = one.notes.plural, other.notes.plural
    if ours and theirs and ours.numbers:
        return (ours.message, one.notes.meaning) == (theirs.message, other.notes.meaning)
    return one.segment is not None and one.unit == other.unit
