"""What must hold of the text between the marks."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mtrain_markup.markup.checking.forms import differ_in_number
from mtrain_markup.markup.checking.kinds import problem, quoted, short
from mtrain_markup.markup.checking.marks import Mark
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.limits import UNCLOSED_BRACE
from mtrain_markup.markup.parsing import LONE_BRACE
from mtrain_markup.markup.protection import COPIED_ELEMENT, Protection
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Argument, Segment, Span
from mtrain_markup.markup.syntaxes import formulas, marks_access_key

_MOST_SOUGHT = 1000  # spans; each search reads the whole text
_BARE = {"<": re.compile("<"), "&": re.compile(r"&(?!#\d+;|#[xX][0-9a-fA-F]+;|[^\W\d][\w.:-]*;)")}
_BARE_IN_HTML = {"<": re.compile("<[A-Za-z/]")}
_ESCAPED = re.compile("&(?:amp|lt);")
_EXAMPLE = re.compile(r"example@|(?:[^@/]*@|\w+://(?:[\w-]+\.)*)example\.(?:com|net|org)\b")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d+(?:[.,'’ \xa0\u202f]\d+)*")
_DIGITS = re.compile(r"\d+")
_LARGEST_IN_WORDS = 12
_PLAIN_CODE = re.compile(r"--[a-z][\w-]*|[\w.:]+\(\)|~?/[\w./-]+/[\w.-]+|[a-z][a-z\d]+(?:_[a-z\d]+)+")
_QUOTED_CODE = re.compile(r"`+([^`%{<]+)`+")  # placeholders in it are marks of their own
_PARTED_ENTITY = re.compile(r"&(?:amp;)? ?(?:# ?)?\w{1,30} ?;")
_PARTED_ESCAPE = re.compile(r"\\ [nrt]")
_NUMBERED = re.compile(r"%\d\$[sd@]")
_DISPLACED_NUMBER = re.compile(r"%[1-9][sd@]\$|(?<![%\d])(?:\$[1-9]|[1-9]\$)%[sd@]")
_COMMON_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|nbsp|#\d+|#x[\da-fA-F]+);")
_LINE_BREAKS = ("\n", "\\n")


def copied_text(source: Segment, target: Segment, protection: Protection) -> Iterator[Problem]:
    """The content of <script> or translate="no", and whatever the user says must be copied."""
    ours = _copies(source, protection)
    if not ours:
        return
    theirs = {_normal(target.written(span)) for span in _copies(target, protection)}
    text = _normal(target.text)
    wanted = {_normal(source.written(span)): span for span in ours[:_MOST_SOUGHT]}
    for copy, span in wanted.items():
        # Where an element has lost its tags, that is the problem.
        is_replaced = span.name == COPIED_ELEMENT and any(copy in other for other in theirs - wanted.keys())
        if copy not in theirs and (is_replaced or copy not in text):
            yield problem("changed-copy", f"{quoted(copy)} must be copied as it is")


def _copies(segment: Segment, protection: Protection) -> Sequence[Span]:
    if segment.spans:
        segment = Segment(
            segment.text, segment.tags, tuple(each for each in segment.spans if each.name == COPIED_ELEMENT)
        )
    return protection.protect(segment).spans


def _normal(text: str) -> str:
    return " ".join(decode(text).split())


def addresses_and_code(source: Segment, target: Segment) -> Iterator[Problem]:
    text = decode(target.text) if source.spans else ""
    for span in source.spans[:_MOST_SOUGHT]:
        if span.name in ("url", "email"):
            if (address := decode(source.written(span))) not in text and not _is_translated_example(address, target):
                yield problem("changed-address", f"{quoted(address)} is not in the target")
        elif span.name == "code":
            written = decode(source.written(span))
            code = _QUOTED_CODE.fullmatch(written) or _PLAIN_CODE.fullmatch(written.partition("=")[0])
            if code and code.group().strip("`") not in text:
                yield problem("changed-code", f"{quoted(code.group())} is not in the target")
            elif written not in text and formulas.FORMULA.fullmatch(written) and not formulas.has_words(written):
                yield problem("changed-code", f"{quoted(written)} is not in the target")


def _is_translated_example(address: str, target: Segment) -> bool:
    """Whether the address is only an example, such as joe@example.com, and the target has one of its own."""
    example = _EXAMPLE.match(address)
    has_own = any(span.name in ("url", "email") for span in target.spans)
    return bool(example and has_own and example[0] not in target.text)


def parted_escapes(source: Segment, target: Segment) -> Iterator[Problem]:
    for match in find_parted_escapes(source, target):
        yield problem("mangled", f"{match.group().replace(' ', '')} has become {match.group()}")


def mistyped_signs(source: Segment, target: Segment) -> Iterator[Problem]:
    """Slips that leave a valid message, in which the program shows the sign as text."""
    if "$" in target.text and (numbered := _NUMBERED.search(source.text)):
        for match in _DISPLACED_NUMBER.finditer(target.text):
            if match.group() not in source.text:
                yield problem("mangled", f"{match.group()} is no numbered argument, as {numbered.group()} is")
    if "｜" in target.text and "｜" not in source.text and "|" not in target.text and differ_in_number(source, target):
        yield problem("mangled", "| has become ｜, which parts no plural forms")


def find_parted_escapes(source: Segment, target: Segment) -> Iterator[re.Match[str]]:
    """Entities and backslash escapes into which an engine has put a space."""
    if "&" not in target.text and "\\" not in target.text:
        return
    for match in [*_PARTED_ENTITY.finditer(target.text), *_PARTED_ESCAPE.finditer(target.text)][:_MOST_SOUGHT]:
        parted, whole = match.group(), match.group().replace(" ", "")
        is_lost = source.text.count(whole) > target.text.count(whole)
        if parted != whole and parted not in source.text and (is_lost or _COMMON_ENTITY.fullmatch(whole)):
            yield match


def numbers(source: Segment, target: Segment) -> Iterator[Problem]:
    """Finds lost numbers, however their digits are written and grouped. A small number may become a word."""
    if source.choices or target.choices or not _DIGIT.search(source.text):
        return
    if _DIGITS.findall(source.text) == _DIGITS.findall(target.text):
        return
    ours, theirs = _numbers(source), _numbers(target)
    is_replaced = bool(_not_among(theirs, ours))
    for number in _not_among(ours, theirs):
        if is_replaced or len(number) > 2 or not number.isdecimal() or int(number) > _LARGEST_IN_WORDS:
            yield problem("changed-number", f"{quoted(number)} is not in the target")


def _numbers(segment: Segment) -> list[str]:
    spans = [span for span in segment.spans if span.role != "copied"]
    return _NUMBER.findall(decode(_without(segment, spans)))


def _not_among(numbers: Sequence[str], others: Sequence[str]) -> list[str]:
    known = {group for other in others for group in _groups(other)} | {"".join(_groups(other)) for other in others}
    return [each for each in numbers if "".join(_groups(each)) not in known and not known.issuperset(_groups(each))]


@lru_cache(maxsize=1024)
def _groups(number: str) -> Sequence[str]:
    if not number.isascii():
        number = "".join(str(unicodedata.digit(each, " ")) for each in number)
    whole = _DIGITS.findall(number)
    is_grouped = len(whole) > 1 and all(len(group) == 3 for group in whole[1:])
    return ["".join(whole)] if is_grouped else [group.lstrip("0") or "0" for group in whole]


def _without(segment: Segment, spans: Sequence[Span]) -> str:
    starts, ends = [0, *(span.end for span in spans)], [*(span.start for span in spans), None]
    return "\x1f".join(segment.text[start:end] for start, end in zip(starts, ends, strict=True))


def stray_characters(source: Segment, target: Segment, marks: Sequence[Mark], parses_xml: bool) -> Iterator[Problem]:
    """A character that means something in the source's syntax, and stands alone only in the target."""
    if "<" in target.text or "&" in target.text:
        is_xml = any(mark.is_xml and mark.is_certain for mark in marks) or _ESCAPED.search(source.text)
        for character, bare in (_BARE if parses_xml else _BARE_IN_HTML).items() if is_xml else ():
            if bare.search(target.text) and not bare.search(source.text):
                yield problem("ill-formed", f"a {character} is neither escaped nor part of markup")
    families = {mark.key.family for mark in marks if isinstance(mark.key, Argument)}
    for character in sorted(families | {"%"} if "%%" in source.text else families):
        if _has_stray(target, character) and not _has_stray(source, character):
            shown = "a % is neither doubled nor" if character == "%" else "a brace is not"
            yield problem("ill-formed", f"{shown} part of a placeholder")


def _has_stray(segment: Segment, character: str) -> bool:
    rest = without_values(segment)
    return "%" in rest if character == "%" else "{" in rest or "}" in rest


def without_values(segment: Segment) -> str:
    """The prose, with any brace that is part of no placeholder."""
    spans = [span for span in segment.spans if span.name not in (UNCLOSED_BRACE, LONE_BRACE, "amount")]
    return _without(segment, spans)


def edges(source: Segment, target: Segment) -> Iterator[Problem]:
    """A program often joins strings, and gettext refuses one that has lost its last line break."""
    for where, has in (("start", str.startswith), ("end", str.endswith)):
        ours, theirs = has(source.text, _LINE_BREAKS), has(target.text, _LINE_BREAKS)
        if ours != theirs:
            yield problem("spacing", f"the line break at the {where} is {'missing' if ours else 'not in the source'}")
    if "  " in target.text and "  " not in source.text and "\n" not in target.text:
        doubled = (tag for tag in target.tags if target.text[tag.offset - 1 : tag.offset + 1] == "  ")
        halves = (tag for tag in doubled if tag.partner is not None)
        # An empty pair stands for a word, which the program puts into it.
        if tag := next((tag for tag in halves if target.tags[tag.partner or 0].offset != tag.offset), None):
            yield problem("spacing", f"{short(tag.markup)} has a space on both sides")


def accelerator(source: Segment, target: Segment) -> Iterator[Problem]:
    ours = [tag.markup for tag in source.tags if marks_access_key(tag)]
    theirs = [tag.markup for tag in target.tags if marks_access_key(tag)]
    if ours and decode(ours[0]) not in map(decode, theirs):
        yield problem("accelerator", f"the {decode(ours[0])} before the access key is missing")
    elif theirs and not ours:
        yield problem("accelerator", f"the source has no {decode(theirs[0])} before an access key")
