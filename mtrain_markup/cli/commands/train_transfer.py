"""mtrain-markup train-transfer"""

import argparse
import sys
from pathlib import Path

import mtrain_markup
from mtrain_markup import system
from mtrain_markup.cli import options
from mtrain_markup.cli.console import Bars
from mtrain_markup.neural import DEFAULT_TRANSLATOR, USUAL_MINUTES
from mtrain_markup.placement.methods import IN_PROCESS, LEARNED, METHODS, TRAINING_ALIGNERS


def parser() -> argparse.ArgumentParser:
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
        help="learned (default) and seq2seq learn from the corpus's tags; the others only align words",
    )
    parser.add_argument(
        "--aligner",
        choices=TRAINING_ALIGNERS,
        default=IN_PROCESS,
        help="neural adds a pretrained encoder to the model (default: in-process)",
    )
    parser.add_argument(
        "--seed",
        type=int,
        default=1,
        metavar="N",
        help="the same seed gives the same model, unless --minutes cuts it short",
    )
    parser.add_argument(
        "--no-memory", action="store_true", help="keep no copy of the corpus, which only --aligner fast-align needs"
    )
    parser.add_argument("--threads", type=options.positive, metavar="N", help="default: every core")
    options.add_syntax(parser)
    options.add_encodings(parser, "source", "target")
    neural = options.add_neural(parser)
    neural.add_argument("--fine-tune", action="store_true", help="train the encoder on the corpus's surest word links")
    neural.add_argument(
        "--pretrained",
        metavar="NAME|FOLDER",
        help=f"for --method seq2seq, the translation model to start from (default: {DEFAULT_TRANSLATOR})",
    )
    neural.add_argument(
        "--minutes",
        type=float,
        metavar="M",
        help=f"the most time for fine-tuning (default: {USUAL_MINUTES:.0f}); the same command resumes a stopped run",
    )
    neural.add_argument(
        "--steps",
        type=options.positive,
        metavar="N",
        help="fine-tune for this many batches, instead of the usual number",
    )
    return parser


def run(args: argparse.Namespace) -> int:
    summary = mtrain_markup.train_transfer(
        args.corpus,
        args.source_language,
        args.target_language,
        args.output,
        method=args.method,
        aligner=args.aligner,
        encoder=args.encoder,
        encoder_layers=args.encoder_layers,
        fine_tune=args.fine_tune,
        pretrained=args.pretrained,
        minutes=args.minutes,
        steps=args.steps,
        device=args.device,
        syntaxes=args.syntax,
        keep_memory=not args.no_memory,
        seed=args.seed,
        threads=args.threads,
        encoding=args.encoding,
        source_encoding=args.source_encoding,
        target_encoding=args.target_encoding,
        force=args.force,
        progress=Bars(),
    )
    print(
        f"Learned from {summary.pairs} pairs, {summary.tagged_pairs} of them tagged. Use it with: "
        f"mtrain-markup transfer SOURCE TARGET --model {system.shell_word(args.output)}",
        file=sys.stderr,
    )
    return 0
