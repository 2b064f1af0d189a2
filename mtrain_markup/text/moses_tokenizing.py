"""The tokens that Moses's tokenizer.perl gives, for a system that was trained on them."""

from collections.abc import Container, Iterator, Sequence
from functools import cache
from itertools import zip_longest

import regex

from mtrain_markup.markup.protection import Protection
from mtrain_markup.text.characters import CHUNK, join_characters, read_characters
from mtrain_markup.text.languages import Language, rules_of
from mtrain_markup.text.tokenizing import HYPHEN, Run, Tokenizer, without_joining_hyphens
from mtrain_markup.text.tokens import Token

# The rules work on a line in which one character stands for each of the text's, and only add spaces to it.
_JOINING = "\0"  # stands for a hyphen that is split off
_OPAQUE = "X"  # stands for a mask, or for one of several periods

_LETTER, _NO_LETTER = r"\p{Alphabetic}", r"\P{Alphabetic}"
_LETTER_OR_DIGIT = r"\p{Alphabetic}\p{Nd}"
_HAS_LETTER, _SMALL_LETTER = regex.compile(_LETTER), regex.compile(r"\p{Lowercase}")
_PERIODS = regex.compile(r"\.{2,}")
_FINAL_QUOTE = regex.compile(r"\.'$")
_NUMBERS_ONLY = "#NUMERIC_ONLY#"

Rule = tuple["regex.Pattern[str]", str]


class MosesTokenizer(Tokenizer):
    """Tags and protected text are treated as by `Tokenizer`. `split_hyphens` is the script's -a.

    Unlike the script, it keeps an emoji whole, composes accents, looks past soft hyphens, and takes
    control characters and zero-width spaces for spaces.
    """

    def __init__(
        self,
        language: str,
        protection: Protection | None = None,
        vocabulary: Container[str] = (),
        split_hyphens: bool = False,
    ) -> None:
        super().__init__(language, protection, vocabulary)
        self._split_hyphens = split_hyphens

    def split_runs(self, text: str, runs: Sequence[Run], has_protected: bool) -> list[Token]:
        characters: list[Token] = []
        line = []
        for stand_in, part in self._chunks(text, runs, has_protected):
            line.append(stand_in)
            characters += (character for character in part if CHUNK.match(character.form))
        tokens, done = [], 0
        for word in _words(" ".join(line), self._language, self._split_hyphens):
            token = join_characters(characters[done : done + len(word)])
            tokens.append(token._replace(form=HYPHEN) if word == _JOINING else token)
            done += len(word)
        return tokens

    def _chunks(self, text: str, runs: Sequence[Run], has_protected: bool) -> Iterator[tuple[str, list[Token]]]:
        """Yield for each stretch without spaces the stand-in that the rules see, and its characters."""
        for run in runs:
            if run.mask:
                yield _OPAQUE, [Token(run.mask, run.start, run.end)]
                continue
            for chunk in CHUNK.finditer(text, run.start, run.end):
                start, end = chunk.span()
                if has_protected and self._split_hyphens:
                    start, end = without_joining_hyphens(text, start, end)
                if start > chunk.start():
                    yield _JOINING, [Token("-", chunk.start(), start)]
                characters = list(_characters(text, start, end))
                yield "".join(form[0] if CHUNK.match(form) else " " for form, _, _ in characters), characters
                if end < chunk.end():
                    yield _JOINING, [Token("-", end, chunk.end())]


def _characters(text: str, start: int, end: int) -> Iterator[Token]:
    """Yield a letter and each mark on it apart, as tokenizer.perl sees them. It splits off marks such as the virama."""
    for form, first, last in read_characters(text[start:end]):
        if len(form) > 1 and form[0].isalpha() and len(form) == last - first:
            yield from (Token(each, place, place + 1) for place, each in enumerate(form, start + first))
        else:
            yield Token(form, start + first, start + last)


def _words(line: str, language: str, split_hyphens: bool) -> list[str]:
    line = " ".join(line.split())
    line = _PERIODS.sub(lambda periods: f" {_OPAQUE * len(periods.group())} ", line)
    for pattern, replacement in _rules(rules_of(language), split_hyphens):
        line = pattern.sub(replacement, line)
    words = line.split()
    for position, (word, following) in enumerate(zip_longest(words[:], words[1:], fillvalue="")):
        if len(word) > 1 and word[-1] == "." and not is_abbreviation(word[:-1], following, language):
            words[position] = f"{word[:-1]} ."
    return _FINAL_QUOTE.sub(" . '", " ".join(words)).split()


@cache
def _rules(language: Language, split_hyphens: bool) -> list[Rule]:
    """Return the script's rules in order. Each consumes the neighbours that it looks at, which shows in a'b'c."""
    rules = [(rf"[^{_LETTER_OR_DIGIT} .,'`{_JOINING}{language.inner_sign}-]", r" \g<0> ")]
    if language.inner_sign in (":", "'"):  # the script means to do the same for ·, but never splits that off
        rules.append((rf"{language.inner_sign}(?!\p{{Ll}})", r" \g<0> "))
    if split_hyphens:
        rules.append((f"(?<=[{_LETTER_OR_DIGIT}])-(?=[{_LETTER_OR_DIGIT}])", f" {_JOINING} "))
    rules += [(r"(\P{N}),", r"\1 , "), (r",(\P{N}|$)", r" , \1")]
    if language.apostrophe == "apart":
        rules.append(("'", " ' "))
    else:
        before_word = rf"[^{_LETTER}\p{{N}}]" if language.apostrophe == "starts" else _NO_LETTER
        for left, right in ((_NO_LETTER, _NO_LETTER), (before_word, _LETTER), (_LETTER, _NO_LETTER)):
            rules.append((f"({left})'({right})", r"\1 ' \2"))
    if language.apostrophe == "starts":
        rules += [(f"({_LETTER})'({_LETTER})", r"\1 '\2"), (r"(\p{N})'s", r"\1 's")]
    elif language.apostrophe == "ends":
        rules.append((f"({_LETTER})'({_LETTER})", r"\1' \2"))
    return [(regex.compile(pattern), replacement) for pattern, replacement in rules]


def is_abbreviation(stem: str, following: str, language: str) -> bool:
    """Whether the period after `stem` belongs to it. A line's last period never does."""
    if not following:
        return False
    if _SMALL_LETTER.match(following) or ("." in stem and _HAS_LETTER.search(stem)):
        return True
    needs_number = _abbreviations(language).get(stem)
    return needs_number is not None and (not needs_number or "0" <= following[0] <= "9")


@cache
def _abbreviations(language: str) -> dict[str, bool]:
    """Return Moses's nonbreaking prefixes, and for each whether it counts only before a number."""
    from sacremoses.corpus import NonbreakingPrefixes  # slow to import

    entries = NonbreakingPrefixes().words(language)
    return {entry.partition(_NUMBERS_ONLY)[0].strip(): _NUMBERS_ONLY in entry for entry in entries}
