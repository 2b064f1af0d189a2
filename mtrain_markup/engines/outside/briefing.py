"""What an engine is told of a text besides its words. Nothing else of its context leaves the machine."""

import re
from typing import NamedTuple

TextPair = tuple[str, str]

_LONGEST_NOTE = 600  # characters
_NAME = r"""[^\s/\\"'<>|,;()]+"""
_ABSOLUTE_PATH = re.compile(
    rf"""(?:(?<![\w./~}}<)\]%-])(?<!:/)(?:file://|~)?/(?:{_NAME}(?: {_NAME})?/)+|"""
    rf"""(?:\b[A-Za-z]:[\\/]+|\\\\)(?:{_NAME}(?: {_NAME}){{0,2}}[\\/]+)*)({_NAME})?"""
)


class Briefing(NamedTuple):
    """All texts here are plain. Saved answers are keyed by the fields that are not empty.

    `whole` is the message of which the text is a line or a form, and `form` says which numbers or cases it is for.
    `placeholders` describe the stand-ins. `before`, `own` and `after` are excerpts of three blocks of a page.
    `previous` and `nearby` are people's translations. `rejected` is the first answer, and `problem` what it had.
    """

    key: str = ""
    meaning: str = ""
    comment: str = ""
    max_length: int = 0
    whole: str = ""
    form: str = ""
    placeholders: tuple[TextPair, ...] = ()
    element: str = ""
    title: str = ""
    heading: str = ""
    before: str = ""
    own: str = ""
    after: str = ""
    instructions: str = ""
    previous: TextPair | None = None
    nearby: tuple[TextPair, ...] = ()
    rejected: str = ""
    problem: str = ""

    @property
    def is_specific(self) -> bool:
        """Whether someone has said how this text is meant, so that an answer given without that will not do."""
        return any((self.meaning, self.comment, self.max_length, self.form, self.previous, self.problem))

    def stated(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if value}


def sendable(note: str) -> str:
    """The note on one line and of bounded length. Of an absolute path, only a file's name is left."""
    note = " ".join(note[: 2 * _LONGEST_NOTE].split())
    note = _ABSOLUTE_PATH.sub(lambda path: path[1] if "." in (path[1] or "").rstrip(".") else "…", note)
    return note if len(note) <= _LONGEST_NOTE else note[:_LONGEST_NOTE] + "…"
