"""The moses.ini and working directory with which a user's model gives the output that we read."""

import glob
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mtrain_markup.engines.phrase_based.moses_formats.ini import Feature, MosesIni
from mtrain_markup.errors import EngineError
from mtrain_markup.external import programs

# Sections that redirect the input, write files, or change the shape of an output line.
_OVERRULED = (
    *("input-file", "xml-", "threads", "verbose", "show-weights", "server", "daemon", "time-out"),
    *("n-best-", "lattice-samples", "alignment-output-file", "report-", "print-", "recover-input-path"),
    *("output-search-graph", "output-word-graph", "output-hypo-score", "output-unknowns"),
    *("translation-details", "translation-all-details", "mark-unknown"),
    *("minimum-bayes-risk", "lminimum-bayes-risk", "consensus-decoding"),
)
_REQUIRED = {"search-algorithm": ("0", "1"), "inputtype": ("0",), "input-factors": ("0",)}


def for_streaming(ini: MosesIni) -> MosesIni:
    for name, allowed in _REQUIRED.items():
        if (value := " ".join(ini.settings.get(name, allowed[:1]))) not in allowed:
            raise EngineError(
                f"{ini.path} has {name} {value}. Placing tags takes a phrase-based system that reads plain words."
            )
    settings = {name: lines for name, lines in ini.settings.items() if not name.startswith(_OVERRULED)}
    features = ini.features
    if programs.missing(programs.COMPACTING):
        features = tuple(_over_text_table(feature, working_directory(ini)) for feature in features)
    return replace(ini, settings=settings, features=features)


def working_directory(ini: MosesIni) -> Path:
    """Choose where Moses runs: in the ini's folder, unless the models are found only from the current one."""
    folders = [folder.absolute() for folder in ini.model_folders()]
    for folder in folders:
        if all(_files(folder, path) for path in _model_paths(ini)):
            return folder
    absent = next(path for path in _model_paths(ini) if not _files(folders[0], path))
    raise EngineError(f"{ini.path}: cannot find the model {absent}, beside the ini or in the working directory.")


def model_megabytes(ini: MosesIni) -> float:
    folder = working_directory(ini)
    return sum(file.stat().st_size for path in _model_paths(ini) for file in _files(folder, path)) / 1e6


def _model_paths(ini: MosesIni) -> Iterator[str]:
    return (feature.arguments["path"] for feature in ini.features if feature.arguments.get("path"))


def _files(folder: Path, path: str) -> list[Path]:
    """List the files that a model's path can mean, since Moses adds a suffix to some paths."""
    stem = folder / path
    return [file for file in (stem, *stem.parent.glob(f"{glob.escape(stem.name)}.*")) if file.exists()]


def _over_text_table(feature: Feature, folder: Path) -> Feature:
    """Point a feature at the text table beside its compact one, for a Moses without cmph."""
    text = feature.arguments.get("path", "").removesuffix(".minphr") + ".gz"
    if feature.kind != "PhraseDictionaryCompact" or not (folder / text).is_file():
        return feature
    return Feature("PhraseDictionaryMemory", feature.name, {**feature.arguments, "name": feature.name, "path": text})
