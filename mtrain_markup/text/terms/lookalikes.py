"""Words that are spelled like a term but are something else: half of `can't`, or part of `Microsoft Windows`.

Each function takes the words of a source, and the positions of a term's first and last word among them.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from mtrain_markup.markup.segment import Segment
from mtrain_markup.text.languages import base_language, rules_of
from mtrain_markup.text.terms.words import Word

# These make another word of an English term, as in `e-mail` and `check-in`. `file-based` still has its term.
_PREFIXES = frozenset(["e", "x", "t", "re", "de", "un", "co", "ex", "pre", "non", "sub", "anti", "semi"])
_PARTICLES = frozenset(["in", "out", "up", "down", "on", "off"])
_NO_POSSESSIVE = frozenset(["let", "it", "he", "she", "that", "there", "here", "what", "who", "where", "how"])
_APOSTROPHE_IS_A_LETTER = ("uk", "be", "uz", "so", "tdt")

# A capitalized word after one of these names a product, even in a heading or a label.
_VENDOR = re.compile("Microsoft|MS|Google|Apple|Adobe|Amazon|AWS|Azure|Mozilla|Oracle|IBM|Cisco|Autodesk")
# These products and companies are named by an everyday word.
_PRODUCT = re.compile(
    "Windows|Word|Office|Excel|Outlook|Teams|Edge|Chrome|Safari|Apple|Amazon|Android|Java|Python|Ruby|Rust|Swift|Slack"
    "|Steam|Oracle"
)
# Capitalized words before one of these are its label, as in `the Chart Type dialog`.
_CONTROL = re.compile(
    "(?:dialog|window|tab|page|pane|panel|menu|button|icon|tool|toolbar|bar|box|checkbox|listbox|list|field|area|section"
    "|option|command|wizard|manager|filter|style|function)s?"
)
_SENTENCE_ENDS = frozenset(".!?:…")
_LABEL_EDGES = frozenset('"“”„«»‘‹›()[]>|→▸')
_LONGEST_MINOR_WORD = 4  # letters; a title leaves such words in lower case
_REACH = 12  # words on either side


class _Surroundings(NamedTuple):
    """The words around a term, up to the nearest tag, quotation mark or end of a sentence."""

    before: Sequence[Word]
    after: Sequence[Word]
    is_sentence: bool  # whether it ends as one


def is_part_of_a_word(words: Sequence[Word], first: int, last: int, language: str) -> bool:
    """Whether an apostrophe or a hyphen makes the term part of another word. `l'image` and `file's` have theirs."""
    code = base_language(language or "en")
    sign_before, before = _glued(words, first, -1)
    sign_after, after = _glued(words, last, 1)
    if sign_before == "'" and rules_of(code).apostrophe != "ends":
        return True
    if sign_after == "'" and (rules_of(code).apostrophe == "ends" or code in _APOSTROPHE_IS_A_LETTER):
        return True
    if code != "en":
        return False
    if sign_after == "'" and (after != "s" or words[last].key in _NO_POSSESSIVE):
        return True
    return (sign_before == "-" and before in _PREFIXES) or (sign_after == "-" and after in _PARTICLES)


def _glued(words: Sequence[Word], at: int, step: int) -> tuple[str, str]:
    """The punctuation mark and the word that are written together with the word `at`, on one of its sides."""
    far = at + 2 * step
    start = min(at, far)
    if not 0 <= far < len(words) or words[start + 1].joint or words[start + 2].joint or not words[far].text.isalpha():
        return "", ""
    return words[at + step].text, words[far].key


def follows_a_vendor(words: Sequence[Word], first: int) -> bool:
    """Whether the term is capitalized after a name such as `Microsoft`."""
    is_capitalized = first > 0 and words[first].joint == " " and words[first].text[0].isupper()
    return is_capitalized and bool(_VENDOR.fullmatch(words[first - 1].text))


def is_part_of_a_name(source: Segment, words: Sequence[Word], first: int, last: int) -> bool:
    """Whether a capitalized term is a product, or stands beside another capitalized word in running text.

    Titles and labels capitalize any word, and so does the start of a sentence.
    """
    if not words[first].text.istitle():
        return False
    before, after, is_sentence = _surroundings(source, words, first, last)
    is_product = first == last and _PRODUCT.fullmatch(words[first].text)
    if is_product and after and after[0].text[0].isdigit():
        return True
    is_prose = is_sentence or any(
        each.text.islower() and len(each.text) > _LONGEST_MINOR_WORD for each in (*before, *after)
    )
    if is_product and before:
        return is_prose or before[-1].text.islower()
    run = list(takewhile(_is_capitalized, after))
    if any(_CONTROL.fullmatch(each.key) for each in after[: len(run) + 1]):
        return False
    # At the start of a sentence, only an inner capital shows a name, as in `GitHub Actions`.
    is_after_name = bool(before) and _is_capitalized(before[-1]) and (len(before) > 1 or not before[0].text.istitle())
    return is_prose and ((is_after_name and words[first].joint == " ") or (bool(run) and run[0].joint == " "))


def _is_capitalized(word: Word) -> bool:
    return word.text[:2].istitle() and word.text[-1].islower()


def _surroundings(source: Segment, words: Sequence[Word], first: int, last: int) -> _Surroundings:
    def is_cut_before(at: int) -> bool:
        return words[at].joint == "|" or _has_tag_between(source, words[at - 1].end, words[at].start)

    def is_edge(word: Word) -> bool:
        return word.text in _SENTENCE_ENDS or word.text in _LABEL_EDGES

    start, end = first, last + 1
    while start > max(0, first - _REACH) and not is_cut_before(start) and not is_edge(words[start - 1]):
        start -= 1
    while end < min(len(words), last + _REACH) and not is_cut_before(end) and not is_edge(words[end]):
        end += 1
    is_sentence = end < len(words) and not is_cut_before(end) and words[end].text in ".!?"
    is_ellipsis = end + 1 < len(words) and words[end + 1].text == "."  # as in the label `New Folder...`
    return _Surroundings(words[start:first], words[last + 1 : end], is_sentence and not is_ellipsis)


def _has_tag_between(source: Segment, start: int, end: int) -> bool:
    at = bisect_left(source.tags, start, key=lambda tag: tag.offset)
    return at < len(source.tags) and source.tags[at].offset <= end
