"""A memory in front of any engine."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from mtrain_markup.engines.base import Engine, Options, leaves_out_tags
from mtrain_markup.errors import EngineError, InputError
from mtrain_markup.markup.checking.results import checked
from mtrain_markup.markup.limits import check_limits, syntax_fault
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import NearMatch, Placement
from mtrain_markup.markup.segment import Context, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.memory.adapting import ADAPTED
from mtrain_markup.memory.matching import Memory
from mtrain_markup.memory.sentences import Sentences
from mtrain_markup.memory.stored_pair import notation_of, reader


class _Miss(NamedTuple):
    segment: Segment
    near_matches: Sequence[NearMatch] = ()


class _Outcome(NamedTuple):
    """What the engine has to translate of a segment, and the way from those translations to its result."""

    misses: Sequence[_Miss]
    finish: Callable[[Sequence[Target]], Target]


class MemoryEngine:
    """The engine sees only the sentences that have no match. `protection` is the engine's own."""

    def __init__(self, engine: Engine, memory: Memory, protection: Protection) -> None:
        self.engine, self.memory, self._protection = engine, memory, protection
        self.languages, self.strategy = engine.languages, engine.strategy

    def translate(self, segments: Iterable[Segment], options: Options) -> Iterator[Target]:
        pending: dict[int, Sequence[NearMatch]] = {}  # of the segments that the engine is working on, by identity

        def look_up(segment: Segment) -> _Outcome:
            try:
                outcome = self._look_up(segment, options)
            except EngineError:
                raise
            except Exception as error:  # even a fault of ours must not cost the user the rest of the batch
                outcome = _settled(_kept(segment, error))
            pending.update((id(miss.segment), miss.near_matches) for miss in outcome.misses)
            return outcome

        queues, translations = _Queues(iter(segments), look_up), None
        own = replace(options, near_matches=lambda segment: pending.get(id(segment), ()))
        for outcome in queues.outcomes():
            results = []
            for miss in outcome.misses:
                translations = translations or self.engine.translate(queues.misses(), own)
                results.append(next(translations))
                pending.pop(id(miss.segment), None)
            yield outcome.finish(results)
        if translations:
            next(translations, None)  # which lets the engine finish

    def translate_one(self, segment: Segment, options: Options) -> Target:
        def translate(miss: _Miss) -> Target:
            return self.engine.translate_one(miss.segment, replace(options, near_matches=lambda _: miss.near_matches))

        outcome = self._look_up(segment, options)
        return outcome.finish([translate(miss) for miss in outcome.misses])

    def close(self) -> None:
        self.engine.close()
        self.memory.close()

    def _look_up(self, segment: Segment, options: Options) -> _Outcome:
        if not segment.text.strip() or self.memory.is_empty:
            return _missed(segment)
        protection = self._protection.extended(options.patterns, options.copy_elements)
        find = partial(self._match, protection=protection, options=options)
        try:
            check_limits(segment)
            if match := find(segment, options.context(segment) if options.context else Context()):
                return _settled(self._checked(match, segment, protection, options))
            if syntax_fault(protected := protection.protect(segment)):
                return _missed(segment)
            sentences = Sentences(protected, self.languages[0], lambda sentence: find(sentence, Context()))
        except InputError:  # the engine will say what is wrong with it
            return _missed(segment)
        near_matches = self.memory.near_matches(segment)
        if not sentences.matches:
            return _missed(segment, near_matches)

        def finish(translations: Sequence[Target]) -> Target:
            try:
                result = sentences.assemble(translations)
            except InputError as failure:
                return _kept(segment, failure)
            if translations:
                result = replace(result, made_by="engine", near_matches=tuple(near_matches))
            else:  # nobody has approved them together
                result = replace(result, made_by="memory", score=ADAPTED)
            return self._checked(result, segment, protection, options)

        return _Outcome([_Miss(each, self.memory.near_matches(each)) for each in sentences.misses], finish)

    def _match(self, segment: Segment, context: Context, protection: Protection, options: Options) -> Target | None:
        found = self.memory.match(segment, context, protection, options.syntaxes, is_xml=not options.is_checked)
        match = Target.from_result(found) if found else None
        if match and options.handling.uncertain == "conservative":
            match = _without_uncertain(match, segment, options.handling.threshold)
        if match and options.terms:
            lacking = options.terms.check(protection.protect(segment), _target(match, segment, options))
            match = replace(match, problems=(*match.problems, *lacking))
        return match

    def _checked(self, result: Target, source: Segment, protection: Protection, options: Options) -> Target:
        if not options.is_checked:
            return result
        may_drop = leaves_out_tags(self.strategy, options.handling)
        return checked(result, source, _target(result, source, options), protection, may_drop=may_drop)


def _settled(result: Target) -> _Outcome:
    return _Outcome((), lambda _: result)


def _kept(segment: Segment, error: Exception) -> Target:
    return Target.failure(segment, error)


def _missed(segment: Segment, near_matches: Sequence[NearMatch] = ()) -> _Outcome:
    miss = _Miss(segment, near_matches)
    return _Outcome([miss], lambda results: replace(results[0], near_matches=tuple(near_matches)))


def _target(result: Target, source: Segment, options: Options) -> Segment:
    return reader({*options.syntaxes, *notation_of(source)})(result.render())


def _without_uncertain(match: Target, source: Segment, threshold: float) -> Target:
    doubted = {placed.source_index for placed in match.tags if placed.confidence < threshold}
    gone = {index for index in doubted if index is not None and source.tags[index].may_drop}
    gone |= {partner for index in gone if (partner := source.tags[index].partner) is not None}
    kept: list[Placement] = [placed for placed in match.tags if placed.source_index not in gone]
    dropped = [replace(placed, offset=None, status="dropped") for placed in match.tags if placed.source_index in gone]
    return match.with_tags(kept + dropped)


class _Queues:
    """One stream of segments for two readers: the caller, who wants every outcome, and the engine, the misses.

    Whichever runs out reads on. So an engine may read ahead, in a thread of its own, and a match never waits for
    a later line of a pipe.
    """

    def __init__(self, segments: Iterator[Segment], look_up: Callable[[Segment], _Outcome]) -> None:
        self._segments, self._look_up = segments, look_up
        self._outcomes: deque[_Outcome] = deque()
        self._misses: deque[Segment] = deque()
        self._change = threading.Condition()
        self._is_reading = self._is_finished = False
        self._failure: Exception | None = None

    def outcomes(self) -> Iterator[_Outcome]:
        while self._fill(self._outcomes):
            yield self._outcomes.popleft()
        if self._failure:
            raise self._failure

    def misses(self) -> Iterator[Segment]:
        while self._fill(self._misses):
            yield self._misses.popleft()

    def _fill(self, queue: deque[_Outcome] | deque[Segment]) -> bool:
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
            outcome = self._look_up(next(self._segments))
            self._misses.extend(miss.segment for miss in outcome.misses)
            self._outcomes.append(outcome)
        except StopIteration:
            self._is_finished = True
        except Exception as error:  # the caller gets it, after the results before it
            self._failure, self._is_finished = error, True
        finally:
            with self._change:
                self._is_reading = False
                self._change.notify_all()
