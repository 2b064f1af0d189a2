"""The embedded decoder behind the `Decoder` interface."""

from pathlib import Path

from mtrain_markup.engines.phrase_based.base import Decoder, DecoderOutput, Request
from mtrain_markup.engines.phrase_based.embedded.search import Search
from mtrain_markup.engines.phrase_based.moses_formats.ini import read_ini
from mtrain_markup.engines.phrase_based.moses_formats.input import from_request
from mtrain_markup.engines.phrase_based.moses_formats.output import unescaped
from mtrain_markup.errors import EngineError


class EmbeddedDecoder(Decoder):
    is_in_process = True

    def __init__(self, ini: Path) -> None:
        self._decoder: Search | None = Search(read_ini(ini))

    def translate(self, request: Request) -> DecoderOutput:
        decoder = self._decoder  # keeps the model mapped if another thread closes the engine
        if decoder is None:
            raise EngineError("the engine is closed")
        return unescaped(decoder.best(from_request(request)))

    def close(self) -> None:
        self._decoder = None
