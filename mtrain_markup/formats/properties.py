"""Java's resource bundles, such as messages.properties, as `Properties.load` reads them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.layout import Layout, Node, Slot
from mtrain_markup.formats.monolingual.limits import MOST_VALUES, too_many_values
from mtrain_markup.formats.po.notation import AccessKeys
from mtrain_markup.formats.resources import FormatStringNotation, comment_above, is_named_as_messages
from mtrain_markup.formats.text_file import Edit, TextFile
from mtrain_markup.markup.context import Notes

_LATIN_1 = "iso-8859-1"
_CONTINUATION = r"\\(?:\r\n?|\n)[ \t\f]*"
_SPACE = rf"(?:[ \t\f]|{_CONTINUATION})*"
_LINE = re.compile(
    rf"""[\ \t\f\r\n]* (?: [\#!][^\r\n]*
        | (?P<key>(?:[^\\=:\ \t\f\r\n]|{_CONTINUATION}|\\.)*) (?P<separator>{_SPACE}[=:]?{_SPACE})
          (?P<value>(?:[^\\\r\n]+|{_CONTINUATION}|\\.)*) \\? )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(rf"{_CONTINUATION}|\\(u.{{0,4}}|.)", re.DOTALL)
_CODE_UNIT = re.compile("u[0-9a-fA-F]{4}")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_SPELLINGS = {"\\": "\\\\"} | {character: f"\\{letter}" for letter, character in _CONTROLS.items()}
_SURROGATE = re.compile("[\ud800-\udfff]")
# A setting, a file, a class such as org.example.Main, or an address such as jdbc:h2:mem.
_NO_TEXT = re.compile(
    r"true|false|ltr|rtl|[\w./-]+\.(?:png|gif|jpe?g|svg|ico|html?)|[a-z]{2,}(?:\.[\w$]+){2,}|[a-z]+:\w+:\S+", re.ASCII
)
_ARGUMENT = r"(?<![$#{])\{\d+[,}]"
# A text with a bare "50% of" is not for Java's Formatter.
_PRINTF = re.compile(r"(?s)\A(?!.*[^%]% ).*?%(?:\d+\$)?[-,0]?\d*(?:\.\d+)?[sdf](?![a-z])")


class _Property(NamedTuple):
    key: str
    value: str
    line: re.Match[str]


def read(source: Input, encoding: Encoding) -> Layout:
    file = _decoded(source, encoding)
    properties = list(_properties(file))
    texts = [each.value for each in properties]
    notation = FormatStringNotation("Java", _signs(texts), AccessKeys("", texts))
    root = Node("", 0, len(file.text), inside=(0, len(file.text)), joint="\n")
    for key, value, line in properties:
        node = Node(key, line.start("key"), line.end("value"), is_blank=not value, is_needed=not value.strip())
        is_whole = not _SURROGATE.search(value)
        is_text = is_whole and not _NO_TEXT.fullmatch(value)
        spell = partial(_spelled, line["separator"], line["value"])
        notes = Notes(comment=comment_above(file, node.start, "#!"))
        node.slot = Slot(*line.span("value"), value * is_whole, notation, spell, is_translatable=is_text, notes=notes)
        root.add(node)
    return Layout(file, root, completed=partial(_with_escapes, file))


def has_text(file: Input) -> bool:
    """Most such files in a folder are settings, such as gradle.properties. A bundle may show by its translations."""
    if not file.path or is_named_as_messages(file.path):
        return True
    siblings = (each for each in file.path.parent.iterdir() if each.stem.startswith(f"{file.path.stem}_"))
    return any(is_named_as_messages(each) for each in siblings if each.suffix == file.path.suffix)


def _decoded(source: Input, encoding: Encoding) -> TextFile:
    """Java reads a bundle as UTF-8, and as ISO 8859-1 if it is not that."""
    data, name = source.bom + b"".join(source.blocks()), encoding.name
    if name.lower().replace("-", "") == "utf8" and not source.bom:
        try:
            data.decode()
        except UnicodeError:
            name = _LATIN_1
    return TextFile.read(Input(data, source.name), name, encoding.advice(_LATIN_1))


def _properties(file: TextFile) -> Iterator[_Property]:
    lines = (line for line in _LINE.finditer(file.text) if line["key"] or line["value"])
    for number, line in enumerate(lines):
        if number >= MOST_VALUES:
            raise too_many_values(file, line.start("key"))
        yield _Property(_unescaped(file, line, "key"), _unescaped(file, line, "value"), line)


def _unescaped(file: TextFile, line: re.Match[str], part: str) -> str:
    def meaning(escape: re.Match[str]) -> str:
        written = escape[1] or ""
        if not written.startswith("u"):
            return _CONTROLS.get(written, written)
        if not _CODE_UNIT.fullmatch(written):
            raise file.error(
                line.start(part), "Java wants four hexadecimal digits after \\u. Write \\\\ for a backslash."
            )
        return chr(int(written[1:], 16))

    if "\\" not in line[part]:
        return line[part]
    joined = _ESCAPE.sub(lambda escape: escape.group() if escape[1] else "", line[part])
    return _ESCAPE.sub(meaning, joined).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _signs(texts: list[str]) -> dict[str, re.Pattern[str]]:
    """MessageFormat reads the texts that have arguments, and all texts if the others double their apostrophes too."""
    others = [text for text in texts if not re.search(_ARGUMENT, text)]
    doubled, single = sum("''" in text for text in others), sum("'" in text.replace("''", "") for text in others)
    if doubled > single:
        return {"java": re.compile("")}
    return {"java": re.compile(rf"{_ARGUMENT}|\w''\w"), "java-printf": _PRINTF}


def _spelled(separator: str, original: str, text: str) -> str:
    """With the original's escapes, such as \\:, and on continued lines where the original has those after \\n."""
    own = {each[1]: each.group() for each in _ESCAPE.finditer(original) if each[1] and each[1] in ":=!#"}
    if continued := re.search(rf"\\n{_CONTINUATION}", original):
        own["\n"] = continued.group()
    spellings, pieces = _SPELLINGS | own, []
    for index, character in enumerate(text):
        is_line_start = not index or (continued and text[index - 1] == "\n")
        if character == "\n" and index == len(text) - 1:
            pieces.append("\\n")
        elif is_line_start and (character == " " or (character in ":=" and not separator.strip())):
            pieces.append(f"\\{character}")
        else:
            pieces.append(spellings.get(character) or (character if character.isprintable() else _escape(character)))
    return ("" if separator else "=") + "".join(pieces)


def _escape(character: str) -> str:
    units = character.encode("utf-16-be").hex()
    return "".join(f"\\u{units[at : at + 4]}" for at in range(0, len(units), 4))


def _is_escaped(file: TextFile) -> bool | None:
    """Whether the values have characters beyond ASCII only as escapes, if they have any. Comments show nothing."""
    values = "".join(line["value"] or "" for line in _LINE.finditer(file.text))
    return False if not values.isascii() else bool(re.search(r"\\u(?!00[0-7])", values)) or None


def _with_escapes(source: TextFile, original: TextFile, text: str, language: str | None) -> str:
    """New characters are written as \\u00fc, which every Java reads, unless the file has others as they are."""
    is_escaped = next((each for each in map(_is_escaped, (original, source)) if each is not None), True)
    file, encoding = replace(original, text=text), "ascii" if is_escaped else original.encoding
    is_upper = bool(re.search(r"\\u[0-9A-F]{0,3}[A-F]", original.text))

    def spelled(character: str, encoding: str) -> str:
        if character.encode(encoding, "ignore"):
            return character
        return _escape(character).upper().replace("U", "u") if is_upper else _escape(character)

    values = (line for line in _LINE.finditer(text) if line["value"] and not line["value"].isascii())
    text = file.edited(
        Edit(*line.span("value"), "".join(spelled(c, encoding) for c in line["value"])) for line in values
    )
    return re.sub(r"[^\0-\x7f]", lambda match: spelled(match.group(), original.encoding), text)
