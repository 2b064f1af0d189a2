"""Putting a source's tags into a translation that already exists."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from mtrain_markup import neural
from mtrain_markup.alignment.fast_align import FastAlignAligner
from mtrain_markup.alignment.links import CharacterLink
from mtrain_markup.alignment.similarity import Similarity
from mtrain_markup.errors import InputError
from mtrain_markup.formats.documents import is_document
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.markup.limits import check_limits
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.result import Result
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.parallel import batched_map
from mtrain_markup.placement import model as layout
from mtrain_markup.placement.bitext import Uncertain
from mtrain_markup.placement.evidence import (
    LONGEST_SIDE,
    Lexicon,
    PairAligner,
    SplitSegment,
    character_links,
    split_pair,
    texts_of,
)
from mtrain_markup.placement.finishing.finish import Handling, finish
from mtrain_markup.placement.methods import ALIGNERS, FALLBACK_METHOD, FAST_ALIGN, SEARCHES, SEQ2SEQ, check_choice
from mtrain_markup.placement.model import PlacementModel
from mtrain_markup.placement.placer import Placer
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.system import Location
from mtrain_markup.text.languages import closeness
from mtrain_markup.text.subwords import Subwords, count_words
from mtrain_markup.workflows.documents import DocumentSummary, TaggingJob, tag_document
from mtrain_markup.workflows.given_links import links_of_words, read_links
from mtrain_markup.workflows.train import count_threads
from mtrain_markup.workflows.transfer_choices import choose_method, model_folder, needs_encoder

logger = logging.getLogger(__name__)

FEWEST_TO_ALIGN = 1000  # pairs, without a model

_BATCH = 32
_ENCODED_TOGETHER = 128  # pairs
_MOST_KEPT_DIVIDED = 10_000  # pairs, of about 15 KB; the rest are divided into subwords twice

Given = Sequence[Sequence[CharacterLink] | None]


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
        self._strip_tags, self._threads, self._progress = strip_tags, count_threads(threads), progress
        self._folder = None if model is None else model_folder(Path(model))
        self._model = PlacementModel.load(self._folder) if self._folder else None
        self._check_languages(languages)
        self._outside = FastAlignAligner(self._threads, progress) if aligner == FAST_ALIGN else None
        self.method, self._search = choose_method(method, self._model, model), search or SEARCHES[0]
        if search and self.method != SEQ2SEQ:
            raise InputError(f"--search is for --method seq2seq, and the method is {self.method}.")
        self._encoder = self._seq2seq = None
        if needs_encoder(aligner, self.method, self._model, names_encoder=(encoder, encoder_layers) != (None, None)):
            own = self._folder / neural.ENCODER if self._folder and self._model and self._model.has_encoder else None
            self._encoder = neural.load_encoder(encoder or own, encoder_layers, device, self._threads, progress)
        if self._folder and self.method == SEQ2SEQ:
            self._seq2seq = neural.load_seq2seq(self._folder / neural.SEQ2SEQ_FOLDER, device, self._threads, progress)

    def transfer(self, source: str, translation: str) -> Result:
        """Tag one translation. That takes a model or the neural aligner: one pair cannot teach its own links."""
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
        pairs = self._paired(list(sources), list(translations), ("the sources", "the translations"))
        return self._tag(pairs, given=None if alignments is None else links_of_words(pairs, list(alignments)))

    def transfer_document(
        self, document: Location, output: Location | None, *, strict: bool = False
    ) -> DocumentSummary:
        """Add the tags that the targets of an XLIFF or TMX file lack, and write it to `output`."""

        def place(job: TaggingJob) -> Iterator[Result]:
            self._check_languages((job.source_language, job.target_language))
            return self._tag(job.pairs, job.others)

        threshold = self._handling.threshold
        return tag_document(document, output, place, languages=self._languages, threshold=threshold, strict=strict)

    def _paired(self, sources: Sequence[str], translations: Sequence[str], names: Sequence[object]) -> list[Pair]:
        if len(sources) != len(translations):
            line = min(len(sources), len(translations)) + 1
            raise InputError(
                f"There are {len(sources)} lines in {names[0]} but {len(translations)} in {names[1]}, so line {line} "
                "has no counterpart. Each line must be the translation of the same line in the other."
            )
        pairs = []
        for number, (source, translation) in enumerate(zip(sources, translations, strict=True), 1):
            target = parse(translation)
            if target.tags and not self._strip_tags:
                raise InputError(
                    f"Line {number} of {names[1]} already holds a tag, {target.tags[0].markup[:60]}. "
                    "Add --strip-tags to remove such tags first."
                )
            pairs.append((parse(source), Segment(target.text)))
        return pairs

    def _check_languages(self, languages: Sequence[str] | None) -> None:
        if self._model and languages and not all(map(closeness, languages, self._model.languages)):
            raise InputError(
                f"{self._folder} places tags from {' to '.join(self._model.languages)}, not from "
                f"{' to '.join(languages)}. Train a model for that direction, or leave out --model."
            )

    def _tag(self, pairs: Sequence[Pair], others: Sequence[Pair] = (), given: Given | None = None) -> Iterator[Result]:
        if not any(source.tags for source, _ in pairs):
            return (Result(target.text) for _, target in pairs)
        if not (self._model or self._encoder) and given is None and len(pairs) + len(others) < FEWEST_TO_ALIGN:
            logger.warning(
                "The input is too small to learn a reliable word alignment from (%d pairs; %d would do). "
                "Give a model from train-transfer with --model, or use --aligner neural.",
                len(pairs) + len(others),
                FEWEST_TO_ALIGN,
            )
        model = self._model or _model_of(chain(pairs, others))
        subwords, threads = model.lexicon.subwords, self._threads if len(pairs) > 2 * _BATCH else 1
        pair_aligner, numbers = PairAligner(model.lexicon), []
        divided: list[tuple[SplitSegment, SplitSegment] | None] = []
        with self._progress.step("Aligning subwords", 2 * (len(pairs) + len(others))) as advance:
            for pair in chain(pairs, others):
                sides = _split_to_align(pair, subwords)
                numbers.append(pair_aligner.add(*sides) if sides else None)
                if len(divided) < _MOST_KEPT_DIVIDED:
                    divided.append(sides)
                advance(1)
            pair_aligner.learn(threads=threads)
            advance(len(numbers))
        if self._outside and given is None:
            given = self._align_outside(self._outside, [*pairs, *others], subwords)
        compare = self._encoder.compare if self._encoder else None
        model = model if self._model else replace(model, lexicon=pair_aligner.lexicon())
        placer = Placer(model, self.method, compare, self._seq2seq, self._search)

        def tag(index: int, source: Segment, target: Segment, similarity: Similarity | None) -> Result:
            check_limits(source)
            check_limits(target)
            kept = divided[index] if index < len(divided) else None
            sides, number = kept or split_pair(source, target, subwords), numbers[index]
            links = given[index] if given else None
            if number is None or not placer.takes_whole(*sides):
                bitext, proposals, fell_back = placer.place(*sides, links)
            else:
                evidence = pair_aligner.evidence(number, *sides, links or (), similarity)
                bitext, proposals, fell_back = placer.place_by(evidence, links)
            result = finish(bitext, proposals, self._handling, fixed_text=True)
            return replace(result, fell_back=True) if fell_back else result

        def attempt(index: int, similarity: Similarity | None = None) -> Result:
            source, target = pairs[index]
            try:
                return tag(index, source, target, similarity) if source.tags else Result(target.text)
            except Exception as error:  # even a fault of ours must not cost the user the rest of the batch
                return Result.failure(target, error)

        if self._encoder or self._seq2seq:  # their own threads use the cores, and would not survive a fork
            return map(attempt, range(len(pairs)), self._similarities(pairs, numbers))
        return batched_map(attempt, range(len(pairs)), threads, _BATCH)

    def _similarities(self, pairs: Sequence[Pair], numbers: Sequence[int | None]) -> Iterator[Similarity | None]:
        """For each pair, if it has tags and was aligned whole. They are encoded many at a time."""
        wanted = [index for index, (source, _) in enumerate(pairs) if source.tags and numbers[index] is not None]
        found: dict[int, Similarity] = {}
        done = 0
        for index in range(len(pairs)):
            if self._encoder and wanted[done : done + 1] == [index]:
                batch, done = wanted[done : done + _ENCODED_TOGETHER], done + _ENCODED_TOGETHER
                found = dict(zip(batch, self._encoder.compare([texts_of(pairs[each]) for each in batch]), strict=True))
            yield found.get(index)

    def _align_outside(self, aligner: FastAlignAligner, pairs: Sequence[Pair], subwords: Subwords) -> Given:
        """The aligner keeps no model, so it is trained on the input and the model's corpus together."""

        def forms(pair: Pair) -> tuple[list[str], list[str]]:
            sides = _split_to_align(pair, subwords)
            return (sides[0].subword_forms, sides[1].subword_forms) if sides else ([], [])

        alignments = aligner.align_stream(
            chain(map(forms, pairs), layout.read_corpus(self._folder) if self._folder else ())
        )
        given: list[list[CharacterLink] | None] = [None] * len(pairs)
        for index, (pair, links) in enumerate(zip(pairs, alignments, strict=False)):
            if pair[0].tags and links:
                source, target = split_pair(*pair, subwords)
                given[index] = character_links(source.tokenizations[0], target.tokenizations[0], links)
        return given


def transfer_files(
    tagger: Tagger, source: Path, target: Path, links: Path | None, aligned_text: Path | None, encodings: Encodings
) -> Iterator[Result]:
    """`Tagger.transfer_all` for line files, with a Pharaoh file in `links` if the user has one."""
    for path in (source, target):
        if path.is_file() and is_document(path):
            raise InputError(f"{path} holds both languages. Give it alone: mtrain-markup transfer {path} -o FILE")
    sources = list(read_lines(source, encodings.of("source")))
    translations = list(read_lines(target, encodings.of("target")))
    pairs = tagger._paired(sources, translations, (source, target))
    return tagger._tag(pairs, given=read_links(pairs, links, aligned_text, encodings) if links else None)


def _model_of(pairs: Iterable[Pair]) -> PlacementModel:
    """Nothing but the subwords of the text at hand."""
    words = count_words(side.text for pair in pairs for side in pair)
    return PlacementModel(("", ""), FALLBACK_METHOD, Lexicon(Subwords.learn(words)))


def _split_to_align(pair: Pair, subwords: Subwords) -> tuple[SplitSegment, SplitSegment] | None:
    """None for a pair that is too long to align whole."""
    if any(len(side.text) > 40 * LONGEST_SIDE for side in pair):
        return None
    sides = split_pair(*pair, subwords)
    return sides if all(side.size <= LONGEST_SIDE for side in sides) else None
