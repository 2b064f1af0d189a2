"""The white space between target words: the language's rules, overruled by what the source shows."""

from collections import defaultdict
from collections.abc import Sequence

from mtrain_markup.alignment.links import Link
from mtrain_markup.engines.phrase_based.constraints import is_glued_word
from mtrain_markup.markup.spacing.neighbours import CLOSING, OPENING
from mtrain_markup.scripts import is_unspaced
from mtrain_markup.text.detokenizing import spaces_before
from mtrain_markup.text.languages import rules_of
from mtrain_markup.text.tokenizing import HYPHEN
from mtrain_markup.text.tokens import Tokenized

_JOINERS = frozenset("/\\_|=@+*~^#&")
_BRACKETS = frozenset("([{"), frozenset(")]}")
_HUGS_LEFT = OPENING | frozenset((*'"“‘»›/$€£', HYPHEN))  # no apostrophe, which in ICU would quote a {name}
_HUGS_RIGHT = CLOSING | frozenset((*"\"'“‘’«‹%", HYPHEN))
_BY_LANGUAGE = CLOSING | OPENING | frozenset("%\"'“‘’$€£")


def word_gaps(
    source: Tokenized,
    words: Sequence[str],
    links: Sequence[Link],
    verbatim: dict[int, int],
    enclosures: Sequence[tuple[int, int]],
    language: str,
) -> list[str]:
    """The white space before each target word and after the last. `verbatim` maps copies to their source."""
    shown = _as_shown(words, verbatim, enclosures, language)
    gaps = [*spaces_before(shown, language), ""]
    tokens, text, tags = source.tokens, source.segment.text, source.segment.tags
    sources = defaultdict(list)
    for s, t in links:
        sources[t].append(s)
    copies = {t: s for s, t in links if tokens[s].form.lower() == words[t].lower()} | verbatim
    offsets = {tag.offset for tag in tags}

    def between(left: int) -> str:
        """The source's white space after a token; of the runs that tags divide it into, the first."""
        start, end = tokens[left].end, tokens[left + 1].start
        return text[start : next((offset for offset in range(start + 1, end) if offset in offsets), end)]

    def is_glued(left: int) -> bool:
        return 0 <= left < len(tokens) - 1 and tokens[left].end == tokens[left + 1].start

    def is_code(position: int) -> bool:
        """Whether the word is a copy whose spacing no language rule governs."""
        word = words[position]
        return position in verbatim or (position in copies and not word[0].isalnum() and word not in _BY_LANGUAGE)

    same_run = {token for start, end in source.verbatim for token in range(start, end - 1)}
    is_plainly_spaced = text.isprintable() and "  " not in text and "&" not in text
    is_ordinary = [is_plainly_spaced and word.isalpha() and word.isascii() for word in words]
    for position in verbatim:
        is_ordinary[position] = False
    for right in range(1, len(words)):
        left = right - 1
        if is_ordinary[left] and is_ordinary[right]:
            continue
        neighbours = next((s for s in sources[left] if s + 1 in sources[right]), None)
        if verbatim.get(left) in same_run:
            gaps[right] = text[tokens[verbatim[left]].end : tokens[verbatim[left] + 1].start]
        elif HYPHEN in (words[left], words[right]):
            continue
        elif neighbours is None:
            if any(
                words[t] in _JOINERS and t in copies and is_glued(copies[t] - 1) and is_glued(copies[t])
                for t in (left, right)
            ):
                gaps[right] = ""
            elif gaps[right]:
                swapped = (between(s) for s in sources[right] if s + 1 in sources[left])
                gaps[right] = next(filter(_is_special_space, swapped), gaps[right])
        elif not (gap := between(neighbours)):
            first, second = tokens[neighbours].form, tokens[neighbours + 1].form
            split_by_tag = tokens[neighbours].end in offsets and second[0].isalnum()
            split_by_tag &= first[-1].isalnum() or left in verbatim or first in CLOSING
            is_french_mark = rules_of(language).spaces_marks and second in "?!:;%" and not is_glued(neighbours + 1)
            is_compound = first.isalpha() and second.isalpha() and left not in verbatim and right not in verbatim
            is_compound |= HYPHEN in (first, second)  # and the translation has no hyphen
            if not (split_by_tag or is_compound or is_french_mark or is_unspaced(first) or is_unspaced(second)):
                in_copies = left in copies and right in copies
                infix = words[left] in (".", ":") and left in copies  # as in .txt or host:port
                is_call = words[right] == second == "(" and first[-1].isalnum()  # as in SUM(A1) or row(s)
                if in_copies or infix or is_call or is_code(left) or is_code(right):
                    gaps[right] = ""
        elif (
            gaps[right]  # the source's may be a tab or a no-break space
            or (words[right] in (".", ":") and right in copies and is_glued(neighbours + 1))  # as in .txt
            or (left in copies and right in copies and words[left].isalpha() and words[right].isalpha())
            or (words[left] in _BRACKETS[0] and left in copies)
            or (words[right] in _BRACKETS[1] and right in copies)
        ):
            gaps[right] = gap

    _keep_copies_apart(source, shown, links, verbatim, gaps)
    # Only a line that could not be divided still has a boundary, which keeps the source's spacing on both sides.
    edges = {edge for span in source.segment.spans if span.role == "boundary" for edge in (span.start, span.end)}
    for position, token in verbatim.items() if edges else ():
        if tokens[token].start in edges and token > 0:
            gaps[position] = between(token - 1)
        if tokens[token].end in edges and token + 1 < len(tokens):
            gaps[position + 1] = between(token)
    if tokens:
        first_tag = min((tag.offset for tag in tags), default=len(text))
        last_tag = max((tag.offset for tag in tags), default=0)
        gaps[0] = text[: min(tokens[0].start, first_tag)]
        gaps[-1] = text[max(tokens[-1].end, last_tag) :]
    else:
        gaps[0] = text
    return gaps


def _is_special_space(gap: str) -> bool:
    """Whether the gap is one such as a no-break space, which also holds two words together in the other order."""
    return bool(gap.strip(" \t\r\n"))


def _as_shown(
    words: Sequence[str], verbatim: dict[int, int], enclosures: Sequence[tuple[int, int]], language: str
) -> list[str]:
    """For the language's rules, copied signs are words, and marks that are known to open or close are brackets."""
    shown = list(words)
    for position in verbatim:
        if len(words[position]) == 1 and not words[position].isalnum():
            shown[position] = "x"
    for opening, closing in enclosures:
        if not (rules_of(language).spaces_marks and words[opening] in "«‹") and not is_unspaced(words[opening]):
            shown[opening], shown[closing] = "(", ")"
    return shown


def _keep_copies_apart(
    source: Tokenized, words: Sequence[str], links: Sequence[Link], verbatim: dict[int, int], gaps: list[str]
) -> None:
    """Spacing must not change what a placeholder or an address is: only what it touched in the source may touch it."""
    linked = set(links)
    edges = {-1: {start for start, _ in source.verbatim}, 1: {end - 1 for _, end in source.verbatim}}
    for position, token in verbatim.items():
        for side, hugging in ((-1, _HUGS_LEFT), (1, _HUGS_RIGHT)):
            beside, gap = position + side, position + (side > 0)
            if token not in edges[side] or not 0 <= beside < len(words):
                continue
            neighbour = words[beside]
            if is_glued_word(source, token + side, token) and (token + side, beside) in linked:
                gaps[gap] = ""
            elif not (
                gaps[gap] or is_unspaced(neighbour) or _stood_so(source, token, side, neighbour, verbatim.get(beside))
            ):
                gaps[gap] = "" if neighbour in hugging or (side > 0 and neighbour[0] in "'’") else " "
                # In https://example.org.Next, the period would no longer end it.
                if side > 0 and neighbour in ".,:;?!" and beside + 1 < len(words) and words[beside + 1][0].isalnum():
                    gaps[gap + 1] = gaps[gap + 1] or " "


def _stood_so(source: Tokenized, token: int, side: int, neighbour: str, copy_of: int | None) -> bool:
    """Whether the same neighbour touched the token on that side in the source."""
    if not 0 <= token + side < len(source.tokens):
        return False
    left, right = sorted((token, token + side))
    is_same = copy_of == token + side or source.tokens[token + side].form == neighbour
    return is_same and source.tokens[left].end == source.tokens[right].start
