"""What a request has a worker do. Each job takes the worker's `Engines` last, so that `partial` can supply the rest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import mtrain_markup
from mtrain_markup import Problem, Result
from mtrain_markup.server.codes import CodedText
from mtrain_markup.server.engines import Engines, Pair

_IN_PIECES = Problem("in-pieces", "warning", "the text was translated in pieces, to keep its codes in their order")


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
    results = [Result("", error="the engine lost a code")] * len(texts)
    waiting = {number: CodedText(text) for number, text in enumerate(texts)}
    for _ in range(CodedText.ATTEMPTS):
        shown = [each.shown() for each in waiting.values()]
        drafts = engines.translators[pair].translate_all(shown, copy_elements=copy_elements)
        for (number, codes), draft in zip(list(waiting.items()), drafts, strict=True):
            if draft.error:
                results[number] = Result("", error=draft.error)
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
    choices = engines.reading(pair)
    if pair:
        choices |= {"terms": engines.terms.get(pair), "language": pair.target}
    return [
        JobOutcome(Result(target, problems=tuple(mtrain_markup.check(source, target, **choices)), source=source))
        for source, target in zip(sources, targets, strict=True)
    ]


def repair(pair: Pair, sources: Sequence[str], targets: Sequence[str], engines: Engines) -> list[JobOutcome]:
    repaired = mtrain_markup.repair_segments(sources, targets, tagger=engines.tagger(pair), **engines.reading(pair))
    return [JobOutcome(each.result, each.mended) for each in repaired]
