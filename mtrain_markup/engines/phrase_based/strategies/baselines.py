"""The two strategies that promise nothing about tags."""

import re

from mtrain_markup.engines.phrase_based.request import PreparedRequest, build_request
from mtrain_markup.engines.phrase_based.strategies.base import Strategy
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.bitext import Bitext
from mtrain_markup.text.tokens import Tokenized

_VISIBLE_SPACE = "\u2423"


class Strip(Strategy):
    name = "strip"
    places_tags = False

    def restore(self, bitext: Bitext, prepared: PreparedRequest) -> Target:
        tags = bitext.source.segment.tags
        dropped = (Placement(tag.markup, None, 0.0, "dropped", index) for index, tag in enumerate(tags))
        return Target.placed(bitext.target.segment, dropped)


class PassThrough(Strategy):
    """Each tag is a word like any other, which the engine may move, lose or replace."""

    name = "pass-through"
    places_tags = False

    def request_for(self, source: Tokenized) -> PreparedRequest:
        return build_request(source, lambda tag: _as_word(source.segment.tags[tag].markup))

    def restore(self, bitext: Bitext, prepared: PreparedRequest) -> Target:
        tags = bitext.source.segment.tags
        originals = {_as_word(tag.markup): tag.markup for tag in tags}
        missing = dict(enumerate(tag.markup for tag in tags))
        placements, floor = [], 0
        for word, offset, _ in bitext.tag_words:
            if word.startswith("<"):
                markup = originals.get(word) or word.replace(_VISIBLE_SPACE, " ")
                start, end = bitext.target.gap_at(offset)
                floor = max(floor, start if word.startswith("</") else end)
                index = next((index for index in missing if missing[index] == markup), None)
                if index is None:
                    placements.append(Placement(markup, floor, 0.0, "guessed"))
                else:
                    placements.append(Placement(missing.pop(index), floor, 0.5, "placed", index))
        placements += (Placement(markup, None, 0.0, "dropped", index) for index, markup in missing.items())
        return Target.placed(bitext.target.segment, placements, tags)


def _as_word(markup: str) -> str:
    return re.sub(r"[\s\x00-\x1f]", _VISIBLE_SPACE, markup)
