"""From an engine's answers to results, under each strategy.

The strategies differ in how many tags the answer places by itself: none under reinsertion, and up to all under
masking and repair. The placer proposes the rest, and `finish` nests and spaces them all.
"""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from mtrain_markup.engines.outside.sentence import Piece, Shown, TagAt, Value, keeps_its_turn
from mtrain_markup.engines.outside.target import AnswerText
from mtrain_markup.markup.assembling import joined
from mtrain_markup.markup.checking import NO_PATTERNS
from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.markup.editing import excerpt, of_text
from mtrain_markup.markup.entities import REFERENCE, decode
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.result import Placement, Result
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.bitext import Bitext, Proposal, Proposals
from mtrain_markup.placement.finishing.finish import Handling, finish
from mtrain_markup.placement.finishing.terms import around_terms
from mtrain_markup.placement.repair import Job, repair_all
from mtrain_markup.text.subwords import split_words
from mtrain_markup.text.tokens import Token, Tokenized

Place = Callable[[Sequence[Pair]], Iterable[Target]]

# The engine chose the place as it chooses any word's. This ranks that; it is not a measured probability.
_ENGINES_CHOICE = 0.9
_CLOSING_SIGN = re.compile(r"[.,)](?!\w)")
_CHARACTER = re.compile(rf"{REFERENCE.pattern}|.", re.DOTALL)
_WORD = re.compile(r"\w+")


def repaired_pieces(answers: Sequence[tuple[Shown, str]], place: Place) -> list[list[Piece]]:
    """Each answer to a request with short tags, mended and read."""
    jobs = [Job(parse(shown.request.text), parse(text), parse) for shown, text in answers]
    outcomes = repair_all(jobs, lambda pairs, others: place(pairs), NO_PATTERNS)
    return [_with_short_tags(shown, outcome.result) for (shown, _), outcome in zip(answers, outcomes, strict=True)]


def _with_short_tags(shown: Shown, result: Result) -> list[Piece]:
    sentence, segment = shown.sentence, parse(result.text)
    numbers = {sentence.short_tag(index): index for index in range(len(sentence.segment.tags))}
    repairs = {each.tag: each.confidence for each in result.tags if each.status == "repaired"}
    pieces: list[Piece] = []
    done = 0
    for tag in segment.tags:
        pieces += shown.read(segment.text[done : tag.offset])
        done = tag.offset
        if tag.markup in numbers:
            confidence = min(repairs.get(tag.markup, 1.0), _ENGINES_CHOICE)
            pieces.append(TagAt(numbers.pop(tag.markup), confidence, tag.markup in repairs))
        else:
            pieces.append(tag.markup)
    return pieces + shown.read(segment.text[done:])


def without_mask_spaces(pieces: list[Piece], source: Segment) -> list[Piece]:
    """A mask was spaced like a word, also where its tag stood between a word and a quotation mark."""
    pieces = [piece._replace(confidence=_ENGINES_CHOICE) if isinstance(piece, TagAt) else piece for piece in pieces]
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
    if _CLOSING_SIGN.match(after):
        return True
    left, right = decode(source_before[-12:])[-1:], decode(source_after[:12])[:1]
    if not (left.strip() and right.strip()):
        return False
    if left.isalnum() and right.isalnum():
        return _WORD.findall(source_after[:40])[:1] == _WORD.findall(after[:40])[:1]
    return not (left.isalnum() or before[-1].isalnum()) or not (right.isalnum() or after[0].isalnum())


def needs_placer(target: AnswerText) -> bool:
    """Whether a tag is left whose place neither the answer nor a value settles."""
    source = target.sentence.segment
    known = {tag.number for tag in target.tag_offsets}

    def is_in_value(index: int) -> bool:
        tag = source.tags[index]
        if tag.partner is None:
            return any(value.start < tag.offset < value.end for value in target.sentence.values)
        start, end = sorted((tag.offset, source.tags[tag.partner].offset))
        is_term = any((term.start, term.end) == (start, end) for term in target.sentence.terms)
        return is_term or any(value.start <= start < end <= value.end for value in target.sentence.values)

    return any(index not in known and not is_in_value(index) for index in range(len(source.tags)))


def finished(target: AnswerText, placed: Target | None, handling: Handling, *, expects_tags: bool) -> Target:
    """`placed` is the placer's result. With `expects_tags`, a tag that only the placer has counts as repaired."""
    source = target.sentence.segment
    if not source.tags:
        return Target(target.segment)
    proposals: Proposals = {}
    statuses = {}
    for each in placed.tags if placed and not placed.error else ():
        if each.source_index is not None and each.offset is not None:
            proposals[each.source_index] = Proposal(each.offset, each.confidence)
            statuses[each.source_index] = "repaired" if expects_tags else each.status
    answered = {tag.number: (tag, offset) for tag, offset in target.tag_offsets.items()}
    for index, (tag, offset) in answered.items():
        if (partner := source.tags[index].partner) is None or partner in answered:
            proposals[index] = Proposal(min(offset, len(target.segment.text)), tag.confidence)
            statuses[index] = "repaired" if tag.is_repaired else "placed"
    proposals = around_terms(source.tags, proposals, target.term_ranges)
    result = finish(_bitext(target), _outside_values(target, proposals), handling)
    tags = (
        replace(each, status=statuses.get(each.source_index or 0, "placed"))
        if each.status == "placed" and each.confidence < 1
        else each
        for each in result.tags
    )
    return _with_turns_checked(target, replace(result.with_tags(tags), fell_back=bool(placed and placed.fell_back)))


def _outside_values(target: AnswerText, proposals: Proposals) -> Proposals:
    """A tag divides a value only where it does in the source."""
    tags, settled = target.sentence.segment.tags, dict(proposals)
    for value, start in target.value_offsets.items():
        end = start + len(value.written)
        for index, tag in enumerate(tags):
            if value.start < tag.offset < value.end:
                settled[index] = Proposal(start + tag.offset - value.start, 1.0)
            elif index in proposals and start < proposals[index].offset < end:
                settled[index] = proposals[index]._replace(offset=start if tag.offset <= value.start else end)
    return settled


def _bitext(target: AnswerText) -> Bitext:
    values = target.sentence.values
    source = _tokenized(target.sentence.segment, [(value.start, value.end) for value in values])
    places = [(start, start + len(value.written)) for value, start in target.value_offsets.items()]
    translation = _tokenized(target.segment, places)
    links = [(source.tokens_before(v.start), translation.tokens_before(target.value_offsets[v])) for v in values]
    return Bitext(source, translation, tuple(links), verbatim=tuple((range(s, s + 1), t) for s, t in links))


def _tokenized(segment: Segment, values: Sequence[tuple[int, int]]) -> Tokenized:
    """Each value is one token."""
    tokens: list[Token] = []
    done = 0
    for start, end in [*values, (len(segment.text), len(segment.text))]:
        if done < start:
            words = split_words(excerpt(segment, of_text(segment, done, start)).segment, ())
            tokens += (Token(word.form, done + word.start, done + word.end) for word in words)
        if start < end:
            tokens.append(Token("value", start, end))
        done = end
    return Tokenized(segment, tuple(tokens))


def _with_turns_checked(target: AnswerText, result: Target) -> Target:
    """Two %s may be the halves of a link. `check` cannot see that they have passed a third."""
    tags = target.sentence.segment.tags
    order = [
        (each.offset, 0, tags[each.source_index].offset)
        for each in result.tags
        if each.source_index is not None and each.offset is not None and keeps_its_turn(each.tag)
    ]
    if order:
        order += [(at, 1, value.start) for value, at in target.value_offsets.items() if keeps_its_turn(value.markup)]
    if all(first[2] <= second[2] for first, second in pairwise(sorted(order))):
        return result
    return replace(result, problems=(problem("misplaced", "unnumbered arguments have changed their order"),))


def stripped(target: AnswerText) -> Target:
    tags = target.sentence.segment.tags
    dropped = (Placement(tag.markup, None, 0.0, "dropped", index) for index, tag in enumerate(tags))
    return Target.placed(target.segment, dropped)


def passed_through(shown: Shown, answer: str) -> Target:
    """The answer's tags as they are, be they right or not."""
    segment = parse("".join(_as_markup(piece, shown.sentence.segment) for piece in shown.read(answer)))
    missing = dict(enumerate(tag.markup for tag in shown.sentence.segment.tags))
    placements = []
    for tag in segment.tags:
        index = next((index for index in missing if missing[index] == tag.markup), None)
        if index is None:
            placements.append(Placement(tag.markup, tag.offset, 0.0, "guessed"))
        else:
            placements.append(Placement(missing.pop(index), tag.offset, 0.5, "placed", index))
    placements += (Placement(markup, None, 0.0, "dropped", index) for index, markup in missing.items())
    return Target.placed(segment, placements, segment.tags)


def _as_markup(piece: Piece, source: Segment) -> str:
    if not isinstance(piece, Value):
        return str(piece)
    if piece.term:
        return html.escape(piece.written, quote=False)
    return excerpt(source, of_text(source, piece.start, piece.end)).segment.render()  # with the tags inside it


def _edges(text: str) -> tuple[str, str]:
    """The white space at both ends, which may be spelled as &nbsp;."""
    units = _CHARACTER.findall(text)
    solid = [index for index, unit in enumerate(units) if decode(unit).strip()]
    return ("".join(units[: solid[0]]), "".join(units[solid[-1] + 1 :])) if solid else (text, "")


def with_source_edges(result: Target, source: Segment) -> Target:
    """Programs join strings, so the white space at a sentence's ends is the source's."""
    text = result.segment.text
    (lead, trail), (has_lead, has_trail) = _edges(source.text), _edges(text)
    before = Target.plain(lead.removesuffix(has_lead) if lead.endswith(has_lead) else "")
    after = Target.plain(trail.removeprefix(has_trail) if trail.startswith(has_trail) else "")
    return joined([before, result, after]) if before.segment.text or after.segment.text else result
