"""mtrain-markup inject"""

import argparse
import sys
from pathlib import Path

from mtrain_markup.cli import options
from mtrain_markup.cli.console import Bars


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "inject",
        "Put random tags into a parallel corpus, paired, nested and self-closing, around words that\n"
        "translate each other. The words are aligned on the corpus itself, so give it all at once.",
        "mtrain-markup inject data/europarl de en -o data/euromarkup",
    )
    options.add_corpus(parser)
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="PREFIX", help="write PREFIX.SRC and PREFIX.TRG"
    )
    parser.add_argument(
        "--reordered",
        type=float,
        default=0.5,
        metavar="SHARE",
        help="the share of tags, from 0 to 1, around which words change order (default: 0.5)",
    )
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="the same seed gives the same tags")
    parser.add_argument("--threads", type=options.positive, metavar="N", help="default: every core")
    options.add_encodings(parser, "source", "target")
    return parser


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.formats.corpus import open_corpus
    from mtrain_markup.workflows.inject import inject

    languages = args.source_language, args.target_language
    summary = inject(
        open_corpus(args.corpus, *languages, options.encodings(args).of_corpus()),
        languages,
        args.output,
        reordered=args.reordered,
        seed=args.seed,
        threads=args.threads,
        progress=Bars(),
    )
    print(
        f"Tagged {summary.tagged_segments} of {summary.segments} segments with {summary.elements} elements: "
        f"{summary.elements - summary.self_closing} pairs and {summary.self_closing} self-closing tags; "
        f"{summary.nested / summary.elements:.0%} nested, {summary.reordered / summary.elements:.0%} at reorderings.",
        file=sys.stderr,
    )
    return 0
