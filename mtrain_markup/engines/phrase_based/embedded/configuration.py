"""What a moses.ini asks of the embedded decoder, and a refusal of what it cannot do."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from mtrain_markup import _native
from mtrain_markup.engines.phrase_based.embedded import sections
from mtrain_markup.engines.phrase_based.moses_formats.ini import Feature, MosesIni, Weights, parse_weights
from mtrain_markup.errors import EngineError

logger = logging.getLogger(__name__)

Number = TypeVar("Number", int, float)


class StandardFeature(NamedTuple):
    """A feature of the standard model: the kinds that fill it, and its number of values."""

    kinds: tuple[str, ...]
    size: int


REORDERING = StandardFeature(("LexicalReordering",), 6)
LANGUAGE = StandardFeature(("KENLM", "SRILM", "IRSTLM"), 1)
PHRASES = StandardFeature(("PhraseDictionaryMemory", "PhraseDictionaryCompact"), 4)
UNKNOWN_WORD = StandardFeature(("UnknownWordPenalty",), 1)
# The order of the compiled feature vector, and of Moses's n-best lists.
SLOTS = (
    REORDERING,
    StandardFeature(("Distortion",), 1),
    LANGUAGE,
    StandardFeature(("WordPenalty",), 1),
    StandardFeature(("PhrasePenalty",), 1),
    PHRASES,
    UNKNOWN_WORD,
)

_POPS_PER_STACK_ENTRY = 10  # enough for cube pruning to fill a stack as well as the normal search does
_LARGEST_SETTING = 10**6
# A feature's other arguments change its scores, and are refused.
_KNOWN_ARGUMENTS = (
    *("name", "path", "type", "num-features", "table-limit", "order"),
    *("lazyken", "load", "cache-size", "tuneable", "tuneable-components", "verbosity", "filterable"),
)
_ARGUMENTS_THAT_MUST_BE_OFF = ("oov-feature", "sparse", "per-phrase-table")
_FACTOR_ARGUMENTS = ("factor", "input-factor", "output-factor")


class Configuration:
    def __init__(self, ini: MosesIni) -> None:
        overwritten = parse_weights(" ".join(ini.settings.get("weight-overwrite", ())), str(ini.path))
        self.ini = ini.with_weights(overwritten)
        self.monotone_at_punctuation = sections.is_on(ini.settings.get("monotone-at-punctuation"))
        self._features: dict[StandardFeature, Feature] = {}
        self._check_settings()
        for feature in ini.features:
            slot = next((slot for slot in SLOTS if feature.kind in slot.kinds), None)
            if slot is None or slot in self._features:
                raise self._unsupported(f"{'a second' if slot else 'the feature'} {feature.kind}")
            self._check_feature(feature, slot)
            self._features[slot] = feature
        for slot in (PHRASES, LANGUAGE):
            if slot not in self._features:
                raise EngineError(f"{ini.path} has no {slot.kinds[0]} feature")

    def weights(self) -> list[float]:
        vector: list[float] = []
        for slot in SLOTS:
            name = self._features[slot].name if slot in self._features else ""
            vector += self.ini.weights.get(name, [float(slot == UNKNOWN_WORD)] * slot.size)
        return vector

    def by_name(self, vector: Sequence[float]) -> Weights:
        """The tunable part of a vector of weights or feature values."""
        named = {}
        start = 0
        for slot in SLOTS:
            if slot in self._features and slot != UNKNOWN_WORD:
                named[self._features[slot].name] = tuple(vector[start : start + slot.size])
            start += slot.size
        return named

    def is_tunable(self) -> list[bool]:
        return [slot in self._features and slot != UNKNOWN_WORD for slot in SLOTS for _ in range(slot.size)]

    def search_settings(self) -> _native.Settings:
        stack_size = self._number("stack", int, 200, 0) or _LARGEST_SETTING
        if self._number("search-algorithm", int, 0, 0):
            pop_limit = self._number("cube-pruning-pop-limit", int, 1000, 1)
        else:
            pop_limit = _POPS_PER_STACK_ENTRY * stack_size
        table_limit = self._features[PHRASES].arguments.get("table-limit", "20")
        return _native.Settings(
            pop_limit=pop_limit,
            stack_size=stack_size,
            distortion_limit=self._number("distortion-limit", int, -1, -1),
            table_limit=self._parse("table-limit", table_limit, int, 0),
            max_phrase_length=self._number("max-phrase-length", int, 20, 1),
            beam_threshold=self._number("beam-threshold", float, 0.00001, 0, 1),
        )

    def has(self, slot: StandardFeature) -> bool:
        return slot in self._features

    def text_model(self, slot: StandardFeature) -> Path:
        """The feature's file. For one of Moses's binary formats, the text model beside it."""
        feature = self._features[slot]
        given = feature.arguments.get("path")
        if not given:
            raise EngineError(f"{self.ini.path}: {feature.name} has no path")
        stem = given.removesuffix(".minphr")
        names = [stem, f"{stem}.gz"]
        if slot == LANGUAGE and given.endswith((".bin", ".binary", ".blm", ".binlm")):
            names = [given.rpartition(".")[0] + suffix for suffix in (".arpa", ".arpa.gz")] + names
        for folder in self.ini.model_folders():
            for name in names:
                if (folder / name).is_file():
                    return folder / name
        raise EngineError(
            f"{self.ini.path}: cannot find {given} as a text model, beside the ini or in the working directory"
        )

    def _check_settings(self) -> None:
        for name, lines in self.ini.settings.items():
            if not sections.is_supported(name, lines):
                raise self._unsupported(" ".join([name, *lines]))
            if name in sections.PRUNING and sections.is_on(lines):
                logger.warning(
                    "%s: the embedded decoder ignores [%s], so some translations may differ from Moses's",
                    self.ini.path,
                    name,
                )

    def _check_feature(self, feature: Feature, slot: StandardFeature) -> None:
        arguments = feature.arguments
        if any(arguments.get(key, "0") != "0" for key in _FACTOR_ARGUMENTS):
            raise self._unsupported(f"the factors of {feature.name}")
        for key, value in arguments.items():
            is_off = key in _ARGUMENTS_THAT_MUST_BE_OFF and not sections.is_on([value])
            if key not in (*_KNOWN_ARGUMENTS, *_FACTOR_ARGUMENTS) and not is_off:
                raise self._unsupported(f"{key}={value} in {feature.name}")
        if arguments.get("num-features", str(slot.size)) != str(slot.size):
            raise self._unsupported(f"{feature.name} with {arguments['num-features']} scores")
        model_type = arguments.get("type", "").removeprefix("wbe-").removeprefix("phrase-")
        if slot == REORDERING and model_type.removesuffix("-allff") != "msd-bidirectional-fe":
            raise self._unsupported(f"reordering of type {arguments.get('type')}")
        found = len(self.ini.weights.get(feature.name, ()))
        if found != slot.size and (slot != UNKNOWN_WORD or feature.name in self.ini.weights):
            raise EngineError(f"{self.ini.path}: {feature.name} has {found} weights instead of {slot.size}")

    def _number(
        self, name: str, kind: Callable[[str], Number], default: Number, least: int, most: int = _LARGEST_SETTING
    ) -> Number:
        lines = self.ini.settings.get(name)
        return self._parse(name, " ".join(lines), kind, least, most) if lines else default

    def _parse(
        self, name: str, text: str, kind: Callable[[str], Number], least: int, most: int = _LARGEST_SETTING
    ) -> Number:
        try:
            if least <= (value := kind(text)) <= most:
                return value
        except ValueError:
            pass
        raise EngineError(f"{name} must be a number from {least} to {most}, not {text!r}")

    def _unsupported(self, what: str) -> EngineError:
        return EngineError(f"{self.ini.path}: the embedded decoder does not support {what}; use Moses for this")
