"""A table of contents repeats headings and captions, so its entries take those translations and need none."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import chain

from mtrain_markup.formats.office.elements import own_attribute
from mtrain_markup.formats.office.inline import codes_in
from mtrain_markup.formats.office.paragraph import TAG, plain
from mtrain_markup.formats.office.texts import OfficeText
from mtrain_markup.formats.office.word import WordParagraph

_TAB = "<tab/>"
_BOOKMARK = re.compile(r"_Toc\w+|__RefHeading\w+")
_LETTER = re.compile(r"[^\W\d_]")
_EDGES = re.compile(r"((?:<[^<>]*>|\s)*)(.*?)((?:<[^<>]*>|\s)*)", re.DOTALL)
_NUMBERING = re.compile(r"\A[\d.]+\s+")
_LABEL = r"|(?:\w+\s)?(?:\S*\d\S*|\W?(?:[A-Z]+|[a-z])\W?)\s+(?:\W\s+)?"  # none, or one like "Chapter IV. "


class ContentsEntry:
    """An entry, and the heading that it repeats. `places` has, for each worded piece of the heading between tabs,
    the number of the entry's piece that shows it, and the automatic numbering that stands before it there.
    """

    def __init__(self, entry: WordParagraph, heading: WordParagraph, places: dict[int, tuple[int, str]]) -> None:
        self.entry, self.heading, self._places = entry, heading, places

    def content_for(self, translation: str) -> str | None:
        """The entry with this translation of its heading. None if that has other tabs than the heading."""
        theirs, ours = _pieces(self.heading, translation), self.entry.content.split(_TAB)
        if len(theirs) != len(_pieces(self.heading, self.heading.content)):
            return None
        for number, (own, numbering) in self._places.items():
            ours[own] = self._refilled(ours[own], escape(numbering, quote=False) + theirs[number].strip())
        return _TAB.join(ours)

    @property
    def is_worded_otherwise(self) -> bool:
        """Whether the entry is out of date, or someone has edited it."""
        return plain(self.content_for(self.heading.content) or "").split() != plain(self.entry.content).split()

    def _refilled(self, piece: str, wording: str) -> str:
        """The piece with other words. It keeps its codes, and such formatting as the heading has too."""
        departures = self.entry.spelling.departures
        piece = _without_pairs(piece, set(departures) & set(self.heading.spelling.departures))
        wording = _without_pairs(wording, set(TAG.findall(wording)) - set(departures))
        match = _EDGES.fullmatch(piece)
        assert match
        return match[1] + wording + "".join(TAG.findall(match[2])) + match[3]


def entries_among(texts: Sequence[OfficeText]) -> dict[OfficeText, ContentsEntry]:
    """The texts that are entries of a table of contents or of figures, and whose heading is found."""
    paragraphs = {text: text.holder for text in texts if isinstance(text.holder, WordParagraph)}
    listed = {text: each for text, each in paragraphs.items() if any(field.type == "TOC" for field in each.fields)}
    others = [each for text, each in paragraphs.items() if text not in listed] if listed else []
    by_bookmark = {name: each for each in others for name in _bookmarks(each)}
    by_words = {plain(_pieces(each, each.content)[-1]).strip(): each for each in reversed(others)}
    found = {}
    for text, entry in listed.items():
        shown = [plain(piece).strip() for piece in entry.content.split(_TAB)]
        identities = " ".join(code.identity for code in codes_in(entry.nodes))
        linked = [by_bookmark[name] for name in _BOOKMARK.findall(identities) if name in by_bookmark]
        words = next(filter(_LETTER.search, reversed(shown)), "")
        alike = map(by_words.get, (words, _NUMBERING.sub("", words, count=1)))
        for heading in chain(linked, filter(None, alike)):
            if places := _places(shown, heading) or (heading in linked and _outdated_place(shown, heading)):
                found[text] = ContentsEntry(entry, heading, places)
                break
    return found


def _places(shown: Sequence[str], heading: WordParagraph) -> dict[int, tuple[int, str]]:
    """Where an entry shows each of a heading's pieces. Nothing unless it shows them all, with no other words."""
    places: dict[int, tuple[int, str]] = {}
    remaining = iter(enumerate(shown))
    for number, words in _worded_pieces(heading):
        pattern = re.compile(f"({_LABEL})" + r"\s*".join(map(re.escape, words.split())))
        found = next(((at, match) for at, each in remaining if (match := pattern.fullmatch(each))), None)
        if not found:
            return {}
        places[number] = found[0], found[1][1]
    return places


def _outdated_place(shown: Sequence[str], heading: WordParagraph) -> dict[int, tuple[int, str]]:
    """An entry whose heading was reworded later gets the present words, as Word would give it on an update."""
    ours, theirs = [at for at, each in enumerate(shown) if _LETTER.search(each)], list(_worded_pieces(heading))
    is_whole = any(own_attribute(element, "name").startswith("_Toc") for element, _ in heading.lead)
    if not (is_whole and ours and len(theirs) == 1) or any(each.type == "TC" for each in heading.fields):
        return {}
    numbering = None if _NUMBERING.match(theirs[0][1]) else _NUMBERING.match(shown[ours[-1]])
    return {theirs[0][0]: (ours[-1], numbering.group() if numbering else "")}


def _worded_pieces(heading: WordParagraph) -> Iterator[tuple[int, str]]:
    pieces = (plain(piece).strip() for piece in _pieces(heading, heading.content))
    return ((number, piece) for number, piece in enumerate(pieces) if _LETTER.search(piece))


def _pieces(heading: WordParagraph, content: str) -> list[str]:
    """A heading's tagged text between its tabs, with what its objects show in their place."""

    def shown(match: re.Match[str]) -> str:
        if not match.group().endswith("/>") or match.group() == _TAB:
            return match.group()
        codes = heading.spelling.codes.get(match.group())
        return " " if match.group() == "<br/>" else escape(codes[0].shown, quote=False) if codes else ""

    return TAG.sub(shown, content).split(_TAB)


def _bookmarks(paragraph: WordParagraph) -> Iterator[str]:
    return (own_attribute(each, "name") for each in paragraph.element.iter("{*}bookmarkStart"))


def _without_pairs(content: str, unwanted: set[str]) -> str:
    """The text without the pairs that these tags open. Half a pair stays."""
    pieces, opened = TAG.split(content), list[int]()
    for at in range(1, len(pieces), 2):
        if pieces[at].startswith("</") and opened:
            if pieces[start := opened.pop()] in unwanted:
                pieces[start] = pieces[at] = ""
        elif not pieces[at].startswith("</") and not pieces[at].endswith("/>"):
            opened.append(at)
    return "".join(pieces)
