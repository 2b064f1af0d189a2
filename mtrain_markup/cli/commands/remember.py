"""mtrain-markup remember"""

import argparse
import logging
from pathlib import Path

import mtrain_markup
from mtrain_markup.cli import options
from mtrain_markup.cli.console import Bars

logger = logging.getLogger(__name__)


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "remember",
        "Add reviewed translations to an engine's memory, without training. The newest translation of a source wins.\n"
        "The engine may be in use meanwhile. If this is interrupted, run it again.",
        "mtrain-markup remember engine reviewed.xlf\n  mtrain-markup remember client.sqlite client.tmx --langs en de",
    )
    parser.add_argument(
        "engine", metavar="ENGINE", type=Path, help="a folder that 'train' wrote; or a file *.sqlite, for --memory"
    )
    parser.add_argument("corpus", metavar="CORPUS", type=Path, nargs="+", help="anything that 'train' reads")
    parser.add_argument("--langs", nargs=2, metavar=("SRC", "TRG"), help="of a new file *.sqlite")
    parser.add_argument(
        "--unreviewed", action="store_true", help="also add translations that the file marks as awaiting review"
    )
    options.add_syntax(parser)
    options.add_encodings(parser, "source", "target")
    return parser


def run(args: argparse.Namespace) -> int:
    summary = mtrain_markup.remember(
        args.engine,
        args.corpus,
        languages=options.languages(args),
        syntaxes=args.syntax,
        unreviewed=args.unreviewed,
        encoding=options.encodings(args),
        progress=Bars(),
    )
    logger.info("Pairs: %d new, %d with another translation, %d known.", summary.new, summary.changed, summary.known)
    if summary.unreviewed:
        logger.warning("Passed over %d that are marked as awaiting review; --unreviewed adds them.", summary.unreviewed)
    if summary.unusable:
        logger.info("Passed over %d with an empty side, or past the limits.", summary.unusable)
    return 0
