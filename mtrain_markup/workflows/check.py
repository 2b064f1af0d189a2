"""Finding what is wrong with the markup in anyone's translation."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from mtrain_markup.formats.base import UNPAIRED, Languages
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.formats.lines import languages_of_suffixes
from mtrain_markup.markup import checking
from mtrain_markup.markup.checking.kinds import check_kinds, errors_in
from mtrain_markup.markup.checking.marks import marks_of
from mtrain_markup.markup.checking.places import misplaced
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem, Result
from mtrain_markup.markup.segment import Pair
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.system import Location
from mtrain_markup.text.terms import Termbase
from mtrain_markup.workflows.placers import check_languages
from mtrain_markup.workflows.terms import load_terms
from mtrain_markup.workflows.translations import ExistingTranslation, read_translations

if TYPE_CHECKING:  # slow to import, and seldom needed
    from mtrain_markup.workflows.transfer import Tagger

_ALIGNED_TOGETHER = 5000  # segments

Finding = tuple[ExistingTranslation, list[Problem]]


@dataclass(frozen=True)
class CheckedSegment:
    """Where a translation stands. Its `result` has the `source`, the translation as `text`, and the `problems`.

    `unit` is None in a file of lines, and `segment` wherever the unit has only one.
    """

    file: str
    line: int
    unit: str | None
    segment: str | None
    result: Result


def check(
    source: str,
    target: str,
    *,
    syntaxes: Collection[str] = (),
    patterns: Mapping[str, str] | None = None,
    copy_elements: Sequence[str] = (),
    terms: Termbase | None = None,
) -> list[Problem]:
    """What is wrong with the markup of one translation: errors, then warnings. `terms` are from `load_terms`."""
    chosen, protection = check_syntaxes(syntaxes), Protection(patterns, copy_elements)
    pair = parse(source, chosen), parse(target, chosen)
    return _with_terms(checking.check(*pair, protection), pair, protection, load_terms(terms) if terms else None)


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
) -> Iterator[CheckedSegment]:
    """Every segment of any number of bilingual files, or of a source file and its translations.

    The keyword arguments are the options of `mtrain-markup check`. A `tagger` with a model or the
    neural aligner also finds tags that are around the wrong words.
    """
    protection, ignored = Protection(patterns, copy_elements), check_kinds(ignore)
    encodings = Encodings(encoding) if isinstance(encoding, str) else encoding
    paths = [Path(file) for file in files]
    translations = read_translations(paths, languages, check_syntaxes(syntaxes), encodings, format)
    found: Iterator[Finding] = ((each, problems_of(each, protection)) for each in translations)
    if terms and "term" not in ignored:
        found = _with_missing_terms(found, terms, languages or languages_of_suffixes(files), protection)
    if tagger and "misplaced" not in ignored:
        found = _with_misplaced(found, tagger)
    return (_checked(each, problems, ignored) for each, problems in found)


def problems_of(translation: ExistingTranslation, protection: Protection) -> list[Problem]:
    too_long = translation.entry.length_problems(translation.entry.target) if translation.entry else []
    is_plural_form = translation.entry is not None and translation.entry.is_plural_form
    found = checking.check(*translation.pair, protection, is_plural_form=is_plural_form) + too_long
    if (entry := translation.entry) and entry.is_unsure:
        # What differs from the wrong source is no damage, so it is not named as such.
        is_suspect = errors_in(found) if entry.is_translated else marks_of(entry.source)
        return [UNPAIRED] if is_suspect else found
    return found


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


def _checked(translation: ExistingTranslation, problems: Sequence[Problem], ignored: Collection[str]) -> CheckedSegment:
    entry = translation.entry
    kept = tuple(each for each in problems if each.kind not in ignored)
    result = Result(translation.target, problems=kept, source=translation.source)
    unit, segment = (entry.unit, entry.segment) if entry else (None, None)
    return CheckedSegment(translation.file, translation.line, unit, segment, result)
