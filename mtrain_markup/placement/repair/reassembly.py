"""Giving a damaged target each of its source's tags once, in pairs that nest.

The tags that survive are pinned where the translator put them, and the missing ones are arranged around them.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mtrain_markup.markup.checking import check
from mtrain_markup.markup.checking.kinds import errors_in
from mtrain_markup.markup.checking.places import overlap
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.segment import Pair, Segment, Tag
from mtrain_markup.markup.spacing.changes import after_removal, respaced
from mtrain_markup.markup.spacing.seams import Seams
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.finishing.pinning import arrange_around, with_spaces_beside
from mtrain_markup.placement.repair.landmarks import has_landmarks
from mtrain_markup.placement.repair.misspellings import with_translations
from mtrain_markup.placement.repair.pieces import MarkupPiece, take_apart
from mtrain_markup.placement.repair.revision import DOUBTFUL, LIKELY, RESPELLED, Revision
from mtrain_markup.placement.repair.survivors import Proposals, choose, may_overlap

MOST_PIECES = 400  # in a segment; choosing among them takes quadratic time


class Reassembly:
    """One segment between the two halves of its repair. `pair` is for a placer, whose proposal `finish` takes."""

    def __init__(self, source: Segment, revision: Revision, free: Collection[int]) -> None:
        self._draft = revision
        self._source, self._target = take_apart(source, revision, free)
        self._seams = Seams(self._target.text, self._target.segment.tags)
        self.pair: Pair = self._source.segment, self._seams.opened(self._target.segment)

    def finish(self, proposal: Target, *, needs_landmarks: bool) -> Revision:
        """With `needs_landmarks`, a lost pair is doubtful where only the placer speaks for its place."""
        source, ours, theirs = self._source.segment, self._source.pieces, self._target.pieces
        proposals = {
            ours[each.source_index]: replace(each, offset=self._seams.closed(each.offset))
            for each in proposal.tags
            if each.source_index is not None and each.offset is not None
        }
        if len(proposals) < len(ours) or (theirs and len(ours) + len(theirs) > 2 * MOST_PIECES):
            return self._draft
        chosen = choose(self._source, self._target, proposals)
        survivors = set(chosen.values())
        removed = [each for each in theirs if not (each in survivors or each.identity is None or each.may_be_prose)]
        new = (_as_new(own, placement) for own, placement in proposals.items())
        pinned = self._pinned(chosen, removed, proposals)
        target = arrange_around(source, pinned, Target.placed(self._target.segment, new, source.tags))
        if needs_landmarks:
            lost = {own.index for own in ours if own.partner and own not in chosen and own.partner not in chosen}
            target = _doubted_without_landmarks(source, target, lost)
        gone = [each.as_tag() for each in removed]
        target = replace(target, segment=respaced(target.segment, after_removal(target.segment, gone)))
        values = {own.index for own in ours if own.role == "value" and own not in chosen}
        return self._draft.replaced_by(with_spaces_beside(source, target, values))

    def _pinned(
        self, chosen: dict[MarkupPiece, MarkupPiece], removed: Sequence[MarkupPiece], proposals: Proposals
    ) -> Target:
        """The target with the pieces that stay, each spelled and paired as the source's piece that it stands for."""
        origins = {piece: own for own, piece in chosen.items()}
        staying = [piece for piece in self._target.pieces if piece not in removed]
        places = {origins.get(piece, piece): place for place, piece in enumerate(staying)}
        tags, confidences = [], []
        for piece in staying:
            own = origins.get(piece, piece)
            is_own = own is piece
            markup, sure = (piece.markup, piece.confidence) if is_own else self._kept(own, chosen, removed, proposals)
            partner = places.get(own.partner) if own.partner else None
            tags.append(replace(own.as_tag(), markup=markup, offset=piece.offset, partner=partner))
            confidences.append(sure)
        # A value that the source lacks may have stood for a word of the translation.
        known = {each.identity for each in self._source.pieces}
        doubted = {each for each in removed if each.role == "value" and each.identity not in known}
        return Target(
            replace(self._target.segment, tags=tuple(tags)),
            tuple(origins[piece].index if piece in origins else None for piece in staying),
            tuple(1.0 if sure is None else sure for sure in confidences),
            tuple("placed" if sure is None else "repaired" for sure in confidences),
            tuple(
                Placement(each.markup, None, DOUBTFUL if each in doubted else RESPELLED, "repaired") for each in removed
            ),
        )

    def _kept(
        self,
        own: MarkupPiece,
        chosen: dict[MarkupPiece, MarkupPiece],
        removed: Sequence[MarkupPiece],
        proposals: Proposals,
    ) -> tuple[str, float | None]:
        """The markup of the piece that stands for one of the source's, and the confidence in it if it is repaired."""
        piece, other = chosen[own], own.partner and chosen.get(own.partner)
        markup, confidence = piece.markup, piece.confidence
        # A translator's own numbers, as in TMX's <bpt i="5">, only hold for both halves.
        is_torn = may_overlap(own) and own.partner is not None and (piece.partner is not other or other is None)
        if piece.markup != own.markup and (is_torn or not _stands_for(own, piece)):
            markup, confidence = with_translations(own.markup, piece.markup), confidence or RESPELLED
        is_padded = own.kind == "close" and self._target.text[: piece.offset].endswith(" ")
        if is_padded and any(each.offset == piece.offset and each.kind == "open" for each in removed):
            confidence = confidence or LIKELY  # it overlapped that one, and the space is not its own
        if _has_rival(own, piece, chosen, removed):
            ends = [own, own.partner] if own.partner and other else [own]
            proposed, actual = (sorted(side[each].offset or 0 for each in ends) for side in (proposals, chosen))
            agrees = proposed == actual or overlap((proposed[0], proposed[-1]), (actual[0], actual[-1])) > 0.5
            is_likely = agrees and not own.is_placeholder  # which has no words to align
            confidence = max(DOUBTFUL, min(LIKELY, proposals[own].confidence)) if is_likely else DOUBTFUL
        return markup, confidence


def _as_new(own: MarkupPiece, proposed: Placement) -> Placement:
    """A placeholder has no words to align, so its place is always in doubt."""
    confidence = min(proposed.confidence, DOUBTFUL) if own.is_placeholder else proposed.confidence
    return replace(proposed, confidence=confidence, status="repaired")


def _doubted_without_landmarks(source: Segment, target: Target, lost: Collection[int | None]) -> Target:
    def is_plain(index: int, origin: int | None) -> bool:
        if origin is None or origin not in lost or target.segment.tags[index].partner is None:
            return True
        return has_landmarks(source, origin, target.segment, index)

    rated = enumerate(zip(target.origins, target.confidences, strict=True))
    confidences = (sure if is_plain(index, origin) else min(sure, DOUBTFUL) for index, (origin, sure) in rated)
    return replace(target, confidences=tuple(confidences))


def _has_rival(
    own: MarkupPiece, piece: MarkupPiece, chosen: dict[MarkupPiece, MarkupPiece], removed: Sequence[MarkupPiece]
) -> bool:
    """Whether the placer helped to decide which piece stands for this one."""
    if own.identity == piece.identity:
        return any(each.identity == own.identity and each.offset != piece.offset for each in removed)
    renamed = [each for other, each in chosen.items() if other.identity != each.identity and other is not own]
    return any(each.kind == piece.kind and each is not piece.partner for each in (*renamed, *removed))


def _stands_for(own: MarkupPiece, piece: MarkupPiece) -> bool:
    """Whether a piece that is spelled otherwise is right all the same, as with a translated title."""
    if own.identity != piece.identity or piece.markup.startswith("</"):
        return False
    if own.markup.endswith("/>") and not piece.markup.endswith("/>"):
        return False
    if own.is_placeholder or may_overlap(own):
        return True
    source, target = (Segment("a", (Tag(each.markup, "point", 0, syntax=own.syntax),)) for each in (own, piece))
    return not errors_in(check(source, target))
