"""Reading a translation, its source and its reference from line files, XLIFF or TMX, in any mix."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.documents import is_document, read_bilingual
from mtrain_markup.formats.encoding import Encoding, Encodings
from mtrain_markup.formats.lines import languages_of_suffixes, read_lines
from mtrain_markup.formats.table import format_named
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Segment

logger = logging.getLogger(__name__)


class EvaluationSet(NamedTuple):
    sources: list[Segment]
    references: list[Segment] | None
    hypotheses: list[Segment]
    language: str | None


@dataclass(frozen=True)
class _File:
    """The lines of a line file count as both its sources and its targets. Only a bilingual file has `ids`."""

    path: Path
    sources: list[Segment]
    targets: list[Segment]
    translated: list[int]  # the indices of the targets that can be a reference
    ids: list[str] | None = None
    language: str | None = None


def read_translation(
    source: Path | None,
    reference: Path | None,
    hypothesis: Path | None,
    languages: tuple[str, str] | None,
    encodings: Encodings,
    syntaxes: Collection[str] = (),
) -> EvaluationSet:
    """Read the segments to score, which correspond by their order. A bilingual file brings its own source."""
    files: dict[Path, _File] = {}
    for role, path in {"source": source, "reference": reference, "hypothesis": hypothesis}.items():
        if path and path not in files:
            files[path] = _read(path, languages, encodings.of(role), syntaxes)
    bilingual = [file for file in files.values() if file.ids is not None]
    if hypothesis is None and source and files[source].ids is not None:
        hypothesis = source
    if hypothesis is None:
        raise InputError("There is nothing to score. Give --hypothesis FILE, or one translated XLIFF or TMX file.")
    if source is None and not bilingual:
        raise InputError(f"{hypothesis} is not XLIFF or TMX, so its source must be given with --source FILE.")
    _check_parallel(list(files.values()), bilingual)

    sources = (files[source] if source else bilingual[0]).sources
    gold = files[reference or hypothesis]
    kept = gold.translated
    if not kept:
        raise InputError(f"{gold.path} has no translated segment.")
    if len(kept) < len(sources):
        logger.warning("Left out %d segments that %s does not translate.", len(sources) - len(kept), gold.path)
    language = languages[1] if languages else next((file.language for file in bilingual if file.language), None)
    if language is None and source and reference and (named := languages_of_suffixes([source, reference])):
        language = named[1]
    return EvaluationSet(
        [sources[index] for index in kept],
        [gold.targets[index] for index in kept] if reference else None,
        [files[hypothesis].targets[index] for index in kept],
        language,
    )


def _read(path: Path, languages: tuple[str, str] | None, encoding: Encoding, syntaxes: Collection[str]) -> _File:
    if is_document(path):
        document = read_bilingual(path, languages, syntaxes)
        pairs = document.pairs
        sources, targets = [pair.source for pair in pairs], [pair.target for pair in pairs]
        translated = [index for index, pair in enumerate(pairs) if pair.is_translated]
        file = _File(path, sources, targets, translated, [pair.id for pair in pairs], document.target_language)
    else:
        if named := format_named(path):
            logger.warning("%s is named as %s, but it is scored as one segment a line.", path, named.name)
        lines = [parse(line, syntaxes) for line in read_lines(path, encoding)]
        file = _File(path, lines, lines, list(range(len(lines))))
    if not file.sources:
        raise InputError(f"{path} has no segments.")
    return file


def _check_parallel(files: list[_File], bilingual: list[_File]) -> None:
    if len({len(file.sources) for file in files}) > 1:
        sizes = ", ".join(
            f"{file.path} has {len(file.sources)} {'segments' if file.ids else 'lines'}" for file in files
        )
        raise InputError(f"{sizes}. The files must have the same segments in the same order.")
    for other in bilingual[1:]:
        for unit, one, two in zip(other.ids or (), bilingual[0].sources, other.sources, strict=True):
            if one.text.split() != two.text.split():
                raise InputError(
                    f"{other.path}, unit {unit}: the source differs from that in {bilingual[0].path}. "
                    "The files must have the same segments in the same order."
                )
