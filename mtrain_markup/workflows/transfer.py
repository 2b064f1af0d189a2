"""Putting a source's tags into a translation that already exists."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from mtrain_markup.errors import InputError, several
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.markup.checking.results import checked
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.result import Result
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.markup.target import Target
from mtrain_markup.parallel import count_threads
from mtrain_markup.placement.bitext import Uncertain
from mtrain_markup.placement.existing_markup import Retagging, with_words_as_text
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.placer import GivenLinks
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.system import Location
from mtrain_markup.workflows.document_work import DocumentSummary
from mtrain_markup.workflows.engine_files import engine_files
from mtrain_markup.workflows.given_links import links_of_words, read_links
from mtrain_markup.workflows.placers import check_languages, open_placer


class Tagger:
    """Places tags without changing a character of the translation. The arguments are `transfer`'s options.

    `model` is a folder that `train_transfer` wrote, or an engine trained for learned-reinsertion.
    `languages`, if given, must be the model's. `method` and `aligner` default to the model's.
    With None for `threads`, every core is used.
    """

    def __init__(
        self,
        model: Location | None = None,
        *,
        languages: tuple[str, str] | None = None,
        method: str | None = None,
        aligner: str | None = None,
        encoder: Location | None = None,
        encoder_layers: int | None = None,
        search: str | None = None,
        device: str = "auto",
        uncertain: Uncertain = "aggressive",
        threshold: float | None = None,
        strip_tags: bool = False,
        syntaxes: Collection[str] = (),
        threads: int | None = 1,
        progress: Progress = SILENT,
    ) -> None:
        self.handling, self._languages = Handling(uncertain, threshold), languages
        self.syntaxes, self.strip_tags = check_syntaxes(syntaxes), strip_tags
        self.placer = open_placer(
            model,
            languages=languages,
            method=method,
            aligner=aligner,
            encoder=encoder,
            encoder_layers=encoder_layers,
            search=search,
            device=device,
            threads=count_threads(threads),
            progress=progress,
        )
        self.files = [path.absolute() for path in engine_files(None, model, encoder)]  # No output may replace these.
        self.method = self.placer.method.name
        if self.placer.model:
            self.syntaxes |= self.placer.model.syntaxes

    def transfer(self, source: str, translation: str) -> Result:
        """Tag one translation. Many at once do better without a model, since they teach each other their links."""
        (result,) = self.transfer_all([source], [translation])
        if result.error:
            raise InputError(f"Cannot tag the segment: {result.error}.")
        return result

    def transfer_all(
        self,
        sources: Iterable[str],
        translations: Iterable[str],
        alignments: Iterable[Iterable[tuple[int, int]]] | None = None,
    ) -> Iterator[Result]:
        """One result for each pair, after the aligner has learned from them all.

        `alignments` are your own links between the space-separated words of each pair, tags aside.
        A pair that fails does not stop the rest: its translation comes back as it came, with an `error`.
        """
        parsed, pairs = _read_pairs(
            self, list(several(sources)), list(several(translations)), ("the sources", "the translations")
        )
        given = None if alignments is None else links_of_words(pairs, list(alignments))
        return _place_lines(self, parsed, pairs, given)

    def transfer_document(
        self,
        document: Location,
        output: Location | None,
        *,
        translation: Location | None = None,
        strict: bool = False,
        format: str | None = None,
        encoding: str | Encodings = "utf-8",
    ) -> DocumentSummary:
        """Add the tags that the targets of a bilingual file lack, and write it to `output`.

        For a monolingual format, `document` is the source, and what is written is its `translation`.
        """
        from mtrain_markup.workflows.documents import TaggingJob, tag_document  # Files of lines need no format.

        def place(job: TaggingJob) -> Iterator[Target]:
            check_languages(self.placer, (job.source_language, job.target_language))
            return self.placer.place_all(job.pairs, self.handling, job.others)

        threshold = self.handling.threshold
        return tag_document(
            document,
            output,
            place,
            translation=translation,
            format=format,
            encoding=encoding,
            languages=self._languages,
            syntaxes=self.syntaxes,
            threshold=threshold,
            strict=strict,
            other_inputs=self.files,
        )


def _place_lines(
    tagger: Tagger, sources: Sequence[Segment], pairs: Sequence[Pair], given: GivenLinks | None
) -> Iterator[Result]:
    """A checked result for each source and pair that `_read_pairs` gave."""

    def result(source: Segment, target: Target) -> Result:
        target = checked(target, source, parse(target.render(), tagger.syntaxes), may_drop=True)
        return target.result(source.render(), tagger.handling.threshold)

    # Given links count the words of the text as it is.
    lines = [Retagging(*pair, has_seams=not given) for pair in pairs]
    proposals = tagger.placer.place_all([each.pair for each in lines], tagger.handling, given=given)
    return (
        result(source, each.finish(proposal)) for source, each, proposal in zip(sources, lines, proposals, strict=True)
    )


def _read_pairs(
    tagger: Tagger, sources: Sequence[str], translations: Sequence[str], names: Sequence[object]
) -> tuple[list[Segment], list[Pair]]:
    """The sources as they were read, and the pairs to tag. `names` are those of the two sides, for messages."""
    if len(sources) != len(translations):
        line = min(len(sources), len(translations)) + 1
        raise InputError(
            f"There are {len(sources)} lines in {names[0]} but {len(translations)} in {names[1]}, so line {line} "
            "has no counterpart. Each line must be the translation of the same line in the other."
        )
    parsed, pairs = [parse(source, tagger.syntaxes) for source in sources], []
    for number, (source, translation) in enumerate(zip(parsed, translations, strict=True), 1):
        ours, theirs = with_words_as_text(source, parse(translation, tagger.syntaxes))
        if theirs.tags and not tagger.strip_tags:
            raise InputError(
                f"Line {number} of {names[1]} already holds a tag, {theirs.tags[0].markup[:60]}. "
                "To keep such tags and mend what is wrong, use 'mtrain-markup repair'. "
                "To remove them and place all anew, add --strip-tags."
            )
        pairs.append((ours, theirs))
    return parsed, pairs


def transfer_files(
    tagger: Tagger, source: Path, target: Path, links: Path | None, aligned_text: Path | None, encodings: Encodings
) -> Iterator[Result]:
    """`Tagger.transfer_all` for line files, with a Pharaoh file in `links` if the user has one."""
    sources = list(read_lines(source, encodings.of("source")))
    translations = list(read_lines(target, encodings.of("target")))
    parsed, pairs = _read_pairs(tagger, sources, translations, (source, target))
    return _place_lines(tagger, parsed, pairs, read_links(pairs, links, aligned_text, encodings) if links else None)
