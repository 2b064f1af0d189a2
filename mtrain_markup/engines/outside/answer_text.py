"""An engine's answer on its way to becoming a draft: its values put back, and its text written as the source's is."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from mtrain_markup.engines.outside.answer_checks import UNWRITABLE
from mtrain_markup.engines.outside.sentence import Piece, Sentence, TagAt, Value
from mtrain_markup.errors import SegmentError
from mtrain_markup.markup import entities
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.checking.placeholders import is_certain
from mtrain_markup.markup.checking.quantities import with_percentages
from mtrain_markup.markup.codes import keeps_order
from mtrain_markup.markup.editing import excerpt, of_text, with_values
from mtrain_markup.markup.limits import BROKEN_CHOICE, DEEP_CHOICE, UNCLOSED_BRACE
from mtrain_markup.markup.parsing import LONE_BRACE, parse
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Pair, Segment, Span, Tag
from mtrain_markup.markup.spacing.neighbours import would_join
from mtrain_markup.markup.syntaxes import argument_of, printf
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.bitext import Proposal
from mtrain_markup.placement.drafts import Draft, ValueRange
from mtrain_markup.placement.finishing.terms import TermRange
from mtrain_markup.placement.rates import PUT_BACK, SWAPPED_BACK
from mtrain_markup.text.terms.rendering import with_capital

_HARMLESS_BOUNDARIES = ("emoji", "arrow", "bar")
_DOLLAR_WORD = re.compile(r"\$[A-Za-z_]\w*")
_BAR_FOR_DANDA = re.compile(r"(?<=[\u0900-\u0a7f]) ?\|(?=\s|$)")
_TO_WIDE_FORM = 0xFEE0
_BREAKS = re.compile(r"[\t\r\n\x85\u2028\u2029]")
_NEW_MARKUP = re.compile(r"<(?=[^\W\d]|[/!?])|(?<=\]\])>")
_SENTENCE_START = re.compile(r"(?:^|\w\w\w[.!?] )\W*$")


class AnswerText:
    """`pieces` are the answer's, in order. `segment` is its text, and the offsets are those in it."""

    def __init__(
        self, sentence: Sentence, pieces: Iterable[Piece], problems: Iterable[Problem], syntaxes: Collection[str]
    ) -> None:
        self.sentence, self.problems = sentence, list(problems)
        self.pieces: list[Piece] = []
        seen = set()
        for piece in pieces:
            if isinstance(piece, str) or piece not in seen:
                self.pieces.append(piece)
                seen.add(piece)
            elif isinstance(piece, Value):
                self._warn("lost-value", f"the engine doubled {self._name(piece)}; the second was removed")
        self.lost = sorted(value for value in (*sentence.values, *sentence.terms) if value not in seen)
        self.moved = dict.fromkeys(self.lost, PUT_BACK)  # the confidence in each place that is not the engine's
        self.segment = Segment("")
        self.value_offsets: dict[Value, int] = {}
        self.tag_offsets: dict[TagAt, int] = {}
        self.term_ranges: list[TermRange] = []
        self._written: list[str] = []
        self._remove_inventions(syntaxes)
        self._write()

    @property
    def pair(self) -> Pair:
        return self.sentence.segment, self.segment

    def _remove_inventions(self, syntaxes: Collection[str]) -> None:
        """Markup in the answer's text is the engine's own, unless the source's text has it as plain words."""
        removed: list[str] = []
        source = self.sentence.text
        for index, piece in enumerate(self.pieces):
            if isinstance(piece, str):
                text = piece if entities.REFERENCE.search(source) else entities.decode(piece)
                text = _BREAKS.sub(" ", UNWRITABLE.sub(" ", text))
                text = _with_signs_as_text(text, self.sentence)
                while invented := [each for each in _markup_in(text, syntaxes, source) if each not in source]:
                    removed.append(invented[0])
                    before, _, after = text.partition(invented[0])
                    text = before + (" " if would_join(before[-1:], after[:1]) else "") + after
                self.pieces[index] = text
        if removed:
            self._warn("chatter", f"the engine added {short(' '.join(removed))}, which was removed")

    def _write(self) -> None:
        source = self.sentence.segment.text
        spelling = entities.spelling(source) | str.maketrans(self.sentence.escapes)
        if "%" not in self.sentence.text and any(_is_printf(value.written) for value in self.sentence.values):
            spelling[ord("%")] = "%%"
        spans = {span.start: span for span in self.sentence.segment.spans}
        text, copied = "", list[Span]()
        self._written, self.value_offsets, self.tag_offsets, self.term_ranges = [], {}, {}, []
        for piece in self.pieces:
            written = ""
            if isinstance(piece, TagAt):
                self.tag_offsets[piece] = len(text)
            elif isinstance(piece, Value) and piece.term:
                takes_capital = not piece.term.is_kept and _SENTENCE_START.search(text) and _is_capitalized(source)
                written = _escaped(with_capital(piece.written) if takes_capital else piece.written, spelling)
                self.term_ranges.append(TermRange(piece.start, piece.end, len(text), len(text) + len(written)))
            elif isinstance(piece, Value):
                self.value_offsets[piece], written = len(text), piece.written
                span = spans.get(piece.start, Span(0, 0, "copied", "element"))
                copied.append(span._replace(start=len(text), end=len(text) + len(written)))
            else:
                written = _escaped(piece, spelling)
                written = written.lstrip(" ") if text[-1:] in " " else written
            self._written.append(written)
            text += written
        self.segment = Segment(text.rstrip(" "), (), tuple(copied))
        if not self.segment.text and not self.lost:
            raise SegmentError("the engine's answer is nothing but markup")

    def pair_for_lost(self) -> Pair:
        """The source with a tag for each lost value, so that placing those tags finds the values a place."""
        bare = self.sentence.segment.without_tags()
        rest = with_values(bare, [(of_text(bare, value.start, value.end), "") for value in self.lost]).segment
        tags, removed = [], 0
        for value in self.lost:
            tags.append(Tag("<x/>", "point", value.start - removed, role="value", may_drop=False))
            removed += value.end - value.start
        return replace(rest, tags=tuple(tags)), self.segment

    def put_back(self, placed: Target) -> None:
        """The lost values, each at the end of the word in which the placer has put its tag."""
        found = {tag.source_index: tag.offset or 0 for tag in placed.tags}
        offsets = [found.get(index, len(self.segment.text)) for index in range(len(self.lost))]
        for offset, value in sorted(zip(offsets, self.lost, strict=True), reverse=True):
            index, rest = len(self.pieces), list[Piece]([" ", value])
            for number, (piece, written) in enumerate(zip(self.pieces, self._written, strict=False)):
                if isinstance(piece, str) and offset <= len(written):
                    cut = _word_end(piece, min(max(offset, 0), len(piece)))
                    after = piece[cut:]
                    space = " " if not cut or would_join("a", after[:1]) else ""
                    index, rest = number, [piece[:cut], " ", value, space + after]
                    break
                offset -= len(written)
            self.pieces[index : index + 1] = rest
        for value in self.lost:
            self._warn("lost-value", f"the engine lost {self._name(value)}; check the place where it was put back")
        self.lost = []
        self._write()

    def restore_argument_order(self) -> None:
        """Positional arguments that the engine has reordered take each other's places."""
        places = [
            index for index, piece in enumerate(self.pieces) if isinstance(piece, Value) and keeps_order(piece.markup)
        ]
        ordered = [value for value in self.sentence.values if keeps_order(value.markup)]
        if [self.pieces[index] for index in places] != ordered:
            for index, value in zip(places, ordered, strict=True):
                if self.pieces[index] != value:
                    self.pieces[index], self.moved[value] = value, SWAPPED_BACK
            names = short(", ".join(value.markup for value in ordered))
            self._warn("lost-value", f"the engine reordered {names}, which must keep their order; check the meaning")
            self._write()

    def draft(self, *, was_given_tags: bool) -> Draft:
        """If the engine `was_given_tags`, one that the answer lacks will count as repaired."""
        tags, answered = self.sentence.segment.tags, {tag.number: tag for tag in self.tag_offsets}
        proposals = {
            index: Proposal(min(self.tag_offsets[tag], len(self.segment.text)), tag.confidence)
            for index, tag in answered.items()
            if tags[index].partner is None or tags[index].partner in answered
        }
        lost = [index for index in range(len(tags)) if was_given_tags and index not in proposals]
        values = [
            ValueRange(each.start, each.end, at, keeps_order(each.markup)) for each, at in self.value_offsets.items()
        ]
        return Draft(
            *self.pair,
            values=values,
            terms=self.term_ranges,
            proposals=proposals,
            repaired=[*lost, *(index for index in proposals if answered[index].is_repaired)],
            asks_placer=True,
            moved_values={value.markup: confidence for value, confidence in self.moved.items()},
            problems=self.problems,
        )

    def _name(self, value: Value) -> str:
        is_choice = value.markup.startswith("{ph") and value.markup not in self.sentence.value_tags
        return "a plural or select argument" if is_choice else short(value.markup)

    def _warn(self, kind: str, message: str) -> None:
        self.problems.append(problem(kind, message))


def _escaped(text: str, spelling: Mapping[int, str]) -> str:
    text = re.sub("  +", " ", text.translate(spelling))
    return _NEW_MARKUP.sub(lambda match: "&lt;" if match.group() == "<" else "&gt;", text)


def _is_printf(value: str) -> bool:
    """Whether the value makes its text a format string, in which a percent sign is doubled."""
    argument = argument_of(value)
    return value == "%%" or bool(argument and argument.family == printf.FAMILY)


def _is_capitalized(text: str) -> bool:
    return not next(filter(str.isalpha, entities.decode(text)), "").islower()


def _with_signs_as_text(text: str, sentence: Sentence) -> str:
    """A lone brace or a $word stays. Beside values of its kind a program would act on it, so it gets its wide form."""
    initials = {value.written[0] for value in sentence.values} - set(sentence.text)
    for span in parse(text).spans if "<" not in text and initials & {"{", "$"} else ():
        is_brace = span.name in (LONE_BRACE, UNCLOSED_BRACE) and "{" in initials
        if (is_brace or ("$" in initials and _DOLLAR_WORD.fullmatch(text, *span[:2]))) and text[span.start] in "{}$":
            text = text[: span.start] + chr(ord(text[span.start]) + _TO_WIDE_FORM) + text[span.start + 1 :]
    return _BAR_FOR_DANDA.sub("।", text)


def _markup_in(text: str, syntaxes: Collection[str], source: str) -> list[str]:
    """What a program would act on. An address or a #word is only text, which `check` will warn of."""
    has_angles = "<" in source  # then <Name> may well translate its <name>
    segment = with_percentages(parse(text.replace("<", "&lt;") if has_angles else text, syntaxes), Segment(source))
    found = [tag.markup for tag in segment.tags]
    for span in segment.spans:
        written = excerpt(segment, of_text(segment, span.start, span.end)).segment.render()
        is_break = span.role == "boundary" and span.name not in _HARMLESS_BOUNDARIES
        is_placeholder = span.name == "placeholder" and is_certain(written) and not _DOLLAR_WORD.fullmatch(written)
        if is_break or is_placeholder or span.name in (BROKEN_CHOICE, DEEP_CHOICE):
            found.append(written)
    return [each for markup in found if (each := markup.replace("&lt;", "<")) and each in text]


def _word_end(text: str, offset: int) -> int:
    while 0 < offset < len(text) and text[offset - 1].isalnum() and would_join(text[offset - 1], text[offset]):
        offset += 1
    return offset
