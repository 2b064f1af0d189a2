"""The problems that a team knows of, so that `check` fails only on new ones."""

import hashlib
import json
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.output import open_output, write_line
from mtrain_markup.markup.checking.kinds import UNREADABLE, short
from mtrain_markup.markup.result import Problem
from mtrain_markup.workflows.check import CheckedSegment

_HEAD = {"baseline": "mtrain-markup check", "format": 1}


class _KnownProblem(NamedTuple):
    """`entry` is the start of the source, for people. `id` is a hash of the key and the whole source, but no line."""

    file: str
    entry: str
    id: str
    kind: str
    message: str


class Baseline:
    """A file with one problem a line, sorted, so that it is committed and branches merge.

    It names files from its own folder, so `check` may be run from anywhere.
    """

    def __init__(self, path: Path, *, has_empty: bool = False) -> None:
        """Entries without a translation are many, so they count only with `has_empty`, where they fail a build."""
        self._has_empty = has_empty
        self.path, self.exists = path, path.exists()
        self._known = Counter(self._read()) if self.exists else Counter[_KnownProblem]()
        self._found: Counter[_KnownProblem] = Counter()
        self._names: dict[str, str] = {}  # of the files that were checked

    def without_known(self, checked: CheckedSegment) -> CheckedSegment:
        """The segment with only its new problems. One that is there more often than the baseline says is new."""
        if checked.result.problems and checked.result.problems[0].kind == UNREADABLE:
            return checked  # so the file keeps its known problems
        self._name_of(checked.file)
        new = []
        for problem in checked.result.problems:
            key = self._key(checked, problem)
            if problem.kind != "empty" or self._has_empty:
                self._found[key] += 1
            if not 0 < self._found[key] <= self._known[key]:
                new.append(problem)
        if len(new) == len(checked.result.problems):
            return checked
        return replace(checked, result=replace(checked.result, problems=tuple(new)))

    def count_gone(self) -> int:
        """How many known problems the checked files have no more."""
        checked = set(self._names.values())
        return sum(count for key, count in (self._known - self._found).items() if key.file in checked)

    def write(self) -> int:
        """Makes the problems that were found the known ones, and counts all. Other files keep theirs."""
        checked = set(self._names.values())
        kept = [
            key for key in self._known.elements() if key.file not in checked and (self.path.parent / key.file).exists()
        ]
        with open_output(self.path) as stream:
            for record in (_HEAD, *(key._asdict() for key in sorted([*kept, *self._found.elements()]))):
                write_line(stream, json.dumps(record, ensure_ascii=False))
        return len(kept) + self._found.total()

    def _key(self, checked: CheckedSegment, problem: Problem) -> _KnownProblem:
        source = checked.result.source
        digest = hashlib.sha256(json.dumps([checked.context, source]).encode()).hexdigest()[:12]
        return _KnownProblem(
            self._name_of(checked.file), short(source or checked.context), digest, problem.kind, problem.message
        )

    def _name_of(self, file: str) -> str:
        if file not in self._names:
            self._names[file] = Path(os.path.relpath(Path(file).resolve(), self.path.resolve().parent)).as_posix()
        return self._names[file]

    def _read(self) -> list[_KnownProblem]:
        known = []
        lines = [(number, line) for number, line in enumerate(self.path.read_bytes().splitlines(), 1) if line.strip()]
        for index, (number, line) in enumerate(lines):
            try:
                record = json.loads(line)
                if index:
                    known.append(_KnownProblem(*(str(record[name]) for name in _KnownProblem._fields)))
                elif record != _HEAD:
                    raise ValueError
            except (ValueError, KeyError, TypeError):
                raise InputError(
                    f"{self.path}, line {number}: this is no line of a baseline. "
                    "Correct it, or give --baseline a new name, and check will write that file."
                ) from None
        return known
