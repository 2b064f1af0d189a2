"""A .strings file, whose entries are written `"key" = "text";`."""

import re
from functools import partial

from mtrain_markup.errors import InputError
from mtrain_markup.formats.apple import stringsdict
from mtrain_markup.formats.apple.notation import NOTATION
from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.layout import Layout, Node, Slot
from mtrain_markup.formats.monolingual.limits import MOST_VALUES, too_many_values
from mtrain_markup.formats.text_file import LINE_END, TextFile
from mtrain_markup.markup.context import Notes

_COMMENT = re.compile(r"/\*(.*?)\*/|//([^\r\n]*)", re.DOTALL)
_BLANK = re.compile(rf"(?:\s+|{_COMMENT.pattern})*", re.DOTALL)
_STRING = re.compile(r""""[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'|(?!/[/*])[\w$/:.-]+""", re.DOTALL)
_LAST_COMMENT = re.compile(r"[ \t]*(?://[^\r\n]*|/\*(?:(?!\*/)[^\r\n])*\*/(?=[ \t]*(?:[\r\n]|\Z)))")
_ESCAPE = re.compile(r"\\(?:[Uu](?P<unit>[0-9a-fA-F]{1,4})|(?P<octal>[0-7]{1,3})|(?P<other>.))", re.DOTALL)
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}
_SPELLINGS = {"\\": "\\\\", '"': '\\"'} | {character: f"\\{letter}" for letter, character in _CONTROLS.items()}
_UNREAD = re.compile("[\ud800-\udfff]")
_NO_COMMENT = "No comment provided by engineer."
_BUNDLE_SETTING = re.compile(r"CFBundle(?:Identifier|Version|ShortVersionString|IconFile|HelpBookFolder)")


def read(source: Input, encoding: Encoding) -> Layout:
    if source.beginning.startswith(b"bplist") or source.xml_root() == "plist":
        return stringsdict.read(source, encoding)
    file = TextFile.read(source, encoding.name, encoding.advice("mac-roman"))
    return Layout(file, _StringsReader(file).root())


class _StringsReader:
    def __init__(self, file: TextFile) -> None:
        self._file, self._text, self._position = file, file.text, 0

    def root(self) -> Node:
        """Like any property list, the entries may stand in braces."""
        is_braced = self._takes("{")
        start = self._position = self._position * is_braced
        root = Node("", 0, len(self._text), joint="\n")
        while not self._text.startswith("}", self._next()) and self._next() < len(self._text):
            if len(root.children) >= MOST_VALUES:
                raise too_many_values(self._file, self._position)
            root.add(self._entry(is_first=not root.children))
        root.inside = start, self._next()
        if is_braced != self._takes("}") or self._next() < len(self._text):
            raise self._error("its braces do not match", self._next())
        return root

    def _entry(self, is_first: bool) -> Node:
        """The comment just above an entry belongs to it, unless that may be the head of the file."""
        comments = list(_COMMENT.finditer(self._text, self._position, self._next()))
        key = self._string()
        is_attached = bool(comments) and len(LINE_END.findall(self._text, comments[-1].end(), key.start())) < 2
        value = self._string() if self._takes("=") else None
        if not self._takes(";"):
            raise self._error('a ; is missing, or a " inside the text lacks its backslash', self._position)
        remarks = comments[-1:] * is_attached
        start = remarks[0].start() if remarks and not (is_first and "\n" in remarks[0].group()) else key.start()
        if last := _LAST_COMMENT.match(self._text, self._position):
            remarks += _COMMENT.finditer(self._text, *last.span())
            self._position = last.end()
        note = " ".join(" ".join(each[1] or each[2] or "" for each in remarks).split()).replace(_NO_COMMENT, "")
        name, text = _unescaped(key.group()), _unescaped((value or key).group())
        is_whole = not _UNREAD.search(text)
        # An entry without a value, as in "Save";, has its key for one.
        spell = partial(_spelled, value.group(), "") if value else partial(_spelled, "", " = ")
        span = value.span() if value else (key.end(), key.end())
        is_text = is_whole and not _BUNDLE_SETTING.fullmatch(name)
        slot = Slot(*span, text * is_whole, NOTATION, spell, is_translatable=is_text, notes=Notes(comment=note))
        return Node(name, start, self._position, slot, is_blank=not text, is_needed=not text.strip())

    def _next(self) -> int:
        """The offset of what follows, after white space and comments."""
        blank = _BLANK.match(self._text, self._position)
        return blank.end() if blank else self._position

    def _takes(self, sign: str) -> bool:
        if not self._text.startswith(sign, at := self._next()):
            return False
        self._position = at + 1
        return True

    def _string(self) -> re.Match[str]:
        if not (string := _STRING.match(self._text, at := self._next())):
            is_cut = at == len(self._text) or self._text.startswith(('"', "/*"), at)
            raise self._error("the file ends too early" if is_cut else 'a text in "…" should stand here', at)
        self._position = string.end()
        return string

    def _error(self, cause: str, offset: int) -> InputError:
        return self._file.error(offset, f"not a valid .strings file: {cause}. Correct it.")


def _unescaped(written: str) -> str:
    """An octal escape above 127 is in NeXTSTEP's encoding. It gives half a surrogate pair, and so is not read."""

    def meaning(escape: re.Match[str]) -> str:
        if escape["other"]:
            return _CONTROLS.get(escape["other"], escape["other"])
        if escape["unit"]:
            return chr(int(escape["unit"], 16))
        return chr(code) if (code := int(escape["octal"], 8)) < 128 else "\udc00"

    if written[0] not in "\"'":
        return written
    text = _ESCAPE.sub(meaning, LINE_END.sub("\n", written[1:-1]))
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _spelled(original: str, before: str, text: str) -> str:
    """With the original's own \\U escapes, and with real line breaks if it has those."""
    spellings = dict(_SPELLINGS)
    for escape in _ESCAPE.finditer(original):
        if len(escape["unit"] or "") == 4:
            spellings[chr(int(escape["unit"], 16))] = escape.group()
    if (line_end := LINE_END.search(original)) and "\\n" not in original:
        spellings["\n"] = line_end.group()
    return f'{before}"{text.translate(str.maketrans(spellings))}"'
