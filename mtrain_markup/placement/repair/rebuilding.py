"""Giving a damaged target each of its source's tags once, in pairs that nest."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mtrain_markup.markup.checking import check
from mtrain_markup.markup.checking.kinds import errors_in
from mtrain_markup.markup.checking.places import overlap
from mtrain_markup.markup.seams import Seams
from mtrain_markup.markup.segment import Pair, Segment, Tag
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.repair.choosing import Proposals, choose, may_overlap
from mtrain_markup.placement.repair.draft import DOUBTFUL, LIKELY, RESPELLED, Draft, Read
from mtrain_markup.placement.repair.inserting import Inserter, Item
from mtrain_markup.placement.repair.pieces import Piece, take_apart
from mtrain_markup.placement.repair.spacing import spaced
from mtrain_markup.placement.repair.spelling import with_translations

MOST_PIECES = 400  # in a segment; choosing among them takes quadratic time


class Rebuilding:
    """`pair` is for a placer, whose result `finish` takes."""

    def __init__(self, source: Segment, draft: Draft, read: Read, free: Collection[int]) -> None:
        self._draft = draft
        self._source, self._target = take_apart(source, read(draft.text), draft, free)
        self._seams = Seams(self._target.text, self._target.tags())
        ours = replace(_as_text(self._source.text, read), tags=self._source.tags())
        self._source.spans = ours.spans
        theirs = _as_text(self._target.text, read)
        self._target.spans, self._target.choices = theirs.spans, theirs.choices
        self.pair: Pair = ours, self._seams.opened(theirs)

    def finish(self, proposal: Target) -> Draft:
        ours, theirs = self._source.pieces, self._target.pieces
        proposals = {
            ours[each.source_index]: replace(each, offset=self._seams.closed(each.offset))
            for each in proposal.tags
            if each.source_index is not None and each.offset is not None
        }
        if len(proposals) < len(ours) or (theirs and len(ours) + len(theirs) > 2 * MOST_PIECES):
            return self._draft
        chosen = choose(self._source, self._target, proposals)
        origins = {piece: own for own, piece in chosen.items()}
        removed = [each for each in theirs if not (each in origins or each.identity is None or each.may_be_prose)]
        items = [
            self._kept(origins[each], chosen, removed, proposals) if each in origins else _untouched(each)
            for each in theirs
            if each not in removed
        ]
        if items:
            Inserter(self._source, self._target, items, proposals).insert_all()
        else:
            for own, each in proposals.items():
                confidence = min(each.confidence, DOUBTFUL) if own.is_placeholder else each.confidence
                items.append(Item(own.markup, each.offset or 0, confidence, own, is_new=True))
        draft = spaced(self._source, self._target.text, items, removed)
        # A value that the source lacks may have stood for a word of the translation.
        known = {each.identity for each in ours}
        gone = (
            (each.markup, DOUBTFUL if each.role == "value" and each.identity not in known else RESPELLED)
            for each in removed
        )
        return replace(draft, removed=(*self._draft.removed, *gone))

    def _kept(self, own: Piece, chosen: dict[Piece, Piece], removed: Sequence[Piece], proposals: Proposals) -> Item:
        piece, other = chosen[own], own.partner and chosen.get(own.partner)
        depth = 0 if not other or may_overlap(own) else 1 if own.kind == "open" else -1
        item = Item(piece.markup, piece.offset, piece.confidence, own, depth_change=depth)
        # A translator's own numbers, as in TMX's <bpt i="5">, only hold for both halves.
        is_torn = may_overlap(own) and own.partner is not None and (piece.partner is not other or other is None)
        if piece.markup != own.markup and (is_torn or not _stands_for(own, piece)):
            item.markup, item.confidence = with_translations(own.markup, piece.markup), piece.confidence or RESPELLED
        is_padded = own.kind == "close" and self._target.text[: piece.offset].endswith(" ")
        if is_padded and any(each.offset == piece.offset and each.kind == "open" for each in removed):
            item.confidence = item.confidence or LIKELY  # it overlapped that one, and the space is not its own
        if self._has_rival(own, piece, chosen, removed):
            ends = [own, own.partner] if own.partner and other else [own]
            proposed, actual = (sorted(side[each].offset or 0 for each in ends) for side in (proposals, chosen))
            agrees = proposed == actual or overlap((proposed[0], proposed[-1]), (actual[0], actual[-1])) > 0.5
            is_likely = agrees and not own.is_placeholder  # which has no words to align
            item.confidence = max(DOUBTFUL, min(LIKELY, proposals[own].confidence)) if is_likely else DOUBTFUL
        return item

    @staticmethod
    def _has_rival(own: Piece, piece: Piece, chosen: dict[Piece, Piece], removed: Sequence[Piece]) -> bool:
        """Whether the placer had a say in which piece stands for this one."""
        if own.identity == piece.identity:
            return any(each.identity == own.identity and each.offset != piece.offset for each in removed)
        renamed = [each for other, each in chosen.items() if other.identity != each.identity and other is not own]
        return any(each.kind == piece.kind and each is not piece.partner for each in (*renamed, *removed))


def _untouched(piece: Piece) -> Item:
    depth = 0 if not piece.partner or may_overlap(piece) else 1 if piece.kind == "open" else -1
    return Item(piece.markup, piece.offset, piece.confidence, None, depth_change=depth)


def _stands_for(own: Piece, piece: Piece) -> bool:
    """Whether a piece that is spelled otherwise is right all the same, as with a translated title."""
    if own.identity != piece.identity or piece.markup.startswith("</"):
        return False
    if own.markup.endswith("/>") and not piece.markup.endswith("/>"):
        return False
    if own.is_placeholder or may_overlap(own):
        return True
    source, target = (Segment("a", (Tag(each.markup, "point", 0, syntax=own.syntax),)) for each in (own, piece))
    return not errors_in(check(source, target))


def _as_text(text: str, read: Read) -> Segment:
    """With its spans and choices, unless some of it would be read as a tag."""
    segment = read(text)
    return Segment(text) if segment.tags else segment
