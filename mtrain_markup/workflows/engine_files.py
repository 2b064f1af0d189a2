"""The files that an engine, a model or a memory reads, so that no output replaces one of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mtrain_markup.engines.outside.kinds import is_outside
from mtrain_markup.engines.phrase_based import engine_folder
from mtrain_markup.engines.phrase_based.moses_formats.ini import read_ini
from mtrain_markup.errors import MtrainMarkupError
from mtrain_markup.formats.base import Languages
from mtrain_markup.system import Location, is_file, split_command
from mtrain_markup.workflows.training.ownership import MANIFESTS, own_files


def engine_files(engine: object, *others: object) -> list[Path]:
    """Those of an engine, as `load` takes it, and of any others that are paths: a model, terms or answers."""
    files: list[Path] = []
    if isinstance(engine, str) and is_outside(engine):
        where = engine.partition(":")[2]
        with suppress(ValueError):  # opening the engine explains a missing quotation mark
            files += (Path(word) for word in split_command(where) if is_file(word))
        files += _files_of_folder(Path(where)) if where else ()
    elif isinstance(engine, str | Path) and is_file(engine):
        with suppress(MtrainMarkupError):  # opening the engine explains it
            files += read_ini(Path(engine)).files()
    for each in (engine, *others):
        if isinstance(each, str | Path):
            files += (Path(each), *_files_of_folder(Path(each)))
    return files


def memory_files(memories: Location | Sequence[Location], languages: Languages) -> list[Path]:
    from mtrain_markup.formats.corpus import corpus_files, paths_of  # It loads the readers of TMX and XLIFF.

    files = []
    for path in paths_of(memories):
        files += engine_files(None, path)
        with suppress(MtrainMarkupError):  # it is a store or an engine, and no corpus
            files += corpus_files([path], languages)
    return files


def _files_of_folder(folder: Path) -> Iterator[Path]:
    """A user's own files in an engine's folder are not among them. In a neural network's, any file may be read."""
    if is_file(folder / "config.json"):
        yield from folder.rglob("*")
    for manifest in MANIFESTS:
        if is_file(folder / manifest):
            yield from (folder / name for name in (*own_files(folder, manifest), *engine_folder.MEMORIES))
