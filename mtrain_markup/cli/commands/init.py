"""mtrain-markup init"""

import argparse
import logging
import os
from pathlib import Path

from mtrain_markup.cli import options
from mtrain_markup.errors import InputError

logger = logging.getLogger(__name__)

_MOST_NAMED = 5


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "init",
        "Find the source files and the languages below this folder, and write mtrain-markup.toml.\n"
        "A project file that exists is never replaced.",
        "mtrain-markup init --lang de --lang pt-BR",
    )
    parser.add_argument("--source", default="en", metavar="LANG", help="the source language (default: en)")
    options.add_languages(parser, "translate into this language too, besides those that are found")
    return parser


def run(args: argparse.Namespace) -> int:
    from mtrain_markup import system
    from mtrain_markup.project.discovery import discover, project_text
    from mtrain_markup.project.project_file import PROJECT_FILE
    from mtrain_markup.project.settings import CODE

    path = Path(PROJECT_FILE)
    if os.path.lexists(path):
        raise InputError(f"{path} exists, and is left as it is. Edit it, or delete it to start anew.")
    for code in (args.source, *args.lang):
        if not CODE.fullmatch(code):
            raise InputError(f"'{code}' is no language code. Write one such as de or pt-BR.")
    findings = discover(Path(), args.source)
    for files, languages in findings.files:
        logger.info("Found %s -> %s (%s).", files.source, files.target, ", ".join(languages) or "no translations yet")
    for reason, paths in findings.passed_over.items():
        if paths:
            more = f" and {len(paths) - _MOST_NAMED} more" if len(paths) > _MOST_NAMED else ""
            logger.info("Passed over %s%s, %s.", ", ".join(map(str, paths[:_MOST_NAMED])), more, reason)
    if not findings.files:
        example = project_text(args.source, ["de"], []) + '\n[[files]]\nsource = "docs"\ntarget = "translated/{lang}"'
        raise InputError(
            f"No file here is named for {args.source}, as locales/{args.source}.json or docs/{args.source}/ would be. "
            f"Name another source language with --source, or write {path} by hand, like this:\n\n{example}"
        )
    given = (code.replace("_", "-") for code in args.lang if code != args.source)
    targets = sorted({code.lower(): code for code in (*given, *findings.languages)}.values())
    system.write_file(path, project_text(args.source, targets, (files for files, _ in findings.files)).encode())
    if targets:
        logger.info("Wrote %s, for %s. Read it, and then run 'mtrain-markup status'.", path, ", ".join(targets))
    else:
        logger.info('Wrote %s. No translation was found, so name your languages there, as in targets = ["de"].', path)
    return 0
