"""Finding what is wrong with the markup in anyone's translation."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.markup import checking
from mtrain_markup.markup.checking.kinds import check_kinds
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem, Result
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.system import Location
from mtrain_markup.workflows.translations import Translation, read_translations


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
) -> list[Problem]:
    """What is wrong with the markup of one translation: errors, then warnings."""
    chosen = check_syntaxes(syntaxes)
    return checking.check(parse(source, chosen), parse(target, chosen), Protection(patterns, copy_elements))


def check_files(
    *files: Location,
    languages: tuple[str, str] | None = None,
    syntaxes: Collection[str] = (),
    patterns: Mapping[str, str] | None = None,
    copy_elements: Sequence[str] = (),
    ignore: Collection[str] = (),
    encoding: str | Encodings = "utf-8",
) -> Iterator[CheckedSegment]:
    """Every segment of a source and a target file with one segment a line, or of any number of bilingual files.

    The keyword arguments are the options of `mtrain-markup check`.
    """
    protection, ignored = Protection(patterns, copy_elements), check_kinds(ignore)
    encodings = Encodings(encoding) if isinstance(encoding, str) else encoding
    translations = read_translations([Path(file) for file in files], languages, check_syntaxes(syntaxes), encodings)
    return (_checked(each, problems_of(each, protection), ignored) for each in translations)


def problems_of(translation: Translation, protection: Protection) -> list[Problem]:
    return checking.check(*translation.pair, protection)


def _checked(translation: Translation, problems: Sequence[Problem], ignored: Collection[str]) -> CheckedSegment:
    entry = translation.entry
    kept = tuple(each for each in problems if each.kind not in ignored)
    result = Result(translation.target, problems=kept, source=translation.source)
    unit, segment = (entry.unit, entry.segment) if entry else (None, None)
    return CheckedSegment(translation.file, translation.line, unit, segment, result)
