"""Pretrained Transformers. Most modules of this layer import torch, so nothing imports them before it has to."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING

from mtrain_markup.errors import EngineError
from mtrain_markup.neural.settings import TranslationChoices
from mtrain_markup.progress import Progress

if TYPE_CHECKING:
    from mtrain_markup.alignment.similarity import Compare
    from mtrain_markup.neural.encoder import Encoder
    from mtrain_markup.neural.runtime import Runtime
    from mtrain_markup.neural.seq2seq_model import Seq2SeqModel
    from mtrain_markup.neural.translation_model import TranslationModel

DEFAULT_ENCODER = "sentence-transformers/LaBSE"
DEFAULT_TRANSLATOR = "google-t5/t5-small"
DEVICES = ("auto", "cpu", "cuda")
INSTALL_COMMAND = "pip install '.[neural]'"
INSTALL_ALIGNER = "pip install '.[aligner]'"
GETTING_THE_ALIGNER = (
    "It needs the 'aligner' extra, and by default downloads a model of 1.9 GB. "
    f"In mtrain-markup's source folder, run: {INSTALL_ALIGNER}"
)
USUAL_MINUTES = 50.0  # This is the default time limit for fine-tuning.

Name = str | PathLike[str] | None


def missing() -> list[str]:
    return [name for name in ("torch", "transformers") if find_spec(name) is None]


def has_aligner() -> bool:
    """Whether the neural aligner can run, with either extra."""
    return _has_onnx() or not missing()


def load_aligner(name: Name, layers: int | None, device: str, threads: int, progress: Progress) -> "Compare":
    """Load the neural aligner's encoder. ONNX Runtime runs it, unless it takes PyTorch or a GPU may be at hand."""
    if not has_aligner():
        raise EngineError(f"The neural aligner is not installed. {GETTING_THE_ALIGNER}")
    wants_gpu = device == "cuda" or (device == "auto" and not missing() and shutil.which("nvidia-smi"))
    if _has_onnx() and not wants_gpu:
        try:
            with progress.step("Loading the encoder"):
                from mtrain_markup.neural.onnx_encoder import OnnxEncoder

                return OnnxEncoder(DEFAULT_ENCODER if name is None else fspath(name), layers, threads).compare
        except EngineError:
            if missing():  # Otherwise PyTorch may know this kind of model, or these files.
                raise
    return load_encoder(name, layers, device, threads, progress).compare


def _has_onnx() -> bool:
    return all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub")))


def load_encoder(
    name: Name, layers: int | None, device: str, threads: int, progress: Progress, *, exact: bool = False
) -> "Encoder":
    """Load an encoder in PyTorch, where it can also be trained and saved."""
    runtime = _runtime("Training with the neural aligner, or running it on a GPU,", device, threads)
    with progress.step("Loading the encoder"):
        from mtrain_markup.neural.encoder import Encoder

        return Encoder(DEFAULT_ENCODER if name is None else fspath(name), layers, runtime, exact=exact)


def load_translator(name: Name, seed: int, device: str, threads: int, progress: Progress) -> "Seq2SeqModel":
    """Load a pretrained translation model, to be fine-tuned to write tags."""
    runtime = _runtime("The seq2seq method", device, threads)
    with progress.step("Loading the translation model"):
        from mtrain_markup.neural.seq2seq_model import Seq2SeqModel

        return Seq2SeqModel.from_translator(DEFAULT_TRANSLATOR if name is None else fspath(name), seed, runtime)


def load_seq2seq(folder: Path, device: str, threads: int, progress: Progress) -> "Seq2SeqModel":
    runtime = _runtime("The seq2seq method", device, threads)
    with progress.step("Loading the Transformer"):
        from mtrain_markup.neural.seq2seq_model import Seq2SeqModel

        return Seq2SeqModel.load(folder, runtime)


def load_translation_model(
    name: str, languages: tuple[str, str], choices: TranslationChoices, threads: int, progress: Progress
) -> "TranslationModel":
    """Load a pretrained translation model, to be used as an outside engine."""
    with progress.step("Loading the translation model"):
        with _needing_the_extra("A neural engine"):
            from mtrain_markup.neural.translation_model import TranslationModel

        return TranslationModel(name, languages, choices, _runtime("A neural engine", "cpu", threads))


def _runtime(purpose: str, device: str, threads: int) -> "Runtime":
    with _needing_the_extra(purpose):
        from mtrain_markup.neural.runtime import Runtime

    return Runtime.choose(device, threads)


@contextmanager
def _needing_the_extra(purpose: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise EngineError(
            f"{purpose} needs the 'neural' extra ({error}). In mtrain-markup's source folder, run: {INSTALL_COMMAND}"
        ) from None
