"""Training a model for transfer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.corpus import open_corpus
from mtrain_markup.placement.learned.model import MANIFEST
from mtrain_markup.placement.learned.training import Trainer
from mtrain_markup.placement.methods import LEARNED, check_method
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.workflows.staging import check_output, check_outside, staged
from mtrain_markup.workflows.train import Location, count_threads, paths_of


@dataclass(frozen=True)
class TransferSummary:
    """The pairs learned from, those among them with tags on both sides, and the model's default method."""

    pairs: int
    tagged_pairs: int
    method: str


def train_transfer(
    corpus: Location | Sequence[Location],
    source_language: str,
    target_language: str,
    output: Location,
    *,
    method: str = LEARNED,
    seed: int = 1,
    threads: int | None = None,
    encoding: str = "utf-8",
    force: bool = False,
    progress: Progress = SILENT,
) -> TransferSummary:
    """Train a model for `Tagger` into `output`. The arguments are the options of `mtrain-markup train-transfer`."""
    check_method(method)
    if source_language.lower() == target_language.lower():
        raise InputError(f"The source and the target language are both '{source_language}'.")
    if seed < 0:
        raise InputError(f"The seed must not be negative, as {seed} is.")
    trainer = Trainer((source_language, target_language), seed, count_threads(threads), progress)
    check_output(Path(output), MANIFEST, force)
    training = open_corpus(paths_of(corpus), source_language, target_language, encoding)
    check_outside(Path(output), training.files)
    with staged(Path(output), None) as stage:
        learned = trainer.train(training.pairs, training.size, method, stage.result)
    return TransferSummary(learned.pairs, learned.tagged_pairs, learned.model.method)
