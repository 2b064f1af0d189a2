"""mtrain-markup repair"""

import argparse
from dataclasses import replace
from pathlib import Path

import mtrain_markup
from mtrain_markup.cli import options
from mtrain_markup.cli.console import Bars
from mtrain_markup.cli.statuses import NEEDS_A_PERSON
from mtrain_markup.placement.methods import ALIGNERS


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "repair",
        "Mend damaged tags and placeholders in anyone's translation, where the right result can be known.\n"
        f"{options.TRANSLATED_FILES}\n"
        "The exit status is 3 if an error is left; the output is written all the same.",
        "mtrain-markup repair help.en help.de --model model -o mended.de --html review.html",
    )
    parser.add_argument("source", metavar="SOURCE", type=Path, help="the tagged source, or a bilingual file")
    parser.add_argument("target", metavar="TARGET", type=Path, nargs="?", help="its translation")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="may be the input (default: standard output)")
    options.add_model(parser)
    parser.add_argument("--aligner", choices=ALIGNERS, help="default: the model's, or else in-process")
    parser.add_argument(
        "--swapped-pairs",
        action="store_true",
        help="also mend two intact pairs that are around each other's words; takes a model of this kind of text",
    )
    parser.add_argument("--strict", action="store_true", help="exit with 3 for a warning or a doubtful repair too")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write each segment and its repairs as JSON lines")
    options.add_html(parser)
    parser.add_argument("--threads", type=options.positive, metavar="N", help="default: every core")
    options.add_format(parser)
    options.add_syntax(parser)
    options.add_protection(parser)
    options.add_encodings(parser, "source", "target")
    options.add_neural(parser)
    return parser


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.cli.repairs import write_repairs
    from mtrain_markup.cli.results import Reports

    files = [path for path in (args.source, args.target) if path]
    reports = Reports(args.report, args.html, args.syntax, f"Repair of {files[-1].name}")
    inputs = [*files[:-1], *options.model_files(args)]
    reports.refuse_clashes(*inputs, outputs=[args.output])
    reports.refuse_clashes(files[-1], outputs=[] if args.output else [None])  # only -o may mend it in place
    languages = options.languages(args)
    tagger = mtrain_markup.Tagger(
        args.model,
        languages=languages,
        aligner=args.aligner,
        encoder=args.encoder,
        encoder_layers=args.encoder_layers,
        device=args.device,
        threads=args.threads,
        progress=Bars(),
    )
    counts = write_repairs(
        lambda: mtrain_markup.repair_files(
            *files,
            output=args.output,
            languages=languages,
            tagger=tagger,
            swapped_pairs=args.swapped_pairs,
            syntaxes=args.syntax,
            patterns=dict(args.pattern),
            copy_elements=args.copy_element,
            format=args.format,
            encoding=options.encodings(args),
        ),
        args.output,
        replace(reports, syntaxes=tagger.syntaxes.union(args.syntax)),
    )
    return NEEDS_A_PERSON if counts["error"] or (args.strict and (counts["warning"] or counts["doubtful"])) else 0
