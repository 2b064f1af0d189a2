"""The answers that an engine has given, so that nothing is paid for twice."""

import hashlib
import json
import logging
import math
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from mtrain_markup.engines.outside.fingerprints import Fingerprints
from mtrain_markup.engines.outside.text_engine import RawAnswer, TextRequest
from mtrain_markup.errors import InputError

logger = logging.getLogger(__name__)

_HEADER = b'{"format": "mtrain-markup answers", "version": 1}\n'
_MOST_WITHOUT_A_FILE = 100_000


class Journal:
    """Keeps answers in memory, and in a file if there is one. It is not safe for threads without a lock.

    The file only grows, by whole lines, so a run that is killed loses no more than the line that it was writing.
    A line is an answer under the hash of its request, or the fingerprints of a revision of a local engine.
    The revision's name goes into that hash, so the answers of one revision never serve another.
    """

    def __init__(self, path: Path | None, identity: str) -> None:
        self._path, self._identity = path, identity
        self._answers: OrderedDict[str, str] = OrderedDict()
        self._file: BinaryIO | None = None
        self._revisions: dict[str, dict[str, str]] = {}  # the digests of the engine's files, by the revision's name
        self._saved_at: float | None = None  # of the answers that have no revision
        self._fingerprints: Callable[[], Fingerprints] = dict
        self._at_start: Fingerprints = {}
        self._revision, self._digests, self._is_on_file = "", dict[str, str](), True
        if path:
            self._open(path)

    def _open(self, path: Path) -> None:
        content = path.read_bytes() if path.exists() else b""
        if content and not content.startswith(_HEADER):
            raise InputError(f"{path} is not a file of answers. Give --answers another name.")
        for line in content.split(b"\n")[1:]:
            with suppress(ValueError):
                self._read(json.loads(line))
        opening = _HEADER if not content else b"" if content.endswith(b"\n") else b"\n"
        if self._answers and self._saved_at is None:  # once we have added to the file, its time no longer tells
            self._saved_at = path.stat().st_mtime
            opening += json.dumps({"saved": self._saved_at}).encode() + b"\n"
        self._file = path.open("ab", buffering=0)
        self._file.write(opening)

    def _read(self, line: object) -> None:
        match line:
            case [str(key), text]:
                self._note(key, text)
            case {"saved": float(time)}:
                self._saved_at = time
            case {"engine": engine, "revision": str(name), "files": dict(files)} if engine == _digest(self._identity):
                self._revisions[name] = files

    def track(self, fingerprints: Callable[[], Fingerprints]) -> None:
        """From now on, use only the answers of the engine as these fingerprints describe it."""
        if not self._file:
            return
        self._fingerprints = fingerprints
        self._at_start = self._present_state()
        if self._at_start:
            self._choose_revision()
        if self._answers and not self._revision:
            self._record_revision()

    def _present_state(self) -> Fingerprints:
        own = self._path and self._path.resolve()
        return {_digest(key): each for key, each in self._fingerprints().items() if Path(each.label).resolve() != own}

    def _choose_revision(self) -> None:
        """Answers that were saved without fingerprints hold if none of the engine's files is newer than they."""
        revisions, saved_at = self._revisions, math.inf if self._saved_at is None else self._saved_at
        present = {key: each.digest for key, each in self._at_start.items()}
        for name, files in reversed(list(revisions.items())):
            if files.items() <= present.items():
                self._revision, self._digests = name, files
                return
        if revisions:
            last = list(revisions.values())[-1]
            changed = [each.label for key, each in self._at_start.items() if last.get(key, each.digest) != each.digest]
        else:
            changed = [each.label for each in self._at_start.values() if each.size and each.modified > saved_at]
        self._digests, self._is_on_file = present, False
        if revisions or changed:
            self._revision = _digest(present)
            what = changed[0] if changed else "a file of the engine"
            logger.info("No saved answer is used, since %s has changed.", what)

    def _record_revision(self) -> None:
        if self._file and not self._is_on_file:
            line = {"engine": _digest(self._identity), "revision": self._revision, "files": self._digests}
            self._file.write(json.dumps(line).encode() + b"\n")
            self._is_on_file = True

    def _disregard_logs(self) -> None:
        """A file or folder that grew while the engine ran is something that it writes, and no part of it."""
        now = self._present_state()
        grown = {key for key, old in self._at_start.items() if not old.is_code and now.get(key, old).size > old.size}
        if self._is_on_file and not grown.isdisjoint(self._digests):
            self._digests = {key: digest for key, digest in self._digests.items() if key not in grown}
            self._is_on_file = False
            self._record_revision()

    def get(self, request: TextRequest) -> RawAnswer | None:
        text = self._answers.get(self._key_in_use(request))
        return None if text is None else RawAnswer(text)

    def add(self, request: TextRequest, draft: RawAnswer | None) -> None:
        """Save the answer to a request. None takes a saved answer back."""
        key, text = (self._key(request), draft.text) if draft else (self._key_in_use(request), None)
        if self._answers.get(key) == text:
            return
        self._note(key, text)
        if self._file:
            self._record_revision()
            self._file.write(json.dumps([key, text]).encode() + b"\n")
        elif len(self._answers) > _MOST_WITHOUT_A_FILE:
            self._answers.popitem(last=False)

    def _note(self, key: str, text: object) -> None:
        if isinstance(text, str):
            self._answers[key] = text
        else:
            self._answers.pop(key, None)

    def _key(self, request: TextRequest) -> str:
        told = [request.text, request.is_tagged, request.terms, request.examples]
        briefing = [] if request.briefing is None else [request.briefing.stated()]
        return _digest([self._identity + self._revision, *told, *briefing])

    def _key_in_use(self, request: TextRequest) -> str:
        """An answer that was saved without a briefing holds, unless someone has said how the text is meant."""
        key, briefing = self._key(request), request.briefing
        if key in self._answers or briefing is None or briefing.is_specific or briefing.instructions:
            return key
        return self._key(replace(request, briefing=None))

    def close(self) -> None:
        if self._file:
            with self._file:
                if self._at_start:
                    self._disregard_logs()
        self._file = None


@contextmanager
def until_finished(run: object, *, afresh: bool = False) -> Iterator[Path | None]:
    """A file in the user's cache for the answers of the run that `run` describes. It goes if the block ends well.

    With `afresh`, what an earlier run left there is deleted first.
    """
    import platformdirs

    path = platformdirs.user_cache_path("mtrain-markup", appauthor=False) / "answers" / f"{_digest(run)}.jsonl"
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if afresh:
            path.unlink(missing_ok=True)
        path.touch(mode=0o600)
    except OSError as error:
        logger.warning("This run could not be resumed: %s: %s. Add --answers FILE.", path.parent, error.strerror)
        yield None
        return
    if _has_answers(path):
        logger.info("Resuming with the answers in %s. To start afresh, delete that file.", path)
    is_finished = False
    try:
        yield path
        is_finished = True
    finally:
        with suppress(OSError):  # an equal run may be using it, or have removed it
            if is_finished or not _has_answers(path):
                path.unlink()


def _has_answers(path: Path) -> bool:
    return path.stat().st_size > len(_HEADER)


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]
