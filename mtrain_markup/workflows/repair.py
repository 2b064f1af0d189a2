"""Mending the markup in anyone's translation."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Change, Document, Entry, Languages
from mtrain_markup.formats.documents import read_translated
from mtrain_markup.formats.encoding import Encodings, choose_encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.document import PairedDocument
from mtrain_markup.formats.output import open_output, refuse_replacing, version_before
from mtrain_markup.formats.table import format_of
from mtrain_markup.markup.checking.consumer import refused
from mtrain_markup.markup.checking.kinds import errors_in, short
from mtrain_markup.markup.checking.spellings import added_tags
from mtrain_markup.markup.html import MORE_THAN_STYLE
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem, Result
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.repair import Caution, Place, RepairJob, RepairOutcome, repair_all
from mtrain_markup.placement.repair.certainty import is_tagging_job
from mtrain_markup.placement.repair.swapped_pairs import may_be_swapped
from mtrain_markup.project.rewriting import note_rewriting
from mtrain_markup.system import Location
from mtrain_markup.workflows.check import CheckedSegment, checked_segment
from mtrain_markup.workflows.placers import check_languages
from mtrain_markup.workflows.problems import problems_of
from mtrain_markup.workflows.transfer import Tagger
from mtrain_markup.workflows.translations import ExistingTranslation, languages_of, of_document, of_lines

_MOST_TO_ALIGN_ON = 20_000  # segments without errors
_OF_THE_FILE = ("too-long", "hidden-number", "missing-form")  # the kinds of problem that a lone pair of texts never has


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
    job = RepairJob(read(source), read(target), read, caution=Caution())
    (outcome,) = repair_all([job], _placing(tagger), Protection(patterns, copy_elements), swapped_pairs=swapped_pairs)
    return outcome.itemized.result(source)


def repair_segments(
    sources: Sequence[str],
    targets: Sequence[str],
    *,
    tagger: Tagger | None = None,
    swapped_pairs: bool = False,
    syntaxes: Collection[str] = (),
    patterns: Mapping[str, str] | None = None,
    copy_elements: Sequence[str] = (),
) -> list[RepairedSegment]:
    """Mend many translations as the lines of one file, in which each tells what the others may be."""
    if len(sources) != len(targets):
        raise InputError(f"There are {len(sources)} sources but {len(targets)} targets. Give one for each.")
    tagger = _tagger_for(tagger, swapped_pairs)
    chosen = check_syntaxes(syntaxes) | tagger.syntaxes
    translations = [
        ExistingTranslation("", number, source, target, (parse(source, chosen), parse(target, chosen)))
        for number, (source, target) in enumerate(zip(sources, targets, strict=True), 1)
    ]
    return _FileRepair(tagger, swapped_pairs, Protection(patterns, copy_elements), chosen).on_segments(translations)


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
    languages = languages or (languages_of(*map(Path, files)) if len(files) == 2 else None)
    document = read_translated(inputs, languages, encodings)
    tagger = _tagger_for(tagger, swapped_pairs)
    chosen = check_syntaxes(syntaxes) | tagger.syntaxes
    work = _FileRepair(tagger, swapped_pairs, Protection(patterns, copy_elements), chosen)
    with open_output(destination, version) as stream:
        if document:
            segments, data = work.on_document(document, inputs[-1], languages)
        else:
            segments, data = work.on_lines(*inputs, encodings=encodings)
        note_rewriting(inputs[-1], destination, data, languages, encodings.of_corpus()[1])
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

    def on_segments(self, translations: Sequence[ExistingTranslation]) -> list[RepairedSegment]:
        read = partial(parse, syntaxes=self.syntaxes)
        return self._repaired(translations, lambda each: RepairJob(*each.pair, read), lambda _, target: target)

    def on_lines(self, source: Input, target: Input, *, encodings: Encodings) -> tuple[list[RepairedSegment], bytes]:
        """Repair a file of lines, which keeps its encoding, its byte order mark and its line ends."""
        data = b"".join(target.blocks())
        translations = list(of_lines(source, Input(target.bom + data, target.name), self.syntaxes, encodings))
        segments = self.on_segments(translations)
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

    def on_document(
        self, document: Document, file: Input, languages: Languages | None
    ) -> tuple[list[RepairedSegment], bytes]:
        translations = list(of_document(file, document, self.syntaxes, languages))
        for named in {each.entry.languages for each in translations if each.entry}:
            check_languages(self.tagger.placer, named)

        found = format_of(file)
        is_catalog = found is not None and (found.kind == "keyed" or found.name == "PO")

        def finish(translation: ExistingTranslation, target: Target) -> Target:
            return document.finish_repair(_entry(translation), target)

        segments = self._repaired(translations, partial(_document_job, document), finish, is_catalog=is_catalog)
        changes = {
            _entry(translation): Change(each.result.text, is_machine=False, doubt=_note(each))
            for translation, each in zip(translations, segments, strict=True)
            if each.mended and translation.entry
        }
        if isinstance(document, PairedDocument):
            document.mend(each.fault for each in translations if each.fault)
        return segments, document.write(changes)

    def _repaired(
        self,
        translations: Sequence[ExistingTranslation],
        job_of: Callable[[ExistingTranslation], RepairJob],
        finish: Callable[[ExistingTranslation, Target], Target],
        is_catalog: bool = False,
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
        caution = Caution(
            is_tagging_job([*others, *(translations[number].pair for number in due)], is_catalog=is_catalog),
            is_catalog,
            {source.written(span) for source in _sources(translations) for span in source.spans},
            needs_landmarks=is_catalog and not self.tagger.placer.is_trained,
        )
        jobs = [
            replace(job_of(translations[number]), caution=replace(caution, is_stale=segments[number].is_fuzzy))
            for number in due
        ]
        outcomes = repair_all(
            jobs, _placing(self.tagger), self.protection, others[:_MOST_TO_ALIGN_ON], swapped_pairs=self.swapped_pairs
        )
        for number, outcome in zip(due, outcomes, strict=True):
            with suppress(InputError):  # the file could not hold it, so the errors stay and are reported
                segments[number] = self._after(segments[number], translations[number], outcome, finish)
        return segments

    def _after(
        self,
        segment: RepairedSegment,
        translation: ExistingTranslation,
        outcome: RepairOutcome,
        finish: Callable[[ExistingTranslation, Target], Target],
    ) -> RepairedSegment:
        """The segment as it is repaired, unless its file's own rules, such as those for plurals, find an error."""
        before, entry = segment.result, translation.entry
        mended, itemized = outcome.mended, outcome.itemized
        if entry:
            respelled = replace(entry, target=outcome.target.segment, misspellings=())
            forms = [respelled if form is entry else form for form in translation.forms]
            pair = translation.pair[0], outcome.target.segment
            after = problems_of(translation._replace(entry=respelled, forms=forms, pair=pair), self.protection)
            new = [each for each in after if each.kind in _OF_THE_FILE and each not in itemized.problems]
            itemized = itemized.with_problems(new)
            if entry.misspellings and not errors_in(itemized.problems):
                mended += tuple(refused(entry.misspellings))
            mended = () if errors_in(new) else mended
        if mended:
            result = finish(translation, itemized).result(before.source)
            return replace(segment, result=replace(result, syntaxes=before.syntaxes), mended=mended)
        reasons = tuple(each for each in itemized.problems if each.kind == "guessed")
        return replace(segment, result=replace(before, problems=before.problems + reasons))


def _sources(translations: Sequence[ExistingTranslation]) -> Iterator[Segment]:
    """A PO message is named by its singular, which is the source of no form where `one` is also for 21."""
    for each in translations:
        yield each.pair[0]
        if each.entry and each.entry.notes.plural:
            yield parse(each.entry.notes.plural.message)


def _entry(translation: ExistingTranslation) -> Entry:
    assert translation.entry
    return translation.entry


def _as_it_came(translation: ExistingTranslation, problems: Sequence[Problem]) -> RepairedSegment:
    is_locked = bool(translation.entry and translation.entry.is_locked)
    if translation.fault and translation.fault.is_mended_by_writing:
        return RepairedSegment(**vars(checked_segment(translation, ())), original="", mended=tuple(problems))
    checked = checked_segment(translation, problems)
    return RepairedSegment(**vars(checked), original=translation.target, is_locked=is_locked)


def _document_job(document: Document, translation: ExistingTranslation) -> RepairJob:
    entry, (source, target) = _entry(translation), translation.pair
    free = set(_start_tags(entry.target) - _start_tags(target))
    if not entry.consumer.is_catalog:  # in a catalog, a repair removes no such tag anyway
        kept = MORE_THAN_STYLE.difference(tag.name for tag in source.tags)
        added = added_tags(source, target, lambda tag: tag.kind != "close" and entry.consumer.renders(source, tag))
        free |= {tag.markup for index in added if (tag := target.tags[index]).name in kept}
    return RepairJob(
        source, entry.target, partial(document.read_target, entry), free, entry.is_plural_form, entry.consumer
    )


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
