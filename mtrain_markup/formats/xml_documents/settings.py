"""What follows the colon of `--format xml:inline=b,i,untranslated=code,rules=my.its`."""

import re
from collections.abc import Callable

from mtrain_markup.errors import InputError

RULES = "rules"
LISTS = ("inline", "untranslated")

_NAME = re.compile(r"(?:\A|[,;\s]+)(\w+)=")


def read_settings(settings: str) -> list[tuple[str, str]]:
    """Each setting's name and value. A first value without a name is a file of rules."""
    bare, *named = _NAME.split(settings)
    if unknown := next((name for name in named[::2] if name not in (RULES, *LISTS)), None):
        raise InputError(f"XML has no setting '{unknown}'. Choose from: {', '.join((RULES, *LISTS))}.")
    return [(RULES, bare)] * bool(bare) + list(zip(named[::2], named[1::2], strict=True))


def with_rules_at(stated_format: str, place_of: Callable[[str], object]) -> str:
    """The format with other paths for its files of rules, as a project's are relative to its own folder."""
    kind, colon, settings = stated_format.partition(":")
    own = (f"{name}={place_of(value) if name == RULES else value}" for name, value in read_settings(settings))
    return kind + colon + ",".join(own)
