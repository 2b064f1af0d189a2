"""The one path from a segment to the engine's words and back, for training and translation alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mtrain_markup.engines.phrase_based.base import Forced, Request
from mtrain_markup.engines.phrase_based.engine_folder import (
    PLACEMENT,
    RECASING_MODEL,
    SOURCE_CASINGS,
    SOURCE_COUNTS,
    TARGET_CASINGS,
    EngineOptions,
    has_placement_model,
    read_manifest,
)
from mtrain_markup.engines.phrase_based.recasing import Recaser
from mtrain_markup.engines.phrase_based.request import PreparedRequest
from mtrain_markup.engines.phrase_based.strategies import STRATEGIES, strategy_named
from mtrain_markup.engines.phrase_based.strategies.base import Strategy
from mtrain_markup.engines.phrase_based.strategies.learned import LearnedReinsertion
from mtrain_markup.engines.phrase_based.target_text import TargetWriter
from mtrain_markup.errors import InputError
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.model import PlacementModel
from mtrain_markup.text.casing import Casings, lowercase, words_in_capitals
from mtrain_markup.text.german import Respeller
from mtrain_markup.text.tokenizing import Tokenizer
from mtrain_markup.text.tokens import Tokenized


@dataclass(frozen=True)
class Preparer:
    """Tokenizes, encodes and cases one side's segments. With neither `truecaser` nor `lower`, case is kept."""

    tokenizer: Tokenizer
    strategy: Strategy
    truecaser: Casings | None = None
    lower: bool = False
    respeller: Respeller | None = None

    def prepare(self, segment: Segment) -> tuple[Tokenized, PreparedRequest]:
        source = self.tokenizer.tokenize(segment)
        if self.respeller:
            source = self.respeller.tokens(source)
        prepared = self.strategy.request_for(source)
        words = prepared.request.words
        # A single word in capitals may be a name that the engine knows so.
        words = tuple(self.case(lowercase(words) if len(words_in_capitals(source)) > 1 else words))
        forced = tuple(Forced(start, end, words[start:end]) for start, end, _ in prepared.request.forced)
        request = Request(words, forced, prepared.request.zones)
        return source, PreparedRequest(request, prepared.token_positions, prepared.tag_positions)

    def case(self, words: Sequence[str]) -> Sequence[str]:
        if self.truecaser is not None:
            return self.truecaser.truecase(words)
        return lowercase(words) if self.lower else words


def load_strategy(folder: Path | None, name: str, handling: Handling, force_masks: bool) -> Strategy:
    """A strategy that the engine in `folder` can serve; without a folder, one that any decoder can."""
    chosen = strategy_named(name)
    trained = strategy_named(read_manifest(folder).strategy) if folder else None
    served = [
        each.name
        for each in STRATEGIES.values()
        if (not trained or each.masks == trained.masks) and (each is trained or not has_placement_model(each.name))
    ]
    if name not in served:
        subject = f"{folder} was trained for {trained.name} and" if trained else "A bare Moses system"
        raise InputError(
            f"{subject} cannot translate with {name}. "
            f"Choose one of: {', '.join(served)}; or train an engine with --strategy {name}."
        )
    if folder and has_placement_model(name):
        return LearnedReinsertion(handling, force_masks, PlacementModel.load(folder / PLACEMENT))
    return chosen(handling, force_masks)


def load_preparer(folder: Path, options: EngineOptions, strategy: Strategy, *, target: bool = False) -> Preparer:
    """The preparer of an engine's source side, or of its target side."""
    casings = Casings.load(folder / (TARGET_CASINGS if target else SOURCE_CASINGS))
    language = options.target_language if target else options.source_language
    counts = folder / SOURCE_COUNTS
    protection = Protection(options.patterns, options.copy_elements, strategy.copied_labels)
    return Preparer(
        Tokenizer(language, protection, casings, standard_code=options.standard_codes),
        strategy,
        truecaser=casings if options.casing == "truecasing" else None,
        lower=options.casing == "recasing" or not target,
        respeller=Respeller.load(counts, casings) if counts.exists() and not target else None,
    )


def load_target_writer(folder: Path, options: EngineOptions) -> TargetWriter:
    casings = Casings.load(folder / TARGET_CASINGS)
    recase = Recaser(casings, folder / RECASING_MODEL).recase if options.casing == "recasing" else None
    return TargetWriter(options.target_language, casings, recase)
