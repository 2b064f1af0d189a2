"""A decoder with all that stands before and after it: tokens, case and a strategy for the tags."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from mtrain_markup.engines.base import Options, leaves_out_tags
from mtrain_markup.engines.parts import Parts
from mtrain_markup.engines.phrase_based.backends import open_decoder
from mtrain_markup.engines.phrase_based.base import Decoder
from mtrain_markup.engines.phrase_based.constraints import constrained
from mtrain_markup.engines.phrase_based.decoding import decode
from mtrain_markup.engines.phrase_based.engine_folder import MODEL, EngineOptions
from mtrain_markup.engines.phrase_based.moses_formats.ini import INI
from mtrain_markup.engines.phrase_based.preparation import Preparer, load_preparer, load_strategy, load_target_writer
from mtrain_markup.engines.phrase_based.strategies.base import Strategy
from mtrain_markup.engines.phrase_based.target_text import TargetWriter
from mtrain_markup.engines.phrase_based.terms import with_terms
from mtrain_markup.errors import InputError
from mtrain_markup.markup.checking.results import checked
from mtrain_markup.markup.limits import check_limits, syntax_fault
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.parallel import Workers, ordered_map
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.text.terms import Termbase

Job = tuple[Segment, Options]


class PhraseBasedEngine:
    """With `reopen`, which gives a worker process an engine like this one, workers take the place of threads."""

    def __init__(
        self,
        decoder: Decoder,
        preparer: Preparer,
        target_writer: TargetWriter,
        languages: tuple[str, str],
        threads: int = 1,
        reopen: "Callable[[], PhraseBasedEngine] | None" = None,
    ) -> None:
        self.decoder, self.preparer, self.target_writer = decoder, preparer, target_writer
        self.languages, self.strategy, self.threads = languages, preparer.strategy.name, threads
        self._reopen = reopen
        self._workers: Workers[Job, Target] | None = None
        self._starting = threading.Lock()

    def translate(self, segments: Iterable[Segment], options: Options) -> Iterator[Target]:
        jobs = (_job(segment, options) for segment in segments)
        with self._starting:
            if self._reopen and self.threads > 1 and not self._workers:
                self._workers = Workers(_Worker(self._reopen), self.threads)
        return self._workers.map(jobs) if self._workers else ordered_map(self.attempt, jobs, self.threads)

    def attempt(self, job: Job) -> Target:
        try:
            return self.translate_one(*job)
        except Exception as error:  # even a fault of ours must not cost the user the rest of the batch
            return _kept(job[0], error)

    def translate_one(self, segment: Segment, options: Options) -> Target:
        check_limits(segment)  # before a pattern reads it
        strategy = replace(self.preparer.strategy, handling=options.handling)
        protection = self.preparer.tokenizer.protection.extended(options.patterns, options.copy_elements)
        protected = protection.protect(segment)
        if fault := syntax_fault(protected):
            return _kept(segment, InputError(fault))
        protected = options.terms.unprotected(protected) if options.terms else protected
        places_tags = strategy.places_tags and options.handling.repair
        parts = Parts(protected, self.languages, places_tags=places_tags)
        result = parts.assemble(self._translate_part(part, strategy, options.terms) for part in parts.segments)
        doubts = options.terms.doubts(protected, parse(result.render(), options.syntaxes)) if options.terms else ()
        result = replace(result, problems=(*result.problems, *doubts), made_by="engine")
        if not options.is_checked:
            return result
        target, may_drop = parse(result.render(), options.syntaxes), leaves_out_tags(self.strategy, options.handling)
        return checked(result, segment, target, protection, may_drop=may_drop)

    def _translate_part(self, segment: Segment, strategy: Strategy, terms: Termbase | None) -> Target:
        source, prepared = self.preparer.prepare(segment)
        if terms and (found := terms.find(source.segment)):
            prepared = with_terms(source, prepared, found, self.languages[1], lower=bool(self.target_writer.recase))
        prepared = constrained(source, prepared, self.languages[1])
        translation = decode(self.decoder, source, prepared)
        return strategy.restore(self.target_writer.write(source, prepared, translation), prepared)

    def close(self) -> None:
        with self._starting:
            if self._workers:
                self._workers.close()
            self._workers = self._reopen = None
        self.decoder.close()


def _job(segment: Segment, options: Options) -> Job:
    """With only what concerns this segment, since it may travel to a worker."""
    terms = options.terms and options.terms.narrowed(segment)
    return segment, replace(options, terms=terms, near_matches=None, context=None)


def _kept(segment: Segment, error: Exception) -> Target:
    return Target.failure(segment, error)


class _Worker:
    """Opens the folder once it is in its own process."""

    def __init__(self, open_engine: Callable[[], PhraseBasedEngine]) -> None:
        self._open_engine = open_engine

    @cached_property
    def _engine(self) -> PhraseBasedEngine:
        return self._open_engine()

    def __call__(self, job: Job) -> Target:
        return self._engine.attempt(job)


def open_folder(folder: Path, options: EngineOptions, threads: int = 1) -> PhraseBasedEngine:
    """`options` are the folder's own, with whatever the user overrules."""
    strategy = load_strategy(folder, options.strategy, Handling(), options.force_masks)
    preparer = load_preparer(folder, options, strategy)
    target_writer = load_target_writer(folder, options)
    decoder = open_decoder(options.backend, folder / MODEL / INI, threads)
    reopen = partial(open_folder, folder.resolve(), options) if decoder.is_in_process else None
    languages = options.source_language, options.target_language
    return PhraseBasedEngine(decoder, preparer, target_writer, languages, threads, reopen)
