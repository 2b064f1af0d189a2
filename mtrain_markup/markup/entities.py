"""Character references: reading them, and writing new text in the source's manner."""

import re
from html.entities import html5, name2codepoint

_NUMBER = "#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}"
# In HTML that is escaped, &amp;nbsp; is one character.
_ESCAPED = f"amp;(?=[#\\w]{{2,9}};)(?:{_NUMBER}|apos|{'|'.join(name2codepoint)})"
REFERENCE = re.compile(rf"&(?:{_ESCAPED}|{_NUMBER}|[^\W\d][\w.:-]{{0,63}});")
ESCAPED_APOSTROPHE = re.compile(r"(?<=\w)\\'(?=\w)")  # as in Don\'t, in a string of Android, PHP or JavaScript
_SPECIAL = re.compile(f"{REFERENCE.pattern}|[&<>]")
_DEFAULT_SPELLING = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def resolve(reference: str) -> str | None:
    """What a reference stands for; None if only some DTD could say."""
    if reference.count(";") > 1:
        reference = "&" + reference.removeprefix("&amp;")
    if reference[1] != "#":
        return html5.get(reference[1:])
    code = int(reference[3:-1], 16) if reference[2] in "xX" else int(reference[2:-1])
    return chr(code) if 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else None


def decode(text: str) -> str:
    if "&" not in text:
        return text
    return REFERENCE.sub(lambda match: resolve(match.group()) or match.group(), text)


def spelling(text: str) -> dict[int, str]:
    """A `str.translate` table that escapes characters as `text` does, and as XML asks otherwise."""
    seen: dict[str, str] = {}
    for written in _SPECIAL.findall(text):
        character = written if len(written) == 1 else resolve(written)
        is_symbol = character is not None and len(character) == 1 and not character.isalnum()
        # Where the text has both, the escaped spelling is the safe one.
        if character and is_symbol and seen.get(character, character) == character:
            seen[character] = written
    return str.maketrans(_DEFAULT_SPELLING | seen)
