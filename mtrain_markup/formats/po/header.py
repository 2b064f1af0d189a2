"""What a PO file's header says of its language, and completing that of a template."""

import gettext
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from mtrain_markup.formats.po.catalog import Catalog, quoted
from mtrain_markup.formats.text_file import Edit
from mtrain_markup.text.languages import base_language

_PLURAL_FORMS = re.compile(r"nplurals\s*=\s*([1-9]\d?)[\s;,]+plural\s*=\s*([^;]+)")
_SAMPLE = range(200)
_LARGE = (1000, 10_000, 100_000, 1_000_000)  # French and Breton have a form for millions

# The rules that msginit writes. They are spelled as it spells them, so that a diff shows no change.
_OF_MSGINIT = {
    "ja ko vi": "nplurals=1; plural=0;",
    "bg da de el en eo es et fi fo he hu it nb nl nn no pt sv tr": "nplurals=2; plural=(n != 1);",
    "fr pt-br": "nplurals=2; plural=(n > 1);",
    "lv": "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2);",
    "ga": "nplurals=3; plural=n==1 ? 0 : n==2 ? 1 : 2;",
    "ro": "nplurals=3; plural=n==1 ? 0 : (n==0 || (n%100 > 0 && n%100 < 20)) ? 1 : 2;",
    "lt": "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2);",
    "be hr ru sr uk": (
        "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"
    ),
    "cs sk": "nplurals=3; plural=(n==1) ? 0 : (n>=2 && n<=4) ? 1 : 2;",
    "pl": "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);",
    "sl": "nplurals=4; plural=(n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3);",
}
# msginit has no rule for these. They follow CLDR's rules for whole numbers.
_OF_CLDR = {
    "bm bo dz id ig ii jv kea km lo ms my sah sg su th to wo yo yue zh": "nplurals=1; plural=0;",
    "ak am as bn fa ff gu hi hy kab kn ln mg nso oc pa si ti wa zu": "nplurals=2; plural=(n > 1);",
    "is mk": "nplurals=2; plural=(n%10 != 1 || n%100 == 11);",
    "ceb fil tl": "nplurals=2; plural=(n%10 == 4 || n%10 == 6 || n%10 == 9);",
    "bs sh": _OF_MSGINIT["be hr ru sr uk"],
    "dsb hsb": _OF_MSGINIT["sl"],
    "iu se sma smj smn sms": _OF_MSGINIT["ga"],
    "gd": "nplurals=4; plural=(n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n>2 && n<20 ? 2 : 3);",
    "gv": "nplurals=4; plural=(n%10==1 ? 0 : n%10==2 ? 1 : n%20==0 ? 2 : 3);",
    "mt": (
        "nplurals=5; plural=(n==1 ? 0 : n==2 ? 1 : n==0 || (n%100>=3 && n%100<=10) ? 2 : "
        "n%100>=11 && n%100<=19 ? 3 : 4);"
    ),
    "br": (
        "nplurals=5; plural=(n%100/10==1 || n%100/10==7 || n%100/10==9 ? 4 : n%10==1 ? 0 : n%10==2 ? 1 : "
        "n%10==3 || n%10==4 || n%10==9 ? 2 : n!=0 && n%1000000==0 ? 3 : 4);"
    ),
    "ar ars": "nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5);",
    "cy": "nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n==3 ? 3 : n==6 ? 4 : 5);",
}
_RULES = {code: rule for codes, rule in (_OF_MSGINIT | _OF_CLDR).items() for code in codes.split()}


@dataclass(frozen=True)
class PluralForms:
    """`numbers` holds, for each form, the small numbers that take it."""

    declaration: str
    numbers: tuple[tuple[int, ...], ...]
    is_within_count: bool = True  # or else the rule also chooses a form that there is not
    unused: frozenset[int] = frozenset()  # forms that no whole number takes, such as one for fractions

    def is_general(self, form: int) -> bool:
        """Whether the form is the language's only one for several things, as the English plural is."""
        return len(self.numbers) <= 2 and form >= len(self.numbers) - 1

    @classmethod
    def parse(cls, declaration: str) -> "PluralForms | None":
        match = _PLURAL_FORMS.search(declaration)
        if not match:
            return None
        by_form = defaultdict(list)
        try:
            form_of = gettext.c2py(match[2])
            for number in _SAMPLE:
                by_form[form_of(number)].append(number)
            used = {*by_form, *map(form_of, _LARGE)}
        except (ValueError, ZeroDivisionError):
            return None
        forms = range(int(match[1]))
        numbers = tuple(tuple(by_form[form]) for form in forms)
        return cls(declaration, numbers, all(each in forms for each in by_form), frozenset(forms) - used)

    @classmethod
    def of(cls, language: str) -> "PluralForms":
        """The forms of a new catalog. Most languages count as English does."""
        rule = _RULES.get(language.lower().replace("_", "-")) or _RULES.get(base_language(language), _RULES["en"])
        forms = cls.parse(rule)
        assert forms
        return forms


def header_edits(catalog: Catalog, values: Mapping[str, str]) -> list[Edit]:
    """Set these fields. Where each has a line of its own, as it mostly does, the other lines stay."""
    file, header, newline = catalog.file, catalog.header, catalog.file.newline
    lines = {name: quoted(f"{name}: {value}\n") for name, value in values.items()}
    if not header:
        return [Edit(0, 0, newline.join(['msgid ""', 'msgstr ""', *lines.values(), "", ""]))] if lines else []
    start, end, old = header.translations[0]
    written = file.text[start:end]
    names = "|".join(values)
    own_lines = re.compile(rf'(?<=[\r\n])"({names}):(?:[^"\\]|\\[^n]|"\s*")*\\n"', re.IGNORECASE)
    if len(own_lines.findall(written)) != len(re.findall(rf"(?im)^(?:{names}):", old)) or old[-1:] not in "\n":
        written = newline.join(['msgstr ""', *(quoted(f"{line}\n") for line in old.splitlines())])
    missing = {name.lower(): line for name, line in lines.items()}
    written = own_lines.sub(lambda match: missing.pop(match[1].lower(), match.group()), written)
    return [Edit(start, end, newline.join([written, *missing.values()]))] if lines else []
