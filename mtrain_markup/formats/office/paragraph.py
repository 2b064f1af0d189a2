"""A paragraph that is read as one tagged text, and whose runs are built anew from another."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from html import unescape
from itertools import islice
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.office.elements import Element, name_of, references
from mtrain_markup.formats.office.formatting import Formatting, Property, applied, usual_among
from mtrain_markup.formats.office.inline import (
    BOOKMARK,
    COMMENT,
    FIELD_EDGE,
    NOTE_NUMBER,
    Inline,
    InlineCode,
    Original,
    TaggedParagraph,
    wordings,
)
from mtrain_markup.formats.office.package import OfficePart

TAG = re.compile(r"(</?[a-z][^<>]*>)")

_REFERENCE = re.compile(r"&#?\w+;")
_MOST_FORMATTINGS_TRIED = 3
_NOTES = ("footnoteReference", "endnoteReference", "commentReference")
_BOUND = (BOOKMARK, COMMENT, FIELD_EDGE, NOTE_NUMBER)  # Something elsewhere in the file needs these, exactly once.


def plain(content: str) -> str:
    """The characters of a tagged text."""
    return _REFERENCE.sub(lambda match: unescape(match.group()), TAG.sub("", content))


class _Scope(NamedTuple):
    """Where new runs go, how they are formatted, and what ends the pair that they are in."""

    parent: Element
    formatting: Formatting
    closing: Sequence[Original] = ()


class OfficeParagraph(ABC):
    """A subclass reads and makes the runs of one dialect. `element` is a paragraph, or another parent of runs."""

    def __init__(self, part: OfficePart, element: Element) -> None:
        self.part, self.element = part, element
        self.samples: dict[Formatting, Element | None] = {}  # for each formatting, the properties of a run with it
        self.properties: dict[Property, Element | str] = {}  # each as the file has it
        self.lead: list[Original] = []
        self._tail: list[Original] = []
        self.nodes = self._without_edges(self._read())
        words = list(wordings(self.nodes, in_links=False))
        self.spelling = TaggedParagraph(self.nodes, usual_among((each.formatting, each.text) for each in words))
        self.lender: OfficeParagraph | None = None  # one of another file, whose tags this one may take too

    @property
    def content(self) -> str:
        return self.spelling.content

    def read_beside(self, source: "OfficeParagraph") -> None:
        """Reads a translation so that its tags are the source's, if its runs allow that, and lets it take others.

        A bold phrase may be the longer half of a translation, and two bold words may come to stand side by side.
        """
        self.lender, wanted = source, Counter(TAG.findall(source.content))

        def distance(spelling: TaggedParagraph) -> int:
            own = Counter(TAG.findall(spelling.content))
            return (own - wanted).total() + (wanted - own).total()

        own = dict.fromkeys(each.formatting for each in wordings(self.nodes, in_links=False))
        if (source.spelling.usual in own or not own) and source.spelling.usual != self.spelling.usual:
            self.spelling = TaggedParagraph(self.nodes, source.spelling.usual)
        if distance(self.spelling):
            usuals = [source.spelling.usual, *islice(own, _MOST_FORMATTINGS_TRIED)]
            others = [TaggedParagraph(self.nodes, usual, by_run=by_run) for usual in usuals for by_run in (False, True)]
            self.spelling = min([self.spelling, *others], key=distance)

    def refuse_unwritable(self, content: str) -> None:
        """Raises InputError unless `write` can build this tagged text."""
        opened: list[str] = []
        for tag in TAG.findall(content):
            if tag.startswith("</"):
                if not opened or opened.pop() != tag[2:-1]:
                    raise InputError(f"{tag} closes no pair")
                continue
            if not tag.endswith("/>"):
                opened.append(tag[1:-1].split()[0])
            self._refuse_tag(tag)
        if opened:
            raise InputError(f"<{opened[-1]}> is never closed")

    def writable(self, content: str) -> str:
        """The tagged text without the tags that `write` cannot build, as those of another paragraph."""
        pieces, is_kept = TAG.split(content), list[bool]()
        for at, tag in list(enumerate(pieces))[1::2]:
            if tag.startswith("</"):
                pieces[at] *= bool(is_kept) and is_kept.pop()
                continue
            try:
                self._refuse_tag(tag)
            except InputError:
                pieces[at] = ""
            is_kept += [] if tag.endswith("/>") else [bool(pieces[at])]
        return "".join(pieces)

    def write(self, content: str) -> None:
        """Builds the runs of this tagged text in place of the present ones. Objects are moved, not copied."""
        self.part.is_changed = True
        scopes = [_Scope(self._emptied(self.element), self.spelling.usual)]
        used: Counter[str] = Counter()
        self._append_originals(scopes[0].parent, self.lead)
        for number, piece in enumerate(TAG.split(content)):
            scope = scopes[-1]
            if number % 2 == 0:
                if piece:
                    self._append_text(scope.parent, plain(piece), self._run_properties(scope.formatting))
            elif piece.startswith("</"):
                self._append_originals(scope.parent, scopes.pop().closing)
            elif (change := self._owner(piece).spelling.departures.get(piece)) is not None:
                scopes.append(_Scope(scope.parent, applied(change, scope.formatting)))
            else:
                scopes += self._append_code(scope, piece, used[piece])
                used[piece] += 1
        while len(scopes) > 1:  # A person may have left a pair open.
            closing = scopes.pop().closing
            self._append_originals(scopes[-1].parent, closing)
        for tag, codes in self.spelling.codes.items():
            for code in codes[used[tag] :]:
                if code.name in _BOUND:
                    self._append_originals(scopes[0].parent, [*code.opening, *code.closing])
        self._append_originals(scopes[0].parent, self._tail)
        self._finish()

    def _append_code(self, scope: _Scope, tag: str, earlier_uses: int) -> Iterator[_Scope]:
        """Appends an object, or opens a pair and gives the scope inside it."""
        owner = self._owner(tag)
        codes = owner.spelling.codes[tag]
        code = codes[min(earlier_uses, len(codes) - 1)]
        opening, closing = code.opening, code.closing
        if owner is not self or earlier_uses >= len(codes):
            opening, closing = (self._copies(each, owner.part) for each in (opening, closing))
        self._append_originals(scope.parent, opening)
        if code.children is not None:
            own = code.own_formatting
            parent = scope.parent if closing else self._emptied(opening[0].element)
            yield _Scope(parent, scope.formatting if own is None else own, closing)

    def _owner(self, tag: str) -> "OfficeParagraph":
        for each in (self, self.lender):
            if each and (tag in each.spelling.departures or tag in each.spelling.codes):
                return each
        raise InputError(f"{tag} stands for nothing in this paragraph")

    def _run_properties(self, formatting: Formatting) -> Element | None:
        """A new element with the properties of a run that is formatted so."""
        if formatting in self.samples:
            return deepcopy(self.samples[formatting])
        found = {}
        for each in formatting:
            owner = self if each in self.properties or not self.lender else self.lender
            value = owner.properties[each]
            found[each[0]] = value if isinstance(value, str) else self._copy(value, owner.part)
        return self._new_properties(found)

    def _copies(self, originals: Iterable[Original], origin: OfficePart) -> list[Original]:
        return [Original(self._copy(element, origin), run) for element, run in originals]

    def _copy(self, element: Element, origin: OfficePart) -> Element:
        """A copy for this part, which gets the relationships that the element needs."""
        made = deepcopy(element)
        for each in made.iter("*") if origin is not self.part else ():
            for key, identifier in references(each).items():
                if identifier in origin.relationships:
                    each.set(key, self.part.identifier_of(origin.relationships[identifier]))
        return made

    def _refuse_tag(self, tag: str) -> None:
        """The lender's codes can be copied only if they belong to it alone, and this file has all that they show."""
        owner = self._owner(tag)
        origin = owner.part
        for code in owner.spelling.codes.get(tag, ()) if owner is not self else ():
            elements = [element for element, _ in code.opening]
            if code.children is None:
                elements = [each for element in elements for each in element.iter("*")]
            if code.name in _BOUND or any(name_of(each) in _NOTES for each in elements):
                raise InputError(f"{tag} belongs with something that this file lacks; copy both in Office")
            needed = (origin.relationships.get(key) for each in elements for key in references(each).values())
            parts = (each.target for each in needed if each and not each.is_external)
            if any(origin.package.checksum(name) != self.part.package.checksum(name) for name in parts):
                raise InputError(f"this file lacks what {tag} shows; copy that in Office")

    def _without_edges(self, nodes: list[Inline]) -> list[Inline]:
        """Bookmarks at the paragraph's edges or around all of it, and a note's own number, need no tags."""

        def is_bare(node: Inline) -> bool:
            return isinstance(node, InlineCode) and node.children is None and node.name in (BOOKMARK, NOTE_NUMBER)

        while nodes:
            first, last = nodes[0], nodes[-1]
            if isinstance(first, InlineCode) and is_bare(first):
                self.lead += first.opening
                nodes = nodes[1:]
            elif isinstance(last, InlineCode) and is_bare(last):
                self._tail[:0] = last.opening
                nodes = nodes[:-1]
            elif isinstance(first, InlineCode) and first is last and first.name == BOOKMARK:
                self.lead += first.opening
                self._tail[:0] = first.closing
                nodes = first.children or []
            else:
                break
        return nodes

    def _formatting(self, found: dict[Property, Element | str], sample: Element | None) -> Formatting:
        """Notes the visible properties of a run, and how the file spells them."""
        formatting = frozenset(found)
        if formatting not in self.samples:
            self.samples[formatting] = sample
            self.properties |= found
        return formatting

    def _emptied(self, element: Element) -> Element:
        """The element without its runs. Its properties, whose names end alike, stay."""
        for child in list(element):
            if not name_of(child).endswith(("Pr", "fldData")):
                element.remove(child)
        return element

    @abstractmethod
    def _read(self) -> list[Inline]: ...

    @abstractmethod
    def _new_properties(self, properties: dict[str, Element | str]) -> Element: ...

    @abstractmethod
    def _append_text(self, parent: Element, text: str, properties: Element | None) -> None: ...

    @abstractmethod
    def _append_originals(self, parent: Element, originals: Iterable[Original]) -> None: ...

    @abstractmethod
    def _finish(self) -> None:
        """Makes the new runs obey the dialect's rules on order."""
