"""Markup on one letter of a word: an accelerator, or <u>O</u>pen.

While the segment is translated or tagged, it is a pair around the whole word. Afterwards it gets a letter again.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mtrain_markup.markup.assembling import Assemble, edited
from mtrain_markup.markup.editing import Excerpt
from mtrain_markup.markup.entities import REFERENCE
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.html import html_name
from mtrain_markup.markup.parsing import find_values
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.segment import XML, Segment, Tag
from mtrain_markup.markup.syntaxes import marks_access_key
from mtrain_markup.markup.target import Target
from mtrain_markup.scripts import may_cling

_LONGEST_WORD = 60
_MOST_TAGS = 40  # each mark costs a pass over the text, and a label has few
_WORD = re.compile(r"[^\W_]*")
_ENDING = re.compile(r"[\s.…:：]*$")


class LetterMark(NamedTuple):
    letter: str
    starts_word: bool
    is_accelerator: bool


def widened(segment: Segment) -> tuple[Excerpt, dict[int, LetterMark]]:
    """The segment with whole words marked, and each such mark by the index of its first tag in `segment`."""
    marks: dict[int, LetterMark] = {}
    tags: list[tuple[int, Tag]] = []
    words = {}
    for index, tag in enumerate(segment.tags[:_MOST_TAGS]):
        if word := _marked_word(segment, index):
            words[index] = word
            marks[index] = LetterMark(segment.text[tag.offset], word[0] == tag.offset, tag.partner is None)
    if not marks:
        return Excerpt(segment, range(len(segment.tags))), {}
    for index, tag in enumerate(segment.tags):
        if index in words:
            may_drop = tag.may_drop and not marks[index].is_accelerator
            tags.append((index, replace(tag, kind="open", offset=words[index][0], role="pair", may_drop=may_drop)))
            if tag.partner is None:
                tags.append((index, replace(tags[-1][1], kind="close", offset=words[index][1])))
        else:
            tags.append(
                (
                    index,
                    replace(tag, offset=words[index - 1][1])
                    if index - 1 in words and tag.partner == index - 1
                    else tag,
                )
            )
    numbers: dict[int | None, int] = {index: number for number, (index, _) in enumerate(tags)}
    paired = []
    for number, (index, tag) in enumerate(tags):
        beside = number + 1 if tag.kind == "open" else number - 1
        paired.append(replace(tag, partner=beside if index in words else numbers.get(tag.partner)))
    return Excerpt(replace(segment, tags=tuple(paired)), [index for index, _ in tags]), marks


def narrowed(step: Assemble, marks: dict[int, LetterMark], *, fixed_text: bool) -> Assemble:
    """Puts each mark back on a letter. The step's origins count the tags of the segment before it was widened."""

    def assemble(results: Iterator[Target]) -> Target:
        result = step(results)
        for index, mark in marks.items():
            result = _on_a_letter(result, index, mark, fixed_text)
        return result

    return assemble if marks else step


def with_doubled_marks(target: Target, part: Segment, whole: Segment) -> Target:
    """In a label with an access key, the & or _ of a translation is doubled, so that it marks no other letter."""
    mark = next((tag.markup for tag in whole.tags if marks_access_key(tag)), None)
    if not mark or any(tag.syntax == XML and tag.partner is not None for tag in whole.tags):  # rich text has no &&
        return target
    character = "(?:&amp;|&(?!#?\\w+;))" if mark.startswith("&") else re.escape(mark)
    return with_prose_replaced(target, part, re.compile(f"{character}{{1,2}}"), lambda match: 2 * mark)


def _marked_word(segment: Segment, index: int) -> tuple[int, int] | None:
    """The range of the word, if this tag starts a mark on one of its letters, and no other markup stands in it."""
    text, tags, tag = segment.text, segment.tags, segment.tags[index]
    is_accelerator = marks_access_key(tag) and tag.partner is None  # or else it is widened already
    is_letter = tag.partner == index + 1 and tags[index + 1].offset == tag.offset + 1 and text[tag.offset].isalpha()
    if not (is_accelerator or (is_letter and tag.role == "pair" and html_name(tag.markup) not in ("sub", "sup"))):
        return None
    before, after = (
        _WORD.match(text[max(0, tag.offset - _LONGEST_WORD) : tag.offset][::-1]),
        _WORD.match(text, tag.offset),
    )
    assert before and after
    start, end = tag.offset - before.end(), after.end()
    following = index + 1 if is_accelerator else index + 2
    is_alone = (not index or tags[index - 1].offset <= start) and (
        following == len(tags) or tags[following].offset >= end
    )
    is_copied = any(span.start < end and start < span.end for span in segment.spans)
    is_word = is_accelerator or (
        end - start > 1 and not any(map(may_cling, text[start:end])) and not text[start:end].isupper()
    )
    return (start, end) if is_alone and is_word and start < end and not is_copied else None


def _on_a_letter(result: Target, index: int, mark: LetterMark, fixed_text: bool) -> Target:
    own = (index,) if mark.is_accelerator else (index, index + 1)
    halves = [tag for tag in result.tags if tag.source_index in own and tag.offset is not None]
    if len(halves) != 2:
        return result
    opening, closing = halves
    text = result.segment.text
    letter = _choose_letter(text, range(opening.offset or 0, closing.offset or 0), mark)
    rest = result.with_tags(tag for tag in result.tags if not any(tag is half for half in halves))
    if mark.is_accelerator and not fixed_text and (letter is None or may_cling(text[letter])):
        # As in Japanese menus: 開く(&O)...
        ending = _ENDING.search(text, max(0, len(text) - _LONGEST_WORD))
        assert ending
        opening_half = replace(opening, offset=1, confidence=1.0, status="placed")
        key = Target.placed(Segment(f"({mark.letter.upper()})"), [opening_half])
        return edited(rest, [(ending.start(), ending.start(), key)])
    if letter is None:
        letter, opening = opening.offset or 0, replace(opening, confidence=0.0, status="guessed")
    elif mark.is_accelerator:  # any letter serves
        opening = replace(opening, confidence=1.0, status="placed")
    character = text[letter : letter + 1]
    marks: list[Placement] = [replace(opening, offset=0)]
    if not mark.is_accelerator:
        marks.append(replace(closing, offset=len(character)))
    return edited(rest, [(letter, letter + len(character), Target.placed(Segment(character), marks))])


def _choose_letter(text: str, word: range, mark: LetterMark) -> int | None:
    """The source's letter if the word has it, or else the word's first. An initial stays an initial."""
    taken = [match.span() for match in REFERENCE.finditer(text)] + [span[:2] for span in find_values(Segment(text))]
    unusable = {offset for start, end in taken for offset in range(start, end)}
    letters = [offset for offset, character in enumerate(text) if character.isalnum() and offset not in unusable]
    same = [offset for offset in letters if text[offset].lower() == mark.letter.lower()]
    in_word = [offset for offset in letters if offset in word]
    if in_word and may_cling(text[in_word[0]]):
        return next((offset for offset in same if text[offset - 1 : offset + 2 : 2] == "()"), in_word[0])
    same_in_word = [offset for offset in same if offset in word] if mark.is_accelerator or not mark.starts_word else []
    return next(iter(same_in_word or in_word or same or letters), None)
