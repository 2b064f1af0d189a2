"""Filling memories, and opening them."""

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from mtrain_markup.engines.phrase_based import engine_folder
from mtrain_markup.errors import InputError
from mtrain_markup.formats.corpus import Corpus, open_corpus, paths_of
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.markup.limits import check_limits
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.memory.store import SUFFIX, Store, languages_of
from mtrain_markup.memory.stored_pair import NewPair, new_pair
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.system import Location

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class MemorySummary:
    """How many pairs had a new source, changed a translation, or changed nothing; and how many were passed over."""

    new: int
    changed: int
    known: int
    unreviewed: int
    unusable: int


def remember(
    engine: Location,
    corpus: Location | Sequence[Location],
    *,
    languages: tuple[str, str] | None = None,
    syntaxes: Collection[str] = (),
    unreviewed: bool = False,
    encoding: str | Encodings = "utf-8",
    progress: Progress = SILENT,
) -> MemorySummary:
    """Add reviewed translations to an engine folder, or to a memory of its own: a file named *.sqlite.

    A translator that is open sees them at once. The keyword arguments are the options of `mtrain-markup remember`.
    """
    path = Path(engine)
    if _is_store(path):
        languages = languages or languages_of(path)
        if not languages:
            raise InputError(f"{path} is a new memory. Name its languages, as in --langs en de.")
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {path.parent} for the memory.")
    elif not (path / engine_folder.MANIFEST).is_file():
        raise InputError(
            f"{path} is not an engine folder that 'train' finished. For any other engine, name a file such as "
            f"client{SUFFIX}, and give that to 'translate' with --memory."
        )
    else:
        trained = engine_folder.read_manifest(path)
        own = trained.source_language, trained.target_language
        if languages and tuple(languages) != own:
            raise InputError(f"{path} translates from {' to '.join(own)}. Leave out --langs.")
        path, languages = path / engine_folder.REMEMBERED, own
        syntaxes = check_syntaxes(syntaxes).union(trained.syntaxes)
    encodings = Encodings(encoding) if isinstance(encoding, str) else encoding
    found = open_corpus(
        paths_of(corpus), *languages, encodings.of_corpus(), check_syntaxes(syntaxes), takes_copies=True
    )
    with closing(Store(path, languages)) as store:
        summary = fill(store, found, progress, unreviewed=unreviewed)
    if summary.unreviewed and not summary.new + summary.changed + summary.known:
        raise InputError(
            f"Nothing was added, since all {summary.unreviewed} translations are marked as awaiting review. "
            "Confirm them in your editor, or add --unreviewed."
        )
    return summary


def fill(store: Store, corpus: Corpus, progress: Progress, *, unreviewed: bool = False) -> MemorySummary:
    drafts = unusable = 0

    def pairs() -> Iterator[NewPair]:
        nonlocal drafts, unusable
        for source, target, date, is_draft, context in corpus.records():
            advance(1)
            if is_draft and not unreviewed:
                drafts += 1
            elif _is_usable(source) and _is_usable(target):
                yield new_pair(source, target, date, context)
            else:
                unusable += 1

    with progress.step("Filling the memory", corpus.size) as advance:
        added = store.add(pairs())
    return MemorySummary(*added, drafts, unusable)


def write_memory(
    path: Path | None, languages: tuple[str, str], corpus: Corpus, progress: Progress, name: str = ""
) -> Store:
    """A new store with the corpus in it. It is temporary if there is no path."""
    with ExitStack() as stack:
        store = stack.enter_context(closing(Store(path, languages, name=name)))
        if drafts := fill(store, corpus, progress).unreviewed:
            logger.warning("The memory leaves out %d translations that are marked as awaiting review.", drafts)
        stack.pop_all()
    return store


def open_stores(
    memories: Location | Sequence[Location],
    folder: Path | None,
    languages: tuple[str, str],
    syntaxes: Collection[str],
    progress: Progress,
) -> list[Store]:
    """The stores in the order in which they win.

    The corrections that the engine `folder` remembers come first, then the `memories` from the last, then its corpus.
    """
    stores: list[Store] = []
    for path in reversed(paths_of(memories)):
        if (path / engine_folder.MANIFEST).is_file():
            if not any((path / name).exists() for name in engine_folder.MEMORIES):
                raise InputError(f"The engine {path} has no memory. Give it one with 'mtrain-markup remember'.")
            stores += _of_folder(path, languages)
        elif not _is_store(path):
            corpus = open_corpus(path, *languages, syntaxes=syntaxes, takes_copies=True)
            stores.append(write_memory(None, languages, corpus, progress, str(path)))
        elif path.is_file():
            stores.append(Store(path, languages))
        else:
            raise InputError(f"There is no memory {path}. Make one with 'mtrain-markup remember'.")
    if not folder:
        return stores
    corrections, own_corpus = _of_folder(folder, languages)
    return [corrections, *stores, own_corpus]


def _of_folder(folder: Path, languages: tuple[str, str]) -> tuple[Store, Store]:
    """What an engine remembers, and its corpus."""
    corrections = Store(folder / engine_folder.REMEMBERED, languages)
    return corrections, Store(folder / engine_folder.MEMORY, languages, is_fallback=True)


def _is_store(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX and not path.is_dir()


def _is_usable(segment: Segment) -> bool:
    try:
        check_limits(segment)
    except InputError:
        return False
    return bool(segment.text.strip())
