"""The adapter that gives any engine of plain text the guarantees of our own."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from mtrain_markup.engines import outside
from mtrain_markup.engines.base import Options, leaves_out_tags
from mtrain_markup.engines.outside import placing
from mtrain_markup.engines.outside.alphabet import HasAlphabet, with_foreign_words
from mtrain_markup.engines.outside.batching import Asker
from mtrain_markup.engines.outside.hints import Hints
from mtrain_markup.engines.outside.sentence import Piece, Sentence
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.engines.outside.stand_ins import Exchange, StandIns
from mtrain_markup.engines.outside.target import AnswerText
from mtrain_markup.engines.outside.wrong_language import with_language_checked
from mtrain_markup.engines.parts import Parts
from mtrain_markup.errors import InputError, SegmentError
from mtrain_markup.markup.checking import check
from mtrain_markup.markup.checking.kinds import errors_in
from mtrain_markup.markup.checking.results import checked
from mtrain_markup.markup.limits import check_limits, syntax_fault
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.parallel import as_they_come
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.placer import Placer
from mtrain_markup.text.terms import Termbase

_WINDOW = 2000  # segments that are translated, and then aligned, together
_ENOUGH_TO_ALIGN = 1000  # pairs; without a model, a smaller window is filled up with earlier ones
_PUT_BACK = 0.3  # ranks a value that was put back; it is not a measured probability


@dataclass
class _Part:
    """One sentence on its way. Once it has an `error`, nothing more is done with it."""

    exchange: Exchange
    target: AnswerText | None = None
    result: Target | None = None
    error: Exception | None = None

    @property
    def sentence(self) -> Sentence:
        return self.exchange.shown.sentence


@dataclass
class _Job:
    segment: Segment
    protected: Segment | None = None
    division: Parts | None = None
    parts: list[_Part] = field(default_factory=list)
    result: Target | None = None
    error: Exception | None = None


@contextmanager
def _blaming(work: _Part | _Job) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # even a fault of ours must not cost the user the rest of the batch
        work.error = error


class OutsideEngine:
    """Divides segments into sentences, asks for their translations, and puts values and tags into those."""

    def __init__(self, asker: Asker, settings: EngineSettings, placer: Placer, strategy: str) -> None:
        self.languages, self.strategy = settings.languages, strategy
        self._asker, self._stand_ins, self._placer = asker, StandIns(asker, settings.stand_ins), placer
        self._is_chat = settings.kind.is_chat
        self._lacks = asker.engine.lacks if isinstance(asker.engine, HasAlphabet) else None
        self._places_tags = strategy not in (outside.STRIP, outside.PASS_THROUGH)
        self._labels = placer.model.copied_labels if placer.model and self._places_tags else frozenset()

    def translate(self, segments: Iterable[Segment], options: Options) -> Iterator[Target]:
        earlier = deque[Pair](maxlen=_ENOUGH_TO_ALIGN)
        for window in as_they_come(segments, _WINDOW):
            for job in self._translate(window, options, earlier):
                yield job.result or Target.failure(job.segment, job.error or InputError())

    def translate_one(self, segment: Segment, options: Options) -> Target:
        (job,) = self._translate([segment], options, deque())
        if not job.result:
            raise job.error or InputError()
        return job.result

    def close(self) -> None:
        self._asker.close()

    def _translate(self, segments: Sequence[Segment], options: Options, earlier: deque[Pair]) -> list[_Job]:
        protection = Protection(options.patterns, options.copy_elements, self._labels)
        jobs = [self._divide(segment, protection, options) for segment in segments]
        parts = [part for job in jobs for part in job.parts]
        self._stand_ins.ask([part.exchange for part in parts])
        if options.terms:
            self._insist_on(options.terms, parts)
        self._read(parts, options)
        self._place(parts, options, earlier)
        for job in jobs:
            if not job.error:
                with _blaming(job):
                    job.result = self._checked(self._assemble(job, options), job.segment, protection, options)
        return jobs

    def _divide(self, segment: Segment, protection: Protection, options: Options) -> _Job:
        job = _Job(segment)
        with _blaming(job):
            check_limits(segment)  # before a pattern reads it
            protected = protection.protect(segment)
            if fault := syntax_fault(protected):
                raise InputError(fault)
            job.protected = protected = options.terms.unprotected(protected) if options.terms else protected
            if self._lacks:
                protected = with_foreign_words(protected, self._lacks)
            job.division = division = Parts(protected, self.languages, places_tags=self._places_tags)
            near = options.near_matches(segment) if options.near_matches and self._is_chat else ()
            examples = [match.pair for match in near]
            for own, value_tags in zip(division.segments, division.value_tags, strict=True):
                found = options.terms.find(own) if options.terms else []
                hidden, hints = ([], Hints(found, examples)) if self._is_chat else (found, Hints())
                job.parts.append(_Part(self._exchange(Sentence(own, value_tags, hidden, hints))))
        return job

    def _exchange(self, sentence: Sentence) -> Exchange:
        return Exchange(sentence, self.strategy, self._stand_ins.forms)

    def _insist_on(self, terms: Termbase, parts: list[_Part]) -> None:
        """Where the engine was told a term and did not use it, the sentence goes again, with stand-ins for terms."""
        again = []
        for part in parts:
            sentence, reply = part.sentence, part.exchange.reply
            if isinstance(reply, SegmentError) or not (found := sentence.hints.occurrences):
                continue
            if terms.check(sentence.segment, parse(reply.text)):
                again.append((part, self._exchange(Sentence(sentence.segment, sentence.value_tags, found, Hints()))))
        self._stand_ins.ask([exchange for _, exchange in again])
        for part, exchange in again:
            if not isinstance(exchange.reply, SegmentError):
                part.exchange = exchange

    def _read(self, parts: list[_Part], options: Options) -> None:
        """Give each part its target; or under pass-through, where the answer's tags count, its result."""
        answered = []
        for part in parts:
            if isinstance(reply := part.exchange.reply, SegmentError):
                part.error = reply
            else:
                reply = with_language_checked(reply, self.languages) if self._is_chat else reply
                answered.append((part, part.exchange.shown, reply))
        repaired: Iterator[list[Piece]] = iter(())
        if self.strategy == outside.REPAIR:
            window = [(parse(shown.request.text), parse(reply.text).without_tags()) for _, shown, reply in answered]
            tagged = [(shown, reply.text) for _, shown, reply in answered if shown.request.is_tagged]
            repaired = iter(placing.repaired_pieces(tagged, partial(self._place_pairs, window)))
        for part, shown, reply in answered:
            with _blaming(part):
                if shown.request.is_tagged and self.strategy == outside.PASS_THROUGH:
                    part.result = replace(placing.passed_through(shown, reply.text), problems=reply.problems)
                    continue
                pieces = next(repaired) if shown.request.is_tagged else shown.read(reply.text)
                if self.strategy == outside.MASKING:
                    pieces = placing.without_mask_spaces(pieces, part.sentence.segment)
                part.target = AnswerText(part.sentence, pieces, reply.problems, options.syntaxes)

    def _place(self, parts: list[_Part], options: Options, earlier: deque[Pair]) -> None:
        targets = [(part, part.target) for part in parts if part.target]
        window = [target.pair for _, target in targets]
        place = partial(self._place_pairs, [*window, *islice(earlier, max(0, _ENOUGH_TO_ALIGN - len(window)))])
        earlier.extendleft(window)
        losers = [(part, target) for part, target in targets if target.lost]
        for (part, target), placed in zip(losers, place([each.pair_for_lost() for _, each in losers]), strict=True):
            with _blaming(part):
                target.put_back(placed)
        for part, target in targets:
            with _blaming(part):
                target.keep_turns()
        due = [target for _, target in targets if self._places_tags and placing.needs_placer(target)]
        results = dict(zip(due, place([target.pair for target in due]), strict=True))
        expects_tags = self.strategy != outside.REINSERTION
        for part, target in targets:
            with _blaming(part):
                if self._places_tags:
                    result = placing.finished(target, results.get(target), options.handling, expects_tags=expects_tags)
                else:
                    result = placing.stripped(target)
                part.result = replace(result, problems=(*target.problems, *result.problems))

    def _place_pairs(self, window: Sequence[Pair], pairs: Sequence[Pair]) -> list[Target]:
        """Without a model, the rest of the window helps to align the pairs."""
        own = {source.text for source, _ in pairs}
        others = [] if self._placer.model else [pair for pair in window if pair[0].text not in own]
        return list(self._placer.place_all(pairs, Handling(), others)) if pairs else []

    def _assemble(self, job: _Job, options: Options) -> Target:
        assert job.division and job.protected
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
        doubts = options.terms.doubts(job.protected, parse(result.render(), options.syntaxes)) if options.terms else ()
        return replace(result.with_tags(tags), problems=(*result.problems, *doubts), made_by="engine")

    def _checked(self, result: Target, source: Segment, protection: Protection, options: Options) -> Target:
        """An answer that would still damage the markup is not used. Some sources have errors of their own."""
        may_drop = leaves_out_tags(self.strategy, options.handling)
        found = checked(result, source, parse(result.render(), options.syntaxes), protection, may_drop=may_drop)
        if self._places_tags and (errors := errors_in(found.findings)):
            own = {each.kind for each in check(source, parse(source.render(), options.syntaxes), protection)}
            if error := next((each for each in errors if each.kind not in own), None):
                raise SegmentError(f"the engine's answer would damage the markup: {error.message}")
        return found if options.is_checked else result
