"""The interface of Müller (2017), which works on tokenized strings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import regex

from mtrain_markup.alignment.links import Phrase
from mtrain_markup.engines.phrase_based.base import Request
from mtrain_markup.engines.phrase_based.request import PreparedRequest
from mtrain_markup.engines.phrase_based.strategies import STRATEGIES
from mtrain_markup.engines.phrase_based.strategies.masking import match_masks
from mtrain_markup.errors import InputError
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import MASK, Protection, mask_for
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.bitext import Bitext, Uncertain
from mtrain_markup.placement.finishing.finish import Handling, raw_positions
from mtrain_markup.placement.finishing.nesting import arrange
from mtrain_markup.text.tokens import Token, Tokenized

Alignment = Mapping[int, Iterable[int]]
Segmentation = Mapping[tuple[int, int], tuple[int, int]]

_WORD = regex.compile(r"\S+")


class Masker:
    """Replaces tags, URLs, e-mail addresses, placeholders and named `patterns` by masks, and back.

    `strategy` is "identity" (`__xml_0__`) or "alignment" (`__xml__`). What the translation lost goes
    to its end, or is left out if `uncertain` is "conservative".
    """

    def __init__(
        self, strategy: str, *, patterns: Mapping[str, str] | None = None, uncertain: Uncertain = "aggressive"
    ) -> None:
        if strategy not in ("identity", "alignment"):
            raise InputError(f"There is no masking strategy '{strategy}'. Choose identity or alignment.")
        self._numbered = strategy == "identity"
        self._protection = Protection(patterns)
        self._handling = Handling(uncertain)

    def mask_segment(self, segment: str) -> tuple[str, list[tuple[str, str]]]:
        """Return the masked segment, and each mask with what it replaced, from left to right."""
        parsed = parse(segment)
        found = [(tag.offset, tag.offset, "xml", tag.markup) for tag in parsed.tags]
        found += (
            (start, end, name, parsed.text[start:end])
            for start, end, name in self._protection.find(parsed, copy_elements=False)
            if name
        )
        words, mapping, done = [], [], 0
        seen: Counter[str] = Counter()
        for start, end, name, original in sorted(found, key=lambda item: item[:2]):
            mask = mask_for(name, seen[name] if self._numbered else None)
            seen[name] += 1
            words += [*parsed.text[done:start].split(), mask]
            mapping.append((mask, original))
            done = end
        return " ".join(words + parsed.text[done:].split()), mapping

    def unmask_segment(
        self,
        masked_source: str,
        translation: str,
        mapping: Sequence[tuple[str, str]],
        alignment: Alignment | None = None,
    ) -> str:
        """Put each mask's original into the translation. `alignment` maps source words to target words."""
        masks = dict(enumerate(mask for mask, _ in mapping))
        known = set(masks.values())
        positions = [position for position, word in enumerate(masked_source.split()) if word in known]
        linked = defaultdict(list)
        for entry, position in enumerate(positions):
            for target in (alignment or {}).get(position, ()):
                linked[target].append(entry)
        words = translation.split()
        matched = match_masks(masks, [(word, linked[position]) for position, word in enumerate(words)])
        restored = [
            mapping[matched[position]][1] if position in matched else word
            for position, word in enumerate(words)
            if position in matched or not MASK.fullmatch(word)
        ]
        if self._handling.uncertain == "aggressive":
            restored += (mapping[entry][1] for entry in sorted(masks.keys() - matched.values()))
        return " ".join(restored)


class Reinserter:
    """Puts a source's tags into its translation by "segmentation", "alignment" or "hybrid" ("full") rules.

    With `repair`, well-formed markup stays well-formed; without, tags go where the paper puts them.
    """

    def __init__(self, strategy: str, *, uncertain: Uncertain = "aggressive", repair: bool = True) -> None:
        if strategy not in ("segmentation", "alignment", "hybrid", "full"):
            raise InputError(
                f"There is no reinsertion strategy '{strategy}'. Choose segmentation, alignment or hybrid."
            )
        name = "hybrid" if strategy == "full" else strategy
        self._strategy = STRATEGIES[f"{name}-reinsertion"](Handling(uncertain, repair=repair))

    def reinsert_markup(
        self,
        source: str,
        translation: str,
        segmentation: Segmentation | None = None,
        alignment: Alignment | None = None,
    ) -> str:
        """Tag the translation. `segmentation` maps inclusive source ranges to target ranges; tags are not counted."""
        if self._strategy.needs_segmentation and segmentation is None:
            raise InputError(f"{self._strategy.name} needs the phrase segmentation.")
        if self._strategy.needs_alignment and alignment is None:
            raise InputError(f"{self._strategy.name} needs the word alignment.")
        tagged, target = _at_spaces(parse(source)), _at_spaces(Segment(translation))
        links = tuple((s, t) for s, targets in (alignment or {}).items() for t in targets)
        phrases = [Phrase(a, b + 1, c, d + 1) for (a, b), (c, d) in (segmentation or {}).items()]
        corners = [corner for a, b, c, d in phrases for corner in ((a, c), (b - 1, d - 1))]
        for s, t in (*links, *corners):
            if not (0 <= s < len(tagged.tokens) and 0 <= t < len(target.tokens)):
                raise InputError(
                    f"The word pair {s}-{t} lies outside a source of {len(tagged.tokens)} words "
                    f"and a translation of {len(target.tokens)}. Count from 0, without tags."
                )
        bitext = Bitext(tagged, target, links, tuple(sorted(phrases, key=lambda phrase: phrase.target_start)))
        proposals = self._strategy.propose(bitext, PreparedRequest(Request(()), (), {}))
        handling = self._strategy.handling
        positions = arrange(bitext, proposals) if handling.repair else raw_positions(bitext, proposals)
        words, done = [], 0
        for position in handling.kept(positions, tagged.segment.tags):
            words += [*translation[done : position.offset].split(), tagged.segment.tags[position.tag].markup]
            done = position.offset
        return " ".join(words + translation[done:].split())


def _at_spaces(segment: Segment) -> Tokenized:
    """Split a tokenized string into words, at its spaces and at its tags."""
    edges = [0, *(tag.offset for tag in segment.tags), len(segment.text)]
    matches = (match for start, end in pairwise(edges) for match in _WORD.finditer(segment.text, start, end))
    return Tokenized(segment, tuple(Token(match.group(), *match.span()) for match in matches))
