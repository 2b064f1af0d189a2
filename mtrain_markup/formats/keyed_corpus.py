"""PO files, and files in one language beside their translations, as parallel text."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Entry, Languages, named_languages
from mtrain_markup.formats.documents import read_translated
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.formats.format import FormatKind
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.siblings import Siblings, closeness_of
from mtrain_markup.formats.record import authors_in, hash_of, target_hash
from mtrain_markup.formats.table import format_of
from mtrain_markup.markup.dividing import has_prose
from mtrain_markup.text.languages import closeness


def is_monolingual(path: Path, kinds: Collection[FormatKind] = ("keyed", "page")) -> bool:
    found = format_of(Input(path)) if path.is_file() else None
    return found is not None and found.kind in kinds


def with_counterpart(path: Path, named: Sequence[Path], languages: Languages) -> tuple[Path, Path]:
    """A source and its translation, of which `path` is one. `named` are all such files that the user gave."""
    counterpart = Siblings().counterpart
    for one, other in (languages[::-1], languages):
        if found := counterpart(path, one, other):
            return (path, found) if one == languages[0] else (found, path)
    for other_path in named:
        if counterpart(other_path, languages[1], languages[0]) == path:
            return path, other_path
    if len(named) == 2:
        first, second = named
        is_turned = closeness_of(first, languages[1]) or closeness_of(second, languages[0])
        return (second, first) if is_turned else (first, second)
    raise InputError(
        f"{path} holds one language, and no file is named alike for the other, as {languages[0]}.json is for "
        f"{languages[1]}.json. Name just the two, the source first."
    )


def pairs_among(files: Sequence[Path], languages: Languages, kind: FormatKind) -> list[tuple[Path, Path]]:
    """Each source with its translation. Of several, such as de and de_CH, the closest counts."""
    found: dict[Path, tuple[int, tuple[Path, Path]]] = {}
    counterpart = Siblings().counterpart
    for file in files:
        for one, other in (languages[::-1], languages):
            score = closeness_of(file, one)
            if score and is_monolingual(file, [kind]) and (mate := counterpart(file, one, other)):
                is_default = not closeness_of(mate, other)  # such as values/strings.xml
                if (one == languages[1] or is_default) and score > found.get(mate, (0,))[0]:
                    found[mate] = score, (mate, file) if one == languages[1] else (file, mate)
                break
    return [pair for _, pair in found.values()]


def is_in_other_language(path: Path, languages: Languages) -> bool:
    """Whether the file's header says so."""
    found = format_of(file := Input(path))
    language = found.stated_language(file) if found else None
    return language is not None and not any(closeness(language, each) for each in languages)


def keyed_entries(
    files: Sequence[Path], languages: Languages, syntaxes: Collection[str], skipped: Counter[str], takes_copies: bool
) -> Iterator[Entry]:
    """The entries that people have translated. A PO file whose translations are in the source language is turned round.

    Even with `takes_copies`, a copy in a monolingual file is passed over, since tools put it there as a fallback.
    """
    document = read_translated([Input(file) for file in files], languages if len(files) == 1 else None, Encodings())
    assert document
    entries = [each for each in document.entries(syntaxes=syntaxes) if each.is_translatable and not each.is_filler]
    origin, stated = named_languages(entries)
    is_from_third = len(files) == 1 and origin and not any(closeness(origin, each) for each in languages)
    language = (origin if is_from_third else stated) or languages[1]
    as_source, as_target = (closeness(language, each) for each in languages)
    recorded = authors_in(files[-1]) if len(files) == 2 else {}
    for entry in entries:
        rows, source = recorded.get(target_hash(entry.written_target), []), hash_of(entry.source.render())
        if not (as_source or as_target):
            skipped[f"in {language}"] += 1
        elif not entry.is_translated:
            skipped["without a translation"] += 1
        elif entry.is_unsure:
            skipped["not paired for sure"] += 1
        elif rows and not any(row.state == "person" and row.source == source for row in rows):
            skipped["that are stale or a machine's"] += 1
        elif entry.is_draft:
            skipped["marked fuzzy"] += 1
        elif _is_copy(entry) and not (takes_copies and len(files) == 1):
            skipped["whose target copies the source"] += 1
        else:
            yield replace(entry, source=entry.target, target=entry.source) if as_source > as_target else entry


def _is_copy(entry: Entry) -> bool:
    return len(entry.source.text.split()) > 2 and entry.source == entry.target and has_prose(entry.source)
