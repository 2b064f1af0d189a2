"""The content of a paragraph as a tree of words and inline codes, and its spelling as one tagged text."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from itertools import pairwise
from typing import NamedTuple

from mtrain_markup.formats.office.elements import Element
from mtrain_markup.formats.office.formatting import (
    Formatting,
    applied,
    departure,
    look_alike_on_a_space,
    tags_for,
    usual_among,
)
from mtrain_markup.markup.codes import EDITING
from mtrain_markup.markup.segment import Role

BOOKMARK, COMMENT = f"{EDITING}bookmark", f"{EDITING}comment"
INSERTION, DELETION = f"{EDITING}ins", f"{EDITING}del"
NOTE_NUMBER = f"{EDITING}number"  # a note's or a comment's own, before its text
FIELD, FIELD_EDGE = "field", "field-edge"

# What an empty code is to a translation. The role of a picture or a line break depends on where it stands.
ROLES: dict[str, Role] = {
    **dict.fromkeys((FIELD, "math", "symbol", "control", "object"), "value"),
    **dict.fromkeys((FIELD_EDGE, "tab", "page-break"), "boundary"),
    **dict.fromkeys((BOOKMARK, COMMENT, INSERTION, DELETION, NOTE_NUMBER, "footnote", "endnote", "anchor"), "marker"),
}


class Original(NamedTuple):
    """An element that is kept as it is, and the run that it stands in, if any."""

    element: Element
    run: Element | None = None


@dataclass(eq=False, slots=True)
class Wording:
    """Text in one formatting. `cuts` are the offsets at which its runs meet."""

    text: str
    formatting: Formatting
    cuts: list[int] = field(default_factory=list)

    def add_run(self, text: str) -> None:
        self.cuts.append(len(self.text))
        self.text += text

    def runs(self) -> list["Wording"]:
        edges = pairwise([0, *self.cuts, len(self.text)])
        return [Wording(self.text[start:end], self.formatting) for start, end in edges]


@dataclass(eq=False, slots=True)
class InlineCode:
    """An object such as a picture, or with `children` a pair.

    A pair is either a range from `opening` to `closing`, or a container: one element, which is its `opening`.
    `identity` sorts the codes of one name in a way that holds for a translation too. `shown` is a field's result.
    """

    name: str
    opening: list[Original]
    identity: str = ""
    attributes: str = ""
    children: list["Inline"] | None = None
    closing: list[Original] = field(default_factory=list)
    shown: str = ""

    @property
    def is_boundary(self) -> bool:
        return self.children is None and (self.name == "br" or ROLES.get(self.name) == "boundary")

    @property
    def own_formatting(self) -> Formatting | None:
        """The formatting that comes with a link, so that a link is one pair and not two."""
        if self.name != "a" or not self.children:
            return None
        return usual_among((each.formatting, each.text) for each in wordings(self.children))


Inline = Wording | InlineCode


class RangeEnd(NamedTuple):
    """One end of a bookmark, a comment or a field. The other has the same `key`, and may be in another paragraph."""

    code: InlineCode
    key: Hashable
    is_start: bool
    is_field: bool = False


def wordings(nodes: Iterable[Inline], *, in_links: bool = True) -> Iterator[Wording]:
    for node in nodes:
        if isinstance(node, Wording):
            yield node
        elif node.children and (in_links or node.name != "a"):
            yield from wordings(node.children, in_links=in_links)


def codes_in(nodes: Iterable[Inline]) -> Iterator[InlineCode]:
    for node in nodes:
        if isinstance(node, InlineCode):
            yield node
            yield from codes_in(node.children or ())


def with_ranges_nested(items: Iterable[Inline | RangeEnd]) -> list[Inline]:
    """Makes a pair of each range that has both ends here. Of two that overlap, a field is the pair."""
    done: list[Inline | RangeEnd] = []
    starts: dict[Hashable, int] = {}
    for item in items:
        if isinstance(item, RangeEnd) and item.is_start:
            starts[item.key] = len(done)
        elif isinstance(item, RangeEnd) and (at := starts.pop(item.key, None)) is not None:
            start, *inside = done[at:]
            ends = [each for each in inside if isinstance(each, RangeEnd)]
            if item.is_field or not any(each.is_field for each in ends):
                assert isinstance(start, RangeEnd)
                for each in ends:
                    starts.pop(each.key, None)
                done[at:] = [as_pair(replace(start.code, closing=item.code.opening), list(map(_alone, inside)))]
                continue
        done.append(item)
    return list(map(_alone, done))


def _alone(item: Inline | RangeEnd) -> Inline:
    """No word may leave a field that goes on elsewhere."""
    if not isinstance(item, RangeEnd):
        return item
    if item.is_field:
        return InlineCode(FIELD_EDGE, item.code.opening)
    return replace(item.code, identity=f"{item.code.identity} {0 if item.is_start else 1}")


def as_pair(code: InlineCode, children: list[Inline]) -> InlineCode:
    """The code around these children. Without words inside, it is one object, named for the weightiest in it."""
    codes = [each for each in children if isinstance(each, InlineCode) and each.children is None]
    if len(codes) < len(children):
        return replace(code, children=children)
    inside = [original for each in codes for original in each.opening] if code.closing else []
    main = max([*codes, code], key=lambda each: (each.is_boundary, ROLES.get(each.name) != "marker"))
    shown = "".join(each.shown for each in codes)
    return replace(main, opening=[*code.opening, *inside, *code.closing], closing=[], shown=shown)


class TaggedParagraph:
    """A tagged text, and what each of its opening tags stands for.

    Equal formatting on both sides of a space is one pair. With `by_run`, each run is a pair of its own.
    """

    def __init__(self, nodes: Sequence[Inline], usual: Formatting, *, by_run: bool = False) -> None:
        self.usual, self._by_run = usual, by_run
        self.departures: dict[str, Formatting] = {}
        self.codes: defaultdict[str, list[InlineCode]] = defaultdict(list)
        self._identities: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for code in codes_in(nodes):
            self._identities[code.name, code.attributes].add(code.identity)
        self.content = "".join(self._spelled(nodes, usual))

    def _spelled(self, nodes: Sequence[Inline], around: Formatting) -> Iterator[str]:
        if self._by_run:
            nodes = [each for node in nodes for each in (node.runs() if isinstance(node, Wording) else [node])]
        formattings = [_formatting_of(node) for node in nodes]
        if not self._by_run:
            _even_out_spaces(nodes, formattings, around)
        return self._stretches(nodes, formattings, around)

    def _stretches(
        self, nodes: Sequence[Inline], formattings: Sequence[Formatting | None], around: Formatting
    ) -> Iterator[str]:
        start = 0
        while start < len(nodes):
            node, end = nodes[start], start + 1
            if formattings[start] not in (None, around):
                end, change = self._longest_departure(nodes, formattings, start, around)
                opening, closing = tags_for(change)
                self.departures[opening] = change
                yield opening
                yield from self._stretches(nodes[start:end], formattings[start:end], applied(change, around))
                yield closing
            elif isinstance(node, Wording):
                yield escape(node.text, quote=False)
            else:
                yield from self._code(node, around)
            start = end

    def _longest_departure(
        self, nodes: Sequence[Inline], formattings: Sequence[Formatting | None], start: int, around: Formatting
    ) -> tuple[int, Formatting]:
        """The end of the nodes from `start` on that depart in some one way, and all the ways that they share."""
        last, common = start, departure(formattings[start] or frozenset(), around)
        for at in range(start + 1, len(nodes)):
            node, own = nodes[at], formattings[at]
            if own is None:
                if isinstance(node, InlineCode) and node.children and node.name != "a":
                    break
                continue
            if own != formattings[last]:
                if not (shared := common & departure(own, around)):
                    break
                common = shared
            elif self._by_run:
                break
            last = at
        return last + 1, common

    def _code(self, code: InlineCode, around: Formatting) -> Iterator[str]:
        identities = sorted(self._identities[code.name, code.attributes], key=lambda each: (len(each), each))
        number = f' n="{identities.index(code.identity) + 1}"' if len(identities) > 1 else ""
        tag = f"<{code.name}{code.attributes}{number}{'/' if code.children is None else ''}>"
        self.codes[tag].append(code)
        yield tag
        if code.children is not None:
            own = code.own_formatting
            yield from self._spelled(code.children, around if own is None else own)
            yield f"</{code.name}>"


def _formatting_of(node: Inline) -> Formatting | None:
    """The formatting of all of a node's words. An object, a link and a pair with mixed formatting have none."""
    if isinstance(node, Wording):
        return node.formatting
    found = {each.formatting for each in wordings([node], in_links=False)}
    return found.pop() if len(found) == 1 else None


def _even_out_spaces(nodes: Sequence[Inline], formattings: list[Formatting | None], around: Formatting) -> None:
    """Nobody sees that a space is bold or red, so such a space joins its neighbours, or else the usual formatting."""
    for at, node in enumerate(nodes):
        if isinstance(node, Wording) and node.text.isspace():
            before, after = formattings[at - 1] if at else None, formattings[at + 1] if at + 1 < len(nodes) else None
            other = before if before is not None and before == after else around
            if look_alike_on_a_space(node.formatting, other):
                formattings[at] = other
