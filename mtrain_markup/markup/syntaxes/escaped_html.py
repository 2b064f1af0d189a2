"""HTML that is escaped, as in &lt;b&gt;, or that stood in a CDATA section."""

import re
from collections.abc import Iterator

from mtrain_markup.markup.html import HTML_NAMES, RAW_TEXT, VOID
from mtrain_markup.markup.syntaxes.base import GAP, Found

NAME = "html"

_TAG = re.compile(
    r"""<!--[^\x1f]{0,2000}?-->|<(/?)([A-Za-z][\w:.-]{0,63})(?=[\s/>=])((?:"[^"]{0,2000}"|'[^']{0,2000}'|[^'"<>]){0,500}?)(/?)>"""
)


def read(text: str) -> Iterator[Found]:
    """A lone <Enter> is prose, and so is a <br> that is spaced like a word."""
    done = 0
    with_codes: list[str] = []
    for match in _TAG.finditer(text) if "<" in text else ():
        start, end = match.span()
        if start < done or 2 * GAP in match.group():
            continue
        closes, name, details, is_empty = match.groups()
        name = (name or "").lower()
        # A tag with an inline code in it, as in <a href="<x/>">, cannot move as one. So it and its end tag stay put.
        if GAP in match.group():
            if "=" in details:
                with_codes.append(name)
                yield Found(start, end, "boundary", "tag-with-code")
            continue
        if closes and name in with_codes:
            with_codes.remove(name)
            yield Found(start, end, "boundary", "tag-with-code")
            continue
        if not name or is_empty or (name in VOID and not closes and f"</{name}>" not in text):
            is_mentioned = text[start - 1 : start] == text[end : end + 1] == " " and not (details or is_empty)
            if name and is_mentioned:
                yield Found(start, end, "copied", "code")
            else:
                yield Found(start, end, "marker", NAME, "point")
            continue
        stands_alone = bool(closes) or "=" in details or name in HTML_NAMES
        yield Found(start, end, "pair", NAME, "close" if closes else "open", f"<{name}", stands_alone)
        if name in RAW_TEXT and not closes and (closing := re.compile(f"</{name}", re.IGNORECASE).search(text, end)):
            done = closing.start()
            if end < done:
                yield Found(end, done, "copied", "element")
