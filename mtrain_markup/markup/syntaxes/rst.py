"""The inline markup of reStructuredText, by the rules with which docutils recognizes it."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from mtrain_markup.markup.syntaxes import sphinx_roles
from mtrain_markup.markup.syntaxes.base import Found

NAME = "rst"

# Markup starts only after one of the first characters, and ends only before one of the second.
MAY_PRECEDE = regex.compile(r"""[\s\-:/'"<(\[{]|(?![\x00-\x7f])[\p{Ps}\p{Pi}\p{Pf}\p{Pd}\p{Po}]""")
MAY_FOLLOW = regex.compile(r"""[\s\-.,:;!?\\/'")\]}>]|(?![\x00-\x7f])[\p{Pe}\p{Pi}\p{Pf}\p{Pd}\p{Po}]""")

_END = rf"(?={MAY_FOLLOW.pattern}|\Z)"
_NAME = r"[^\W_]++(?:[-_.:+][^\W_]++){0,20}"
_ADDRESS = regex.compile(r"\s*<([^<>]+)(?<!_)>`__?")
_EMBEDDED = regex.compile(r"(.*?)\s*<([^<>]+)>", regex.DOTALL)
_NOT_QUOTED = r"""(?!(?<=\()\*+\)|(?<=")(?:\*+|`+)"|(?<=')(?:\*+|`+)')"""
_MARKUP = regex.compile(
    rf"""(?P<escape>\\.|\#[ ]?noqa\Z)
      | (?<=\A|{MAY_PRECEDE.pattern}) {_NOT_QUOTED}
        (?: (?P<literal>``\S.{{0,1000}}?(?<=\S)``) {_END}
          | (?P<stars>\*\*|\*(?!\*)) (?P<stressed>(?!\s)(?:[^\\]|\\.){{1,1000}}?) (?<=\S) (?P=stars) {_END}
          | (?: :(?P<role>{_NAME}): | _ )? ` (?P<content>(?![\s`])(?:[^\\`]|\\.){{1,1000}}) (?<=\S) `
            (?P<suffix>__?|:{_NAME}:)? {_END}
          | (?P<value> \|(?!\s)[^|]{{1,100}}(?<=\S)\|(?:__?)? | \[(?:\*|\#?{_NAME}|\#)\]_ | {_NAME}__? ) {_END} )""",
    regex.VERBOSE | regex.DOTALL,
)


def find(text: str) -> Iterator[Found]:
    for match in _MARKUP.finditer(text):
        start, end = match.span()
        if match["escape"] or match["literal"]:
            yield Found(start, end, "copied", "escape" if match["escape"] else "code")
        elif match["stressed"]:
            yield from _pair(NAME, match.span(), match.span("stressed"))
        elif match["value"]:
            yield Found(start, end, "value", sphinx_roles.NAME)
        elif shown := _shown_range(match):
            offset = match.start("content")
            yield from _pair(sphinx_roles.NAME, match.span(), (offset + shown[0], offset + shown[1]))
        else:
            yield Found(start, end, "value", sphinx_roles.NAME)


class RstLink(NamedTuple):
    """It `needs` the target of some name, or has an `address`, and may itself be the target whose name it `defines`."""

    start: int
    end: int
    words: str
    needs: str
    address: str
    defines: str


def links_in(text: str) -> list[RstLink]:
    links = []
    for match in _MARKUP.finditer(text) if "_" in text else ():
        if match[0].endswith("_") and match[0][0] not in "|[\\":
            written, is_named = match["content"] or match[0].rstrip("_"), not match[0].endswith("__")
            words, address = found.groups("") if (found := _EMBEDDED.fullmatch(written)) else (written, "")
            needs = address[:-1] if address.endswith("_") else words if is_named and not address else ""
            defines = normalized(words) if is_named and address else ""
            address = " ".join(address.split()) if needs else "".join(address.split())
            links.append(RstLink(*match.span(), words, normalized(needs), address, defines))
    return links


def normalized(name: str) -> str:
    return " ".join(name.lower().split())


def address_in(markup: str) -> str:
    """The URL in the closing half of a link. Any other markup has none."""
    return "".join(match[1].split()) if (match := _ADDRESS.fullmatch(markup)) else ""


def _shown_range(match: regex.Match[str]) -> tuple[int, int] | None:
    """A link without a target is all words. One that is anonymous finds its target by its order."""
    content, suffix = match["content"], match["suffix"] or ""
    if match["role"] or suffix.startswith(":"):
        return sphinx_roles.shown_range(match["role"] or suffix.strip(":"), content)
    if not suffix:
        return None
    return sphinx_roles.shown_range("link", content) if content.endswith(">") else (0, len(content))


def _pair(name: str, whole: tuple[int, int], words: tuple[int, int]) -> Iterator[Found]:
    family = f"{name} {whole[0]}"
    yield Found(whole[0], words[0], "pair", name, "open", family)
    yield Found(words[1], whole[1], "pair", name, "close", family)
