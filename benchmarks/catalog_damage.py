"""Ways in which people, their editors and their platforms damage a catalog, in a text or in the syntax around it."""

import random
import re

_MARKUP = re.compile(r"%(?:\d\$|\(\w+\))?[-+#0-9.]*l*\w|\{[^{}]*\}|\$\w+|~\w|\\.|\n|\"")
_INSERTIONS = (*"%{}$\n'\"\\~", "%s", "%d", "%1$s", "%2$d", "%(x)s", "{0}", "{x}", " % ", "%1", "\\u12", "%ld", "%%")
_IN_FILE = (
    *"&<>@?\t\u200f\xa0％$",
    "\\n",
    "\\\\",
    "&nbsp;",
    "&amp;",
    "&apos;",
    "&#1;",
    "<b>",
    "<br>",
    "</b>",
    "]]>",
    "$1",
)
_IN_FILE += (
    "$X$",
    "$1$",
    "@string/a",
    "@null",
    "@+id/",
    "?attr/a b",
    "<!-- a -->",
    "<![CDATA[']]>",
    "\\x",
    "\\0",
    "\\4",
)
_TEXT = re.compile(r'(?:^(?:msgstr\S* )?"|"(?:message|content)": ")(?![\w-]+: )(.*)",?$|[^/]>(.+)</', re.MULTILINE)
_FLAGS = re.compile("#,.*\n")
_TOKEN = re.compile(r"\w+|\S")
_OTHER_FLAGS = (
    "c",
    "python",
    "python-brace",
    "java",
    "java-printf",
    "php",
    "qt",
    "kde",
    "sh",
    "csharp",
    "ruby",
    "lisp",
)


def damaged(text: str, chance: random.Random) -> str:
    """The text with a piece of markup lost, doubled, respelled or moved, or with a sign put in anywhere."""
    pieces = list(_MARKUP.finditer(text))
    if not pieces or chance.random() < 0.35:
        return _with_one_of(_INSERTIONS, text, chance)
    piece = chance.choice(pieces)
    written, at = piece.group(), chance.randrange(len(piece.group()))
    changes = ["", written * 2, written[::-1], written.upper(), written[:-1] + chance.choice("sdufxcl")]
    changes += (written[:at] + written[at + 1 :], f"{written[:at]} {written[at:]}", re.sub(r"\d\$", "", written))
    new = chance.choice([*changes, None])
    return text[: piece.start()] + (new or "") + text[piece.end() :] + (written if new is None else "")


def _with_one_of(insertions: tuple[str, ...], text: str, chance: random.Random) -> str:
    at = chance.choice([0, len(text), chance.randint(0, len(text))])
    return text[:at] + chance.choice(insertions) + text[at:]


def damaged_file(text: str, chance: random.Random) -> str:
    """The text of a small PO, Android or JSON file, with one slip."""
    return chance.choices([_in_text, _in_token, _in_line, _in_entry], [5, 3, 1, 1])[0](text, chance)


def _in_text(text: str, chance: random.Random) -> str:
    start = text.rfind("\nmsgstr", 0, text.find("msgstr[0]") + 7 if "msgstr[0]" in text else None) + 1
    found = [each for each in _TEXT.finditer(text, start) if each[each.lastindex or 0] != "A"]
    if not found:
        return _in_token(text, chance)
    chosen = chance.choice(found)
    start, end = chosen.span(chosen.lastindex or 0)
    old = text[start:end]
    new = damaged(old, chance) if chance.random() < 0.6 else _with_one_of(_IN_FILE, old, chance)
    return text[:start] + new + text[end:]


def _in_token(text: str, chance: random.Random) -> str:
    """This hits keywords, names, quotation marks and the header's rule as well as words."""
    token = chance.choice(list(_TOKEN.finditer(text)))
    old = token.group()
    new = chance.choice(["", old * 2, old.upper(), old[:-1], old + "ä", f"{old} ", chance.choice("0139")])
    return text[: token.start()] + new + text[token.end() :]


def _in_line(text: str, chance: random.Random) -> str:
    lines = text.splitlines(keepends=True)
    at = chance.randrange(len(lines))
    lines[at : at + 2] = chance.choice(
        [lines[at + 1 : at + 2], lines[at : at + 2][::-1], [lines[at], *lines[at : at + 2]]]
    )
    return "".join(lines)


def _in_entry(text: str, chance: random.Random) -> str:
    """A PO message is there twice, or gets another flag. A resource is there twice, or a text is a reference."""
    if "msgid" in text:
        header, _, message = text.partition("\n\n")
        flag = f"#, {chance.choice(_OTHER_FLAGS)}-format\n"
        obsolete = re.sub('(?m)^(?=[m"])', "#~ ", message)
        flagged = _in_text(f"{header}\n\n{flag}{_FLAGS.sub('', message)}", chance)
        return chance.choice([f"{text}\n{message}", f"{text}\n{obsolete}", flagged, flagged])
    lines = text.splitlines(keepends=True)
    if "<resources" not in text:
        return chance.choice([text.replace("{\n", "{ // a\n", 1), text.replace('"\n', '",\n', 1)])
    reference = chance.choice(["@string/neighbour", "@string/", "@a b", "?a b", "@*android:string/ok", "@empty", "?"])
    doubled = "".join([*lines[:-1], *lines[2:]])
    return chance.choice([doubled, re.sub(r">[^<>]{2,}</(?=string|item)", f">{reference}</", text, count=1)])
