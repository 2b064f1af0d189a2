"""Opening an outside engine, with what places its tags."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from mtrain_markup.engines import outside
from mtrain_markup.engines.outside.batching import Asker
from mtrain_markup.engines.outside.engine import OutsideEngine
from mtrain_markup.engines.outside.journal import Journal
from mtrain_markup.engines.outside.kinds import Function
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.errors import InputError
from mtrain_markup.progress import Progress
from mtrain_markup.system import Location
from mtrain_markup.workflows.transfer import Tagger


def open_outside(
    engine: Location | Function,
    languages: tuple[str, str] | None,
    engine_options: Mapping[str, object],
    model: Location | None,
    answers: Location | None,
    strategy: str | None,
    threads: int,
    progress: Progress,
) -> OutsideEngine:
    """The arguments are `load`'s."""
    if not languages or isinstance(languages, str) or len(languages) != 2 or not all(languages):
        raise InputError("An outside engine needs its languages, as in --langs en de or languages=('en', 'de').")
    languages = languages[0], languages[1]
    settings = EngineSettings(engine if callable(engine) else str(engine), languages, engine_options, threads, progress)
    strategy = outside.strategy_named(strategy or outside.DEFAULT_STRATEGY)
    placer = Tagger(model, languages=languages, threads=threads).placer
    with ExitStack() as stack:
        journal = Journal(Path(answers) if answers else None, settings.identity)
        stack.callback(journal.close)
        asker = Asker(settings.open(), settings, journal)
        stack.pop_all()
    return OutsideEngine(asker, settings, placer, strategy)
