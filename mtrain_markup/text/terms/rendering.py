"""A term in the target language: the form to write, and the forms to accept."""

import re
import unicodedata
from collections.abc import Sequence

from mtrain_markup.markup.segment import Segment
from mtrain_markup.text.casing import capitalize
from mtrain_markup.text.characters import as_read
from mtrain_markup.text.plurals import plural_categories
from mtrain_markup.text.terms.nouns import Nouns, forms_of, nouns_of, plural_of
from mtrain_markup.text.terms.words import Word, words_in

_FINAL_VOWELS = re.compile(r"(?<=...)[aeiouyаеиоуыьэюяй]{1,2}$")
_LONGEST_ENDING = 4  # letters
_SHORTEST_STEM = 4
_VERB_ENDINGS = ("d", "ed", "ing")


def as_written(source: Segment, start: int, end: int) -> str:
    return " ".join(as_read(source.text[start:end])[0].split())


def head_of(words: Sequence[Word]) -> int:
    """The word of an English term that takes the plural, as in `file name` and `table of contents`."""
    return next((at for at, word in enumerate(words[1:]) if word.key == "of" and word.joint), len(words) - 1)


def plural(term: str, language: str) -> str | None:
    """The term's plural, or None where the language has plurals but the rules cannot tell this one."""
    if language and not plural_categories(language, ordinal=False):
        return term
    nouns, words = nouns_of(language), words_in(term)
    is_compound = nouns.writes_compounds_closed and not any(word.joint for word in words)
    if len(words) > 1 and not (nouns.inflects_one_word or is_compound):  # its other words would have to agree
        return None
    head = words[head_of(words)]
    is_noun = head.text.isalpha() and (head.text[0].isupper() or not nouns.has_capitals)
    if head.text.isupper():
        return term[: head.end] + "s" + term[head.end :] if is_noun and nouns.inflects_one_word else term
    form = plural_of(head.key, nouns) if is_noun else None
    if not form:
        return None
    shared = max(length for length in range(len(head.key) + 1) if form.startswith(head.key[:length]))
    return term[: head.start] + head.text[:shared] + form[shared:] + term[head.end :]


def cased(target: str, entry: str, source: Segment, words: Sequence[Word], languages: tuple[str, str]) -> str:
    """The target term in capitals or in lower case, where the source spells its term so. It may start a label."""
    found, start = words[0].text, words[0].start
    if found.isupper() and not entry.isupper() and len(found) > 1 and source.text.isupper():
        return target.upper()
    if entry[0].isupper() and found[0].islower() and target[1:].islower() and not nouns_of(languages[1]).has_capitals:
        return target[0].lower() + target[1:]
    is_label = start > 0 and any(tag.offset == start and tag.kind == "open" for tag in source.tags)
    if is_label and entry[0].islower() and found[0].isupper():
        return with_capital(target)
    return target


def with_capital(text: str) -> str:
    first = words_in(text)[0]
    return text[: first.start] + capitalize(text[first.start : first.end]) + text[first.end :]


def has_name(words: Sequence[Word], *spellings: str) -> bool:
    """Whether the words have one of these, letter for letter but for a first capital. An ending may follow."""
    text = "".join(f"{word.joint and ' '}{word.text}" for word in words)
    for spelling in spellings:
        name = "".join(word.joint + word.text for word in words_in(spelling))
        pattern = f"[{re.escape(name[0] + name[0].upper())}]{re.escape(name[1:])}".replace(r"\ ", "[ -]")
        if re.search(rf"(?<![a-zA-Z]){pattern}", text):
            return True
    return False


def has_form(words: Sequence[Word], term: str, language: str) -> bool:
    """Whether the words have the term, inflected or in a compound as the language allows."""
    nouns = nouns_of(language)
    ours, theirs = ([word.key for word in side if word.text != "-"] for side in (words_in(term), words))
    if nouns.writes_compounds_closed and len(ours) > 1 and any("".join(ours) in word for word in theirs):
        return True
    tests = [_Forms(word, nouns) for word in ours]
    return any(
        all(forms.include(word) for forms, word in zip(tests, theirs[start : start + len(ours)], strict=True))
        for start in range(len(theirs) - len(ours) + 1)
    )


class _Forms:
    def __init__(self, word: str, nouns: Nouns) -> None:
        self._nouns, self._known = nouns, {word, *forms_of(word, nouns)}
        if nouns.inflects_one_word:
            self._known.update(stem + end for stem in (word, word[:-1], word + word[-1]) for end in _VERB_ENDINGS)
        self._stem = "" if nouns.has_few_forms else _FINAL_VOWELS.sub("", word)
        if nouns.has_capitals and len(word) > _SHORTEST_STEM + 2:  # a German adjective or verb
            self._stem = re.sub("e[mnrs]$", "", self._stem)
        self._length = len(word)
        self._is_katakana_or_hangul = unicodedata.name(word[0], "").startswith(("KATAKANA", "HANGUL"))

    def include(self, word: str) -> bool:
        if word in self._known:
            return True
        if self._is_katakana_or_hangul or (self._nouns.writes_compounds_closed and self._length >= _SHORTEST_STEM):
            return self._stem in word or any(form in word for form in self._known)
        is_short = len(word) <= self._length + _LONGEST_ENDING
        return len(self._stem) >= _SHORTEST_STEM - 1 and word.startswith(self._stem) and is_short
