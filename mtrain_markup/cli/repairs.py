"""Naming what `repair` has left, and its closing summary."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from mtrain_markup.cli.results import Reports, accounting
from mtrain_markup.markup.checking.kinds import errors_in
from mtrain_markup.workflows.document_work import report_errors
from mtrain_markup.workflows.repair import RepairedSegment

logger = logging.getLogger(__name__)


def write_repairs(work: Callable[[], Sequence[RepairedSegment]], output: Path | None, reports: Reports) -> Counter[str]:
    """Run work that writes a mended file to `output`, and name the errors left. Counts as `write_problems` does."""
    with accounting(reports, output) as account:
        every = work()
        segments = [each for each in every if each.mended or not each.is_fuzzy]
        for each in segments:
            unit = {"unit": each.unit, "segment": each.segment} if each.unit is not None else {}
            account.add({"line": each.line, **unit}, each.result, each.original, each.mended)
    counts = account.counts
    left = [each for each in segments if errors_in(each.result.problems)]
    for each in left:
        place = (
            f"{each.file}, line {each.line}"
            if each.unit is None
            else f"{each.file}, unit {each.unit} (line {each.line})"
        )
        report_errors(place + (", which is locked" if each.is_locked else ""), each.result.problems)
        for reason in (problem for problem in each.result.problems if problem.kind == "guessed"):
            logger.info("  %s.", reason.message)
    repaired = sum(bool(each.mended) for each in segments)
    logger.info(
        "Segments: %d checked, %d repaired, %d left with errors, %d with only warnings.",
        *(len(segments), repaired, len(left), counts["warning"]),
    )
    if fuzzy := len(every) - len(segments):
        logger.info("Fuzzy, and so not shipped: %d, which were left and not counted.", fuzzy)
    if counts["doubtful"]:
        where = reports.page or reports.records or "--report FILE"
        logger.info("The place of %d repaired tags is doubtful; %s lists them.", counts["doubtful"], where)
    return counts
