"""The parameters that people read, in a shortcode, a component's tag or a list of attributes."""

import re
from collections.abc import Collection, Iterator

from mtrain_markup.formats.markdown.constructs import OwnText
from mtrain_markup.markup.html import READABLE_PROPS

PARAMETER = re.compile(
    r"""(?<![\w:@.#-]) (?:(?P<name>[\w:@.#-]+) \s*=\s*)?
        (?P<value>"(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`)""",
    re.VERBOSE,
)
AS_REFERENCES = {'"': "&quot;", "'": "&#39;", "`": "'"}
WITH_BACKSLASHES = {'"': '\\"', "'": "’", "`": "'"}

_LETTER = re.compile(r"[^\W\d_]")


def readable_parameters(
    text: str, start: int, end: int, quotes: dict[str, str], also: Collection[str] = ()
) -> Iterator[OwnText]:
    """`quotes` spell each quotation mark inside a value."""
    for match in PARAMETER.finditer(text, start, end):
        name = (match["name"] or "").lower()
        if name in READABLE_PROPS or name in also:
            yield from quoted_text(text, *match.span("value"), name, quotes)


def quoted_text(text: str, start: int, end: int, kind: str, quotes: dict[str, str]) -> Iterator[OwnText]:
    """The words between the quotation marks at the ends of this range, if it has any."""
    if _LETTER.search(text, start, end):
        yield OwnText(start + 1, end - 1, kind, False, ((text[start], quotes[text[start]]),))
