"""The context of each entry of a document: its own notes, and what the entries around it say."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from mtrain_markup.formats.base import Entry
from mtrain_markup.markup import entities
from mtrain_markup.markup.context import Context, Notes, Surroundings
from mtrain_markup.markup.segment import Pair, Segment

_HEADING = re.compile(r"h[1-6]")
_NEARBY = 2  # entries on each side, whose translations by people are shown
_LONGEST_EXCERPT = 200  # characters


def contexts_of(
    entries: Sequence[Entry],
    due: Collection[Entry],
    *,
    instructions: str = "",
    by_people: Collection[Entry] = (),
    previous: Mapping[Entry, Pair] | None = None,
) -> dict[Entry, Context]:
    """The context of each entry that is `due`. `entries` are all of the document's, in order.

    The targets of those `by_people` are people's translations of their present sources.
    `previous` has, for a reworded entry, its old source with a person's translation of that.
    """
    texts = [entry for entry in entries if not entry.is_filler]
    wanted, examples, previous = set(due), set(by_people).difference(due), previous or {}
    contexts, plural_sources = {}, dict[object, dict[Segment, None]]()
    for entry in texts:
        if entry.notes.plural:
            plural_sources.setdefault(_plural_message(entry), {})[entry.source] = None
    for index, (entry, surroundings) in enumerate(zip(texts, _surroundings(texts, wanted), strict=True)):
        if entry in wanted:
            around = texts[max(0, index - _NEARBY) : index + _NEARBY + 1]
            nearby = tuple((each.source, each.target) for each in around if each in examples)
            contexts[entry] = Context(
                entry.context,
                entry.is_plural_form,
                _notes(entry),
                surroundings,
                instructions,
                nearby,
                previous.get(entry),
                tuple(plural_sources.get(_plural_message(entry), ())),
            )
    return contexts


def _plural_message(entry: Entry) -> object:
    return entry.notes.plural and (entry.notes.plural.message, entry.notes.meaning)


def _notes(entry: Entry) -> Notes:
    """A limit in bytes is told as one in characters, which it is at most."""
    return (
        replace(entry.notes, max_length=min(size for size, _ in entry.max_lengths))
        if entry.max_lengths
        else entry.notes
    )


def _surroundings(texts: Sequence[Entry], wanted: Collection[Entry]) -> Iterator[Surroundings | None]:
    """A page's texts have neighbours, and so have the segments of one unit. Messages under keys have none."""
    titles = [each for each in texts if each.notes.block == "h1" or each.notes.block == "title"]
    title, heading = _words(titles[0]) if titles else "", ""
    for before, entry, after in zip([None, *texts], texts, [*texts[1:], None], strict=False):
        if entry in wanted and (entry.notes.block or entry.segment):
            neighbours = [
                each if each and (each.notes.block or each.unit == entry.unit) else None for each in (before, after)
            ]
            left, right = (_words(each) if each else "" for each in neighbours)
            excerpts = title, heading, left[-_LONGEST_EXCERPT:], _words(entry), right
            yield Surroundings(*(each[:_LONGEST_EXCERPT] for each in excerpts))
        else:
            yield None
        if _HEADING.fullmatch(entry.notes.block):
            heading = _words(entry)


def _words(entry: Entry) -> str:
    """The source's prose. Code, addresses and what is not to be translated stay on this machine."""
    text = entry.source.text if entry.is_open else ""
    for span in reversed(entry.source.spans if text else ()):
        text = text[: span.start] + (" " if span.role == "boundary" else "…") + text[span.end :]
    return " ".join(entities.decode(text).split())
