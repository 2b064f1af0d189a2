"""Which of several engines or models serves a pair of languages, and with which options."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from mtrain_markup.engines.outside.kinds import KINDS
from mtrain_markup.text.languages import closeness

_Key = TypeVar("_Key")


def closest(candidates: Mapping[_Key, Sequence[str]], languages: Sequence[str]) -> _Key | None:
    """The candidate whose two languages come closest to these."""
    fits = {key: min(map(closeness, languages, own)) for key, own in candidates.items()}
    return max((key for key in fits if fits[key]), key=fits.__getitem__, default=None)


def options_for(engine: str, engines: Sequence[str], given: Mapping[str, str]) -> dict[str, str]:
    """All the given options but those that only another engine's kind has."""
    foreign = {name for other in engines for name in _options_of(other)} - set(_options_of(engine))
    return {name: value for name, value in given.items() if name not in foreign}


def _options_of(engine: str) -> tuple[str, ...]:
    kind = KINDS.get(engine.partition(":")[0].lower())
    return kind.options if kind else ()
