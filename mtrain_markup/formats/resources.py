"""What the files of an app's messages have in common, whichever platform they are for."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from mtrain_markup.formats.format_strings import GRAMMARS, InvalidFormat
from mtrain_markup.formats.monolingual.siblings import codes_in
from mtrain_markup.formats.notation import Notation
from mtrain_markup.formats.po.notation import AccessKeys, MessageNotation
from mtrain_markup.formats.text_file import TextFile
from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.text.plurals import is_known_language

_NAME_OF_MESSAGES = re.compile(r"message|string|label|bundle|translation|locale|i18n|l10n|\blang(?:uage)?s?\b", re.I)
_MOST_COMMENT_LINES = 5


def is_named_as_messages(path: Path | None) -> bool:
    """Whether a file is named for a language, or it or a folder near it for messages. docs/en/mkdocs.yml is not."""
    if not path:
        return True
    near = Path(*path.parts[-3:-1], path.stem)
    codes = (each for each in codes_in(Path(path.stem)) if not each.code[2:3].isalpha() and not each.after)
    return bool(_NAME_OF_MESSAGES.search(str(near))) or any(is_known_language(each.language) for each in codes)


def comment_above(file: TextFile, offset: int, marks: str) -> str:
    """The comment on the lines just above an entry. A longer one is a licence, or is about the whole file."""
    number, lines = file.line_at(offset) - 1, list[str]()
    while number and len(lines) <= _MOST_COMMENT_LINES:
        line = file.text[file.line_starts[number - 1] : file.line_starts[number]].strip()
        if not line.startswith(tuple(marks)):
            break
        lines.insert(0, line.lstrip(marks).strip())
        number -= 1
    return " ".join(lines).strip() if len(lines) <= _MOST_COMMENT_LINES else ""


@dataclass(frozen=True, eq=False)
class FormatStringNotation(Notation):
    """A file that has no flags, as PO has, to say which texts are format strings. So each text shows it itself.

    `signs` gives a pattern for each kind of format string, by gettext's name for it. `reader` is for messages.
    """

    reader: str
    signs: Mapping[str, re.Pattern[str]]
    access_keys: AccessKeys
    is_catalog = True

    def _kind(self, text: str) -> str | None:
        return next((name for name, sign in self.signs.items() if sign.search(text)), None)

    def _notation(self, text: str) -> Notation:
        kind = self._kind(text)
        return MessageNotation(frozenset([f"{kind}-format"] if kind else []), self.access_keys.is_in(text))

    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        return self._notation(content).read(content, syntaxes)

    def for_engine(self, source: Segment) -> Segment:
        return self._notation(source.render()).for_engine(source)

    def escaped(self, result: Target, source: Segment) -> Target:
        return self._notation(source.render()).escaped(result, source)

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        if not (kind := self._kind(source.render())):
            return
        try:
            ours = GRAMMARS[kind].arguments(source.render())
        except InvalidFormat:  # So the program does not format it this way.
            return
        try:
            theirs = GRAMMARS[kind].arguments(target.render())
        except InvalidFormat as fault:
            yield f"{self.reader} cannot format it: {fault}"
            return
        for name, use in ours.items():
            if name not in theirs and use.written in target.render():
                yield f"{self.reader} would show {short(use.written)} as it is, since it is quoted or escaped"
