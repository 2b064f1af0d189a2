"""mtrain-markup restore"""

import argparse
from pathlib import Path

from mtrain_markup.cli import options
from mtrain_markup.cli.commands.prepare import EXAMPLE
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.placement.finishing.finish import Handling


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "restore",
        "Read the output of moses -t -print-alignment-info on standard input, and write finished, tagged text.",
        EXAMPLE,
    )
    parser.add_argument("saved", metavar="FILE", type=Path, help="the file that 'prepare --save' writes")
    options.add_handling(parser)
    options.add_syntax(parser)
    options.add_strict(parser)
    return parser


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.cli.results import Reports, write_results
    from mtrain_markup.compat.prepare_restore import restore

    Reports(args.report).refuse_clashes(args.saved)
    _, results = restore(read_lines(None), args.saved, Handling(args.uncertain, args.threshold), args.syntax)
    return write_results(results, None, Reports(args.report), args.strict)
