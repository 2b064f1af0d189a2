"""What is kept about a project in the user's cache. It is never committed, and may be deleted at any time."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from mtrain_markup import system

_PATIENCE = 120  # seconds


def folder() -> Path:
    import platformdirs  # slow to import

    return platformdirs.user_cache_path("mtrain-markup", appauthor=False) / "projects"


def _path(owner: Path | None, suffix: str) -> Path:
    folder().mkdir(parents=True, exist_ok=True, mode=0o700)
    name = hashlib.sha256(bytes(system.real_path(owner))).hexdigest()[:32] if owner else "all"
    return folder() / f"{name}.{suffix}"


def read(owner: Path, subject: str) -> dict[str, Any]:
    """What was noted on a subject for a file, or else nothing."""
    with suppress(OSError, ValueError):
        return dict(json.loads(_path(owner, f"{subject}.json").read_bytes()))
    return {}


def write(owner: Path, subject: str, content: dict[str, Any]) -> None:
    with suppress(OSError):
        if content != read(owner, subject):
            system.write_file(_path(owner, f"{subject}.json"), json.dumps(content).encode())


@contextmanager
def _locked(owner: Path | None, refusal: str, patience: float) -> Iterator[None]:
    with ExitStack() as stack:
        with suppress(OSError):  # Without a cache, each write still finds out whether its file has changed.
            stack.enter_context(system.locked(_path(owner, "lock"), refusal, patience))
        yield


@contextmanager
def saving() -> Iterator[None]:
    """Waits while another run writes files and their record, which takes a moment."""
    with _locked(None, "Another run has been saving its files for minutes. End it, and run this again.", _PATIENCE):
        yield


@contextmanager
def syncing(record: Path, language: str) -> Iterator[None]:
    """Refuses a second run, which would ask an engine for the same texts."""
    with _locked(record, f"Another sync of {language} is running in this project. Wait until it has finished.", 0):
        yield
