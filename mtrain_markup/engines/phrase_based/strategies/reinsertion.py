"""Strategies that translate without tags and put them back by what the decoder reports."""

from itertools import takewhile

from mtrain_markup.alignment.links import Phrase
from mtrain_markup.engines.phrase_based.request import PreparedRequest
from mtrain_markup.engines.phrase_based.strategies.base import Strategy
from mtrain_markup.placement.bitext import Bitext, Proposal, Proposals
from mtrain_markup.placement.projection.points import attach_points


class _Reinsertion(Strategy):
    """Subclasses say where the halves of a pair and where a point go; None means that they cannot tell."""

    def opening(self, bitext: Bitext, content: range) -> int | None:
        return self.point(bitext, content.start)

    def closing(self, bitext: Bitext, content: range) -> int | None:
        raise NotImplementedError

    def point(self, bitext: Bitext, following: int) -> int | None:
        """The offset for a tag before the source token `following`."""
        raise NotImplementedError

    def propose(self, bitext: Bitext, prepared: PreparedRequest) -> Proposals:
        offsets: dict[int | None, int | None] = {}
        for element in bitext.tree.descendants():
            if content := bitext.content(element):
                offsets[element.opening] = self.opening(bitext, content)
                offsets[element.closing] = self.closing(bitext, content)
            else:
                offsets[element.opening] = offsets[element.closing] = self._point(bitext, content.start)
        tags = range(len(bitext.source.segment.tags))
        return {tag: Proposal(offset) for tag in tags if (offset := offsets[tag]) is not None}

    def _point(self, bitext: Bitext, following: int) -> int | None:
        if following == len(bitext.source.tokens):
            return bitext.before(len(bitext.target.tokens))
        return self.point(bitext, following)


class SegmentationReinsertion(_Reinsertion):
    """A tag goes to the edge of its phrase's translation.

    Repair leaves outside what the source has outside and the phrase kept unchanged, such as a final period.
    """

    name = "segmentation-reinsertion"
    needs_segmentation = True

    def closing(self, bitext: Bitext, content: range) -> int | None:
        phrase = bitext.phrase_of.get(content[-1])
        if not phrase:
            return None
        outside = range(phrase.source_end - 1, content[-1], -1), range(phrase.target_end - 1, phrase.target_start, -1)
        return bitext.after(phrase.target_end - 1 - self._unchanged(bitext, *outside))

    def point(self, bitext: Bitext, following: int) -> int | None:
        phrase = bitext.phrase_of.get(following)
        if not phrase:
            return None
        outside = range(phrase.source_start, following), range(phrase.target_start, phrase.target_end - 1)
        return bitext.before(phrase.target_start + self._unchanged(bitext, *outside))

    def _unchanged(self, bitext: Bitext, sources: range, targets: range) -> int:
        """How many of these tokens, from the first on, are the same on both sides."""
        pairs = zip(sources, targets, strict=False) if self.handling.repair else ()
        same = (bitext.source.tokens[s].form.lower() == bitext.target.tokens[t].form.lower() for s, t in pairs)
        return sum(takewhile(bool, same))


class AlignmentReinsertion(_Reinsertion):
    """A tag follows the translation of its neighbouring word."""

    name = "alignment-reinsertion"
    needs_alignment = True

    def closing(self, bitext: Bitext, content: range) -> int | None:
        linked = bitext.targets_of[content[-1]]
        return bitext.after(linked[-1]) if linked else None

    def point(self, bitext: Bitext, following: int) -> int | None:
        linked = bitext.targets_of[following]
        return bitext.before(linked[0]) if linked else None


class HybridReinsertion(_Reinsertion):
    """Phrases where a tag lies between them and links where it lies inside one (Joanis et al. 2013)."""

    name = "hybrid-reinsertion"
    needs_alignment = True
    needs_segmentation = True

    def opening(self, bitext: Bitext, content: range) -> int | None:
        for phrase in _overlapping(bitext, content):
            if not self._goes_by_links(phrase, content, phrase.source_start < content.start):
                return bitext.before(phrase.target_start)
            if linked := bitext.linked(_shared(phrase, content)):
                return bitext.before(min(linked))
        return None

    def closing(self, bitext: Bitext, content: range) -> int | None:
        for phrase in reversed(_overlapping(bitext, content)):
            if not self._goes_by_links(phrase, content, phrase.source_end > content.stop):
                return bitext.after(phrase.target_end - 1)
            if linked := bitext.linked(_shared(phrase, content)):
                return bitext.after(max(linked))
        return None

    def _goes_by_links(self, phrase: Phrase, content: range, holds_tag: bool) -> bool:
        """Repair also distrusts the edge of a phrase that the pair's other half cuts into.

        Otherwise `<b>Datei</b> öffnen`, translated as one phrase, gives `<b>open file</b>`.
        """
        is_cut = phrase.source_start < content.start or phrase.source_end > content.stop
        return holds_tag or (is_cut and self.handling.repair)

    def point(self, bitext: Bitext, following: int) -> int | None:
        if following == 0:
            return 0
        if not (phrase := bitext.phrase_of.get(following)):
            return None
        if phrase.source_start == following:
            return bitext.before(phrase.target_start)
        linked = bitext.linked(range(following, phrase.source_end))
        return bitext.before(min(linked, default=phrase.target_end))

    def propose(self, bitext: Bitext, prepared: PreparedRequest) -> Proposals:
        proposals = super().propose(bitext, prepared)
        attach_points(bitext, proposals)
        return proposals


def _overlapping(bitext: Bitext, content: range) -> list[Phrase]:
    """The phrases that translate any of the content, in target order."""
    phrases = {bitext.phrase_of[token] for token in content if token in bitext.phrase_of}
    return sorted(phrases, key=lambda phrase: (phrase.target_start, phrase))


def _shared(phrase: Phrase, content: range) -> range:
    return range(max(phrase.source_start, content.start), min(phrase.source_end, content.stop))
