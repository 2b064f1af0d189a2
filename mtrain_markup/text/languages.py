"""Telling whether two language codes mean the same language."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_CHINESE_SCRIPTS = {"cn": "hans", "sg": "hans", "tw": "hant", "hk": "hant", "mo": "hant"}


class _Code(NamedTuple):
    language: str
    script: str
    region: str


def _split(code: str) -> _Code:
    language, *rest = re.split("[-_]", code.strip().lower())
    script = next((part for part in rest if len(part) == 4 and part.isalpha()), "")
    region = next((part for part in rest if len(part) == 2 or part.isdigit()), "")
    return _Code(language, script or (_CHINESE_SCRIPTS.get(region, "") if language == "zh" else ""), region)


@lru_cache(maxsize=4096)
def closeness(one: str, other: str) -> int:
    """3 for the same code, 2 if only one names a region, 1 for two regions, 0 for two languages or scripts."""
    a, b = _split(one), _split(other)
    if a.language != b.language or (a.script and b.script and a.script != b.script):
        return 0
    return 3 if a == b else 1 if a.region and b.region and a.region != b.region else 2


def best_two(codes: Iterable[str], source: str, target: str, least: int = 1) -> tuple[int, int] | None:
    """The positions of the two different codes that come closest to a language pair."""
    scores = [(closeness(code, source), closeness(code, target)) for code in codes]
    choices = [
        (first, second)
        for first, (as_source, _) in enumerate(scores)
        if as_source >= least
        for second, (_, as_target) in enumerate(scores)
        if as_target >= least and first != second
    ]
    return max(choices, key=lambda choice: scores[choice[0]][0] + scores[choice[1]][1], default=None)


def base_language(code: str) -> str:
    """`de` for de-DE, DE or de_at."""
    return re.split("[-_]", code.lower())[0]
