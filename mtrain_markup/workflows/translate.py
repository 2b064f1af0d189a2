"""Translating with any engine."""

import os
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from mtrain_markup.engines.base import Engine, Options
from mtrain_markup.engines.outside.kinds import Function, is_outside
from mtrain_markup.engines.phrase_based import engine_folder
from mtrain_markup.engines.phrase_based.engine import PhraseBasedEngine, open_folder
from mtrain_markup.errors import InputError, several
from mtrain_markup.markup.checking import NO_PATTERNS
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Result
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.memory.engine import MemoryEngine
from mtrain_markup.memory.guidance import GuidedEngine
from mtrain_markup.memory.matching import Memory
from mtrain_markup.parallel import count_threads
from mtrain_markup.placement.bitext import Uncertain
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.model import read_syntaxes
from mtrain_markup.placement.placer import Placer
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.system import Location
from mtrain_markup.text.terms import Termbase
from mtrain_markup.workflows.engine_files import engine_files, memory_files
from mtrain_markup.workflows.memories import open_stores
from mtrain_markup.workflows.terms import load_terms
from mtrain_markup.workflows.transfer_choices import model_folder


class Translator:
    """A loaded engine. Get one from `load`, and close it or use it in a `with` block."""

    def __init__(self, engine: Engine, options: Options, files: Sequence[Path] = ()) -> None:
        self.engine, self.options = engine, options
        self.files = [path.absolute() for path in files]  # No output may replace these, which it reads.
        self.source_language, self.target_language = engine.languages
        self.strategy, self.syntaxes = engine.strategy, options.syntaxes

    def translate(self, segment: str) -> Result:
        """Translate one segment of tagged text. Several threads may call this at once."""
        return self.engine.translate_one(parse(segment, self.options.syntaxes), self.options).result(segment)

    def translate_all(self, segments: Iterable[str], *, copy_elements: Sequence[str] = ()) -> Iterator[Result]:
        """One result for each segment, in order, each as soon as it is ready.

        A segment that fails does not stop the rest: it comes back untranslated, with an `error`.
        `copy_elements` add to those that `load` was given, for this call.
        """
        Protection(None, copy_elements)  # a faulty one is refused now, not at each segment
        options = replace(self.options, copy_elements=(*self.options.copy_elements, *copy_elements))
        return self.translate_segments((parse(segment, options.syntaxes) for segment in several(segments)), options)

    def translate_segments(self, segments: Iterable[Segment], options: Options | None = None) -> Iterator[Result]:
        """For this package's workflows: `translate_all` for segments that are read already."""
        sources = deque[str]()

        def noted() -> Iterator[Segment]:
            for segment in segments:
                sources.append(segment.render())
                yield segment

        return (each.result(sources.popleft()) for each in self.engine.translate(noted(), options or self.options))

    def close(self) -> None:
        self.engine.close()

    def __enter__(self) -> "Translator":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def load(
    engine: str | os.PathLike[str] | Function,
    *,
    languages: tuple[str, str] | None = None,
    model: Location | None = None,
    engine_options: Mapping[str, object] | None = None,
    answers: Location | None = None,
    strategy: str | None = None,
    uncertain: Uncertain = "aggressive",
    threshold: float = 0.5,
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
        from mtrain_markup.workflows.outside import open_outside  # it needs Tagger, which needs this module

        if backend or force_masks is not None or not repair:
            raise InputError("--backend, --force-masks and --no-repair are for a phrase-based engine. Leave them out.")
        outside = open_outside(engine, languages, engine_options or {}, model, answers, strategy, threads, progress)
        if model:
            defaults = replace(defaults, syntaxes=defaults.syntaxes | read_syntaxes(model_folder(Path(model))))
        return with_approved(
            outside,
            defaults,
            memories,
            terms,
            model=model,
            files=engine_files(engine, model, answers),
            progress=progress,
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
    return with_approved(
        open_folder(folder, options, threads),
        replace(defaults, syntaxes=defaults.syntaxes.union(trained.syntaxes)),
        memories,
        terms,
        folder=folder if own_memory else None,
        model=folder if engine_folder.has_placement_model(trained.strategy) else None,
        protection=Protection(trained.patterns, trained.copy_elements),
        files=engine_files(folder),
        progress=progress,
    )


def with_approved(
    engine: Engine,
    options: Options,
    memories: Location | Sequence[Location],
    terms: Location | Termbase | None,
    *,
    folder: Path | None = None,
    model: Location | None = None,
    protection: Protection = NO_PATTERNS,
    files: Sequence[Path] = (),
    progress: Progress = SILENT,
) -> Translator:
    """For this package's workflows: the engine with memories and terms. `folder` holds its own memory."""

    def open_placer() -> Placer:
        from mtrain_markup.workflows.transfer import Tagger  # it needs this module

        return Tagger(model).placer

    with ExitStack() as stack:
        stack.callback(engine.close)
        options = replace(options, terms=load_terms(terms, engine.languages) if terms else None)
        if stores := open_stores(memories, folder, engine.languages, options.syntaxes, progress):
            memory = Memory(stores, engine.languages, open_placer if model else None)
            if model and isinstance(engine, PhraseBasedEngine) and engine_folder.has_placement_model(engine.strategy):
                engine = GuidedEngine(engine, memory.place)
            engine = MemoryEngine(engine, memory, protection)
        files = [*files, *engine_files(None, terms), *memory_files(memories, engine.languages)]
        stack.pop_all()
    return Translator(engine, options, files)
