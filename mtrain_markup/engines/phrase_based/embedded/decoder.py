"""The embedded decoder behind the `Engine` interface."""

from pathlib import Path

from mtrain_markup.engines.phrase_based.base import Engine, Request, Translation
from mtrain_markup.engines.phrase_based.embedded.search import Decoder
from mtrain_markup.engines.phrase_based.moses_formats.ini import read_ini
from mtrain_markup.engines.phrase_based.moses_formats.input import from_request
from mtrain_markup.engines.phrase_based.moses_formats.output import unescaped
from mtrain_markup.errors import EngineError


class EmbeddedEngine(Engine):
    is_in_process = True

    def __init__(self, ini: Path) -> None:
        self._decoder: Decoder | None = Decoder(read_ini(ini))

    def translate(self, request: Request) -> Translation:
        decoder = self._decoder  # keeps the model mapped if another thread closes the engine
        if decoder is None:
            raise EngineError("the engine is closed")
        return unescaped(decoder.best(from_request(request)))

    def close(self) -> None:
        self._decoder = None
