"""How far a language is translated. A language that was found finished is not planned again until a byte changes."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mtrain_markup import system
from mtrain_markup.formats.base import Languages
from mtrain_markup.project import local
from mtrain_markup.project.file_plan import PlanOptions
from mtrain_markup.project.files import FilePair
from mtrain_markup.project.glance import Glancer
from mtrain_markup.project.plan import Plan
from mtrain_markup.project.project_file import Project
from mtrain_markup.project.texts import EntryState
from mtrain_markup.version import __version__

UNFINISHED: tuple[EntryState, ...] = ("missing", "stale", "failed", "unpaired")

_SUBJECT = "finished"
_FEWEST_ENTRIES_FOR_STAMP = 1000  # Fewer are planned in a moment.


class FinishedMark:
    """A note that a language's files and record, with these very bytes, leave nothing to do.

    It is in the user's cache. A large language also has it as a stamp beside its record, for fresh clones. A stamp is
    an empty file whose name says all, so that two branches' stamps never conflict; after a merge, neither is valid.
    """

    def __init__(self, project: Project, language: str, pairs: Sequence[FilePair]) -> None:
        self._root, self._record = project.root, project.record_of(language)
        paths = (project.path, self._record, *(path for pair in pairs for path in (pair.source, pair.target)))
        self._versions = {path: system.version_of(path) for path in paths if isinstance(path, Path)}
        self._digest = self._digest_of(self._versions)

    def counts(self) -> Counter[EntryState] | None:
        """The language's entries by their states, if it is known to be finished."""
        notes = [local.read(self._record, _SUBJECT).get("note", ""), *(path.stem for path in self._stamps())]
        for note in notes:
            if found := re.search(rf"\b([0-9]+)-([0-9]+)-{self._digest}$", note):
                return Counter({"person": int(found[1]), "machine": int(found[2])})
        return None

    def set(self, counts: Counter[EntryState], written: Mapping[Path, bytes]) -> None:
        """Notes the counts of a run that began after this object was made, and left its targets in these versions."""
        if any(counts[state] for state in UNFINISHED):
            return
        digest = self._digest_of({**self._versions, **written, self._record: system.version_of(self._record)})
        note = f"{counts['person']}-{counts['machine']}-{digest}"
        local.write(self._record, _SUBJECT, {"note": note})
        if digest != self._digest:  # A run with nothing to do changes nothing in the project.
            with suppress(OSError):
                for stamp in self._stamps():
                    stamp.unlink()
                if counts.total() >= _FEWEST_ENTRIES_FOR_STAMP:
                    self._record.with_suffix(f".{note}.{_SUBJECT}").touch(exist_ok=False)

    def _stamps(self) -> list[Path]:
        return list(self._record.parent.glob(f"{self._record.stem}.*.{_SUBJECT}"))

    def _digest_of(self, versions: Mapping[Path, bytes]) -> str:
        names = ((os.path.relpath(path, self._root), version) for path, version in versions.items() if version)
        files = sorted((name.replace(os.sep, "/"), version) for name, version in names)
        return hashlib.sha256(repr((__version__, files)).encode()).hexdigest()[:24]


class LanguageStatus(NamedTuple):
    """The entries of a language and of each of its files, by their states. `plan` has the files that needed one."""

    counts: Counter[EntryState]
    files: Mapping[FilePair, Counter[EntryState]]
    plan: Plan | None = None


def status_of(project: Project, language: str, glancer: Glancer | None) -> LanguageStatus:
    """Without a `glancer`, every file is planned."""
    pairs, languages = project.pairs(language), (project.settings.source, language)
    if glancer and (counts := FinishedMark(project, language, pairs).counts()) is not None:
        return LanguageStatus(counts, {})
    files = {pair: glance.counts for pair in pairs if glancer and (glance := glancer.glance(pair, languages))}
    others = [pair for pair in pairs if pair not in files]
    plan = Plan(others, PlanOptions(languages)) if others else None
    files |= {each.pair: each.counts() for each in plan.files} if plan else {}
    return LanguageStatus(sum(files.values(), Counter()), files, plan)


def is_finished(mark: FinishedMark, pairs: Sequence[FilePair], languages: Languages, glancer: Glancer) -> bool:
    """Whether the mark or a glance shows that a run has nothing to do."""
    if mark.counts() is not None:
        return True
    counts = Counter[EntryState]()
    for pair in (pair for pair in pairs if not pair.is_unlisted):
        if not ((glance := glancer.glance(pair, languages)) and glance.is_settled):
            return False
        counts += glance.counts
    mark.set(counts, {})
    return True
