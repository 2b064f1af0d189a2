"""Words of an engine's output that are no part of the translation."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence

from mtrain_markup.markup.editing import after_tags, before_tags
from mtrain_markup.markup.protection import MASK
from mtrain_markup.text.casing import is_tag
from mtrain_markup.text.enclosures import ANGLES, APOSTROPHES, BRACKETS, MARKS, pair_marks
from mtrain_markup.text.tokenizing import HYPHEN
from mtrain_markup.text.tokens import Tokenized

_SYNTAX_SIGNS = frozenset("{}|\\*_~#`")
_NAME_SIGNS = "-/~.:@#!"  # a hyphen would become part of a name that starts with one


def inventions(
    source: Tokenized,
    words: Sequence[str],
    verbatim: Mapping[int, int],
    forced: Collection[int],
    terms: Collection[int],
) -> set[int]:
    """The positions of stand-ins for tags, and of made-up masks and signs that could pass for markup.

    `verbatim` maps copies to their source token. `forced` are the positions of the source's own quotation marks,
    and `terms` those of the words of terms.
    """
    forms = {token.form for token in source.tokens}
    found, marks = set(), []
    for position, word in enumerate(words):
        if position in verbatim or position in terms or word.isalnum():
            continue
        is_stand_in = word[0] in "<_" and (is_tag(word) or MASK.fullmatch(word) is not None)
        is_glue = word == HYPHEN and any(
            _takes_hyphen(source, verbatim.get(position + side), -side) for side in (-1, 1)
        )
        if is_stand_in or is_glue or (word in _SYNTAX_SIGNS and word not in forms):
            found.add(position)
        elif word in MARKS and word not in APOSTROPHES:
            marks.append(position)
    if (
        words
        and words[0] in (",", ";")
        and 0 not in {*verbatim, *terms}
        and source.tokens[0].form != words[0]
        and len(words) > 1
    ):
        found.add(0)
    return found | _stray_marks(source, words, marks, forced)


def _takes_hyphen(source: Tokenized, token: int | None, side: int) -> bool:
    """Whether a hyphen on this side, where the source has none, would change what a copied token is."""
    if token is None or source.tokens[max(0, min(token + side, len(source.tokens) - 1))].form in (HYPHEN, "-"):
        return False
    start, end = source.verbatim[bisect_left(source.verbatim, (token + 1,)) - 1]
    offsets = source.tokens[start].start, source.tokens[end - 1].end
    if before_tags(source.segment, offsets[side > 0]) != after_tags(
        source.segment, offsets[side > 0]
    ):  # the tag keeps them apart
        return False
    return source.segment.text[offsets[0]] in _NAME_SIGNS or source.tokens[start].form in ("__url__", "__email__")


def _stray_marks(source: Tokenized, words: Sequence[str], marks: list[int], forced: Collection[int]) -> set[int]:
    """Quotation marks and brackets without a partner, or beside the source's own, unless it has loose ones too."""
    free = [position for position in marks if position not in forced]
    if not free:
        return set()
    copied = {token for start, end in source.verbatim for token in range(start, end)}
    own = sum(token.form in MARKS - APOSTROPHES and index not in copied for index, token in enumerate(source.tokens))
    if own > len(marks) - len(free):
        return set()
    has_quotes = any(words[position] not in BRACKETS | ANGLES for position in forced)
    candidates = [position for position in free if words[position] in BRACKETS or not has_quotes]
    pairs = pair_marks((position, words[position], True, True) for position in candidates)
    paired = {position for first, last in pairs if last - first > 1 for position in (first, last)}
    inches = {position for position in free if words[position] == '"' and words[position - 1][-1].isdigit()}
    return set(free) - paired - inches
