"""Learning from a corpus how its words align and how its translators place tags."""

import gzip
import logging
import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from threadpoolctl import threadpool_limits

from mtrain_markup.alignment.similarity import Similarity
from mtrain_markup.alignment.soft import PASSES
from mtrain_markup.errors import InputError
from mtrain_markup.markup.limits import check_limits
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.parallel import batched_map
from mtrain_markup.placement import model as layout
from mtrain_markup.placement.built_in import built_in_ranker
from mtrain_markup.placement.evidence import (
    LONGEST_SIDE,
    TOKENIZATIONS,
    Evidence,
    Lexicon,
    Packed,
    PairAligner,
    evidence_alone,
    packed,
    split_pair,
    texts_of,
)
from mtrain_markup.placement.learned.features import OWN
from mtrain_markup.placement.learned.glossary import Glossary
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.placement.methods import FALLBACK_METHOD, LEARNED, SEQ2SEQ
from mtrain_markup.placement.model import PlacementModel, method_named
from mtrain_markup.placement.seq2seq.method import Seq2SeqPlacement
from mtrain_markup.placement.training.augmentation.training_set import TrainingSet, compare_all
from mtrain_markup.placement.training.augmentation.word_replacement import WordReplacer
from mtrain_markup.placement.training.calibration import calibrate, hold_out, needed_trust
from mtrain_markup.placement.training.copied_elements import copied_labels
from mtrain_markup.placement.training.examples import needs_own_shortlist, rival_elements, with_points
from mtrain_markup.placement.training.networks import Example, train_ranker, with_layout
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.text.subwords import Subwords, count_words, split_words

if TYPE_CHECKING:
    from mtrain_markup.placement.training.pretrained import PretrainedModels

logger = logging.getLogger(__name__)

FEWEST_TAGGED = 100  # pairs with a tag inside the text, below which the built-in ranker does better alone

_MOST_PAIRS = 200_000  # to align; more gain little
_MOST_TAGGED = 20_000
_MOST_ELEMENTS = 60_000  # each takes 10 KB
_WRAPPED_SHARE = 0.1  # of the pairs whose tags only wrap all their text
_TELLING_THE_HABITS = 500  # tagged pairs
_LONGEST_HEADING = 3  # words and punctuation marks
_BATCH = 200
_NETWORKS, _EPOCHS = 2, 3
_POINT_SHARE = 0.1  # of the Transformer's examples


class TrainedModel(NamedTuple):
    model: PlacementModel
    pairs: int
    tagged_pairs: int


@dataclass(frozen=True)
class Trainer:
    """Trains a placement model on pairs that were read in the optional `syntaxes`.

    Without `keeps_corpus`, the model's folder gets neither the corpus nor a glossary of its whole sentences.
    """

    languages: tuple[str, str]
    seed: int
    threads: int
    progress: Progress
    pretrained_models: "PretrainedModels | None" = None
    syntaxes: Collection[str] = ()
    keeps_corpus: bool = True

    def train(self, pairs: Callable[[], Iterable[Pair]], size: int, method: str, folder: Path) -> TrainedModel:
        """Write a model for `method` into an existing folder. With too few tagged pairs, it has no ranker."""
        with threadpool_limits(1):  # on such small matrices, numpy's own threads only cost
            return self._train(pairs, size, method, folder)

    def _train(self, pairs: Callable[[], Iterable[Pair]], size: int, method: str, folder: Path) -> TrainedModel:
        chance = random.Random(self.seed)
        sample = self._sample(pairs, size, chance)
        words = [count_words(pair[side].text for pair in sample) for side in (0, 1)]
        pair_aligner, aligned = self._align(sample, words[0] + words[1], folder)
        tagged = {number: pair for number, pair in enumerate(aligned) if rival_elements(*pair)}
        telling = {number for number, (source, _) in tagged.items() if not _is_only_wrapped(source)}
        chosen = [number for number in tagged if number in telling or chance.random() < _WRAPPED_SHARE]
        chosen = _within_budget(chosen, tagged, chance)
        glossary = Glossary.learn(aligned)
        model = PlacementModel(
            self.languages,
            method,
            pair_aligner.lexicon(),
            copied_labels=copied_labels(tagged.values()),
            glossary=glossary if self.keeps_corpus else Glossary.learn(filter(_lends_only_terms, aligned)),
            syntaxes=frozenset(self.syntaxes),
        )
        learns_places = method == LEARNED and len(telling) >= FEWEST_TAGGED
        if method == LEARNED and not learns_places:
            logger.warning(
                "Learning where your translators put tags takes %d pairs with tags inside the text on both sides, "
                "and the corpus has %d. It only teaches which words translate each other.",
                FEWEST_TAGGED,
                len(telling),
            )

        def evidence(number: int, similarity: Similarity | None = None) -> Evidence:
            return pair_aligner.evidence(number, *split_pair(*aligned[number], model.lexicon.subwords), (), similarity)

        compare = (
            self.pretrained_models.prepare_encoder(len(aligned), evidence, folder) if self.pretrained_models else None
        )
        model = replace(model, has_encoder=compare is not None)
        held_out, unexposed = hold_out(chosen, method), None
        if method == SEQ2SEQ:
            taught = [aligned[number] for number in sorted(set(chosen) - set(held_out))]
            self._teach_seq2seq(taught, model.lexicon, chance, folder)
        if learns_places:
            terms = {term: found.translation for term, found in glossary.terms.items()}
            some = ((evidence(number), aligned[number]) for number in chosen[:: 1 + len(chosen) // _TELLING_THE_HABITS])
            model = replace(model, has_own_shortlist=needs_own_shortlist(built_in_ranker(False), some))
            training_set = TrainingSet(
                aligned, pair_aligner, model.lexicon, WordReplacer(words), terms, compare, model.has_own_shortlist
            )
            numbered_examples = training_set.numbered_examples(chosen, chance, self.threads, self.progress)
            ranker, unexposed = self._rank(numbered_examples, set(held_out), model.has_encoder)
            model = replace(model, ranker=ranker)
        similarities = compare_all(compare, [aligned[number] for number in held_out], SILENT)
        trials = [(evidence(n, similarities.get(texts_of(aligned[n]))), aligned[n][1]) for n in held_out]
        if unexposed:
            model = replace(model, trust=needed_trust(unexposed, model.has_own_shortlist, trials[::2]))
        seq2seq = self.pretrained_models.seq2seq if self.pretrained_models else None
        own = Seq2SeqPlacement(seq2seq) if seq2seq else method_named(method, replace(model, ranker=unexposed))
        model = replace(model, weights=calibrate(model, own, trials, self.progress))
        details = {"seed": self.seed, "corpus": {"pairs": len(aligned), "tagged_pairs": len(tagged)}}
        model.save(folder, details | (self.pretrained_models.details if self.pretrained_models else {}))
        return TrainedModel(model, len(aligned), len(tagged))

    def _sample(self, pairs: Callable[[], Iterable[Pair]], size: int, chance: random.Random) -> list[Pair]:
        """Take all usable pairs, or a sample of a huge corpus, of which up to half is reserved for tagged pairs."""
        shares = {True: 1.0, False: 1.0}
        if size > _MOST_PAIRS:
            tagged = sum(bool(source.tags) for source, _ in pairs())
            wanted = min(tagged, max(_MOST_PAIRS // 2, _MOST_PAIRS - (size - tagged)))
            shares = {True: wanted / max(tagged, 1), False: (_MOST_PAIRS - wanted) / max(size - tagged, 1)}
        return [pair for pair in pairs() if chance.random() < shares[bool(pair[0].tags)] and _is_usable(pair)]

    def _align(self, sample: list[Pair], words: Counter[str], folder: Path) -> tuple[PairAligner, list[Pair]]:
        with self.progress.step("Learning subwords"):
            subwords = Subwords.learn(words)

        def divided(pair: Pair) -> tuple[Packed, bytes] | None:
            sides = split_pair(*pair, subwords)
            if not all(0 < side.size <= LONGEST_SIDE for side in sides):
                return None
            return packed(*sides), layout.corpus_line(*(side.subword_forms for side in sides))

        pair_aligner, aligned = PairAligner(Lexicon(subwords)), []
        with self.progress.step("Aligning subwords", (1 + PASSES * len(TOKENIZATIONS)) * len(sample)) as advance:
            with self._corpus_writer(folder) as store:
                for found, pair in zip(batched_map(divided, sample, self.threads, _BATCH), sample, strict=True):
                    if found:
                        pair_aligner.add_packed(found[0])
                        aligned.append(pair)
                        store(found[1])
                    advance(1)
            if not aligned:
                raise InputError(f"No pair of the corpus has from 1 to {LONGEST_SIDE} subwords on both sides.")
            pair_aligner.learn(self.seed, self.threads, lambda passes: advance(passes * len(sample)))
        return pair_aligner, aligned

    @contextmanager
    def _corpus_writer(self, folder: Path) -> Iterator[Callable[[bytes], object]]:
        if not self.keeps_corpus:
            yield lambda line: None
            return
        with (folder / layout.CORPUS).open("wb") as file, gzip.GzipFile("", "wb", 3, file, mtime=0) as corpus:
            yield corpus.write

    def _rank(
        self, numbered_examples: list[tuple[int, Example]], held_out: set[int], has_encoder: bool
    ) -> tuple[Ranker, Ranker]:
        """Train the ranker. Return it, and the part of it that never saw the held-out pairs."""
        everything = [example for _, example in numbered_examples]
        rest = [example for number, example in numbered_examples if number not in held_out]
        if not rest:
            raise InputError(f"The corpus's tags teach nothing about their places. Use --method {FALLBACK_METHOD}.")
        start = with_layout(built_in_ranker(has_encoder), OWN[has_encoder])
        example_sets = [everything] + [rest] * (_NETWORKS - 1)
        with self.progress.step("Learning where tags go", _NETWORKS) as advance:
            ranker = train_ranker(start, example_sets, _EPOCHS, self.seed, self.threads, advance)
        return ranker, ranker.networks(slice(1, None))

    def _teach_seq2seq(self, pairs: list[Pair], lexicon: Lexicon, chance: random.Random, folder: Path) -> None:
        assert self.pretrained_models is not None
        if 0 < len(pairs) < FEWEST_TAGGED:
            logger.warning("%d tagged pairs are too few for seq2seq to learn much. It takes thousands.", len(pairs))
        varied = [(chance.random() < _POINT_SHARE and with_points(*pair, chance)) or pair for pair in pairs]
        tagged = ((evidence_alone(lexicon, *split_pair(*pair, lexicon.subwords)), pair[1]) for pair in varied)
        self.pretrained_models.teach_seq2seq(tagged, len(varied), folder)


def _is_usable(pair: Pair) -> bool:
    try:
        for side in pair:
            check_limits(side)
    except InputError:
        return False
    return all(side.text.strip() for side in pair)


def _is_only_wrapped(segment: Segment) -> bool:
    return not any(segment.text[: tag.offset].strip() and segment.text[tag.offset :].strip() for tag in segment.tags)


def _lends_only_terms(pair: Pair) -> bool:
    """Tell whether a glossary would take only parts of this pair, or a heading, and so no whole sentence."""
    source = pair[0]
    return not _is_only_wrapped(source) or len(split_words(source)) <= _LONGEST_HEADING


def _within_budget(numbers: list[int], tagged: dict[int, Pair], chance: random.Random) -> list[int]:
    kept, elements = [], 0
    for number in chance.sample(numbers, min(len(numbers), _MOST_TAGGED)):
        elements += sum(tag.kind != "close" for tag in tagged[number][0].tags)
        if elements > _MOST_ELEMENTS:
            break
        kept.append(number)
    return sorted(kept)
