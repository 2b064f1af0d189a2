"""Names for a file's texts that last while other entries come and go, and never pass to another entry."""

from collections import Counter, defaultdict
from collections.abc import Sequence

Place = tuple[str, str | None]  # an entry's unit and segment


class TextNames:
    """A name is made of the text's source. Texts with the same source are twins, and are numbered."""

    def __init__(self) -> None:
        self._named: dict[str, list[tuple[Place, str]]] = {}  # by source, as they were last read
        self._issued = Counter[str]()

    def of(self, texts: Sequence[tuple[str, Place]]) -> list[str]:
        """The names for a file as it is now. Each text is given as the hash of its source, with its place."""
        places = defaultdict[str, list[Place]](list)
        for source, place in texts:
            places[source].append(place)
        before = {source: [place for place, _ in own] for source, own in self._named.items()}
        singles = (source for source, own in places.items() if len(own) == 1 == len(before.get(source, ())))
        has_shifted = any(places[source] != before[source] for source in singles)
        names = {source: self._of_twins(source, own, has_shifted=has_shifted) for source, own in places.items()}
        self._named |= {source: list(zip(places[source], own, strict=True)) for source, own in names.items()}
        waiting = {source: iter(own) for source, own in names.items()}
        return [next(waiting[source]) for source, _ in texts]

    def _of_twins(self, source: str, places: Sequence[Place], *, has_shifted: bool) -> list[str]:
        """Where it cannot be told which twin has come or gone, all get new names."""
        old = self._named.get(source, [])
        by_place = dict(old)
        are_distinct = len(by_place) == len(old) and len(set(places)) == len(places)
        if are_distinct and not has_shifted and not by_place.keys().isdisjoint(places):
            return [by_place.get(place) or self._new_name(source) for place in places]
        return [name for _, name in old] if len(old) == len(places) else [self._new_name(source) for _ in places]

    def _new_name(self, source: str) -> str:
        self._issued[source] += 1
        return f"{source} ({self._issued[source]})" if self._issued[source] > 1 else source
