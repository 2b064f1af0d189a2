"""mtrain-markup translate"""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import mtrain_markup
from mtrain_markup.cli import options
from mtrain_markup.cli.console import Bars
from mtrain_markup.cli.conventions import add_conventions
from mtrain_markup.engines.outside.journal import until_finished
from mtrain_markup.engines.outside.kinds import is_outside
from mtrain_markup.errors import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.lines import lines_of
from mtrain_markup.formats.table import format_of, is_named_as_document


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "translate",
        "Translate tagged text, one segment a line, or fill the targets of an XLIFF file.\n"
        "The content or the name tells which it is. Each line is answered as soon as it arrives.",
        "mtrain-markup translate engine -i help.de -o help.en --report tags.jsonl",
    )
    parser.add_argument(
        "engine", metavar="ENGINE", help="a folder that 'train' wrote, an outside engine as KIND:WHERE, or a moses.ini"
    )
    parser.add_argument("-i", "--input", type=Path, metavar="FILE", help="default: standard input")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    options.add_strategy(parser, "the engine's", has_outside=True)
    options.add_handling(parser)
    options.add_html(parser)
    parser.add_argument(
        "--no-repair", action="store_true", help="give the paper's raw placement, which may be ill-formed"
    )
    options.add_backend(parser, "the engine's")
    parser.add_argument("--threads", type=options.positive, default=1, metavar="N", help="default: 1")
    options.add_encoding(parser)
    options.add_strict(parser)
    xliff = parser.add_argument_group("XLIFF")
    xliff.add_argument("--overwrite", action="store_true", help="replace existing targets too, unless they are locked")
    xliff.add_argument(
        "--ignore-languages", action="store_true", help="translate a file whose languages are not the engine's"
    )
    options.add_syntax(parser)
    options.add_protection(parser)
    outside = options.add_outside(parser, "words are aligned on the input alone")
    outside.add_argument("--langs", nargs=2, metavar=("SRC", "TRG"), help="its languages, or those of a moses.ini")
    outside.add_argument(
        "--answers",
        type=Path,
        metavar="FILE",
        help="keep its answers here, and ask for none twice (default: kept only until the run has finished)",
    )
    add_conventions(parser)
    return parser


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.cli.results import Reports, write_document, write_results
    from mtrain_markup.workflows.documents import translate_input

    title = f"Translation of {args.input.name if args.input else 'standard input'}"
    reports = Reports(args.report, args.html, args.threshold, args.syntax, title)
    reports.refuse_clashes(args.input, args.answers)
    file = Input(args.input) if args.input else None  # a wrong name should fail before the engine loads
    with _translator(args) as translator:
        if translator.strategy == "strip":
            reports = replace(reports, threshold=0)
        source = file or Input(None)
        if format_of(source) or (args.input and is_named_as_document(args.input)):
            choices = args.overwrite, args.ignore_languages, args.strict
            work = partial(translate_input, translator, source, args.output, *choices, Bars())
            write_document(work, args.output, reports)
        else:
            results = translator.translate_all(lines_of(source, options.encoding(args)))
            write_results(results, args.output, reports, args.strict, source.name)
    return 0


@contextmanager
def _translator(args: argparse.Namespace) -> "Iterator[mtrain_markup.Translator]":
    from mtrain_markup.workflows.moses_compat.bare_system import load_bare

    choices = {
        "strategy": args.strategy,
        "uncertain": args.uncertain,
        "threshold": args.threshold,
        "repair": not args.no_repair,
        "force_masks": args.force_masks,
        "patterns": dict(args.pattern),
        "copy_elements": args.copy_element,
        "syntaxes": args.syntax,
        "backend": args.backend,
        "threads": args.threads,
    }
    conventions = {name: getattr(args, name) for name in ("lowercase", "truecase_model", "split_hyphens")}
    has_conventions = any(value is not None for value in conventions.values())
    outside = {"model": args.model, "engine_options": dict(args.engine_option), "answers": args.answers}
    with ExitStack() as stack:
        if is_outside(args.engine):
            if has_conventions:
                raise InputError("The options for case and hyphens are for a moses.ini. Leave them out.")
            run_name = [args.engine, args.langs, str(args.input), str(Path.cwd())]
            outside["answers"] = args.answers or stack.enter_context(until_finished(run_name))
            languages = options.languages(args)
            translator = mtrain_markup.load(args.engine, languages=languages, progress=Bars(), **outside, **choices)
        elif Path(args.engine).is_file():
            if not args.langs:
                raise InputError(
                    f"{args.engine} is a file. If it is a moses.ini, name its languages, as in --langs de en."
                )
            if any(outside.values()):
                raise InputError("--model, --engine-option and --answers are for an outside engine. Leave them out.")
            translator = load_bare(Path(args.engine), args.langs[0], args.langs[1], **conventions, **choices)
        elif Path(args.engine).is_dir() and (args.langs or has_conventions):
            raise InputError(f"{args.engine} knows its languages, case and hyphens. Leave out the options for them.")
        else:
            translator = mtrain_markup.load(args.engine, **outside, **choices)
        yield stack.enter_context(translator)
