"""An engine for `command:` that accents every word, so that a word without an accent shows what was left."""

import re
import sys

OTHER_LETTERS = "--other-letters"  # MkDocs drops accents from an id, so that only other letters change it.

_ACCENTS = str.maketrans("aeiouyAEIOUY", "áéíóúýÁÉÍÓÚÝ")
OTHERS = str.maketrans("áéíóúýÁÉÍÓÚÝ", "æəɨøʉɏÆƏƗØɄɎ")
_PIECE = re.compile(r"(?P<kept>X\d+|&#?\w+;)|(?:(?!X\d)[A-Za-z])+")


def accented(text: str) -> str:
    def changed(piece: re.Match[str]) -> str:
        word = piece[0].translate(_ACCENTS)
        return piece["kept"] or (word if word != piece[0] else f"{word[0]}é{word[1:]}")

    return _PIECE.sub(changed, text)


if __name__ == "__main__":
    translation = accented(sys.stdin.buffer.read().decode())
    sys.stdout.buffer.write((translation.translate(OTHERS) if OTHER_LETTERS in sys.argv else translation).encode())
