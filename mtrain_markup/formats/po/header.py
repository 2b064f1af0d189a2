"""What a PO file's header says of its language, and completing that of a template."""

import gettext
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from mtrain_markup.formats.po.catalog import Catalog, quoted
from mtrain_markup.formats.text_file import Edit
from mtrain_markup.text.languages import base_language

_PLURAL_FORMS = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=\s*([^;]+)")
_SAMPLE = range(200)


@dataclass(frozen=True)
class PluralForms:
    """`numbers` holds, for each form, the small numbers that take it."""

    declaration: str
    numbers: tuple[tuple[int, ...], ...]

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
        except (ValueError, ZeroDivisionError):
            return None
        return cls(declaration, tuple(tuple(by_form[form]) for form in range(int(match[1]))))

    @classmethod
    def of(cls, language: str) -> "PluralForms":
        """A language that Babel does not know gets the forms of English."""
        from babel import Locale, UnknownLocaleError  # slow to import
        from babel.messages.plurals import get_plural

        try:
            locale = Locale.parse(language.replace("-", "_"))
        except (UnknownLocaleError, ValueError):
            base = base_language(language)
            return cls.of(base if base != language else "en")
        forms = cls.parse(get_plural(locale).plural_forms)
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
