"""What the manifests of engine and model folders have in common."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mtrain_markup.errors import EngineError


def sizes_of(folder: Path, files: Iterable[Path]) -> dict[str, int]:
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in sorted(files)}


def check_folder(folder: Path, manifest: Mapping[str, Any], newest_format: int, remedy: str) -> None:
    """Refuse a folder from a later release, or one whose files do not have their recorded `sizes`."""
    if manifest["format_version"] > newest_format:
        raise EngineError(
            f"{folder} was written by a newer mtrain-markup ({manifest.get('package_version')}, format "
            f"{manifest['format_version']}); this one reads formats up to {newest_format}. Upgrade it."
        )
    for name, size in manifest["sizes"].items():
        if not (folder / name).is_file() or (folder / name).stat().st_size != size:
            raise EngineError(f"{folder / name} is missing or truncated. {remedy}")
