"""Strategies that send a mask through the engine in each tag's place."""

from collections.abc import Iterable, Sequence
from itertools import count

from mtrain_markup.engines.phrase_based.request import PreparedRequest, build_request
from mtrain_markup.engines.phrase_based.strategies.base import Strategy
from mtrain_markup.markup.protection import mask_for
from mtrain_markup.placement.bitext import Bitext, Proposal, Proposals
from mtrain_markup.text.tokens import Tokenized


class _Masking(Strategy):
    def propose(self, bitext: Bitext, prepared: PreparedRequest) -> Proposals:
        masks = {tag: prepared.request.words[position] for tag, position in prepared.tag_positions.items()}
        matched = match_masks(masks, [(tag_word.word, tag_word.tags) for tag_word in bitext.tag_words])
        return {tag: Proposal(bitext.tag_words[index].offset) for index, tag in sorted(matched.items())}


class IdentityMasking(_Masking):
    name = "identity-masking"
    masks = "identity"

    def request_for(self, source: Tokenized) -> PreparedRequest:
        numbers = count()
        return build_request(source, lambda tag: mask_for("xml", next(numbers)), self.force_masks)


class AlignmentMasking(_Masking):
    name = "alignment-masking"
    masks = "alignment"
    needs_alignment = True

    def request_for(self, source: Tokenized) -> PreparedRequest:
        return build_request(source, lambda tag: mask_for("xml"), self.force_masks)


def match_masks(masks: dict[int, str], output: Sequence[tuple[str, Iterable[int]]]) -> dict[int, int]:
    """Which source mask each output word stands for, given the word and the source masks linked to it.

    Links decide between equal masks. Those left over pair up from left to right.
    """
    unused = dict(masks)
    matched = {}
    for by_link in (True, False):
        for position, (word, linked) in enumerate(output):
            if position not in matched:
                found = next((key for key in (linked if by_link else unused) if unused.get(key) == word), None)
                if found is not None:
                    matched[position] = found
                    del unused[found]
    return matched
