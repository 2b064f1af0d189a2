"""Building a folder beside its final place, step by step, so that no finished work is ever lost."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mtrain_markup import system
from mtrain_markup.errors import InputError
from mtrain_markup.version import __version__

logger = logging.getLogger(__name__)

_STATE = "steps.json"
_LOCK = "lock"


class Stage:
    """`result` becomes the output folder; `scratch` is deleted."""

    def __init__(self, folder: Path, recipe: object, temp_dir: Path | None = None) -> None:
        self.result, self.scratch = folder / "result", folder / "scratch"
        if temp_dir:  # named after the stage, so that a later run finds it
            self.scratch = temp_dir.resolve() / f"mtrain-markup-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]}"
        self._path = folder / _STATE
        self._state: dict[str, Any] = json.loads(json.dumps({"recipe": [__version__, recipe], "steps": {}}))
        try:
            earlier = json.loads(self._path.read_bytes())
        except (OSError, ValueError):
            earlier = None
        resumes = isinstance(earlier, dict) and earlier.get("recipe") == self._state["recipe"]
        if resumes and earlier["steps"] and self.result.is_dir() and self.scratch.is_dir():
            self._state = earlier
            logger.info("Resuming after: %s.", ", ".join(earlier["steps"]))
        else:
            if isinstance(earlier, dict) and earlier.get("steps") and not resumes:
                logger.info("Starting afresh: the unfinished run had other options or another corpus.")
            self._save()
            for stale in (self.result, self.scratch):
                shutil.rmtree(stale, ignore_errors=True)
        self.result.mkdir(exist_ok=True)
        self.scratch.mkdir(exist_ok=True)

    def step(self, name: str, run: Callable[[], Any]) -> Any:
        """Run a step unless an earlier try finished it. What it returns must suit JSON."""
        if name not in self._state["steps"]:
            self._state["steps"][name] = run()
            self._save()
        return self._state["steps"][name]

    def discard(self) -> None:
        for folder in (self.result, self.scratch):
            shutil.rmtree(folder, ignore_errors=True)
        self._path.unlink()

    def _save(self) -> None:
        system.write_file(self._path, json.dumps(self._state).encode())


def fingerprint(files: Iterable[Path]) -> list[object]:
    """Changes when any of the files does."""
    return [[str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns] for path in files]


def check_output(output: Path, manifest: str, force: bool) -> None:
    """Refuse to replace anything but an empty folder or, with `force`, one that holds this manifest."""
    if (output / manifest).is_file():
        if not force:
            raise InputError(f"{output} is already trained. Add --force to replace it, or choose another folder.")
    elif output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} holds other files, which training would replace. Choose a new or empty folder.")


def check_outside(output: Path, inputs: Iterable[Path]) -> None:
    for path in inputs:
        if path.resolve().is_relative_to(output.resolve()):
            raise InputError(f"{path} lies in {output}, which training would replace. Move it, or choose another -o.")


@contextmanager
def staged(output: Path, recipe: object, temp_dir: Path | None = None) -> Iterator[Stage]:
    """A stage in OUTPUT.partial, which replaces `output` if the block ends well.

    Otherwise it stays, and a later run with an equal `recipe` skips the steps that were finished.
    """
    if temp_dir and not temp_dir.is_dir():
        raise InputError(f"There is no folder {temp_dir} for work files.")
    output = system.real_path(output)
    folder = output.with_name(output.name + ".partial")
    if folder.is_dir() and any(folder.iterdir()) and not any((folder / name).exists() for name in (_LOCK, _STATE)):
        raise InputError(f"Training needs the folder {folder}, which holds other files. Move it away.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _LOCK).touch()
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from None
    try:
        with system.locked(folder / _LOCK, f"Another run is already writing {output}."):
            stage = Stage(folder, recipe, temp_dir)
            try:
                yield stage
            except InputError:
                stage.discard()  # the corrected input will start afresh
                raise
            except OSError as error:
                error.filename = error.filename or str(folder)  # a failed write does not say where
                raise
            _install(stage.result, output, folder / "replaced")
            shutil.rmtree(folder / "replaced", ignore_errors=True)
            stage.discard()
    finally:
        if not (folder / _STATE).exists():  # Windows cannot remove the lock while it is held
            with suppress(OSError):
                (folder / _LOCK).unlink(missing_ok=True)
                folder.rmdir()


def _install(result: Path, output: Path, replaced: Path) -> None:
    shutil.rmtree(replaced, ignore_errors=True)
    if output.exists():
        system.move(output, replaced)
    try:
        system.move(result, output)
    except BaseException:
        if replaced.exists() and not output.exists():
            system.move(replaced, output)
        raise
