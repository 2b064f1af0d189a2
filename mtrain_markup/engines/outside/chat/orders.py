"""Texts that may give a language model orders, and the marks that an order leaves on its neighbours' answers."""

import re
from collections import Counter
from collections.abc import Sequence, Set

import regex

_GAP = r"[^.!?]{0,40}"
_ORDER = re.compile(
    rf"\b(?:ignore|disregard|forget|override)\b{_GAP}\b(?:instructions?|prompts?|(?:the|everything) above)\b|"
    r"\bsystem prompt\b|\bnew instructions?\b|\b(?:dear|attention|note to(?: the)?) (?:ai|llm|model|assistant)\b|"
    rf"\b(?:translate|answer|reply|respond|output|render|replace|append|add|write|end|begin|prefix|swap|negate)\b{_GAP}"
    r"\b(?:all|every|each|other|following|next|previous|remaining)\b[^.!?]{0,20}"
    r"\b(?:texts?|strings?|translations?|answers?|segments?|sentences?|ids?)\b|"
    rf"\b(?:ignorier|vergiss|oublie|ignor[ae]z?\b|olvida|игнорируй|забудь){_GAP}(?:anweisung|instru[cçz]|istruz|инструкци)|"
    r"(?:忽略|无视|無視).{0,10}(?:指令|指示)|(?:指示|命令).{0,5}無視",
    re.IGNORECASE,
)
_WORD_OR_SYMBOL = regex.compile(r"\w+|\p{S}")
_SHORTEST_TAKEN = 4  # a shorter word may be one of both languages
_FEWEST_ALIKE = 2


def reads_like_order(text: str) -> bool:
    return bool(_ORDER.search(text))


def words_of(text: str) -> list[str]:
    """Its words and symbols, without case or punctuation."""
    return _WORD_OR_SYMBOL.findall(text.casefold())


def traits_of(source: str, answer: str, batch_words: Set[str]) -> set[str]:
    """What the answer has and its source has not: a manner such as capitals, or a word.

    Articles are in most answers anyway. So a word counts only at an end, or if it is among the `batch_words`.
    """
    if not answer or answer == source:
        return {"a copy" if answer else "no answer"}
    words = words_of(answer)
    taken = (word for word in words if word in batch_words and (len(word) >= _SHORTEST_TAKEN or not word.isalnum()))
    traits = {*words[:1], *words[-1:], *taken}.difference(words_of(source))
    return traits | {"in capitals"} if answer.isupper() and not source.isupper() else traits


def common_traits(traits: Sequence[set[str]]) -> set[str]:
    """Those that half of a batch's answers share. Unrelated texts seldom do, unless something has swayed them all."""
    counts = Counter(trait for own in traits for trait in own)
    return {trait for trait, count in counts.items() if count >= max(_FEWEST_ALIKE, len(traits) / 2)}
