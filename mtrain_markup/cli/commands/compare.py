"""mtrain-markup compare"""

import argparse
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from mtrain_markup.cli import options
from mtrain_markup.cli.console import Bars
from mtrain_markup.cli.tables import format_table
from mtrain_markup.engines import outside
from mtrain_markup.engines.outside.kinds import FORMS, is_outside
from mtrain_markup.engines.phrase_based.engine_folder import EngineOptions
from mtrain_markup.engines.phrase_based.strategies import STRATEGIES
from mtrain_markup.errors import InputError
from mtrain_markup.evaluation.comparison import COMPARED

_SHOWN = ("bleu", "tags_kept", "well_formed", "span_match", "reachable_span_match")


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "compare",
        "Train what the strategies need, translate a test set with each, and write a report.\n"
        "Run again, an interrupted comparison resumes.",
        "mtrain-markup compare corpora/sample de en --test 100 --tune 100 -o comparison",
    )
    options.add_corpus(parser)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="DIR", help="the folder to write")
    parser.add_argument("--force", action="store_true", help="start afresh, replacing a comparison there")
    for flag, verb in (("--test", "score"), ("--tune", "tune the engines")):
        parser.add_argument(
            flag,
            required=flag == "--test",
            type=options.count_or_prefix,
            metavar="N|PREFIX",
            help=f"{verb} on N pairs held out of the corpus, or on another corpus",
        )
    parser.add_argument(
        "--strategies",
        nargs="+",
        choices=list(dict.fromkeys([*STRATEGIES, *outside.STRATEGIES])),
        default=[],
        metavar="S",
        help=f"some of {', '.join(STRATEGIES)}; for an outside engine {', '.join(outside.STRATEGIES)} (default: all)",
    )
    parser.add_argument("--no-repair", action="store_true", help="score the paper's raw placement")
    options.add_backend(parser, "embedded")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="of the split, the training and the bootstrap")
    parser.add_argument("--threads", type=options.positive, metavar="N", help="default: every core")
    options.add_encodings(parser, "source", "target", "test-source", "test-target", "tune-source", "tune-target")
    options.add_syntax(parser)
    options.add_protection(parser)
    group = options.add_outside(parser, "one is trained on the corpus")
    group.add_argument("--engine", metavar="KIND:WHERE", help="compare the strategies on this engine, and train none")
    group.add_argument("--no-model", action="store_true", help="place the tags as 'translate' does without --model")
    return parser


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.formats.corpus import Corpus, open_corpus
    from mtrain_markup.formats.output import refuse_replacing
    from mtrain_markup.workflows.compare import compare, compare_outside, split_corpus
    from mtrain_markup.workflows.comparison_folder import REPORT

    _refuse_clashes(args)
    engine_options = EngineOptions(
        args.source_language,
        args.target_language,
        backend=args.backend or "embedded",
        patterns=dict(args.pattern),
        copy_elements=tuple(args.copy_element),
        syntaxes=tuple(sorted(set(args.syntax))),
        seed=args.seed,
    )

    def opened(location: Path, role: str = "") -> Corpus:
        encodings = options.encodings(args).of_corpus(role)
        return open_corpus(location, args.source_language, args.target_language, encodings, args.syntax)

    corpus = opened(args.corpus)
    test = opened(args.test, "test-") if isinstance(args.test, Path) else args.test
    tune = opened(args.tune, "tune-") if isinstance(args.tune, Path) else args.tune
    if args.force and args.output.is_dir():  # it removes the earlier comparison's files, its test set among them
        files = [file for each in (corpus, test, tune) if isinstance(each, Corpus) for file in each.files]
        for path in args.output.iterdir():
            refuse_replacing([("-o", path)], files)
    if args.engine:
        model = args.model or not args.no_model
        comparing = partial(compare_outside, engine=args.engine, engine_options=dict(args.engine_option), model=model)
    else:
        comparing = partial(compare, repair=not args.no_repair)
    results = comparing(
        split_corpus(corpus, test, tune, args.seed),
        engine_options,
        args.output,
        strategies=args.strategies,
        threads=args.threads,
        force=args.force,
        progress=Bars(),
    )
    print(_summary(results["strategies"]))
    print(f"Done. Open {args.output / REPORT} for intervals, breakdowns and examples.", file=sys.stderr)
    return 0


def _refuse_clashes(args: argparse.Namespace) -> None:
    if not args.engine:
        if args.model or args.no_model or args.engine_option:
            raise InputError("--model, --no-model and --engine-option are for an outside engine. Add --engine.")
    elif not is_outside(args.engine):
        raise InputError(f"--engine takes an outside engine: {FORMS}. Without it, phrase-based engines are trained.")
    elif args.tune or args.backend or args.no_repair:
        raise InputError("--tune, --backend and --no-repair are for a phrase-based engine. Leave them out.")
    elif args.model and args.no_model:
        raise InputError("Give --model or --no-model, not both.")


def _summary(strategies: Mapping[str, Any]) -> str:
    rows = [[name, *(COMPARED[figure].format(row[figure]) for figure in _SHOWN)] for name, row in strategies.items()]
    return format_table([["strategy", *(COMPARED[figure].title for figure in _SHOWN)], *rows])
