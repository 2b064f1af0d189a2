"""The two strategies that promise nothing about tags."""

import re

from mtrain_markup.engines.phrase_based.request import PreparedRequest, build_request
from mtrain_markup.engines.phrase_based.strategies.base import Strategy
from mtrain_markup.markup.segment import Segment, Tag
from mtrain_markup.markup.target import paired
from mtrain_markup.placement.bitext import Bitext
from mtrain_markup.placement.drafts import Draft, stripped, with_own_tags
from mtrain_markup.text.tokens import Tokenized

_VISIBLE_SPACE = "\u2423"


class Strip(Strategy):
    name = "strip"
    places_tags = False

    def draft(self, bitext: Bitext, prepared: PreparedRequest) -> Draft:
        return stripped(Draft.linked(bitext))


class PassThrough(Strategy):
    """Each tag is a word like any other, which the engine may move, lose or replace."""

    name = "pass-through"
    places_tags = False

    def request_for(self, source: Tokenized) -> PreparedRequest:
        return build_request(source, lambda tag: _as_word(source.segment.tags[tag].markup))

    def draft(self, bitext: Bitext, prepared: PreparedRequest) -> Draft:
        originals = {_as_word(tag.markup): tag.markup for tag in bitext.source.segment.tags}
        known = {tag.markup: tag for tag in bitext.source.segment.tags}
        tags, offsets, floor = [], [], 0
        for word, offset, _ in bitext.tag_words:
            if word.startswith("<"):
                markup = originals.get(word) or word.replace(_VISIBLE_SPACE, " ")
                start, end = bitext.target.gap_at(offset)
                floor = max(floor, start if word.startswith("</") else end)
                tags.append(known.get(markup) or Tag(markup, "point", floor))
                offsets.append(floor)
        return with_own_tags(Draft.linked(bitext), Segment(bitext.target.segment.text, paired(tags, offsets)))


def _as_word(markup: str) -> str:
    return re.sub(r"[\s\x00-\x1f]", _VISIBLE_SPACE, markup)
