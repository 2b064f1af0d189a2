"""Looking a source up in several memories."""

import contextvars
import tempfile
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.markup.checking.kinds import problem, quoted
from mtrain_markup.markup.context import Context
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import NearMatch, Problem
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.memory.adaptation import ADAPTED, Adapter
from mtrain_markup.memory.numbers import UnfitError
from mtrain_markup.memory.outline import Outline
from mtrain_markup.memory.store import Store
from mtrain_markup.memory.stored_pair import StoredPair, notation_of, reader
from mtrain_markup.memory.successors import is_alike
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.methods import FALLBACK_METHOD
from mtrain_markup.placement.model import PlacementModel
from mtrain_markup.placement.placer import FEWEST_TO_ALIGN, Placer
from mtrain_markup.text.characters import composed

LEAST_SIMILARITY = 0.75
MOST_NEAR_MATCHES = 3

_MOST_TO_ALIGN_ON = 5000  # pairs of each memory


class _StoredTranslation(NamedTuple):
    """A store's translation of a source. `rival` is another one, if no context has decided between them."""

    pair: StoredPair
    rival: str
    store: Store


class _MatchCandidate(NamedTuple):
    """A stored translation, with the outlines of its own source and of the new one."""

    choice: _StoredTranslation
    old: Outline
    new: Outline


class Memory:
    """Several stores, in the order in which they win. `open_placer` gives the engine's placer, if it has a model."""

    def __init__(
        self, stores: Sequence[Store], languages: tuple[str, str], open_placer: Callable[[], Placer] | None = None
    ) -> None:
        self._stores, self._languages, self._open_placer = stores, languages, open_placer
        self._placer: Placer | None = None
        self._loading = threading.Lock()

    @property
    def is_empty(self) -> bool:
        """Whether no store has pairs yet. `remember` may write one at any time."""
        return not any(store.exists for store in self._stores)

    def preceded_by(self, store: Store) -> "Memory":
        """A memory in which one more store wins over these. It need not be closed."""
        return Memory([store, *self._stores], self._languages, self._shared_placer)

    def match(
        self, source: Segment, context: Context, protection: Protection, syntaxes: Collection[str], *, is_xml: bool
    ) -> Target | None:
        """The approved translation, with this source's tags, placeholders and numbers."""
        outline, notation = Outline(source), {*syntaxes, *notation_of(source)}
        for choice, old, new in self._candidates(outline, context.name, notation):
            pair = choice.pair
            read = reader(notation.union(pair.notation.split()))
            adapter = Adapter(self._languages, protection, read, self.place, is_xml)
            is_own_form = (
                context.is_plural_form and old is new and composed(pair.context) == composed(context.name) != ""
            )
            try:
                result = adapter.adapted(old, read(pair.target), new, is_approved_form=is_own_form)
            except UnfitError:
                continue
            doubts = self._rivals(choice, old, context.name)
            return replace(result, problems=(*result.problems, *doubts))
        return None

    def near_matches(self, source: Segment) -> list[NearMatch]:
        """The approved pairs whose sources are most like this one, the best first."""
        words, found = Outline(source).words, dict[str, NearMatch]()
        for store in self._stores:
            for similarity, pair in store.near(words, LEAST_SIMILARITY, MOST_NEAR_MATCHES):
                score = min(int(100 * similarity + 1e-9), ADAPTED - 1)
                choices = (_chosen(each, pair.source, "") for each in self._stores)
                source_text, target_text, notation, *_ = next((each.pair for each in choices if each), pair)
                read = reader(notation.split())
                found[source_text] = NearMatch(source_text, target_text, score, (read(source_text), read(target_text)))
        return sorted(found.values(), key=lambda match: -match.score)[:MOST_NEAR_MATCHES]

    def close(self) -> None:
        for store in self._stores:
            store.close()

    def _rivals(self, choice: _StoredTranslation, source: Outline, context: str) -> Iterator[Problem]:
        """A warning for another translation that may be the right one: of another context, or of another memory."""
        if choice.rival:
            yield problem("ambiguous", f"in another context, the memory has {quoted(choice.rival)}")
        overruled = [store for store in self._stores[self._stores.index(choice.store) + 1 :] if not store.is_fallback]
        for store in overruled:
            others = (each.pair for each in _translations(store, source, context))
            own_source, own_target = _plain(choice.pair)
            other = next((pair for pair in others if _plain(pair)[0] == own_source), None)
            if other and _plain(other)[1] != own_target:
                yield problem("ambiguous", f"this is from {choice.store.name}; {store.name} has {quoted(other.target)}")
                return

    def _candidates(self, new: Outline, context: str, notation: set[str]) -> Iterator[_MatchCandidate]:
        """Sources that differ only in their codes come first, store by store, and then those with other values."""
        seen = set[str]()
        unlike, loose = list[_MatchCandidate](), list[_MatchCandidate]()
        for store in self._stores:
            choices = [each for each in _translations(store, new, context) if each.pair.source not in seen]
            seen.update(choice.pair.source for choice in choices)  # these replace those of the stores that follow
            for choice in choices:
                if _is_same(choice.pair.source, new.segment):
                    yield _MatchCandidate(choice, new, new)
                    continue
                old = Outline(reader(notation.union(choice.pair.notation.split()))(choice.pair.source))
                if not _has_words(new):
                    continue
                if old.text != new.text or len(old.slots) != len(new.slots):
                    loose += _without_tag_slots(choice, old, new)
                elif is_alike(old, new):
                    yield _MatchCandidate(choice, old, new)
                else:
                    unlike.append(_MatchCandidate(choice, old, new))
        yield from sorted(unlike, key=_count_changed_slots)
        yield from sorted(loose, key=_count_changed_slots)

    def place(self, pairs: Sequence[Pair], others: Sequence[Pair]) -> Iterable[Target]:
        return self._shared_placer().place_all(pairs, Handling(), others)

    def _shared_placer(self) -> Placer:
        with self._loading:
            if not self._placer:
                self._placer = self._open_placer() if self._open_placer else Placer(self._learned_model())
        return self._placer

    def _learned_model(self) -> PlacementModel | None:
        """A placement model of the memory's own pairs, or None if they are so few that the built-in one does better."""
        from mtrain_markup.placement.training.trainer import Trainer  # slow to import
        from mtrain_markup.progress import SILENT

        pairs = []
        for store in self._stores:
            for pair in store.newest(_MOST_TO_ALIGN_ON):
                read = reader(pair.notation.split())
                pairs.append((read(pair.source).without_tags(), read(pair.target).without_tags()))
        if len(pairs) < FEWEST_TO_ALIGN:
            return None
        with tempfile.TemporaryDirectory() as folder:
            trainer = Trainer(self._languages, 1, 1, SILENT)
            apart = contextvars.Context()  # from the run's outputs, whose writing may be postponed
            return apart.run(trainer.train, lambda: pairs, len(pairs), FALLBACK_METHOD, Path(folder)).model


def _translations(store: Store, source: Outline, context: str) -> list[_StoredTranslation]:
    """A store's translations of the sources with this outline, the newest first. In one run, the very source leads."""
    written = source.segment.render()
    sources = [composed(written), written, *(pair.source for pair in store.with_outline(source.key))]
    choices = [choice for each in dict.fromkeys(sources) if (choice := _chosen(store, each, context))]
    return sorted(choices, key=lambda choice: (-choice.pair.run, composed(choice.pair.source) != sources[0]))


def _is_same(stored: str, source: Segment) -> bool:
    """Whether a stored source is this one. Its accents may be composed otherwise, but not those of its markup."""
    written = source.render()
    if stored == written or composed(stored) != composed(written):
        return stored == written
    markup = (*(tag.markup for tag in source.tags), *map(source.written, source.spans))
    return all(each in stored for each in markup)


def _plain(pair: StoredPair) -> tuple[str, str]:
    """The words of a pair's source and target, without the tags that each tool spells in its own way."""
    read = reader(pair.notation.split())
    source, target = (" ".join(composed(decode(read(side).text)).split()) for side in (pair.source, pair.target))
    return source, target


def _chosen(store: Store, source: str, context: str) -> _StoredTranslation | None:
    """The newest translation, except that this context's own wins over those of other contexts."""
    pairs = store.with_source(source, context)
    if not pairs:
        return None
    contexts = composed(context), ""
    if context and any(composed(pair.context) == contexts[0] for pair in pairs):
        pairs = [pair for pair in pairs if composed(pair.context) in contexts]
    best = max(pairs, key=lambda pair: (pair.run, composed(pair.context) == contexts[0]))
    rivals = (pair.target for pair in pairs if pair.target != best.target and composed(best.context) not in contexts)
    return _StoredTranslation(best, next(rivals, ""), store)


def _has_words(outline: Outline) -> bool:
    """A lone number or placeholder says nothing about what it is."""
    return any(map(str.isalpha, outline.text))


def _without_tag_slots(choice: _StoredTranslation, old: Outline, new: Outline) -> list[_MatchCandidate]:
    """The candidate, if the two sources differ in an icon, a cross-reference or another tag that stands for a word."""
    if all(slot.tag is None for slot in (*old.slots, *new.slots)):
        return []
    old, new = (Outline(each.segment, has_tag_slots=False) for each in (old, new))
    return [_MatchCandidate(choice, old, new)] if old.fits(new) else []


def _count_changed_slots(candidate: _MatchCandidate) -> int:
    slots = zip(candidate.old.slots, candidate.new.slots, strict=True)
    return sum(ours.written != theirs.written for ours, theirs in slots)
