"""mtrain-markup sync"""

import argparse
import logging
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from functools import reduce
from typing import TYPE_CHECKING

from mtrain_markup.cli import options
from mtrain_markup.cli.statuses import NEEDS_A_PERSON
from mtrain_markup.errors import ChangedOutputError, InputError
from mtrain_markup.markup.result import Result

if TYPE_CHECKING:  # slow to import
    from mtrain_markup.cli.results import Reports
    from mtrain_markup.engines.estimate import Workload
    from mtrain_markup.project.files import FilePair
    from mtrain_markup.workflows.sync import FileOutcome, LanguageSync
    from mtrain_markup.workflows.translate import Translator

logger = logging.getLogger(__name__)


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "sync",
        "Bring the translations of the project in mtrain-markup.toml up to date with their sources.\n"
        "People's text is kept, follows its source when that moves, and is fitted to changed markup.",
        "mtrain-markup sync engine-de engine-fr\n  mtrain-markup sync 'command:./mt --to {lang}' --lang de",
    )
    parser.add_argument(
        "engines",
        metavar="ENGINE",
        nargs="+",
        help="folders that 'train' wrote, or an outside engine as KIND:WHERE, which serves the other languages",
    )
    options.add_languages(parser, "only this language")
    parser.add_argument("--dry-run", action="store_true", help="say what would be sent and done, and change nothing")
    options.add_strategy(parser, "the engine's", has_outside=True)
    options.add_handling(parser)
    options.add_html(parser)
    parser.add_argument("--threads", type=options.positive, default=1, metavar="N", help="default: 1")
    parser.add_argument(
        "--ignore-languages", action="store_true", help="translate a file that names other languages than the project"
    )
    options.add_syntax(parser)
    options.add_protection(parser)
    options.add_several_outside(
        parser,
        "words are aligned on the input alone; repeatable",
        "with several outside engines, once for each, in order",
    )
    return parser


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.cli.console import Bars
    from mtrain_markup.cli.project_engines import NoEngineError, ProjectEngines
    from mtrain_markup.cli.results import Reports
    from mtrain_markup.markup.memo import Memo
    from mtrain_markup.project import local
    from mtrain_markup.project.glance import Glancer
    from mtrain_markup.project.project_file import Project
    from mtrain_markup.project.status import FinishedMark, is_finished
    from mtrain_markup.workflows.sync import LanguageSync, SyncChoices

    project = Project.here()
    settings, engines = project.settings, ProjectEngines(args, project)
    files = {language: project.pairs(language) for language in project.languages(args.lang)}
    reports = Reports(args.report, args.html, args.syntax, "Translations of this run")
    if args.report or args.html:
        reports.refuse_clashes(*project.all_files(), outputs=[])
    choices = SyncChoices(
        ignore_languages=args.ignore_languages, syntaxes=args.syntax, instructions=settings.instructions
    )
    tally, glancer, memo = _Tally(), Glancer(), Memo()
    with ExitStack() as run_stack:
        for language in () if args.dry_run else files:
            run_stack.enter_context(local.syncing(project.record_of(language), language))
        for language, pairs in files.items():
            mark = FinishedMark(project, language, pairs)
            with memo.in_use(), ExitStack() as stack:
                if is_finished(mark, pairs, (settings.source, language), glancer):
                    continue

                def open_translator(stack: ExitStack = stack, language: str = language) -> "Translator":
                    return stack.enter_context(engines.opened(language))

                sync = LanguageSync(pairs, (settings.source, language), open_translator, choices, Bars())
                try:
                    outcomes = tally.forecast(language, sync) if args.dry_run else sync.run()
                except NoEngineError as lack:
                    logger.warning("%s", lack)
                    tally.left[language] += 1
                    continue
            tally.add(language, outcomes, is_dry_run=args.dry_run)
            if not args.dry_run and not any(each.error or each.left for each in outcomes.values()):
                counts = sum((each.counts for each in outcomes.values()), Counter())
                mark.set(
                    counts,
                    {
                        pair.target: each.version
                        for pair, each in outcomes.items()
                        if pair.target and each.version is not None
                    },
                )
    return tally.close(reports, is_dry_run=args.dry_run)


class _Tally:
    """Says what was done in each language, and at the end what needs a person."""

    def __init__(self) -> None:
        self._results: list[tuple[dict[str, object], Result]] = []
        self._lines, self._refused = list[str](), set[str]()
        self._estimates: dict[str, Workload] = {}
        self.left = Counter[str]()

    def forecast(self, language: str, sync: "LanguageSync") -> Mapping["FilePair", "FileOutcome"]:
        outcomes, estimate = sync.forecast()
        if estimate:
            self._estimates[language] = estimate
        return outcomes

    def add(self, language: str, outcomes: Mapping["FilePair", "FileOutcome"], *, is_dry_run: bool) -> None:
        done = Counter[str]()
        for pair, outcome in outcomes.items():
            if outcome.error and str(outcome.error) not in self._refused:
                logger.warning("%s", outcome.error)
            if isinstance(outcome.error, ChangedOutputError):
                self.left[language] += 1
            elif outcome.error:
                self._refused.add(str(outcome.error))
            for each in outcome.results:
                place: dict[str, object] = {
                    "file": str(pair.target),
                    "unit": each.unit,
                    "segment": each.segment,
                    "line": each.line,
                }
                self._results.append((place, each.result))
                done["translated"] += not each.result.error
            done += outcome.changes
            self.left[language] += outcome.left + sum(bool(each.result.error) for each in outcome.results)
        written = sum(outcome.is_written for outcome in outcomes.values())
        parts = [f"would send {self._estimates[language]}"] if language in self._estimates else []
        parts += (f"{count} {'to be ' * is_dry_run}{what}" for what, count in (+done).items())
        if written:
            parts.append(f"{written} {'file' if written == 1 else 'files'} {'to be ' * is_dry_run}changed")
        if parts:
            self._lines.append(f"{language}: {', '.join(parts)}.")

    def close(self, reports: "Reports", *, is_dry_run: bool) -> int:
        """Writes the reports, and gives the exit status."""
        from mtrain_markup.cli.results import accounting

        with accounting(reports, None) as account:
            for place, result in self._results:
                account.add(place, result)
        if len(self._estimates) > 1:
            self._lines.append(
                f"In all, it would send {reduce(lambda one, other: one.plus(other), self._estimates.values())}."
            )
        for line in self._lines or ["Nothing to do."] * (not (+self.left or self._refused)):
            print(line, flush=True)
        if self._results:
            account.summarize({})
        if left := +self.left:
            logger.warning(
                "Left for a person, as named above: %s.",
                ", ".join(f"{count} in {language}" for language, count in left.items()),
            )
        if self._refused:
            raise InputError("The files named above were refused, and their translations are left as they were.")
        return NEEDS_A_PERSON if (left and not is_dry_run) or account.status({}) else 0
