"""The adapter that gives any engine of plain text the guarantees of our own."""

import threading
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from mtrain_markup.engines import outside
from mtrain_markup.engines.base import Options, leaves_out_tags
from mtrain_markup.engines.outside import placing
from mtrain_markup.engines.outside.asking import Asker, Reply
from mtrain_markup.engines.outside.sentence import Sentence, Shown
from mtrain_markup.engines.outside.settings import Settings
from mtrain_markup.engines.outside.target import Target
from mtrain_markup.engines.outside.vetting import Vetted
from mtrain_markup.engines.parts import Parts
from mtrain_markup.errors import InputError, SegmentError
from mtrain_markup.markup.checking.results import checked
from mtrain_markup.markup.limits import check_limits, syntax_fault
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Result
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.parallel import as_they_come
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.placer import Placer

_WINDOW = 2000  # segments that are translated, and then aligned, together
_FEWEST_TO_JUDGE = 8  # sentences, before a form of stand-in is given up
_PUT_BACK = 0.3  # ranks a value that was put back; it is not a measured probability


@dataclass
class _Part:
    """One sentence on its way. Once it has an `error`, nothing more is done with it."""

    sentence: Sentence
    untried: list[Shown] = field(default_factory=list)
    shown: Shown | None = None
    answer: Vetted | None = None
    target: Target | None = None
    result: Result | None = None
    error: Exception | None = None


@dataclass
class _Job:
    segment: Segment
    division: Parts | None = None
    parts: list[_Part] = field(default_factory=list)
    error: Exception | None = None


@contextmanager
def _blaming(work: _Part | _Job) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # even a fault of ours must not cost the user the rest of the batch
        work.error = error


class OutsideEngine:
    def __init__(self, asker: Asker, settings: Settings, placer: Placer, strategy: str) -> None:
        self.languages, self.strategy = settings.languages, strategy
        self._asker, self._forms, self._placer = asker, settings.stand_ins, placer
        self._places_tags = strategy not in (outside.STRIP, outside.PASS_THROUGH)
        self._labels = placer.model.copied_labels if placer.model and self._places_tags else frozenset()
        self._lock = threading.Lock()
        self._kept: Counter[tuple[str, bool]] = Counter()  # sentences by form, and by whether all came back

    def translate(self, segments: Iterable[Segment], options: Options) -> Iterator[Result]:
        for window in as_they_come(segments, _WINDOW):
            for job, result in self._translate(window, options):
                yield result or replace(
                    Result.failure(job.segment, job.error or InputError()), source=job.segment.render()
                )

    def translate_one(self, segment: Segment, options: Options) -> Result:
        ((job, result),) = self._translate([segment], options)
        if not result:
            raise job.error or InputError()
        return result

    def close(self) -> None:
        self._asker.close()

    def _translate(self, segments: Sequence[Segment], options: Options) -> Iterator[tuple[_Job, Result | None]]:
        protection = Protection(options.patterns, options.copy_elements, self._labels)
        jobs = [self._divide(segment, protection) for segment in segments]
        parts = [part for job in jobs for part in job.parts]
        self._ask(parts)
        self._place([part for part in parts if not part.error], options)
        for job in jobs:
            result = None
            if not job.error:
                with _blaming(job):
                    result = self._assemble(job, protection, options)
            yield job, result

    def _divide(self, segment: Segment, protection: Protection) -> _Job:
        job = _Job(segment)
        with _blaming(job):
            check_limits(segment)  # before a pattern reads it
            protected = protection.protect(segment)
            if fault := syntax_fault(protected):
                raise InputError(fault)
            job.division = division = Parts(protected, self.languages, places_tags=self._places_tags)
            sentences = map(Sentence, division.segments, division.value_tags)
            job.parts = [_Part(sentence, self._showings(sentence)) for sentence in sentences]
        return job

    def _showings(self, sentence: Sentence) -> list[Shown]:
        """The ways to show it, the most promising first. One that was paid for already leads."""
        first = Shown(sentence, self.strategy, self._forms[0])
        if not first.has_stand_ins:
            return [first]
        showings = [first, *(Shown(sentence, self.strategy, form) for form in self._forms[1:])]
        # In "%s1", the stand-in X1 would read as X11.
        showings = [each for each in showings if not each.count_faults(each.request.text)] or showings
        return sorted(showings, key=lambda each: (not self._asker.has_answered(each.request), self._is_lost(each.form)))

    def _is_lost(self, form: str) -> bool:
        """Whether this engine has mostly lost stand-ins of this form."""
        with self._lock:
            return self._kept[form, False] >= max(_FEWEST_TO_JUDGE, self._kept[form, True])

    def _ask(self, parts: list[_Part]) -> None:
        """A sentence that has lost a stand-in is sent again with another form of them, and the better answer counts."""
        waiting = deque(parts)
        while waiting:
            due, waiting = list(waiting), deque()
            showings = [part.untried.pop(0) for part in due]
            replies = self._asker.ask([shown.request for shown in showings])
            for part, shown, reply in zip(due, showings, replies, strict=True):
                if not self._take(part, shown, reply) and part.untried:
                    waiting.append(part)

    def _take(self, part: _Part, shown: Shown, reply: Reply) -> bool:
        """Whether to ask no more."""
        if isinstance(reply, SegmentError):
            part.error = None if part.answer else reply
            return True
        faults = shown.count_faults(reply.text) if shown.has_stand_ins else 0
        if not (part.shown and part.answer) or faults < part.shown.count_faults(part.answer.text):
            part.shown, part.answer = shown, reply
        if shown.has_stand_ins:
            with self._lock:
                self._kept[shown.form, not faults] += 1
        return not faults

    def _place(self, parts: list[_Part], options: Options) -> None:
        self._read(parts, options)
        targets = [(part, part.target) for part in parts if part.target and not part.error]
        place = partial(self._place_pairs, [(target.sentence.segment, target.segment) for _, target in targets])
        losers = [(part, target) for part, target in targets if target.lost]
        for (part, target), placed in zip(losers, place([each.pair_for_lost() for _, each in losers]), strict=True):
            with _blaming(part):
                offsets = {tag.source_index: tag.offset or 0 for tag in placed.tags}
                target.put_back([offsets.get(index, len(target.segment.text)) for index in range(len(target.lost))])
        for part, target in targets:
            with _blaming(part):
                target.keep_turns()
        due = [target for part, target in targets if self._places_tags and placing.needs_placer(target)]
        results = dict(zip(due, place([(each.sentence.segment, each.segment) for each in due]), strict=True))
        for part, target in targets:
            with _blaming(part):
                if self._places_tags:
                    expects_tags = self.strategy != outside.REINSERTION
                    result = placing.finished(target, results.get(target), options.handling, expects_tags=expects_tags)
                else:
                    result = placing.stripped(target)
                part.result = replace(result, problems=(*target.problems, *result.problems))

    def _read(self, parts: list[_Part], options: Options) -> None:
        """Give each part its target; or under pass-through, where the answer's tags count, its result."""
        answers = [(part, part.shown, part.answer) for part in parts if part.shown and part.answer]
        tagged = [(shown, answer.text) for _, shown, answer in answers if shown.request.is_tagged]
        place = partial(self._place_pairs, [(parse(shown.request.text), parse(text)) for shown, text in tagged])
        repaired = iter(placing.repaired_pieces(tagged, place) if self.strategy == outside.REPAIR else ())
        for part, shown, answer in answers:
            with _blaming(part):
                if shown.request.is_tagged and self.strategy == outside.PASS_THROUGH:
                    part.result = replace(placing.passed_through(shown, answer.text), problems=answer.problems)
                    continue
                pieces = next(repaired) if shown.request.is_tagged else shown.read(answer.text)
                if self.strategy == outside.MASKING:
                    pieces = placing.without_mask_spaces(pieces)
                part.target = Target(part.sentence, pieces, answer.problems)
                part.target.remove_inventions(options.syntaxes)
                part.target.write()

    def _place_pairs(self, window: Sequence[Pair], pairs: Sequence[Pair]) -> list[Result]:
        """Without a model, the rest of the window helps to align the pairs."""
        own = {source.text for source, _ in pairs}
        others = [] if self._placer.model else [pair for pair in window if pair[0].text not in own]
        return list(self._placer.place_all(pairs, Handling(), others)) if pairs else []

    def _assemble(self, job: _Job, protection: Protection, options: Options) -> Result:
        assert job.division
        results = []
        for part in job.parts:
            if part.error or not part.result:
                raise part.error or InputError()
            results.append(placing.with_source_edges(part.result, part.sentence.segment))
        result = job.division.assemble(results)
        moved = {value.markup for part in job.parts if part.target for value in part.target.moved}
        tags = (
            replace(tag, confidence=_PUT_BACK, status="repaired") if tag.tag in moved else tag for tag in result.tags
        )
        result = replace(result, tags=tuple(tags), origin="engine")
        if not options.is_checked:
            return result
        target, may_drop = parse(result.text, options.syntaxes), leaves_out_tags(self.strategy, options.handling)
        return checked(result, job.segment, target, protection, may_drop=may_drop)
