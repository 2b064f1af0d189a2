"""What a run has done to a file without an engine, and what it has left for a person."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mtrain_markup.formats.base import Entry
from mtrain_markup.formats.left_prose import LeftProse
from mtrain_markup.formats.monolingual.document import PairedDocument
from mtrain_markup.markup.dividing import has_prose
from mtrain_markup.project.file_plan import FilePlan
from mtrain_markup.project.keyed import list_of
from mtrain_markup.project.texts import HeldText, is_left_in_source_language
from mtrain_markup.project.update import FileUpdate
from mtrain_markup.text.languages import closeness

_MOST_NAMED = 10
_ACTIONS = {"refit": "fitted to new markup", "reuse": "worded like another plural form", "copy": "copied"}


class Notice(NamedTuple):
    """`left` counts the texts that it leaves for a person. With none, it only warns.

    `prose` counts the texts that it names as left untranslated, since no reader takes them.
    """

    message: str
    left: int = 0
    prose: int = 0


def changes_in(update: FileUpdate) -> Counter[str]:
    plan, changes = update.plan, Counter[str]()
    if not update.changes_file or plan.has_moved:
        return changes
    for step in plan.steps:
        if step.action == "carry" and step.donor:
            changes["moved with their sources" if step.donor.entry else "restored from the record"] += 1
        elif step.action in _ACTIONS:
            changes[_ACTIONS[step.action]] += 1
    staying = set(update.strangers)
    changes["removed with their sources"] = sum(not (each.is_moving or each in staying) for each in plan.orphans)
    return +changes


def notices_of(update: FileUpdate) -> Iterator[Notice]:
    plan = update.plan
    name = str(plan.pair.target)
    yield from unpaired_in(plan, update.strangers)
    if plan.is_left:
        return
    yield from _left_prose(plan, is_changed=update.changes_file)
    if (
        plan.frames
        and not plan.is_recorded
        and (lines := plan.frames.differing_lines(plan.steps))
        and not update.changes_file
    ):
        yield Notice(
            f"{plan.pair.source_name} has code or markup that {name} lacks, after line {_listed(lines)}. "
            "If it is new, copy it by hand. Later changes will be carried over."
        )
    if update.unplaced and not plan.options.overwrite:
        yield Notice(
            f"{name}: what a person added after line {_listed(line for line, _ in update.unplaced)} has lost its "
            f"place, since the source changed there. It is kept in {plan.pair.record}; put it back if it is wanted.",
            len(update.unplaced),
        )
    if update.unsure_values:
        yield Notice(
            f"{name}: the value of {_listed(update.unsure_values)} has changed in {plan.pair.source_name}, and is "
            "left as it is here, since it may be the translation's own. Check it.",
            len(update.unsure_values),
        )
    if update.unread:
        yield Notice(
            f"{name}: the translation for line {_listed(step.entry.line for step in update.unread)} of "
            f"{plan.pair.source_name} is not found when the file is read again, and so counts as failed. Check it.",
            len(update.unread),
        )
    if update.backup:
        yield Notice(
            f"{name} had been laid out or commented on by a person, but its source has changed in more than its words. "
            f"The old file is kept as {update.backup}. Carry over what is missing, and delete it.",
            1,
        )
    yield from _about_persons_texts(update)


def _about_persons_texts(update: FileUpdate) -> Iterator[Notice]:
    """Names the texts that were superseded or refitted with a doubt, and those that may not be a person's after all."""
    plan, name = update.plan, str(update.plan.pair.target)
    held = [(step, step.held) for step in plan.steps if step.held]
    reworded = (each for step, each in held if step.action == "translate" and not each.is_moving)
    superseded = [each for each in reworded if each.row.state in ("person", "draft")]
    if superseded and not plan.options.overwrite:
        yield Notice(
            f"{name}: the source of {_named(plan, superseded)} was reworded after a person had translated it. "
            "Their text is kept in the record. Review the new one."
        )
    for step, doubt in update.doubts.items():
        place = f"line {step.entry.line} of {plan.pair.source_name}" if plan.frames else step.entry.unit
        yield Notice(f"{name}: a person's text for {place} was fitted to new markup. {doubt}")
    new = [(step.entry, each) for step, each in held if step.action == "keep" and each.is_new]
    copies = [
        each
        for entry, each in new
        if is_left_in_source_language(each.text, entry.source)
        or (plan.is_recorded and each.text == entry.source.render() and has_prose(entry.source))
    ]
    if copies and not closeness(*plan.options.languages):
        yield Notice(
            f"{name}: {_named(plan, copies)} only repeats the source, and is kept as a person's choice. "
            "Delete such a text to have it translated."
        )
    both = {each: entry for entry, each in new if each.row.doubt == "source"}
    unfit = [each for each, entry in both.items() if _has_other_markup(each, entry)]
    if others := [each for each in both if each not in unfit]:
        yield Notice(
            f"{name}: {_named(plan, others)} changed together with its source, and is kept. Check that it fits."
        )
    if unfit:
        yield Notice(
            f"{name}: {_named(plan, unfit)} changed together with its source, and is kept, but has other markup "
            "than the source now has. Correct it; 'mtrain-markup check' says how.",
            len(unfit),
        )


def _has_other_markup(text: HeldText, entry: Entry) -> bool:
    from mtrain_markup.markup.checking import check  # slow to import
    from mtrain_markup.markup.checking.kinds import errors_in

    assert text.entry
    return bool(errors_in(check(entry.source, text.entry.source, is_plural_form=entry.is_plural_form)))


def _left_prose(plan: FilePlan, *, is_changed: bool) -> Iterator[Notice]:
    """A fault in the source is named in every run, and other prose only when the page is written."""
    layout = plan.document.layout if isinstance(plan.document, PairedDocument) else None
    by_cause = defaultdict[str, list[LeftProse]](list)
    for each in layout.left if layout else ():
        if is_changed or each.is_fault:
            by_cause[each.cause].append(each)
    for cause, texts in by_cause.items():
        assert layout
        lines = ", ".join(dict.fromkeys(str(layout.file.line_at(each.offset)) for each in texts))
        more = f" (and {len(texts) - 1} more)" if len(texts) > 1 else ""
        message = f"{plan.pair.source_name}, line {lines}: '{texts[0].text}'{more} is left untranslated: {cause}."
        yield Notice(message, len(texts) * texts[0].is_fault, len(texts))


def unpaired_in(plan: FilePlan, strangers: Iterable[HeldText]) -> Iterator[Notice]:
    """Names the texts that cannot be paired with the source's for sure, and those that it has nothing for."""
    name, source = str(plan.pair.target), plan.pair.source_name
    unpaired = [step for step in plan.steps if step.state == "unpaired"]
    if plan.is_left:
        lines = _listed(step.entry.line for step in unpaired)
        yield Notice(
            f"{name} is left as it is, since no record says which of its blocks translate line {lines} of {source}. "
            "Give both pages the same blocks in the same order, or delete the translation to have it made anew.",
            len(unpaired),
        )
        return
    if unpaired and plan.frames:
        yield Notice(
            f"{name}: {_named(plan, [step.held for step in unpaired if step.held])} may translate other blocks of "
            f"{source} than it seems. Correct the order, or accept each block in 'mtrain-markup review'.",
            len(unpaired),
        )
    elif unpaired:
        lists = dict.fromkeys(list_of(step.key) or "the list" for step in unpaired)
        yield Notice(
            f"{name}: {_listed(lists)} has not as many items as in {source}, and no record says which is which, so it "
            "is left as it is. Add or remove items by hand; an empty one gets translated.",
            len(unpaired),
        )
    if own := list(strangers):
        message = f"{name}: {source} has nothing for {_named(plan, own)}, which stays. If it is outdated, remove it."
        yield Notice(message, sum(each.is_new for each in own))


def _named(plan: FilePlan, texts: Iterable[HeldText]) -> str:
    if plan.frames:
        return f"line {_listed(each.line for each in texts)}"
    return _listed(each.entry.unit for each in texts if each.entry)


def _listed(items: Iterable[object]) -> str:
    names = list(dict.fromkeys(map(str, items)))
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
