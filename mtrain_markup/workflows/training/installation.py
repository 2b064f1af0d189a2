"""Putting a finished engine or model in its folder, file by file, so that the user's files there stay in place."""

import json
import os
import shutil
from pathlib import Path, PurePosixPath

from mtrain_markup import system
from mtrain_markup.errors import EngineError
from mtrain_markup.manifests import files_in
from mtrain_markup.workflows.training.ownership import MANIFESTS, remove_emptied_folders


class Installation:
    """Moves `result` to `output`. A journal in the folder `work` lets even a killed one be undone."""

    def __init__(self, result: Path, output: Path, work: Path) -> None:
        self._result, self._output = result, output
        self._replaced, self._journal = work / "replaced", work / "installing.json"

    @property
    def is_unfinished(self) -> bool:
        return self._journal.exists()

    def run(self, old: list[str]) -> None:
        """Replace the `old` files of an earlier training by the new ones. `old` must start with the manifest."""
        if not self._output.exists():
            system.move(self._result, self._output)
            return
        new = sorted(files_in(self._result), key=lambda name: name in MANIFESTS)  # the manifest comes last
        self._refuse_obstacles(new, set(old))
        shutil.rmtree(self._replaced, ignore_errors=True)
        system.write_file(self._journal, json.dumps({"old": old, "new": new}).encode())
        try:
            for source, destination in self._moves(old, new):
                destination.parent.mkdir(parents=True, exist_ok=True)
                system.move(source, destination)
        except BaseException:
            self.undo()
            raise
        self._journal.unlink()
        shutil.rmtree(self._replaced, ignore_errors=True)
        remove_emptied_folders(self._output, old)

    def undo(self) -> None:
        journal = json.loads(self._journal.read_bytes())
        for source, destination in reversed(self._moves(journal["old"], journal["new"])):
            if os.path.lexists(destination) and not os.path.lexists(source):
                source.parent.mkdir(parents=True, exist_ok=True)
                system.move(destination, source)
        remove_emptied_folders(self._output, journal["new"])
        self._journal.unlink()
        shutil.rmtree(self._replaced, ignore_errors=True)

    def _moves(self, old: list[str], new: list[str]) -> list[tuple[Path, Path]]:
        leaving = [(self._output / name, self._replaced / name) for name in old]
        return leaving + [(self._result / name, self._output / name) for name in new]

    def _refuse_obstacles(self, new: list[str], old: set[str]) -> None:
        for name in new:
            folders = [self._output / parent for parent in PurePosixPath(name).parents]
            obstacles = [path for path in folders if path.is_symlink() or path.is_file()]
            if name not in old and os.path.lexists(self._output / name):
                obstacles.append(self._output / name)
            if obstacles:
                raise EngineError(
                    f"{obstacles[0]} is in the way, and is not from an earlier training. "
                    "Move it, and run the same command again: the finished work is kept."
                )
