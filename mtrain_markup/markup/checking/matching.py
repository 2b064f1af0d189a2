"""Which of a target's tags and placeholders stands for which of its source's."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from mtrain_markup.markup.checking import elements
from mtrain_markup.markup.checking.elements import CodeKey, ElementKey
from mtrain_markup.markup.checking.marks import Mark, marks_of
from mtrain_markup.markup.codes import is_bookmark
from mtrain_markup.markup.html import native_code
from mtrain_markup.markup.segment import Argument, Segment, attributes, element_name
from mtrain_markup.markup.syntaxes import printf

Key = Callable[[Mark], Hashable]


@dataclass
class Correspondence:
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

    def take_for_both_halves(self, opening: Mark, empty: Mark) -> None:
        """An empty element stands for the whole of a pair."""
        if opening.partner in self.missing:
            self.missing.remove(opening.partner)
            self.counterparts[opening.partner] = empty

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


def origins_of(source: Segment, target: Segment) -> list[int | None]:
    """For each of the target's tags, the index of the source's tag that it stands for, or None.

    A plural may have more branches than its source, so there one tag of the source may be the origin of several.
    """
    if [tag.markup for tag in source.tags] == [tag.markup for tag in target.tags]:
        return list(range(len(source.tags)))
    found = _by_index(compare(_tag_marks(source), _tag_marks(target)))
    origins = {theirs: ours for ours, theirs in sorted(found.items(), reverse=True)}
    repeated = {tag.markup: index for index, tag in enumerate(source.tags)} if target.choices else {}
    return [origins.get(index, repeated.get(tag.markup)) for index, tag in enumerate(target.tags)]


def counterparts(source: Segment, target: Segment, *, ids_bind: bool) -> dict[int, int]:
    """For each source tag that the target has in some spelling, its index there.

    This is more lenient than `origins_of`, so that tagging never adds a tag for a second time. Tools number codes
    anew, so one of the same name will do, unless `ids_bind`, as in XLIFF 2.
    """

    def name(mark: Mark) -> Hashable:
        is_bound = ids_bind and mark.is_xml and not (isinstance(mark.key, CodeKey) and mark.key.is_annotation)
        own = element_name(mark.written).rpartition(":")[2]
        return own and not is_bound and not is_bookmark(mark.written) and (own, mark.is_xml, mark.kind)

    def both(first: Key, second: Key) -> Key:
        return lambda mark: (one := first(mark)) and (other := second(mark)) and (one, other)

    # What a code says of itself counts for more than its number.
    preferred = both(_id, _meaning), both(name, _meaning)
    comparison = compare(_tag_marks(source), _tag_marks(target), preferred)
    for key in (_id, both(name, _type), both(name, lambda mark: native_code(mark.written)), name):
        for ours, theirs in comparison.pair_off(_unless_end_tag(key), _leading(key)):
            if theirs.kind == "point":
                comparison.take_for_both_halves(ours, theirs)
    return _by_index(comparison)


def _tag_marks(segment: Segment) -> list[Mark]:
    """A mark for each tag. Access keys have one too, and any stands for any other of its syntax."""
    marks = {mark.index: mark for mark in marks_of(segment)} if segment.tags else {}
    return [
        marks.get(index) or Mark(tag.markup, tag.offset, (tag.syntax, tag.kind), tag.kind, index=index)
        for index, tag in enumerate(segment.tags)
    ]


def _by_index(comparison: Correspondence) -> dict[int, int]:
    pairs = ((ours.index, theirs.index) for ours, theirs in comparison.counterparts.items())
    return {ours: theirs for ours, theirs in pairs if ours is not None and theirs is not None}


def compare(source: Sequence[Mark], target: Sequence[Mark], preferred: Sequence[Key] = ()) -> Correspondence:
    """Marks correspond where the difference between them, if any, breaks nothing.

    The `preferred` keys pair off marks before any other likeness does, except the same spelling.
    """
    keys = _keys(source, target)
    comparison = Correspondence(source, target, keys, {}, list(source), list(target))

    def own(mark: Mark) -> Hashable:
        key = keys[mark]
        if isinstance(key, CodeKey):
            return key.id and (key, mark.kind)
        return (key, mark.kind == "close") if isinstance(key, ElementKey) else key

    def spelling(mark: Mark) -> Hashable:
        return mark.written, keys[mark]

    # Two Markdown links differ only in their closing halves.
    comparison.pair_off(_leading(lambda mark: (mark.written, keys[mark], mark.partner and mark.partner.written)))
    for key in (spelling, *preferred, own, _without_addresses, _native_code, _kind_of_code):
        if not comparison.missing or not comparison.surplus:
            return comparison
        comparison.pair_off(_leading(key))
    comparison.pair_off(own, _leading(own))  # the ends of pairs that only one side has whole
    comparison.pair_off(_leading(own), own)
    comparison.pair_off(_glued, keys.get)
    comparison.pair_off(keys.get, _glued)
    for opening, empty in comparison.pair_off(_id_of_pair, _id_of_empty_pair):
        comparison.take_for_both_halves(opening, empty)
    return comparison


def _leading(key: Key) -> Key:
    """The key for all but closing halves, which go where their opening halves go."""
    return lambda mark: not mark.follows_partner and key(mark)


def _unless_end_tag(key: Key) -> Key:
    """The key for all but end tags. A closing half that is an element by itself, as <ept> is, has one."""
    return lambda mark: (not mark.follows_partner or isinstance(mark.key, CodeKey)) and key(mark)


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
    return isinstance(key, ElementKey) and (key._replace(addresses=()), len(key.addresses), mark.kind)


def _id(mark: Mark) -> Hashable:
    return isinstance(mark.key, CodeKey) and mark.key.id and (mark.key, mark.kind == "close")


def _type(mark: Mark) -> str:
    found = attributes(mark.written)
    return found.get("ctype") or found.get("type", "")


def _meaning(mark: Mark) -> str:
    """What a code says of itself. memoQ writes {} as the native code of bold and italic alike."""
    return _type(mark) + native_code(mark.written)


def _native_code(mark: Mark) -> Hashable:
    return isinstance(mark.key, CodeKey) and elements.native_key(mark.written)


def _kind_of_code(mark: Mark) -> Hashable:
    """In TMX a code need have no id, and annotations are numbered on each side."""
    is_free = isinstance(mark.key, CodeKey) and (mark.key.id is None or mark.key.is_annotation)
    return is_free and (element_name(mark.written), mark.kind)


def _glued(mark: Mark) -> Hashable:
    return mark.is_placeholder and not isinstance(mark.key, Argument) and printf.glued_argument(mark.written)


def _id_of_pair(mark: Mark) -> Hashable:
    return mark.is_xml and mark.kind == "open" and mark.partner and (element_name(mark.written), mark.key)


def _id_of_empty_pair(mark: Mark) -> Hashable:
    """<g id="1"/> is <g id="1"></g>."""
    return mark.is_xml and mark.written.endswith("/>") and (element_name(mark.written), mark.key)
