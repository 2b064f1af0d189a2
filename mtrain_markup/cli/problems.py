"""Writing the problems that `check` finds, and its closing summary."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from mtrain_markup.cli import annotations
from mtrain_markup.cli.results import Reports, accounting
from mtrain_markup.cli.tables import format_table
from mtrain_markup.formats.output import open_output, write_line
from mtrain_markup.markup.checking.kinds import UNREADABLE, errors_in
from mtrain_markup.workflows.baseline import Baseline
from mtrain_markup.workflows.check import CheckedSegment

logger = logging.getLogger(__name__)

_UNPRINTABLE = re.compile(r"[\x00-\x08\n-\x1f\x7f-\x9f\u2028\u2029]")
_COLUMNS = ("checked", "errors", "warnings", "untranslated", "fuzzy", "known")


@dataclass(frozen=True)
class Gate:
    """Which problems count, and where else they are written. These are the options of `check` of the same names."""

    baseline: Baseline | None = None
    update_baseline: bool = False
    fuzzy: bool = False
    sarif: Path | None = None
    github: bool = False


def write_problems(segments: Iterable[CheckedSegment], reports: Reports, gate: Gate) -> Counter[str]:
    """Print each segment with a problem that counts, and count the segments by their worst: `error` or `warning`."""
    by_language: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for_sarif, fuzzy_errors = [], 0
    with accounting(reports, None) as account, ExitStack() as outputs:
        lines = outputs.enter_context(open_output(None))
        log = outputs.enter_context(open_output(gate.sarif)) if gate.sarif else None
        for found in segments:
            row = by_language[found.language or ""]
            if found.is_fuzzy and not gate.fuzzy:
                row["fuzzy"] += 1
                fuzzy_errors += bool(errors_in(found.result.problems))
                continue
            each = gate.baseline.without_known(found) if gate.baseline else found
            if gate.update_baseline:
                kept = tuple(problem for problem in each.result.problems if problem.kind == UNREADABLE)
                each = replace(each, result=replace(each.result, problems=kept))
            row["checked"] += 1
            row[_column_of(each, found)] += 1
            unit = {"unit": each.unit, "segment": each.segment} if each.unit is not None else {}
            account.add({"file": each.file, "line": each.line, **unit}, each.result)
            if each.result.problems:
                write_line(lines, _annotated(each) if gate.github else _described(each))
                for_sarif += [each] if log else []
        if log:
            write_line(log, annotations.sarif(for_sarif))
    counts = account.counts
    if any(by_language):
        logger.info("%s", _table(by_language))
    logger.info(
        "Segments: %d checked, %d with errors, %d with only warnings.",
        counts["done"],
        counts["error"],
        counts["warning"],
    )
    if account.kinds:
        logger.info("By kind: %s.", ", ".join(f"{count} {kind}" for kind, count in account.kinds.most_common()))
    if fuzzy := sum(row["fuzzy"] for row in by_language.values()):
        logger.info(
            "Fuzzy, and so not shipped: %d, of which %d with errors. --fuzzy checks them too.", fuzzy, fuzzy_errors
        )
    if gate.baseline:
        _close(gate.baseline, gate.update_baseline, sum(row["known"] for row in by_language.values()))
    return counts


def _column_of(checked: CheckedSegment, with_known: CheckedSegment) -> str:
    problems = checked.result.problems
    if not problems:
        return "known" if with_known.result.problems else ""
    if errors_in(problems):
        return "errors"
    return "untranslated" if problems[0].kind == "empty" else "warnings"


def _table(by_language: Mapping[str, Counter[str]]) -> str:
    columns = [each for each in _COLUMNS if each in _COLUMNS[:3] or any(row[each] for row in by_language.values())]
    rows = ([language or "?", *(str(row[each]) for each in columns)] for language, row in sorted(by_language.items()))
    return format_table([["language", *columns], *rows])


def _close(baseline: Baseline, is_update: bool, known: int) -> None:
    if is_update or not baseline.exists:
        logger.info(
            "%s now lists %d problems. Commit it; from now on, only others count.", baseline.path, baseline.write()
        )
        return
    logger.info("Segments with only problems that %s lists: %d.", baseline.path, known)
    if gone := baseline.count_gone():
        logger.info("%d of its problems are gone. --update-baseline takes them out.", gone)


def _annotated(checked: CheckedSegment) -> str:
    return "\n".join(_printable(annotations.annotation(checked, each)) for each in checked.result.problems)


def _described(checked: CheckedSegment) -> str:
    """As a compiler does, so that an editor can jump to the line."""
    result, unit = checked.result, ""
    if checked.unit:
        unit = f"unit {checked.unit}" + (f", segment {checked.segment}: " if checked.segment else ": ")
    lines = [
        f"{checked.file}:{checked.line}: {each.severity}: {unit}{each.message} [{each.kind}]"
        for each in result.problems
    ]
    if result.source or result.text:
        lines += (f"  source: {result.source}", f"  target: {result.text}")
    return "\n".join(map(_printable, lines))


def _printable(line: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match.group())[1:-1], line)
