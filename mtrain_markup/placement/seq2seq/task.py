"""One pair as the Transformer reads and writes it."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Proposal, Proposals
from mtrain_markup.placement.evidence import Evidence, SplitSegment, edges_of_verbatim
from mtrain_markup.placement.seq2seq.grammar import Grammar, Moves, TagToken

if TYPE_CHECKING:
    from mtrain_markup.neural.pieces import ModelPiece
    from mtrain_markup.neural.seq2seq_model import Seq2SeqModel


@dataclass(frozen=True)
class Seq2SeqTask:
    """`tags` has the index of each of the grammar's marks among the source's tags."""

    prompt: list[int]
    grammar: Grammar
    pieces: Sequence["ModelPiece"]
    tags: Sequence[int]

    @classmethod
    def of(cls, evidence: Evidence, seq2seq: "Seq2SeqModel") -> "Seq2SeqTask":
        """It takes the text from `evidence`, and the places where a tag may stand. It does not look at the links."""
        source, target = evidence.sides
        marks, tags = _marks(evidence.bitext.tree, seq2seq.tags)
        offsets = [source.segment.tags[tag].offset for tag in tags]
        own = _divided(source, offsets, seq2seq)
        pieces = _divided(target, edges_of_verbatim(source.segment, target.segment.text), seq2seq)
        tagged = [piece.id for piece in own]
        for mark, offset in reversed(list(zip(marks, offsets, strict=True))):
            tagged.insert(_gap_at(own, offset), mark.id)
        starts = {fragment.start for fragment in evidence.bitext.target.tokens}
        inner = (gap for gap in range(1, len(pieces)) if pieces[gap - 1].end <= pieces[gap].start in starts)
        plain = [piece.id for piece in pieces]
        grammar = Grammar([*plain, seq2seq.end], marks, frozenset([0, *inner, len(pieces)]))
        return cls(seq2seq.prompt(tagged, plain), grammar, pieces, tags)

    def wishes(self, offsets: Mapping[int, int]) -> dict[int, int]:
        """The gap of each mark, from the offsets of the tags."""
        return {number: _gap_at(self.pieces, offsets[tag]) for number, tag in enumerate(self.tags)}

    def output_for(self, offsets: Mapping[int, int]) -> Moves | None:
        """The moves that put the tags at these offsets, if any do."""
        wishes = self.wishes(offsets)
        moves = self.grammar.completed((), wishes)
        cuts_piece = any(piece.start < offset < piece.end for piece in self.pieces for offset in offsets.values())
        return moves if self.grammar.places(moves) == wishes and not cuts_piece else None

    def proposals(self, moves: Moves, confidences: Mapping[int, float]) -> Proposals:
        """Each at the start of the gap's white space. `finish` shares that out."""
        return {
            self.tags[number]: Proposal(self._offset(gap, self.grammar.marks[number]), confidences[number])
            for number, gap in self.grammar.places(moves).items()
        }

    def _offset(self, gap: int, mark: TagToken) -> int:
        if gap == len(self.pieces) or (gap and mark.kind == "close"):
            return self.pieces[gap - 1].end
        return self.pieces[gap].start


def _divided(side: SplitSegment, cuts: Sequence[int], seq2seq: "Seq2SeqModel") -> list["ModelPiece"]:
    return seq2seq.divider.divide(side.segment.text, side.words_cut_at(cuts))


def _gap_at(pieces: Sequence["ModelPiece"], offset: int) -> int:
    return bisect_right(pieces, offset, key=lambda piece: piece.end)


def _marks(root: Element, ids: Mapping[str, Sequence[int]]) -> tuple[list[TagToken], list[int]]:
    """In the order of their tags, and those tags. An isolated half is a point."""
    found: dict[int, tuple[int, str, int | None]] = {}
    around: dict[Element, int | None] = dict.fromkeys(root.children)
    for number, element in enumerate(root.descendants()):
        is_pair = len(element.tags) == 2
        kinds = {"open": around[element], "close": element.opening} if is_pair else {"point": around[element]}
        for tag, (kind, parent) in zip(element.tags, kinds.items(), strict=True):
            found[tag] = ids[kind][number % len(ids[kind])], kind, parent
        around |= dict.fromkeys(element.children, element.opening if is_pair else around[element])
    tags = sorted(found)
    return [TagToken(*found[tag]) for tag in tags], tags
