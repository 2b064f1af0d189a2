"""What each kind of termbase is read into."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mtrain_markup.markup.entities import decode
from mtrain_markup.text.characters import composed
from mtrain_markup.text.terms import Term

# This may stand in a status, in a note, or instead of the translation.
NOT_TO_TRANSLATE = re.compile(
    r"\W*(?:dnt|(?:do\W?not|don\W?t|not\W?to\W?be|no[nt]?|un)\W?translat(?:e|ed|able)"
    r"|nicht übersetzen|ne pas traduire)\W*",
    re.IGNORECASE,
)

# These are compared with a field's letters alone, so that `notRecommended` is `not recommended`.
_FORBIDDEN = re.compile(
    "(?:is)?(?:forbidden|deprecated|superseded|obsolete|rejected|prohibited|banned|blacklisted|blocked|outdated|avoid"
    "|not(?:recommended|allowed|tobeused)|do(?:not|nt)use|nonterm|verboten|veraltet|abgelehnt|gesperrt|unwort"
    "|nicht(?:verwenden|empfohlen|erlaubt)|interdit|obsolète|déconseillé|rejeté|àéviter|prohibido|obsoleto)"
    "(?:term)?(?:admnsts)?"
)
_PREFERRED = re.compile("(?:is)?(?:preferred|bevorzugt|vorzugsbenennung)")
_STATUS_FIELD = re.compile("status|statut|normativeauthorization|acceptability|evaluation")
_USAGE_FIELD = re.compile("usage|verwendung|state$|type$|flags?$|info$|note$")
_TRANSLATE_FIELDS = ("translate", "translatable", "translationnote", "translationneeded", "übersetzen")
_YES = frozenset({"yes", "y", "x", "true", "1", "ja", "wahr", "oui", "vrai", "✓", "✔"})
_NO = frozenset({"no", "n", "false", "0", "nein", "falsch", "non", "faux"})


class TermField(NamedTuple):
    """What a termbase says about a term: a cell under its heading, or a data category of TBX with its value."""

    name: str
    value: str

    @property
    def forbids(self) -> bool:
        """Whether it is such as `forbidden: true`, `status: deprecated since 2020` or `usage: do not use`."""
        name, value = _letters(self.name), _letters(self.value)
        if _STATUS_FIELD.search(name) and _FORBIDDEN.match(value):
            return True
        # A remark that goes on, as in "Do not use in menus", does not forbid the term everywhere.
        if _USAGE_FIELD.search(name) and _FORBIDDEN.fullmatch(value):
            return True
        return bool(_FORBIDDEN.match(name)) and self.value.lower() in _YES

    @property
    def prefers(self) -> bool:
        name, value = _letters(self.name), _letters(self.value)
        if _STATUS_FIELD.search(name) or _USAGE_FIELD.search(name):
            return bool(_PREFERRED.match(value))
        return bool(_PREFERRED.match(name)) and self.value.lower() in _YES

    @property
    def keeps(self) -> bool:
        """Whether it says that the term is not to be translated. Each tool has its own way to."""
        name, value = _letters(self.name), self.value.lower()
        if NOT_TO_TRANSLATE.fullmatch(name) and value in _YES:
            return True
        return (name in _TRANSLATE_FIELDS and value in _NO) or bool(NOT_TO_TRANSLATE.fullmatch(value))


class TermRow(NamedTuple):
    """One term of a termbase. `place` is where a user finds it, such as `row 7`. A side that is missing is empty."""

    place: str
    term: Term


class TermRows(NamedTuple):
    """A termbase's terms and its two languages. A language that neither the user nor the file names is empty."""

    rows: Sequence[TermRow]
    languages: tuple[str, str]


def tidy(text: str) -> str:
    """The text with its entities resolved, its accents composed and its white space collapsed."""
    return re.sub(r"[ \t\r\n]+", " ", composed(decode(text))).strip()


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower().removeprefix("x-")))
