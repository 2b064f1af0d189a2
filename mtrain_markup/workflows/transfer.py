"""Putting a source's tags into a translation that already exists."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mtrain_markup import neural
from mtrain_markup.alignment.fast_align import FastAlignAligner
from mtrain_markup.errors import InputError, several
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.markup.checking.results import checked
from mtrain_markup.markup.editing import keeping_spelled_tags
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.result import Result
from mtrain_markup.markup.seams import Seams, with_separators_only
from mtrain_markup.markup.segment import XML, Pair, Segment
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.markup.target import Target
from mtrain_markup.parallel import count_threads
from mtrain_markup.placement.bitext import Uncertain
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.methods import (
    ALIGNERS,
    FALLBACK_METHOD,
    FAST_ALIGN,
    SEARCHES,
    SEQ2SEQ,
    Method,
    check_choice,
)
from mtrain_markup.placement.model import PlacementModel, method_named
from mtrain_markup.placement.placer import GivenLinks, Placer
from mtrain_markup.placement.projection.method import FALLBACK
from mtrain_markup.placement.seq2seq.method import Seq2SeqPlacement
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.system import Location
from mtrain_markup.text.languages import closeness
from mtrain_markup.workflows.documents import DocumentSummary, TaggingJob, tag_document
from mtrain_markup.workflows.engine_files import engine_files
from mtrain_markup.workflows.given_links import links_of_words, read_links
from mtrain_markup.workflows.transfer_choices import choose_method, model_folder, needs_encoder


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
        threshold: float = 0.5,
        strip_tags: bool = False,
        syntaxes: Collection[str] = (),
        threads: int | None = 1,
        progress: Progress = SILENT,
    ) -> None:
        for kind, name, choices in (
            ("aligner", aligner, ALIGNERS),
            ("search", search, SEARCHES),
            ("device", device, neural.DEVICES),
        ):
            if name is not None:
                check_choice(kind, name, choices)
        self._handling, self._languages = Handling(uncertain, threshold), languages
        self.syntaxes = check_syntaxes(syntaxes)
        self._strip_tags, threads = strip_tags, count_threads(threads)
        self._folder = folder = None if model is None else model_folder(Path(model))
        self._model = loaded = PlacementModel.load(folder) if folder else None
        if loaded:
            self.syntaxes |= loaded.syntaxes
        self.files = [path.absolute() for path in engine_files(None, model, encoder)]  # No output may replace these.
        self.check_languages(languages)
        outside = FastAlignAligner(threads, progress) if aligner == FAST_ALIGN else None
        # Whoever brings links and nothing else wants them followed, and the learned method only takes them as a guide.
        self._follows_links = method is None and loaded is None
        self.method = choose_method(FALLBACK_METHOD if outside and self._follows_links else method, loaded)
        if search and self.method != SEQ2SEQ:
            raise InputError(f"--search is for --method seq2seq, and the method is {self.method}.")
        compare = None
        if needs_encoder(aligner, self.method, loaded, names_encoder=(encoder, encoder_layers) != (None, None)):
            own = folder / neural.ENCODER if folder and loaded and loaded.has_encoder else None
            compare = neural.load_encoder(encoder or own, encoder_layers, device, threads, progress).compare
        chosen: Method
        if folder and self.method == SEQ2SEQ:
            network = neural.load_seq2seq(folder / neural.SEQ2SEQ_FOLDER, device, threads, progress)
            chosen, threads = Seq2SeqPlacement(network, search or SEARCHES[0]), 1  # its own threads use the cores
        else:
            chosen = method_named(self.method, loaded)
        self._placer = Placer(loaded, chosen, compare, outside, folder, threads, progress)

    @property
    def is_trained(self) -> bool:
        """For this package's workflows: whether it knows more of the two languages than its input teaches."""
        return bool(self._placer.model or self._placer.compare)

    @property
    def placer(self) -> Placer:
        """For this package's workflows: an outside engine's handling of uncertain tags goes with each call."""
        return self._placer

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
        pairs = self.read_pairs(
            list(several(sources)), list(several(translations)), ("the sources", "the translations")
        )
        given = None if alignments is None else links_of_words(pairs, list(alignments))
        return self.place_lines(pairs, given)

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

        def place(job: TaggingJob) -> Iterator[Target]:
            self.check_languages((job.source_language, job.target_language))
            return self.place(job.pairs, job.others)

        threshold = self._handling.threshold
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

    def place(
        self, pairs: Sequence[Pair], others: Sequence[Pair] = (), given: GivenLinks | None = None
    ) -> Iterator[Target]:
        """For this package's workflows: `transfer_all` for pairs that are read already. `others` help to align them."""
        placer = replace(self._placer, method=FALLBACK) if given and self._follows_links else self._placer
        return placer.place_all(pairs, self._handling, others, given)

    def place_lines(self, pairs: Sequence[Pair], given: GivenLinks | None) -> Iterator[Result]:
        """For this package's workflows: `place` for what `read_pairs` gave, with each result checked."""

        def check(source: Segment, target: Target) -> Result:
            if source.spans:  # some may be tags that the translation had already
                source = parse(source.render(), self.syntaxes)
            return checked(target, source, parse(target.render(), self.syntaxes), may_drop=True).result(source.render())

        # Given links count the words of the text as it is.
        seams = [Seams(target.text, () if given else target.tags) for _, target in pairs]
        opened = [(source, each.opened(target)) for (source, target), each in zip(pairs, seams, strict=True)]
        return (
            check(source, each.mended(result, source.tags))
            for (source, _), each, result in zip(pairs, seams, self.place(opened, given=given), strict=True)
        )

    def read_pairs(self, sources: Sequence[str], translations: Sequence[str], names: Sequence[object]) -> list[Pair]:
        """For this package's workflows. `names` are those of the two sides, for messages."""
        if len(sources) != len(translations):
            line = min(len(sources), len(translations)) + 1
            raise InputError(
                f"There are {len(sources)} lines in {names[0]} but {len(translations)} in {names[1]}, so line {line} "
                "has no counterpart. Each line must be the translation of the same line in the other."
            )
        pairs = []
        for number, (source, translation) in enumerate(zip(sources, translations, strict=True), 1):
            target = parse(translation, self.syntaxes)
            held = [tag for tag in target.tags if tag.syntax == XML]
            if held and not self._strip_tags:
                raise InputError(
                    f"Line {number} of {names[1]} already holds a tag, {held[0].markup[:60]}. "
                    "To keep such tags and mend what is wrong, use 'mtrain-markup repair'. "
                    "To remove them and place all anew, add --strip-tags."
                )
            if self._strip_tags:
                target = with_separators_only(target)
            ours, theirs = keeping_spelled_tags(parse(source, self.syntaxes), target)
            pairs.append((ours.segment, theirs.segment))
        return pairs

    def check_languages(self, languages: Sequence[str | None] | None) -> None:
        """For this package's workflows. A file may name only one."""
        if not (self._model and languages):
            return
        known = self._model.languages
        if any(code and not closeness(code, own) for code, own in zip(languages, known, strict=True)):
            named = " ".join(f"{word} {code}" for word, code in zip(("from", "to"), languages, strict=True) if code)
            raise InputError(
                f"{self._folder} places tags from {' to '.join(known)}, not {named}. "
                "Train a model for that direction, or leave out --model."
            )


def transfer_files(
    tagger: Tagger, source: Path, target: Path, links: Path | None, aligned_text: Path | None, encodings: Encodings
) -> Iterator[Result]:
    """`Tagger.transfer_all` for line files, with a Pharaoh file in `links` if the user has one."""
    sources = list(read_lines(source, encodings.of("source")))
    translations = list(read_lines(target, encodings.of("target")))
    pairs = tagger.read_pairs(sources, translations, (source, target))
    return tagger.place_lines(pairs, read_links(pairs, links, aligned_text, encodings) if links else None)
