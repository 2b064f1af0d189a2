"""Tags that are spelled as XML or HTML, well-formed or not."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from mtrain_markup.markup.html import RAW_TEXT, VOID, native_code
from mtrain_markup.markup.segment import XML, Kind, Segment, Tag, attributes, element_name
from mtrain_markup.markup.syntaxes import printf

_ELEMENT_TAG = re.compile(r"""<(?:\\?/)?[^\W\d][^'"<>]*(?:(?:"[^"]*"|'[^']*')[^'"<>]*)*>|<![A-Za-z][^<>]*>""")
# An unquoted apostrophe, as in <a title=Anna's>, defeats the pattern above.
_SLOPPY_TAG = re.compile(r"<[^\W\d][\w:.-]*\s[^<>=]*=[^<>]*>")
_TERMINATORS = {"<!--": "-->", "<![CDATA[": "]]>", "<?": "?>"}
_XML_NAME = re.compile(r"[^\W\d][\w:.\-\u00b7\u0300-\u036f]*")

_NATIVE_CODE = {"ph", "bpt", "ept", "it"}
# XLIFF and TMX write some pairs as two separate elements, which may overlap other tags.
_RANGE_ENDS = {"bx": "ex", "bpt": "ept", "sc": "ec", "sm": "em"}
_NATIVE_CODE_END = re.compile(f"[/:](?:{'|'.join(sorted(_NATIVE_CODE))})[\\s/>]")
_RANGE_ATTRIBUTES = ("startRef", "rid", "i", "id")
# Angular and Chromium write a pair as two codes, such as <x id="START_LINK"/> and <x id="CLOSE_LINK"/>.
_NAMED_HALF = re.compile(r"(?:(START|BEGIN)|CLOSE|END)_(\w+?)(?:_\d+)?")
_DISGUISED = "disguised"
_NATIVE_HALF = re.compile(r"<(/?)([A-Za-z][\w-]*)(?:\s[^<>]*)?(?<!/)>")
# Other syntaxes' angle brackets.
_NO_TAGS = (
    printf.WITH_ANGLE_BRACKETS + r"|<%(?:(?!%>).){1,300}%>"
    r"|<<[^\W\d][\w. -]{0,62}\w>>|\{(?P<code>[biu^_]{1,4})>[^{}]{0,1000}<(?P=code)\}"
    r"|:`[^`<]{0,300}<[^`<>\s]{1,300}>`|`[^`<]{1,300}<[^`<>\s]{1,300}>`_|``[^`]{1,300}``"
)
_IN_PLAIN_TEXT = re.compile(_NO_TAGS)
_IN_MARKDOWN = re.compile(rf"{_NO_TAGS}|`[^`]{{1,1000}}`|\\<|\]\(<[^<>]{{0,1000}}>")
_OF_OTHER_SYNTAXES = re.compile(r"[%`{\\]|<<|\(<")


def read(line: str, *, bare_native_code: bool = False, is_markdown: bool = False) -> Segment:
    """Split tagged text into text and tags, which have no roles yet. Any string is read, and renders back unchanged.

    A ph, bpt, ept or it element holds native code, and is one tag, if it has attributes. Without
    them it is an ordinary pair (DITA's <ph>), unless `bare_native_code` is set, as for XLIFF and TMX.
    """
    if "<" not in line:
        return Segment(line)
    no_tags: list[tuple[int, int]] = []
    if not bare_native_code and _OF_OTHER_SYNTAXES.search(line):  # in an XML file, every angle bracket is a tag's
        no_tags = [match.span() for match in (_IN_MARKDOWN if is_markdown else _IN_PLAIN_TEXT).finditer(line)]
    spans = list(_scan(line, no_tags))
    has_native_code = _NATIVE_CODE_END.search(line)
    return with_tags_at(line, _fold_native_code(line, spans, bare_native_code) if has_native_code else spans)


def is_bare_native_code(tag: Tag) -> bool:
    """Whether it is a whole element without attributes, which only `bare_native_code` reads as one tag."""
    return tag.markup[1:].partition(">")[0] in _NATIVE_CODE and "</" in tag.markup[1:]


def with_tags_at(line: str, ranges: Iterable[tuple[int, int]]) -> Segment:
    """The second half of `read`, for a format whose own parser says where the tags stand."""
    pieces, markups, offsets = [], [], []
    done = length = 0
    for start, end in ranges:
        pieces.append(line[done:start])
        length += start - done
        markups.append(line[start:end])
        offsets.append(length)
        done = end
    kinds, partners = _pair(tuple(markups))
    return Segment("".join(pieces) + line[done:], tuple(map(Tag, markups, kinds, offsets, partners)))


def is_range_half(tag: Tag) -> bool:
    """Whether the tag is a whole XML element that stands for half a pair, such as <bx/> or <ept>."""
    return tag.kind != "point" and tag.syntax == XML and _is_whole_element(tag.markup)


@lru_cache(maxsize=4096)
def _is_whole_element(markup: str) -> bool:
    return markup.endswith("/>") or (markup[1] != "/" and markup.endswith(f"</{element_name(markup)}>"))


def _scan(line: str, no_tags: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    # Knowing each terminator's last place keeps many unclosed comments from taking quadratic time.
    last = (
        {opener: line.rfind(closer) for opener, closer in _TERMINATORS.items()} if "<!" in line or "<?" in line else {}
    )
    start, done = line.find("<"), 0
    while start >= 0:
        around = no_tags[bisect_right(no_tags, (start, len(line))) - 1] if no_tags else (0, 0)
        if done <= around[0] <= start < around[1]:
            start = line.find("<", around[1])
            continue
        end = 0
        for opener in last:
            if line.startswith(opener, start) and last[opener] >= start + len(opener):
                end = line.index(_TERMINATORS[opener], start + len(opener)) + len(_TERMINATORS[opener])
        if not end and (match := _ELEMENT_TAG.match(line, start) or _SLOPPY_TAG.match(line, start)):
            end = match.end()
        if end:
            yield start, end
            done = end
            if line[start + 1] in "sS":
                end = _end_of_raw_text(line, start, end)
        start = line.find("<", end or start + 1)


def _end_of_raw_text(line: str, start: int, end: int) -> int:
    """No tag stands inside a <script> or a <style>."""
    name = element_name(line[start:end]).lower()
    if name not in RAW_TEXT or line[end - 2] == "/":
        return end
    closing = re.compile(f"</?{name}[\\s>]", re.IGNORECASE).search(line, end)
    return closing.start() if closing else end


def _fold_native_code(line: str, spans: list[tuple[int, int]], bare: bool) -> Iterator[tuple[int, int]]:
    """Merge each native-code element, with whatever it holds, into one span."""
    unclosed: defaultdict[str, list[int]] = defaultdict(list)
    element_end = {}
    for start, end in spans:
        markup = line[start:end]
        name = element_name(markup)
        if (name.rpartition(":")[2] if bare else name) not in _NATIVE_CODE or markup.endswith("/>"):
            continue
        if markup[1] != "/":
            unclosed[name].append(start)
        elif unclosed[name]:
            opening = unclosed[name].pop()
            if bare or attributes(line[opening:end]):
                element_end[opening] = end
    done = 0
    for start, end in spans:
        if start >= done:
            done = element_end.get(start, end)
            yield start, done


@lru_cache(maxsize=4096)
def _classify(markup: str) -> tuple[Kind, str, str | None]:
    """A tag's kind, the name that its closing half has, and the id that ties the two together."""
    name = element_name(markup)
    if not _XML_NAME.fullmatch(name):
        return "point", "", None
    if markup[1] in "/\\":  # JSON may write <\/a>
        return "close", "/" + name.lower(), None
    if not _is_whole_element(markup):
        return "open", "/" + name.lower(), None
    name = name.rpartition(":")[2]
    if name == "it":
        position = attributes(markup).get("pos")
        return "open" if position in ("open", "begin") else "close" if position else "point", "", None
    if name in _RANGE_ENDS or name in _RANGE_ENDS.values():
        found = attributes(markup)
        identity = next((found[key] for key in _RANGE_ATTRIBUTES if key in found), None)
        if name == "em" and identity is None:  # HTML's empty <em/>
            return "point", "", None
        family = "" if found.get("isolated") == "yes" else _RANGE_ENDS.get(name, name)
        return "open" if name in _RANGE_ENDS else "close", family, identity
    return _half_in_disguise(markup) if name in ("x", "ph") else ("point", "", None)


def _half_in_disguise(markup: str) -> tuple[Kind, str, str | None]:
    """A code that is half a pair by its name, or by the native code that it stands for."""
    found = attributes(markup)
    for key in ("id", "name", "equiv"):
        if named := _NAMED_HALF.fullmatch(found.get(key, "")):
            return "open" if named.group(1) else "close", _DISGUISED, named.group(2)
    if (native := _NATIVE_HALF.fullmatch(native_code(markup))) and native.group(2).lower() not in VOID:
        return "close" if native.group(1) else "open", _DISGUISED, native.group(2).lower()
    return "point", "", None


@lru_cache(maxsize=1024)
def _pair(markups: Sequence[str]) -> tuple[Sequence[Kind], Sequence[int | None]]:
    classes = [_classify(markup) for markup in markups]
    kinds = [kind for kind, _, _ in classes]
    partners: list[int | None] = [None] * len(markups)

    def match(keys: dict[int, object]) -> None:
        unclosed: defaultdict[object, list[int]] = defaultdict(list)
        for index, key in keys.items():
            if kinds[index] == "open":
                unclosed[key].append(index)
            elif unclosed[key]:
                opening = unclosed[key].pop()
                partners[opening], partners[index] = index, opening

    match({index: (family, identity) for index, (_, family, identity) in enumerate(classes) if family})
    # XLIFF 1.2 lets the halves of a pair have different ids and no rid.
    match(
        {
            index: family
            for index, (_, family, _) in enumerate(classes)
            if family in ("ex", "ept")
            and partners[index] is None
            and not attributes(markups[index]).keys() & {"rid", "i"}
        }
    )
    for index, (kind, family, _) in enumerate(classes):
        if partners[index] is None and (family == _DISGUISED or (kind == "open" and family[1:] in VOID)):
            kinds[index] = "point"
    return kinds, partners
