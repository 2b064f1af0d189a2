"""A file with one segment a line, read as a page whose blocks are its lines, so that a project can update it."""

import re

from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.layout import Layout, Slot
from mtrain_markup.formats.notation import Notation
from mtrain_markup.formats.text_file import LINE_END, TextFile

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_NOTATION = Notation()


def read(source: Input, encoding: Encoding) -> Layout:
    file = TextFile.read(source, encoding.name, encoding.advice("cp1252"))
    slots = [Slot(*line.span(), line.group(), _NOTATION, _on_one_line, "p") for line in _LINE.finditer(file.text)]
    return Layout(file, slots=slots)


def _on_one_line(text: str) -> str:
    return LINE_END.sub(" ", text)
