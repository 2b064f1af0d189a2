"""From the command line of `serve` to its engines: which languages, model and options each one gets."""

import argparse
import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import mtrain_markup
from mtrain_markup.engines.outside.kinds import KINDS, is_outside
from mtrain_markup.engines.phrase_based import engine_folder
from mtrain_markup.errors import InputError
from mtrain_markup.placement.model import PlacementModel
from mtrain_markup.server.engines import Offer
from mtrain_markup.text.languages import closeness
from mtrain_markup.workflows.transfer_choices import model_folder

logger = logging.getLogger(__name__)

Languages = tuple[str, str]

_TOTAL_CONCURRENCY = "8"  # more than one request takes, so that a slow one leaves room for others


def offers(args: argparse.Namespace) -> list[Offer]:
    load = partial(
        mtrain_markup.load,
        strategy=args.strategy,
        uncertain=args.uncertain,
        threshold=args.threshold,
        patterns=dict(args.pattern),
        copy_elements=args.copy_element,
        syntaxes=args.syntax,
    )
    outside = [engine for engine in args.engines if is_outside(engine)]
    if args.engine_option and not outside:
        raise InputError("--engine-option is for an outside engine, such as command:PROGRAM. Leave it out.")
    models = {folder: PlacementModel.load(model_folder(folder)).languages for folder in args.model}
    found = []
    for folder in (Path(engine) for engine in args.engines if engine not in outside):
        trained = engine_folder.read_manifest(folder)
        own = folder if engine_folder.has_placement_model(trained.strategy) else None
        model = _model_for((trained.source_language, trained.target_language), models) or own
        found.append(Offer(partial(load, folder, backend=args.backend, force_masks=args.force_masks), model))
    for engine, languages in _with_languages(outside, [(source, target) for source, target in args.langs]):
        model = _model_for(languages, models)
        if not model and not args.strategy:
            logger.warning("Without a --model for %s to %s, tags may stand around the wrong words.", *languages)
        options = _options_for(engine, outside, dict(args.engine_option))
        found.append(Offer(partial(load, engine, languages=languages, model=model, engine_options=options), model))
    for folder in models.keys() - {offer.model for offer in found}:
        pair = " to ".join(models[folder])
        raise InputError(f"{folder} places tags from {pair}, and no engine needs that. Leave it out, or check --langs.")
    return found


def _with_languages(engines: Sequence[str], pairs: Sequence[Languages]) -> list[tuple[str, Languages]]:
    if len(engines) == 1 and pairs:
        return [(engines[0], pair) for pair in pairs]
    if pairs and not engines:
        raise InputError("An engine's folder knows its languages. --langs is for an outside engine; leave it out.")
    if len(engines) != len(pairs):
        raise InputError("Each outside engine needs its languages. Give --langs SRC TRG once for each, in their order.")
    return list(zip(engines, pairs, strict=True))


def _model_for(languages: Languages, models: dict[Path, Languages]) -> Path | None:
    fits = {folder: min(map(closeness, languages, own)) for folder, own in models.items()}
    return max((folder for folder in fits if fits[folder]), key=fits.__getitem__, default=None)


def _options_for(engine: str, engines: Sequence[str], given: dict[str, str]) -> dict[str, str]:
    """All but those that only another engine's kind has."""
    foreign = {name for other in engines for name in _options_of(other)} - set(_options_of(engine))
    defaults = {} if "concurrency" in given else {"total-concurrency": _TOTAL_CONCURRENCY}
    return defaults | {name: value for name, value in given.items() if name not in foreign}


def _options_of(engine: str) -> tuple[str, ...]:
    kind = KINDS.get(engine.partition(":")[0].lower())
    return kind.options if kind else ()
