"""i18next's plurals up to its JSON format 3: `key` and `key_plural` in English, but `key_0` to `key_2` in Russian."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.layout import Layout, Node
from mtrain_markup.formats.po.header import PluralForms
from mtrain_markup.formats.text_file import Edit, TextFile
from mtrain_markup.markup.context import PluralNote
from mtrain_markup.text.languages import base_language
from mtrain_markup.text.plurals import OTHER

_SUFFIX = "_plural"
_COUNT = re.compile(r"\{\s*(?:count|[a-z]+Count)\b|__count__")
_ARGUMENT = re.compile(rf"\{{\{{|{_COUNT.pattern}")
_OF_OTHER_LIBRARIES = re.compile(r"\{\w+[},]|%[sd\d]")
_INDENTATION = re.compile(r"(?:\r\n?|\n)?[ \t]*\Z")
# Where i18next counts otherwise than a new catalog of gettext.
_OWN_RULES = {
    "ay cgg fa ht jbo ka ky tt ug": "nplurals=1; plural=0",
    "bm ig ii kea my se sg to yo yue": "nplurals=2; plural=n!=1",
    "cy": "nplurals=4; plural=n==1 ? 0 : n==2 ? 1 : n!=8 && n!=11 ? 2 : 3",
    "ga": "nplurals=5; plural=n==1 ? 0 : n==2 ? 1 : n<7 ? 2 : n<11 ? 3 : 4",
    "he iw": "nplurals=4; plural=n==1 ? 0 : n==2 ? 1 : n>10 && n%10==0 ? 2 : 3",
    "kw": "nplurals=4; plural=n==1 ? 0 : n==2 ? 1 : n==3 ? 2 : 3",
    "mt": "nplurals=4; plural=n==1 ? 0 : n==0 || (n%100>1 && n%100<11) ? 1 : n%100>10 && n%100<20 ? 2 : 3",
    "sl": "nplurals=4; plural=n%100==1 ? 1 : n%100==2 ? 2 : n%100==3 || n%100==4 ? 3 : 0",
    "br": "nplurals=2; plural=n>1",
}

Numbers = Sequence[tuple[int, ...]]  # for each form


class _OlderPlural(NamedTuple):
    """`path` has the keys of the groups around it."""

    path: tuple[str, ...]
    singular: Node
    plural: Node

    @property
    def may_be_labels(self) -> bool:
        """Without an argument, a program may ask for each key by itself, as for "User" and "Users"."""
        return not (self.plural.slot and _ARGUMENT.search(self.plural.slot.content))


@dataclass(frozen=True)
class _RewrittenFile(TextFile):
    """A source with more entries than its file has. Its lines are still those of the file."""

    edits: Sequence[Edit] = ()
    original: TextFile | None = None

    def line_at(self, offset: int) -> int:
        assert self.original
        for start, end, text in self.edits:
            if offset > start:
                offset = max(start, offset - len(text) + end - start)
        return self.original.line_at(offset)


def with_older_plurals(
    source: Layout, target: Layout | None, language: str | None, read: Callable[[Input], Layout]
) -> Layout:
    """The source with the keys that i18next reads in the language, and with notes that say which are plural forms.

    Where a translation has `key` but no numbered form, that is a person's work, and stays paired with the source's.
    Two keys that may be labels stay beside the numbered ones, so that the program finds whichever it asks for.
    """
    assert source.root
    if f'{_SUFFIX}"' not in source.file.text:
        return source
    plurals, numbers = list(_older_plurals(source.root, ())), _numbers(language or "en")
    renamed = [each for each in plurals if len(numbers) != 2 and not _has_only_bare_key(target, each)]
    if _OF_OTHER_LIBRARIES.search(source.file.text) and "{{" not in source.file.text:
        renamed = [each for each in renamed if not each.may_be_labels]
    if renamed:
        file = source.file
        edits = sorted(edit for each in renamed for edit in _numbered(file, each, numbers, _keeps_keys(target, each)))
        source = read(Input(file.edited(edits).encode(), file.name))
        source = replace(source, file=_RewrittenFile(file.name, source.file.text, file.bom, file.encoding, edits, file))
    for each in plurals:
        key, message = each.singular.key, ".".join([*each.path, each.singular.key])
        if each in renamed:
            notes = {f"{key}_{form}": PluralNote(message, numbers=own) for form, own in enumerate(numbers)}
        elif each.may_be_labels:
            continue
        elif len(numbers) == 2:
            notes = {
                key: PluralNote(message, numbers=numbers[0]),
                key + _SUFFIX: PluralNote(message, numbers=numbers[1]),
            }
        else:  # so the check names the forms that are lacking
            notes = {key: PluralNote(message, "one"), key + _SUFFIX: PluralNote(message, OTHER)}
        children = _children(source, each.path)
        for name, note in notes.items():
            if (node := children.get(name)) and node.slot:
                is_added = len(notes) > 2 and note.numbers != (1,)
                node.slot = replace(node.slot, notes=replace(node.slot.notes, plural=note), is_added_form=is_added)
    return source


def _older_plurals(group: Node, path: tuple[str, ...]) -> Iterator[_OlderPlural]:
    for key, node in group.children.items():
        plural = group.children.get(key + _SUFFIX)
        if not node.slot:
            yield from _older_plurals(node, (*path, key))
        elif plural and plural.slot and f"{key}_0" not in group.children:
            yield _OlderPlural(path, node, plural)


def _numbers(language: str) -> Numbers:
    rules = (rule for codes, rule in _OWN_RULES.items() if base_language(language) in codes.split())
    return (PluralForms.parse(next(rules, "")) or PluralForms.of(language)).numbers


def _children(layout: Layout | None, path: Sequence[str]) -> dict[str, Node]:
    children = layout.root.children if layout and layout.root else {}
    for key in path:
        children = children[key].children if key in children else {}
    return children


def _has_only_bare_key(target: Layout | None, plural: _OlderPlural) -> bool:
    present, key = _children(target, plural.path), plural.singular.key
    bare, numbered = (name in present and not present[name].is_blank for name in (key, f"{key}_0"))
    return bare and not numbered


def _keeps_keys(target: Layout | None, plural: _OlderPlural) -> bool:
    """A translation with only the numbered forms shows that they are no labels."""
    present, key = _children(target, plural.path), plural.singular.key
    return plural.may_be_labels and (key in present or f"{key}_0" not in present)


def _numbered(file: TextFile, older: _OlderPlural, numbers: Numbers, keeps_keys: bool) -> Iterator[Edit]:
    """The first form takes the place of one entry, and the others that of the other. A lone form takes the plural's."""
    _, singular, plural = older
    assert singular.slot and plural.slot
    space = _INDENTATION.search(file.text, max(0, plural.start - 200), plural.start)
    forms = []
    for form, own in enumerate(numbers):
        suits_others = older.may_be_labels or _ARGUMENT.search(singular.slot.content)
        is_singular = own == (1,) or (1 in own and 2 not in own and suits_others)
        slot = singular.slot if is_singular else plural.slot
        forms.append(f"{json.dumps(f'{singular.key}_{form}', ensure_ascii=False)}: {file.text[slot.start : slot.end]}")
    first, second = sorted((singular, plural), key=lambda node: node.start)
    joint = f",{space.group() if space else ''}"
    if keeps_keys:
        yield Edit(second.end, second.end, joint + joint.join(forms))
    elif len(forms) > 1:
        yield Edit(first.start, first.end, forms[0])
        yield Edit(second.start, second.end, joint.join(forms[1:]))
    else:
        rest = re.compile(r"\s*,\s*").match(file.text, first.end)
        yield Edit(first.start, rest.end() if rest else first.end, "")
        yield Edit(second.start, second.end, forms[0])
