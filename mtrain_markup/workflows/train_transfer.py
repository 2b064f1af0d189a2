"""Training a model for transfer."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from mtrain_markup import neural
from mtrain_markup.errors import InputError
from mtrain_markup.formats.corpus import open_corpus, paths_of
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.parallel import count_threads
from mtrain_markup.placement.methods import (
    IN_PROCESS,
    LEARNED,
    NEURAL,
    SEQ2SEQ,
    TRAINING_ALIGNERS,
    check_choice,
    check_method,
)
from mtrain_markup.placement.model import MANIFEST
from mtrain_markup.placement.training.trainer import Trainer
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.system import Location
from mtrain_markup.workflows.training.stage import check_output, check_outside, fingerprint, staged


@dataclass(frozen=True)
class TransferSummary:
    """Counts the pairs learned from and those with tags on both sides, and names the model's default method."""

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
    aligner: str = IN_PROCESS,
    encoder: Location | None = None,
    encoder_layers: int | None = None,
    fine_tune: bool = False,
    pretrained: Location | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    device: str = "auto",
    syntaxes: Collection[str] = (),
    keep_memory: bool = True,
    seed: int = 1,
    threads: int | None = None,
    encoding: str = "utf-8",
    source_encoding: str | None = None,
    target_encoding: str | None = None,
    force: bool = False,
    progress: Progress = SILENT,
) -> TransferSummary:
    """Train a model for `Tagger` into `output`. The arguments are the options of `mtrain-markup train-transfer`.

    Without `keep_memory`, the folder holds no copy of the corpus.
    """
    check_method(method)
    check_choice("aligner for training", aligner, TRAINING_ALIGNERS)
    check_choice("device", device, neural.DEVICES)
    if source_language.lower() == target_language.lower():
        raise InputError(f"The source and the target language are both '{source_language}'.")
    if seed < 0:
        raise InputError(f"The seed must not be negative, as {seed} is.")
    if aligner != NEURAL and (fine_tune or (encoder, encoder_layers) != (None, None)):
        raise InputError("--encoder, --encoder-layers and --fine-tune are for --aligner neural.")
    if method != SEQ2SEQ and pretrained is not None:
        raise InputError("--pretrained is for --method seq2seq. The neural aligner's model is named with --encoder.")
    _check_budget(minutes, steps, is_used=fine_tune or method == SEQ2SEQ)
    threads, syntaxes = count_threads(threads), sorted(check_syntaxes(syntaxes))
    check_output(Path(output), MANIFEST, force)
    encodings = Encodings(encoding, {"source": source_encoding, "target": target_encoding})
    training = open_corpus(paths_of(corpus), source_language, target_language, encodings.of_corpus(), syntaxes)
    check_outside(Path(output), training.files)

    loaded_encoder = seq2seq = None
    if aligner == NEURAL:
        loaded_encoder = neural.load_encoder(encoder, encoder_layers, device, threads, progress, exact=True)
    if method == SEQ2SEQ:
        seq2seq = neural.load_translator(pretrained, seed, device, threads, progress)
    # The budget is left out, so that a resumed run can be given another.
    recipe = [fingerprint(training.files), source_language, target_language, asdict(encodings), seed, steps, fine_tune]
    recipe += [loaded_encoder and [loaded_encoder.name, loaded_encoder.layers], seq2seq and seq2seq.name]
    recipe += [syntaxes, keep_memory]
    with staged(Path(output), recipe) as stage:
        pretrained_models = None
        if loaded_encoder or seq2seq:
            from mtrain_markup.placement.training.pretrained import PretrainedModels

            stage.step("loading the networks", lambda: None)  # from here on, a later run keeps the checkpoints
            budget = minutes or neural.USUAL_MINUTES
            pretrained_models = PretrainedModels(
                loaded_encoder, fine_tune, seq2seq, budget, steps, seed, stage.scratch, progress, {}
            )
        languages = source_language, target_language
        trainer = Trainer(languages, seed, threads, progress, pretrained_models, syntaxes, keep_memory)
        learned = trainer.train(training.pairs, training.size, method, stage.result)
    return TransferSummary(learned.pairs, learned.tagged_pairs, learned.model.method)


def _check_budget(minutes: float | None, steps: int | None, is_used: bool) -> None:
    for flag, value in (("--minutes", minutes), ("--steps", steps)):
        if value is not None and not is_used:
            raise InputError(f"{flag} is for fine-tuning: --method seq2seq, or --aligner neural with --fine-tune.")
        if value is not None and not value > 0:
            raise InputError(f"{flag} must be more than 0, not {value}.")
