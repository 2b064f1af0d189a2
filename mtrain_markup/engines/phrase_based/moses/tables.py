"""Phrase and reordering tables from train-model.perl, which mostly exits with 0 after failing."""

import gzip
import math
import re
import shutil
import zlib
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from mtrain_markup.alignment.fast_align import alignment_fault
from mtrain_markup.engines.phrase_based.base import CorpusFiles
from mtrain_markup.engines.phrase_based.moses_formats.ini import PHRASE_TABLE, REORDERING_TABLE
from mtrain_markup.engines.phrase_based.moses_formats.input import split_words
from mtrain_markup.errors import EngineError
from mtrain_markup.external.plain_paths import fresh_folder
from mtrain_markup.external.steps import Step

_HEURISTIC = "grow-diag-final-and"
_REORDERING = "msd-bidirectional-fe"
_RESERVED = re.compile(r"[<>|\[\]]")
# Signs that a part of the pipeline lost data while the script went on. A crash alone is none: with shared
# libraries, the programs abort after finishing. One that costs data leaves gzip a cut file, or unequal tables.
_LOSS = re.compile(r"^(?:ERROR|WARNING: sentence|(?:g?sort|g?split|gzip|pigz|sh): )|No space left on device")


def read_pairs(corpus: CorpusFiles) -> Iterator[tuple[list[str], list[str]]]:
    with (
        corpus.source.open(encoding="utf-8", newline="\n") as sources,
        corpus.target.open(encoding="utf-8", newline="\n") as targets,
    ):
        for source, target in zip_longest(sources, targets):
            if source is None or target is None:
                raise EngineError(f"{corpus.source} and {corpus.target} differ in their number of lines")
            yield split_words(source), split_words(target)


def build_tables(
    script: Path, step: Step, corpus: CorpusFiles, alignment: Path, model: Path, work: Path, threads: int, sort_mb: int
) -> int:
    """Write both tables into the model folder, and return their number of phrase pairs."""
    lengths = list(_checked_lengths(corpus))
    if fault := alignment_fault(alignment, lengths):
        raise EngineError(f"{step.title} failed: {alignment} {fault}.")
    cores = min(threads, math.isqrt(len(lengths)))  # with more, the script may deal one of them no lines
    with fresh_folder(work) as root:
        built = root / "model"
        built.mkdir()
        (root / "corpus.f").symlink_to(corpus.source.resolve())
        (root / "corpus.e").symlink_to(corpus.target.resolve())
        (built / f"aligned.{_HEURISTIC}").symlink_to(alignment.resolve())
        command: list[str | Path] = [script, "-root-dir", root, "-corpus", root / "corpus", "-f", "f", "-e", "e"]
        command += ["-alignment", _HEURISTIC, "-reordering", _REORDERING, "-first-step", "4", "-last-step", "7"]
        command += ["-cores", str(cores), "-sort-buffer-size", f"{sort_mb}M"]
        step.run(command, root)
        if loss := next(filter(_LOSS.search, step.messages()), None):
            raise step.failure(f"a part of {script.name} failed", loss)
        tables = {
            PHRASE_TABLE: built / "phrase-table.gz",
            REORDERING_TABLE: built / f"reordering-table.wbe-{_REORDERING}.gz",
        }
        phrases, orientations = (_count_entries(table, step) for table in tables.values())
        if phrases != orientations:
            raise step.failure(f"the phrase table has {phrases} entries, but the reordering table {orientations}")
        model.mkdir(parents=True, exist_ok=True)
        for name, table in tables.items():
            shutil.move(table, model / name)
    shutil.rmtree(work)
    return phrases


def _checked_lengths(corpus: CorpusFiles) -> Iterator[tuple[int, int]]:
    for number, pair in enumerate(read_pairs(corpus), 1):
        for path, words in zip((corpus.source, corpus.target), pair, strict=True):
            if reserved := _RESERVED.search("".join(words)):
                raise EngineError(f"{path}, line {number}: Moses would lose this pair over its bare {reserved[0]}")
        yield len(pair[0]), len(pair[1])


def _count_entries(table: Path, step: Step) -> int:
    try:
        with gzip.open(table) as file:
            entries = sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))
    except FileNotFoundError:
        raise step.failure(f"{table.name} was not written") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise step.failure(f"{table.name} is truncated") from None
    if not entries:
        raise step.failure(f"{table.name} is empty")
    return entries
