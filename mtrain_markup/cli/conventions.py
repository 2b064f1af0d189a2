"""Arguments that describe a Moses system that was trained elsewhere."""

import argparse
from pathlib import Path


def add_conventions(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "your own Moses system",
        "How its training text was prepared. By default, its phrase table tells, if that is text.",
    )
    group.add_argument("--lowercase", action=argparse.BooleanOptionalAction, help="it reads lower case")
    group.add_argument("--truecase-model", type=Path, metavar="FILE", help="the source side's, as Moses writes it")
    group.add_argument("--split-hyphens", action=argparse.BooleanOptionalAction, help="it reads E-Mail as E @-@ Mail")
