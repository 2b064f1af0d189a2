"""Writing results and their reports as they arrive, and the closing summary."""

import json
import logging
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

from mtrain_markup import system
from mtrain_markup.cli.console import segment_counter
from mtrain_markup.cli.statuses import NEEDS_A_PERSON
from mtrain_markup.errors import ChangedOutputError, InputError
from mtrain_markup.formats.output import open_output, refuse_replacing, write_line
from mtrain_markup.markup.result import Problem, Result
from mtrain_markup.workflows import review_page
from mtrain_markup.workflows.document_work import (
    LEFT_FOR_A_PERSON,
    LEFT_WITH_ERRORS,
    DocumentSummary,
    report_line,
)

logger = logging.getLogger(__name__)

_TAG_FIELDS = ("tag", "offset", "confidence", "status", "doubtful")
_MANY_DOUBTFUL, _LARGE_SHARE = 10, 0.2
_MATCH_FIELDS = ("source", "target", "score")


@dataclass(frozen=True)
class Reports:
    """`--report` and `--html`. The summary gives the `advice` if many tags are doubtful."""

    records: Path | None = None
    page: Path | None = None
    syntaxes: Collection[str] = ()
    title: str = "Review"
    advice: str = ""

    def refuse_clashes(self, *inputs: Path | None, outputs: Iterable[Path | None] = (None,)) -> None:
        """Neither the reports nor the `outputs`, of which None is standard output, may replace an input or another."""
        reports = [(flag, path) for flag, path in (("--report", self.records), ("--html", self.page)) if path]
        refuse_replacing([*(("-o", path) for path in outputs), *reports], inputs)


def write_results(
    results: Iterable[Result], output: Path | None, reports: Reports, strict: bool = False, name: object = None
) -> int:
    """Write a line for each result, and give the exit status. `name` is the input's, for messages."""
    with (
        accounting(reports, output) as account,
        open_output(output) as lines,
        segment_counter("Done", shown=output is not None or not sys.stdout.isatty()) as advance,
    ):
        for number, result in enumerate(results, 1):
            report_line(f"{name or 'standard input'}, line {number}", result, strict)
            write_line(lines, result.text)
            account.add({"line": number}, result)
            advance(1)
    if output or any(account.counts[each] for each in ("failed", "error", "doubtful", "fell back", "exact", "adapted")):
        account.summarize({})
    return account.status({})


def write_document(work: Callable[[], DocumentSummary], output: Path | None, reports: Reports) -> int:
    """Run work that writes a document to `output`, report on it by unit, and give the exit status."""
    with accounting(reports, output) as account:
        summary = work()
        for each in summary.results:
            account.add({"unit": each.unit, "segment": each.segment, "line": each.line}, each.result)
    account.summarize(summary.skipped)
    return account.status(summary.skipped)


def write_documents(outcomes: Mapping[Path, DocumentSummary | InputError], reports: Reports) -> int:
    """Report on several inputs, each translated or refused, and give the exit status."""
    summaries, skipped, left, refused = {}, Counter[str](), list[str](), list[str]()
    for source, outcome in outcomes.items():
        if isinstance(outcome, DocumentSummary):
            summaries[source] = outcome
        else:
            logger.warning("%s", outcome)
            (left if isinstance(outcome, ChangedOutputError) else refused).append(str(source))
    with accounting(reports, None) as account:
        for source, summary in summaries.items():
            skipped.update(summary.skipped)
            for each in summary.results:
                place = {"file": str(source), "unit": each.unit, "segment": each.segment, "line": each.line}
                account.add(place, each.result)
    account.summarize(skipped)
    if left:
        logger.warning(
            "The translations of %d of %d files were left as they were: %s.", len(left), len(outcomes), ", ".join(left)
        )
    if refused:
        raise InputError(f"{len(refused)} of {len(outcomes)} files were not translated: {', '.join(refused)}.")
    return NEEDS_A_PERSON if left else account.status(skipped)


class Account:
    """Counts results, and passes them on to the reports."""

    def __init__(self, reports: Reports, records: BinaryIO | None) -> None:
        self._reports, self._records = reports, records
        self.rows: list[review_page.Row] = []
        self.counts: Counter[str] = Counter()
        self.kinds: Counter[str] = Counter()  # segments with each kind of problem
        self._wrong_among_rest = 0.0  # the number of wrong tags to expect among those that are not doubtful

    def add(
        self, place: Mapping[str, object], result: Result, original: str = "", mended: Sequence[Problem] = ()
    ) -> None:
        """`place` has a `line`, and may have a `file`, a `unit` and a `segment`. The last two are a repair's."""
        if self._records:
            repair = {"original": original, "mended": [asdict(each) for each in mended]} if mended else {}
            write_line(self._records, json.dumps({**place, **_record(result), **repair}))
        if self._reports.page:
            label = ", ".join(f"{key} {value}".removeprefix("file ") for key, value in place.items() if value)
            self.rows.append(review_page.row(label, result, self._reports.syntaxes, mended))
        self.counts["failed" if result.error else "done"] += 1
        self.counts["fell back"] += result.fell_back
        if result.origin == "memory" and not result.error:
            self.counts["exact" if result.score == 100 else "adapted"] += 1
        self.counts["near"] += bool(result.near_matches)
        if result.problems:
            self.counts[min(each.severity for each in result.problems)] += 1
            self.kinds.update(list(dict.fromkeys(each.kind for each in result.problems)))
        if result.tags and not result.error:
            self.counts["tagged"] += 1
            self.counts["tags"] += len(result.tags)
            self.counts["doubtful"] += sum(tag.doubtful for tag in result.tags)
            self._wrong_among_rest += sum(1 - tag.confidence for tag in result.tags if not tag.doubtful)

    def status(self, skipped: Mapping[str, int]) -> int:
        is_unfinished = (
            self.counts["failed"] or self.counts["error"] or skipped.keys() & {LEFT_WITH_ERRORS, LEFT_FOR_A_PERSON}
        )
        return NEEDS_A_PERSON if is_unfinished else 0

    def summarize(self, skipped: Mapping[str, int]) -> None:
        counts = self.counts
        where = self._reports.page or self._reports.records or "--report FILE"
        outcomes = [f"{counts['done']} done", *(f"{count} {reason}" for reason, count in skipped.items())]
        if counts["failed"]:
            outcomes.append(f"{counts['failed']} failed and kept unchanged")
        logger.info("Segments: %s.", ", ".join(outcomes))
        if matches := counts["exact"] + counts["adapted"]:
            logger.info(
                "From the memory: %d, of which %d exact and %d adapted.", matches, counts["exact"], counts["adapted"]
            )
        if counts["near"]:
            logger.info("Of the engine's translations, %d have a near match in the memory.", counts["near"])
        if counts["fell back"]:
            logger.info(
                "Seq2Seq fell back on the alignment in %d of %d tagged segments.", counts["fell back"], counts["tagged"]
            )
        if counts["doubtful"]:
            logger.info("%d of %d tags are doubtful; %s lists them.", counts["doubtful"], counts["tags"], where)
        if wrong := round(self._wrong_among_rest):
            rest = counts["tags"] - counts["doubtful"]
            logger.info("Of the %d tags that are not doubtful, expect about %d to be misplaced.", rest, wrong)
        if counts["error"] or counts["warning"]:
            logger.info(
                "Of those done, %d with errors in their markup and %d with only warnings; %s lists them.",
                counts["error"],
                counts["warning"],
                where,
            )
        if self._reports.advice and counts["doubtful"] >= max(_MANY_DOUBTFUL, _LARGE_SHARE * counts["tags"]):
            logger.info("%s", self._reports.advice)


def _record(result: Result) -> dict[str, object]:
    record: dict[str, object] = {
        "source": result.source,
        "target": result.text,
        "origin": result.origin,
        "tags": [{name: getattr(tag, name) for name in _TAG_FIELDS} for tag in result.tags],
        "problems": [asdict(each) for each in result.problems],
    }
    record |= {"score": result.score} if result.score else {}
    if result.near_matches:
        record["near_matches"] = [{name: getattr(each, name) for name in _MATCH_FIELDS} for each in result.near_matches]
    record |= {"fell_back": True} if result.fell_back else {}
    return record | ({"error": result.error} if result.error else {})


@contextmanager
def accounting(reports: Reports, output: Path | None) -> Iterator[Account]:
    """The reports, and an output that is opened inside the block, are all written or none is."""
    reports.refuse_clashes(outputs=[output])
    with ExitStack() as stack:
        if reports.records or reports.page:
            stack.enter_context(system.all_or_nothing())
        records = stack.enter_context(open_output(reports.records)) if reports.records else None
        page = stack.enter_context(open_output(reports.page)) if reports.page else None
        account = Account(reports, records)
        yield account
        if page:
            # A file's name need not be Unicode.
            page.write(review_page.render(account.rows, reports.title).encode(errors="replace"))
