"""Finding what is wrong with the markup in anyone's translation."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from mtrain_markup.formats.base import Languages
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.lines import languages_of_suffixes
from mtrain_markup.markup import checking
from mtrain_markup.markup.checking.kinds import check_kinds, errors_in
from mtrain_markup.markup.checking.places import misplaced
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem, Result
from mtrain_markup.markup.segment import Pair
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.parallel import Workers, count_threads
from mtrain_markup.system import Location
from mtrain_markup.text.terms import Termbase
from mtrain_markup.workflows.problems import problems_of, with_language
from mtrain_markup.workflows.terms import load_terms
from mtrain_markup.workflows.translations import (
    ExistingTranslation,
    holds_both_languages,
    languages_of,
    read_translations,
    with_source_first,
)

if TYPE_CHECKING:  # slow to import, and seldom needed
    from mtrain_markup.workflows.transfer import Tagger

_ALIGNED_TOGETHER = 5000  # segments
_LEAST_FOR_WORKERS = 1_000_000  # bytes; fewer are checked before a worker has started
_FILES_AHEAD = 2  # for each worker

Finding = tuple[ExistingTranslation, list[Problem]]


@dataclass(frozen=True)
class CheckedSegment:
    """Where a translation stands. Its `result` has the `source`, the translation as `text`, and the `problems`.

    `unit` is None in a file of lines, and `segment` wherever the unit has only one.
    One that `is_fuzzy` does not ship. `context` tells it from an equal source, also after lines have moved.
    """

    file: str
    line: int
    unit: str | None
    segment: str | None
    result: Result
    _: KW_ONLY
    language: str | None = None
    is_fuzzy: bool = False
    context: str = ""


def check(
    source: str,
    target: str,
    *,
    syntaxes: Collection[str] = (),
    patterns: Mapping[str, str] | None = None,
    copy_elements: Sequence[str] = (),
    terms: Termbase | None = None,
    language: str | None = None,
) -> list[Problem]:
    """What is wrong with the markup of one translation: errors, then warnings. `terms` are from `load_terms`.

    With the target's `language`, the plurals of an ICU message are judged by it.
    """
    chosen, protection = check_syntaxes(syntaxes), Protection(patterns, copy_elements)
    pair = parse(source, chosen), parse(target, chosen)
    found = with_language(checking.check(*pair, protection), pair, language)
    return _with_terms(found, pair, protection, load_terms(terms) if terms else None)


def check_files(
    *files: Location,
    languages: tuple[str, str] | None = None,
    syntaxes: Collection[str] = (),
    patterns: Mapping[str, str] | None = None,
    copy_elements: Sequence[str] = (),
    tagger: "Tagger | None" = None,
    terms: Location | Termbase | None = None,
    ignore: Collection[str] = (),
    format: str | None = None,
    encoding: str | Encodings = "utf-8",
    threads: int | None = 1,
) -> Iterator[CheckedSegment]:
    """Every segment of any number of bilingual files, or of a source file and its translations.

    The keyword arguments are the options of `mtrain-markup check`. A `tagger` with a model or the
    neural aligner also finds tags that are around the wrong words. `threads=None` takes every core.
    """
    encodings = Encodings(encoding) if isinstance(encoding, str) else encoding
    protection, chosen = Protection(patterns, copy_elements), check_syntaxes(syntaxes)
    work = _FileCheck(languages, chosen, encodings, format, protection, check_kinds(ignore), terms, tagger)
    paths = with_source_first([Path(file) for file in files], languages, format)
    workers = count_threads(threads)
    if workers > 1 and len(paths) > 1 and not tagger and (groups := _groups(paths, format)):
        return _in_workers(work, groups, workers)
    return work.segments(paths)


@dataclass(frozen=True)
class _FileCheck:
    languages: Languages | None
    syntaxes: Collection[str]
    encodings: Encodings
    format: str | None
    protection: Protection
    ignored: Collection[str]
    terms: Location | Termbase | None
    tagger: "Tagger | None"

    def segments(self, paths: Sequence[Path]) -> Iterator[CheckedSegment]:
        translations = read_translations(paths, self.languages, self.syntaxes, self.encodings, self.format)
        found: Iterator[Finding] = ((each, problems_of(each, self.protection, self.ignored)) for each in translations)
        if self.terms and "term" not in self.ignored:
            languages = self.languages or languages_of_suffixes(paths)
            found = _with_missing_terms(found, self.terms, languages, self.protection)
        if self.tagger and "misplaced" not in self.ignored:
            found = _with_misplaced(found, self.tagger)
        return (checked_segment(each, problems) for each, problems in found)

    def __call__(self, paths: Sequence[Path]) -> list[CheckedSegment]:
        """One of several translations, whose own name says more of its language than the option for all of them."""
        named = languages_of(*paths) if len(paths) == 2 else None
        return list(replace(self, languages=named or self.languages).segments(paths))


def _groups(paths: Sequence[Path], stated_format: str | None) -> list[Sequence[Path]]:
    """The files that are read together, if they are so large that it pays to start workers."""
    if not all(path.is_file() for path in paths) or sum(path.stat().st_size for path in paths) < _LEAST_FOR_WORKERS:
        return []
    first = Input(paths[0], stated_format=stated_format)
    if holds_both_languages(first, len(paths)):
        return [[path] for path in paths]
    return [[paths[0], path] for path in paths[1:]] if len(paths) > 2 else []


def _in_workers(work: _FileCheck, groups: Sequence[Sequence[Path]], workers: int) -> Iterator[CheckedSegment]:
    with closing(Workers(work, min(workers, len(groups)))) as pool:
        for segments in pool.map(groups, _FILES_AHEAD):
            yield from segments


def _with_terms(problems: list[Problem], pair: Pair, protection: Protection, terms: Termbase | None) -> list[Problem]:
    if not terms or any(each.kind == "too-large" for each in problems):
        return problems
    return problems + terms.check(protection.protect(pair[0]), pair[1])


def _with_missing_terms(
    findings: Iterator[Finding], terms: Location | Termbase, languages: Languages | None, protection: Protection
) -> Iterator[Finding]:
    """Files may be in several languages, so the terms are read for each pair of them."""
    termbase = cache(partial(load_terms, terms))
    for each, problems in findings:
        source, target = each.entry.languages if each.entry else (None, None)
        own = languages or ((source, target) if source and target else None)
        yield each, _with_terms(problems, each.pair, protection, termbase(own))


def _with_misplaced(findings: Iterator[Finding], tagger: "Tagger") -> Iterator[Finding]:
    """Where the markup is intact, place it anew and compare. The other segments help to align the words."""
    from mtrain_markup.workflows.placers import check_languages  # slow to import

    while batch := list(islice(findings, _ALIGNED_TOGETHER)):
        for languages in {each.entry.languages for each, _ in batch if each.entry}:
            check_languages(tagger.placer, languages)
        due, others = [], []
        for each, problems in batch:
            source, target = each.pair
            has_pairs = any(tag.partner is not None for tag in target.tags)
            if has_pairs and not (errors_in(problems) or source.choices or target.choices):
                due.append((source, target, problems))
            elif target.text.strip():
                others.append(each.pair)
        pairs = [(source, target.without_tags()) for source, target, _ in due]
        proposals = tagger.placer.place_all(pairs, tagger.handling, others)
        for (source, target, problems), proposal in zip(due, proposals, strict=True):
            problems += misplaced(source, target, proposal)
        yield from batch


def checked_segment(translation: ExistingTranslation, problems: Sequence[Problem]) -> CheckedSegment:
    entry, fault = translation.entry, translation.fault
    kept = tuple(each for each in problems if each.kind not in translation.excused) if problems else ()
    result = Result(translation.target, problems=kept, source=translation.source, syntaxes=translation.syntaxes)
    unit, segment = (entry.unit, entry.segment) if entry else ((fault.unit or None) if fault else None, None)
    return CheckedSegment(
        translation.file,
        translation.line,
        unit,
        segment,
        result,
        language=translation.language,
        is_fuzzy=bool(entry and entry.is_fuzzy),
        context=entry.context if entry else unit or "",
    )
