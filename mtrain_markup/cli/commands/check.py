"""mtrain-markup check"""

import argparse
from pathlib import Path

import mtrain_markup
from mtrain_markup.cli import options
from mtrain_markup.markup.checking.kinds import ERRORS, WARNINGS
from mtrain_markup.markup.syntaxes import OPTIONAL

PROBLEMS_FOUND = 3


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "check",
        "Find damaged tags and placeholders in anyone's translation. The exit status is 3 if there is an error.\n"
        "Give two files with one segment a line, or any number of XLIFF and TMX files.",
        "mtrain-markup check help.en help.de\n  mtrain-markup check locales/*.xlf --ignore empty --html review.html",
    )
    parser.usage = "%(prog)s SOURCE TARGET | FILE... [options]"
    parser.epilog = f"{_listing('errors', ERRORS)}\n\n{_listing('warnings', WARNINGS)}\n\n{parser.epilog}"
    parser.add_argument("files", metavar="FILE", type=Path, nargs="+", help="a source and a target, or bilingual files")
    parser.add_argument("--langs", nargs=2, metavar=("SRC", "TRG"), help="chooses two of a TMX file's languages")
    parser.add_argument("--strict", action="store_true", help="exit with 3 for a warning too")
    parser.add_argument(
        "--ignore",
        action="extend",
        default=[],
        type=lambda text: text.replace(",", " ").split(),
        metavar="KIND",
        help="switch off these kinds of problem, as in spacing,empty; repeatable",
    )
    parser.add_argument("--syntax", action="append", default=[], choices=OPTIONAL, help="also read this; repeatable")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write each segment and its problems as JSON lines")
    options.add_protection(parser)
    options.add_encodings(parser, "source", "target")
    return parser


def _listing(title: str, kinds: dict[str, str]) -> str:
    return "\n".join([f"{title}:", *(f"  {kind:22}{meaning}" for kind, meaning in kinds.items())])


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.cli.results import refuse_clashes, write_problems

    refuse_clashes(args.report, *args.files)
    segments = mtrain_markup.check_files(
        *args.files,
        languages=(args.langs[0], args.langs[1]) if args.langs else None,
        syntaxes=args.syntax,
        patterns=dict(args.pattern),
        copy_elements=args.copy_element,
        ignore=args.ignore,
        encoding=options.encodings(args),
    )
    counts = write_problems(segments, args.report)
    return PROBLEMS_FOUND if counts["error"] or (args.strict and counts["warning"]) else 0
