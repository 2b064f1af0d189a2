"""What a request has a worker do. Each job takes the worker's `Engines` last, so that `partial` can supply the rest."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import mtrain_markup
from mtrain_markup import Problem, Result
from mtrain_markup.server.codes import CodedText
from mtrain_markup.server.engines import Engines, Pair

_IN_PIECES = Problem("in-pieces", "warning", "the text was translated in pieces, to keep its codes in their order")
_APPROVED = "of them from the memory"


class JobOutcome(NamedTuple):
    """`mended` are the problems that a repair ended."""

    result: Result
    mended: tuple[Problem, ...] = ()


def pairs(engines: Engines) -> list[Pair]:
    return list(engines.translators)


def translate(pair: Pair, texts: Sequence[str], engines: Engines) -> list[JobOutcome]:
    return [JobOutcome(result) for result in engines.translators[pair].translate_all(texts)]


def translate_for_tool(
    pair: Pair, texts: Sequence[str], is_escaped: bool, copy_elements: Sequence[str], engines: Engines
) -> list[Result]:
    """For a CAT tool, whose tags may be in disguise. Unless the texts are XML or HTML, `&` is just a character."""
    results = [Result(text, error="the engine lost a code") for text in texts]
    waiting = {number: CodedText(text) for number, text in enumerate(texts)}
    for _ in range(CodedText.ATTEMPTS):
        shown = [each.shown() for each in waiting.values()]
        drafts = engines.translators[pair].translate_all(shown, copy_elements=copy_elements)
        for (number, codes), draft in zip(list(waiting.items()), drafts, strict=True):
            if draft.error:
                results[number] = Result(texts[number], error=draft.error)
            elif (translation := codes.restore(draft.text, is_confirmed=_has_approved_tags(draft))) is None:
                continue
            else:
                problems = (*draft.problems, _IN_PIECES) if codes.refusals else draft.problems
                results[number] = Result(codes.with_own_escapes(translation, is_escaped), problems=problems)
            del waiting[number]
        if not waiting:
            break
    return results


def _has_approved_tags(result: Result) -> bool:
    """Whether each tag has taken over from one of the memory's, so that none had to be placed."""
    return result.origin == "memory" and all(each.confidence == 1 for each in result.tags)


def transfer(pair: Pair, sources: Sequence[str], targets: Sequence[str], engines: Engines) -> list[JobOutcome]:
    results = engines.tagger(pair).transfer_all(sources, targets)
    return [JobOutcome(replace(result, source=source)) for source, result in zip(sources, results, strict=True)]


def check(pair: Pair | None, sources: Sequence[str], targets: Sequence[str], engines: Engines) -> list[JobOutcome]:
    choices = {**_reading(pair, engines), "terms": engines.terms.get(pair) if pair else None}
    return [
        JobOutcome(Result(target, problems=tuple(mtrain_markup.check(source, target, **choices)), source=source))
        for source, target in zip(sources, targets, strict=True)
    ]


def repair(pair: Pair, sources: Sequence[str], targets: Sequence[str], engines: Engines) -> list[JobOutcome]:
    outcomes, reading = [], _reading(pair, engines)
    for source, target in zip(sources, targets, strict=True):
        result = mtrain_markup.repair(source, target, tagger=engines.tagger(pair), **reading)
        mended = tuple(each for each in mtrain_markup.check(source, target, **reading) if each not in result.problems)
        outcomes.append(JobOutcome(replace(result, source=source), mended))
    return outcomes


def _reading(pair: Pair | None, engines: Engines) -> dict[str, Any]:
    """What counts as markup on this server."""
    setup = engines.setup
    syntaxes = engines.translators[pair].syntaxes if pair else setup.syntaxes
    return {"syntaxes": syntaxes, "patterns": setup.patterns, "copy_elements": setup.copy_elements}


def reviewed(job: Callable[[Engines], list[JobOutcome]], engines: Engines) -> list[dict[str, object]]:
    """Another job's outcomes, each as the row that the page shows, with its `text`."""
    page = _review_page("", engines)
    return [
        {**page.add(str(number), result, mended), "text": result.text}
        for number, (result, mended) in enumerate(job(engines), 1)
    ]


def translate_file(pair: Pair, document: Path, output: Path, review: Path, engines: Engines) -> dict[str, int]:
    """How many segments there are of each sort."""
    summary = mtrain_markup.translate_document(
        engines.translators[pair],
        document,
        output,
        ignore_languages=engines.setup.ignore_languages,
        progress=engines.progress,
    )
    page, counts = _review_page(f"Translation of {document.name}", engines), Counter({"translated": 0, _APPROVED: 0})
    for each in summary.results:
        unit = None if each.unit == str(each.line) else each.unit  # as in a file of lines
        place = {"unit": unit, "segment": each.segment, "line": each.line}
        row = page.add(", ".join(f"{name} {value}" for name, value in place.items() if value), each.result)
        counts["failed and kept unchanged" if each.result.error else "translated"] += 1
        if each.result.origin == "memory":
            counts[_APPROVED] += 1
        if row["notes"]:
            counts["to look at"] += 1
    review.write_bytes(page.html().encode(errors="replace"))
    return {"translated": 0, **+counts, **summary.skipped}


def _review_page(title: str, engines: Engines) -> "mtrain_markup.ReviewPage":
    return mtrain_markup.ReviewPage(title, syntaxes=engines.setup.syntaxes)
