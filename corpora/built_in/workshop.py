"""The folder in which the recipe keeps what it has worked out, so that a stopped run goes on where it was."""

import pickle
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from corpora.built_in import general, word_vectors
from corpora.built_in.jobs import Lexicons
from corpora.built_in.lexicons import Share, Slots, align, blend, count_links, merge, model_lexicon
from corpora.built_in.sources import KINDS, MAIN_LANGUAGES, Source, sources_in
from corpora.built_in.texts import Row, read_source
from mtrain_markup.alignment.word_counts import WordCounts

T = TypeVar("T")

_OF_TEXT, _OF_COURSES, _OF_DICTIONARY = Share(1, 0.45, 0.5), Share(1, 0.2, 0.3), Share(1, 0.05, 0)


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
        unfinished = path.with_name(f"{name}.partial")
        unfinished.write_bytes(pickle.dumps(made))
        unfinished.replace(path)
        return made

    def rows(self, source: Source, language: str) -> list[Row]:
        usr = self.folder / "usr"
        return self.kept(f"rows.{source.name}.{language}", lambda: read_source(usr, source, language, self.left_out))

    def lexicon(self, language: str, kinds: Iterable[str]) -> WordCounts:
        return merge([self._links(language, kind) for kind in kinds])

    def whole_lexicon(self, language: str) -> WordCounts:
        """The words of software, and general vocabulary."""
        return blend([(self.lexicon(language, KINDS), _OF_TEXT), *self._general_parts(language)])

    def general_lexicon(self, language: str) -> WordCounts:
        """It has seen none of the manuals."""
        return blend(list(self._general_parts(language)))

    def _general_parts(self, language: str) -> Iterator[tuple[WordCounts, Share]]:
        for name, read, share in (
            ("general-prose", partial(general.prose, self.folder), _OF_TEXT),
            ("courses", partial(general.courses, self.folder), _OF_COURSES),
            ("words", partial(general.words, self.folder), _OF_DICTIONARY),
            ("vectors", word_vectors.neighbours, _OF_DICTIONARY),
        ):
            if len(slots := self.kept(f"links.{name}.{language}", lambda read=read: align(read(language)))):
                yield merge([slots]), share

    def lexicons_for(self, source: Source, language: str) -> Lexicons:
        """None of them has seen the source's kind of text, as none will have seen a user's."""
        kinds = [kind for kind in KINDS if kind != source.kind]
        counts, model = self.lexicon(language, kinds), None
        if language in MAIN_LANGUAGES:
            model = self.kept(f"model.{kinds[0]}.{language}", lambda: model_lexicon(self._of_kind(kinds[0], language)))
        return Lexicons((counts.table(), counts.reversed().table()), model)

    def _links(self, language: str, kind: str) -> Slots:
        return self.kept(f"links.{kind}.{language}", lambda: count_links(self._of_kind(kind, language)))

    def _of_kind(self, kind: str, language: str) -> list[Row]:
        return [row for source in sources_in(language) if source.kind == kind for row in self.rows(source, language)]
