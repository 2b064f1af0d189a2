"""mtrain-markup review"""

import argparse
import logging
import secrets
from pathlib import Path

import mtrain_markup
from mtrain_markup.cli import options

logger = logging.getLogger(__name__)


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "review",
        "See the errors and the doubtful tags in a browser, correct them there, and save. It needs no engine.\n"
        f"{options.TRANSLATED_FILES}\nWithout files, it opens the whole project.",
        "mtrain-markup review\n  mtrain-markup review help.en.md help.de.md --model engine",
    )
    parser.usage = "%(prog)s [SOURCE TARGET | FILE] [options]"
    parser.add_argument(
        "files", metavar="FILE", type=Path, nargs="*", help="a source and a target, or a bilingual file"
    )
    parser.add_argument("--port", type=options.port, default=0, metavar="N", help="default: any free one")
    options.add_model(parser)
    options.add_format(parser)
    options.add_syntax(parser)
    options.add_protection(parser)
    options.add_encodings(parser, "source", "target")
    return parser


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.server.listener import address_of, listen
    from mtrain_markup.server.review_server import serve_review

    languages, token = options.languages(args), secrets.token_urlsafe(24)
    tagger = mtrain_markup.Tagger(args.model, languages=languages) if args.model else None
    with listen("127.0.0.1", args.port, beyond_loopback=False, flags="--port") as listener:
        review = mtrain_markup.Review(
            *args.files,
            languages=languages,
            syntaxes={*args.syntax, *(tagger.syntaxes if tagger else ())},
            patterns=dict(args.pattern),
            copy_elements=args.copy_element,
            open_tagger=(lambda: tagger) if tagger else None,
            format=args.format,
            encoding=options.encodings(args),
        )
        address = f"{address_of(listener)}#{token}"  # A browser sends what follows # to no server.
        serve_review(
            review, listener, token, lambda: logger.info("Open %s and press Ctrl-C when you are done.", address)
        )
    return 0
