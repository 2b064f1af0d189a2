"""mtrain-markup check"""

import argparse
import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import mtrain_markup
from mtrain_markup.cli import options
from mtrain_markup.cli.statuses import NEEDS_A_PERSON
from mtrain_markup.errors import InputError
from mtrain_markup.markup.checking.kinds import ERRORS, WARNINGS

if TYPE_CHECKING:  # slow to import
    from mtrain_markup.project.project_file import Project
    from mtrain_markup.workflows.check import CheckedSegment

logger = logging.getLogger(__name__)


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "check",
        "Find damaged tags and placeholders in anyone's translation. The exit status is 3 if there is an error.\n"
        f"{options.TRANSLATED_FILES}\nSeveral such files, or several translations, are checked in one run.",
        "mtrain-markup check help.en help.de\n  mtrain-markup check locales/*.xlf --ignore empty --html review.html",
    )
    parser.usage = "%(prog)s [SOURCE TARGET | FILE...] [options]"
    parser.epilog = f"{_listing('errors', ERRORS)}\n\n{_listing('warnings', WARNINGS)}\n\n{parser.epilog}"
    parser.add_argument(
        "files",
        metavar="FILE",
        type=Path,
        nargs="*",
        help="a source and a target, or bilingual files (default: the project's)",
    )
    parser.add_argument(
        "--langs",
        nargs=2,
        metavar=("SRC", "TRG"),
        help="for plurals, where no file or name says them; chooses two of a TMX file's or the terms'",
    )
    parser.add_argument("--strict", action="store_true", help="exit with 3 for a warning too")
    parser.add_argument(
        "--ignore",
        action="extend",
        default=[],
        type=lambda text: text.replace(",", " ").split(),
        metavar="KIND",
        help="switch off these kinds of problem, as in spacing,empty; repeatable",
    )
    parser.add_argument("--terms", type=Path, metavar="FILE", help="warn where a term of this glossary is not used")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write each segment and its problems as JSON lines")
    options.add_html(parser)
    parser.add_argument("--threads", type=options.positive, metavar="N", help="default: every core")
    gate = parser.add_argument_group("in a build")
    gate.add_argument(
        "--baseline", type=Path, metavar="FILE", help="accept the problems in this file; if there is none, write it"
    )
    gate.add_argument("--update-baseline", action="store_true", help="accept all of today's problems, and write them")
    gate.add_argument("--fuzzy", action="store_true", help="let the problems of fuzzy entries count too")
    gate.add_argument("--sarif", type=Path, metavar="FILE", help="write the problems as a SARIF log too")
    gate.add_argument("--github", action="store_true", help="print the problems as GitHub's annotations")
    options.add_format(parser)
    options.add_syntax(parser)
    options.add_protection(parser)
    options.add_encodings(parser, "source", "target")
    places = parser.add_argument_group("misplaced tags", "With either of these, it also warns of such tags.")
    places.add_argument("--model", type=Path, metavar="MODEL|ENGINE", help="from 'train-transfer' or 'train'")
    places.add_argument("--aligner", choices=["neural"], help="align words with a multilingual encoder")
    options.add_neural(parser)
    return parser


def _listing(title: str, kinds: dict[str, str]) -> str:
    return "\n".join([f"{title}:", *(f"  {kind:22}{meaning}" for kind, meaning in kinds.items())])


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.cli.problems import Gate, write_problems
    from mtrain_markup.cli.results import Reports
    from mtrain_markup.formats.output import refuse_replacing
    from mtrain_markup.project.project_file import Project
    from mtrain_markup.workflows.baseline import Baseline

    project = None if args.files else Project.here(", or name the files to check")
    inputs = project.all_files() if project else args.files
    more = f" and {len(args.files) - 2} more" if len(args.files) > 2 else ""
    title = f"Check of {', '.join(path.name for path in args.files[:2]) or 'the project'}{more}"
    reports = Reports(args.report, args.html, syntaxes=args.syntax, title=title)
    reports.refuse_clashes(*inputs, args.terms, *options.model_files(args))
    written = {"--report": args.report, "--html": args.html, "--sarif": args.sarif, "--baseline": args.baseline}
    refuse_replacing([each for each in written.items() if each[1]], [*inputs, args.terms])
    if args.update_baseline and not args.baseline:
        raise InputError("--update-baseline needs the file to write. Add --baseline FILE.")
    baseline = Baseline(args.baseline, has_empty=args.strict) if args.baseline else None
    languages = options.languages(args)
    tagger = None
    if args.model or args.aligner:
        tagger = mtrain_markup.Tagger(
            args.model,
            languages=languages,
            aligner=args.aligner,
            encoder=args.encoder,
            encoder_layers=args.encoder_layers,
            device=args.device,
            threads=args.threads,
        )
    elif args.encoder or args.encoder_layers:
        raise InputError("--encoder and --encoder-layers are for the neural aligner. Add --aligner neural.")
    check_files = partial(
        mtrain_markup.check_files,
        languages=languages,
        tagger=tagger,
        syntaxes=args.syntax,
        patterns=dict(args.pattern),
        copy_elements=args.copy_element,
        terms=args.terms,
        ignore=args.ignore,
        format=args.format,
        encoding=options.encodings(args),
        threads=args.threads,
    )
    segments = _of_project(project, check_files, args) if project else check_files(*args.files)
    counts = write_problems(
        segments, reports, Gate(baseline, args.update_baseline, args.fuzzy, args.sarif, args.github)
    )
    return NEEDS_A_PERSON if counts["error"] or (args.strict and counts["warning"]) else 0


def _of_project(
    project: "Project", check_files: Callable[..., Iterator["CheckedSegment"]], args: argparse.Namespace
) -> Iterator["CheckedSegment"]:
    """Each translation that exists, with the project's languages and terms. Keys that are only copied do not count."""
    from mtrain_markup.cli.project_engines import terms_of
    from mtrain_markup.formats.documents import is_document
    from mtrain_markup.project.texts import is_skipped

    for language in project.languages():
        languages = project.settings.source, language
        path = args.terms or terms_of(project, language)
        terms, absent = mtrain_markup.load_terms(path, languages) if path else None, 0
        for pair in project.pairs(language):
            if pair.source and pair.target and pair.target.is_file():
                files = [pair.target] if is_document(pair.target) else [pair.source, pair.target]
                segments = check_files(*files, languages=languages, terms=terms, format=pair.stated_format)
                yield from (
                    replace(each, language=language) for each in segments if not is_skipped(each.unit or "", pair.skip)
                )
            elif pair.source:
                absent += 1
        if absent:
            logger.warning(
                "Files without a translation into %s: %d. 'mtrain-markup sync' makes them.", language, absent
            )
