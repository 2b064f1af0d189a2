"""An engine's draft of one sentence, and the placing of the source's tags in it.

Strategies differ in how many tags the draft places by itself: none, as under reinsertion through an outside engine,
or all, as under masking. The placer proposes the rest, and `finish` nests and spaces them all.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.markup.checking.matching import origins_of
from mtrain_markup.markup.codes import keeps_order
from mtrain_markup.markup.editing import excerpt, of_text
from mtrain_markup.markup.result import Placement, Problem, Status
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.spacing.edges import with_source_edges
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.bitext import Bitext, Proposal, Proposals
from mtrain_markup.placement.finishing.anchoring import inside_enclosures
from mtrain_markup.placement.finishing.finish import Handling, finish
from mtrain_markup.placement.finishing.terms import TermRange, around_terms
from mtrain_markup.text.subwords import split_words
from mtrain_markup.text.tokens import Token, Tokenized

_UNCHECKED = 0.5  # This ranks a tag that stands where the engine left it. It is not a measured probability.


class ValueRange(NamedTuple):
    """The characters of a value in the source, and where its copy starts in the draft."""

    source_start: int
    source_end: int
    start: int
    keeps_order: bool = False

    @property
    def end(self) -> int:
        return self.start + self.source_end - self.source_start


@dataclass(frozen=True)
class Draft:
    """The `text` of a translation without tags, and what the engine knows about where they go."""

    source: Segment
    text: Segment
    links: Bitext | None = None  # Without them, only the values link the two texts.
    values: Sequence[ValueRange] = ()
    terms: Sequence[TermRange] = ()
    proposals: Proposals = field(default_factory=dict)
    repaired: Collection[int] = ()  # These tags did not come back intact, though the engine was given them.
    asks_placer: bool = False  # The placer is to propose the tags that have no proposal.
    contents: Callable[[Proposals], Mapping[int, str]] | None = None  # It gives `finish` the contents of pairs.
    final_tags: Sequence[Placement] | None = None  # A strategy that promises nothing leaves its tags like this.
    moved_values: Mapping[str, float] = field(default_factory=dict)  # By markup, where the engine's place is lost.
    problems: Sequence[Problem] = ()

    @classmethod
    def linked(cls, links: Bitext) -> "Draft":
        return cls(links.source.segment, links.target.segment, links)

    @property
    def pair(self) -> Pair:
        return self.source, self.text

    @property
    def is_copy(self) -> bool:
        """Whether an engine that saw no tags gave the text back as it was, so that they belong where they stood."""
        return self.asks_placer and not (self.proposals or self.repaired) and self.text.text == self.source.text

    @property
    def needs_placer(self) -> bool:
        """Whether a tag is left whose place neither the engine, a term nor a value settles."""
        tags = self.source.tags

        def is_settled(index: int) -> bool:
            tag = tags[index]
            if tag.partner is None:
                return any(value.source_start < tag.offset < value.source_end for value in self.values)
            start, end = sorted((tag.offset, tags[tag.partner].offset))
            is_term = any((term.source_start, term.source_end) == (start, end) for term in self.terms)
            return is_term or any(value.source_start <= start < end <= value.source_end for value in self.values)

        is_open = (at not in self.proposals and not is_settled(at) for at in range(len(tags)))
        return self.asks_placer and not self.is_copy and any(is_open)


def stripped(draft: Draft) -> Draft:
    """The draft with all of the source's tags left out."""
    return replace(draft, final_tags=_dropped(draft.source, ()), asks_placer=False)


def with_own_tags(draft: Draft, tagged: Segment) -> Draft:
    """The draft with the tags that the engine wrote into its text, be they the source's or not."""
    origins = origins_of(draft.source, tagged)
    tags = [
        Placement(tag.markup, tag.offset, 0.0, "guessed")
        if origin is None
        else Placement(tag.markup, tag.offset, _UNCHECKED, "placed", origin)
        for tag, origin in zip(tagged.tags, origins, strict=True)
    ]
    return replace(draft, final_tags=[*tags, *_dropped(draft.source, origins)], asks_placer=False)


def _dropped(source: Segment, kept: Collection[int | None]) -> list[Placement]:
    return [Placement(tag.markup, None, 0.0, "dropped", at) for at, tag in enumerate(source.tags) if at not in kept]


def with_tags_placed(draft: Draft, handling: Handling, proposal: Target | None = None) -> Target:
    """The draft as a target. `proposal` is the placer's, if the draft needs one."""
    if draft.final_tags is not None:
        target = Target.placed(draft.text, draft.final_tags, draft.source.tags)
    elif draft.is_copy:
        target = Target.of(draft.source)
    elif draft.source.tags:
        target = _finished(draft, handling, None if not proposal or proposal.error else proposal)
    else:
        target = Target(draft.text)
    return with_source_edges(target.with_problems(draft.problems), draft.source)


def _finished(draft: Draft, handling: Handling, placers: Target | None) -> Target:
    proposals: Proposals = {}
    statuses = dict[int | None, Status]()
    for each in placers.tags if placers else ():
        if each.source_index is not None and each.offset is not None:
            proposals[each.source_index] = Proposal(each.offset, each.confidence)
            if each.source_index not in draft.proposals and each.status != "placed":
                statuses[each.source_index] = each.status
    statuses.update(dict.fromkeys(draft.repaired, "repaired"))
    links = draft.links or _linked_by_values(draft)
    proposals = around_terms(draft.source.tags, proposals | draft.proposals, draft.terms)
    proposals = _outside_values(draft, inside_enclosures(links, proposals) if handling.repair else proposals)
    target = finish(links, proposals, handling, contents=draft.contents(proposals) if draft.contents else None)
    if statuses:
        rows = zip(target.origins, target.confidences, target.statuses, strict=True)
        own = (statuses.get(at, status) if status == "placed" and sure < 1 else status for at, sure, status in rows)
        target = replace(target, statuses=tuple(own))
    if placers and placers.fell_back:
        target = replace(target, fell_back=True)
    return target.with_problems(_changed_order(draft, target))


def _outside_values(draft: Draft, proposals: Proposals) -> Proposals:
    """A tag divides a value only where it does in the source."""
    settled = dict(proposals)
    for value in draft.values:
        for index, tag in enumerate(draft.source.tags):
            if value.source_start < tag.offset < value.source_end:
                settled[index] = Proposal(value.start + tag.offset - value.source_start, 1.0)
            elif index in proposals and value.start < proposals[index].offset < value.end:
                is_before = tag.offset <= value.source_start
                settled[index] = proposals[index]._replace(offset=value.start if is_before else value.end)
    return settled


def _linked_by_values(draft: Draft) -> Bitext:
    values = sorted(draft.values)
    source = _tokenized(draft.source, [(value.source_start, value.source_end) for value in values])
    text = _tokenized(draft.text, sorted((value.start, value.end) for value in values))
    links = [(source.tokens_before(value.source_start), text.tokens_before(value.start)) for value in values]
    return Bitext(source, text, tuple(links), verbatim=tuple((range(s, s + 1), t) for s, t in links))


def _tokenized(segment: Segment, values: Sequence[tuple[int, int]]) -> Tokenized:
    """Each value is one token."""
    tokens: list[Token] = []
    done = 0
    for start, end in [*values, (len(segment.text), len(segment.text))]:
        if done < start:
            words = split_words(excerpt(segment, of_text(segment, done, start)).segment, ())
            tokens += [Token(word.form, done + word.start, done + word.end) for word in words] if done else words
        if start < end:
            tokens.append(Token("value", start, end))
        done = end
    return Tokenized(segment, tuple(tokens))


def _changed_order(draft: Draft, target: Target) -> list[Problem]:
    """Two %s may be the halves of a link. `check` cannot see that they have passed a third."""
    order = [
        (tag.offset, 0, draft.source.tags[origin].offset)
        for tag, origin in zip(target.segment.tags, target.origins, strict=True)
        if origin is not None and keeps_order(tag.markup)
    ]
    if order:
        order += [(value.start, 1, value.source_start) for value in draft.values if value.keeps_order]
    if all(first[2] <= second[2] for first, second in pairwise(sorted(order))):
        return []
    return [problem("misplaced", "unnumbered arguments have changed their order")]
