"""Which of a target's marks stands for which of its source's."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from mtrain_markup.markup.checking import elements
from mtrain_markup.markup.checking.elements import Code, Element
from mtrain_markup.markup.checking.marks import Mark
from mtrain_markup.markup.segment import Argument, element_name
from mtrain_markup.markup.syntaxes import printf

Key = Callable[[Mark], Hashable]


@dataclass
class Comparison:
    """`counterparts` gives a source mark's in the target. The source's other marks are `missing`, and the
    target's are `surplus`. `keys` are the marks' own, but with arguments numbered if either side numbers them.
    """

    source: Sequence[Mark]
    target: Sequence[Mark]
    keys: dict[Mark, Hashable]
    counterparts: dict[Mark, Mark]
    missing: list[Mark]
    surplus: list[Mark]

    def pair_off(self, key: Key, target_key: Key | None = None) -> list[tuple[Mark, Mark]]:
        """Make counterparts, in order, of missing and surplus marks with the same key, unless that is false."""
        if not self.missing or not self.surplus:
            return []
        free: defaultdict[Hashable, deque[Mark]] = defaultdict(deque)
        # Of a tag that is there twice, the one with its other half is the likelier.
        for mark in sorted(self.surplus, key=lambda mark: mark.partner is None):
            if name := (target_key or key)(mark):
                free[name].append(mark)
        found = []
        for mark in sorted(self.missing, key=lambda mark: mark.partner is None) if free else ():
            if waiting := free.get(key(mark)):
                found.append((mark, waiting.popleft()))
        if found:
            self._join(found)
        return found

    def _join(self, found: list[tuple[Mark, Mark]]) -> None:
        self.counterparts.update(found)
        taken = set(self.counterparts.values())
        for ours, theirs in found:
            other = theirs.partner
            if ours.partner and other and ours.partner not in self.counterparts and other not in taken:
                self.counterparts[ours.partner] = other
                taken.add(other)
        self.missing = [mark for mark in self.missing if mark not in self.counterparts]
        self.surplus = [mark for mark in self.surplus if mark not in taken]


def compare(source: Sequence[Mark], target: Sequence[Mark]) -> Comparison:
    """Marks correspond where the difference between them, if any, breaks nothing."""
    keys = _keys(source, target)
    comparison = Comparison(source, target, keys, {}, list(source), list(target))

    def leading(key: Key) -> Key:
        return lambda mark: not mark.follows_partner and key(mark)

    def own(mark: Mark) -> Hashable:
        key = keys[mark]
        if isinstance(key, Code):
            return key.id and (key, mark.kind)
        return (key, mark.kind == "close") if isinstance(key, Element) else key

    comparison.pair_off(leading(lambda mark: (mark.written, keys[mark])))
    for key in (own, _without_addresses, _native_code, _kind_of_code):
        if not comparison.missing or not comparison.surplus:
            return comparison
        comparison.pair_off(leading(key))
    comparison.pair_off(own, leading(own))  # the ends of pairs that only one side has whole
    comparison.pair_off(leading(own), own)
    comparison.pair_off(_glued, keys.get)
    comparison.pair_off(keys.get, _glued)
    for opening, empty in comparison.pair_off(_id_of_pair, _id_of_empty_pair):
        if opening.partner in comparison.missing:
            comparison.missing.remove(opening.partner)
            comparison.counterparts[opening.partner] = empty
    return comparison


def _keys(source: Sequence[Mark], target: Sequence[Mark]) -> dict[Mark, Hashable]:
    """`%s of %d` may become `%2$d von %1$s`."""
    keys = {mark: mark.key for marks in (source, target) for mark in marks}
    numbered = {key.family for key in keys.values() if isinstance(key, Argument) and (key.name or "").isdigit()}
    for marks in (source, target) if numbered else ():
        turns: Counter[str] = Counter()
        for mark in marks:
            key = mark.key
            if isinstance(key, Argument) and key.family in numbered and key.name is None:
                turns[key.family] += 1 + key.type.count("*")
                first = 1 if key.family == "%" else 0
                keys[mark] = key._replace(name=str(first + turns[key.family] - 1))
    return keys


def _without_addresses(mark: Mark) -> Hashable:
    key = mark.key
    return isinstance(key, Element) and (key._replace(addresses=()), len(key.addresses), mark.kind)


def _native_code(mark: Mark) -> Hashable:
    return isinstance(mark.key, Code) and elements.native_key(mark.written)


def _kind_of_code(mark: Mark) -> Hashable:
    """In TMX a code need have no id, and annotations are numbered on each side."""
    is_free = isinstance(mark.key, Code) and (mark.key.id is None or mark.key.is_annotation)
    return is_free and (element_name(mark.written), mark.kind)


def _glued(mark: Mark) -> Hashable:
    return mark.is_placeholder and not isinstance(mark.key, Argument) and printf.glued_argument(mark.written)


def _id_of_pair(mark: Mark) -> Hashable:
    return mark.is_xml and mark.kind == "open" and mark.partner and (element_name(mark.written), mark.key)


def _id_of_empty_pair(mark: Mark) -> Hashable:
    """<g id="1"/> is <g id="1"></g>."""
    return mark.is_xml and mark.written.endswith("/>") and (element_name(mark.written), mark.key)
