"""Reading the tags in an engine's answer, under the strategies that show it tags or masks."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from mtrain_markup.engines.outside.sentence import Piece, Shown, TagAt, Value
from mtrain_markup.markup.checking import NO_PATTERNS
from mtrain_markup.markup.editing import excerpt, of_text
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.drafts import Draft, with_own_tags
from mtrain_markup.placement.rates import ENGINES_TAG
from mtrain_markup.placement.repair import RepairJob, repair_all

Place = Callable[[Sequence[Pair]], Iterable[Target]]

_CLOSING_PUNCTUATION = re.compile(r"[.,)](?!\w)")
_WORD = re.compile(r"\w+")


def repaired_pieces(answers: Sequence[tuple[Shown, str]], place: Place) -> list[list[Piece]]:
    """Each answer to a request with short tags, mended and read."""
    jobs = [RepairJob(parse(shown.request.text), parse(text), parse) for shown, text in answers]
    outcomes = repair_all(jobs, lambda pairs, others: place(pairs), NO_PATTERNS)
    return [_with_short_tags(shown, outcome.target) for (shown, _), outcome in zip(answers, outcomes, strict=True)]


def _with_short_tags(shown: Shown, result: Target) -> list[Piece]:
    sentence, segment = shown.sentence, result.segment
    numbers = {sentence.short_tag(index): index for index in range(len(sentence.segment.tags))}
    repairs = {each.tag: each.confidence for each in result.tags if each.status == "repaired"}
    pieces: list[Piece] = []
    done = 0
    for tag in segment.tags:
        pieces += shown.read(segment.text[done : tag.offset])
        done = tag.offset
        if tag.markup in numbers:
            confidence = min(repairs.get(tag.markup, 1.0), ENGINES_TAG)
            pieces.append(TagAt(numbers.pop(tag.markup), confidence, tag.markup in repairs))
        else:
            pieces.append(tag.markup)
    return pieces + shown.read(segment.text[done:])


def without_mask_spaces(pieces: list[Piece], source: Segment) -> list[Piece]:
    """A mask was spaced like a word, also where its tag stood between a word and a quotation mark."""
    pieces = [piece._replace(confidence=ENGINES_TAG) if isinstance(piece, TagAt) else piece for piece in pieces]
    texts = [index for index, piece in enumerate(pieces) if not isinstance(piece, TagAt) and str(piece).strip()]
    for left, right in pairwise(texts):
        before, after = (
            each.written if isinstance(each, Value) else str(each) for each in (pieces[left], pieces[right])
        )
        offsets = [source.tags[piece.number].offset for piece in pieces[left:right] if isinstance(piece, TagAt)]
        if any(_is_glued(source.text[:at], source.text[at:], before.rstrip(), after.lstrip()) for at in offsets):
            for index in range(left, right + 1):
                if isinstance(piece := pieces[index], str):
                    pieces[index] = piece.rstrip(" ") if index == left else piece.lstrip(" ")
    return pieces


def _is_glued(source_before: str, source_after: str, before: str, after: str) -> bool:
    """Whether the target's two sides of a tag need no space: by punctuation, or since they are like the source's."""
    if _CLOSING_PUNCTUATION.match(after):
        return True
    left, right = decode(source_before[-12:])[-1:], decode(source_after[:12])[:1]
    if not (left.strip() and right.strip()):
        return False
    if left.isalnum() and right.isalnum():
        return _WORD.findall(source_after[:40])[:1] == _WORD.findall(after[:40])[:1]
    return not (left.isalnum() or before[-1].isalnum()) or not (right.isalnum() or after[0].isalnum())


def passed_through(shown: Shown, answer: str) -> Draft:
    """The answer's tags as they are, be they right or not."""
    source = shown.sentence.segment
    tagged = parse("".join(_as_markup(piece, source) for piece in shown.read(answer)))
    return with_own_tags(Draft(source, tagged.without_tags()), tagged)


def _as_markup(piece: Piece, source: Segment) -> str:
    if not isinstance(piece, Value):
        return str(piece)
    if piece.term:
        return html.escape(piece.written, quote=False)
    return excerpt(source, of_text(source, piece.start, piece.end)).segment.render()  # with the tags inside it
