"""What the page has a worker do: make rows, translate a file, and answer the editor."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import mtrain_markup
from mtrain_markup import InputError
from mtrain_markup.server.engines import Engines, Pair
from mtrain_markup.server.jobs import JobOutcome

_MOST_KEPT_OPEN = 4  # files, in each worker


class UploadFiles(NamedTuple):
    """`rows` is the file that holds the review's rows as JSON."""

    pair: Pair
    source: Path
    translation: Path
    rows: Path


class UploadOutcome(NamedTuple):
    """How many segments there are of each sort, and why the translation may be worthless."""

    counts: dict[str, int]
    caution: str | None


def rows_of(job: Callable[[Engines], list[JobOutcome]], pair: Pair, engines: Engines) -> list[dict[str, Any]]:
    """Another job's outcomes, each as the row that the page shows, with its two texts as they are written."""
    page = mtrain_markup.ReviewPage(syntaxes=engines.translators[pair].syntaxes)
    return [
        {
            **page.add(str(number), result, mended),
            "original": result.source,
            "text": result.text,
            "language": pair.target,
        }
        for number, (result, mended) in enumerate(job(engines), 1)
    ]


def translate_file(files: UploadFiles, engines: Engines) -> UploadOutcome:
    summary = mtrain_markup.translate_document(
        engines.translators[files.pair],
        files.source,
        files.translation,
        ignore_languages=engines.setup.ignore_languages,
        progress=engines.progress,
    )
    try:
        rows = _open(files, engines).rows(summary.results)
    except InputError:  # The two files cannot be paired again, so they can only be looked at.
        page = mtrain_markup.ReviewPage(syntaxes=engines.translators[files.pair].syntaxes)
        rows = [page.add(each.unit, each.result) | {"isLocked": True} for each in summary.results]
    files.rows.write_text(json.dumps(rows), encoding="ascii")
    counts = Counter({"translated": 0, "of them from the memory": 0})
    for each in summary.results:
        counts["failed and kept unchanged" if each.result.error else "translated"] += 1
        counts["of them from the memory"] += each.result.origin == "memory"
    caution = summary.caution and summary.caution.replace(str(files.source), files.source.name)
    counts.update({**summary.skipped, "to look at": sum(bool(row["notes"]) for row in rows)})
    return UploadOutcome(dict(+counts), caution)


def edit_file(files: UploadFiles, action: str, request: Mapping[str, Any], engines: Engines) -> dict[str, Any]:
    return _kept_open(files, engines).answer(action, request)


def edit_segment(
    pair: Pair, segment: tuple[str, str], action: str, request: Mapping[str, Any], engines: Engines
) -> dict[str, Any]:
    return mtrain_markup.Review(segment=segment, **_options(pair, engines)).answer(action, request)


def _options(pair: Pair, engines: Engines) -> dict[str, Any]:
    return {**engines.reading(pair), "languages": pair, "open_tagger": partial(engines.tagger, pair)}


def _open(files: UploadFiles, engines: Engines) -> "mtrain_markup.Review":
    return mtrain_markup.Review(files.source, files.translation, is_temporary=True, **_options(files.pair, engines))


_kept_open = lru_cache(_MOST_KEPT_OPEN)(_open)
