"""What tagging does with the markup that a line's translation has already. No word of it is removed or replaced.

A word in angle brackets is text. A tag with content of its own is pinned. Only the other tags can be stripped.
"""

from collections import Counter
from dataclasses import replace

from mtrain_markup.markup.checking.elements import may_be_prose
from mtrain_markup.markup.checking.matching import origins_of
from mtrain_markup.markup.checking.own_content import content_of, contents_of
from mtrain_markup.markup.editing import as_text, keeping_spelled_tags, only_tags
from mtrain_markup.markup.segment import XML, Pair, Segment, Tag, attributes
from mtrain_markup.markup.spacing.seams import Seams
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.finishing.nesting import MOVED_AT_MOST
from mtrain_markup.placement.finishing.pinning import arrange_around


def with_words_as_text(source: Segment, target: Segment) -> Pair:
    """The pair with all that the translation keeps of its own accord back in the text, so that it is not placed.

    The tags that the target has then are surely XML.
    """
    if any(tag.syntax != XML for tag in source.tags + target.tags):
        source, target = (each.segment for each in keeping_spelled_tags(source, target))
    if not target.tags:
        return source, target
    ours = [index for index, tag in enumerate(source.tags) if _is_word(tag)]
    markup = [tag for index, tag in enumerate(source.tags) if index not in ours]
    names, markups = {tag.name for tag in markup}, {tag.markup for tag in markup}
    theirs = [
        index
        for index, tag in enumerate(target.tags)
        if tag.markup not in markups and (_holds_words(tag) or (_is_word(tag) and tag.name not in names))
    ]
    if not theirs:
        return source, target
    # Each such word translates one of the source's: the same one, or else one of as many words.
    unused, translated = [target.tags[index].markup for index in theirs], list[int]()
    for key in (str, lambda written: " " in written, bool):
        spare = Counter(map(key, unused))
        for index in (each for each in ours if each not in translated):
            if spare[found := key(source.tags[index].markup)]:
                spare[found] -= 1
                unused.remove(next(each for each in unused if key(each) == found))
                translated.append(index)
    return as_text(source, translated).segment, as_text(target, theirs).segment


def _is_word(tag: Tag) -> bool:
    """Whether the tag may be a word in angle brackets, such as <Enter>."""
    return tag.syntax == XML and tag.partner is None and (may_be_prose(tag.markup) or _holds_words(tag))


def _holds_words(tag: Tag) -> bool:
    """Whether the tag has words where attributes would be, as in `x<y and y>z`."""
    has_word = any(f"{name}=" not in tag.markup for name in attributes(tag.markup))
    return has_word and not tag.markup.endswith("/>") and (tag.partner is None or "=" not in tag.markup)


class Retagging:
    """One pair from `with_words_as_text`. `pair` is for a placer, whose proposal `finish` takes.

    With `has_seams`, the words that only a stripped tag kept apart get a space.
    """

    def __init__(self, source: Segment, target: Segment, *, has_seams: bool) -> None:
        self._source = source
        known = contents_of(tag.markup for tag in source.tags) if target.tags else set()
        own = {index for index, tag in enumerate(target.tags) if content_of(tag.markup) - known}
        own |= {partner for index in own if (partner := target.tags[index].partner) is not None}
        self._kept = only_tags(target, own.__contains__).segment if own else None
        origins = origins_of(source, target) if own else []
        self._origins = [origins[index] for index in sorted(own)]
        stripped = [tag for index, tag in enumerate(target.tags) if has_seams and index not in own]
        self._seams = Seams(target.text, stripped)
        self.pair: Pair = source, self._seams.opened(target)

    def finish(self, proposal: Target) -> Target:
        text = self.pair[1]
        proposal = _outside_bracketed_words(proposal, text)
        if self._kept:
            tags = tuple(tag.at(self._seams.open_offset(tag.offset), tag.partner) for tag in self._kept.tags)
            proposal = arrange_around(self._source, Target.of(replace(text, tags=tags), self._origins), proposal)
        return self._seams.mended(proposal, self._source.tags)


def _outside_bracketed_words(target: Target, text: Segment) -> Target:
    """A tag inside `<Keine Auswahl>` would make markup of it. So pairs that start there go around all of it."""
    words = [span for span in text.spans if text.text[span.start] == "<"]
    if not words:
        return target
    placements, floor = [], 0
    for tag, each in zip(target.segment.tags, target.tags, strict=False):
        word = next((span for span in words if span.start < tag.offset < span.end), None)
        floor = max(floor, tag.offset if not word else word.start if tag.kind == "open" else word.end)
        is_in_doubt = word is not None and floor == word.end and tag.kind != "close"
        confidence = min(each.confidence, MOVED_AT_MOST) if is_in_doubt else each.confidence
        placements.append(replace(each, offset=floor, confidence=confidence))
    return target.with_tags([*placements, *target.dropped])
