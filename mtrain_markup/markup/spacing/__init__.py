"""Where a space belongs: the white space around tags is shared out as in the source.

The tags between two words form a cluster. A cluster of n tags has n + 1 slots for white space.

The other modules serve a text that is spaced already. `changes` follows a repair, `edges` keeps the ends of a
sentence, and `seams` keeps words apart while their tags are away. They all ask `neighbours`.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple, Protocol

from mtrain_markup.markup.entities import REFERENCE
from mtrain_markup.markup.segment import Kind, Segment
from mtrain_markup.markup.spacing.neighbours import CLOSING, OPENING
from mtrain_markup.markup.tree import build_tree
from mtrain_markup.scripts import is_unspaced

_ONE_SPACE = re.compile(f"{REFERENCE.pattern}|.", re.DOTALL)
_QUOTES = frozenset("\"'“”‘’«»")


class DividedText(Protocol):
    """A segment that is divided into words, as `Tokenized` is. A token is its form, its start and its end."""

    @property
    def segment(self) -> Segment: ...

    @property
    def tokens(self) -> Sequence[tuple[str, int, int]]: ...

    def tokens_before(self, offset: int) -> int: ...

    def tokens_touching(self, start: int, end: int) -> range: ...

    def gap_at(self, offset: int) -> tuple[int, int]: ...


class _Setting(NamedTuple):
    """How a tag stands in the source. The tags of an element without words all have the role of a point."""

    role: Kind
    group_id: int  # the first tag of the outermost element without words around it, or else itself
    before: str
    after: str
    cluster: range
    left_word: str  # empty at the segment's edge
    right_word: str
    is_word: bool  # it stands apart like a word, as an icon or a variable does


def space_tags(
    source: DividedText, target: DividedText, positions: Sequence[tuple[int, int]], fixed_text: bool
) -> tuple[str, list[int]]:
    """The final text, and the final offset of each tag.

    Each position is a source tag's index and the start of the white space that it touches in the target.
    A `fixed_text` keeps all its characters, and only the tags move among its spaces.
    """
    text = target.segment.text
    pieces: list[str] = []
    offsets, done, length = [], 0, 0
    for start, end, slots in spaced_clusters(source, target, positions, fixed_text):
        pieces += (text[done:start], *slots)
        lengths = list(accumulate(map(len, slots), initial=length + start - done))
        offsets += lengths[1:-1]
        done, length = end, lengths[-1]
    return "".join(pieces) + text[done:], offsets


def spaced_clusters(
    source: DividedText, target: DividedText, positions: Sequence[tuple[int, int]], fixed_text: bool = False
) -> Iterator[tuple[int, int, list[str]]]:
    """For each cluster, the start and the end of its gap in the target, and the white space for each of its slots."""
    settings = _settings(source)
    text = target.segment.text
    for offset, group in groupby(positions, lambda position: position[1]):
        start, end = target.gap_at(offset)
        tags = [tag for tag, _ in group]
        gap, cluster = text[start:end], [settings[tag] for tag in tags]
        if fixed_text and (slots := _evident_slots(cluster, gap, start > 0 and end < len(text))):
            yield start, end, slots
            continue
        slots = _slots(tags, settings, gap, *_neighbours(target, start, end))
        if any(setting.is_word or (fixed_text and setting.role == "point") for setting in cluster):
            _with_source_edges(slots, source.segment, start == 0, end == len(text))
        if fixed_text and "".join(slots) != gap:
            slots = _share(gap, slots, cluster, start == 0, end == len(text))
        yield start, end, slots


def _evident_slots(cluster: list[_Setting], gap: str, is_between_words: bool) -> list[str] | None:
    """The quick way for most clusters of a fixed text: there is no space, or half a pair has the source's."""
    if not gap:
        return [""] * (len(cluster) + 1)
    only = cluster[0]
    is_alone = len(cluster) == len(only.cluster) == 1 and only.role != "point"
    if is_alone and is_between_words and only.left_word and only.right_word and only.before + only.after == gap:
        return [only.before, only.after]
    return None


def _with_source_edges(slots: list[str], source: Segment, is_first: bool, is_last: bool) -> None:
    """A space at an edge where the source has none was left by a value, and goes between it and the words."""
    if is_first and not source.text[: source.tags[0].offset][:1].isspace():
        slots[0] = ""
    if is_last and not source.text[source.tags[-1].offset :][-1:].isspace():
        slots[-1] = ""


def _neighbours(text: DividedText, start: int, end: int) -> tuple[str, str]:
    """The forms of the tokens on either side of a gap."""
    following = text.tokens_before(start)
    right = text.tokens[following][0] if following < len(text.tokens) else ""
    if right and text.tokens[following][1] < end:
        return right, right
    return text.tokens[following - 1][0] if following else "", right


def _is_word(form: str) -> bool:
    return len(form) > 3 or form[:1].isalnum() or form[-1:].isalnum()


def _wordless_groups(source: DividedText) -> dict[int, int]:
    """For each tag of an element without words, or inside one, the first tag of the outermost such element."""
    groups: dict[int, int] = {}
    for element in build_tree(source.segment).descendants():
        if element.tags[0] not in groups and not source.tokens_touching(element.start, element.end):
            inside = [tag for part in (element, *element.descendants()) for tag in part.tags]
            groups |= dict.fromkeys(inside, min(inside))
    return groups


def _settings(source: DividedText) -> list[_Setting]:
    text, tags = source.segment.text, source.segment.tags
    groups = _wordless_groups(source)
    settings: list[_Setting] = []
    for (start, end), group in groupby(range(len(tags)), lambda index: source.gap_at(tags[index].offset)):
        members = list(group)
        cluster = range(members[0], members[-1] + 1)
        left, right = _neighbours(source, start, end)
        if len(members) == 1 and (index := members[0]) not in groups:  # as most tags are
            tag = tags[index]
            before, after = text[start : tag.offset], text[tag.offset : end]
            settings.append(_Setting(tag.kind, index, before, after, cluster, left, right, False))
            continue
        slots = [text[a:b] for a, b in pairwise([start, *(tags[index].offset for index in members), end])]
        spaced = [slot for slot, space in enumerate(slots) if space]
        for group_id, indices in groupby(members, lambda index: groups.get(index, index)):
            places = [index - cluster.start for index in indices]
            space_left = bool(spaced) and spaced[0] <= places[0]
            space_right = bool(spaced) and spaced[-1] > places[-1]
            # A value is a word in a compound too, such as `%s-Taste`, whose hyphen a translation may not have.
            is_value = any(tags[members[place]].role == "value" for place in places)
            is_compound = is_value and text[start - 1 : start] == "-", is_value and text[end : end + 1] == "-"
            is_word = (
                group_id in groups
                and (space_left or not left or left in OPENING or left in _QUOTES or is_compound[0])
                and (space_right or not right or right in CLOSING or right in _QUOTES or is_compound[1])
            )
            for place in places:
                role = "point" if group_id in groups else tags[members[place]].kind
                settings.append(_Setting(role, group_id, slots[place], slots[place + 1], cluster, left, right, is_word))
    return settings


def _slots(tags: list[int], settings: list[_Setting], gap: str, left: str, right: str) -> list[str]:
    """The white space for each slot of a cluster that lies in `gap`, between the words `left` and `right`."""
    cluster = [settings[tag] for tag in tags]
    first = cluster[0]
    if tags == list(first.cluster):
        original = [first.before, *(setting.after for setting in cluster)]
        if _fits_unchanged(cluster, "".join(original), gap, left, right):
            return original
    slots = [""] * (len(tags) + 1)
    for slot, (one, other) in enumerate(pairwise(cluster), 1):
        if one.group_id == other.group_id:
            slots[slot] = one.after
    # Tags that stand like words divide the cluster into stretches, each of which has a space or none.
    words = [place for place, setting in enumerate(cluster) if setting.is_word]
    for previous, following in pairwise([-1, *words, len(tags)]):
        at_left, at_right = previous < 0, following == len(tags)
        if at_left and at_right:
            space = gap if left and right and not any(slots) else ""
        elif at_left or at_right:
            beside = cluster[following].before if at_left else cluster[previous].after
            space = (beside or " ") if _needs_space(left, right, gap, at_left, bool(beside)) else ""
        elif cluster[previous].group_id == cluster[following].group_id:
            continue
        elif following == previous + 1 and tags[following] == tags[previous] + 1:
            space = cluster[previous].after if tags[following] in cluster[previous].cluster else " "
        else:
            space = " "
        if space:
            slots[previous + 1 + _default_slot(cluster[previous + 1 : following])] = space
    if not left or not right:
        _keep_edges(slots, cluster, gap, left, right)
    return slots


def _fits_unchanged(cluster: list[_Setting], original: str, gap: str, left: str, right: str) -> bool:
    """Whether a cluster that stayed together also stands in the target as it did in the source."""
    first = cluster[0]
    if (not left, not right) != (not first.left_word, not first.right_word):
        return False
    if not left or not right:
        return not any(setting.is_word for setting in cluster) or _is_word(left or right) == _is_word(
            first.left_word or first.right_word
        )
    if any(setting.is_word for setting in cluster):
        return (left, right) == (first.left_word, first.right_word)
    if original or not gap:
        return bool(original) == bool(gap)
    # A line break, or the seam between two elements, keeps words apart without a space.
    roles = {setting.role for setting in cluster}
    return (
        ("point" in roles or len(roles) > 1)
        and _is_word(first.right_word)
        and (_is_word(first.left_word) or first.left_word in CLOSING)
        and first.left_word != first.right_word
        and not (is_unspaced(first.left_word) or is_unspaced(first.right_word))
    )


def _needs_space(left: str, right: str, gap: str, at_left: bool, had_space: bool) -> bool:
    """Whether a space goes between a tag that stands like a word and the word on one side of it."""
    word, hugging, apart = (left, OPENING, CLOSING) if at_left else (right, CLOSING, OPENING)
    if not word or word in hugging or is_unspaced(word) or (not gap and _is_word(left) and _is_word(right)):
        return False
    return had_space or _is_word(word) or word in apart


def _default_slot(cluster: Sequence[_Setting]) -> int:
    """Where a single space goes: inside a pair if the source has it there, or else outside all pairs."""
    for place, setting in enumerate(cluster):
        if setting.role == "close" and setting.before and setting.right_word:
            return place
        if setting.role == "open" and setting.after and setting.left_word:
            return place + 1
    steps = ({"open": 1, "close": -1, "point": 0}[setting.role] for setting in cluster)
    depths = list(accumulate(steps, initial=0))

    def rank(slot: int) -> tuple[bool, int, bool, int]:
        one = cluster[slot - 1] if slot else None
        other = cluster[slot] if slot < len(cluster) else None
        splits_group = one is not None and other is not None and one.group_id == other.group_id
        had_space = bool((one and one.after) or (other and (other.before or not other.left_word)))
        return splits_group, depths[slot], not had_space, -slot

    return min(range(len(depths)), key=rank)


def _keep_edges(slots: list[str], cluster: list[_Setting], gap: str, left: str, right: str) -> None:
    """White space at the segment's edge stays outermost, and a pair there keeps the space inside it."""
    for place, setting in enumerate(cluster):
        if setting.role == "open" and not left and not setting.left_word:
            slots[place + 1] = slots[place + 1] or setting.after
        if setting.role == "close" and not right and not setting.right_word:
            slots[place] = slots[place] or setting.before
    slots[-1 if left else 0] = gap


def _share(gap: str, wanted: list[str], cluster: Sequence[_Setting], is_first: bool, is_last: bool) -> list[str]:
    """Deal exactly the gap's characters to the slots that want some.

    Spaces to spare show that the translator has set a value apart, as in `第  集` or `«  »`, so each side gets one.
    """
    spaces = _ONE_SPACE.findall(gap)
    counts = [len(_ONE_SPACE.findall(want)) for want in wanted]
    if points := [place for place, setting in enumerate(cluster) if setting.role == "point"]:
        sides = [(0, points[0])] * (not is_first) + [(points[-1] + 1, len(cluster))] * (not is_last)
        bare = [(first, last) for first, last in sides if not any(counts[first : last + 1])]
        for first, last in bare if len(bare) <= len(spaces) - sum(counts) else ():
            counts[first + _default_slot(cluster[first:last])] = 1
    slots = []
    for count in counts:
        slots.append("".join(spaces[:count]))
        del spaces[:count]
    if spaces:
        wanting = [slot for slot, count in enumerate(counts) if count]
        slots[wanting[-1] if wanting else _default_slot(cluster)] += "".join(spaces)
    return slots
