"""mtrain-markup train-transfer"""

import shlex
import sys
from pathlib import Path

from mtrain_markup.cli import options
from mtrain_markup.cli.console import Bars
from mtrain_markup.placement.methods import LEARNED, METHODS
from mtrain_markup.workflows.train_transfer import train_transfer


def run(argv: list[str]) -> int:
    parser = options.new_parser(
        "train-transfer",
        "Learn from a corpus or translation memory which words translate each other, and from its tagged pairs\n"
        "how its translators place tags. The model serves 'transfer' from SRC to TRG.",
        "mtrain-markup train-transfer memory.tmx en de -o model",
    )
    options.add_corpus(parser)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="MODEL", help="the folder to write")
    parser.add_argument("--force", action="store_true", help="replace a model there, once the new one is complete")
    parser.add_argument(
        "--method",
        choices=METHODS,
        default=LEARNED,
        help="the model's default method; all but learned (the default) only align words, which is quicker",
    )
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="the same seed gives the same model")
    parser.add_argument("--threads", type=options.positive, metavar="N", help="default: every core")
    options.add_encoding(parser)
    args = parser.parse_args(argv)
    summary = train_transfer(
        args.corpus,
        args.source_language,
        args.target_language,
        args.output,
        method=args.method,
        seed=args.seed,
        threads=args.threads,
        encoding=args.encoding,
        force=args.force,
        progress=Bars(),
    )
    print(
        f"Learned from {summary.pairs} pairs, {summary.tagged_pairs} of them tagged. Use it with: "
        f"mtrain-markup transfer SOURCE TARGET --model {shlex.quote(str(args.output))}",
        file=sys.stderr,
    )
    return 0
