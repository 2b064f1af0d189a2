"""A decoder with all that stands before and after it: tokens, case and a strategy for the tags."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from mtrain_markup.engines.interface import Part, Profile
from mtrain_markup.engines.phrase_based.backends import open_decoder
from mtrain_markup.engines.phrase_based.base import Decoder
from mtrain_markup.engines.phrase_based.constraints import constrained
from mtrain_markup.engines.phrase_based.decoding import decode
from mtrain_markup.engines.phrase_based.engine_folder import MODEL, EngineOptions, has_placement_model
from mtrain_markup.engines.phrase_based.moses_formats.ini import INI
from mtrain_markup.engines.phrase_based.preparation import Preparer, load_preparer, load_strategy, load_target_writer
from mtrain_markup.engines.phrase_based.target_text import TargetWriter
from mtrain_markup.engines.phrase_based.terms import with_terms
from mtrain_markup.placement.drafts import Draft
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.rates import PHRASE_BASED_VALUES


class PhraseBasedEngine:
    """`reopen` gives a worker process an engine like this one."""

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
        strategy = preparer.strategy
        self.profile = Profile(
            languages,
            strategy.name,
            strategy.places_tags and strategy.handling.repair,
            preparer.tokenizer.protection,
            takes_frames=has_placement_model(strategy.name),
            value_rates=PHRASE_BASED_VALUES,
            threads=threads,
            reopen=reopen,
        )

    def translate(self, parts: Sequence[Part]) -> Iterator[Draft | Exception]:
        for part in parts:
            try:
                yield self._draft(part)
            except Exception as error:  # One sentence must not cost the user the rest of the batch.
                yield error

    def _draft(self, part: Part) -> Draft:
        source, prepared = self.preparer.prepare(part.segment)
        language = self.profile.languages[1]
        if part.forced_terms:
            prepared = with_terms(source, prepared, part.forced_terms, language, lower=bool(self.target_writer.recase))
        prepared = constrained(source, prepared, language)
        translation = decode(self.decoder, source, prepared)
        return self.preparer.strategy.draft(self.target_writer.write(source, prepared, translation), prepared)

    def close(self) -> None:
        self.decoder.close()


def open_folder(folder: Path, options: EngineOptions, handling: Handling, threads: int = 1) -> PhraseBasedEngine:
    """`options` are the folder's own, with whatever the user overrules."""
    strategy = load_strategy(folder, options.strategy, handling, options.force_masks)
    preparer = load_preparer(folder, options, strategy)
    target_writer = load_target_writer(folder, options)
    decoder = open_decoder(options.backend, folder / MODEL / INI, threads)
    reopen = partial(open_folder, folder.resolve(), options, handling) if decoder.is_in_process else None
    languages = options.source_language, options.target_language
    return PhraseBasedEngine(decoder, preparer, target_writer, languages, threads, reopen)
