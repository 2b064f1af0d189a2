"""The codes that po4a writes for Perl's POD and for manual pages, such as B<bold>, C<code> and E<lt>."""

import re
from collections.abc import Iterator
from html.entities import name2codepoint

from mtrain_markup.markup.segment import LITERAL, Segment
from mtrain_markup.markup.syntaxes.base import Found

NAME = "po4a"
ESCAPES = {"<": "E<lt>", ">": "E<gt>"}

_CODE = re.compile(r"(?<![A-Za-z0-9])(?:[BCEFILRS]|CW)<(?!=|\s(?!.*\s>>))[^>]*>")
# Outside a PO file it takes more, since C<T> may be a program's type, and B<x id="1"/> a letter before a tag.
_SURE_CODE = re.compile(
    r"""<(?: (?<=[BCFIL]<) (?<![^\s(\["'].<) ([^\s<>=] [^<>="\x1f]{0,200} [^\s<>=/]) | (?<=E<) [lg]t )>""", re.VERBOSE
)
_MISTYPED = re.compile(r"([BCEFILS])(?:[‹«＜〈]|&lt;| <)([^<>‹›«»＜＞〈〉]{1,200}?)(?:[>›»＞〉]|&gt;)")
_FONT_OR_GLYPH = re.compile(r"\\f[BI].*\\f[RP]|\\\((?:em|en|[lrcoad]q|bu|co|rg|tm|hy)(?![\w.]*\))")
_TOKEN = re.compile(
    r"""(?P<entity>E<\#?\w{1,20}>)
      | (?P<value> E<[.'][^<>]{1,200}> | [XZ]<[^<>]{0,200}> | [CLF]<<<+\s.{1,300}?\s>>>+ | [CLF]<<\s.{1,300}?\s>>
                 | [BI]<[\w.:+\\-]{1,60}>\\?\(\d\w{0,5}\) )
      | (?P<opening>(?:C[WBIR]|S[BM]|[BCFILRSU])<(?:<+\s+)?)
      | (?P<closing>(?:\s+>+(?=>))?>)
      | (?P<troff>\\(?: f(?:\(..|\[\w*\]|\w) | \*?(?:\(..|\[[^\]]{1,20}\]) | \*\w | s[-+]?\d | [&e~|^%:,/] ))""",
    re.VERBOSE | re.DOTALL,
)
_BREAKS = frozenset({"br", "hr", "wbr", "li"})
_NO_PROSE = ("C", "F", "L")
_BOLD_NAME = re.compile(r"B<[a-z]{1,30}(?:[\d_.-]|\\-)[\w.\\-]{0,60}(?<!\.)>")  # as of a command
_ENTITY = re.compile(r"E<([^\W\d]\w{0,20})>")


def is_in(text: str) -> bool:
    has_code = "<" in text and _CODE.search(text) and not _has_element(text)
    return bool(has_code or ("\\" in text and _FONT_OR_GLYPH.search(text)))


def is_surely_in(text: str) -> bool:
    """Whether a text of any format is one of po4a's, as in a PO file that was converted to XLIFF or to lines."""
    if "<" not in text or not (codes := _SURE_CODE.findall(text)):
        return False
    return not _has_element(text) and _BREAKS.isdisjoint(codes)


def read(text: str) -> list[Found]:
    return find(text) if is_surely_in(text) else []


def mistyped_codes(source: str, target: str) -> Iterator[tuple[re.Match[str], str]]:
    """Codes that have got other brackets, as E‹lt› has, each with its right spelling."""
    for match in _MISTYPED.finditer(target):
        code = f"{match[1]}<{match[2]}>"
        sought = code if match[1] == "E" else code[:2]
        if match.group() not in source and source.count(sought) > target.count(sought):
            yield match, code


def _has_element(text: str) -> bool:
    """The B</b> of HTML is no code, but F</etc> is."""
    return any(f"<{name}" in text for name in re.findall(r"</(\w{1,20})>", text)[:20])


def has_stray_bracket(segment: Segment) -> bool:
    """Whether a code is never closed, or a bracket stands alone in the prose."""
    text = segment.render()
    rest = _TOKEN.sub(lambda token: token.group() if token["opening"] or token["closing"] else "", text)
    return rest.count("<") != rest.count(">")


def unknown_escapes(text: str) -> list[str]:
    """An escape names a character as HTML does, or by one of POD's own few names."""
    known = ("sol", "verbar", "apos", "lchevron", "rchevron")
    return [match[0] for match in _ENTITY.finditer(text) if match[1] not in name2codepoint and match[1] not in known]


def find(text: str) -> list[Found]:
    """The markup of a text that has such codes. What code, file names and links hold is copied."""
    found: list[Found] = []
    unclosed: list[re.Match[str]] = []
    position = 0
    while token := _TOKEN.search(text, position):
        start, position = token.span()
        if token["opening"]:
            unclosed.append(token)
            found.append(Found(start, position, "pair", NAME, "open", NAME))
        elif not token["closing"]:
            found.append(
                Found(start, position, "value" if token["value"] else "copied", NAME if token["value"] else LITERAL)
            )
        elif unclosed:
            opening = unclosed.pop()
            if opening.group().count("<") == 1:  # only B<< … >> ends in spaces and several brackets
                start = text.index(">", start)
                position = start + 1
            if opening.group().startswith(_NO_PROSE) or _BOLD_NAME.match(text, opening.start()):
                found = [each for each in found if each.start <= opening.start()]
                label, bar, _ = text[opening.end() : start].partition("|")
                if bar and opening.group()[0] == "L" and "<" not in label:  # L<the words|address>
                    start = opening.end() + len(label)
                elif opening.end() < start:
                    found.append(Found(opening.end(), start, "copied", "code"))
            found.append(Found(start, position, "pair", NAME, "close", NAME))
    return found
