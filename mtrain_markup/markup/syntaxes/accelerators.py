"""The mark before a label's access key: &File in Windows and Qt, _File in GTK, ~File in LibreOffice."""

import re
from collections.abc import Iterator

from mtrain_markup.markup.syntaxes.base import Found

NAME = "accelerator"
SWITCH = "accelerators"

_MARKED_WORD = re.compile(r"(?<!\S)[^\s&_~]*[&_~]\S*")
_MARK = re.compile(r"(?<![&_~])[&_~](?=[^\W_])")
_DOUBLED = re.compile(r"&&|__|~~")
_CODE = re.compile(r"\w\.\w|[/\\=]|\(\)")
_ABBREVIATION = re.compile(r"\W*[A-Z]{1,2}&[A-Z]\W*")  # R&D, AT&T


def read(text: str) -> Iterator[Found]:
    """A label has one. Of several, one at the start of a word is likelier than the `_` of a file_name."""
    marks = []
    for word in _MARKED_WORD.finditer(text):
        found = list(_MARK.finditer(text, *word.span()))
        if len(found) == 1 and not _ABBREVIATION.fullmatch(word.group()):
            start = found[0].start()
            is_inside = text[start - 1 : start].isalnum()
            if not (is_inside and text[start] == "_" and _CODE.search(word.group())):
                marks.append((is_inside and text[start] == "_", is_inside, start))
    if marks:
        start = min(marks)[2]
        yield Found(start, start + 1, "marker", NAME, "point")
    for doubled in _DOUBLED.finditer(text):  # the character itself
        yield Found(*doubled.span(), "copied", "escape")
