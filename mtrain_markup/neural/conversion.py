"""Handing a model of `transformers` to CTranslate2, which translates several times as fast."""

import copy
import tempfile
from typing import Any

import ctranslate2
from ctranslate2.converters import TransformersConverter

from mtrain_markup.errors import EngineError
from mtrain_markup.neural.runtime import quiet


class _Converter(TransformersConverter):  # type: ignore[misc]
    """This converter takes a network that is loaded already, since CTranslate2's own would also read a pickle."""

    def __init__(self, location: str, network: Any, tokenizer: Any) -> None:
        super().__init__(location)
        self._network, self._tokenizer = network, tokenizer

    def load_model(self, *names: object, **options: object) -> Any:
        return self._network

    def load_tokenizer(self, *names: object, **options: object) -> Any:
        """M2M's tokenizer may leave its languages out of its vocabulary."""
        tokenizer = copy.copy(self._tokenizer)
        tokenizer.get_vocab = lambda: self._tokenizer.get_vocab() | getattr(self._tokenizer, "lang_token_to_id", {})
        return tokenizer


def converted(location: str, network: Any, tokenizer: Any, device: str, precision: str, threads: int) -> Any:
    """Return the network as a `ctranslate2.Translator`. Converting is about as quick as loading, so no file is kept."""
    try:
        with tempfile.TemporaryDirectory() as folder, quiet():
            _Converter(location, network, tokenizer).convert(folder, quantization=precision, force=True)
            return ctranslate2.Translator(folder, device, intra_threads=threads)
    except (ValueError, RuntimeError) as error:
        raise EngineError(f"CTranslate2 cannot run the model {location}: {str(error).rstrip('.')}.") from None
