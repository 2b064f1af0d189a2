"""A text in a translation model's pieces, each of which knows its characters. None is ever turned back into text."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from mtrain_markup.text.characters import join_characters, read_characters
from mtrain_markup.text.tokens import Token

_WORD_START = "▁"


class ModelPiece(NamedTuple):
    """Pieces that cannot be told apart in the text, such as the bytes of one character, share their range."""

    id: int
    start: int
    end: int


class PieceTokenizer:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._ids: dict[str, int] = tokenizer.get_vocab()
        self._forms = {id: form for form, id in self._ids.items()}
        self._space = self._ids.get(_WORD_START)
        self._special = set(tokenizer.all_special_ids)
        self._of_word = lru_cache(maxsize=100_000)(self._divide_word)

    def divide(self, text: str, words: Iterable[Token]) -> list[ModelPiece]:
        """Divide a text into pieces. None reaches over the edge of a word, so a tag can stand at any such edge."""
        pieces, done = [], 0
        for _, start, end in words:
            found = self._of_word(text[start:end], start > done or not done)
            if start - done > bool(done) and self._space is not None:  # the trace of a point that was removed
                found = (found[0]._replace(id=self._space), *found)
            pieces += [ModelPiece(id, start + first, start + last) for id, first, last in found]
            done = end
        return pieces

    def _divide_word(self, written: str, follows_space: bool) -> tuple[ModelPiece, ...]:
        characters = read_characters(written)
        word = join_characters(characters).form.encode(errors="replace").decode()  # no tokenizer takes a surrogate
        ids = self._encode(word, follows_space)
        forms = [self._forms[id].lstrip(_WORD_START + "Ġ") for id in ids]
        if "".join(forms) != word or len(word) != len(characters):
            return tuple(ModelPiece(id, 0, len(written)) for id in ids)
        starts = [*(character.start for character in characters), len(written)]
        edges = list(pairwise(accumulate(map(len, forms), initial=0)))
        if not forms[0]:
            edges[0] = edges[1]
        return tuple(ModelPiece(id, starts[first], starts[last]) for id, (first, last) in zip(ids, edges, strict=True))

    def _encode(self, word: str, follows_space: bool) -> Sequence[int]:
        text = f" {word}" if follows_space and self._space is None else word
        ids = self._tokenizer(text_target=text, add_special_tokens=False, verbose=False)["input_ids"]
        if ids and not follows_space and self._forms[ids[0]].startswith(_WORD_START):
            ids[:1] = self._longest_matches(self._forms[ids[0]][1:])
        unknown = self._tokenizer.unk_token_id
        return [unknown if id in self._special else id for id in ids] or [unknown]

    def _longest_matches(self, text: str) -> list[int]:
        """Encode text that follows no space, greedily. SentencePiece would start it as if after a space."""
        ids = []
        while text:
            size = next((size for size in range(len(text), 0, -1) if text[:size] in self._ids), 1)
            ids.append(self._ids.get(text[:size], self._tokenizer.unk_token_id))
            text = text[size:]
        return ids
