"""mtrain-markup serve"""

import argparse
import logging
import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from mtrain_markup import system
from mtrain_markup.cli import options
from mtrain_markup.errors import InputError

if TYPE_CHECKING:
    from mtrain_markup.server.engines import Pair

logger = logging.getLogger(__name__)

_KEY = "MTRAIN_MARKUP_API_KEY"


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "serve",
        "Offer engines to CAT tools as LibreTranslate, DeepL and Apertium APy, and to people as a page.\n"
        f"A request chooses an engine by its languages. If {_KEY} is set, it must give that key.",
        "mtrain-markup serve en-de de-en --port 5000",
    )
    parser.add_argument(
        "engines", metavar="ENGINE", nargs="+", help="a folder that 'train' wrote, or an outside engine as KIND:WHERE"
    )
    parser.add_argument("--host", default="127.0.0.1", help="beyond loopback, it takes a key (default: 127.0.0.1)")
    parser.add_argument("--port", type=options.port, default=5000, help="0 takes any free one (default: 5000)")
    parser.add_argument("--no-key", action="store_true", help="let anyone who can reach --host use the server")
    parser.add_argument(
        "--threads", type=options.positive, default=2, metavar="N", help="worker processes (default: 2)"
    )
    options.add_strategy(parser, "the engine's", has_outside=True)
    options.add_uncertainty(parser)
    options.add_backend(parser, "the engine's")
    parser.add_argument(
        "--ignore-languages", action="store_true", help="translate a file whose languages are not the engine's"
    )
    approved = options.add_memory(parser)
    for name in ("memory", "terms"):
        approved.add_argument(
            f"--{name}-for",
            nargs=3,
            action="append",
            default=[],
            metavar=("SRC", "TRG", "FILE"),
            help=f"--{name} for one of several engines; repeatable",
        )
    options.add_syntax(parser)
    options.add_protection(parser)
    options.add_several_outside(
        parser,
        "tags are placed less well; repeatable, for other languages",
        "once for each outside engine, in order; a single one may have several",
    )
    return parser


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.cli.offers import offers
    from mtrain_markup.server.engines import Setup
    from mtrain_markup.server.lifecycle import serve
    from mtrain_markup.server.listener import address_of, listen

    key = _key(args)
    setup = Setup(
        offers(args),
        _prepare_worker,
        args.threshold,
        args.syntax,
        dict(args.pattern),
        args.copy_element,
        args.ignore_languages,
    )
    with listen(args.host, args.port, beyond_loopback=bool(key or args.no_key)) as listener:
        serve(setup, listener, args.threads, key, partial(_announce, address_of(listener), key is not None))
    return 0


def _key(args: argparse.Namespace) -> str | None:
    key = os.environ.pop(_KEY, "").strip()  # so that no engine's program inherits it
    if not all("!" <= character <= "~" for character in key):
        raise InputError(f"{_KEY} holds a character that some clients cannot send. Use ASCII without spaces.")
    if key and args.no_key:
        raise InputError(f"{_KEY} is set, but --no-key says that none is needed. Remove one of them.")
    return key or None


def _prepare_worker() -> None:
    system.leave_stopping_to_parent()
    import numpy  # noqa: F401 (only a library that is loaded can be limited)
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)


def _announce(address: str, has_key: bool, pairs: "Sequence[Pair]") -> None:
    access = "with" if has_key else "without"
    logger.info("Serving %s at %s %s a key. Press Ctrl-C to stop.", ", ".join(map(str, pairs)), address, access)
