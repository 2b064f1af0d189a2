"""Which file goes where, when several files or a folder are translated into a folder."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.locating import is_translation
from mtrain_markup.formats.table import LINES, LINES_SUFFIX, SUFFIXES, format_of, output_name
from mtrain_markup.formats.unread import suffix_of
from mtrain_markup.system import real_path

logger = logging.getLogger(__name__)

_MOST_NAMED = 3


def destinations(
    inputs: Sequence[Path], folder: Path, source_language: str, stated_format: str | None
) -> dict[Path, Path]:
    """For each file, its place in the folder. It keeps its name, and below a folder its path. A POT becomes a PO."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, but several inputs need a folder. Give -o the name of one.")
    origins: dict[Path, Path] = {}
    for given in inputs:
        if not given.exists():
            raise InputError(f"Cannot read {given}: No such file or directory.")
        for file in _files_in(given, folder, source_language, stated_format) if given.is_dir() else [given]:
            output = folder / (file.relative_to(given) if given.is_dir() else file.name)
            output = output_name(output, None)
            if not origins.setdefault(output, file).samefile(file):
                raise InputError(
                    f"Both {origins[output]} and {file} would be written to {output}. "
                    "Give a folder that holds both, or translate them one at a time."
                )
    return {file: output for output, file in origins.items()}


def _files_in(folder: Path, output: Path, source_language: str, stated_format: str | None) -> list[Path]:
    files, passed_over = [], dict[str, list[Path]]()
    for file in _visible_files(folder, real_path(output)):
        if objection := _objection(file, source_language, stated_format):
            passed_over.setdefault(objection, []).append(file)
        else:
            files.append(file)
    for objection, others in passed_over.items():
        names = ", ".join(str(each.relative_to(folder)) for each in others[:_MOST_NAMED])
        more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
        logger.info("%s: passed over %s%s, %s.", folder, names, more, objection)
    if not files:
        raise InputError(f"{folder} holds no file to translate. Those are named {', '.join(SUFFIXES)}.")
    return files


def _visible_files(folder: Path, output: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or real_path(path) == output:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _visible_files(path, output)


def _objection(file: Path, source_language: str, stated_format: str | None) -> str | None:
    """In a folder, a stated format chooses the files."""
    suffix = suffix_of(file)
    found = format_of(Input(file)) if suffix in SUFFIXES else None
    if stated_format and stated_format != (found.name.lower() if found else LINES):
        return "of another format than --format says"
    if not (found or suffix == LINES_SUFFIX or stated_format):
        return "of no format that is translated"
    if found and found.is_monolingual and is_translation(file, source_language):
        return "named for another language"
    if found and not found.has_text(Input(file)):
        return "without strings to translate"
    return None
