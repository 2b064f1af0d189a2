"""Which files in an engine or model folder we wrote. No others are ever removed or replaced."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from mtrain_markup.engines.phrase_based import engine_folder
from mtrain_markup.manifests import files_in
from mtrain_markup.placement import model

MANIFESTS = (engine_folder.MANIFEST, model.MANIFEST)
EVALUATION = "evaluation"  # a folder that 'mtrain --eval' adds to a finished engine

_MANIFEST_KEYS = {"format_version", "package_version", "source_language", "target_language", "sizes"}
# What an interrupted write of a cache or of moses.ini leaves, in this release's spelling and the earlier ones.
_UNFINISHED = re.compile(r"model/\.?(?:[^/]+\.mmap\.[0-9a-f]+|moses\.ini(?:\.[0-9a-f]+)?)\.part")

# Early manifests of engines have no list of files. These are the names that those releases wrote.
_EARLY_MODEL = re.compile(r"model/(?:moses\.ini|(?:lm\.arpa|phrase-table\.gz|reordering-table\.gz)(?:\.mmap)?)")
_EARLY_MOSES = re.compile(
    r"model/(?:lm\.binary|phrase-table\.minphr|reordering-table\.minlexr)"
    r"|logs/(?:fast_align-\w+|atools|lmplz-\w+|train-model|build_binary|process\w+TableMin|mert-moses)\.log"
)


def own_files(folder: Path, manifest_name: str) -> list[str]:
    """List the files that training wrote into the folder, the manifest first. A foreign manifest gives none."""
    manifest = _read_manifest(folder / manifest_name)
    if manifest is None:
        return []
    present = files_in(folder)
    own = {*manifest["sizes"], *manifest.get("files", ())}
    if manifest_name == engine_folder.MANIFEST:
        own.update(filter(_UNFINISHED.fullmatch, present))
        if "files" not in manifest:
            own.update(_early_engine_files(folder, manifest, present))
        evaluation = evaluation_files(manifest["source_language"], manifest["target_language"])
        if set(evaluation) <= set(present):
            own.update(evaluation)
    return [manifest_name, *(name for name in present if name in own and name != manifest_name)]


def evaluation_files(source_language: str, target_language: str) -> list[str]:
    names = f"source.{source_language}", f"reference.{target_language}", f"hypothesis.{target_language}", "scores.json"
    return [f"{EVALUATION}/{name}" for name in names]


def remove_files(folder: Path, names: list[str]) -> None:
    """Remove the files in reverse order, so that after an interruption the manifest still lists what is left."""
    for name in reversed(names):
        (folder / name).unlink(missing_ok=True)
    remove_emptied_folders(folder, names)


def remove_emptied_folders(folder: Path, names: Iterable[str]) -> None:
    """Remove the folders below `folder` that held these files and are now empty."""
    parents = {parent for name in names for parent in PurePosixPath(name).parents if parent.parts}
    for parent in sorted(parents, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()


def _early_engine_files(folder: Path, manifest: dict[str, Any], present: list[str]) -> list[str]:
    names = list(filter(_EARLY_MODEL.fullmatch, present))
    if manifest.get("options", {}).get("backend") == "moses":
        names += filter(_EARLY_MOSES.fullmatch, present)
    placement = engine_folder.PLACEMENT
    return names + [f"{placement}/{name}" for name in own_files(folder / placement, model.MANIFEST)]


def _read_manifest(path: Path) -> dict[str, Any] | None:
    try:
        manifest = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    is_ours = isinstance(manifest, dict) and manifest.keys() >= _MANIFEST_KEYS and isinstance(manifest["sizes"], dict)
    return manifest if is_ours else None
