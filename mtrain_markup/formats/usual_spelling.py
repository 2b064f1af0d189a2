"""One spelling for the many that formatters, editors and CAT tools give the same text. It is only ever compared."""

import re

from mtrain_markup.markup.entities import decode
from mtrain_markup.scripts import is_unspaced

_MAY_VARY = re.compile(r"[&<_\\\]]|  |[\u2e80-\uffef] ")
_TAG = re.compile(r"""<(/?[^\W\d][\w:.-]*)((?:\s+[\w:.@-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>"']+))?)*)\s*/?>""")
_ATTRIBUTE = re.compile(r"""([^\s=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_EMPTY_ELEMENT = re.compile(r"(<([\w:.-]+)[^<>]*>)</\2>")
_HARD_BREAK = re.compile(r"(?: {2}|\\)\n")
_ESCAPE = re.compile(r"\\(?=[!#()*+\-.<>\[\]_`|~])")
_EMPHASIS = re.compile(r"(?<!\w)_+|(?<!_)_+(?!\w)")
_DESTINATION = re.compile(r"""\]\( ?(?:<([^<>]*)>|([^\s()<>]*))(?: ["'(]([^"()]*)["')])? ?\)""")
_SPACES = re.compile(r"[ \t]{2,}")
_BREAK = re.compile(r"(?<=<br>) | (?=<br>)")
_WRAP = re.compile(r"(?<=([\u2e80-\uffef])) (?=([\u2e80-\uffef]))")


def usual_spelling(text: str) -> str:
    """The text's words, and its markup with every address and attribute, stay apart from any other's."""
    if not _MAY_VARY.search(text):
        return text
    if "<" in text:
        text = _BREAK.sub("", _EMPTY_ELEMENT.sub(r"\1", _TAG.sub(_usual_tag, text)))
    text = _SPACES.sub(" ", _ESCAPE.sub("", _HARD_BREAK.sub("\n", decode(text))))
    text = _EMPHASIS.sub(lambda marks: "*" * len(marks[0]), text)
    text = _DESTINATION.sub(_usual_destination, text)
    # Chinese and Japanese may be wrapped anywhere, and are then read with a space there.
    return _WRAP.sub(lambda wrap: "" if all(map(is_unspaced, wrap.groups())) else " ", text)


def _usual_tag(tag: re.Match[str]) -> str:
    """XML declares a namespace wherever its writer likes, and a formatter lays a style out anew."""
    attributes = []
    for name, *values in _ATTRIBUTE.findall(tag[2]):
        value = "".join(values)
        value = "".join(value.split()).rstrip(";") if name == "style" else " ".join(value.split())
        attributes += [] if name.startswith("xmlns") else [f' {name.lower()}="{value}"']
    return f"<{tag[1].lower()}{''.join(sorted(attributes))}>"


def _usual_destination(link: re.Match[str]) -> str:
    address, title = link[1] or link[2] or "", link[3]
    return f']({address} "{title}")' if title else f"]({address})"
