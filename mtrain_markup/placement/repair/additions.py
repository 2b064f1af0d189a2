"""The links, pictures and remarks that a translator has added. Repair leaves them, and `check` names them."""

import re

from mtrain_markup.markup.checking.marks import Mark, marks_of
from mtrain_markup.markup.checking.matching import Correspondence, compare
from mtrain_markup.markup.checking.own_content import content_of, contents_of, holds_all
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.repair.misspellings import with_translations

_MARKDOWN_LINK_END = re.compile(r"\]\([^()]*\)")
_START_TAG = re.compile(r"<[^\s<>!?]+\s([^<>]{1,1000})>")
_ATTRIBUTE = re.compile(r"""[^\s=]*\s*=\s*(?:\\?["'„“”‘’«»][^=]*["'„“”‘’«»]|\S*)""")


def added_with_content(comparison: Correspondence) -> set[Mark]:
    """The surplus marks with content of their own, unless one is a missing tag that can take over that content."""
    known = contents_of(mark.written for mark in (*comparison.source, *comparison.counterparts.values()))
    added = set()
    for mark in comparison.surplus:
        content = content_of(mark.written) - known
        heirs = (with_translations(own.written, mark.written) for own in comparison.missing)
        if content and not any(holds_all(markup, content) for markup in heirs):
            added |= {mark, mark.partner or mark}
    return added


def _words_in(tag: Mark) -> list[str]:
    """An engine may move words of the sentence into a tag, where they stand as attributes without a value."""
    if tag.is_placeholder or not (start := _START_TAG.match(decode(tag.written))):
        return []
    return [word for each in _ATTRIBUTE.sub(" ", start[1]).split() if (word := each.strip(":/\\\"'"))[:1].isalpha()]


class Additions:
    """What a target says in its markup and its source does not. `markups` are the added tags that hold some of it."""

    def __init__(self, source: Segment, target: Segment) -> None:
        ours, theirs = marks_of(source), marks_of(target)
        # In Android, the quotation marks of escaped HTML have a backslash.
        known, contents = (contents_of(mark.written.replace('\\"', '"') for mark in each) for each in (ours, theirs))
        self._contents = contents - known
        self._links = [each for each in _MARKDOWN_LINK_END.findall(target.text) if content_of(each) - known]
        original = source.render().lower()
        self._words = [word for mark in theirs for word in _words_in(mark) if word.lower() not in original]
        added = added_with_content(compare(ours, theirs)) if self._contents else ()
        self.markups = {mark.written for mark in added if content_of(mark.written)}

    def survive_in(self, repaired: str) -> bool:
        """Whether a tagged text still has every address and every text that the translator put into markup."""
        return holds_all(repaired, self._contents) and all(each in repaired for each in self._links + self._words)
