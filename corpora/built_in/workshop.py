"""The folder in which the recipe keeps what it has worked out, so that a stopped run goes on where it was."""

import pickle
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from corpora.built_in.lexicons import Slots, count_links, merge
from corpora.built_in.sources import SOURCES, Source
from corpora.built_in.texts import Row, read_source
from mtrain_markup.alignment.word_counts import WordCounts

T = TypeVar("T")


@dataclass(frozen=True)
class Workshop:
    """`folder` holds the unpacked packages' usr. No page with one of the `left_out` English texts is read."""

    folder: Path
    left_out: Container[str]

    def kept(self, name: str, make: Callable[[], T]) -> T:
        path = self.folder / "kept" / name
        if path.exists():
            return pickle.loads(path.read_bytes())
        made = make()
        path.parent.mkdir(exist_ok=True)
        partial = path.with_name(f"{name}.partial")
        partial.write_bytes(pickle.dumps(made))
        partial.replace(path)
        return made

    def rows(self, source: Source, language: str) -> list[Row]:
        usr = self.folder / "usr"
        return self.kept(f"rows.{source.name}.{language}", lambda: read_source(usr, source, language, self.left_out))

    def lexicon(self, language: str, kinds: Iterable[str]) -> WordCounts:
        return merge([self._links(language, kind) for kind in kinds])

    def _links(self, language: str, kind: str) -> Slots:
        def count() -> Slots:
            return count_links([row for each in SOURCES if each.kind == kind for row in self.rows(each, language)])

        return self.kept(f"links.{kind}.{language}", count)
