"""Whose each text of a keyed or a bilingual file is, and which source it translates."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import cast

from mtrain_markup.formats.base import Entry
from mtrain_markup.formats.record import RecordRow, RowState, target_hash
from mtrain_markup.project.texts import HeldText, PlanStep, is_left_in_source_language

Known = Mapping[tuple[str, str], RecordRow]  # the rows of all files of a language, by their two hashes

_UNKNOWN_SOURCE = "?"  # in place of a hash
_LIST_ITEM = re.compile(r"(?:^|\.)\d+(?:\.|$)")


def by_key(rows: Iterable[RecordRow]) -> dict[str, list[RecordRow]]:
    """The rows for the texts of a file. Those for a text that has been replaced come last."""
    found, replaced = defaultdict(list), []
    for row in rows:
        if row.state not in ("kept", "end"):
            found[row.key].append(row)
        if row.replaced:
            state, source, target = row.replaced
            replaced.append(RecordRow(row.key, cast(RowState, state), source, target))
    for row in replaced:
        found[row.key].append(row)
    return dict(found)


def row_with_text(rows: Iterable[RecordRow], target: str, source: str | None) -> RecordRow | None:
    """Of several rows for a text, one for the present source counts, and then a person's."""
    matching = [row for row in rows if row.target == target]
    return max(matching, key=lambda row: (row.source == source, row.state == "person"), default=None)


def held_in_keyed(
    texts: Mapping[str, tuple[str, Entry]],
    steps: Sequence[PlanStep],
    rows: Sequence[RecordRow],
    known: Known,
    *,
    takes_copies: bool,
) -> list[HeldText]:
    """`texts` are the target's, each with its entry there. Each step learns what is held in its place."""
    places, recorded = {step.key: step for step in steps}, by_key(rows)
    expected = {(row.key, row.source) for row in rows if row.state != "kept"}  # without the replaced texts
    held, edited = dict[str, HeldText](), dict[str, HeldText]()
    vanished = {row.target: row for key, own in recorded.items() if key not in texts for row in own if row.source}
    for key, (text, entry) in texts.items():
        step, own = places.get(key), recorded.get(key, [])
        target, source = target_hash(text), step.source if step else None
        row, has_other_source = row_with_text(own, target, source), (key, source) not in expected
        if source and has_other_source:
            row = _moved_by_hand(known, key, source, target) or row
        if step and not own and not row and target in vanished:  # Its key was renamed in both files.
            row = vanished[target]._replace(key=key, replaced=())
        if row and (row.source or not step):
            held[key] = HeldText(text, row, entry)
        elif own and own[0].source and has_other_source:
            row = RecordRow(key, "person", own[0].source, target, own[0].words, own[0].shape)
            edited[key] = HeldText(text, row, entry, is_new=True)
        elif not step:
            held[key] = HeldText(text, RecordRow(key, "extra", "", target), entry, is_new=not own)
        elif own or takes_copies or not is_left_in_source_language(text, step.entry.source):
            held[key] = HeldText(text, step.new_row("person", target), entry, is_new=True)
    for key in (edited.keys() & places.keys()) - _left_behind(edited, held, places, recorded):
        edited[key].row = places[key].new_row("person", edited[key].row.target)._replace(doubt="source")
    held |= edited
    unpaired = _unpaired_lists(steps, held, recorded)
    for step in steps:
        if unpaired and list_of(step.key) in unpaired:
            step.action = "leave"
        else:
            step.held = held.get(step.key)
    return [each for key, each in held.items() if not unpaired or list_of(key) not in unpaired]


def list_of(key: str) -> str | None:
    """The key of the outermost list that holds this key."""
    match = _LIST_ITEM.search(key)
    return key[: match.start()] if match else None


def _unpaired_lists(
    steps: Sequence[PlanStep], held: Mapping[str, HeldText], recorded: Mapping[str, Sequence[RecordRow]]
) -> set[str | None]:
    """The lists that have another length than the source's, where the record does not say which item is which."""
    unsure = {list_of(step.key) for step in steps if step.entry.is_unsure}
    if not unsure:
        return set()
    present = Counter(map(list_of, held))
    expected = Counter(list_of(key) for key, rows in recorded.items() if any(row.target for row in rows))
    changed = {list_of(key) for key, each in held.items() if each.is_new}
    return {name for name in unsure & changed if present[name] != expected[name]}


def _moved_by_hand(known: Known, key: str, source: str, target: str) -> RecordRow | None:
    row = known.get((source, target))
    if not row:
        return None
    state = "person" if row.state == "kept" else row.state
    return row._replace(key=key, state=state, replaced=(), text="", format="")


def _left_behind(
    edited: Mapping[str, HeldText],
    held: Mapping[str, HeldText],
    places: Mapping[str, PlanStep],
    recorded: Mapping[str, Sequence[RecordRow]],
) -> set[str]:
    """The edited texts whose keys have got another source only because sources have moved, as in a list.

    Such a text still translates its old source, unless the texts around it were moved along by hand.
    """
    if not edited:
        return set()
    old = {key: rows[0].source for key, rows in recorded.items() if rows[0].source}
    new = {key: step.source for key, step in places.items()}
    changed = {key for key in old.keys() | new.keys() if old.get(key) != new.get(key)}
    sharing = defaultdict(list)
    for key in changed:
        for source in filter(None, (old.get(key), new.get(key))):
            sharing[source].append(key)

    def linked(key: str) -> Iterator[str]:
        for source in (old.get(key), new.get(key)):
            yield from sharing.pop(source, ()) if source else ()

    def is_as_it_was(key: str) -> bool:
        return held[key].row.source == old.get(key) if key in held else key not in old or key in edited

    behind, seen = set(), set()
    for start in edited.keys() & changed:
        group = [] if start in seen else [start]
        seen.add(start)
        for key in group:
            fresh = set(linked(key)) - seen
            group += fresh
            seen |= fresh
        witnesses = [is_as_it_was(key) for key in group if key not in edited or key not in new]
        if len(group) > 1 and 2 * sum(witnesses) >= len(witnesses):
            behind.update(group)
    return behind


def held_in_bilingual(
    old: Sequence[PlanStep], steps: Sequence[PlanStep], rows: Sequence[RecordRow], known: Known
) -> list[HeldText]:
    """`old` are the target's own entries, and `steps` those that it has once its format has brought the source in."""
    recorded = by_key(rows)
    by_text = {row.target: row for own in recorded.values() for row in own if row.state != "failed"}

    def held_by(step: PlanStep) -> HeldText:
        entry, own, target = step.entry, recorded.get(step.key, []), target_hash(step.entry.written_target)
        row = row_with_text(own, target, step.source)
        if all(each.source != step.source for each in own):
            row = _moved_by_hand(known, step.key, step.source, target) or row
        if not row and not own and entry.is_draft and target in by_text:  # msgmerge has taken it from another message
            row = by_text[target]._replace(key=step.key)
        if row and row.state == "extra" and step.key in wanted:
            row = None
        is_approved = row and row.is_marked and not entry.is_draft
        if row and not is_approved:
            return HeldText(entry.written_target, row, entry, entry.source if row.source == step.source else None)
        if entry.has_previous_source and not own:  # msgmerge has left it for a reworded source
            row = RecordRow(step.key, "draft", _UNKNOWN_SOURCE, target, is_marked=True)
            return HeldText(entry.written_target, row, entry, is_new=True)
        row = step.new_row("draft" if entry.is_draft and not own else "person", target)
        row = row._replace(is_marked=row.state == "draft")
        return HeldText(entry.written_target, row, entry, entry.source, is_new=True)

    wanted = {step.key for step in steps}
    held = {step.key: held_by(step) for step in old if step.entry.is_translated}
    alike = defaultdict(list)
    for each in held.values():
        alike[each.text].append(each)
    for step in steps:
        step.held, text = held.get(step.key), step.entry.written_target
        if step.entry.is_translated and not (step.held and step.held.text == text):
            # The format has moved this text here, or has suggested it for a similar source.
            fitting = [each for each in alike[text] if each.row.source == step.source or step.entry.is_draft]
            step.held = max(
                fitting, key=lambda each: (each.row.source == step.source, each.row.key not in wanted), default=None
            ) or held_by(step)
    return list(held.values())
