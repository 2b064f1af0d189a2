"""One part of a segment as an outside engine sees it: plain text, with a stand-in for each value."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from mtrain_markup.engines import outside
from mtrain_markup.engines.outside.answer_checks import UNWRITABLE
from mtrain_markup.engines.outside.hints import Hints
from mtrain_markup.engines.outside.text_engine import TextRequest
from mtrain_markup.markup import entities
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.spacing.neighbours import separates, would_join
from mtrain_markup.text.terms import Occurrence, Term

_SPACES = re.compile(r"[ \t\r\n\x85\u2028\u2029]+")


class Value(NamedTuple):
    """Characters of the source, and what is `written` for them: themselves, or the translation of a `term`.

    `markup` is what the user knows them as.
    """

    start: int
    end: int
    written: str
    markup: str
    term: Term | None = None


class TagAt(NamedTuple):
    """One of the source's tags, by its index."""

    number: int
    confidence: float = 1.0
    is_repaired: bool = False


Piece = str | Value | TagAt  # text has its entities resolved


class Sentence:
    """`value_tags` gives the markup behind those of the segment's placeholders that stand for a tag.

    The `terms` get stand-ins, like the values. The `hints` go with the text.
    """

    def __init__(
        self, segment: Segment, value_tags: Mapping[str, str], terms: Sequence[Occurrence], hints: Hints
    ) -> None:
        self.segment, self.value_tags, self.hints = segment, value_tags, hints
        self.terms = [
            Value(each.start, each.end, each.target, f"the term '{each.term.source}'", each.term) for each in terms
        ]
        self.values: list[Value] = []
        self.escapes: dict[str, str] = {}  # such as \" for "
        for span in segment.spans:
            written = segment.written(span)
            character = _unescaped(written) if span.name == "escape" else ""
            if character.isprintable() and character.strip():
                self.escapes[character] = written
            elif entities.decode(written).strip():
                start = span.end - len(written.lstrip())
                written = written.strip()
                self.values.append(Value(start, start + len(written), written, value_tags.get(written, written)))
        self.pieces = list(self._pieces())
        self.text = " ".join(piece for piece in self.pieces if isinstance(piece, str))

    def _pieces(self) -> Iterator[Piece]:
        """Tags inside a value are not among them."""
        text = self.segment.text
        events: list[tuple[int, int, int, Piece]] = [
            (value.start, 1, value.end, value) for value in (*self.values, *self.terms)
        ]
        events += ((tag.offset, 0, tag.offset, TagAt(index)) for index, tag in enumerate(self.segment.tags))
        done = 0
        for start, _, end, piece in [*sorted(events, key=lambda event: event[:2]), (len(text), 0, len(text), "")]:
            if start >= done:
                run = text[done:start]
                for character, written in self.escapes.items():
                    run = run.replace(written, character)
                yield from filter(None, [UNWRITABLE.sub(" ", entities.decode(run)), piece])
                done = end

    def short_tag(self, index: int) -> str:
        tag = self.segment.tags[index]
        if tag.partner is None:
            return f"<x{index + 1}/>"
        return f"<g{index + 1}>" if tag.kind == "open" else f"</g{tag.partner + 1}>"


class Shown:
    """A sentence under one strategy, with stand-ins of one `form`, in which N is the number."""

    def __init__(self, sentence: Sentence, strategy: str, form: str) -> None:
        self.sentence, self.form, self._strategy = sentence, form, strategy
        before, _, after = form.partition("N")
        # Engines change a stand-in's case, and put spaces inside its brackets.
        space = "" if before[-1].isalpha() else " ?"
        closing = f"{space}{re.escape(after)}" if after else ""
        self._pattern = re.compile(rf"{re.escape(before)}{space}(\d{{1,5}}){closing}", re.IGNORECASE)
        joined = "".join(piece for piece in sentence.pieces if isinstance(piece, str))
        self._taken = {int(number) for number in self._pattern.findall(f"{sentence.text} {joined}")}
        hidden = [
            piece
            for piece in sentence.pieces
            if isinstance(piece, Value) or (isinstance(piece, TagAt) and strategy == outside.MASKING)
        ]
        self._hidden = dict(zip((number for number in count(1) if number not in self._taken), hidden, strict=False))
        is_tagged = strategy in (outside.REPAIR, outside.PASS_THROUGH) and bool(sentence.segment.tags)
        text = _SPACES.sub(" ", "".join(self._words(is_tagged))).strip()
        self.stand_ins = {form.replace("N", str(number)): piece for number, piece in self._hidden.items()}
        values = {
            name: (piece.start, piece.markup)
            for name, piece in self.stand_ins.items()
            if isinstance(piece, Value) and not piece.term
        }
        hints = sentence.hints
        told = hints.terms(), hints.examples(form), tuple(self.stand_ins), hints.briefing(form, values)
        self.request = TextRequest(text, is_tagged, *told)

    def _words(self, is_tagged: bool) -> Iterator[str]:
        numbers = iter(self._hidden)
        text, tags = self.sentence.segment.text, self.sentence.segment.tags
        for piece in self.sentence.pieces:
            if isinstance(piece, str):
                yield html.escape(piece, quote=False) if is_tagged else piece
            elif isinstance(piece, Value):
                yield self.form.replace("N", str(next(numbers)))
            elif self._strategy == outside.MASKING:
                yield f" {self.form.replace('N', str(next(numbers)))} "
            elif self._strategy == outside.PASS_THROUGH:
                yield tags[piece.number].markup
            else:
                tag = tags[piece.number]
                if separates(tag) and would_join(text[tag.offset - 1 : tag.offset], text[tag.offset : tag.offset + 1]):
                    yield " "
                if is_tagged:
                    yield self.sentence.short_tag(piece.number)

    def read(self, text: str) -> list[Piece]:
        """The text with what its stand-ins stand for. One that was never sent is left out."""
        pieces: list[Piece] = []
        done = 0
        for match in self._pattern.finditer(text):
            number, is_word = int(match.group(1)), not text[match.start() - 1 : match.start()].isalnum()
            if number in self._hidden:
                before = text[done : match.start()]
                if "*" not in self.request.text and not text.startswith("*", match.end()):
                    before = before.removesuffix("*")  # Apertium's mark on a word that it does not know
                pieces += (before, self._hidden[number])
                done = match.end()
            elif self._hidden and number not in self._taken and is_word:
                pieces.append(text[done : match.start()])
                done = match.end()
        return [*pieces, text[done:]]

    def with_stand_ins(self, text: str) -> str:
        """An engine that was told what a stand-in stands for may have written that placeholder in its place."""
        for name, piece in self.stand_ins.items():
            if not isinstance(piece, Value) or piece.term or piece.written in self.request.text:
                continue
            if (found := re.search(rf"{re.escape(piece.written)}(?!\d)", text)) and piece not in self.read(text):
                text = text[: found.start()] + name + text[found.end() :]
        return text

    def count_faults(self, text: str) -> int:
        """How many stand-ins a text has lost or doubled."""
        found = Counter(self.read(text))
        return sum(found[piece] != 1 for piece in self._hidden.values())


def _unescaped(escape: str) -> str:
    """Of \\", \\xe9 or \\u00e9."""
    escape = entities.decode(escape)
    return chr(int(escape[2:], 16)) if re.fullmatch(r"\\[ux][0-9a-fA-F]+", escape) else escape[1:2]
