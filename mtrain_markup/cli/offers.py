"""From the command line of `serve` to its engines: the languages, model, memories and terms that each one gets."""

import argparse
import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import mtrain_markup
from mtrain_markup.cli.engine_choices import closest, options_for
from mtrain_markup.engines.outside.kinds import is_outside
from mtrain_markup.engines.phrase_based import engine_folder
from mtrain_markup.errors import InputError
from mtrain_markup.placement.model import PlacementModel
from mtrain_markup.server.engines import Offer
from mtrain_markup.text.languages import closeness
from mtrain_markup.workflows.placers import model_folder

logger = logging.getLogger(__name__)

Languages = tuple[str, str]

_TOTAL_CONCURRENCY = "8"  # more than one request takes, so that a slow one leaves room for others


class _Engine(NamedTuple):
    """`choices` are the arguments of `load` that only this engine gets."""

    where: str
    languages: Languages
    model: Path | None
    choices: dict[str, Any]


def offers(args: argparse.Namespace) -> list[Offer]:
    load = partial(
        mtrain_markup.load,
        strategy=args.strategy,
        uncertain=args.uncertain,
        threshold=args.threshold,
        patterns=dict(args.pattern),
        copy_elements=args.copy_element,
        syntaxes=args.syntax,
        own_memory=not args.no_memory,
    )
    engines = _engines(args)
    pairs = [engine.languages for engine in engines]
    memories = _files_by_pair("--memory", args.memory, args.memory_for, pairs)
    termbases = _files_by_pair("--terms", [args.terms] if args.terms else [], args.terms_for, pairs)
    found = []
    for where, languages, model, choices in engines:
        if len(termbases[languages]) > 1:
            raise InputError(f"{' to '.join(languages)} has several files of terms. Merge them, or leave one out.")
        terms = next(iter(termbases[languages]), None)
        found.append(Offer(partial(load, where, memories=memories[languages], terms=terms, **choices), model, terms))
    return found


def _engines(args: argparse.Namespace) -> list[_Engine]:
    outside = [engine for engine in args.engines if is_outside(engine)]
    if args.engine_option and not outside:
        raise InputError("--engine-option is for an outside engine, such as command:PROGRAM. Leave it out.")
    models = {folder: PlacementModel.load(model_folder(folder)).languages for folder in args.model}
    found = []
    for folder in (engine for engine in args.engines if engine not in outside):
        trained = engine_folder.read_manifest(Path(folder))
        languages = trained.source_language, trained.target_language
        own = Path(folder) if engine_folder.has_placement_model(trained.strategy) else None
        choices = {"backend": args.backend, "force_masks": args.force_masks}
        found.append(_Engine(folder, languages, closest(models, languages) or own, choices))
    for engine, languages in _with_languages(outside, [(source, target) for source, target in args.langs]):
        model = closest(models, languages)
        if not model and not args.strategy:
            logger.info("A --model for %s to %s would place tags better.", *languages)
        given = dict(args.engine_option)
        options = ({} if "concurrency" in given else {"total-concurrency": _TOTAL_CONCURRENCY}) | options_for(
            engine, outside, given
        )
        choices = {"languages": languages, "model": model, "engine_options": options}
        found.append(_Engine(engine, languages, model, choices))
    for folder in models.keys() - {engine.model for engine in found}:
        pair = " to ".join(models[folder])
        raise InputError(f"{folder} places tags from {pair}, and no engine needs that. Leave it out, or check --langs.")
    return found


def _files_by_pair(
    flag: str, plain: Sequence[Path], named: Sequence[Sequence[str]], pairs: Sequence[Languages]
) -> dict[Languages, list[Path]]:
    """A file need not say its languages, so it never goes to several engines unasked."""
    files = {pair: list(plain) for pair in pairs}
    if plain and len(files) > 1:
        example = f"{flag}-for {' '.join(pairs[0])} {plain[0]}"
        raise InputError(f"There are several engines. Say which of them {plain[0]} is for, as in {example}.")
    for source, target, file in named:
        fits = {pair: min(map(closeness, (source, target), pair)) for pair in files}
        if not (best := max(fits.values())):
            listed = ", ".join(" to ".join(pair) for pair in files)
            raise InputError(f"{file} is for {source} to {target}, but the engines translate from {listed}.")
        for pair in files:
            files[pair] += [Path(file)] if fits[pair] == best else []
    return files


def _with_languages(engines: Sequence[str], pairs: Sequence[Languages]) -> list[tuple[str, Languages]]:
    if len(engines) == 1 and pairs:
        return [(engines[0], pair) for pair in pairs]
    if pairs and not engines:
        raise InputError("An engine's folder knows its languages. --langs is for an outside engine; leave it out.")
    if len(engines) != len(pairs):
        raise InputError("Each outside engine needs its languages. Give --langs SRC TRG once for each, in their order.")
    return list(zip(engines, pairs, strict=True))
