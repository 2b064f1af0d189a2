"""Building a folder beside its final place, step by step, so that no finished work is ever lost."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from mtrain_markup import system
from mtrain_markup.errors import InputError
from mtrain_markup.version import __version__
from mtrain_markup.workflows.training.installation import Installation
from mtrain_markup.workflows.training.ownership import MANIFESTS, own_files

logger = logging.getLogger(__name__)

_STATE = "steps.json"
_LOCK = "lock"
_RESULT = "result"


class Stage:
    """Holds a training in progress. In the end, `result` goes to the output folder, and `scratch` is deleted."""

    def __init__(self, folder: Path, recipe: object, temp_dir: Path | None = None) -> None:
        self.result, self.scratch = folder / _RESULT, folder / "scratch"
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
        for unfinished in list(self.result.rglob(f"*{system.UNFINISHED_SUFFIX}")):  # of a run that was killed
            unfinished.unlink()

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
    """Describe the files by path, size and time, so that the description changes when any of them does."""
    return [[str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns] for path in files]


def check_output(output: Path, manifest: str, force: bool) -> None:
    """Refuse anything but a new or empty folder or, with `force`, one that holds this manifest of ours."""
    real = system.real_path(output)
    if _installation(real).is_unfinished:
        with _claimed(real):
            pass  # which undoes it
    if own_files(real, manifest):
        if not force:
            raise InputError(f"{output} is already trained. Add --force to replace it, or choose another folder.")
    elif (real / manifest).exists():
        raise InputError(f"{output / manifest} is damaged, or another program's. Choose a new or empty folder.")
    elif real.exists() and (not real.is_dir() or any(real.iterdir())):
        raise InputError(f"{output} holds other files. Choose a new or empty folder.")


def check_outside(output: Path, inputs: Iterable[Path]) -> None:
    for path in inputs:
        if system.real_path(path).is_relative_to(system.real_path(output)):
            raise InputError(f"{path} lies in {output}, where training writes. Move it, or choose another -o.")


@contextmanager
def staged(output: Path, recipe: object, temp_dir: Path | None = None) -> Iterator[Stage]:
    """Yield a stage in OUTPUT.partial. If the block ends well, its files take the place of ours in `output`.

    Otherwise it stays, and a later run with an equal `recipe` skips the steps that were finished.
    """
    if temp_dir and not temp_dir.is_dir():
        raise InputError(f"There is no folder {temp_dir} for work files.")
    output = system.real_path(output)
    with _claimed(output) as folder:
        replaceable = [name for name in MANIFESTS if (output / name).exists()]  # not one that arrives meanwhile
        stage = Stage(folder, recipe, temp_dir)
        try:
            yield stage
        except InputError:
            stage.discard()  # the corrected input will start afresh
            raise
        except OSError as error:
            error.filename = error.filename or str(folder)  # a failed write does not say where
            raise
        manifest = next((name for name in replaceable if (stage.result / name).exists()), None)
        _installation(output).run(own_files(output, manifest) if manifest else [])
        stage.discard()


def discard_stage(output: Path) -> None:
    """Remove what an unfinished training of `output` left, if anything."""
    if (_stage_folder(output) / _STATE).exists():
        with _claimed(system.real_path(output)) as folder:
            Stage(folder, recipe=None).discard()


def _stage_folder(output: Path) -> Path:
    return output.parent / f"{output.name}.partial"


def _installation(output: Path) -> Installation:
    folder = _stage_folder(output)
    return Installation(folder / _RESULT, output, folder)


@contextmanager
def _claimed(output: Path) -> Iterator[Path]:
    """Lock the stage's folder for this run, and remove it afterwards if nothing is left in it."""
    folder = _stage_folder(output)
    if folder.is_dir() and any(folder.iterdir()) and not any((folder / name).exists() for name in (_LOCK, _STATE)):
        raise InputError(f"Training needs the folder {folder}, which holds other files. Move it away.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _LOCK).touch()
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from None
    with ExitStack() as afterwards, system.locked(folder / _LOCK, f"Another run is already writing {output}."):
        afterwards.callback(_remove_if_unused, folder)  # Windows cannot remove the lock while it is held
        if _installation(output).is_unfinished:
            _installation(output).undo()
        yield folder


def _remove_if_unused(folder: Path) -> None:
    if not (folder / _STATE).exists():
        with suppress(OSError):
            for leftover in [folder / _LOCK, *folder.glob(f".*.json.*{system.UNFINISHED_SUFFIX}")]:
                leftover.unlink(missing_ok=True)
            folder.rmdir()
