"""The engines, as a worker process holds them."""

import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import mtrain_markup
from mtrain_markup import InputError, Progress


class Pair(NamedTuple):
    """An engine's languages, by which requests choose it."""

    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source} to {self.target}"


class Offer(NamedTuple):
    """`load` opens an engine, given a `progress`. `model` and `terms` are for other people's translations."""

    load: Callable[..., "mtrain_markup.Translator"]
    model: Path | None = None
    terms: Path | None = None


@dataclass(frozen=True)
class Setup:
    """All that the command line chose. A request can add nothing to it. Each worker calls `prepare` first."""

    offers: Sequence[Offer]
    prepare: Callable[[], object]
    threshold: float | None = None
    syntaxes: Collection[str] = ()
    patterns: Mapping[str, str] = field(default_factory=dict)
    copy_elements: Sequence[str] = ()
    ignore_languages: bool = False


class Engines:
    """Several threads may use them at once."""

    def __init__(self, setup: Setup, progress: Progress) -> None:
        self.setup, self.progress = setup, progress
        self.translators: dict[Pair, mtrain_markup.Translator] = {}
        self.offers: dict[Pair, Offer] = {}
        self.terms: dict[Pair, mtrain_markup.Termbase] = {}
        self._taggers: dict[Pair, mtrain_markup.Tagger] = {}
        self._opening = threading.Lock()
        for offer in setup.offers:
            translator = offer.load(progress=progress)
            pair = Pair(translator.source_language, translator.target_language)
            if pair in self.translators:
                raise InputError(
                    f"Two engines translate from {pair}, and a request could not choose. Serve one on another --port."
                )
            self.translators[pair], self.offers[pair] = translator, offer
            if offer.terms:
                self.terms[pair] = mtrain_markup.load_terms(offer.terms, pair)

    def tagger(self, pair: Pair) -> "mtrain_markup.Tagger":
        """Opened when it is first needed."""
        with self._opening:
            if pair not in self._taggers:
                self._taggers[pair] = mtrain_markup.Tagger(
                    self.offers[pair].model,
                    languages=pair,
                    strip_tags=True,
                    threshold=self.setup.threshold,
                    syntaxes=self.translators[pair].syntaxes,
                )
            return self._taggers[pair]

    def reading(self, pair: Pair | None) -> dict[str, Any]:
        """What counts as markup on this server. An engine adds the syntaxes that it was trained with."""
        syntaxes = self.translators[pair].syntaxes if pair else self.setup.syntaxes
        return {"syntaxes": syntaxes, "patterns": self.setup.patterns, "copy_elements": self.setup.copy_elements}

    def close(self) -> None:
        for translator in self.translators.values():
            translator.close()
