"""Translating with any engine."""

import os
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from mtrain_markup.engines.interface import Engine
from mtrain_markup.engines.outside.kinds import Function, is_outside
from mtrain_markup.engines.phrase_based import engine_folder
from mtrain_markup.engines.phrase_based.engine import open_folder
from mtrain_markup.errors import InputError, several
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Result
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.markup.target import Target
from mtrain_markup.markup.unit import Unit
from mtrain_markup.memory.lookup import Memory
from mtrain_markup.parallel import count_threads
from mtrain_markup.pipeline import Options, Pipeline
from mtrain_markup.placement.bitext import Uncertain
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.placer import Placer
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.system import Location
from mtrain_markup.text.terms import Termbase
from mtrain_markup.workflows.engine_files import engine_files, memory_files
from mtrain_markup.workflows.memories import open_stores
from mtrain_markup.workflows.outside import open_outside
from mtrain_markup.workflows.placers import open_placer
from mtrain_markup.workflows.terms import load_terms


class Translator:
    """A loaded engine. Get one from `load`, and close it or use it in a `with` block."""

    def __init__(self, pipeline: Pipeline, files: Sequence[Path] = ()) -> None:
        self.pipeline = pipeline
        self.files = [path.absolute() for path in files]  # No output may replace these, which it reads.
        self.source_language, self.target_language = pipeline.engine.profile.languages
        self.strategy, self.syntaxes = pipeline.engine.profile.strategy, pipeline.options.syntaxes

    def translate(self, segment: str) -> Result:
        """Translate one segment of tagged text. Several threads may call this at once."""
        return self.pipeline.translate_one(Unit(parse(segment, self.syntaxes))).result(segment, self.pipeline.threshold)

    def translate_all(self, segments: Iterable[str], *, copy_elements: Sequence[str] = ()) -> Iterator[Result]:
        """One result for each segment, in order, each as soon as it is ready.

        A segment that fails does not stop the rest: it comes back untranslated, with an `error`.
        `copy_elements` add to those that `load` was given, for this call.
        """
        Protection(None, copy_elements)  # A faulty one is refused now, and not at each segment.
        return results_of(self.pipeline, (parse(each, self.syntaxes) for each in several(segments)), copy_elements)

    def close(self) -> None:
        self.pipeline.close()

    def __enter__(self) -> "Translator":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def results_of(pipeline: Pipeline, sources: Iterable[Segment], copy_elements: Sequence[str] = ()) -> Iterator[Result]:
    """The public result for each source, as soon as it is ready."""
    waiting = deque[Unit]()

    def units() -> Iterator[Unit]:
        for source in sources:
            waiting.append(unit := Unit(source, copy_elements=copy_elements))
            yield unit

    def result_of(target: Target) -> Result:
        unit = waiting.popleft()
        return pipeline.as_line(unit, target).result(unit.source.render(), pipeline.threshold)

    return (result_of(target) for target in pipeline.translate(units()))


def load(
    engine: str | os.PathLike[str] | Function,
    *,
    languages: tuple[str, str] | None = None,
    model: Location | None = None,
    engine_options: Mapping[str, object] | None = None,
    answers: Location | None = None,
    strategy: str | None = None,
    uncertain: Uncertain = "aggressive",
    threshold: float | None = None,
    repair: bool = True,
    force_masks: bool | None = None,
    patterns: Mapping[str, str] | None = None,
    copy_elements: Sequence[str] = (),
    syntaxes: Collection[str] = (),
    backend: str | None = None,
    threads: int = 1,
    memories: Location | Sequence[Location] = (),
    own_memory: bool = True,
    terms: Location | Termbase | None = None,
    progress: Progress = SILENT,
) -> Translator:
    """Open an engine: a folder, `KIND:WHERE`, or a function from a list of texts to their translations.

    The arguments are the options of `mtrain-markup translate`. Where one is None, the engine's own setting holds.
    Patterns, elements and syntaxes add to the engine's. The first four are for an outside engine.
    Of the `memories`, a later one wins over an earlier one, and all win over the engine's own.
    """
    Protection(patterns, copy_elements)  # a faulty one is refused now, not at each segment
    handling = Handling(uncertain, threshold, repair)
    defaults = Options(handling, dict(patterns or {}), tuple(copy_elements), check_syntaxes(syntaxes))
    threads = count_threads(threads)
    if callable(engine) or is_outside(engine):
        if backend or force_masks is not None or not repair:
            raise InputError("--backend, --force-masks and --no-repair are for a phrase-based engine. Leave them out.")
        if not languages or isinstance(languages, str) or len(languages) != 2 or not all(languages):
            raise InputError("An outside engine needs its languages, as in --langs en de or languages=('en', 'de').")
        languages = languages[0], languages[1]
        placer = open_placer(model, languages=languages, threads=threads)
        if placer.model:
            defaults = replace(defaults, syntaxes=defaults.syntaxes | placer.model.syntaxes)
        outside = open_outside(engine, languages, engine_options or {}, placer, answers, strategy, threads, progress)
        files = engine_files(engine, model, answers)
        return open_translator(
            outside, defaults, memories, terms, placer=placer, model=model, files=files, progress=progress
        )
    folder = Path(engine)
    trained = engine_folder.read_manifest(folder)
    if languages or model or engine_options or answers:
        raise InputError(
            f"{folder} has its own languages and model. --langs, --model, --engine-option and --answers are for "
            "an outside engine, such as command:PROGRAM."
        )
    options = replace(
        trained,
        strategy=strategy or trained.strategy,
        backend=backend or trained.backend,
        force_masks=trained.force_masks if force_masks is None else force_masks,
    )
    return open_translator(
        open_folder(folder, options, handling, threads),
        replace(defaults, syntaxes=defaults.syntaxes.union(trained.syntaxes)),
        memories,
        terms,
        folder=folder if own_memory else None,
        model=folder if engine_folder.has_placement_model(trained.strategy) else None,
        files=engine_files(folder),
        progress=progress,
    )


def open_translator(
    engine: Engine,
    options: Options,
    memories: Location | Sequence[Location],
    terms: Location | Termbase | None,
    *,
    placer: Placer | None = None,
    folder: Path | None = None,
    model: Location | None = None,
    files: Sequence[Path] = (),
    progress: Progress = SILENT,
) -> Translator:
    """The engine in a pipeline with memories and terms. If those cannot be opened, the engine is closed.

    `folder` holds the engine's own memory, and `model` places tags in a memory's matches. The engine reads `files`.
    """
    languages = engine.profile.languages
    with ExitStack() as stack:
        stack.callback(engine.close)
        options = replace(options, terms=load_terms(terms, languages) if terms else None)
        stores = open_stores(memories, folder, languages, options.syntaxes, progress)
        files = [*files, *engine_files(None, terms), *memory_files(memories, languages)]
        stack.pop_all()
    memory = Memory(stores, languages, partial(open_placer, model) if model else None) if stores else None
    return Translator(Pipeline(engine, options, placer, memory), files)
