"""How far a language is translated. A language that was found finished is not planned again until a byte changes."""

import hashlib
import os
from collections import Counter
from collections.abc import Mapping, Sequence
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
from mtrain_markup.project.texts import STATES, EntryState
from mtrain_markup.version import __version__

UNFINISHED: tuple[EntryState, ...] = ("missing", "stale", "failed", "unpaired")

_SUBJECT = "finished"


class FinishedMark:
    """A note in the user's cache that a language's files and record, with these very bytes, leave nothing to do."""

    def __init__(self, project: Project, language: str, pairs: Sequence[FilePair]) -> None:
        self._record = project.record_of(language)
        paths = (project.path, *(path for pair in pairs for path in (pair.source, pair.target)))
        self._versions = {path: system.version_of(path) for path in paths if isinstance(path, Path)}

    def counts(self) -> Counter[EntryState] | None:
        """The language's entries by their states, if it is known to be finished."""
        note = local.read(self._record, _SUBJECT)
        return Counter({state: note[state] for state in STATES}) if note.get("digest") == self._digest({}) else None

    def set(self, counts: Counter[EntryState], written: Mapping[Path, bytes]) -> None:
        """Notes the counts of a run that began after this object was made, and left its targets in these versions."""
        if not any(counts[state] for state in UNFINISHED):
            local.write(
                self._record, _SUBJECT, {"digest": self._digest(written), **{state: counts[state] for state in STATES}}
            )

    def _digest(self, written: Mapping[Path, bytes]) -> str:
        versions = {**self._versions, **written, self._record: system.version_of(self._record)}
        files = sorted((os.path.abspath(path), version) for path, version in versions.items() if version)  # noqa: PTH100
        return hashlib.sha256(repr((__version__, files)).encode()).hexdigest()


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
