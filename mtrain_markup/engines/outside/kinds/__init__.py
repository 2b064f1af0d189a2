"""The kinds of outside engine. A new one is a module with a TextEngine, and a row in the table here."""

import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mtrain_markup.engines.outside.fingerprints import Fingerprints, of_command, of_folder

Function = Callable[[list[str]], Sequence[str]]


class Kind(NamedTuple):
    """`engine` names the class in the kind's module. `options` are its own, and `key` is an environment variable.

    With `grows`, batches start small and double: a short run is soon saved, and a long one seldom starts a program.
    With `sorts`, texts of like lengths go together. If it `is_chat`, it is told terms and examples.
    If it `takes_context`, its requests have a briefing. If it `copies_case`, it answers a text in capitals in capitals.
    `fingerprints` finds the files of an engine that runs on this machine, from what follows the colon.
    """

    engine: str
    where: str
    batch: int
    concurrency: int
    options: tuple[str, ...] = ()
    key: str = ""
    grows: bool = False
    sorts: bool = False
    is_chat: bool = False
    takes_context: bool = False
    copies_case: bool = False
    fingerprints: Callable[[str], Fingerprints] | None = None


_OF_HTTP = ("timeout", "retries", "proxy")
_OF_CHAT = ("model", "instructions", "temperature", "max-tokens")

KINDS = {
    "command": Kind(
        "CommandEngine", "PROGRAM", 1000, 1, ("timeout", "blank-lines"), grows=True, fingerprints=of_command
    ),
    "openai": Kind(
        "ChatEngine", "URL", 60, 4, (*_OF_CHAT, *_OF_HTTP), "OPENAI_API_KEY", is_chat=True, takes_context=True
    ),
    "deepl": Kind(
        "DeepLEngine",
        "URL",
        50,
        4,
        ("formality", "glossary_id", "context", *_OF_HTTP),
        "DEEPL_AUTH_KEY",
        takes_context=True,
    ),
    "libretranslate": Kind("LibreTranslateEngine", "URL", 20, 4, _OF_HTTP, "LIBRETRANSLATE_API_KEY", copies_case=True),
    "neural": Kind(
        "NeuralEngine",
        "NAME_OR_FOLDER",
        64,
        1,
        ("prefix", "beams", "device", "precision"),
        sorts=True,
        fingerprints=of_folder,
    ),
}
FUNCTION = Kind("FunctionEngine", "", 32, 1)
FORMS = ", ".join(f"{name}:{kind.where}" for name, kind in KINDS.items())

_NAMED_KIND = re.compile(r"[a-z][a-z-]+:", re.IGNORECASE)  # one letter is a drive


def is_outside(engine: object) -> bool:
    """Whether it is written as KIND:WHERE, and is no folder or file of that name."""
    return isinstance(engine, str) and bool(_NAMED_KIND.match(engine)) and not os.path.lexists(engine)
