"""mtrain-markup train"""

import argparse
import sys
from pathlib import Path
from typing import get_args

import mtrain_markup
from mtrain_markup import system
from mtrain_markup.cli import options
from mtrain_markup.cli.console import Bars
from mtrain_markup.engines.phrase_based.engine_folder import Casing
from mtrain_markup.engines.phrase_based.strategies import DEFAULT_STRATEGY


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "train",
        "Train a phrase-based engine on a parallel corpus, tagged or not.\n"
        "Each masking strategy needs an engine of its own. Run again, an interrupted training resumes.",
        "mtrain-markup train data/train de en --tune data/tune -o engine",
    )
    options.add_corpus(parser)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="ENGINE", help="the folder to write")
    parser.add_argument("--force", action="store_true", help="replace an engine there, once the new one is complete")
    parser.add_argument(
        "--tune",
        type=options.count_or_prefix,
        metavar="N|PREFIX",
        help="tune the weights on N pairs held out of the corpus, or on a second corpus; 1000 pairs suffice",
    )
    parser.add_argument(
        "--no-memory", action="store_true", help="keep no copy of the corpus, and so no translation memory"
    )
    options.add_strategy(parser, DEFAULT_STRATEGY)
    options.add_backend(parser, "embedded")
    options.add_encodings(parser, "source", "target", "tune-source", "tune-target")
    options.add_syntax(parser)
    options.add_protection(parser)
    model = parser.add_argument_group("model")
    model.add_argument("--casing", choices=get_args(Casing), default="truecasing", help="default: truecasing")
    model.add_argument(
        "--split-compounds",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="from German, divide rare nouns and try other endings on unseen words; on by default",
    )
    model.add_argument("--order", type=int, default=5, metavar="N", help="of the language model, 2 to 6 (default: 5)")
    model.add_argument("--min-tokens", type=int, default=1, metavar="N", help="drop shorter sentences (default: 1)")
    model.add_argument("--max-tokens", type=int, default=80, metavar="N", help="drop longer sentences (default: 80)")
    model.add_argument("--seed", type=int, default=1, metavar="N", help="the same seed gives the same engine")
    model.add_argument(
        "--compact-only", action="store_true", help="keep only Moses's compact tables, which only Moses reads"
    )
    machine = parser.add_argument_group("machine")
    machine.add_argument("--threads", type=options.positive, metavar="N", help="default: every core")
    machine.add_argument(
        "--memory", type=options.positive, default=2048, metavar="MB", help="sort on disk beyond this (default: 2048)"
    )
    machine.add_argument("--temp-dir", type=Path, metavar="DIR", help="for work files (default: beside the engine)")
    return parser


def run(args: argparse.Namespace) -> int:
    mtrain_markup.train(
        args.corpus,
        args.source_language,
        args.target_language,
        args.output,
        strategy=args.strategy or DEFAULT_STRATEGY,
        tune=args.tune,
        backend=args.backend or "embedded",
        casing=args.casing,
        split_compounds=args.split_compounds,
        order=args.order,
        min_tokens=args.min_tokens,
        max_tokens=args.max_tokens,
        force_masks=bool(args.force_masks),
        patterns=dict(args.pattern),
        copy_elements=args.copy_element,
        syntaxes=args.syntax,
        compact_only=args.compact_only,
        keep_memory=not args.no_memory,
        seed=args.seed,
        threads=args.threads,
        memory_mb=args.memory,
        temp_dir=args.temp_dir,
        encoding=args.encoding,
        source_encoding=args.source_encoding,
        target_encoding=args.target_encoding,
        tune_source_encoding=args.tune_source_encoding,
        tune_target_encoding=args.tune_target_encoding,
        force=args.force,
        progress=Bars(),
    )
    print(f"Done. Translate with: mtrain-markup translate {system.shell_word(args.output)}", file=sys.stderr)
    return 0
