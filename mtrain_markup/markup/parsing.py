"""Reading a line once, in all its syntaxes, into a Segment."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

from mtrain_markup.markup import entities
from mtrain_markup.markup import syntaxes as known
from mtrain_markup.markup.editing import after_tags, before_tags
from mtrain_markup.markup.html import RAW_TEXT
from mtrain_markup.markup.limits import MOST_CHARACTERS, MOST_TAGS, UNCLOSED_BRACE
from mtrain_markup.markup.memo import memo_in_use
from mtrain_markup.markup.roles import is_spaced_like_a_word, with_roles
from mtrain_markup.markup.segment import Choice, Segment, Span, Tag
from mtrain_markup.markup.syntaxes import addresses, escaped_html, icu, po4a, printf, xml
from mtrain_markup.markup.syntaxes.base import GAP, Found
from mtrain_markup.scripts import may_cling

GLUED_PAIR = "placeholder-pair"
LONE_BRACE = "lone-brace"

_BRACE = re.compile("[{}]")
_OPENING_BRACE = re.compile(r"\{(?=[\w{%$#])")
_NAME_OR_NUMBER = re.compile(r"%\d|[%$]?\{\{?[/$]?[\w-]+\}\}?|\[\[/?\w+\]\]|[$%]\w+[$%]")
_PHRASE = re.compile(r"[^\W\d_]{2}[^\n]*(?<=[\w.!?])")
_WRAPPING = str.maketrans("\n\r\t", "   ")


def parse(
    line: str, syntaxes: Collection[str] = (), *, bare_native_code: bool = False, is_wrapped: bool = False
) -> Segment:
    """Any string parses, and renders back unchanged. `syntaxes` are those that `--syntax` turns on.

    `bare_native_code` is for the content of XLIFF and TMX files, where every <ph> holds native code.
    With `is_wrapped`, line breaks and tabs only wrap a paragraph, unless they are written as references.
    """
    if po4a.is_surely_in(line):  # whose codes would be taken for tags
        return read_text(Segment(line), syntaxes, is_wrapped=is_wrapped)
    segment = xml.read(line, bare_native_code=bare_native_code, is_markdown="markdown" in syntaxes)
    return read_text(segment, syntaxes, is_wrapped=is_wrapped)


def parse_like(source: Segment, line: str, syntaxes: Collection[str]) -> Segment:
    """Read a translation. A <ph> without attributes holds native code if the source's does, as in a TMX file."""
    return parse(line, syntaxes, bare_native_code=any(map(xml.is_bare_native_code, source.tags)))


def read_text(
    segment: Segment, syntaxes: Collection[str] = (), *, is_wrapped: bool = False, certain: Sequence[Found] = ()
) -> Segment:
    """The second half of `parse`: find the markup in the text between a segment's XML tags.

    `certain` is what a format's own parser has found in that text.
    """
    if memo := memo_in_use():
        key = segment.text, segment.tags, segment.spans, frozenset(syntaxes), is_wrapped, *certain
        return memo.recall(key, lambda: _read_text(segment, syntaxes, is_wrapped, certain))
    return _read_text(segment, syntaxes, is_wrapped, certain)


def _read_text(segment: Segment, syntaxes: Collection[str], is_wrapped: bool, certain: Sequence[Found]) -> Segment:
    if len(segment.text) > MOST_CHARACTERS or len(segment.tags) > MOST_TAGS:  # it is about to be refused
        return segment
    found, choices = _find(segment, syntaxes, is_wrapped, certain)
    if not found:
        return with_roles(segment)
    found = _with_glued_pairs(segment.text, found)
    starts = {each.start for each in certain if each.kind}
    halves = [index for index, each in enumerate(found) if each.kind in ("open", "close")]
    # A pair that a format's parser has found wins over one that would cross it, as the asterisks in *[a*](b) would.
    partners = _partners(segment, found, [index for index in halves if found[index].start in starts], {})
    partners |= _partners(segment, found, [index for index in halves if index not in partners], partners)
    return with_roles(_lifted(segment, found, partners, choices))


def find_values(segment: Segment) -> list[Span]:
    """The placeholders and addresses in a text that stays as it is, so that other spellings of tags count too."""
    found, _ = _find(segment, (), is_wrapped=True)
    return [
        Span(each.start, each.end, "value", each.name, each.argument)
        for each in found
        if each.role == "value"
        or (each.kind and each.stands_alone and each.name != "html")
        or (each.role == "boundary" and segment.text[each.start] == "\\")
    ]


class _View:
    """A segment's text as the syntaxes read it: entities resolved, and a GAP for the tags at each offset."""

    def __init__(self, segment: Segment, is_wrapped: bool) -> None:
        text = segment.text.translate(_WRAPPING) if is_wrapped else segment.text
        inside = addresses.tags_inside(segment) if segment.tags else ()
        changes = [(offset, offset, GAP) for offset in {tag.offset for tag in segment.tags} if offset not in inside]
        for reference in entities.REFERENCE.finditer(text) if "&" in text else ():
            start, end = reference.span()
            if (character := entities.resolve(reference.group())) and not _holds_tag(segment, start, end):
                changes.append((start, end, character[0]))
        pieces: list[str] = []
        done = length = 0
        self._read_at, self._written_at = [0], [0]
        for start, end, replacement in sorted(changes):
            pieces += (text[done:start], replacement)
            length += start - done + 1
            done = end
            self._read_at.append(length)
            self._written_at.append(end)
        self.text = "".join(pieces) + text[done:]

    def moved(self, found: list[Found], at: Callable[[int], int]) -> list[Found]:
        """What was found, at the offsets that `written_at` or `read_at` gives. Mostly they are the same."""
        if len(self._read_at) == 1:
            return found
        return [each._replace(start=at(each.start), end=at(each.end)) for each in found]

    def written_at(self, offset: int) -> int:
        index = bisect_right(self._read_at, offset) - 1
        return self._written_at[index] + offset - self._read_at[index]

    def read_at(self, offset: int) -> int:
        """For the offset of a tag, the place after its GAP."""
        index = bisect_right(self._written_at, offset) - 1
        return self._read_at[index] + offset - self._written_at[index]


def _holds_tag(segment: Segment, start: int, end: int) -> bool:
    return after_tags(segment, start).tags < before_tags(segment, end).tags


def _find(
    segment: Segment, syntaxes: Collection[str], is_wrapped: bool, certain: Sequence[Found] = ()
) -> tuple[list[Found], list[Choice]]:
    """The markup in the segment's text: in order, without overlaps, and at offsets of the text as written."""
    if segment.tags:
        certain = [*certain, *(Found(start, end, "copied", "element") for start, end in _raw_texts(segment))]
    if not certain and known.is_prose(segment.text):
        return [], []
    view = _View(segment, is_wrapped)
    found = view.moved(_without_overlaps(certain), view.read_at) if certain else []
    text = whole = _blanked(view.text, found) if found else view.text
    latest, choices = icu.read(text)
    for readers in known.rounds(frozenset(syntaxes)):
        if latest:
            latest.sort()
            text = _blanked(text, latest)
            found += latest
            if known.is_prose(text.replace(GAP, " ")):  # as after the placeholders of most messages
                latest = []
                break
        latest = _without_overlaps([each for read in readers for each in read(text)])
    found += latest
    last_closing = whole.rfind("}")
    for brace in _BRACE.finditer(_blanked(text, latest)) if "{" in text or "}" in text else ():
        is_unclosed = brace.start() > last_closing and _OPENING_BRACE.match(text, brace.start())
        found.append(Found(*brace.span(), "copied", UNCLOSED_BRACE if is_unclosed else LONE_BRACE))
    if not found:
        return [], []
    at = view.written_at
    written = view.moved(_without_overlaps(found), at)
    # A span may have tags inside, as an address can. A tag may not.
    kept = [each for each in written if each.start < each.end and not (each.kind and _holds_tag(segment, *each[:2]))]
    return kept, [choice.moved(at) for choice in choices]


def _raw_texts(segment: Segment) -> list[tuple[int, int]]:
    return [
        (opening.offset, closing.offset)
        for index, (opening, closing) in enumerate(pairwise(segment.tags))
        if closing.partner == index and closing.markup.startswith(("</s", "</S")) and opening.name.lower() in RAW_TEXT
    ]


def _without_overlaps(found: Sequence[Found]) -> list[Found]:
    if len(found) < 2:
        return list(found)
    kept: list[Found] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end)):
        if not kept or kept[-1].end <= each.start:
            kept.append(each)
    return kept


def _blanked(text: str, found: Sequence[Found]) -> str:
    pieces: list[str] = []
    done = 0
    for each in found:
        pieces += (text[done : each.start], GAP * (each.end - each.start))
        done = each.end
    return "".join(pieces) + text[done:]


def _with_glued_pairs(text: str, found: list[Found]) -> list[Found]:
    """Programs often fill two placeholders with the halves of a link: `the %shelp page%s`."""
    for index, (first, second) in enumerate(pairwise(found)):
        if (
            found[index].role == second.role == "value"
            and _PHRASE.fullmatch(text, first.end, second.start)
            and not may_cling(text[first.end])  # such a word is glued to any placeholder
            and not text[first.start - 1 : first.start].isalnum()
            and not text[second.end : second.end + 1].isalnum()
            and all(_may_be_a_tag(text, each) for each in (first, second))
        ):
            family = f"{GLUED_PAIR} {index}"
            found[index] = Found(first.start, first.end, "pair", GLUED_PAIR, "open", family, argument=first.argument)
            found[index + 1] = Found(
                second.start, second.end, "pair", GLUED_PAIR, "close", family, argument=second.argument
            )
    return found


def _may_be_a_tag(text: str, value: Found) -> bool:
    """Whether a program could fill the placeholder with a tag, which takes a string without a format."""
    if value.argument and value.argument.family == printf.FAMILY:
        return value.argument.type in ("s", "@") and not text[value.end - 2].isdigit()
    return bool(_NAME_OR_NUMBER.fullmatch(text, value.start, value.end))


def _partners(
    segment: Segment, found: Sequence[Found], halves: Sequence[int], paired: Collection[int]
) -> dict[int, int]:
    """The other half of each of these that has one, unless the pair would cross another or an XML element."""
    if not halves:
        return {}
    events = [(tag.offset, 0, index) for index, tag in enumerate(segment.tags) if tag.partner is not None]
    events += [(found[index].start, 1, index) for index in (*halves, *paired)]
    partners: dict[int, int] = {}
    # For each open XML element or earlier pair, the halves opened directly in it, and their places there by family.
    scopes: list[tuple[list[int], defaultdict[str, list[int]]]] = [([], defaultdict(list))]
    for _, is_found, index in sorted(events):
        opened, by_family = scopes[-1]
        if not is_found or index in paired:
            if (found[index].kind if is_found else segment.tags[index].kind) == "open":
                scopes.append(([], defaultdict(list)))
            elif len(scopes) > 1:
                scopes.pop()
        elif found[index].kind == "open":
            by_family[found[index].family].append(len(opened))
            opened.append(index)
        elif places := by_family[found[index].family]:
            place = places[-1]
            partners[opened[place]], partners[index] = index, opened[place]
            while len(opened) > place:
                by_family[found[opened.pop()].family].pop()
    return partners


def _is_tag_by_itself(segment: Segment, found: Found) -> bool:
    """HTML leaves a <li> open, and a segment may hold half an element. Spaced like a word, it is only talked about."""
    if found.name != escaped_html.NAME or found.kind == "point":
        return found.kind == "point"
    return found.stands_alone and not is_spaced_like_a_word(segment.text, found.start, found.end)


def _span(segment: Segment, found: Found) -> Span:
    """Half a pair that has no partner is a placeholder like any other."""
    if found.kind:
        argument = found.argument or known.argument_of(segment.text[found.start : found.end])
        return Span(found.start, found.end, "value", "placeholder", argument)
    return Span(found.start, found.end, found.role, found.name, found.argument)


def _lifted(segment: Segment, found: Sequence[Found], partners: dict[int, int], choices: list[Choice]) -> Segment:
    """The segment with what was found: tags taken out of its text, and spans left in it."""
    lifted = [index for index, each in enumerate(found) if index in partners or _is_tag_by_itself(segment, each)]
    ends, removed = [0], [0]
    for index in lifted:
        ends.append(found[index].end)
        removed.append(removed[-1] + found[index].end - found[index].start)

    def at(offset: int) -> int:
        return offset - removed[bisect_right(ends, offset) - 1]

    taken = set(lifted)
    left = (each for index, each in enumerate(found) if index not in taken and each.stands_alone)
    spans = tuple(_span(segment, each).moved(at) for each in left)
    if not lifted:
        return Segment(segment.text, segment.tags, spans, tuple(choices))
    old = [(tag.offset, 0, index) for index, tag in enumerate(segment.tags)]
    order = sorted(old + [(found[index].start, 1, index) for index in lifted])
    numbers = {(is_new, index): number for number, (_, is_new, index) in enumerate(order)}
    tags = []
    for offset, is_new, index in order:
        if is_new:
            each = found[index]
            markup, partner = segment.text[each.start : each.end], numbers.get((1, partners.get(index, -1)))
            kind, may_drop = each.kind or "point", each.name in known.DROPPABLE
            tags.append(Tag(markup, kind, at(offset), partner, each.role, each.name, may_drop, each.argument))
        else:
            tag = segment.tags[index]
            tags.append(tag.at(at(offset), None if tag.partner is None else numbers[0, tag.partner]))
    starts = [found[index].start for index in lifted]
    text = "".join(segment.text[start:end] for start, end in zip(ends, [*starts, len(segment.text)], strict=True))
    return Segment(text, tuple(tags), spans, tuple(choice.moved(at) for choice in choices))
