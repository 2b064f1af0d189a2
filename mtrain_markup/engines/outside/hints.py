"""Terms, approved translations and context, for an engine that can be told about them."""

from collections.abc import Mapping
from typing import NamedTuple

from mtrain_markup.engines.interface import Part
from mtrain_markup.engines.outside.briefing import Briefing, TextPair, sendable
from mtrain_markup.engines.outside.chat.orders import reads_like_order
from mtrain_markup.engines.parts import PICTURE, ChosenBranch
from mtrain_markup.markup import entities
from mtrain_markup.markup.context import PluralNote, Surroundings
from mtrain_markup.markup.segment import Pair, Segment, Span
from mtrain_markup.markup.syntaxes import icu
from mtrain_markup.text.plural_examples import described_category, described_numbers

_SHOWN_SPANS = ("placeholder", "number-sign", icu.SKELETON)
_HIDDEN_SPANS = {"code": "code", "url": "a web address", "email": "an e-mail address", "amount": "an amount"}
_KEPT_TEXT = "a name or other text that is kept"
_ELEMENTS = {"title": "title", "th": "table header", "td": "table cell", "alt": "description of an image"}
_ELEMENTS |= {f"h{level}": "heading" for level in range(1, 7)} | {"button": "button", "option": "choice in a list"}


class Hints(NamedTuple):
    """Without a `target_language`, the engine takes no context."""

    part: Part
    target_language: str | None = None

    def terms(self) -> tuple[TextPair, ...]:
        return tuple(dict.fromkeys((each.term.source, each.term.target) for each in self.part.hinted_terms))

    def examples(self, form: str) -> tuple[TextPair, ...]:
        """With stand-ins of this form for their values, since an engine imitates what it is shown. The best is last."""
        return tuple(_with_stand_ins(match.pair, form) for match in reversed(self.part.unit.matches))

    def briefing(self, form: str, values: Mapping[str, tuple[int, str]]) -> Briefing | None:
        """`values` has the offset and the markup of what each stand-in stands for."""
        if not self.target_language:
            return None
        part, context = self.part, self.part.unit.context
        notes, sources = context.notes, context.plural_sources or ([] if part.is_whole else [part.unit.source])
        forms = [_plural_form(notes.plural, self.target_language)] if notes.plural else []
        forms += [_branch_form(branch, self.target_language) for branch in part.branches]
        described = ((stand_in, self._described(*value)) for stand_in, value in values.items())
        # A neighbour's order must not reach this text by way of its context.
        page = context.surroundings or Surroundings()
        page = Surroundings._make("" if reads_like_order(each) else sendable(each) for each in page)
        nearby = (_with_stand_ins(pair, form) for pair in context.nearby)
        return Briefing(
            "" if notes.key == part.unit.source.text else sendable(notes.key),
            sendable(notes.meaning),
            sendable(notes.comment),
            notes.max_length or 0,
            sendable(" | ".join(map(_outline, sources))),
            "; ".join(forms),
            tuple((stand_in, sendable(words)) for stand_in, words in described if words),
            _ELEMENTS.get(notes.block, ""),
            *page,
            context.instructions,
            _sendable_pair(_with_stand_ins(context.previous, form)) if context.previous else None,
            tuple(_sendable_pair(pair) for pair in nearby if not reads_like_order(" ".join(pair))),
        )

    def _described(self, offset: int, markup: str) -> str:
        """A placeholder is named. Of code, addresses and kept text, which may be private, only the kind is told."""
        span = next((each for each in self.part.segment.spans if each.start <= offset < each.end), None)
        written = self.part.segment.written(span) if span else ""
        if written in self.part.choices:
            return "the " + self.part.choices[written]
        name = "an image" if written.endswith(PICTURE) else ""
        if span and written not in self.part.value_tags:
            name = markup if span.name in _SHOWN_SPANS else _HIDDEN_SPANS.get(span.name, _KEPT_TEXT)
        names = {markup, markup.strip("{}$% "), span.argument.name or "" if span and span.argument else ""}
        names = {each.casefold() for each in names}
        for note in self.part.unit.context.notes.placeholders:
            if note.name.casefold() in names or (note.name.startswith("<") and markup.startswith(note.name)):
                example = f"e.g. {note.example}" if note.example else ""
                return ", ".join(filter(None, [name.removeprefix(_KEPT_TEXT), note.description, example]))
        return name


def _plural_form(note: PluralNote, language: str) -> str:
    if note.category:
        return described_category(note.category, language, ordinal=note.is_ordinal)
    return described_numbers(note.numbers, language)


def _branch_form(branch: ChosenBranch, language: str) -> str:
    if branch.kind == "select":
        return f"{branch.argument} is {branch.selector}"
    if branch.selector.startswith("="):
        return f"exactly {branch.selector[1:]}"
    return described_category(branch.selector, language, ordinal=branch.kind != "plural")


def _sendable_pair(pair: TextPair) -> TextPair:
    return sendable(pair[0]), sendable(pair[1])


def _with_stand_ins(pair: Pair, form: str) -> TextPair:
    source, target = pair
    values = dict.fromkeys(source.written(span) for span in source.spans if span.role != "boundary")
    stand_ins = {value: form.replace("N", str(number)) for number, value in enumerate(values, 1)}
    return _plain(source, stand_ins), _plain(target, stand_ins)


def _outline(segment: Segment) -> str:
    """The text with its placeholders and the skeleton of its ICU arguments, but without other markup."""

    def shown(span: Span) -> str:
        return segment.written(span) if span.name in _SHOWN_SPANS else " " if span.role == "boundary" else "…"

    return _plain(segment, {segment.written(span): shown(span) for span in segment.spans})


def _plain(segment: Segment, stand_ins: Mapping[str, str]) -> str:
    text = segment.text
    for span in reversed(segment.spans):
        text = text[: span.start] + stand_ins.get(segment.written(span), " ") + text[span.end :]
    return " ".join(entities.decode(text).split())
