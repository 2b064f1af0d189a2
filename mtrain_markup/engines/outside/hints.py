"""Terms and approved translations, for an engine that can be told about them."""

from collections.abc import Sequence
from typing import NamedTuple

from mtrain_markup.markup import entities
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.text.terms import Occurrence


class Hints(NamedTuple):
    occurrences: Sequence[Occurrence] = ()
    near_matches: Sequence[Pair] = ()

    def terms(self) -> tuple[tuple[str, str], ...]:
        return tuple(dict.fromkeys((each.term.source, each.term.target) for each in self.occurrences))

    def examples(self, form: str) -> tuple[tuple[str, str], ...]:
        """With stand-ins of this form for their values, since an engine imitates what it is shown. The best is last."""
        examples = []
        for source, target in reversed(self.near_matches):
            values = dict.fromkeys(source.written(span) for span in source.spans if span.role != "boundary")
            stand_ins = {value: form.replace("N", str(number)) for number, value in enumerate(values, 1)}
            examples.append((_plain(source, stand_ins), _plain(target, stand_ins)))
        return tuple(examples)


def _plain(segment: Segment, stand_ins: dict[str, str]) -> str:
    text = segment.text
    for span in reversed(segment.spans):
        text = text[: span.start] + stand_ins.get(segment.written(span), " ") + text[span.end :]
    return " ".join(entities.decode(text).split())
