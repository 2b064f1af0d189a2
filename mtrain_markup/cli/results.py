"""Writing results and their report as they arrive."""

import json
import logging
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path

from mtrain_markup.cli.console import segment_counter
from mtrain_markup.formats.output import open_output, write_line
from mtrain_markup.placement.bitext import Result

logger = logging.getLogger(__name__)


def write_results(results: Iterable[Result], output: Path | None, report: Path | None, threshold: float) -> None:
    """A line for each result. A closing message counts the tags whose confidence is below the threshold."""
    tags = doubted = 0
    with (
        open_output(output) as lines,
        open_output(report) if report else nullcontext() as records,
        segment_counter("Done", shown=output is not None or not sys.stdout.isatty()) as advance,
    ):
        for number, result in enumerate(results, 1):
            write_line(lines, result.text)
            if records:
                write_line(records, json.dumps({"line": number, "tags": [asdict(tag) for tag in result.tags]}))
            tags += len(result.tags)
            doubted += sum(tag.confidence < threshold for tag in result.tags)
            advance(1)
    if doubted:
        where = f"{report} lists them" if report else "--report FILE lists them"
        logger.info("%d of %d tags are uncertain; %s.", doubted, tags, where)
