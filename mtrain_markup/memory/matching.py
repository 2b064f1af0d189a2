"""Looking a source up in several memories."""

import tempfile
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path

from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import NearMatch, Result
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.memory.adapting import ADAPTED, Adapter, is_alike
from mtrain_markup.memory.numbers import UnfitError
from mtrain_markup.memory.outline import Outline
from mtrain_markup.memory.store import Store
from mtrain_markup.memory.stored_pair import StoredPair, notation_of, reader
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.methods import FALLBACK_METHOD
from mtrain_markup.placement.model import PlacementModel
from mtrain_markup.placement.placer import Placer

LEAST_SIMILARITY = 0.75
MOST_NEAR_MATCHES = 3

_MOST_TO_ALIGN_ON = 5000  # pairs of each memory


class Memory:
    """`stores` are in the order in which they win. `open_placer` gives the engine's, if it has a model."""

    def __init__(
        self, stores: Sequence[Store], languages: tuple[str, str], open_placer: Callable[[], Placer] | None = None
    ) -> None:
        self._stores, self._languages, self._open_placer = stores, languages, open_placer
        self._placer: Placer | None = None
        self._loading = threading.Lock()

    @property
    def is_empty(self) -> bool:
        """For now: `remember` may write a store at any time."""
        return not any(store.exists for store in self._stores)

    def match(
        self, source: Segment, protection: Protection, syntaxes: Collection[str] = (), *, is_xml: bool = False
    ) -> Result | None:
        """The approved translation, with this source's tags, placeholders and numbers."""
        new, notation = Outline(source), {*syntaxes, *notation_of(source)}
        for pair, old in self._candidates(new, notation):
            read = reader(notation.union(pair.notation.split()))
            try:
                return Adapter(self._languages, protection, read, self._place, is_xml).adapted(
                    old, read(pair.target), new
                )
            except UnfitError:
                continue
        return None

    def near_matches(self, source: Segment) -> list[NearMatch]:
        """The best first."""
        words, found = Outline(source).words, dict[str, NearMatch]()
        for rank, store in enumerate(self._stores):
            for similarity, pair in store.near(words, LEAST_SIMILARITY, MOST_NEAR_MATCHES):
                score = min(int(100 * similarity + 1e-9), ADAPTED - 1)
                newer = (each for other in self._stores[:rank] for each in other.with_source(pair.source))
                source_text, target_text, notation, _ = next(newer, pair)
                read = reader(notation.split())
                found[source_text] = NearMatch(source_text, target_text, score, (read(source_text), read(target_text)))
        return sorted(found.values(), key=lambda match: -match.score)[:MOST_NEAR_MATCHES]

    def close(self) -> None:
        for store in self._stores:
            store.close()

    def _candidates(self, new: Outline, notation: set[str]) -> Iterator[tuple[StoredPair, Outline]]:
        """The newest of those that are alike comes first; of one run's, the one with this very source."""
        written, seen, unlike = new.segment.render(), set(), []
        for store in self._stores:
            pairs = [*store.with_source(written), *store.with_outline(new.text)]
            for pair in sorted(pairs, key=lambda pair: -pair.run):
                if pair.source in seen:  # a newer translation has replaced it
                    continue
                seen.add(pair.source)
                if pair.source == written:
                    yield pair, new
                    continue
                old = Outline(reader(notation.union(pair.notation.split()))(pair.source))
                if old.text != new.text or len(old.slots) != len(new.slots) or not _has_words(new):
                    continue
                if is_alike(old, new):
                    yield pair, old
                else:
                    unlike.append((pair, old))
        yield from sorted(unlike, key=lambda candidate: _count_changed_slots(candidate[1], new))

    def _place(self, pairs: Sequence[Pair], others: Sequence[Pair]) -> Iterable[Result]:
        with self._loading:
            if not self._placer:
                self._placer = self._open_placer() if self._open_placer else Placer(self._learned_model())
        return self._placer.place_all(pairs, Handling(), others)

    def _learned_model(self) -> PlacementModel:
        """For an engine that has none: how the memory's own words align."""
        from mtrain_markup.placement.training.trainer import Trainer  # slow to import
        from mtrain_markup.progress import SILENT

        pairs = []
        for store in self._stores:
            for pair in store.newest(_MOST_TO_ALIGN_ON):
                read = reader(pair.notation.split())
                pairs.append((read(pair.source).without_tags(), read(pair.target).without_tags()))
        with tempfile.TemporaryDirectory() as folder:
            trainer = Trainer(self._languages, 1, 1, SILENT)
            return trainer.train(lambda: pairs, len(pairs), FALLBACK_METHOD, Path(folder)).model


def _has_words(outline: Outline) -> bool:
    """A lone number or placeholder says nothing about what it is."""
    return any(map(str.isalpha, outline.text))


def _count_changed_slots(old: Outline, new: Outline) -> int:
    return sum(ours.written != theirs.written for ours, theirs in zip(old.slots, new.slots, strict=True))
