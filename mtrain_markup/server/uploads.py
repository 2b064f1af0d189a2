"""Files that are being translated, and their translations. Only its random link leads to one, for a limited time."""

import asyncio
import re
import secrets
import shutil
import tempfile
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from mtrain_markup import output_name
from mtrain_markup.server import jobs, limits
from mtrain_markup.server.engines import Pair
from mtrain_markup.server.worker_process import Advanced
from mtrain_markup.server.workers import Dispatcher

_NOT_IN_A_NAME = re.compile(r"[^\w.() -]")
_LONGEST_NAME = 50  # characters, of up to four bytes
_GZIP = b"\x1f\x8b"
_READING = Advanced("Reading", 0)


@dataclass
class Upload:
    """At the end it has either the `counts` of its segments, or a `failure`."""

    token: str
    folder: Path
    name: str  # of the translation
    progress: Advanced = _READING
    counts: dict[str, int] | None = None
    failure: HTTPException | None = None
    ended: float | None = None
    is_fetched: bool = False
    work: "asyncio.Task[None]" = field(init=False)

    @property
    def translation(self) -> Path:
        return self.folder / self.name

    @property
    def review(self) -> Path:
        return self.folder / "review"


class Uploads:
    def __init__(self, workers: Dispatcher) -> None:
        self._workers = workers
        self._folder = tempfile.TemporaryDirectory(prefix="mtrain-markup-", ignore_cleanup_errors=True)
        self._kept: dict[str, Upload] = {}

    def _make_room(self) -> None:
        if sum(each.ended is None for each in self._kept.values()) >= limits.MOST_FILES_UNDER_WAY:
            raise limits.too_busy(f"{limits.MOST_FILES_UNDER_WAY} files under way")
        if len(self._kept) >= limits.MOST_FILES_KEPT:
            fetched = next((each for each in self._kept.values() if each.is_fetched or each.failure), None)
            if fetched is None:
                raise limits.too_busy(f"{limits.MOST_FILES_KEPT} files waiting to be fetched")
            self.remove(fetched)

    async def add(self, file: UploadFile, pair: Pair) -> Upload:
        """Starts its translation."""
        content = await file.read()
        if len(content) > limits.LARGEST_UPLOAD:
            raise limits.file_too_large()
        if not content:
            raise HTTPException(400, "The file is empty. Choose another.")
        if content.startswith(_GZIP):  # it could unpack to any size
            raise HTTPException(400, "The file is compressed with gzip. Unpack it first.")
        self._make_room()
        token, name = secrets.token_urlsafe(24), Path(_safe_name(file.filename or ""))
        upload = Upload(
            token, Path(self._folder.name, token), output_name(name, (pair.source, _safe_name(pair.target))).name
        )
        self._kept[token] = upload
        upload.work = asyncio.create_task(self._translate(upload, pair, upload.folder / "source" / name, content))
        return upload

    def find(self, token: str) -> Upload:
        if token not in self._kept:
            minutes = limits.FILE_LIFETIME // 60
            raise HTTPException(404, f"There is no such file. Files are kept for {minutes} minutes. Send it again.")
        return self._kept[token]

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

    async def _translate(self, upload: Upload, pair: Pair, document: Path, content: bytes) -> None:
        job = partial(jobs.translate_file, pair, document, upload.translation, upload.review)
        try:
            document.parent.mkdir(parents=True)
            await asyncio.to_thread(document.write_bytes, content)
            upload.counts = await self._workers.run(job, partial(setattr, upload, "progress"))
        except HTTPException as failure:
            message = failure.detail.replace(str(document), document.name).replace(str(upload.folder), "")
            if " --" in message:
                message += " Options that begin with -- are those of 'mtrain-markup translate'."
            upload.failure = HTTPException(failure.status_code, message, failure.headers)
        except OSError as error:
            upload.failure = HTTPException(503, f"The server cannot store the file: {error.strerror}.")
        finally:
            shutil.rmtree(document.parent, ignore_errors=True)
            upload.ended = time.monotonic()
        asyncio.get_running_loop().call_later(limits.FILE_LIFETIME, self.remove, upload)


def _safe_name(given: str) -> str:
    """Its end tells the file's format. No part of it may lead to another folder."""
    name = _NOT_IN_A_NAME.sub("_", re.split(r"[/\\]", given)[-1])[-_LONGEST_NAME:].strip(". ")
    return name or "file"
