"""mtrain-markup translate"""

import argparse
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import mtrain_markup
from mtrain_markup.cli import options
from mtrain_markup.cli.console import Bars
from mtrain_markup.cli.conventions import add_conventions
from mtrain_markup.engines.outside.journal import until_finished
from mtrain_markup.engines.outside.kinds import is_outside
from mtrain_markup.errors import InputError
from mtrain_markup.formats.documents import refuse_unless_lines
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.lines import lines_of
from mtrain_markup.formats.table import format_of, listed

if TYPE_CHECKING:  # slow to import
    from mtrain_markup.workflows.sync import SyncChoices


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "translate",
        f"Translate a file in {listed('bilingual', 'keyed', 'page')}, or tagged text with one segment a line.\n"
        "The content or the name tells which it is. Each line is answered as soon as it arrives.",
        "mtrain-markup translate engine -i help.de -o help.en --report tags.jsonl",
    )
    parser.add_argument(
        "engine", metavar="ENGINE", help="a folder that 'train' wrote, an outside engine as KIND:WHERE, or a moses.ini"
    )
    parser.add_argument(
        "-i",
        "--input",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="or a folder; repeatable (default: standard input)",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="a folder for several inputs (default: standard output)")
    options.add_format(parser)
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
    parser.add_argument(
        "--dry-run", action="store_true", help="say what would be sent to the engine, and change nothing"
    )
    files = parser.add_argument_group("files", "Translations that exist are kept, unless their source has changed.")
    files.add_argument("--overwrite", action="store_true", help="replace those too, unless they are locked")
    files.add_argument(
        "--ignore-languages", action="store_true", help="translate a file whose languages are not the engine's"
    )
    options.add_memory(parser).add_argument(
        "--near-matches", action="store_true", help="also write the memory's near matches into an XLIFF file"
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
    from mtrain_markup.cli.results import Reports, write_document, write_documents, write_results
    from mtrain_markup.workflows.cautions import with_warning_of_input
    from mtrain_markup.workflows.documents import refuse_lines_for_document, sources_to_keep, translate_input
    from mtrain_markup.workflows.engine_files import engine_files
    from mtrain_markup.workflows.folders import destinations, translate_files
    from mtrain_markup.workflows.sync import SyncChoices

    output, folder = Path(args.output) if args.output else None, _output_folder(args)
    title = f"Translation of {', '.join(path.name for path in args.input[:3]) or 'standard input'}"
    reports = Reports(args.report, args.html, args.syntax, title)
    file = _opened(args.input[0], args) if args.input and not folder else None  # before the engine loads
    if not folder:
        sources = sources_to_keep(file, output) if file else []
        reports.refuse_clashes(*sources, args.answers, args.terms, *args.memory, outputs=[output])
    with _translator(args) as translator:
        reports = replace(reports, syntaxes=translator.syntaxes)

        choices = SyncChoices(
            args.overwrite, args.ignore_languages, args.strict, args.near_matches, options.encoding(args)
        )
        if args.dry_run:
            return _dry_run(args, translator, choices, file)
        inputs: list[Path | None] = [*translator.files, *engine_files(args.engine, args.truecase_model)]
        if folder:
            files = destinations(args.input, folder, translator.source_language, args.format)
            for path, destination in files.items():
                is_same = destination.exists() and destination.samefile(path)
                inputs += sources_to_keep(_opened(path, args), destination) if is_same else [path]
            reports.refuse_clashes(*inputs, outputs=files.values())
            whole = [(path, folder) for path in args.input if path.is_dir()]
            return write_documents(translate_files(translator, files, args.format, choices, Bars(), whole), reports)
        reports.refuse_clashes(*inputs, outputs=[output])
        if format_of(source := file or _opened(None, args)):
            return write_document(
                partial(translate_input, translator, source, output, choices, Bars()), output, reports
            )
        refuse_lines_for_document(source, output, args.overwrite)
        results = translator.translate_all(lines_of(source, options.encoding(args)))
        if file:
            results = with_warning_of_input(source.name, results, translator.source_language)
        return write_results(results, output, reports, args.strict, source.name)


def _dry_run(
    args: argparse.Namespace, translator: "mtrain_markup.Translator", choices: "SyncChoices", file: Input | None
) -> int:
    from mtrain_markup.workflows.folders import destinations
    from mtrain_markup.workflows.workload import workload_of

    files: Iterable[tuple[Input, Path | None]]
    if folder := _output_folder(args):
        outputs = destinations(args.input, folder, translator.source_language, args.format)
        files = ((_opened(path, args), output) for path, output in outputs.items())
    else:
        files = [(file or _opened(None, args), Path(args.output) if args.output else None)]
    print(f"It would send {workload_of(translator, files, choices)}.")
    return 0


def _opened(path: Path | None, args: argparse.Namespace) -> Input:
    file = Input(path, stated_format=args.format)
    if not format_of(file):
        refuse_unless_lines(file, may_be_named_xml=False)
    return file


def _output_folder(args: argparse.Namespace) -> Path | None:
    is_several = len(args.input) > 1 or any(path.is_dir() for path in args.input)
    if is_several and not args.output:
        inputs = f"{args.input[0]} is a folder" if len(args.input) == 1 else "There are several inputs"
        raise InputError(f"{inputs}, so name a folder for the translations, as in -o translated.")
    is_folder = args.input and args.output and (args.output.endswith(("/", os.sep)) or Path(args.output).is_dir())
    return Path(args.output) if is_several or is_folder else None


@contextmanager
def _translator(args: argparse.Namespace) -> "Iterator[mtrain_markup.Translator]":
    from mtrain_markup.compat.bare_system import load_bare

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
        "memories": args.memory,
        "terms": args.terms,
    }
    conventions = {name: getattr(args, name) for name in ("lowercase", "truecase_model", "split_hyphens")}
    has_conventions = any(value is not None for value in conventions.values())
    outside = {"model": args.model, "engine_options": dict(args.engine_option), "answers": args.answers}
    with ExitStack() as stack:
        if is_outside(args.engine):
            if has_conventions:
                raise InputError("The options for case and hyphens are for a moses.ini. Leave them out.")
            run_name = [args.engine, args.langs, str(args.input), str(Path.cwd())]
            if args.dry_run:
                outside["answers"] = args.answers if args.answers and args.answers.exists() else None
            elif not args.answers:
                outside["answers"] = stack.enter_context(until_finished(run_name, afresh=args.overwrite))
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
            translator = mtrain_markup.load(
                args.engine, own_memory=not args.no_memory, progress=Bars(), **outside, **choices
            )
        yield stack.enter_context(translator)
