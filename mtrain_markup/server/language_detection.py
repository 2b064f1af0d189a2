"""Telling a text's language, for clients that do not name it."""

import re
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

from mtrain_markup import closeness
from mtrain_markup.server.engines import Engines

Guesses = dict[str, float]  # languages and their probabilities, the likeliest first

_MARKUP = re.compile(r"<[^<>]*>|\[X\d+X\]|&#?\w+;")
_ENOUGH = 2000  # characters
_FAVOUR = 10  # A word or two fit many languages, and the server's own are the likelier ones.

_loading = threading.Lock()


def detect(texts: Sequence[str], engines: Engines) -> list[Guesses]:
    """A job. A language that an engine has goes by that engine's code."""
    with _loading:
        identifier = _identifier()
    own = list(dict.fromkeys(code for pair in engines.translators for code in pair))
    found = []
    for text in texts:
        weights: Guesses = {}
        for language, probability in identifier.rank(_MARKUP.sub(" ", text)[:_ENOUGH]):
            favoured = {code: _FAVOUR * probability for code in own if closeness(code, language, any_script=True)}
            weights |= favoured or {language: probability}
        total = sum(weights.values())
        found.append({code: weights[code] / total for code in sorted(weights, key=weights.__getitem__, reverse=True)})
    return found


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # takes a second, and few clients need it

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
