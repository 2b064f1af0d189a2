"""Restoring the case of an engine's lower-case output with a language model of cased text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mtrain_markup.engines.phrase_based.moses_formats.escaping import escape
from mtrain_markup.errors import EngineError
from mtrain_markup.text.casing import Casings

ORDER = 3


class Recaser:
    """Chooses among each word's known spellings by Viterbi search. It serves both back ends."""

    def __init__(self, casings: Casings, arpa: Path) -> None:
        import kenlm

        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        try:
            self._model = kenlm.Model(bytes(arpa), config)
        except OSError:
            raise EngineError(f"{arpa} is missing or damaged. Copy or train the engine again.") from None
        self._new_state = kenlm.State
        self._casings = casings

    def recase(self, words: Sequence[str]) -> list[str]:
        start = self._new_state()
        self._model.BeginSentenceWrite(start)
        best: dict[Any, tuple[float, tuple[str, ...]]] = {start: (0.0, ())}
        for word in words:
            extended: dict[Any, tuple[float, tuple[str, ...]]] = {}
            for spelling in self._casings.spellings(word):
                for state, (score, chosen) in best.items():
                    following = self._new_state()
                    total = score + self._model.BaseScore(state, escape(spelling), following)
                    if following not in extended or total > extended[following][0]:
                        extended[following] = (total, (*chosen, spelling))
            best = extended
        end = self._new_state()
        return list(best[max(best, key=lambda s: best[s][0] + self._model.BaseScore(s, "</s>", end))][1])
