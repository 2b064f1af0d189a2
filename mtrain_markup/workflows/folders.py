"""Which file goes where, when several files or a folder are translated into a folder."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mtrain_markup.errors import ChangedOutputError, InputError
from mtrain_markup.formats.documents import refuse_unless_lines
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.source_folder import SourceFolder
from mtrain_markup.formats.table import format_of, output_name
from mtrain_markup.progress import Progress
from mtrain_markup.project.files import FilePair, Snapshot
from mtrain_markup.project.project_file import pair_for
from mtrain_markup.workflows.document_work import DocumentSummary
from mtrain_markup.workflows.documents import translate_input, translate_pairs
from mtrain_markup.workflows.sync import SyncChoices

if TYPE_CHECKING:  # slow to import
    from mtrain_markup.workflows.translate import Translator

logger = logging.getLogger(__name__)


def destinations(
    inputs: Sequence[Path], folder: Path, source_language: str, stated_format: str | None
) -> dict[Path, Path]:
    """For each file, its place in the folder. It keeps its path below a folder, and its format gives its name."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, but several inputs need a folder. Give -o the name of one.")
    origins: dict[Path, Path] = {}
    for given in inputs:
        if not given.exists():
            raise InputError(f"Cannot read {given}: No such file or directory.")
        for file in SourceFolder(given, folder, source_language, stated_format).files() if given.is_dir() else [given]:
            output = output_name(folder / (file.relative_to(given) if given.is_dir() else file.name), None)
            if not origins.setdefault(output, file).samefile(file):
                raise InputError(
                    f"Both {origins[output]} and {file} would be written to {output}. "
                    "Give a folder that holds both, or translate them one at a time."
                )
    return {file: output for output, file in origins.items()}


def translate_files(
    translator: "Translator",
    files: Mapping[Path, Path],
    stated_format: str | None,
    choices: SyncChoices,
    progress: Progress,
    folders: Sequence[tuple[Path, Path]] = (),
) -> dict[Path, DocumentSummary | InputError]:
    """Translates each source to its destination. A refused file does not stop the others.

    `folders` are those that were given whole, each with its output, which also gets the pictures of its pages.
    """
    outcomes, pairs = dict[Path, DocumentSummary | InputError](), dict[Path, FilePair]()
    for path, output in files.items():
        logger.info("%s -> %s", path, output)
        try:
            source = Input(path, stated_format=stated_format)
            if format_of(source):
                pairs[path] = replace(
                    pair_for(Snapshot.of(source), output, translator.target_language),
                    folders=next((roots for roots in folders if roots[0] in path.parents), None),
                )
                continue
            refuse_unless_lines(source, may_be_named_xml=False)
            if not choices.overwrite and output.is_file() and output.stat().st_size:
                raise ChangedOutputError(
                    f"{output} exists and cannot be updated, so it is left. --overwrite replaces it."
                )
            output.parent.mkdir(parents=True, exist_ok=True)
            outcomes[path] = translate_input(translator, source, output, choices, progress)
        except InputError as refusal:
            outcomes[path] = refusal
    done = translate_pairs(translator, list(pairs.values()), choices, progress)
    outcomes |= {path: done[pair].error or done[pair].summary() for path, pair in pairs.items()}
    return {path: outcomes[path] for path in files}
