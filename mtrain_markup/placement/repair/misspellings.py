"""Markup that stands in its place, but is mangled, escaped or spelled as Markdown."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from html import escape

from mtrain_markup.markup.checking.differences import squeezed
from mtrain_markup.markup.checking.elements import ElementKey, key_of
from mtrain_markup.markup.checking.marks import Mark, marks_of
from mtrain_markup.markup.checking.matching import compare
from mtrain_markup.markup.checking.own_content import content_of, contents_of
from mtrain_markup.markup.checking.placeholders import EMBEDDED
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import argument_of, markdown
from mtrain_markup.markup.syntaxes.base import GAP
from mtrain_markup.placement.repair.revision import LIKELY, RESPELLED, Correction, TaggedOffsets
from mtrain_markup.scripts import is_spaced_letter

_QUOTES = "\"'„“”‘’«»"
_QUOTE = rf"(?:\\?[{_QUOTES}]|&(?:amp;)?(?:quot|apos|#34|#39);)"
_SPELLINGS = {
    "<": "(?:<|&(?:amp;)?(?:lt|#60|#x3c);|＜|‹)",
    ">": "(?:>|&(?:amp;)?(?:gt|#62|#x3e);|＞|›)",
    "&": "&(?:amp;){0,2}",
    "/": r"\\?[/／]",
} | dict.fromkeys(_QUOTES, _QUOTE)
_FULL_WIDTH = 0xFEE0  # from an ASCII character to its wide form
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*("[^"]*"|'[^']*')""")
_LOOSE_ATTRIBUTE = re.compile(rf"([\w:.-]+)\s*=\s*{_QUOTE}(.*?){_QUOTE}(?=\s*(?:[\w:.-]+\s*=|/|>|&gt;|＞|$))")
_WHOLE = re.compile(r"""(?:<|&lt;)/?[\w:.-]+(?:\s+[\w:.-]+=(?:"[^"]*"|'[^']*'))*\s*/?(?:>|&gt;)|\{\w+\}""")
_SHORTEST_GLUED_NAME = 3
_WORDS = re.compile(r"[^\W\d_]+(?:[.!?:][^\W\d_]+)*")
_ANY_VALUE = "\0"
_LONGEST = 1000  # characters of markup that is looked for
_MARKDOWN_NAMES = {"**": "strong", "__": "strong", "*": "em", "_": "em", "~~": "del", "[": "a", "`": "code"}
_STRONG = re.compile(r"(\*\*)(\S.*?)(?<=\S)(\*\*)(?!\*)")
_CODE_SPAN = re.compile(r"(?<!`)`[^`]+`(?!`)")


def respellings(source: Segment, target: Segment) -> list[Correction]:
    """Edits that turn what is left of missing marks into those marks again."""
    ours, theirs = marks_of(source), marks_of(target)
    written, layout = target.render(), TaggedOffsets(target)
    present = Counter(mark.written for mark in theirs)
    lacking = Counter(mark.written for mark in ours if mark.is_certain and len(mark.written) <= _LONGEST) - present
    matched = {mark for own, mark in compare(ours, theirs).counterparts.items() if own.key == mark.key}
    known = {mark.written for mark in ours}
    intact = [mark for mark in theirs if mark in matched or mark.written in known]
    for start, end in filter(None, map(layout.of_mark, intact)):
        written = _blanked(written, start, end)
    prose, edits = source.text, []
    for markup in lacking:
        prose = prose.replace(markup, GAP)
    # The longest first, or the `b>` of a mangled </b> would pass for a <b>.
    for is_whole in (True, False):
        if not is_whole:  # <bold> is no <b that lacks its >
            written = _WHOLE.sub(lambda match: GAP * len(match.group()), written)
        for markup in sorted(+lacking, key=len, reverse=True):
            pattern = _pattern(markup, is_whole)
            for match in list(pattern.finditer(written)) if pattern else ():
                is_prose = written.count(match.group()) <= prose.count(match.group())
                if lacking[markup] and not is_prose and match.group() != markup and GAP not in match.group():
                    end = match.end() + (not is_whole and _is_wrong_bracket(written, match))
                    edits.append(Correction(match.start(), end, with_translations(markup, match.group()), RESPELLED))
                    if _has_taken_the_space(source, markup, match):
                        edits.append(Correction(match.start(), match.start(), " "))
                    written = _blanked(written, *match.span())
                    lacking[markup] -= 1
    return edits


def _has_taken_the_space(source: Segment, markup: str, damaged: re.Match[str]) -> bool:
    """An engine that takes the % for a percentage makes `by% s` of `by %s`."""
    before = damaged.string[: damaged.start()][-1:]
    return damaged.group().startswith("% ") and f" {markup}" in source.text and is_spaced_letter(before)


def _is_wrong_bracket(text: str, beginning: re.Match[str]) -> bool:
    """Whether a bracket that closes nothing follows in place of a brace, as in `{name]`."""
    closing = text[beginning.end() : beginning.end() + 1]
    opening = {")": "(", "]": "["}.get(closing)
    return bool(opening and beginning.group()[0] == "{" and text.count(closing) > text.count(opening))


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + GAP * (end - start) + text[end:]


@lru_cache(maxsize=1024)
def _pattern(markup: str, is_whole: bool) -> re.Pattern[str] | None:
    """A pattern for the markup in any spacing, quotes, case, width and escaping, or else without one bracket."""
    general = _ATTRIBUTE.sub(
        lambda match: f'{match[1]}="{_ANY_VALUE}"' if _is_text(markup, match) else match.group(), markup
    )
    tokens = re.findall(r"\w+|\S", decode(general))
    parts = list(map(_token_pattern, tokens))
    if len(tokens) < 2:
        return None
    if tokens[-2:] == ["/", ">"]:
        parts[-2] = f"(?:{parts[-2]})?"
    if is_whole and markup.startswith("{{") and markup.endswith("}}") and len(tokens) > 4:
        parts[0], parts[-1] = f"(?:{parts[0]}\\s?)?{parts[1]}", f"{parts[-2]}(?:\\s?{parts[-1]})?"
        del parts[1], parts[-2]
    if is_whole:
        ending = r"(?![A-Za-z])" if tokens[-1].isalnum() else ""  # "50 % sind" holds no %s
        return re.compile(r"[\s\u200b-\u200f\u202a-\u202e\u2066-\u2069]{0,3}".join(parts) + ending, re.IGNORECASE)
    argument = argument_of(markup)
    if argument and argument.family == "%" and argument.name and markup[-2] in ")$":  # without its type
        return re.compile(re.escape(markup[:-1]) + r"(?!\w)")
    if tokens[0] + tokens[-1] not in ("<>", "{}") or len(tokens) < 3:
        return None
    # What is left is hardly more than a word, so it must be spelled exactly.
    beginning, ending = _without_a_bracket(markup)
    is_a_syllable = len(tokens) == 3 and len(tokens[1]) < _SHORTEST_GLUED_NAME  # "Datei>Neu" holds no <i>
    apart = r"(?<!\w)" if is_a_syllable or tokens[0] == "{" else ""
    return re.compile(f"{re.escape(beginning)}|{apart}{re.escape(ending)}")


def _without_a_bracket(markup: str) -> tuple[str, str]:
    if markup.startswith("&lt;"):
        return markup.removesuffix("&gt;").removesuffix(">"), markup.removeprefix("&lt;")
    return markup[:-1], markup[1:]


def _token_pattern(token: str) -> str:
    if token == _ANY_VALUE:
        return "[^<>=]{0,500}?"
    if token in _SPELLINGS:
        return _SPELLINGS[token]
    if len(token) == 1 and "!" <= token <= "~":
        return f"[{re.escape(token)}{chr(ord(token) + _FULL_WIDTH)}]"
    return re.escape(token)


def _is_text(markup: str, attribute: re.Match[str]) -> bool:
    """Whether the attribute is a translator's to change, as a title is."""
    return isinstance(key := key_of(markup), ElementKey) and key == key_of(_with_value(markup, attribute, "changed"))


def _is_address(markup: str, attribute: re.Match[str]) -> bool:
    key, changed = key_of(markup), key_of(_with_value(markup, attribute, "changed"))
    return isinstance(key, ElementKey) and isinstance(changed, ElementKey) and key.addresses != changed.addresses


def _with_value(markup: str, attribute: re.Match[str], value: str) -> str:
    return markup[: attribute.start(2) + 1] + value + markup[attribute.end(2) - 1 :]


def with_translations(markup: str, damaged: str) -> str:
    """The source's markup, with the title, the alt, the address and the like of the tag that it replaces."""
    theirs = dict(_LOOSE_ATTRIBUTE.findall(damaged))
    for attribute in reversed(list(_ATTRIBUTE.finditer(markup)) if theirs else []):
        own, quote = attribute[2][1:-1], attribute[2][0]
        value = decode(theirs.get(attribute[1], own))
        is_translated = value != decode(own) and _is_text(markup, attribute)
        is_localized = squeezed(value) != squeezed(own) and _is_address(markup, attribute)
        if (is_translated or is_localized) and EMBEDDED.findall(value) == EMBEDDED.findall(own):
            value = escape(value, quote=False).replace(quote, "&quot;" if quote == '"' else "&apos;")
            markup = _with_value(markup, attribute, value)
    return markup


def lost_line_breaks(source: Segment, target: Segment) -> list[Correction]:
    """An engine that drops the tag of `open<br/>Close` leaves `openClose`."""
    missing = compare(marks_of(source), marks_of(target)).missing
    lost = [source.tags[mark.index] for mark in missing if mark.index is not None]
    lost = [tag for tag in lost if tag.is_line_break]
    taken = {tag.offset for tag in target.tags}
    seams = [
        word.start() + at
        for word in (_WORDS.finditer(target.text) if lost else ())
        if word.group() not in source.text
        for at in range(2, len(word.group()) - 1)
        if word.group()[at : at + 2].istitle() and word.group()[at].isupper() and word.group()[at - 2 : at].islower()
        if word.start() + at not in taken
    ]
    if len(seams) != len(lost):
        return []
    layout = TaggedOffsets(target)
    return [Correction(*layout.of_text(at, at), tag.markup, LIKELY) for at, tag in zip(seams, lost, strict=True)]


def markdown_as_tags(source: Segment, target: Segment) -> list[Correction]:
    """Language models write **this** for a pair. As an element, it is one more renamed tag."""
    comparison = compare(marks_of(source), marks_of(target))
    room = _count_pairs(comparison.missing) - _count_pairs(comparison.surplus)
    if room <= 0:
        return []
    written, layout = target.render(), TaggedOffsets(target)
    hidden = written
    for start, end in filter(None, map(layout.of_mark, comparison.counterparts.values())):
        hidden = _blanked(hidden, start, end)
    in_prose = {source.text[slice(*opening)] for opening, _ in _markdown_pairs(source.text)}
    in_prose |= {each for each in _MARKDOWN_NAMES if each != "[" and each in source.text}
    pairs = [pair for pair in _markdown_pairs(hidden) if written[slice(*pair[0])] not in in_prose]
    known = contents_of(mark.written for mark in comparison.source)
    pairs = [pair for pair in pairs if content_of(written[slice(*pair[1])]) <= known]  # or else it is a link of its own
    edits: list[Correction] = []
    for opening, closing in sorted(pairs):
        is_taken = any(edit.start < end and start < edit.end for edit in edits for start, end in (opening, closing))
        if is_taken or len(edits) == 2 * room:
            continue
        name = _MARKDOWN_NAMES[written[slice(*opening)]]
        edits += (
            Correction(*opening, f"<{name} markdown=''>", RESPELLED),
            Correction(*closing, f"</{name}>", RESPELLED),
        )
    return edits


def _count_pairs(marks: list[Mark]) -> int:
    return sum(mark.follows_partner and mark.partner in marks for mark in marks)


def _markdown_pairs(text: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    for code in _CODE_SPAN.finditer(text):
        yield (code.start(), code.start() + 1), (code.end() - 1, code.end())
    for strong in _STRONG.finditer(text):  # CommonMark would not take all of these
        yield strong.span(1), strong.span(3)
    halves = [
        each for each in markdown.read(_STRONG.sub(rf"{GAP * 2}\2{GAP * 2}", text)) if each.kind in ("open", "close")
    ]
    for opening, closing in zip(halves[::2], halves[1::2], strict=True):
        if text[opening.start : opening.end] in _MARKDOWN_NAMES and not text.startswith("][", closing.start):
            yield (opening.start, opening.end), (closing.start, closing.end)
