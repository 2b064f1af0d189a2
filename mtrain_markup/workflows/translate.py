"""Translating with a trained engine."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mtrain_markup.engines.phrase_based import engine_folder
from mtrain_markup.engines.phrase_based.backends import open_decoder
from mtrain_markup.engines.phrase_based.base import Decoder, Translation
from mtrain_markup.engines.phrase_based.engine_folder import EngineOptions
from mtrain_markup.engines.phrase_based.preparation import Preparer, load_preparer, load_strategy, load_target_writer
from mtrain_markup.engines.phrase_based.splitting import translate_in_parts
from mtrain_markup.engines.phrase_based.target_text import TargetWriter
from mtrain_markup.markup.limits import check_limits
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.result import Result
from mtrain_markup.markup.segment import Segment
from mtrain_markup.parallel import forked_map, ordered_map
from mtrain_markup.placement.bitext import Uncertain
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.workflows.train import count_threads


class Translator:
    """A loaded engine. Get one from `load`, and close it or use it in a `with` block."""

    def __init__(
        self, engine: Decoder, preparer: Preparer, target_writer: TargetWriter, options: EngineOptions, threads: int
    ) -> None:
        self._engine, self._preparer, self._target_writer, self._threads = engine, preparer, target_writer, threads
        self.source_language = options.source_language
        self.target_language = options.target_language
        self.strategy = preparer.strategy.name

    def translate(self, segment: str) -> Result:
        """Translate one segment of tagged text. Several threads may call this at once."""
        return self._translate(parse(segment))

    def translate_all(self, segments: Iterable[str]) -> Iterator[Result]:
        """One result for each segment, in order, each as soon as it is ready.

        A segment that fails does not stop the rest: it comes back untranslated, with an `error`.
        """
        return translate_parsed(self, map(parse, segments))

    def _translate(self, segment: Segment) -> Result:
        check_limits(segment)
        source, prepared = self._preparer.prepare(segment)
        if source.tokens:
            translation = translate_in_parts(self._engine, prepared.request)
        else:
            translation = Translation.copy_of(prepared.request)
        return self._preparer.strategy.restore(self._target_writer.write(source, prepared, translation), prepared)

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> "Translator":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def translate_parsed(translator: Translator, segments: Iterable[Segment]) -> Iterator[Result]:
    """`Translator.translate_all` for segments that are already parsed, as those of documents are."""

    def attempt(segment: Segment) -> Result:
        try:
            return translator._translate(segment)
        except Exception as error:  # even a fault of ours must not cost the user the rest of the batch
            return Result.failure(segment, error)

    return (forked_map if translator._engine.is_in_process else ordered_map)(attempt, segments, translator._threads)


def load(
    engine: str | os.PathLike[str],
    *,
    strategy: str | None = None,
    uncertain: Uncertain = "aggressive",
    threshold: float = 0.5,
    repair: bool = True,
    force_masks: bool | None = None,
    patterns: Mapping[str, str] | None = None,
    copy_elements: Sequence[str] = (),
    backend: str | None = None,
    threads: int = 1,
) -> Translator:
    """Open an engine folder. The arguments are the options of `mtrain-markup translate`.

    Where one is None, the engine's own setting holds. Patterns and elements add to the engine's.
    """
    folder = Path(engine)
    trained = engine_folder.read_manifest(folder)
    options = replace(
        trained,
        strategy=strategy or trained.strategy,
        backend=backend or trained.backend,
        force_masks=trained.force_masks if force_masks is None else force_masks,
        patterns={**trained.patterns, **(patterns or {})},
        copy_elements=(*trained.copy_elements, *copy_elements),
    )
    threads = count_threads(threads)
    chosen = load_strategy(folder, options.strategy, Handling(uncertain, threshold, repair), options.force_masks)
    preparer = load_preparer(folder, options, chosen)
    target_writer = load_target_writer(folder, options)
    decoder = open_decoder(options.backend, folder / engine_folder.MODEL / "moses.ini", threads)
    return Translator(decoder, preparer, target_writer, options, threads)
