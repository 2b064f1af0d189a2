"""What each kind of termbase is read into."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mtrain_markup.markup.entities import decode
from mtrain_markup.text.terms import Term

# In a status, a note, or instead of the translation.
NOT_TO_TRANSLATE = re.compile(
    r"\W*(?:dnt|(?:do\W?not|don\W?t|not\W?to\W?be|no[nt]?|un)\W?translat(?:e|ed|able)"
    r"|nicht übersetzen|ne pas traduire)\W*",
    re.IGNORECASE,
)
FORBIDDEN = re.compile(
    r"\W*(?:forbidden|deprecated|superseded|obsolete|rejected|not\W?recommended|do not use)", re.IGNORECASE
)


class Row(NamedTuple):
    """`place` is where a user finds it, such as `row 7`. A side that is missing is empty."""

    place: str
    term: Term


class Rows(NamedTuple):
    """A language that neither the user nor the file names is empty."""

    rows: Sequence[Row]
    languages: tuple[str, str]


def tidy(text: str) -> str:
    return re.sub(r"[ \t\r\n]+", " ", decode(text)).strip()
