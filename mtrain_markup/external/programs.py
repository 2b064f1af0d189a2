"""Finding the external programs."""

import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mtrain_markup import system
from mtrain_markup.errors import EngineError


class Toolkit(NamedTuple):
    name: str
    variable: str
    folders: tuple[str, ...]  # where its programs lie, below the folder that the variable names
    website: str


MOSES = Toolkit("Moses", "MOSES_HOME", ("bin", "scripts/training", "."), "https://github.com/moses-smt/mosesdecoder")
FAST_ALIGN = Toolkit("fast_align", "FASTALIGN_HOME", (".", "build", "bin"), "https://github.com/clab/fast_align")

DECODING = ("moses",)
ALIGNING = ("fast_align", "atools")
COMPACTING = ("processPhraseTableMin", "processLexicalTableMin")  # built only with cmph
SCRIPTS = ("train-model.perl", "filter-model-given-input.pl", "mert-moses.pl")
# train-model.perl runs these from its own checkout, and may not notice that one is absent.
_TABLE_BUILDERS = ("extract", "score", "consolidate", "lexical-reordering-score")
# mert-moses.pl wants all of these in one folder, even those that it does not use.
_OPTIMIZERS = ("mert", "extractor", "evaluator", "pro", "kbmira")
TRAINING = (*DECODING, *ALIGNING, "lmplz", "build_binary", *SCRIPTS, *_TABLE_BUILDERS, *_OPTIMIZERS)


def toolkit_of(program: str) -> Toolkit:
    return FAST_ALIGN if program in ALIGNING else MOSES


def _can_run(toolkit: Toolkit) -> bool:
    """Tell whether the toolkit runs on this system. Moses's scripts need a POSIX shell and symbolic links."""
    return not (toolkit is MOSES and system.IS_WINDOWS)


def find(program: str) -> Path | None:
    """Find a program's absolute path: below its toolkit's home, else near its companions, else on PATH."""
    toolkit = toolkit_of(program)
    if not _can_run(toolkit):
        return None
    if program in _TABLE_BUILDERS:
        return _in_checkout_of(find("train-model.perl"), 2, program, ["bin"])
    if (home := os.environ.get(toolkit.variable)) and (found := _below(Path(home), toolkit.folders, program)):
        return found
    if toolkit is MOSES and program != "moses":
        # Before PATH, where another package may have an "extractor" or a "pro".
        found = _in_checkout_of(find("moses"), 1, program, toolkit.folders)
        if found:
            return found
    on_path = shutil.which(program)
    return Path(on_path).absolute() if on_path else None


def _in_checkout_of(companion: Path | None, depth: int, program: str, folders: Iterable[str]) -> Path | None:
    return _below(companion.resolve().parent.joinpath(*[".."] * depth), folders, program) if companion else None


def _below(home: Path, folders: Iterable[str], program: str) -> Path | None:
    candidates = (home.expanduser().resolve() / folder / program for folder in folders)
    return next((path for path in candidates if path.is_file() and os.access(path, os.X_OK)), None)


def missing(programs: Iterable[str]) -> list[str]:
    return [program for program in programs if find(program) is None]


def require(programs: Sequence[str], purpose: str, alternative: str) -> Mapping[str, Path]:
    """Return the programs' paths, or raise one error about all that are absent."""
    found = {program: path for program in programs if (path := find(program))}
    if absent := [program for program in programs if program not in found]:
        remedies = " ".join(map(remedy, dict.fromkeys(map(toolkit_of, absent))))
        raise EngineError(
            f"{purpose} needs programs that were not found: {', '.join(absent)}. {remedies} "
            f"Or {alternative}. 'mtrain-markup doctor' lists what was found."
        )
    return found


def remedy(toolkit: Toolkit) -> str:
    if not _can_run(toolkit):
        return f"{toolkit.name} does not run on Windows. Use it on Linux or macOS, or under WSL."
    if home := os.environ.get(toolkit.variable):
        fault = "holds no complete build of" if Path(home).expanduser().is_dir() else "is no folder; point it at"
        return f"{toolkit.variable} is {home}, which {fault} {toolkit.name} ({toolkit.website})."
    return f"Set {toolkit.variable} to a build of {toolkit.name} ({toolkit.website}), or put its programs on PATH."
