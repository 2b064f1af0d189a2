"""What the manifests of engine and model folders have in common: they vouch for the files beside them."""

import os
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from mtrain_markup.errors import EngineError, InputError

_BLOCK = 1 << 18
_MOST_BLOCKS = 64  # so opening a folder reads at most 16 MB of each file
_TEXT_SUFFIXES = (".txt", ".json", ".arpa")
_ZEROS = bytes(8)  # a corpus may have a stray NUL, but no word has this many


def files_in(folder: Path) -> list[str]:
    """List every file's name relative to the folder. Links to other folders are not followed."""
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def describe_files(folder: Path, names: Iterable[str]) -> dict[str, Any]:
    """Make the entries of a manifest by which `check_folder` knows that these files are whole."""
    sizes, checksums = {}, {}
    for name in names:
        sizes[name] = (folder / name).stat().st_size
        with (folder / name).open("rb") as file:
            checksums[name] = checksum(file)
    return {"sizes": sizes, "checksums": checksums}


def checksum(file: IO[bytes], start: int = 0) -> str:
    """Compute the CRC-32 of a file from `start` on. A large file is sampled evenly, both its ends included."""
    value = 0
    for block in _blocks(file, start):
        value = zlib.crc32(block, value)
    return f"{value:08x}"


def _blocks(file: IO[bytes], start: int = 0) -> Iterator[bytes]:
    end = file.seek(0, os.SEEK_END)
    positions: Iterable[int] = range(start, end, _BLOCK)
    if end - start > _MOST_BLOCKS * _BLOCK:
        reach = end - start - _BLOCK
        positions = (start + reach * number // (_MOST_BLOCKS - 1) for number in range(_MOST_BLOCKS))
    for position in positions:
        file.seek(position)
        yield file.read(_BLOCK)


def check_folder(folder: Path, manifest: Mapping[str, Any], newest_format: int, remedy: str) -> None:
    """Refuse a folder from a later release, or one with a file that is not as the manifest describes it."""
    if manifest["format_version"] > newest_format:
        raise EngineError(
            f"{folder} was written by a newer mtrain-markup ({manifest.get('package_version')}, format "
            f"{manifest['format_version']}); this one reads formats up to {newest_format}. Upgrade it."
        )
    checksums = manifest.get("checksums", {})  # early releases recorded none
    for name, size in manifest["sizes"].items():
        path = folder / name
        if not path.is_file() or path.stat().st_size != size:
            raise EngineError(f"{path} is missing or truncated. {remedy}")
        with blaming(path, remedy), path.open("rb") as file:
            if name in checksums and checksum(file) != checksums[name]:
                raise EngineError(f"{path} is damaged: it is not as training wrote it. {remedy}")
            if name not in checksums and path.suffix in _TEXT_SUFFIXES and any(map(_is_zeroed, _blocks(file))):
                raise EngineError(f"{path} is damaged: part of its text is zeros. {remedy}")


def _is_zeroed(block: bytes) -> bool:
    return _ZEROS in block or block.endswith(b"\0")


@contextmanager
def blaming(path: Path, remedy: str) -> Iterator[None]:
    """Turn a failure of the block into an error that names the file. The failure's own text may quote all of it."""
    try:
        yield
    except OSError as error:
        raise EngineError(f"Cannot read {path}: {error.strerror}. {remedy}") from None
    except InputError as error:
        raise EngineError(f"{path} is damaged. {str(error)[:200]} {remedy}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise EngineError(f"{path} is damaged. {remedy}") from None
