"""A file's new content and its new rows, from its plan and the texts that were found for it."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import count
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.formats.base import Change, Entry
from mtrain_markup.formats.monolingual.document import PairedDocument
from mtrain_markup.formats.monolingual.layout import Layout
from mtrain_markup.formats.record import RecordRow, RowState, target_hash
from mtrain_markup.formats.text_document import ADDED_FORM
from mtrain_markup.project.file_plan import FilePlan
from mtrain_markup.project.files import Snapshot
from mtrain_markup.project.keyed import list_of
from mtrain_markup.project.list_comments import comments_in_lists, restored_comments
from mtrain_markup.project.texts import EntryState, HeldText, PlanStep, is_due
from mtrain_markup.project.values import stray_references, values_in


class NewText(NamedTuple):
    """A text for an entry, with the state and the doubt for its row."""

    change: Change
    state: RowState
    doubt: str = ""


@dataclass(eq=False)
class FileUpdate:
    """`content` is None for a file that is to go. `failed` are the steps that are still without a translation.

    `unplaced` has the line and the text of what a person added to a page or a list, and that can no longer hold.
    `strangers` are the texts that stay in the file though the source has nothing for them.
    """

    plan: FilePlan
    content: bytes | None
    rows: list[RecordRow] = field(default_factory=list)
    failed: set[PlanStep] = field(default_factory=set)
    unplaced: list[tuple[int, str]] = field(default_factory=list)
    strangers: list[HeldText] = field(default_factory=list)
    backup: Path | None = None  # where the old file is kept
    doubts: dict[PlanStep, str] = field(default_factory=dict)  # about people's texts that were refitted
    unread: list[PlanStep] = field(default_factory=list)  # they got a text, which the written file does not give back
    unsure_values: list[str] = field(default_factory=list)  # by name; they could not follow the source's

    @property
    def changes_file(self) -> bool:
        target = self.plan.target
        if not target:  # The file may still be there, as a mere copy of its source.
            return self.content is None or hashlib.sha256(self.content).digest() != self.plan.version
        return target.path != self.plan.pair.target or target.content != self.content

    def version(self) -> bytes | None:
        """The target's version once this is saved."""
        if not self.changes_file:
            return self.plan.version
        return b"" if self.content is None else hashlib.sha256(self.content).digest()

    def counts(self) -> Counter[EntryState]:
        """The entries by the states that they will have."""
        states: dict[RowState, EntryState] = {"person": "person", "failed": "failed", "unpaired": "unpaired"}
        texts = (row for row in self.rows if row.source and row.state not in ("end", "value"))
        counts = Counter(states.get(row.state, "machine") for row in texts)
        counts["unpaired"] += sum(step.action == "leave" for step in self.plan.steps)
        return counts


def text_without_engine(step: PlanStep) -> NewText | None:
    """What the plan alone gives the entry. A refit takes more."""
    if step.action == "copy":
        return NewText(Change(step.entry.source.render(), False), "copied")
    if step.action == "reuse" and step.donor:
        return NewText(Change(step.donor.text, True, ADDED_FORM.message, 100), "machine")
    text = step.held if step.action == "keep" else step.donor if step.action == "carry" else None
    if not text:
        return None
    # Where its format has taken a person's text for a similar source's, it stays marked as the format has it.
    is_approved = text.row.state == "person" and step.entry.written_target != text.text
    change = Change(text.text, text.row.state in ("machine", "draft"), is_approved=is_approved)
    return NewText(change, text.row.state, text.row.doubt)


def standing_rows(plan: FilePlan) -> list[RecordRow]:
    """The rows for the target as it is."""
    if plan.is_left:
        return []
    rows = [*(each.row for each in plan.held), *plan.value_rows]
    if left := {list_of(step.key) for step in plan.steps if step.action == "leave"}:
        rows += (row for row in plan.rows if row.state != "kept" and list_of(row.key) in left)
    rows += (row for row in plan.rows if row.state == "failed" and not row.target)
    return [*rows, plan.frames.end_row()] if plan.frames and plan.target else rows


def updated(plan: FilePlan, texts: Mapping[PlanStep, NewText]) -> FileUpdate:
    """`texts` are for the steps that needed an engine or a refit. A step without one has failed."""
    if not plan.source:
        unplaced = plan.frames.unplaced(None) if plan.frames and not plan.has_moved else []
        return FileUpdate(plan, None, unplaced=unplaced, backup=_backup_name(plan))
    wanted = {step: text for step in plan.steps if (text := texts.get(step) or text_without_engine(step))}
    update = _updated_page(plan, wanted) if plan.frames else _updated_by_key(plan, wanted)
    update.unread = [step for step in wanted if step in update.failed and step.action != "keep"]
    update.doubts = {step: text.change.doubt for step, text in texts.items() if step.donor and text.change.doubt}
    return update


def _updated_by_key(plan: FilePlan, wanted: Mapping[PlanStep, NewText]) -> FileUpdate:
    assert plan.document
    document, places = plan.document, {step.key: step.entry for step in plan.steps}
    is_keyed = plan.format.is_monolingual
    dropped = {step.entry.unit for step in plan.steps if is_keyed and _must_go(step, wanted.get(step))}
    if plan.values and (outdated := plan.values.outdated_messages()):  # A new text brings its message's values along.
        new = (step for step in wanted if step.held and step.action != "keep")
        dropped |= {step.entry.unit for step in new if plan.values.message_of(step.key) in outdated}
    if plan.base and (dropped or (plan.dropped and not is_keyed)):
        document, entries = plan.open(plan.base, dropped | plan.dropped)
        places = {step.key: step.entry for step in plan.steps_for(entries)}
    changes = {
        entry: text.change
        for step, text in wanted.items()
        if (entry := places.get(step.key))
        and (step.action == "translate" or not entry.is_translated or entry.written_target != text.change.target)
    }
    update = FileUpdate(plan, document.write(changes, plan.options.languages[1]))
    _mend_between_texts(plan, update)
    written = _written(plan, update)
    found = {step.key: step for step in plan.steps}
    if (update.changes_file or not plan.target) and plan.pair.record:
        entries = (plan.open_written(written) if is_keyed else plan.open_alone(written))[1]
        found = {step.key: step for step in plan.steps_for(entries)}
    for step in plan.steps:
        now, text = found.get(step.key), wanted.get(step)
        if step.action == "leave":
            continue
        if not plan.pair.record:
            update.failed.update([] if text else [step])
            continue
        target = target_hash(now.entry.written_target) if now and now.entry.is_translated else ""
        is_unwritten = not target or (
            step.action != "keep"
            and text
            and step.held
            and target == step.held.row.target != target_hash(text.change.target)
        )
        row = _row(now or step, step, None if is_unwritten else text, target)
        update.rows.append(row._replace(is_marked=bool(now and now.entry.is_draft and row.state != "person")))
        update.failed.update([step] * (row.state == "failed"))
    _add_strangers(plan, update, found)
    return update


def _mend_between_texts(plan: FilePlan, update: FileUpdate) -> None:
    """Brings the values that are no text up to date, and puts back the comments of lists that were written anew."""
    if not (plan.values and plan.pair.record and isinstance(plan.document, PairedDocument)):
        return
    source, values, old = plan.document.layout, plan.values, plan.values.target
    has_comments = old and update.changes_file and any(comments_in_lists(old))
    if not (has_comments or plan.value_rows or values_in(source) or values_in(old)):
        return
    written = _written_layout(plan, update)
    if old:
        places, own = values.places(), set(plan.held)
        places |= {step.held.row.key: step.key for step in plan.steps if step.held and not step.donor}
        places |= {step.donor.row.key: step.key for step in plan.steps if step.donor and step.donor in own}
        edits, update.unsure_values = values.edits(written)
        comments, update.unplaced = restored_comments(old, written, places)
        if edits or comments:
            text = written.file.edited([*edits, *comments])
            update.content = written.file.encode(source.completed(written.file, text, plan.options.languages[1]))
            written = _written_layout(plan, update)
        update.unsure_values += stray_references(source, written)
        update.unplaced += values.lost(written)
    update.rows += values.rows(written)


def _written_layout(plan: FilePlan, update: FileUpdate) -> Layout:
    document = plan.open_written(_written(plan, update))[0]
    assert isinstance(document, PairedDocument)
    return document.target_layout or document.layout  # A file without room for entries has no layout.


def _must_go(step: PlanStep, text: NewText | None) -> bool:
    """Whether an entry is taken out of a keyed file first: a stale text, or a list whose items have moved."""
    if step.action == "leave":
        return False
    has_moved = step.donor is not None and step.donor is not step.held and list_of(step.key) is not None
    return has_moved or (step.entry.is_translated and not text)


def _add_strangers(plan: FilePlan, update: FileUpdate, found: Mapping[str, PlanStep]) -> None:
    """Adds the rows for what the file still holds outside the plan's steps."""
    own = found
    if plan.format.is_monolingual and plan.orphans:
        own = {step.key: step for step in plan.steps_for(plan.open_alone(_written(plan, update))[1])}
    elif not update.changes_file:
        own = {}
    planned = {step.key for step in plan.steps}
    remaining = (each for each in plan.orphans if not update.changes_file or each.row.key in own)
    update.strangers = [each for each in remaining if each.row.key not in planned]
    update.rows += (RecordRow(each.row.key, "extra", "", each.row.target) for each in update.strangers)
    if left := {list_of(step.key) for step in plan.steps if step.action == "leave"}:
        update.rows += (row for row in plan.rows if row.state != "kept" and list_of(row.key) in left)


def _updated_page(plan: FilePlan, wanted: Mapping[PlanStep, NewText]) -> FileUpdate:
    assert plan.document and plan.frames
    frames, steps = plan.frames, plan.steps
    is_settled = all(step.action == "keep" for step in steps) and not plan.has_losses
    if plan.target and (plan.is_left or (is_settled and not frames.have_changed(steps))):
        return FileUpdate(plan, plan.target.content, standing_rows(plan), strangers=plan.strangers)
    changes = {step.entry: text.change for step, text in wanted.items()}
    update = FileUpdate(
        plan, frames.write(plan.document, changes, plan.options.languages[1], overwrite=plan.options.overwrite)
    )
    expected = [wanted[step].change.target if step in wanted else step.entry.source.render() for step in steps]
    page = plan.open_alone(_written(plan, update))
    places = _aligned(steps, expected, page[1])
    own, placed = {step: block.source.render() for step, block in places.items()}, set(places.values())
    unexpected = [block for block in page[1] if is_due(block) and block not in placed]
    frames.note_written(page, places)
    merged = None if plan.options.overwrite else frames.merged(page, places)
    if merged and merged != update.content:
        other = plan.open_alone(_written(plan, replace(update, content=merged)))
        if _is_among(own.values(), other[1]):  # Otherwise what was put back has changed how the page reads.
            update.content, page = merged, other
    update.unplaced, update.backup = frames.unplaced(page), _backup_name(plan)
    present = {block.source.render() for block in page[1]}
    update.strangers = [each for each in plan.strangers if each.text in present]
    for step in steps:
        target = target_hash(own[step]) if step in own else ""
        row = _row(step, step, wanted.get(step) if target else None, target)
        update.rows.append(row._replace(written_frame=frames.written_frame(step)))
        update.failed.update([step] * (row.state == "failed"))
    extras = {block.source.render() for block in unexpected} - {each.text for each in update.strangers}
    update.rows += (RecordRow("", "copied", "", target_hash(text)) for text in sorted(extras))
    update.rows += [*(each.row for each in update.strangers), frames.written_end_row()]
    return update


def _aligned(steps: Sequence[PlanStep], expected: Sequence[str], blocks: Sequence[Entry]) -> dict[PlanStep, Entry]:
    """Each step's block in a page that was just written. A translation may have come to read as two, or as none."""
    due = [block for block in blocks if is_due(block)]
    if len(due) == len(steps):
        return dict(zip(steps, due, strict=True))
    matcher = SequenceMatcher(None, expected, [block.source.render() for block in due], autojunk=False)
    return {
        step: block
        for _, start, end, first, last in matcher.get_opcodes()
        for step, block in zip(steps[start:end], due[first:last], strict=False)
    }


def _is_among(texts: Iterable[str], blocks: Sequence[Entry]) -> bool:
    remaining: Iterator[str] = (block.source.render() for block in blocks)
    return all(text in remaining for text in texts)


def _written(plan: FilePlan, update: FileUpdate) -> Snapshot:
    assert plan.source and update.content is not None
    return replace(plan.target or plan.source, content=update.content)


def _row(now: PlanStep, step: PlanStep, text: NewText | None, target: str) -> RecordRow:
    """The row for what the file holds. `now` is the step as the written file has it."""
    old = step.held.row if step.held else None
    if old and step.action == "keep" and text and (old.source, old.target) == (now.source, target):
        return old._replace(key=step.key, frame=step.frame)
    row = now.new_row(text.state if text else "failed", target)._replace(doubt=text.doubt if text else "")
    is_superseded = old and old.may_be_a_persons and step.held and not step.held.is_moving
    if row.state != "person":
        before = step.donor.row if step.action == "carry" and step.donor else old or step.failure
        row = row._replace(earlier=old.target if old and is_superseded else before.earlier if before else "")
    # A person who puts their superseded text back means it for the new source.
    if old and old.target != target and old.state != "failed" and not is_superseded:
        row = row._replace(replaced=(old.state, old.source, old.target))
    return row


def _backup_name(plan: FilePlan) -> Path | None:
    """A free name under which the old file is to stay, if a new one lacks what a person did to its layout."""
    if plan.options.overwrite or not (plan.frames and plan.frames.would_lose_layout):
        return None
    names = (Path(f"{plan.pair.target}{f'.{number}' * (number > 1)}.bak") for number in count(1))
    return next(name for name in names if not name.exists())
