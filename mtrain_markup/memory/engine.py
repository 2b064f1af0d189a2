"""A memory in front of any engine."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from mtrain_markup.engines.base import Engine, Options
from mtrain_markup.errors import InputError
from mtrain_markup.markup.checking.results import checked
from mtrain_markup.markup.limits import check_limits, syntax_fault
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import NearMatch, Placement, Result, plain_text, rewritten
from mtrain_markup.markup.segment import Segment
from mtrain_markup.memory.matching import Memory
from mtrain_markup.memory.stored_pair import notation_of, reader


class _Miss(NamedTuple):
    segment: Segment
    near_matches: list[NearMatch]


Outcome = Result | _Miss


class MemoryEngine:
    """The engine sees only the segments that have no match. `protection` is the engine's own."""

    def __init__(self, engine: Engine, memory: Memory, protection: Protection) -> None:
        self.engine, self.memory, self._protection = engine, memory, protection
        self.languages, self.strategy = engine.languages, engine.strategy

    def translate(self, segments: Iterable[Segment], options: Options) -> Iterator[Result]:
        pending: dict[int, list[NearMatch]] = {}  # of the segments that the engine is working on, by their identity

        def look_up(segment: Segment) -> Outcome:
            if isinstance(outcome := self._look_up(segment, options), _Miss):
                pending[id(segment)] = outcome.near_matches
            return outcome

        queues, translations = _Queues(iter(segments), look_up), None
        own = replace(options, near_matches=lambda segment: pending.get(id(segment), ()))
        for outcome in queues.outcomes():
            if isinstance(outcome, Result):
                yield outcome
                continue
            translations = translations or self.engine.translate(queues.misses(), own)
            result = next(translations)
            pending.pop(id(outcome.segment), None)
            yield replace(result, near_matches=tuple(outcome.near_matches))
        if translations:
            next(translations, None)  # which lets the engine finish

    def translate_one(self, segment: Segment, options: Options) -> Result:
        outcome = self._look_up(segment, options)
        if isinstance(outcome, Result):
            return outcome
        result = self.engine.translate_one(segment, replace(options, near_matches=lambda _: outcome.near_matches))
        return replace(result, near_matches=tuple(outcome.near_matches))

    def close(self) -> None:
        self.engine.close()
        self.memory.close()

    def _look_up(self, segment: Segment, options: Options) -> Outcome:
        if not segment.text.strip() or self.memory.is_empty:
            return _Miss(segment, [])
        protection = self._protection.extended(options.patterns, options.copy_elements)
        try:
            check_limits(segment)
            match = self.memory.match(segment, protection, options.syntaxes, is_xml=not options.is_checked)
        except InputError:  # the engine will say what is wrong with it
            return _Miss(segment, [])
        if not match:
            return _Miss(segment, [] if syntax_fault(segment) else self.memory.near_matches(segment))
        may_drop = options.handling.uncertain == "conservative"
        if may_drop:
            match = _without_uncertain(match, segment, options.handling.threshold)
        if not options.is_checked and not options.terms:
            return match
        target = reader({*options.syntaxes, *notation_of(segment)})(match.text)
        if options.terms:
            match = replace(
                match, problems=(*match.problems, *options.terms.check(protection.protect(segment), target))
            )
        return checked(match, segment, target, protection, may_drop=may_drop) if options.is_checked else match


def _without_uncertain(match: Result, source: Segment, threshold: float) -> Result:
    doubted = {placed.source_index for placed in match.tags if placed.confidence < threshold}
    gone = {index for index in doubted if index is not None and source.tags[index].may_drop}
    gone |= {partner for index in gone if (partner := source.tags[index].partner) is not None}
    kept: list[Placement] = [placed for placed in match.tags if placed.source_index not in gone]
    dropped = [replace(placed, offset=None, status="dropped") for placed in match.tags if placed.source_index in gone]
    return rewritten(match, plain_text(match), kept + dropped)


class _Queues:
    """One stream of segments for two readers: the caller, who wants every outcome, and the engine, the misses.

    Whichever runs out reads on. So an engine may read ahead, in a thread of its own, and a match never waits for
    a later line of a pipe.
    """

    def __init__(self, segments: Iterator[Segment], look_up: Callable[[Segment], Outcome]) -> None:
        self._segments, self._look_up = segments, look_up
        self._outcomes: deque[Outcome] = deque()
        self._misses: deque[Segment] = deque()
        self._change = threading.Condition()
        self._is_reading = self._is_finished = False
        self._failure: Exception | None = None

    def outcomes(self) -> Iterator[Outcome]:
        while self._fill(self._outcomes):
            yield self._outcomes.popleft()
        if self._failure:
            raise self._failure

    def misses(self) -> Iterator[Segment]:
        while self._fill(self._misses):
            yield self._misses.popleft()

    def _fill(self, queue: deque[Outcome] | deque[Segment]) -> bool:
        """Whether the queue has something now."""
        while True:
            with self._change:
                self._change.wait_for(lambda: queue or not self._is_reading)
                if queue or self._is_finished:
                    return bool(queue)
                self._is_reading = True
            self._read_one()

    def _read_one(self) -> None:
        try:
            segment = next(self._segments)
            outcome = self._look_up(segment)
            if not isinstance(outcome, Result):
                self._misses.append(segment)
            self._outcomes.append(outcome)
        except StopIteration:
            self._is_finished = True
        except Exception as error:  # the caller gets it, after the results before it
            self._failure, self._is_finished = error, True
        finally:
            with self._change:
                self._is_reading = False
                self._change.notify_all()
