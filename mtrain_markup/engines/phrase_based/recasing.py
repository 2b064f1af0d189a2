"""Restoring the case of an engine's lower-case output with a language model of cased text."""

import io
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mtrain_markup import _native
from mtrain_markup.engines.phrase_based.embedded import files
from mtrain_markup.engines.phrase_based.moses_formats.escaping import escape
from mtrain_markup.errors import EngineError
from mtrain_markup.text.casing import Casings

ORDER = 3
_SORTING_MEMORY_MB = 1024


class Recaser:
    """Chooses among each word's known spellings by Viterbi search. It serves both back ends."""

    def __init__(self, casings: Casings, arpa: Path) -> None:
        try:
            self._model = _read_model(arpa)
        except EngineError as error:
            raise EngineError(f"The recaser is missing or damaged: {error}. Copy or train the engine again.") from None
        self._casings = casings

    def recase(self, words: Sequence[str]) -> list[str]:
        spellings = [self._casings.spellings(word) for word in words]
        chosen = self._model.choose_spellings([list(map(escape, options)) for options in spellings])
        return [options[index] for options, index in zip(spellings, chosen, strict=True)]


def _read_model(arpa: Path) -> _native.LanguageModel:
    """Into memory: engine folders hold no cache of this model, and may be read-only."""
    compiled = io.BytesIO()
    with files.reading(arpa) as text, tempfile.TemporaryDirectory(prefix="mtrain-markup-") as scratch:
        _native.LanguageModel.compile(text, compiled, files.resources(Path(scratch), _SORTING_MEMORY_MB, 1))
    return _native.LanguageModel(memoryview(compiled.getvalue()), str(arpa))
