"""mtrain-markup status"""

import argparse
import json
import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from mtrain_markup.cli import options
from mtrain_markup.cli.statuses import NEEDS_A_PERSON
from mtrain_markup.cli.tables import format_table
from mtrain_markup.errors import InputError
from mtrain_markup.formats.output import open_output, refuse_replacing

if TYPE_CHECKING:  # slow to import
    from mtrain_markup.project.file_plan import FilePlan
    from mtrain_markup.project.status import LanguageStatus
    from mtrain_markup.project.texts import EntryState

logger = logging.getLogger(__name__)

_MOST_FILES_NAMED = 5  # for each language


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "status",
        "Count each language's entries: translated by a person or by a machine, missing, stale and failed.\n"
        "It needs no engine, and changes no file. The exit status is 3 if there is work to do.",
        "mtrain-markup status --report status.jsonl",
    )
    options.add_languages(parser, "only this language")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write each entry and its state as JSON lines")
    return parser


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.markup.memo import Memo
    from mtrain_markup.project.glance import Glancer
    from mtrain_markup.project.project_file import Project
    from mtrain_markup.project.status import UNFINISHED, status_of

    project, glancer = Project.here(), None if args.report else Glancer()
    counts, refused, memo = {}, set[str](), Memo()
    with ExitStack() as stack:
        if args.report:
            refuse_replacing([("--report", args.report)], project.all_files())
        report = stack.enter_context(open_output(args.report)) if args.report else None
        for language in project.languages(args.lang):
            with memo.in_use():
                status = status_of(project, language, glancer)
            counts[language] = status.counts
            _describe(language, status, refused)
            for file in status.plan.files if report and status.plan else ():
                assert report
                report.writelines(f"{json.dumps(record)}\n".encode() for record in _records(file))
    print(_table(counts))
    if refused:
        raise InputError("The files named above could not be read, and are not counted.")
    return NEEDS_A_PERSON if any(own[state] for own in counts.values() for state in UNFINISHED) else 0


def _describe(language: str, status: "LanguageStatus", refused: set[str]) -> None:
    """Names the files that have work, what cannot be paired, and each new refusal."""
    from mtrain_markup.project.notices import unpaired_in
    from mtrain_markup.project.status import UNFINISHED

    for refusal in map(str, status.plan.refusals.values() if status.plan else ()):
        if refusal not in refused:
            refused.add(refusal)
            logger.warning("%s", refusal)
    for file in status.plan.files if status.plan else ():
        for notice in unpaired_in(
            file, [each for each in file.strangers if each.is_new and file.format.is_monolingual]
        ):
            logger.warning("%s", notice.message)
    work = {pair: [f"{own[each]} {each}" for each in UNFINISHED if own[each]] for pair, own in status.files.items()}
    lines = [f"{pair.target}: {', '.join(own)}" for pair, own in work.items() if own]
    if len(lines) > _MOST_FILES_NAMED:
        lines[_MOST_FILES_NAMED:] = [f"{len(lines) - _MOST_FILES_NAMED} more files in {language} have work."]
    for line in lines:
        logger.info("%s", line)


def _table(counts: Mapping[str, Counter["EntryState"]]) -> str:
    """A row for each language. The column of unpaired entries is there only if there are some."""
    from mtrain_markup.project.texts import STATES

    states = [each for each in STATES if each != "unpaired" or any(own[each] for own in counts.values())]
    rows = ([language, *(str(own[state]) for state in states)] for language, own in counts.items())
    return format_table([["language", *states], *rows])


def _records(plan: "FilePlan") -> Iterator[dict[str, object]]:
    from mtrain_markup.project.entries import entries_in

    place = {"language": plan.options.languages[1], "file": str(plan.pair.target)}
    for each in entries_in(plan):
        entry = each.entry
        texts = {"source": entry.source.render(), "target": entry.written_target}
        extras = {name: value for name, value in (("doubt", each.doubt), ("earlier", each.earlier)) if value}
        yield {
            **place,
            "unit": entry.unit,
            "segment": entry.segment,
            "line": entry.line,
            "state": each.state,
            **texts,
            **extras,
        }
    strangers = set(plan.strangers)
    for held in plan.orphans:
        if held.entry and (held.is_new or held not in strangers):
            state = "unpaired" if held in strangers else "stale"
            yield {
                **place,
                "unit": held.entry.unit,
                "segment": held.entry.segment,
                "line": held.line,
                "state": state,
                "source": None,
                "target": held.text,
            }
