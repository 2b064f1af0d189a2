"""Finding the text that must arrive verbatim."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from mtrain_markup.errors import InputError
from mtrain_markup.markup import entities
from mtrain_markup.markup.segment import Segment, Tag, attributes

PATTERN_TIMEOUT_SECONDS = 2.0

# Patterns see the text as written, so an ampersand or a quotation mark may be an entity.
_URL_CHARACTER = r"""(?:&amp;|(?!&\#?\w+;)[^\s<>"()\[\]{}„“”«»‹›。、，）」\x00-\x1f])"""
_URL = rf"""
    (?<![A-Za-z0-9@.+-]) (?i: [a-z][a-z0-9+.-]{{0,20}}://+ | www\.(?=\w) | mailto:(?=\w) )
    (?: {_URL_CHARACTER} | \({_URL_CHARACTER}*\) | \[{_URL_CHARACTER}*\] | \{{+{_URL_CHARACTER}*\}}+ )+
    (?<![.,;:!?'‘’…])
"""
_EMAIL = r"(?<![\w.+%-]) \w[\w.+%'-]{0,63} @ \w[\w-]{0,62} (?:\.\w[\w-]{0,62})+"
_PRINTF_SIZE = r"(?:\d+|\*(?:\d+\$)?)? (?:\.(?:\d+|\*(?:\d+\$)?))? (?:hh|ll|I32|I64|[hlLqjzt](?=[a-zA-Z]))?"
_PLACEHOLDER = rf"""
      %% | %[A-Za-z_][A-Za-z0-9_]+%(?![A-Za-z(\d]) | %[A-Z][A-Z_]{{2,}}\b | %\#@\w+@
    | (?!(?<=\d)%(?:[a-z]{{2}}|[-,']))  # 100%ig and 5%-Klausel are words
      % (?:\d+\$|\(\w+\))? [-+\#0',]* {_PRINTF_SIZE} (?:[tT][A-Za-z]\b|[A-Za-z@])
    | (?<!\d)(?<!\d\s) % (?:\d+\$|\(\w+\))? [-+\#0']* [ ] [-+\#0']* {_PRINTF_SIZE} [diouxXeEfFgG] \b
    | (?<!\d) %\d+ \b
    | \{{ [ ]?\w+ [ ]?,[ ]? (?:plural|select|selectordinal) [ ]?,  # an ICU message, whole
      (?: [^{{}}] | \{{ (?: [^{{}}] | \{{ [^{{}}]{{0,200}} \}} ){{0,500}} \}} ){{1,500}} \}}
    | \{{\{{\{{? [^{{}}]{{1,200}} \}}\}}\}}? | \{{% [^{{}}]{{1,200}} %\}}
    | [$%\#]? \{{ [ ]? (?:[$\#@]?[\w.\[\]-]{{1,64}})? (?:![rsa])? (?:[ ]?[:,][^{{}}]{{0,40}})? [ ]? \}}
    | \$\( [A-Za-z_]\w* \) | \$[A-Za-z_][A-Za-z0-9_]*\$?
    | \b[A-Za-z]:\\[\w\\.$~-]*\w  # a Windows path, whose \n is no line break
    | \\[nrt]
"""
MASK = re.compile(r"__[a-z][a-z0-9-]*(?:_[0-9]+)?__")
BUILT_IN_PATTERNS = {"url": _URL, "email": _EMAIL, "placeholder": _PLACEHOLDER}
_BUILT_IN = re.compile(
    "|".join(f"(?P<{name}>{pattern})" for name, pattern in BUILT_IN_PATTERNS.items())
    + f"|(?P<literal>{MASK.pattern})|(?P<reference>(?-x:{entities.REFERENCE.pattern}))",
    re.VERBOSE,
)
_MAY_MATCH = re.compile(r"[%{$\\@&]|://|__|www\.", re.IGNORECASE)
_ADDRESS_GOES_ON = re.compile(r"[/@]|[=?#]\w|&amp;\w|\.[a-z]")
_SELECTOR = re.compile(r"([^\s.\[\]<>/]+)(?:\.(\S+))?")


class Protected(NamedTuple):
    """Characters of a segment's text to copy. An element's content has no `name`; a match has its pattern's."""

    start: int
    end: int
    name: str | None


class Protection:
    """The built-in patterns, the user's own, and the elements whose content is copied.

    An element is named as `code`, or with one of its classes as `span.command`. `labels` are matched exactly.
    """

    def __init__(
        self, patterns: Mapping[str, str] | None = None, elements: Sequence[str] = (), labels: Collection[str] = ()
    ) -> None:
        self._labels = labels
        self._patterns = {name: compile_pattern(name, source) for name, source in (patterns or {}).items()}
        self._selectors = set()
        for selector in elements:
            if not (match := _SELECTOR.fullmatch(selector)):
                raise InputError(f"'{selector}' names no element. Write a name such as code or span.command.")
            self._selectors.add((match.group(1).lower(), match.group(2)))

    def find(self, segment: Segment, *, copy_elements: bool = True) -> list[Protected]:
        """What to copy, in order and without overlaps. Elements go first, then the user's patterns."""
        found = self._element_contents(segment) if copy_elements else []
        text = segment.text
        if not self._patterns and not _MAY_MATCH.search(text):
            return found
        for name, pattern in self._patterns.items():
            for start, end in list(_free_runs(segment, found)):
                found += (Protected(*span, name) for span in find_matches(name, pattern, text, start, end))
        for start, end in list(_free_runs(segment, found, _inside_addresses(segment))):
            for match in _BUILT_IN.finditer(text[start:end]):
                kind = match.lastgroup
                if kind != "reference" or entities.resolve(match.group()) is None:
                    kind = kind if kind in BUILT_IN_PATTERNS else "placeholder"
                    found.append(Protected(start + match.start(), start + match.end(), kind))
        return sorted(found)

    def _element_contents(self, segment: Segment) -> list[Protected]:
        """Runs of text whose innermost element with a say on translation says no."""
        found, start = [], 0
        verdicts: dict[int, bool] = {}
        for index, tag in enumerate(segment.tags):
            if tag.partner is None:
                continue
            was_copying = next(reversed(verdicts.values()), False)
            if tag.kind == "close":
                verdicts.pop(tag.partner, None)
            elif (verdict := self._is_copied(tag)) is not None:
                verdicts[index] = verdict
            copying = next(reversed(verdicts.values()), False)
            if copying and not was_copying:
                start = tag.offset
            elif was_copying and not copying and segment.text[start : tag.offset].strip():
                found.append(Protected(start, tag.offset, None))
        return found

    def _is_copied(self, tag: Tag) -> bool | None:
        if (
            not (self._selectors or self._labels)
            and "translate" not in tag.markup.lower()
            and "protected" not in tag.markup
        ):
            return None
        found = {key.lower().rpartition(":")[2]: value for key, value in attributes(tag.markup).items()}
        if (answer := found.get("translate", "").lower()) in ("yes", "no"):
            return answer == "no"
        classes = found.get("class", "").split()
        if found.get("mtype") == "protected" or "notranslate" in classes or tag.label in self._labels:
            return True
        name = tag.name.lower()
        return any((name, one_class) in self._selectors for one_class in (None, *classes)) or None


def compile_pattern(name: str, source: str) -> "regex.Pattern[str]":
    """A user's pattern, checked. Its name becomes a mask, so it is limited to what a mask may hold."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name) or name.lower() == "xml":
        raise InputError(f"'{name}' cannot name a pattern. Use ASCII letters, digits, - and _, but not 'xml'.")
    try:
        return regex.compile(source)
    except regex.error as error:
        raise InputError(f"The pattern '{name}' is not a regular expression: {error}.") from None


def mask_for(name: str, number: int | None = None) -> str:
    stem = name.lower().replace("_", "-")
    return f"__{stem}__" if number is None else f"__{stem}_{number}__"


def find_matches(name: str, pattern: "regex.Pattern[str]", text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Where a user's pattern matches, less white space at a match's ends and never half an entity."""
    try:
        matches = list(pattern.finditer(text, start, end, timeout=PATTERN_TIMEOUT_SECONDS))
    except TimeoutError:
        raise InputError(
            f"The pattern '{name}' timed out after {PATTERN_TIMEOUT_SECONDS:g} seconds. "
            "Rewrite it without nested or overlapping repetition."
        ) from None
    references = [match.span() for match in entities.REFERENCE.finditer(text, start, end)] if matches else []
    spans: list[tuple[int, int]] = []
    for match in matches:
        first = match.end() - len(match.group().lstrip())
        last = match.start() + len(match.group().rstrip())
        if first < last:
            first = next((left for left, right in references if left < first < right), first)
            last = next((right for left, right in references if left < last < right), last)
            if not spans or spans[-1][1] <= first:
                spans.append((first, last))
    return spans


def _inside_addresses(segment: Segment) -> set[int]:
    """The offsets of tags past which a URL or an e-mail address would go on, as in /<var>id</var>/edit."""
    inside: set[int] = set()
    if "@" in segment.text or "/" in segment.text:
        for offset, group in groupby(segment.tags, lambda tag: tag.offset):
            tags, left = list(group), segment.text[offset - 1 : offset]
            opens_part = left and left in "/@=?#." and all(tag.kind != "close" for tag in tags)
            if (opens_part or _ADDRESS_GOES_ON.match(segment.text, offset)) and not any(
                tag.is_line_break for tag in tags
            ):
                inside.add(offset)
    return inside


def _free_runs(segment: Segment, taken: list[Protected], joined: Collection[int] = ()) -> Iterator[tuple[int, int]]:
    """Stretches of text that hold nothing already protected, and no tag except at the `joined` offsets."""
    ends = {span.start: span.end for span in taken}
    cuts = (tag.offset for tag in segment.tags if tag.offset not in joined)
    edges = sorted({0, len(segment.text), *cuts, *ends, *ends.values()})
    busy_until = 0
    for start, end in pairwise(edges):
        busy_until = ends.get(start, busy_until)
        if start >= busy_until:
            yield start, end
