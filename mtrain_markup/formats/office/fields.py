"""Word's fields. A complex one is a row of runs from a `begin` over a `separate` to an `end`, in any paragraphs."""

import re
from dataclasses import dataclass

from mtrain_markup.formats.office.elements import Element, name_of, own_attribute

# These show words that someone wrote. Any other shows data, such as a page number, a date or a citation.
_WITH_PROSE = frozenset(
    {"HYPERLINK", "TOC", "REF", "STYLEREF", "INDEX", "TOA", "FORMTEXT", "QUOTE", "IF", "INCLUDETEXT"}
    | {"TITLE", "SUBJECT", "COMMENTS", "AUTOTEXT", "AUTOTEXTLIST", "FILLIN"}
)
_SHOWS_A_NUMBER = re.compile(r"\s*(?:STYLE)?REF\b.*\\[nrsw]\b", re.IGNORECASE | re.DOTALL)
_TYPE = re.compile(r"\s*(\w*)")
_ADDRESS = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\][^"]*)', re.IGNORECASE)


@dataclass(eq=False)
class WordField:
    instruction: str = ""
    has_result: bool = False

    @property
    def type(self) -> str:
        match = _TYPE.match(self.instruction)
        return match[1].upper() if match else ""

    @property
    def shows_prose(self) -> bool:
        return self.has_result and self.type in _WITH_PROSE and not _SHOWS_A_NUMBER.match(self.instruction)

    @property
    def address(self) -> str:
        match = _ADDRESS.match(self.instruction)
        return match[1].strip() if match else ""


class OpenFields:
    """The fields that are open at some point of a story, the outermost first."""

    def __init__(self) -> None:
        self.stack: list[WordField] = []
        self.hide_text = False  # The text here is an instruction, or a result that is not translated.

    def follow(self, element: Element) -> bool:
        """Takes note of the field characters and instructions in an element, and says whether it has any."""
        marks = list(element.iter("{*}fldChar", "{*}instrText"))
        for mark in marks:
            kind = own_attribute(mark, "fldCharType")
            if kind == "begin":
                self.stack.append(WordField())
            elif self.stack and name_of(mark) == "instrText":
                self.stack[-1].instruction += mark.text or ""
            elif self.stack and kind == "separate":
                self.stack[-1].has_result = True
            elif self.stack:
                self.stack.pop()
        if marks:
            self.hide_text = not all(each.shows_prose for each in self.stack)
        return bool(marks)
