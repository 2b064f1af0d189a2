"""Where and how a network runs, and how it is read and written."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

from mtrain_markup.errors import EngineError, InputError
from mtrain_markup.neural.model_names import unloadable

_NO_MEMORY = "The GPU ran out of memory. Free some, or use --device cpu."


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    threads: int

    @classmethod
    def choose(cls, device: str, threads: int) -> "Runtime":
        has_gpu = device != "cpu" and torch.cuda.is_available()
        if device == "cuda" and not has_gpu:
            raise InputError("PyTorch finds no CUDA GPU. Use --device cpu, or install a build of torch for CUDA.")
        return cls(torch.device("cuda" if has_gpu else "cpu"), threads)

    @property
    def has_bfloat16(self) -> bool:
        """Whether the hardware has bfloat16, which doubles the speed.

        Emulated, it is many times slower than float32.
        """
        if self.device.type == "cuda":
            return bool(torch.cuda.get_device_capability(self.device)[0] >= 8)
        return cpu_has("avx512_bf16")

    @contextmanager
    def running(self) -> Iterator[None]:
        """The number of threads is the whole process's, so the caller's own comes back afterwards."""
        before = torch.get_num_threads()
        torch.set_num_threads(self.threads)
        try:
            yield
        except torch.OutOfMemoryError:
            raise EngineError(_NO_MEMORY) from None
        finally:
            torch.set_num_threads(before)

    def padded(self, rows: Sequence[Sequence[int]], filler: int) -> tuple[torch.Tensor, torch.Tensor]:
        """Return rows of ids as one padded tensor, and the mask of the places that are not padding."""
        width = max(map(len, rows))
        ids = torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows], device=self.device)
        return ids, torch.tensor([[at < len(row) for at in range(width)] for row in rows], device=self.device)


def cpu_has(feature: str) -> bool:
    return bool(getattr(torch.cpu, f"_is_{feature}_supported", bool)())


def read(reader: Any, name: str, **options: Any) -> Any:
    """Call `reader.from_pretrained`, without running any code that comes with the model."""
    try:
        with quiet():
            return reader.from_pretrained(name, trust_remote_code=False, **options)
    except Exception as error:  # the hub, the tokenizers and safetensors each have their own
        raise unloadable(name, error) from None


def read_network(reader: Any, name: str, runtime: Runtime, *, takes_checkpoint: bool = False, **options: Any) -> Any:
    """Load a network from safetensors. Dropout is off, as it slows a short training.

    Many translation models have only PyTorch's checkpoint. With `takes_checkpoint`, that is read where there are no
    safetensors, by the reader that takes only tensors, since a pickle could run code.
    """
    if takes_checkpoint:  # or else `transformers` asks a service on the hub to convert the repository
        os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "true")
    options |= {"use_safetensors": None if takes_checkpoint else True, "weights_only": True}
    network, report = read(reader, name, dtype=torch.float32, output_loading_info=True, **options)
    # `transformers` would fill these in at random.
    if absent := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise EngineError(f"The model {name} lacks {len(absent)} of its tensors, such as {absent[0]}. Copy it again.")
    try:
        return network.eval().to(runtime.device)
    except torch.OutOfMemoryError:
        raise EngineError(_NO_MEMORY) from None


def read_tokenizer(name: str, config: Any) -> Any:
    tokenizer = read(transformers.AutoTokenizer, name)
    if len(tokenizer) < config.vocab_size / 2:  # without its files, it makes do with the special tokens
        raise EngineError(f"The model {name} has no tokenizer of its own. Save that into the same folder.")
    return tokenizer


def write(folder: Path, network: Any, tokenizer: Any) -> None:
    """Save a network and its tokenizer as a folder that `transformers` reads."""
    with quiet():
        network.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    for weights in folder.glob("*.safetensors"):  # they are written for their owner alone
        shutil.copymode(folder / "config.json", weights)


@contextmanager
def quiet() -> Iterator[None]:
    """Silence the reports of `transformers` on unused layers and new tokens, which are intended."""
    logging: Any = transformers.logging
    verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if has_bars:
            logging.enable_progress_bar()
