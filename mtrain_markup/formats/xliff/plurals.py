"""Units that are the plural forms of one message: in a group from gettext, or with one of Apple's ids."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mtrain_markup.formats.po.header import PluralForms
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.markup.context import PluralNote
from mtrain_markup.text.plurals import CATEGORIES, OTHER, holds_other_numbers

_CATEGORY = "|".join(CATEGORIES)
_APPLE = re.compile(rf"(?<=/)(?:{_CATEGORY})(?=:dict/)|(?<=plural\.)(?:{_CATEGORY})$")
_APPLE_OTHER = re.compile(_APPLE.pattern.replace(_CATEGORY, OTHER))


class SpecialForm(NamedTuple):
    """A unit for some numbers only. `name` is its category or gettext's index, and `general` the unit for the rest."""

    unit: XmlElement
    name: str | int
    general: XmlElement

    def holds_other_numbers(self, source_language: str, target_language: str) -> bool:
        """Whether it is for other numbers than the source's form, so that it must show the number."""
        if isinstance(self.name, str):
            return holds_other_numbers(self.name, source_language, target_language)
        numbers = PluralForms.of(target_language).numbers
        return self.name < len(numbers) and numbers[self.name] != (1,)


def is_plural_form(unit: XmlElement) -> bool:
    """Whether a unit may leave out its number. Apple's `other` may not."""
    return _is_of_gettext(unit) or bool(_APPLE.search(_name(unit)))


def plural_note(unit: XmlElement, target_language: str | None) -> PluralNote | None:
    """Gettext's forms are known only by their order, which means nothing without the language."""
    name = _name(unit)
    if found := _APPLE.search(name) or _APPLE_OTHER.search(name):
        return PluralNote(name[: found.start()].rstrip("/."), found.group())
    if not (unit.parent and target_language and _is_of_gettext(unit)):
        return None
    forms, numbers = unit.parent.find_all(unit.local_name), PluralForms.of(target_language).numbers
    if len(forms) != len(numbers):
        return None
    return PluralNote(forms[0].attributes.get("id", ""), numbers=numbers[forms.index(unit)])


def special_forms(units: Sequence[XmlElement]) -> Iterator[SpecialForm]:
    by_id = {(unit.parent, _name(unit)): unit for unit in units}
    groups: dict[XmlElement | None, list[XmlElement]] = {}
    for unit in units:
        name = _name(unit)
        if _is_of_gettext(unit):
            groups.setdefault(unit.parent, []).append(unit)
        elif (category := _APPLE.search(name)) and (general := by_id.get((unit.parent, _APPLE.sub(OTHER, name, 1)))):
            yield SpecialForm(unit, category.group(), general)
    for *special, general in groups.values():
        yield from (SpecialForm(unit, index, general) for index, unit in enumerate(special))


def is_special_case(segment: XmlElement) -> bool:
    """Whether a segment of XLIFF 2.2's plural module is for other numbers than `other` is."""
    return any(case != OTHER for case in segment.attributes.get("pgs:case", "").split())


def _name(unit: XmlElement) -> str:
    """An id of XLIFF 2 cannot hold Apple's slashes, so there the key is the unit's name."""
    return (unit.local_name == "unit" and unit.attributes.get("name")) or unit.attributes.get("id", "")


def _is_of_gettext(unit: XmlElement) -> bool:
    """XLIFF 2 has `type` for `restype`, and wants a prefix in it."""
    group = unit.parent.attributes if unit.parent else {}
    return group.get("restype", group.get("type", "")).endswith(("gettext-plurals", "gettext:plurals"))
