"""Reinsertion by what the corpus taught about its tags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from mtrain_markup.engines.phrase_based.request import PreparedRequest, build_request
from mtrain_markup.engines.phrase_based.strategies.reinsertion import HybridReinsertion
from mtrain_markup.markup.syntaxes import marks_access_key
from mtrain_markup.markup.tree import build_tree
from mtrain_markup.placement.bitext import Bitext, Proposal, Proposals
from mtrain_markup.placement.drafts import Draft
from mtrain_markup.placement.evidence import character_links, split_pair
from mtrain_markup.placement.finishing.terms import TermRange
from mtrain_markup.placement.learned.glossary import GlossaryEntry
from mtrain_markup.placement.methods import LEARNED
from mtrain_markup.placement.model import PlacementModel, method_named
from mtrain_markup.placement.proposer import Proposer
from mtrain_markup.text.casing import SENTENCE_ENDS
from mtrain_markup.text.tokens import Tokenized

_SURE_ENOUGH = 0.5
_MOST_EXTRA_WORDS = 2


@dataclass(frozen=True)
class LearnedReinsertion(HybridReinsertion):
    """Keeps each element's words together in the search. Without a ranker, it places tags by the hybrid rules."""

    name = "learned-reinsertion"

    model: PlacementModel | None = None

    @property
    def copied_labels(self) -> frozenset[str]:
        return self.model.copied_labels if self.model else frozenset()

    def request_for(self, source: Tokenized) -> PreparedRequest:
        prepared = build_request(source)
        if not source.segment.tags:
            return prepared
        return replace(prepared, request=replace(prepared.request, zones=_zones(source)))

    def propose(self, bitext: Bitext, prepared: PreparedRequest) -> Proposals:
        if not (self.model and self.model.ranker):
            return super().propose(bitext, prepared)
        sides = split_pair(bitext.source.segment, bitext.target.segment, self.model.lexicon.subwords)
        guide = character_links(bitext.source.tokens, bitext.target.tokens, bitext.links)
        proposals = Proposer(self.model, method_named(LEARNED, self.model)).propose(*sides, guide).proposals
        return {tag: _outside_verbatim(bitext, tag, proposal) for tag, proposal in proposals.items()}

    def draft(self, bitext: Bitext, prepared: PreparedRequest) -> Draft:
        """Known terms are put in afterwards. Forced on the decoder, they would cost the phrases around them."""
        draft = super().draft(bitext, prepared)
        if not (self.model and self.model.ranker and draft.source.tags):
            return draft
        known = self.model.glossary.look_up(draft.source)
        return replace(draft, contents=partial(_known_contents, bitext, known, draft.terms))


def _known_contents(
    bitext: Bitext, known: Mapping[int, GlossaryEntry], forced: Sequence[TermRange], proposals: Proposals
) -> dict[int, str]:
    """The corpus's translation of each pair that can take it. A client's `forced` terms count for more."""
    return {
        tag: term.translation
        for tag, term in known.items()
        if _can_take(bitext, proposals, tag, term)
        and all(proposals[tag + 1].offset <= each.start or each.end <= proposals[tag].offset for each in forced)
    }


def _can_take(bitext: Bitext, proposals: Proposals, opening: int, term: GlossaryEntry) -> bool:
    """Whether a term can replace what a pair is to enclose, without the loss of other or of protected text."""
    edges = [proposals[tag] for tag in (opening, opening + 1) if tag in proposals]
    if len(edges) < 2 or any((edge.confidence or 0) < _SURE_ENOUGH for edge in edges):
        return False
    source, target, start, end = bitext.source, bitext.target, edges[0].offset, edges[1].offset
    content = source.tokens_touching(*(tag.offset for tag in source.segment.tags[opening : opening + 2]))
    words = target.tokens_touching(start, end)
    if not words or (bitext.before(words.start), bitext.after(words[-1])) != (start, end):
        return False
    if any(
        (run.start < content.stop and content.start < run.stop)
        or (first < words.stop and words.start < first + len(run))
        for run, first in bitext.verbatim
    ):
        return False
    starts_sentence = not words.start or target.tokens[words.start - 1].form in SENTENCE_ENDS
    present = target.segment.text[start:end]
    # A menu's label is looked up only where the engine left it untranslated.
    if marks_access_key(source.segment.tags[opening]) and present not in source.segment.text:
        return False
    if starts_sentence and term.translation[0].islower() and present[0].isupper():
        return False
    return len(present.split()) <= len(term.translation.split()) + _MOST_EXTRA_WORDS and term.may_replace(present)


def _zones(source: Tokenized) -> tuple[tuple[int, int], ...]:
    """The words of each element, unless they would cross another zone or text that is copied."""
    inside_copy = {gap for start, end in source.verbatim for gap in range(start + 1, end)}
    zones: list[tuple[int, int]] = []
    around = [(0, len(source.tokens))]
    for element in build_tree(source.segment).descendants():
        content = source.tokens_touching(element.start, element.end)
        zone = content.start, content.stop
        while len(around) > 1 and around[-1][1] <= zone[0]:
            around.pop()
        is_nested = around[-1][0] <= zone[0] and zone[1] <= around[-1][1] and zone != around[-1]
        if len(content) > 1 and is_nested and inside_copy.isdisjoint(zone) and zone not in source.verbatim:
            zones.append(zone)
            around.append(zone)
    return tuple(zones)


def _outside_verbatim(bitext: Bitext, tag: int, proposal: Proposal) -> Proposal:
    """A tag must not divide protected text, unless it stands inside that text in the source."""
    source = bitext.source
    own = source.segment.tags[tag].offset
    for run, first in bitext.verbatim:
        start, end = bitext.before(first), bitext.after(first + len(run) - 1)
        if start < proposal.offset < end:
            shift = own - source.tokens[run.start].start
            return proposal._replace(offset=min(max(start + shift, start), end))
    return proposal
