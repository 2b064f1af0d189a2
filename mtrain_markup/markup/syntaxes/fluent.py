"""Fluent's selectors, as in `{ $n -> [one] file *[other] files }`. Only the variants are prose."""

import re
from collections.abc import Iterator

from mtrain_markup.markup.syntaxes.base import Found

_TOKEN = re.compile(r"(?P<head>\{\s*[^{}]{1,100}?\s->(?=\s+\*?\[))|(?P<key>\*?\[[\w.-]{1,40}\])|[{}]")


def read(text: str) -> Iterator[Found]:
    braces: list[bool] = []  # for each open one, whether it is a selector's
    for match in _TOKEN.finditer(text) if "->" in text else ():
        is_skeleton = bool(match["head"] or (braces and braces[-1] and match.group() != "{"))
        if is_skeleton:
            yield Found(*match.span(), "boundary", "branch")
        if match.group()[0] == "{":
            braces.append(is_skeleton)
        elif match.group() == "}" and braces:
            braces.pop()
