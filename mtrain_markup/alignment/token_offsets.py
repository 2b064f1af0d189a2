"""Finding in a text the tokens that another aligner linked."""

import html
import unicodedata
from collections.abc import Sequence

from mtrain_markup.errors import InputError
from mtrain_markup.text.characters import CHUNK, read_characters
from mtrain_markup.text.tokens import Token


def spaced_words(text: str) -> list[Token]:
    words, position = [], 0
    for word in text.split():
        position = text.index(word, position) + len(word)
        words.append(Token(word, position - len(word), position))
    return words


def locate(tokens: Sequence[str], text: str) -> list[Token]:
    """Find another tool's tokens in the text, ignoring case, escapes and the marks of SentencePiece, BPE and Moses."""
    letters = [
        Token(letter, chunk.start() + start, chunk.start() + end)
        for chunk in CHUNK.finditer(text)
        for form, start, end in read_characters(chunk.group())
        for letter in _spelling(form)
    ]
    spelled = "".join(letter.form for letter in letters)
    located, position = [], 0
    for token in tokens:
        unmarked = "-" if token == "@-@" else token.replace("\u2581", "").removesuffix("@@")
        readings = (_spelling(reading) for reading in (html.unescape(unmarked), unmarked, token))
        found = next((reading for reading in readings if spelled.startswith(reading, position)), None)
        if found is None:
            raise InputError(f"the token {token!r} is not next in the text")
        span = (letters[position].start, letters[position + len(found) - 1].end) if found else (0, 0)
        located.append(Token(token, *span))
        position += len(found)
    return located


def _spelling(text: str) -> str:
    return "".join(unicodedata.normalize("NFKD", text).casefold().split())
