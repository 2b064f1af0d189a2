"""What an engine folder holds. docs/reference/engine-folder.md describes it for users."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, get_args

from mtrain_markup import system
from mtrain_markup.engines.phrase_based.backends import check_backend
from mtrain_markup.engines.phrase_based.strategies import DEFAULT_STRATEGY, strategy_named
from mtrain_markup.engines.phrase_based.strategies.learned import LearnedReinsertion
from mtrain_markup.errors import EngineError, InputError
from mtrain_markup.manifests import blaming, check_folder, describe_files, files_in
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.version import __version__

FORMAT_VERSION = 2
MANIFEST = "engine.json"
MODEL = "model"
PLACEMENT = "placement"
MEMORY = "memory.sqlite"
REMEMBERED = "remembered.sqlite"  # Training does not write this one, so it outlasts `train --force`.
MEMORIES = (REMEMBERED, MEMORY)  # in the order in which they win
SOURCE_CASINGS = "casing/source.txt"
SOURCE_COUNTS = "casing/source-counts.txt"
TARGET_CASINGS = "casing/target.txt"
RECASING_MODEL = "casing/recaser.arpa"

_REMEDY = "Copy or train the engine again."

Casing = Literal["truecasing", "recasing", "selfcasing"]


@dataclass(frozen=True)
class EngineOptions:
    """Holds every choice that shapes an engine. Impossible ones are refused on construction."""

    source_language: str
    target_language: str
    strategy: str = DEFAULT_STRATEGY
    backend: str = "embedded"
    casing: Casing = "truecasing"
    split_compounds: bool = True
    order: int = 5
    min_tokens: int = 1
    max_tokens: int = 80
    force_masks: bool = False
    patterns: Mapping[str, str] = field(default_factory=dict)
    copy_elements: tuple[str, ...] = ()
    syntaxes: tuple[str, ...] = ()  # format 1 did not record them
    compact_only: bool = False
    seed: int = 1
    standard_codes: bool = True  # whether `deu` is tokenized as `de`; not so where a manifest lacks this

    def __post_init__(self) -> None:
        strategy_named(self.strategy)
        check_backend(self.backend)
        Protection(self.patterns, self.copy_elements)
        check_syntaxes(self.syntaxes)
        if self.source_language.lower() == self.target_language.lower():
            raise InputError(f"The source and the target language are both '{self.source_language}'.")
        if self.casing not in get_args(Casing):
            raise InputError(f"There is no casing '{self.casing}'. Choose one of: {', '.join(get_args(Casing))}.")
        if not 2 <= self.order <= 6:
            raise InputError(f"The language model's order must be from 2 to 6, not {self.order}.")
        if not 0 <= self.min_tokens <= self.max_tokens or self.max_tokens < 1:
            raise InputError(f"No sentence has from {self.min_tokens} to {self.max_tokens} tokens.")
        if self.compact_only and self.backend != "moses":
            raise InputError("Only Moses reads compact tables, so --compact-only needs --backend moses.")
        if self.seed < 0:
            raise InputError(f"The seed must not be negative, as {self.seed} is.")


def has_placement_model(strategy: str) -> bool:
    return strategy == LearnedReinsertion.name


def write_manifest(folder: Path, options: EngineOptions, corpus_counts: Mapping[str, Any]) -> None:
    """Write engine.json. Call this last, since a folder without a manifest counts as unfinished."""
    settings = asdict(options)
    names = [name for name in files_in(folder) if name != MANIFEST]
    manifest = {
        "format_version": FORMAT_VERSION,
        "package_version": __version__,
        **{key: settings.pop(key) for key in ("source_language", "target_language", "seed")},
        "options": settings,
        "corpus": corpus_counts,
        "files": names,
        # The decoder and the placement model check their own files.
        **describe_files(folder, (name for name in names if name.startswith("casing/"))),
    }
    system.write_file(folder / MANIFEST, json.dumps(manifest, indent=2, ensure_ascii=False).encode() + b"\n")


def read_manifest(folder: Path) -> EngineOptions:
    path = folder / MANIFEST
    if not folder.is_dir():
        raise InputError(f"There is no engine folder {folder}. Make one with 'mtrain-markup train'.")
    if not path.is_file():
        raise InputError(f"{folder} has no {MANIFEST}: it is not an engine, or its training did not finish.")
    with blaming(path, _REMEDY):
        manifest = json.loads(path.read_bytes())
        check_folder(folder, manifest, FORMAT_VERSION, _REMEDY)
        ini = folder / MODEL / "moses.ini"  # it may be edited, so its size says nothing
        if ini.is_file() and not ini.read_bytes().endswith(b"\n"):
            raise EngineError(f"{ini} is truncated: its last line has no line feed. {_REMEDY}")
        found = manifest | manifest["options"]
        found |= {"copy_elements": tuple(found["copy_elements"]), "syntaxes": tuple(found.get("syntaxes", ()))}
        found.setdefault("standard_codes", False)
        return EngineOptions(**{each.name: found[each.name] for each in fields(EngineOptions) if each.name in found})
