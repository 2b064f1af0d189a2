"""mtrain-markup grade"""

import argparse
import json
import logging
import sys
from pathlib import Path

from mtrain_markup.cli import options
from mtrain_markup.cli.tables import format_table
from mtrain_markup.errors import InputError
from mtrain_markup.evaluation.grading import GRADES, UNGRADED, export_sheet, tally_sheet

logger = logging.getLogger(__name__)

_INSTRUCTIONS = "\n".join(f"  {grade:12}{meaning}" for grade, meaning in GRADES.items())


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "grade",
        f"Have people grade the tags of a comparison in a spreadsheet:\n{_INSTRUCTIONS}",
        "mtrain-markup grade export comparison -o sheet.csv\n  mtrain-markup grade tally comparison sheet.csv",
    )
    actions = parser.add_subparsers(dest="action", required=True, prog=parser.prog)
    export = actions.add_parser("export", help="write a blinded, shuffled sheet", allow_abbrev=False)
    tally = actions.add_parser("tally", help="count a filled sheet's grades by strategy", allow_abbrev=False)
    for action in (export, tally):
        action.add_argument("folder", type=Path, metavar="DIR", help="a folder that 'compare' wrote")
    export.add_argument("-o", "--output", required=True, type=Path, metavar="SHEET", help="a new CSV file")
    export.add_argument(
        "--segments", type=options.positive, default=200, metavar="N", help="how many to sample (default: 200)"
    )
    export.add_argument("--seed", type=int, default=1, metavar="N", help="of the sample and its order")
    tally.add_argument("sheet", type=Path, metavar="SHEET", help="the filled sheet, saved as CSV")
    tally.add_argument("--json", action="store_true", help="print one JSON object instead of the table")
    return parser


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.workflows.comparison_folder import read_comparison

    comparison = read_comparison(args.folder)

    if args.action == "export":
        if args.output.is_file():
            raise InputError(f"{args.output} exists, and may hold someone's grades. Choose another name.")
        rows = export_sheet(comparison, args.output, args.segments, args.seed)
        print(f"Wrote {rows} rows to {args.output}. In each, grade the tag in double brackets:", file=sys.stderr)
        print(_INSTRUCTIONS, file=sys.stderr)
        return 0

    counts = tally_sheet(comparison, args.sheet)
    columns = [*GRADES, UNGRADED, "tags"]
    if any(row[UNGRADED] for row in counts.values()):
        logger.warning("Some tags have no grade, so the strategies are not graded on the same tags.")
    else:
        columns.remove(UNGRADED)
    table = [["strategy", *columns], *([name, *(str(row[key]) for key in columns)] for name, row in counts.items())]
    print(json.dumps(counts, indent=2) if args.json else format_table(table))
    return 0
