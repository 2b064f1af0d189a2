"""Keeping a translation's aliases on the values that the source's stand for."""

import logging
from collections.abc import Iterator, Mapping
from itertools import count

from mtrain_markup.formats.text_file import Edit, TextFile
from mtrain_markup.formats.yaml.tree import YamlValue

logger = logging.getLogger(__name__)

KeyPath = tuple[str, ...]


def referents_in(document: YamlValue) -> dict[YamlValue, KeyPath]:
    """Each alias that has an anchor, with the keys of the value that it stands for."""
    anchors, found = {document.anchor: KeyPath()}, {}
    for path, value in _with_paths(document):
        if value.kind == "alias" and value.text in anchors:
            found[value] = anchors[value.text]
        anchors[value.anchor] = path
    return found


def anchor_edits(file: TextFile, document: YamlValue, original: YamlValue) -> Iterator[Edit]:
    """An anchor may be missing here, or have been renamed or moved in the source.

    An alias that is the source's follows the source's anchor. A translator's own keeps its value.
    """
    meant, present = referents_in(original), referents_in(document)
    by_place = {(path, value.text): meant[value] for path, value in _with_paths(original) if value in meant}
    by_name = {value.anchor: path for path, value in _with_paths(original) if value.anchor}
    seen, holders, is_right = {KeyPath(): document}, dict[YamlValue, YamlValue](), True
    for path, value in _with_paths(document):
        if value.kind == "alias":
            places = by_place.get((path, value.text)), present.get(value), by_name.get(value.text)
            place = next((each for each in places if each in seen and _takes_anchor(seen[each])), None)
            if place is None:
                logger.warning("%s lacks the value for *%s, so %s is empty.", file.name, value.text, ".".join(path))
                yield Edit(value.content_start, value.end, "{}" if path[-1] == "<<" else "null")
            else:
                holders[value], is_right = seen[place], is_right and place == present.get(value)
        seen[path] = value
    if not is_right:
        copies = {seen[path] for path, name in by_place if path in seen and seen[path].text == name}
        yield from _named_anew(file, dict(sorted(holders.items(), key=lambda pair: pair[0] not in copies)), seen)


def _named_anew(
    file: TextFile, holders: Mapping[YamlValue, YamlValue], values: Mapping[KeyPath, YamlValue]
) -> Iterator[Edit]:
    """Gives each of the aliases' `holders` an anchor of its own. An earlier alias keeps its name."""
    names: dict[YamlValue, str] = {}
    for alias, holder in holders.items():
        choices = (alias.text + f"_{number}" * (number > 1) for number in count(1))
        name = names[holder] = names.get(holder) or next(each for each in choices if each not in names.values())
        if name != alias.text:
            yield Edit(alias.content_start, alias.end, f"*{name}")
    taken = set(names.values())
    for value in values.values():
        if value.anchor != (anchor := names.get(value, None if value.anchor in taken else value.anchor)):
            yield _with_anchor(file, value, anchor)


def _takes_anchor(value: YamlValue) -> bool:
    return value.kind != "alias" and bool(value.anchor or value.key or value.kind == "scalar" or value.is_flow)


def _with_anchor(file: TextFile, value: YamlValue, name: str | None) -> Edit:
    if value.anchor:
        at = file.text.index(f"&{value.anchor}", value.key.end if value.key else value.start)
        start = at - (not name and file.text[at - 1] == " ")
        return Edit(start, at + 1 + len(value.anchor), f"&{name}" if name else "")
    if not value.key:
        return Edit(value.content_start, value.content_start, f"&{name} ")
    at = file.text.index(":", value.key.end) + 1
    return Edit(at, at, f" &{name} ".rstrip(" " * file.text[at].isspace()))


def _with_paths(value: YamlValue, path: KeyPath = ()) -> Iterator[tuple[KeyPath, YamlValue]]:
    """Each value below this one with its keys. A language at the top is left out of them."""
    for number, member in enumerate(value.members):
        key = member.key.text if member.key else str(number)
        own = (*path, "" if not path and len(value.members) == 1 else key)
        yield own, member
        yield from _with_paths(member, own)
