"""Offering a memory's near matches to the translator: as <alt-trans>, or as <mtc:match> in XLIFF 2."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape

from mtrain_markup.formats.xml.content import read_content
from mtrain_markup.formats.xml.reading import is_well_formed
from mtrain_markup.markup import codes
from mtrain_markup.markup.checking.marks import marks_of
from mtrain_markup.markup.checking.matching import compare
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.result import NearMatch
from mtrain_markup.markup.segment import XML, Segment, Tag
from mtrain_markup.markup.xml_tags import local_name, with_attributes

_CODES = frozenset({"g", "x", "bx", "ex", "bpt", "ept", "ph", "pc", "sc", "ec"})
# In XLIFF 2, these refer to the unit's own data.
_REFERENCES = dict.fromkeys(
    ("dataRef", "dataRefStart", "dataRefEnd", "subFlows", "subFlowsStart", "subFlowsEnd", "copyOf")
)


def offers(matches: Sequence[NearMatch], content: str) -> Iterator[tuple[str, str, int]]:
    """The source, the target and the score of each, as XML. `content` is the source that they are offered for.

    A memory's tags may be of any format. So each becomes the code of `content` in the same position, or is left out.
    """
    own = read_content(content) if matches else Segment("")
    for match in matches:
        source, target = match.pair
        spellings = _spellings(source, own)
        found = compare(marks_of(source), marks_of(target)).counterparts
        theirs = {other.index: spellings[mark.index] for mark, other in found.items() if mark.index in spellings}
        texts = _written(source, spellings), _written(target, theirs)
        if all(map(is_well_formed, texts)):
            yield *texts, match.score


def _spellings(source: Segment, own: Segment) -> dict[int | None, str]:
    free: defaultdict[bool, list[Tag]] = defaultdict(list)
    for tag in own.tags:
        if _is_whole(tag) and local_name(tag) in _CODES and "sub>" not in tag.markup:
            free[tag.partner is None].append(tag)
    spellings: dict[int | None, str] = {}
    for index, tag in enumerate(source.tags):
        if _is_whole(tag) and codes.is_code(tag) and (waiting := free[tag.partner is None]):
            code = waiting.pop(0)
            spellings[index] = _without_references(code.markup)
            if code.partner is not None:
                spellings[tag.partner] = _without_references(own.tags[code.partner].markup)
    return spellings


def _is_whole(tag: Tag) -> bool:
    """Whether it is a point, or opens a pair that also closes."""
    return tag.syntax == XML and (tag.kind == "point" or (tag.kind == "open" and tag.partner is not None))


def _without_references(markup: str) -> str:
    return markup if "</" in markup else with_attributes(markup, _REFERENCES)


def _written(segment: Segment, spellings: dict[int | None, str]) -> str:
    pieces, done = list[str](), 0
    for index, tag in enumerate(segment.tags):
        is_whole = index in spellings and (tag.partner is None or tag.partner in spellings)
        markup = (
            spellings[index] if is_whole else _as_text(tag.markup) if tag.syntax != XML else " " * tag.is_line_break
        )
        pieces += (_as_text(segment.text[done : tag.offset]), markup)
        done = tag.offset
    return "".join(pieces) + _as_text(segment.text[done:])


def _as_text(written: str) -> str:
    return escape(decode(written))
