"""Writing results and their report as they arrive, and the closing summary."""

import json
import logging
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO

from mtrain_markup import system
from mtrain_markup.cli.console import segment_counter
from mtrain_markup.errors import InputError
from mtrain_markup.formats.output import open_output, write_line
from mtrain_markup.markup.result import Result
from mtrain_markup.workflows.check import CheckedSegment
from mtrain_markup.workflows.documents import DocumentSummary, report_failure

logger = logging.getLogger(__name__)

_TAG_FIELDS = ("tag", "offset", "confidence", "status")
_UNPRINTABLE = re.compile(r"[\x00-\x08\n-\x1f\x7f-\x9f\u2028\u2029]")


def refuse_clashes(report: Path | None, *others: Path | None) -> None:
    """The report must not take the place of an input or the output, or of a file behind a standard stream."""
    if report is None or system.is_stream(report):
        return
    for other in others:
        if other and system.real_path(report) == system.real_path(other):
            raise InputError(f"The report would replace {other}. Give --report a name of its own.")
    for descriptor, name in enumerate(("standard input", "standard output")):
        with suppress(OSError):
            if os.path.samestat(report.stat(), os.fstat(descriptor)):
                raise InputError(f"The report would replace {report}, which is {name}. Give --report another name.")


def write_results(
    results: Iterable[Result],
    output: Path | None,
    report: Path | None,
    threshold: float,
    strict: bool = False,
    name: object = None,
) -> None:
    """A line for each result. Tags whose confidence is below the threshold count as uncertain.

    `name` is the input's, for messages about a segment that failed.
    """
    with (
        _accounting(output, report, threshold) as account,
        open_output(output) as lines,
        segment_counter("Done", shown=output is not None or not sys.stdout.isatty()) as advance,
    ):
        for number, result in enumerate(results, 1):
            if result.error:
                report_failure(f"{name or 'standard input'}, line {number}", result.error, strict)
            write_line(lines, result.text)
            account.add({"line": number}, result)
            advance(1)
    if output or account.counts["failed"] or account.counts["uncertain"] or account.counts["fell back"]:
        account.summarize({})


def write_document(
    work: Callable[[], DocumentSummary], output: Path | None, report: Path | None, threshold: float
) -> None:
    """Run work that writes a document to `output`, and report on it by unit."""
    with _accounting(output, report, threshold) as account:
        summary = work()
        for each in summary.results:
            account.add({"unit": each.unit, "segment": each.segment, "line": each.line}, each.result)
    account.summarize(summary.skipped)


def write_problems(segments: Iterable[CheckedSegment], report: Path | None) -> Counter[str]:
    """Print each segment that has a problem. The counts are of segments by their worst: `error` or `warning`."""
    with _accounting(None, report, 0) as account, open_output(None) as lines:
        for each in segments:
            unit = {"unit": each.unit, "segment": each.segment} if each.unit is not None else {}
            account.add({"file": each.file, "line": each.line, **unit}, each.result)
            if each.result.problems:
                write_line(lines, _described(each))
    counts = account.counts
    logger.info(
        "Segments: %d checked, %d with errors, %d with only warnings.",
        counts["done"],
        counts["error"],
        counts["warning"],
    )
    if account.kinds:
        logger.info("By kind: %s.", ", ".join(f"{count} {kind}" for kind, count in account.kinds.most_common()))
    return counts


def _described(checked: CheckedSegment) -> str:
    """As a compiler does, so that an editor can jump to the line."""
    result, unit = checked.result, ""
    if checked.unit is not None:
        unit = f"unit {checked.unit}" + (f", segment {checked.segment}: " if checked.segment else ": ")
    lines = [
        f"{checked.file}:{checked.line}: {each.severity}: {unit}{each.message} [{each.kind}]"
        for each in result.problems
    ]
    lines += (f"  source: {result.source}", f"  target: {result.text}")
    return "\n".join(_UNPRINTABLE.sub(lambda match: ascii(match.group())[1:-1], line) for line in lines)


class _Account:
    def __init__(self, records: BinaryIO | None, report: Path | None, threshold: float) -> None:
        self._records, self._report, self._threshold = records, report, threshold
        self.counts: Counter[str] = Counter()
        self.kinds: Counter[str] = Counter()  # segments with each kind of problem

    def add(self, place: dict[str, object], result: Result) -> None:
        if self._records:
            record = place | {"source": result.source, "target": result.text}
            record["tags"] = [{name: getattr(tag, name) for name in _TAG_FIELDS} for tag in result.tags]
            record["problems"] = [asdict(each) for each in result.problems]
            record |= {"fell_back": True} if result.fell_back else {}
            write_line(self._records, json.dumps(record | ({"error": result.error} if result.error else {})))
        self.counts["failed" if result.error else "done"] += 1
        self.counts["fell back"] += result.fell_back
        if result.problems:
            self.counts[min(each.severity for each in result.problems)] += 1
            self.kinds.update(list(dict.fromkeys(each.kind for each in result.problems)))
        if not result.error:
            self.counts["tagged"] += bool(result.tags)
            self.counts["tags"] += len(result.tags)
            self.counts["uncertain"] += sum(tag.confidence < self._threshold for tag in result.tags)

    def summarize(self, skipped: Mapping[str, int]) -> None:
        counts = self.counts
        outcomes = [f"{counts['done']} done", *(f"{count} {reason}" for reason, count in skipped.items())]
        if counts["failed"]:
            outcomes.append(f"{counts['failed']} failed and kept unchanged")
        logger.info("Segments: %s.", ", ".join(outcomes))
        if counts["fell back"]:
            logger.info(
                "Seq2Seq fell back on the alignment in %d of %d tagged segments.", counts["fell back"], counts["tagged"]
            )
        if counts["uncertain"]:
            where = self._report or "--report FILE"
            logger.info("%d of %d tags are uncertain; %s lists them.", counts["uncertain"], counts["tags"], where)


@contextmanager
def _accounting(output: Path | None, report: Path | None, threshold: float) -> Iterator[_Account]:
    refuse_clashes(report, output)
    if report is None:
        yield _Account(None, None, threshold)
        return
    with system.all_or_nothing(), open_output(report) as records:
        yield _Account(records, report, threshold)
