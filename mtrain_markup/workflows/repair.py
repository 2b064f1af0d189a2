"""Mending the markup in anyone's translation."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Change, Document, Entry
from mtrain_markup.formats.documents import read_translated
from mtrain_markup.formats.encoding import Encodings, choose_encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.output import open_output, refuse_replacing, version_before
from mtrain_markup.markup.checking.kinds import errors_in, short
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem, Result
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.repair import Place, RepairJob, repair_all
from mtrain_markup.placement.repair.swapped_pairs import may_be_swapped
from mtrain_markup.system import Location
from mtrain_markup.workflows.check import CheckedSegment, problems_of
from mtrain_markup.workflows.placers import check_languages
from mtrain_markup.workflows.transfer import Tagger
from mtrain_markup.workflows.translations import ExistingTranslation, of_entries, of_lines

_MOST_TO_ALIGN_ON = 20_000  # segments without errors


@dataclass(frozen=True)
class RepairedSegment(CheckedSegment):
    """`result` is the translation as it stands now, with the problems that are left.

    `original` is the translation as it came, and `mended` are the problems that it had and has no more.
    """

    original: str
    mended: tuple[Problem, ...] = ()
    is_locked: bool = False


def repair(
    source: str,
    target: str,
    *,
    tagger: Tagger | None = None,
    swapped_pairs: bool = False,
    syntaxes: Collection[str] = (),
    patterns: Mapping[str, str] | None = None,
    copy_elements: Sequence[str] = (),
) -> Result:
    """One translation with its markup mended, and the problems that are left.

    To place a tag that has left no trace, it takes a `tagger` with a model or the neural aligner.
    """
    tagger = _tagger_for(tagger, swapped_pairs)
    read = partial(parse, syntaxes=check_syntaxes(syntaxes) | tagger.syntaxes)
    job = RepairJob(read(source), read(target), read)
    (outcome,) = repair_all([job], _placing(tagger), Protection(patterns, copy_elements), swapped_pairs=swapped_pairs)
    return outcome.itemized.result(source)


def repair_files(
    *files: Location,
    output: Location | None,
    languages: tuple[str, str] | None = None,
    syntaxes: Collection[str] = (),
    patterns: Mapping[str, str] | None = None,
    copy_elements: Sequence[str] = (),
    tagger: Tagger | None = None,
    swapped_pairs: bool = False,
    format: str | None = None,
    encoding: str | Encodings = "utf-8",
) -> list[RepairedSegment]:
    """Mend a target file, given after its source, or one bilingual file.

    `output` may be that same file, or None for standard output. The other keyword arguments are the
    options of `mtrain-markup repair`. Every segment comes back, be it repaired or not.
    """
    if len(files) not in (1, 2):
        raise InputError("Give either one bilingual file, or a source and its translation: SOURCE TARGET.")
    destination = Path(output) if output else None
    refuse_replacing([("-o", destination)], [*files[:-1], *(tagger.files if tagger else ())])
    version = version_before(destination)
    inputs = [Input(Path(file), stated_format=format) for file in files]
    encodings = Encodings(encoding) if isinstance(encoding, str) else encoding
    document = read_translated(inputs, languages, encodings)
    tagger = _tagger_for(tagger, swapped_pairs)
    chosen = check_syntaxes(syntaxes) | tagger.syntaxes
    work = _FileRepair(tagger, swapped_pairs, Protection(patterns, copy_elements), chosen)
    with open_output(destination, version) as stream:
        if document:
            segments, data = work.on_document(document, inputs[-1].name)
        else:
            segments, data = work.on_lines(*inputs, encodings=encodings)
        stream.write(data)
    return segments


def _placing(tagger: Tagger) -> Place:
    return lambda pairs, others: tagger.placer.place_all(pairs, tagger.handling, others)


def _tagger_for(tagger: Tagger | None, swapped_pairs: bool) -> Tagger:
    if swapped_pairs and not (tagger and tagger.placer.is_trained):
        raise InputError("It takes a model to see that two pairs are swapped. Add --model or --aligner neural.")
    return tagger or Tagger()


@dataclass(frozen=True)
class _FileRepair:
    tagger: Tagger
    swapped_pairs: bool
    protection: Protection
    syntaxes: Collection[str]

    def on_lines(self, source: Input, target: Input, *, encodings: Encodings) -> tuple[list[RepairedSegment], bytes]:
        """Repair a file of lines, which keeps its encoding, its byte order mark and its line ends."""
        data = b"".join(target.blocks())
        translations = list(of_lines(source, Input(target.bom + data, target.name), self.syntaxes, encodings))
        read = partial(parse, syntaxes=self.syntaxes)
        segments = self._repaired(translations, lambda each: RepairJob(*each.pair, read), lambda _, target: target)
        if changed := [each for each in segments if each.mended]:
            encoding = choose_encoding(target.bom, encodings.of("target").name)
            lines = data.decode(encoding).split("\n")
            for each in changed:
                lines[each.line - 1] = lines[each.line - 1].replace(each.original, each.result.text, 1)
            text = "\n".join(lines)
            try:
                data = text.encode(encoding)
            except UnicodeEncodeError as error:
                line = text.count("\n", 0, error.start) + 1
                raise InputError(
                    f"{target.name}, line {line}: the source's markup holds '{text[error.start]}', "
                    f"which {encoding} lacks. Save the file as UTF-8."
                ) from None
        return segments, target.bom + data

    def on_document(self, document: Document, name: str) -> tuple[list[RepairedSegment], bytes]:
        translations = list(of_entries(name, document.entries(syntaxes=self.syntaxes)))
        for languages in {_entry(each).languages for each in translations}:
            check_languages(self.tagger.placer, languages)

        def finish(translation: ExistingTranslation, target: Target) -> Target:
            return document.finish_repair(_entry(translation), target)

        segments = self._repaired(translations, partial(_document_job, document), finish)
        changes = {
            _entry(translation): Change(each.result.text, is_machine=False, doubt=_note(each))
            for translation, each in zip(translations, segments, strict=True)
            if each.mended
        }
        return segments, document.write(changes)

    def _repaired(
        self,
        translations: Sequence[ExistingTranslation],
        job_of: Callable[[ExistingTranslation], RepairJob],
        finish: Callable[[ExistingTranslation, Target], Target],
    ) -> list[RepairedSegment]:
        segments = [_as_it_came(each, problems_of(each, self.protection)) for each in translations]
        due, others = [], []
        for number, (each, segment) in enumerate(zip(translations, segments, strict=True)):
            if not (each.entry.is_translated and not each.entry.is_unsure if each.entry else each.target.strip()):
                continue
            is_suspect = errors_in(segment.result.problems) or (self.swapped_pairs and may_be_swapped(*each.pair))
            if is_suspect and not segment.is_locked:
                due.append(number)
            else:
                others.append(each.pair)
        jobs = [job_of(translations[number]) for number in due]
        outcomes = repair_all(
            jobs, _placing(self.tagger), self.protection, others[:_MOST_TO_ALIGN_ON], swapped_pairs=self.swapped_pairs
        )
        for number, (target, itemized, mended) in zip(due, outcomes, strict=True):
            translation, before = translations[number], segments[number].result
            if not mended:
                continue
            if entry := translation.entry:
                itemized = itemized.with_problems(entry.length_problems(target.segment))
            try:
                result = finish(translation, itemized).result(before.source)
            except InputError:  # the file could not hold it, so the errors stay and are reported
                continue
            segments[number] = replace(segments[number], result=result, mended=mended)
        return segments


def _entry(translation: ExistingTranslation) -> Entry:
    assert translation.entry
    return translation.entry


def _as_it_came(translation: ExistingTranslation, problems: Sequence[Problem]) -> RepairedSegment:
    entry, result = translation.entry, Result(translation.target, problems=tuple(problems), source=translation.source)
    unit, segment, is_locked = (entry.unit, entry.segment, entry.is_locked) if entry else (None, None, False)
    return RepairedSegment(
        translation.file, translation.line, unit, segment, result, translation.target, is_locked=is_locked
    )


def _document_job(document: Document, translation: ExistingTranslation) -> RepairJob:
    entry, (source, target) = _entry(translation), translation.pair
    free = _start_tags(entry.target) - _start_tags(target)
    return RepairJob(source, entry.target, partial(document.read_target, entry), free.keys(), entry.is_plural_form)


def _start_tags(segment: Segment) -> Counter[str]:
    return Counter(tag.markup for tag in segment.tags if not tag.markup.startswith("</"))


def _note(segment: RepairedSegment) -> str:
    """What the unit's reviewer is told."""
    result = segment.result
    sentences = [f"Repaired: {'; '.join(each.message for each in segment.mended)}."]
    doubted = [each.tag for each in result.tags if each.doubtful and each.offset is not None]
    if doubted:
        sentences.append(f"Check the place of {', '.join(map(short, dict.fromkeys(doubted)))}.")
    sentences += (f"{each.message.rstrip('.')}." for each in result.problems)
    return " ".join(sentences)
