"""The answers that an engine has given, so that nothing is paid for twice."""

import hashlib
import json
import logging
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mtrain_markup.engines.base import Draft, Request
from mtrain_markup.errors import InputError

logger = logging.getLogger(__name__)

_HEADER = b'{"format": "mtrain-markup answers", "version": 1}\n'
_MOST_WITHOUT_A_FILE = 100_000


class Journal:
    """In memory, and in a file if there is one. A request is known by its hash. Its caller keeps threads apart.

    The file only grows, by whole lines, so a run that is killed loses no more than the line that it was writing.
    """

    def __init__(self, path: Path | None, identity: str) -> None:
        self._identity = identity
        self._answers: OrderedDict[str, str] = OrderedDict()
        self._file = None
        if path:
            content = path.read_bytes() if path.exists() else b""
            if content and not content.startswith(_HEADER):
                raise InputError(f"{path} is not a file of answers. Give --answers another name.")
            for line in content.split(b"\n")[1:]:
                with suppress(ValueError, TypeError):
                    key, text = json.loads(line)
                    self._note(key, text)
            self._file = path.open("ab", buffering=0)
            self._file.write(_HEADER if not content else b"" if content.endswith(b"\n") else b"\n")

    def get(self, request: Request) -> Draft | None:
        text = self._answers.get(self._key(request))
        return None if text is None else Draft(text)

    def add(self, request: Request, draft: Draft | None) -> None:
        """None takes an answer back."""
        key, text = self._key(request), draft.text if draft else None
        if self._answers.get(key) == text:
            return
        self._note(key, text)
        if self._file:
            self._file.write(json.dumps([key, text]).encode() + b"\n")
        elif len(self._answers) > _MOST_WITHOUT_A_FILE:
            self._answers.popitem(last=False)

    def _note(self, key: str, text: object) -> None:
        if isinstance(text, str):
            self._answers[key] = text
        else:
            self._answers.pop(key, None)

    def _key(self, request: Request) -> str:
        return _digest([self._identity, request.text, request.is_tagged, request.terms, request.examples])

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file = None


@contextmanager
def until_finished(run: object) -> Iterator[Path | None]:
    """A file in the user's cache for the answers of the run that `run` describes. It goes if the block ends well."""
    import platformdirs

    path = platformdirs.user_cache_path("mtrain-markup", appauthor=False) / "answers" / f"{_digest(run)}.jsonl"
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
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
