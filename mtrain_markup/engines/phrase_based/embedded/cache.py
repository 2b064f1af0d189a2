"""Memory-mapped caches of text models, which the text can always rebuild."""

import hashlib
import logging
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeVar

from mtrain_markup import _native, system
from mtrain_markup.engines.phrase_based.embedded import files
from mtrain_markup.errors import EngineError
from mtrain_markup.manifests import checksum

logger = logging.getLogger(__name__)

Mapped = TypeVar("Mapped", _native.PhraseTable, _native.ReorderingTable, _native.LanguageModel)

_MAGIC = b"mtrain-markup\n"
_VERSION = 1
_HEADER_BYTES = 64  # a cache line, which the tables after it are aligned to
_CHECKSUM_BYTES = 8  # the header's last, for the tables after it; early releases left them zero
_SAMPLES, _SAMPLE_BYTES = 64, 16384
_REBUILD_MEMORY_MB = 1024


def cache_path(text: Path) -> Path:
    return text.with_name(text.name + ".mmap")


def write_cache(kind: type[Mapped], text: Path, resources: _native.Resources) -> None:
    with files.writing(cache_path(text)) as cache:
        _compile(kind, text, cache, resources)


def open_cache(kind: type[Mapped], text: Path) -> Mapped:
    """Map the cache beside a text model.

    An outdated cache is replaced if its folder can be written. Where there is none, the folder is
    left alone, and a temporary cache lasts as long as the model is open.
    """
    path = cache_path(text)
    try:
        if not text.stat().st_size:
            raise EngineError(f"{text} is empty")
        if path.exists():
            with path.open("rb") as cache:
                header = cache.read(_HEADER_BYTES)
                if len(header) < _HEADER_BYTES or not header.startswith(_MAGIC) or not _is_whole(cache, header):
                    raise EngineError(f"{path} is truncated or damaged; delete it, and {text.name} is used instead")
                if header.startswith(_header(kind, text)):
                    return _map(kind, cache, path)
        logger.info("%s has no current memory-mapped cache; making one", text)
        with tempfile.TemporaryDirectory(prefix="mtrain-markup-") as scratch:
            resources = files.resources(Path(scratch), _REBUILD_MEMORY_MB, 1)
            if path.exists() and os.access(path.parent, os.W_OK):
                # Windows cannot replace a cache that another process has mapped.
                with suppress(PermissionError):
                    with system.replacing(path) as unfinished, unfinished.open("w+b") as rebuilt:
                        _compile(kind, text, rebuilt, resources)
                    with path.open("rb") as cache:
                        return _map(kind, cache, path)
            with tempfile.TemporaryFile() as temporary:
                _compile(kind, text, temporary, resources)
                return _map(kind, temporary, path)
    except OSError as error:
        raise EngineError(f"cannot open {error.filename or path}: {error.strerror}") from error


def _compile(kind: type[Mapped], text: Path, cache: IO[bytes], resources: _native.Resources) -> None:
    with files.reading(text) as lines:
        header = _header(kind, text)
        cache.write(header + bytes(_CHECKSUM_BYTES))
        kind.compile(lines, cache, resources)
    tables = checksum(cache, _HEADER_BYTES)
    cache.seek(len(header))
    cache.write(tables.encode())
    cache.flush()


def _is_whole(cache: IO[bytes], header: bytes) -> bool:
    recorded = header[-_CHECKSUM_BYTES:]
    return not any(recorded) or recorded == checksum(cache, _HEADER_BYTES).encode()


def _map(kind: type[Mapped], cache: IO[bytes], path: Path) -> Mapped:
    return kind(memoryview(system.map_file(cache))[_HEADER_BYTES:], str(path))


def _header(kind: type[Mapped], text: Path) -> bytes:
    form = f"{_VERSION} {sys.byteorder} {kind.__name__}\n".encode()
    return (_MAGIC + form + _fingerprint(text)).ljust(_HEADER_BYTES - _CHECKSUM_BYTES, b"\0")


def _fingerprint(text: Path) -> bytes:
    """Of the size and a megabyte of samples: the whole of a small file, and always gzip's checksum."""
    size = text.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with text.open("rb") as file:
        for sample in range(_SAMPLES):
            file.seek(max(size - _SAMPLE_BYTES, 0) * sample // (_SAMPLES - 1))
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.digest()[:16]
