"""The pretrained networks of a model in training: loaded early, fine-tuned on the corpus, and saved with the model."""

import logging
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mtrain_markup.alignment.similarity import Compare
from mtrain_markup.errors import InputError
from mtrain_markup.markup.segment import Segment
from mtrain_markup.neural import encoder_tuning
from mtrain_markup.neural.encoder import Encoder
from mtrain_markup.neural.seq2seq_model import Seq2SeqModel
from mtrain_markup.neural.settings import ENCODER, SEQ2SEQ_FOLDER
from mtrain_markup.neural.training_loop import Schedule
from mtrain_markup.placement.evidence import Evidence
from mtrain_markup.placement.training.seq2seq_examples import example_of
from mtrain_markup.progress import Progress

logger = logging.getLogger(__name__)

_SURE_LINK = 0.6  # in both directions and both tokenizations
_ENCODER_SHARE = 0.2  # of the time, when both networks are fine-tuned
_MOST_UNKNOWN = 0.1  # of the pieces


@dataclass(frozen=True)
class PretrainedModels:
    """`minutes` bound all their fine-tuning together. `details` collects what the manifest says about them."""

    encoder: Encoder | None
    tunes_encoder: bool
    seq2seq: Seq2SeqModel | None
    minutes: float
    steps: int | None
    seed: int
    scratch: Path
    progress: Progress
    details: dict[str, dict[str, object]]

    def prepare_encoder(self, pairs: int, evidence: Callable[[int], Evidence], folder: Path) -> Compare | None:
        """The encoder just as `transfer` will load it, after any fine-tuning on the pairs numbered below `pairs`."""
        if self.encoder is None:
            return None
        steps = 0
        if self.tunes_encoder:
            numbers = random.Random(self.seed).sample(range(pairs), min(pairs, encoder_tuning.MOST_PAIRS))
            linked = [each for each in map(_sure_links, map(evidence, numbers)) if each.links]
            if not linked:
                raise InputError("The corpus is too small to guide the encoder. Leave out --fine-tune.")
            schedule = self._schedule(ENCODER, _ENCODER_SHARE if self.seq2seq else 1)
            steps = encoder_tuning.tune(self.encoder, linked, schedule, self.progress)
        self.details[ENCODER] = {"from": self.encoder.name, "layers": self.encoder.layers, "steps": steps}
        self.encoder.save(folder / ENCODER)
        return Encoder(str(folder / ENCODER), None, self.encoder.runtime).compare

    def teach_seq2seq(self, tagged: Iterable[tuple[Evidence, Segment]], count: int, folder: Path) -> None:
        """From the evidence for each pair, and its tagged target."""
        assert self.seq2seq is not None
        examples = []
        with self.progress.step("Writing out the tagged pairs", count) as advance:
            for evidence, target in tagged:
                if example := example_of(evidence, target, self.seq2seq):
                    examples.append(example)
                advance(1)
        if not examples:
            raise InputError(
                "seq2seq learns from short pairs with the same tags on both sides, and the corpus has none."
            )
        self._check_vocabulary([id for prompt, _ in examples for id in prompt])
        schedule = self._schedule(SEQ2SEQ_FOLDER, 1 - _ENCODER_SHARE if self.tunes_encoder else 1)
        steps = self.seq2seq.learn(examples, schedule, self.progress)
        self.details[SEQ2SEQ_FOLDER] = {"from": self.seq2seq.name, "examples": len(examples), "steps": steps}
        self.seq2seq.save(folder / SEQ2SEQ_FOLDER)

    def _check_vocabulary(self, ids: Sequence[int]) -> None:
        assert self.seq2seq is not None
        if (share := ids.count(self.seq2seq.unknown) / len(ids)) > _MOST_UNKNOWN:
            logger.warning(
                "%s does not know %.0f%% of the corpus's pieces, so it will place tags poorly. "
                "Name a model for these languages with --pretrained, or use --method learned.",
                self.seq2seq.name,
                100 * share,
            )

    def _schedule(self, name: str, share: float) -> Schedule:
        return Schedule(share * self.minutes, self.steps, self.seed, self.scratch / f"{name}.safetensors")


def _sure_links(evidence: Evidence) -> encoder_tuning.LinkedPair:
    source, target = evidence.bitext.source, evidence.bitext.target
    sure = np.argwhere(np.sqrt(evidence.probabilities.prod(axis=1)).mean(axis=0) > _SURE_LINK).tolist()
    return encoder_tuning.LinkedPair(
        (source.segment.text, target.segment.text), [(source.tokens[s], target.tokens[t]) for s, t in sure]
    )
