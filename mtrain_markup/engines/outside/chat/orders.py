"""Texts that may give a language model orders, and the marks that an order leaves on its neighbours' answers."""

import re
from collections import Counter
from collections.abc import Sequence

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
_WORD_OR_SIGN = re.compile(r"\w+|[^\w\s]")
_FEWEST_ALIKE = 2


def reads_like_order(text: str) -> bool:
    return bool(_ORDER.search(text))


def traits_of(source: str, answer: str) -> set[str]:
    """What the answer has and its source has not: words and signs, or a manner such as capitals."""
    if not answer or answer == source:
        return {"a copy" if answer else "no answer"}
    traits = set(_WORD_OR_SIGN.findall(answer.casefold())).difference(_WORD_OR_SIGN.findall(source.casefold()))
    return traits | {"in capitals"} if answer.isupper() and not source.isupper() else traits


def common_traits(traits: Sequence[set[str]]) -> set[str]:
    """Those that half of a batch's answers share. Unrelated texts seldom do, unless something has swayed them all."""
    counts = Counter(trait for own in traits for trait in own)
    return {trait for trait, count in counts.items() if count >= max(_FEWEST_ALIKE, len(traits) / 2)}
