"""Parallel text for training and testing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Segment

Pair = tuple[Segment, Segment]


@dataclass(frozen=True)
class Corpus:
    """Pairs that were checked and counted, and that can be streamed any number of times."""

    files: tuple[Path, ...]
    size: int
    pairs: Callable[[], Iterator[Pair]]


def open_corpus(location: Path, source_language: str, target_language: str, encoding: str = "utf-8") -> Corpus:
    """`location` is a prefix: `train` stands for `train.de` and `train.en`."""
    files = tuple(Path(f"{location}.{language}") for language in (source_language, target_language))
    for path in files:
        if not path.is_file():
            raise InputError(
                f"There is no file {path}. A corpus is named by its prefix: "
                f"'train' for train.{source_language} and train.{target_language}."
            )
    sizes = [sum(1 for _ in read_lines(path, encoding)) for path in files]
    if sizes[0] != sizes[1]:
        raise InputError(
            f"{files[0]} has {sizes[0]} lines, but {files[1]} has {sizes[1]}. "
            "Each line must be the translation of the same line in the other file."
        )
    if not sizes[0]:
        raise InputError(f"{files[0]} and {files[1]} are empty.")

    def pairs() -> Iterator[Pair]:
        for source, target in zip(*(read_lines(path, encoding) for path in files), strict=True):
            yield parse(source), parse(target)

    return Corpus(files, sizes[0], pairs)
