"""What is known about which parts of a source and of its translation belong together."""

from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, pairwise
from mmap import mmap
from operator import itemgetter

import numpy as np

from mtrain_markup import _native
from mtrain_markup.alignment.links import CharacterLink, Link
from mtrain_markup.alignment.similarity import Judgement, Similarity
from mtrain_markup.alignment.soft import Floats, SoftAligner, pack
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Bitext
from mtrain_markup.placement.cognates import Cognate, cognates, is_in_latin
from mtrain_markup.placement.concordance import NO_OTHERS, Concordance
from mtrain_markup.placement.spellings import spellings
from mtrain_markup.progress import Advance
from mtrain_markup.text.characters import is_inside_reference
from mtrain_markup.text.subwords import Subwords, is_protected, split_words
from mtrain_markup.text.tokens import Token, Tokenized, new_token

TOKENIZATIONS = ("subwords", "stems")  # each is aligned by a model of its own
LONGEST_SIDE = 400  # subwords; the work grows with its square, so longer pairs are cut into pieces

Packed = list[tuple[bytes, bytes]]  # a pair in each tokenization, as the aligners read it

_GUIDE_ODDS, _COGNATE_ODDS = 30.0, 100.0
_LINK_PROBABILITY, _NEURAL_LINK_PROBABILITY = 0.4, 0.3


@dataclass(frozen=True)
class Lexicon:
    """What aligning a corpus taught: its subwords, and each tokenization's counts."""

    subwords: Subwords
    counts: Sequence[bytes | mmap] = (b"",) * len(TOKENIZATIONS)

    def __reduce__(self) -> tuple[object, ...]:  # a mapped file cannot be sent to a worker
        return Lexicon, (self.subwords, [bytes(counts) for counts in self.counts])


@dataclass(frozen=True)
class SplitSegment:
    """One segment, divided in each of the tokenizations."""

    segment: Segment
    words: list[Token]
    tokenizations: tuple[list[Token], ...]

    @classmethod
    def of(cls, segment: Segment, subwords: Subwords, placeholders: Container[str] | None = None) -> "SplitSegment":
        words = split_words(segment, placeholders)
        return cls(segment, words, (subwords.split(words, segment.text), subwords.stems(words, segment.text)))

    @property
    def values(self) -> set[str]:
        """The forms that may be placeholders. Any other word is all letters, all digits, or one punctuation mark."""
        return {form for form, _, _ in self.words if not form.isalpha() and len(form) > 1 and not form.isdigit()}

    @cached_property
    def protected(self) -> list[Token]:
        """The words that are placeholders or addresses."""
        return [word for word in self.words if not word.form.isalnum() and is_protected(word)]

    @property
    def size(self) -> int:
        return max(map(len, self.tokenizations))

    @property
    def subword_forms(self) -> list[str]:
        """For an outside aligner, which takes no space inside a token."""
        return ["_".join(token.form.split()) or "_" for token in self.tokenizations[0]]

    def fragments(self, cuts: Iterable[int], tags: Iterable[int]) -> Tokenized:
        """The finest division: wherever any tokenization divides the text, and at `cuts` and `tags`.

        Only the latter divide a placeholder or an address.
        """
        whole = {at for word in self.protected for at in range(word.start, word.end)}
        starts = map(itemgetter(1), chain(*self.tokenizations))
        return Tokenized(self.segment, tuple(self.words_cut_at((set(cuts) - whole).union(tags), starts)))

    def words_cut_at(self, cuts: Iterable[int], safe_cuts: Iterable[int] = ()) -> list[Token]:
        """Never inside a character reference, where `safe_cuts` are known not to lie."""
        text = self.segment.text
        edges = {*safe_cuts, *(cut for cut in cuts if not is_inside_reference(text, cut))}
        edges.difference_update(map(itemgetter(1), self.words))
        fragments, done = list[Token](), 0
        starts = list(map(itemgetter(1), self.words))
        for index, group in groupby(sorted(edges), lambda edge: bisect_right(starts, edge) - 1):
            if index >= 0 and (inner := [edge for edge in group if edge < self.words[index].end]):
                _, start, end = self.words[index]
                fragments += self.words[done:index]
                fragments += [new_token((text[a:b].lower(), a, b)) for a, b in pairwise([start, *inner, end])]
                done = index + 1
        return fragments + self.words[done:]


@dataclass(frozen=True)
class Evidence:
    """`bitext` has fragments for tokens, the places between which a tag can go, and their likely links.

    `probabilities` has the shape (tokenizations, 2, source fragments, target fragments): where each target
    fragment comes from, then where each source fragment goes.
    `frequencies` counts, for each side and tokenization, how often each token has been seen.
    `encoder_scores` is `Judgement.encoder_scores` of the fragments, if an encoder has contributed to the probabilities.
    `affinities` says for each tokenization how well two fragments translate each other, wherever they stand. Only the
    rankers that work without a model read them, and a model's evidence has none.
    """

    bitext: Bitext
    sides: tuple[SplitSegment, SplitSegment]
    probabilities: Floats
    frequencies: Sequence[Sequence[bytes]]
    encoder_scores: Floats | None = None
    concordance: Concordance = NO_OTHERS
    affinities: Floats | None = None

    @cached_property
    def compiled(self) -> _native.PairEvidence:
        """Neither side may be empty."""
        source, target = (
            _native.Fragments(
                own.segment.text, own.tokens, spellings(own.tokens), side.words, spellings(side.words),
                side.tokenizations, frequencies,
            )
            for own, side, frequencies in zip(
                (self.bitext.source, self.bitext.target), self.sides, self.frequencies, strict=True
            )
        )  # fmt: skip
        return _native.PairEvidence(source, target, self.probabilities, self.affinities, self.encoder_scores)


class PairAligner:
    """Aligns the pairs added to it, by a lexicon and, after `learn`, by what they teach about each other."""

    def __init__(self, lexicon: Lexicon, concordance: Concordance = NO_OTHERS) -> None:
        self._subwords, self._concordance = lexicon.subwords, concordance
        self._aligners = [SoftAligner(counts) for counts in lexicon.counts]

    def add(self, source: SplitSegment, target: SplitSegment) -> int:
        """Take a pair, and give its number. They count from 0."""
        return self.add_packed(packed(source, target))

    def add_packed(self, pair: Packed) -> int:
        return max(aligner.add(*sides) for aligner, sides in zip(self._aligners, pair, strict=True))

    def learn(self, seed: int = 1, threads: int = 1, advance: Advance = lambda passes: None) -> None:
        for aligner in self._aligners:
            aligner.learn(seed, threads, advance)

    def lexicon(self) -> Lexicon:
        return Lexicon(self._subwords, [aligner.counts() for aligner in self._aligners])

    def evidence(
        self,
        number: int,
        source: SplitSegment,
        target: SplitSegment,
        guide: Sequence[CharacterLink] = (),
        similarity: Similarity | None = None,
    ) -> Evidence:
        """For the pair that `add` gave this number. Another aligner's links and an encoder's cosines guide this one."""
        judgement = similarity.judge() if similarity else None
        text, offsets = target.segment.text, [tag.offset for tag in source.segment.tags]
        addresses = list(_tagged_addresses(source, text))
        cuts = chain(edges_of_verbatim(source.segment, text), *(link[2:] for link in guide))
        fragments = (
            source.fragments(chain(*(link[:2] for link in guide)), offsets),
            target.fragments(
                cuts, (at + shift for start, end, shift in addresses for at in offsets if start < at < end)
            ),
        )
        # A model's ranker has learned from links that know nothing of cognates.
        is_alone = self._subwords.by_script
        has_cognates = is_alone and not (is_in_latin(source.segment.text) and is_in_latin(text))
        alike = list(cognates(source.words, target.words)) if has_cognates else []
        aligners = [aligner.compiled for aligner in self._aligners]
        found, affine, links = _native.link_fragments(
            aligners,
            number,
            [side.tokens for side in fragments],
            [source.tokenizations, target.tokenizations],
            [_odds(source, target, tokenization, guide, judgement, alike) for tokenization in range(len(aligners))],
            _NEURAL_LINK_PROBABILITY if judgement else _LINK_PROBABILITY,
            is_alone,
        )
        shape = len(aligners), 2, len(fragments[0].tokens), len(fragments[1].tokens)
        probabilities = np.frombuffer(found, np.float32).reshape(shape)
        affinities = np.frombuffer(affine, np.float32).reshape(shape[1:]) if is_alone else None
        frequencies = [[aligner.frequencies(number, side) for aligner in aligners] for side in (False, True)]
        verbatim = tuple(
            (fragments[0].tokens_touching(start, end), first)
            for start, end, shift in addresses
            if fragments[1].tokens[first := fragments[1].tokens_before(start + shift)].start == start + shift
        )
        encoder_scores = judgement.encoder_scores(fragments[0].tokens, fragments[1].tokens) if judgement else None
        bitext = Bitext(*fragments, tuple(links), verbatim=verbatim)
        sides = source, target
        return Evidence(bitext, sides, probabilities, frequencies, encoder_scores, self._concordance, affinities)


def packed(source: SplitSegment, target: SplitSegment) -> Packed:
    return [(pack(left), pack(right)) for left, right in zip(source.tokenizations, target.tokenizations, strict=True)]


def evidence_alone(
    lexicon: Lexicon,
    source: SplitSegment,
    target: SplitSegment,
    guide: Sequence[CharacterLink] = (),
    similarity: Similarity | None = None,
) -> Evidence:
    """For a pair that no other pair of the input helps to align."""
    pair_aligner = PairAligner(lexicon)
    return pair_aligner.evidence(pair_aligner.add(source, target), source, target, guide, similarity)


def split_pair(source: Segment, target: Segment, subwords: Subwords) -> tuple[SplitSegment, SplitSegment]:
    """The target's tags are left out, so that they cannot give their places away."""
    ours = SplitSegment.of(source, subwords)
    return ours, SplitSegment.of(Segment(target.text), subwords, ours.values)


def texts_of(pair: tuple[Segment, Segment]) -> tuple[str, str]:
    return pair[0].text, pair[1].text


def character_links(source: Sequence[Token], target: Sequence[Token], links: Iterable[Link]) -> list[CharacterLink]:
    return [(source[s].start, source[s].end, target[t].start, target[t].end) for s, t in links]


def token_links(source: Tokenized, target: Tokenized, links: Iterable[CharacterLink]) -> tuple[Link, ...]:
    """Links between all the tokens that touch linked characters."""
    found = {(s, t) for a, b, c, d in links for s in source.tokens_touching(a, b) for t in target.tokens_touching(c, d)}
    return tuple(sorted(found))


def enclosed_text(segment: Segment, element: Element) -> str:
    return segment.text[element.start : element.end].strip()


def occurrences(needle: str, text: str, most: int = 8) -> list[tuple[int, int]]:
    """The first places where a text occurs, in any letter case if it never does in its own."""
    if needle not in text and len(lowered := text.lower()) == len(text) and len(needle.lower()) == len(needle):
        needle, text = needle.lower(), lowered
    found: list[tuple[int, int]] = []
    start = text.find(needle) if needle else -1
    while start >= 0 and len(found) < most:
        found.append((start, start + len(needle)))
        start = text.find(needle, start + 1)
    return found


def edges_of_verbatim(source: Segment, target: str) -> list[int]:
    """Where an element's text recurs in the target, a tag may belong even if no subword ends there."""
    edges = []
    for tag in source.tags:
        if tag.kind == "open" and tag.partner is not None:
            content = source.text[tag.offset : source.tags[tag.partner].offset].strip()
            if len(content) > 2:
                edges += [edge for span in occurrences(content, target) for edge in span]
    return edges


def _tagged_addresses(source: SplitSegment, target: str) -> Iterator[tuple[int, int, int]]:
    """Each address with tags inside that the target has once: its range, and how much further on it stands there."""
    for _, start, end in source.protected:
        has_tags = any(start < tag.offset < end for tag in source.segment.tags)
        if has_tags and target.count(address := source.segment.text[start:end]) == 1:
            yield start, end, target.index(address) - start


def _odds(
    source: SplitSegment,
    target: SplitSegment,
    tokenization: int,
    guide: Sequence[CharacterLink],
    judgement: Judgement | None,
    alike: Sequence[Cognate],
) -> bytes:
    """By how much each link between the tokens is likelier than the aligner would think. Nothing if none is."""
    if not (guide or judgement or alike):
        return b""
    left, right = (Tokenized(side.segment, tuple(side.tokenizations[tokenization])) for side in (source, target))
    odds = np.ones((len(left.tokens), len(right.tokens)), np.float32)
    for word, other, strength in alike:
        rows, columns = left.tokens_touching(word.start, word.end), right.tokens_touching(other.start, other.end)
        odds[rows.start : rows.stop, columns.start : columns.stop] = _COGNATE_ODDS**strength
    for s, t in token_links(left, right, guide):
        odds[s, t] = _GUIDE_ODDS
    if judgement:
        odds *= judgement.odds(left.tokens, right.tokens)
    return odds.tobytes()
