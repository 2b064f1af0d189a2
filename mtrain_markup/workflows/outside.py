"""Opening an outside engine."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from mtrain_markup.engines import outside
from mtrain_markup.engines.outside.batching import Asker
from mtrain_markup.engines.outside.chat.batching import ChatAsker
from mtrain_markup.engines.outside.chat.engine import LanguageModelEngine
from mtrain_markup.engines.outside.engine import OutsideEngine
from mtrain_markup.engines.outside.journal import Journal
from mtrain_markup.engines.outside.kinds import Function
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.placement.placer import Placer
from mtrain_markup.progress import Progress
from mtrain_markup.system import Location


def open_outside(
    engine: Location | Function,
    languages: tuple[str, str],
    engine_options: Mapping[str, object],
    placer: Placer,
    answers: Location | None,
    strategy: str | None,
    threads: int,
    progress: Progress,
) -> OutsideEngine:
    """The arguments are `load`'s."""
    settings = EngineSettings(engine if callable(engine) else str(engine), languages, engine_options, threads, progress)
    strategy = outside.strategy_named(strategy or outside.DEFAULT_STRATEGY)
    with ExitStack() as stack:
        journal = Journal(Path(answers) if answers else None, settings.identity)
        stack.callback(journal.close)
        asker = (ChatAsker if settings.kind.is_chat else Asker)(settings.open(), settings, journal)
        stack.pop_all()
    return (LanguageModelEngine if settings.kind.is_chat else OutsideEngine)(asker, settings, placer, strategy)
