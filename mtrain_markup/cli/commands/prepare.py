"""mtrain-markup prepare"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from mtrain_markup.cli import options
from mtrain_markup.cli.conventions import add_conventions
from mtrain_markup.compat.bare_system import Conventions
from mtrain_markup.compat.prepare_restore import SavedSettings, prepare
from mtrain_markup.engines.phrase_based.engine_folder import EngineOptions, read_manifest
from mtrain_markup.engines.phrase_based.preparation import load_preparer, load_strategy
from mtrain_markup.engines.phrase_based.strategies import PLAIN_STRATEGY
from mtrain_markup.errors import InputError
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.formats.output import refuse_replacing, write_line
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.workflows.engine_files import engine_files

EXAMPLE = """mtrain-markup prepare --langs de en --lowercase --xml-input --save tags.jsonl < help.de |
    moses -f moses.ini -xml-input exclusive -t -print-alignment-info |
    mtrain-markup restore tags.jsonl > help.en"""


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "prepare",
        "Turn tagged text on standard input into Moses's input: tokenized, escaped, its tags masked or stripped.\n"
        "What was removed goes to a file, from which 'restore' puts it back.",
        EXAMPLE,
    )
    parser.add_argument("--save", required=True, type=Path, metavar="FILE", help="the file for 'restore'")
    parser.add_argument("--langs", nargs=2, metavar=("SRC", "TRG"), help="needed unless --engine is a folder")
    parser.add_argument(
        "--engine", type=Path, metavar="ENGINE", help="prepare for this folder that 'train' wrote, or this moses.ini"
    )
    parser.add_argument(
        "--xml-input",
        action="store_true",
        help="write forced translations and zones, for moses -xml-input exclusive; --force-masks implies it",
    )
    options.add_strategy(parser, f"the engine's, or {PLAIN_STRATEGY}")
    options.add_encoding(parser)
    add_conventions(parser)
    options.add_syntax(parser)
    options.add_protection(parser)
    return parser


def run(args: argparse.Namespace) -> int:
    conventions = Conventions(args.lowercase, args.truecase_model, args.split_hyphens)
    folder = args.engine if args.engine and not args.engine.is_file() else None
    chosen = _options(args, folder, conventions)
    strategy = load_strategy(folder, chosen.strategy, Handling(), chosen.force_masks)
    preparer = (
        load_preparer(folder, chosen, strategy) if folder else conventions.preparer(chosen, strategy, args.engine)
    )
    engine = folder and str(folder.resolve())
    settings = SavedSettings(chosen.target_language, chosen.strategy, chosen.force_masks, engine, chosen.syntaxes)
    refuse_replacing([("-o", None), ("--save", args.save)], engine_files(args.engine, args.truecase_model))
    lines = read_lines(None, options.encoding(args))
    for line in prepare(lines, preparer, settings, args.save, args.xml_input or bool(args.force_masks)):
        write_line(sys.stdout.buffer, line)
    return 0


def _options(args: argparse.Namespace, folder: Path | None, conventions: Conventions) -> EngineOptions:
    if folder:
        known = read_manifest(folder)
        if conventions != Conventions() or args.langs not in (None, [known.source_language, known.target_language]):
            raise InputError(f"{folder} knows its languages, case and hyphens. Leave out the options for them.")
    elif args.langs:
        known = EngineOptions(args.langs[0], args.langs[1], PLAIN_STRATEGY)
    else:
        raise InputError("Name the languages, as in --langs de en, or an engine folder with --engine.")
    return replace(
        known,
        strategy=args.strategy or known.strategy,
        force_masks=known.force_masks if args.force_masks is None else args.force_masks,
        patterns={**known.patterns, **dict(args.pattern)},
        copy_elements=(*known.copy_elements, *args.copy_element),
        syntaxes=tuple(sorted({*known.syntaxes, *args.syntax})),
    )
