"""The one way from a source to its translation, for every engine.

    limits -> memory --miss--> protect -> divide -> terms -> engine -> place -> assemble -> check
                 +-----hit-------------------------------------------------------------> check

`Pipeline` has the stream and the memory. What the memory lacks goes through `EngineStages`, a window at a time.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from threading import Lock
from typing import NamedTuple, ParamSpec, TypeVar

from mtrain_markup.engines.estimate import CountsTokens, Workload
from mtrain_markup.engines.interface import Engine, Part
from mtrain_markup.engines.outside.alphabet import with_foreign_words
from mtrain_markup.engines.parts import Parts
from mtrain_markup.errors import EngineError, InputError
from mtrain_markup.markup.checking.kinds import errors_in
from mtrain_markup.markup.checking.results import checked, refuse_damage
from mtrain_markup.markup.codes import fixed_predecessors, obey_hints
from mtrain_markup.markup.context import Context
from mtrain_markup.markup.limits import check_limits, syntax_fault
from mtrain_markup.markup.parsing import parse_like
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.markup.unit import Unit
from mtrain_markup.memory import guidance
from mtrain_markup.memory.lookup import Memory
from mtrain_markup.memory.sentences import SentenceMatches
from mtrain_markup.memory.store import Store
from mtrain_markup.memory.stored_pair import notation_of, reader
from mtrain_markup.parallel import Workers, as_they_come, ordered_map
from mtrain_markup.placement.drafts import Draft, with_tags_placed
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.placer import FEWEST_TO_ALIGN, Placer
from mtrain_markup.text.terms import Termbase

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Options:
    """The user's choices. `patterns` and `copy_elements` add to the engine's own."""

    handling: Handling = field(default_factory=Handling)
    patterns: Mapping[str, str] = field(default_factory=dict)
    copy_elements: Sequence[str] = ()
    syntaxes: frozenset[str] = frozenset()
    terms: Termbase | None = None


class _Lookup(NamedTuple):
    """What the memory has of a unit: a `match` for all of it, matches for some `sentences`, or nothing.

    The engine translates the `misses`. For each that has a frame, it is shown that instead.
    """

    unit: Unit
    match: Target | Exception | None = None
    sentences: SentenceMatches | None = None
    misses: Sequence[Unit] = ()
    frames: Sequence[Segment | None] = ()


class Pipeline:
    """Translates units. Several threads may call it at once. The `placer` is for drafts that leave tags to it."""

    def __init__(
        self, engine: Engine, options: Options, placer: Placer | None = None, memory: Memory | None = None
    ) -> None:
        self.engine, self.options, self.memory = engine, options, memory
        self._stages = EngineStages(engine, options, placer)
        self._reopen = engine.profile.reopen if engine.profile.threads > 1 else None
        self._workers: Workers[list[Unit], Sequence[Target | Exception]] | None = None
        self._starting = Lock()
        self._owner = self  # of the workers

    @property
    def may_drop(self) -> bool:
        """Whether the user asked that tags be left out, so that a dropped tag is no error."""
        return self._stages.may_drop

    @property
    def threshold(self) -> float | None:
        """The confidence below which a tag is doubtful, unless it is the default."""
        return self.options.handling.threshold_for(self.engine.profile.strategy)

    def preferring(self, store: Store) -> "Pipeline":
        """This pipeline with a store whose pairs win over those of its memories. It need not be closed."""
        view, languages = copy(self), self.engine.profile.languages
        view.memory = self.memory.preceded_by(store) if self.memory else Memory([store], languages, Placer)
        return view

    def translate(self, units: Iterable[Unit]) -> Iterator[Target]:
        """A target for each unit, in order, as soon as it is ready. One that fails is its source, with an `error`.

        A target is yet to be finished and refused if it is damaged: by its format's task, or else by `as_line`.
        """
        waiting = deque[list[_Lookup]]()

        def missed() -> Iterator[list[Unit]]:
            for window in as_they_come(units, self.engine.profile.window):
                waiting.append(lookups := [self._look_up(unit) for unit in window])
                yield [shown for lookup in lookups for shown in self._shown(lookup)]

        for outcomes in map(iter, self._owner._through_engine(missed())):
            for lookup in waiting.popleft():
                own = list(islice(outcomes, len(lookup.misses)))
                yield _or_kept(lookup.unit, _attempt(self._completed, lookup, own))

    def translate_one(self, unit: Unit) -> Target:
        """A finished line. It raises where `as_line` would keep the source, unless the source's syntax is broken."""
        lookup = self._look_up(unit)
        return self._finished_line(unit, self._completed(lookup, self._stages.translate(self._shown(lookup))))

    def as_line(self, unit: Unit, target: Target) -> Target:
        """The target as a segment that no format finishes. If that is damaged, it is the source, with an `error`."""
        return _or_kept(unit, _attempt(self._finished_line, unit, target))

    def estimate(self, units: Iterable[Unit]) -> Workload:
        """What `translate` would send for these. The engine is asked nothing."""
        total, remaining = Workload(), iter(units)
        while window := list(islice(remaining, self.engine.profile.window)):
            by_unit = [self._stages.parts_of(self._shown(self._look_up(unit))) for unit in window]
            parts = [part for own in by_unit for part in own]
            usage = self.engine.estimate(parts) if isinstance(self.engine, CountsTokens) else None
            total = total.plus(Workload(sum(map(bool, by_unit)), sum(len(part.segment.text) for part in parts), usage))
        return total

    def close(self) -> None:
        with self._starting:
            if self._workers:
                self._workers.close()
            self._workers = self._reopen = None
        self.engine.close()
        if self.memory:
            self.memory.close()

    def _finished_line(self, unit: Unit, target: Target) -> Target:
        if target.error or not self.engine.profile.places_tags:
            return target
        if fixed_predecessors(unit.source):
            target = self._checked_afresh(unit, unit.source, obey_hints(unit.source, target))
        refuse_damage(target, unit.source, self._stages.protection_of(unit))
        return target

    def _look_up(self, unit: Unit) -> _Lookup:
        try:
            check_limits(unit.source)  # A pattern must not read more than that.
            if self.memory and unit.source.text.strip() and not self.memory.is_empty:
                return self._in_memory(self.memory, unit)
        except EngineError:
            raise
        except Exception as error:  # Even a fault of ours must not cost the user the rest of the batch.
            return _Lookup(unit, error)
        return _Lookup(unit, misses=[unit], frames=[None])

    def _in_memory(self, memory: Memory, unit: Unit) -> _Lookup:
        protection = self._stages.protection_of(unit).without_labels()
        if match := self._match(memory, unit, protection, unit.source, unit.context):
            return _Lookup(unit, match)
        if syntax_fault(protected := protection.protect(unit.source)):
            return _Lookup(unit, misses=[unit], frames=[None])
        find = partial(self._match, memory, unit, protection, context=Context())
        sentences = SentenceMatches(protected, self.engine.profile.languages[0], find)
        whole = replace(unit, matches=(*unit.matches, *memory.near_matches(unit.source)))
        if not sentences.matches:
            return _Lookup(whole, misses=[whole], frames=[self._frame(memory, whole)])
        misses = [replace(unit, source=each, matches=memory.near_matches(each)) for each in sentences.misses]
        return _Lookup(whole, None, sentences, misses, [self._frame(memory, miss) for miss in misses])

    def _match(
        self, memory: Memory, unit: Unit, protection: Protection, source: Segment, context: Context
    ) -> Target | None:
        """The approved translation of the unit's source, or of one of its sentences."""
        found = memory.match(source, context, protection, self.options.syntaxes, is_xml=unit.is_xml)
        if not found:
            return None
        match = self._checked_afresh(unit, source, self.options.handling.without_uncertain(found, source))
        if errors_in(match.findings):  # A new placeholder can merge with the letters beside it, as $user does.
            return None
        if self.options.terms:
            match = match.with_problems(self.options.terms.check(protection.protect(source), match.segment))
        return match

    def _frame(self, memory: Memory, unit: Unit) -> Segment | None:
        """A near match's translation with gaps for the engine to fill, where that is safe."""
        handling, terms = self.options.handling, self.options.terms
        if not (unit.matches and self.engine.profile.takes_frames and handling.repair and not self.may_drop):
            return None
        protected = self._stages.protection_of(unit).protect(unit.source)
        if terms and terms.find(protected):  # Only the engine's own search keeps tags around terms.
            return None
        return guidance.frame(protected, unit.matches[0], self.engine.profile.languages, memory.place)

    def _shown(self, lookup: _Lookup) -> list[Unit]:
        """The misses as the engine gets them. Near matches go only to an engine that can be told of them."""
        takes_hints = self.engine.profile.takes_hints
        return [
            replace(miss, source=frame or miss.source, matches=()) if miss.matches and not takes_hints else miss
            for miss, frame in zip(lookup.misses, lookup.frames, strict=True)
        ]

    def _through_engine(self, windows: Iterator[list[Unit]]) -> Iterator[Sequence[Target | Exception]]:
        threads = self.engine.profile.threads
        with self._starting:
            if self._reopen and not self._workers:
                self._workers = Workers(_StagesInWorker(self._reopen, self.options), threads)
        if self._workers:
            return self._workers.map(windows)
        return ordered_map(partial(self._stages.translate, earlier=deque(maxlen=FEWEST_TO_ALIGN)), windows, threads)

    def _completed(self, lookup: _Lookup, outcomes: Sequence[Target | Exception]) -> Target:
        """The unit's target, from its matches and from the engine's outcome for each miss."""
        unit = lookup.unit
        targets = [
            self._guided(miss, outcome) if frame else _or_raised(outcome)
            for miss, frame, outcome in zip(lookup.misses, lookup.frames, outcomes, strict=True)
        ]
        if lookup.match is not None:
            target = _or_raised(lookup.match)
        elif lookup.sentences:
            target = self._checked_afresh(unit, unit.source, lookup.sentences.assemble(targets))
        else:
            (target,) = targets
        return replace(target, near_matches=tuple(unit.matches)) if targets and unit.matches else target

    def _guided(self, unit: Unit, filled: Target | Exception) -> Target:
        """The filled frame with the source's tags. If the check finds fault with it, the engine starts afresh."""
        assert self.memory
        if isinstance(filled, Target) and not filled.error:
            (placed,) = self.memory.place([(unit.source, filled.segment.without_tags())], ())
            as_read = parse_like(unit.source, placed.render(), self.options.syntaxes)
            target = checked(placed, unit.source, as_read, self._stages.protection_of(unit))
            if guidance.is_sound(target, unit.source):
                return replace(target, made_by="engine")
        return _or_raised(self._stages.translate([unit])[0])

    def _checked_afresh(self, unit: Unit, source: Segment, target: Target) -> Target:
        as_read = reader({*self.options.syntaxes, *notation_of(source)})(target.render())
        protection = self._stages.protection_of(unit).without_labels()
        return checked(target, source, as_read, protection, may_drop=self.may_drop)


class _DividedUnit(NamedTuple):
    unit: Unit
    protected: Segment
    division: Parts
    parts: Sequence[Part]


class EngineStages:
    """Protects and divides units, asks the engine, places the tags in its drafts, and checks the outcome."""

    def __init__(self, engine: Engine, options: Options, placer: Placer | None = None) -> None:
        self._engine, self._profile, self._options, self._placer = engine, engine.profile, options, placer
        self._protection = engine.profile.protection.extended(options.patterns, options.copy_elements)
        self.may_drop = options.handling.may_drop(engine.profile.strategy)

    def protection_of(self, unit: Unit) -> Protection:
        return self._protection.extended({}, unit.copy_elements)

    def translate(self, units: Sequence[Unit], earlier: deque[Pair] | None = None) -> list[Target | Exception]:
        """For each unit of a window, its target or why it has none. `earlier` windows help to align a small one."""
        divided = [_attempt(self._divide, unit) for unit in units]
        drafts = self._ask([part for each in divided if isinstance(each, _DividedUnit) for part in each.parts])
        placed = zip(drafts, self._place(drafts, deque() if earlier is None else earlier), strict=True)
        return [
            _attempt(self._assemble, each, list(islice(placed, len(each.parts))))
            if isinstance(each, _DividedUnit)
            else each
            for each in divided
        ]

    def parts_of(self, units: Sequence[Unit]) -> list[Part]:
        """What the engine would get of these units."""
        divided = (_attempt(self._divide, unit) for unit in units)
        return [part for each in divided if isinstance(each, _DividedUnit) for part in each.parts]

    def _divide(self, unit: Unit) -> _DividedUnit | Target:
        """A source whose own syntax is broken is kept as it came."""
        profile, terms = self._profile, self._options.terms
        protected = self.protection_of(unit).protect(unit.source)
        if fault := syntax_fault(protected):
            return Target.failure(unit.source, InputError(fault))
        protected = terms.unprotected(protected) if terms else protected
        shown = with_foreign_words(protected, profile.lacks) if profile.lacks else protected
        division = Parts(
            shown,
            profile.languages,
            profile.value_rates,
            places_tags=profile.places_tags,
            words_forms=profile.takes_hints,
        )
        parts, is_whole = [], len(division.segments) == 1 and not shown.choices
        for at, segment in enumerate(division.segments):
            found = terms.find(segment) if terms else []
            forced, hinted = ([], found) if profile.takes_hints else (found, [])
            place = division.choices[at], division.branches[at], is_whole
            parts.append(Part(segment, unit, division.value_tags[at], self._options.syntaxes, forced, hinted, *place))
        return _DividedUnit(unit, protected, division, parts)

    def _ask(self, parts: Sequence[Part]) -> list[Draft | Exception]:
        """A part whose draft will not do is asked for once more. If that fails, the first draft stands."""
        drafts = list(self._engine.translate(parts)) if parts else []
        again = {
            index: second
            for index, (part, draft) in enumerate(zip(parts, drafts, strict=True))
            if isinstance(draft, Draft) and (second := self._second_try(part, draft))
        }
        for index, draft in zip(again, self._engine.translate(list(again.values())) if again else (), strict=True):
            if isinstance(draft, Draft):
                drafts[index] = draft
        return drafts

    def _second_try(self, part: Part, draft: Draft) -> Part | None:
        """What to ask instead, if anything. A term that the engine was told of and did not use is forced."""
        if part.hinted_terms and self._options.terms and self._options.terms.check(*draft.pair):
            return replace(part, unit=replace(part.unit, matches=()), forced_terms=part.hinted_terms, hinted_terms=())
        return None

    def _place(self, drafts: Sequence[Draft | Exception], earlier: deque[Pair]) -> list[Target | Exception]:
        proposals: dict[int, Target] = {}
        if self._placer:
            own = {index: draft for index, draft in enumerate(drafts) if isinstance(draft, Draft)}
            window = [draft.pair for draft in own.values()]
            due = {index: draft.pair for index, draft in own.items() if draft.needs_placer}
            others = [*window, *islice(earlier, max(0, FEWEST_TO_ALIGN - len(window)))]
            proposals = dict(zip(due, self._placer.place_among(list(due.values()), others), strict=True))
            earlier.extendleft(window)
        return [
            _attempt(with_tags_placed, draft, self._options.handling, proposals.get(index))
            if isinstance(draft, Draft)
            else draft
            for index, draft in enumerate(drafts)
        ]

    def _assemble(
        self, divided: _DividedUnit, placed: Sequence[tuple[Draft | Exception, Target | Exception]]
    ) -> Target:
        target = divided.division.assemble([_or_raised(target) for _, target in placed])
        if moved := dict(
            each for draft, _ in placed if isinstance(draft, Draft) for each in draft.moved_values.items()
        ):
            target = target.with_tags(
                replace(tag, confidence=moved[tag.tag], status="repaired") if tag.tag in moved else tag
                for tag in target.tags
            )
        is_worded = self._profile.takes_hints and divided.unit.context.notes.plural is not None
        return self._checked(divided, replace(target, made_by="engine", is_worded_form=is_worded))

    def _checked(self, divided: _DividedUnit, target: Target) -> Target:
        """The output is read afresh, as its consumer will read it."""
        source, protection = divided.unit.source, self.protection_of(divided.unit)
        as_read = parse_like(source, target.render(), self._options.syntaxes)
        if self._options.terms:
            target = target.with_problems(self._options.terms.doubts(divided.protected, as_read))
        return checked(target, source, as_read, protection, may_drop=self.may_drop)


class _StagesInWorker:
    """Opens the engine once it is in its own process."""

    def __init__(self, open_engine: Callable[[], Engine], options: Options) -> None:
        self._open_engine, self._options = open_engine, options

    @cached_property
    def _stages(self) -> EngineStages:
        return EngineStages(self._open_engine(), self._options)

    def __call__(self, units: list[Unit]) -> list[Target]:
        """Failures travel as targets, since not every exception can be sent to another process."""
        return list(map(_or_kept, units, self._stages.translate(units))) if units else []


def _attempt(
    step: Callable[_Arguments, _Value], *arguments: _Arguments.args, **keywords: _Arguments.kwargs
) -> _Value | Exception:
    try:
        return step(*arguments, **keywords)
    except Exception as error:  # Even a fault of ours must not cost the user the rest of the batch.
        return error


def _or_raised(outcome: Target | Exception) -> Target:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _or_kept(unit: Unit, outcome: Target | Exception) -> Target:
    return Target.failure(unit.source, outcome) if isinstance(outcome, Exception) else outcome
