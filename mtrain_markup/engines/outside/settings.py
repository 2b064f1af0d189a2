"""What the user said about an outside engine: its kind, its place, its options and its key."""

import json
import math
import os
import re
from collections.abc import Mapping
from importlib import import_module
from typing import cast

from mtrain_markup.engines.outside import kinds
from mtrain_markup.engines.outside.fingerprints import Fingerprints, of_function
from mtrain_markup.engines.outside.kinds import FORMS, FUNCTION, KINDS, Function
from mtrain_markup.engines.outside.text_engine import TextEngine
from mtrain_markup.errors import InputError
from mtrain_markup.progress import SILENT, Progress

# A form of stand-in is tried where the one before it did not come back. N is the value's number.
_STAND_INS = ("XN", "[N]")
_COMMON_OPTIONS = ("batch", "concurrency", "total-concurrency", "stand-in")
_NOT_OF_ANSWERS = (*_COMMON_OPTIONS, "timeout", "retries", "proxy", "blank-lines", "device", "max-tokens")
_FIRST_GROWING_BATCH = 50
_MOST_CONCURRENCY = 100
_SHORTEST_KEY = 6  # a shorter one is a dummy for a local server, and may well be a word
_LONGEST_WORD = 12
_LONGEST_QUOTATION = 300


class EngineSettings:
    def __init__(
        self,
        engine: str | Function,
        languages: tuple[str, str],
        options: Mapping[str, object],
        threads: int = 1,
        progress: Progress = SILENT,
    ) -> None:
        self.languages, self.threads, self.progress = languages, threads, progress
        self._options = {key: str(value) for key, value in options.items()}
        self.function = engine if callable(engine) else None
        if callable(engine):
            self.name, self.kind = "function", FUNCTION
            self.where = getattr(engine, "__qualname__", type(engine).__qualname__)
        else:
            name, _, self.where = engine.partition(":")
            self.name = name.lower()
            if self.name not in KINDS:
                raise InputError(
                    f"There is no kind of engine '{self.name}', and no such folder. Write one of: {FORMS}."
                )
            self.kind, self.where = KINDS[self.name], self.where.strip()
            if not self.where:
                raise InputError(f"Say which engine, as in {self.name}:{self.kind.where}.")
        known = (*self.kind.options, *_COMMON_OPTIONS)
        if unknown := [key for key in self._options if key not in known]:
            hint = f" The key comes from {self.kind.key}." if self.kind.key and "key" in unknown[0].lower() else ""
            raise InputError(f"{self.name}: has no engine option '{unknown[0]}'. It has {', '.join(known)}.{hint}")
        self.batch = self.count("batch", self.kind.batch)
        self.first_batch = _FIRST_GROWING_BATCH if self.kind.grows and "batch" not in self._options else self.batch
        self.concurrency = min(self.count("concurrency", self.kind.concurrency), _MOST_CONCURRENCY)
        self.total_concurrency = self.count("total-concurrency", self.concurrency)  # of all threads' calls
        self.stand_ins = self._stand_ins()

    def open(self) -> TextEngine:
        module = import_module(f"{kinds.__name__}.{self.name}")
        return cast(TextEngine, getattr(module, self.kind.engine)(self))

    @property
    def key(self) -> str:
        return os.environ.get(self.kind.key, "").strip()

    @property
    def identity(self) -> str:
        """What an answer depends on, besides its request."""
        options = {key: value for key, value in self._options.items() if key not in _NOT_OF_ANSWERS}
        return json.dumps([self.name, self.where, self.languages, options], sort_keys=True)

    def fingerprints(self) -> Fingerprints:
        """The present state of what the engine is made of. Nothing is known of a service."""
        if self.function:
            return of_function(self.function)
        return self.kind.fingerprints(self.where) if self.kind.fingerprints else {}

    @property
    def label(self) -> str:
        """The engine's name in a report. It leaves out arguments, user and query, which may hold a key."""
        where = self.where.split()[0] if self.name == "command" else re.sub(r"(?<=//)[^/]*@|\?.*", "", self.where)
        return " ".join(filter(None, [f"{self.name}:{where}", self.text("model")]))

    def text(self, key: str) -> str | None:
        return self._options.get(key)

    def count(self, key: str, default: int, least: int = 1) -> int:
        value = self._options.get(key, str(default))
        if not value.isdecimal() or int(value) < least:
            raise InputError(f"The engine option {key} must be a whole number of at least {least}, not '{value}'.")
        return int(value)

    def number(self, key: str, default: float, least: float = 0) -> float:
        try:
            value = float(self._options.get(key, default))
        except ValueError:
            value = math.nan
        if not least <= value <= 1e6:
            raise InputError(f"The engine option {key} must be a number of at least {least}, not '{self.text(key)}'.")
        return value

    def timeout(self, default: float) -> float:
        return self.number("timeout", default, least=0.01)

    def flag(self, key: str, default: bool) -> bool:
        value = self._options.get(key, str(default)).lower()
        if value not in ("yes", "no", "true", "false"):
            raise InputError(f"The engine option {key} must be yes or no, not '{value}'.")
        return value in ("yes", "true")

    def _stand_ins(self) -> tuple[str, ...]:
        own = self.text("stand-in")
        if own is None:
            return _STAND_INS
        if not re.fullmatch(r"[^\s\dN<>&]+N[^\s\dN<>&]*", own):
            raise InputError(f"In the engine option stand-in, N is the number, as in XN or [N]. '{own}' will not do.")
        return tuple(dict.fromkeys((own, *_STAND_INS)))


def has_key(text: str) -> bool:
    return any(key in text for key in _keys() if not key.isalpha() or len(key) > _LONGEST_WORD)


def quoted_without_keys(text: str) -> str:
    """What a server or a program said, for a message. Some repeat the key that they refuse, or a part of it."""
    for key in _keys():
        parts = {key[start : start + _SHORTEST_KEY] for start in range(len(key) - _SHORTEST_KEY + 1)}
        words = (word if not any(part in word for part in parts) else "[key]" for word in text.split()[:200])
        text = " ".join(words)
    text = "".join(filter(str.isprintable, " ".join(text.split())))
    return f'"{text[:_LONGEST_QUOTATION]}"'


def _keys() -> list[str]:
    keys = (os.environ.get(kind.key, "").strip() for kind in KINDS.values() if kind.key)
    return [key for key in keys if len(key) >= _SHORTEST_KEY]
