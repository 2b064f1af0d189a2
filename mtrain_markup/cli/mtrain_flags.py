"""What the `mtrain` and `mtrans` commands share."""

import argparse
import logging
import re
import sys
from typing import Any

from mtrain_markup.cli import options
from mtrain_markup.compat.mtrain import XML_INPUTS
from mtrain_markup.engines.phrase_based.backends import BACKENDS
from mtrain_markup.errors import InputError

_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
_NEMATUS_FLAG = re.compile(
    r"--(?:nematus|bpe|device|preallocate|validation_|save_freq|external_validation|max_epochs|max_updates"
    r"|hidden_size|embedding_size|adjust_dictionary|beam_size|keep_temp_files)[\w-]*"
)


class _Parser(argparse.ArgumentParser):
    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        _refuse_nematus(sys.argv[1:] if args is None else args)
        return super().parse_known_args(args, namespace)


def new_parser(command: str, description: str, example: str) -> argparse.ArgumentParser:
    parser = options.new_parser(command, description, example, _Parser)
    parser.allow_abbrev = True  # old command lines may rely on it
    return parser


def add_shared(parser: argparse.ArgumentParser, default_backend: str) -> None:
    parser.add_argument(
        "--xml_input", choices=XML_INPUTS, help="strip-reinsert is hybrid reinsertion, and mask is alignment masking"
    )
    parser.add_argument("--backend", choices=BACKENDS, help=f"default: {default_backend}")
    parser.add_argument("--logging", type=str.upper, choices=_LEVELS, default="INFO", help="default: INFO")


def set_logging(args: argparse.Namespace) -> None:
    logging.getLogger("mtrain_markup").setLevel(args.logging)


def _refuse_nematus(argv: list[str]) -> None:
    for previous, argument in zip(["", *argv], argv, strict=False):
        flag = _NEMATUS_FLAG.match(argument)
        if flag or "--backend=nematus" in (argument.lower(), f"{previous}={argument}".lower()):
            raise InputError(
                f"{flag[0] if flag else '--backend nematus'} is for mtrain's Nematus back end, which is not supported: "
                "engines here are phrase-based. Leave it out, or use mtrain itself for a neural engine."
            )
