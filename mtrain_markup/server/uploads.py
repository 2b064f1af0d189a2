"""Files that are being translated, and their translations. Only its random link leads to one, for a limited time."""

import asyncio
import hashlib
import json
import re
import secrets
import shutil
import tempfile
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from mtrain_markup import output_name
from mtrain_markup.server import limits, page_jobs
from mtrain_markup.server.engines import Pair
from mtrain_markup.server.worker_process import Advanced
from mtrain_markup.server.workers import Dispatcher

_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]')
_LONGEST_NAME = 180  # bytes, which leaves room for a language's code and for the record's suffix
_GZIP = b"\x1f\x8b"
_WAITING, _READING = Advanced("Waiting for its turn", 0), Advanced("Reading", 0)


@dataclass
class Upload:
    """At the end it has either an `outcome` or a `failure`. One that `is_editable` keeps its source."""

    token: str
    folder: Path
    files: page_jobs.UploadFiles
    is_editable: bool
    progress: Advanced = _WAITING
    outcome: page_jobs.UploadOutcome | None = None
    failure: HTTPException | None = None
    ended: float | None = None
    is_fetched: bool = False
    corrections: dict[str, dict[str, Any]] = field(default_factory=dict)  # the rows that were saved, by id
    work: "asyncio.Task[None]" = field(init=False)
    expiry: asyncio.TimerHandle | None = None

    @property
    def name(self) -> str:
        return self.files.translation.name

    @property
    def title(self) -> str:
        return f"Translation of {self.files.source.name}"

    def rows(self) -> list[dict[str, Any]]:
        return [self.corrections.get(row.get("id"), row) for row in json.loads(self.files.rows.read_bytes())]

    def without_paths(self, message: str) -> str:
        for path in (self.files.source, self.files.translation):
            message = message.replace(str(path), path.name)
        return message.replace(str(self.folder), "")


class Uploads:
    def __init__(self, workers: Dispatcher) -> None:
        self._workers = workers
        self._folder = tempfile.TemporaryDirectory(prefix="mtrain-markup-", ignore_cleanup_errors=True)
        self._kept: dict[str, Upload] = {}
        self._turns = asyncio.Semaphore(limits.MOST_FILES_UNDER_WAY)

    def _make_room(self, *, may_wait: bool) -> None:
        if not may_wait and sum(each.ended is None for each in self._kept.values()) >= limits.MOST_FILES_UNDER_WAY:
            raise limits.too_busy(f"{limits.MOST_FILES_UNDER_WAY} files under way")
        if len(self._kept) >= limits.MOST_FILES_KEPT:
            fetched = next((each for each in self._kept.values() if each.is_fetched or each.failure), None)
            if fetched is None:
                raise limits.too_busy(f"{limits.MOST_FILES_KEPT} files waiting to be fetched")
            self.remove(fetched)

    async def add(self, file: UploadFile, pair: Pair, *, is_from_page: bool = False) -> Upload:
        """Starts its translation. A file from the page waits for its turn, and can be corrected afterwards."""
        content = await file.read()
        if len(content) > limits.LARGEST_UPLOAD:
            raise limits.file_too_large()
        if not content:
            raise HTTPException(400, "The file is empty. Choose another.")
        if content.startswith(_GZIP):  # it could unpack to any size
            raise HTTPException(400, "The file is compressed with gzip. Unpack it first.")
        self._make_room(may_wait=is_from_page)
        token, name = secrets.token_urlsafe(24), Path(_safe_name(file.filename or ""))
        folder, output = Path(self._folder.name, token), output_name(name, (pair.source, _safe_name(pair.target))).name
        files = page_jobs.UploadFiles(pair, folder / "source" / name, folder / "target" / output, folder / "rows")
        self._kept[token] = upload = Upload(token, folder, files, is_from_page)
        upload.work = asyncio.create_task(self._translate(upload, content))
        return upload

    def find(self, token: str) -> Upload:
        if token not in self._kept:
            minutes = limits.FILE_LIFETIME // 60
            raise HTTPException(404, f"There is no such file. Files are kept for {minutes} minutes. Send it again.")
        return self._kept[token]

    def finished(self, token: str) -> Upload:
        if (upload := self.find(token)).outcome is None:
            raise HTTPException(404, "The file has not been translated.")
        return upload

    def keep(self, upload: Upload) -> None:
        """Its time starts anew."""
        if upload.expiry:
            upload.expiry.cancel()
        upload.expiry = asyncio.get_running_loop().call_later(limits.FILE_LIFETIME, self.remove, upload)

    def remove(self, upload: Upload) -> None:
        """If it is under way, that ends."""
        upload.work.cancel()
        self._kept.pop(upload.token, None)
        shutil.rmtree(upload.folder, ignore_errors=True)

    @property
    def are_awaited(self) -> bool:
        """Whether a file is under way, or has just been finished and is yet to be fetched."""
        recently = time.monotonic() - limits.LAST_DOWNLOAD
        return any(
            each.ended is None or (each.ended > recently and not each.is_fetched and not each.failure)
            for each in self._kept.values()
        )

    def close(self) -> None:
        self._folder.cleanup()

    async def _translate(self, upload: Upload, content: bytes) -> None:
        source = upload.files.source
        try:
            for path in (source, upload.files.translation):
                path.parent.mkdir(parents=True)
            await asyncio.to_thread(source.write_bytes, content)
            del content  # Many files may be waiting.
            async with self._turns:
                upload.progress, job = _READING, partial(page_jobs.translate_file, upload.files)
                upload.outcome = await self._workers.run(job, partial(setattr, upload, "progress"))
        except HTTPException as failure:
            message = upload.without_paths(failure.detail)
            if " --" in message and not upload.is_editable:  # The page offers steps of its own instead.
                message += " Options that begin with -- are those of 'mtrain-markup translate'."
            upload.failure = HTTPException(failure.status_code, message, failure.headers)
        except OSError as error:
            upload.failure = HTTPException(503, f"The server cannot store the file: {error.strerror}.")
        finally:
            if not (upload.is_editable and upload.outcome):
                shutil.rmtree(source.parent, ignore_errors=True)
            upload.ended = time.monotonic()
        self.keep(upload)


def _safe_name(given: str) -> str:
    """No part of it may lead to another folder. A long one keeps both ends, and a hash of the whole between them."""
    name = _NOT_IN_A_NAME.sub("_", re.split(r"[/\\]", given)[-1]).strip(". ")
    if len(encoded := name.encode()) > _LONGEST_NAME:
        half, digest = _LONGEST_NAME // 2 - 5, hashlib.sha256(encoded).hexdigest()[:8]
        name = f"{encoded[:half].decode(errors='ignore')}-{digest}-{encoded[-half:].decode(errors='ignore')}"
    return name or "file"
