"""Android's second layer of escapes, inside XML's: backslashes, quotation marks and white space."""

import re

_QUOTE = r'"|&quot;|&\#0*34;|&\#x0*22;'
_APOSTROPHE = r"'|&apos;|&\#0*39;|&\#x0*27;"
# Tags keep their spelling. That goes for escaped HTML too, if it has attributes.
_TAG = (
    r"""(?P<tag><!--.*?-->|<[^'"<>]*(?:(?:"[^"]*"|'[^']*')[^'"<>]*)*>"""
    r"|&lt;[A-Za-z]\w*\s+[\w-]+\s*=(?:(?!&[lg]t;)[^<>])*(?:&gt;|>))"
)
_PAIR_OF_SURROGATES = r"(?i:\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})"
_WRITTEN = re.compile(
    rf"{_TAG}|(?P<unicode>{_PAIR_OF_SURROGATES}|\\u[0-9a-fA-F]{{4}})|\\(?P<escaped>&\#?\w+;|[^<])"
    rf"|(?P<quote>{_QUOTE})|(?P<space>[ \t\r\n]{{2,}}|[\t\r\n])",
    re.DOTALL,
)
_SPECIAL = re.compile(
    rf"{_TAG}|(?P<quote>{_QUOTE})|(?P<apostrophe>{_APOSTROPHE})|(?P<space>\A | \Z|(?<= ) )|\A[@?]|[^ -~]|\\", re.DOTALL
)
_ANY_SPECIAL = re.compile(r'[\\"&\t\r\n]|  ')
_QUOTED = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"', re.DOTALL)
_CONTROLS = {"n": "\n", "t": "\t"}
_XML_SPELLING = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def unescaped(content: str) -> str:
    """The XML content that shows what Android would."""
    if not _ANY_SPECIAL.search(content):
        return content
    is_quoted = False

    def meaning(match: re.Match[str]) -> str:
        nonlocal is_quoted
        if match["unicode"]:
            character = _character(match.group())
            return _XML_SPELLING.get(character, character) if character else match.group()
        if special := match["escaped"]:
            return (
                '"'
                if re.fullmatch(_QUOTE, special)
                else "'"
                if re.fullmatch(_APOSTROPHE, special)
                else _CONTROLS.get(special, special)
            )
        if match["quote"]:
            is_quoted = not is_quoted
            return ""
        if match["space"]:
            return match.group().replace("\r\n", "\n") if is_quoted else " "
        return match.group()

    return _WRITTEN.sub(meaning, content)


def escaped(text: str, original: str) -> str:
    """Escapes a text for Android, with the original's quotation marks around the whole, and its \\u escapes."""
    is_quoted = bool(_QUOTED.fullmatch(original))
    own = {_character(match.group()): match.group() for match in _WRITTEN.finditer(original) if match["unicode"]}

    def spelling(match: re.Match[str]) -> str:
        special = match.group()
        if match["tag"] or (is_quoted and (match["space"] or match["apostrophe"])):
            return special
        if match["quote"] or match["apostrophe"]:
            return '\\"' if match["quote"] else "\\'"
        if special in "\\@?\n\t":
            return {"\n": "\\n", "\t": "\\t"}.get(special, f"\\{special}")
        return own.get(special) or (
            f"\\u{ord(special):04X}" if special <= " " or special in "\ufffe\uffff" else special
        )

    written = _SPECIAL.sub(spelling, text)
    return f'"{written}"' if is_quoted else written


def _character(escape: str) -> str:
    """The character of a \\u escape. Half a pair of surrogates gives an empty string."""
    return bytes.fromhex(escape.lower().replace("\\u", "")).decode("utf-16-be", "ignore")
