"""Bringing a source's new and changed units into the XLIFF file that was translated from it earlier."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from xml.sax.saxutils import escape

from mtrain_markup.errors import InputError
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.xliff.units import xliff_unit
from mtrain_markup.formats.xml.cdata import as_escaped
from mtrain_markup.formats.xml.editing import Editor, element
from mtrain_markup.formats.xml.reading import UnitTree, XmlElement
from mtrain_markup.formats.xml.units import TOOL
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.segment import attributes, element_name
from mtrain_markup.markup.xml_tags import with_attributes

_UNITS, _CONTAINERS = ("trans-unit", "unit"), ("file", "body", "group")
_SKELETONS = ("skl", "skeleton", "reference", "tag-defs")
_TAG = re.compile(r"""(<(?:[^"'>]|"[^"]*"|'[^']*')*>)""")
_ANNOTATION = re.compile(r"</?(?:[\w.-]+:)?(?:mrk|sm|em)\b[^>]*>")
_EMPTY_PAIR = re.compile(r"<([\w.:-]+)((?:\s[^<>]*)?)(?<!/)></\1>")
_REMEDY = "Give -o another name, and reuse this file with --memory; or add --overwrite."


def with_new_units(existing: UnitTree, source: UnitTree, options: OpenOptions) -> bytes:
    """The existing file, in which each unit of the source stands with its present text. No translation is lost.

    A unit is known by its file, groups and id. A translation follows its source to another id, and one whose source
    has changed stays as a note. Units that the source has no more stay, unless they are to be dropped.
    """
    return _Update(existing, source, options).render()


class _Update:
    def __init__(self, existing: UnitTree, source: UnitTree, options: OpenOptions) -> None:
        self._names = existing.reader.name, source.reader.name
        self._editor = Editor(existing.reader)
        old, new = existing.units, source.units
        self._old_root, self._new_root = existing.root, source.root
        self._counterparts = dict(counterparts(source.root, existing.root))
        self._kept = {unit for unit in new if self._is_unchanged(unit)}
        staying = {self._counterparts[unit] for unit in self._kept}
        spare: defaultdict[Hashable, deque[XmlElement]] = defaultdict(deque)
        for unit in old:
            if unit not in staying and _has_translation(unit):
                spare[_source_of(unit)].append(unit)
        self._due = [unit for unit in new if unit not in self._kept]
        self._moved = {unit: same.popleft() for unit in self._due if spare and (same := spare.get(_source_of(unit)))}
        self._reused = set(self._moved.values())
        self._dropped = {unit for unit in old if unit.attributes.get("id") in options.dropped}
        if self._due:
            self._refuse_strangers(has_units=bool(old) and not options.is_recorded)

    def _is_unchanged(self, unit: XmlElement) -> bool:
        """Where the existing unit has no translation, the source's own translation or its lock is a change too."""
        old = self._counterparts.get(unit)
        if not old or _source_of(old) != _source_of(unit):
            return False
        return _has_translation(old) or (not _has_translation(unit) and _is_open(old) == _is_open(unit))

    def _refuse_strangers(self, has_units: bool) -> None:
        existing, source = self._names
        old, new = self._old_root, self._new_root
        if (old.name, old.namespace) != (new.name, new.namespace):
            raise InputError(f"{existing} is in another version of XLIFF than {source}. {_REMEDY}")
        is_same_document = not _keyed(old).keys().isdisjoint(_keyed(new))
        has_same_ids = is_same_document and any(unit in self._counterparts for unit in self._due)
        if has_units and not (self._kept or self._moved or has_same_ids):
            raise InputError(f"{existing} has no unit in common with {source}. {_REMEDY}")
        for file in new.find_all("file"):
            if file in self._counterparts and _skeleton(file) != _skeleton(self._counterparts[file]):
                raise InputError(
                    f"{existing} holds the skeleton of another version of the document than {source}, "
                    f"so new units would not fit into it. {_REMEDY}"
                )

    def render(self) -> bytes:
        if self._due:
            self._merge(self._new_root, self._old_root)
        for unit in (self._reused | self._dropped) - set(self._counterparts.values()):
            self._editor.remove(unit)
        return self._editor.render()

    def _merge(self, new: XmlElement, old: XmlElement) -> None:
        previous, first = None, next(iter(_parts(old)), None)
        if lacking := {key: value for key, value in new.declarations.items() if key[6:] and key not in old.attributes}:
            self._editor.set_attributes(old, lacking)
        for part in _parts(new):
            if counterpart := self._counterparts.get(part):
                previous = counterpart
                if part.local_name in _CONTAINERS:
                    self._merge(part, counterpart)
                elif part not in self._kept:
                    self._editor.replace(counterpart, self._written(part))
            elif previous:
                self._editor.insert_after(previous, previous.indentation + self._written(part))
            elif first:
                self._editor.insert_line_before(first, self._written(part))
            else:
                self._editor.append(old, self._written(part))

    def _written(self, part: XmlElement) -> str:
        """A unit or a container of the source, with the translations that the existing file has for it."""
        text = part.reader.text
        if part.local_name in _CONTAINERS:
            pieces, done = [], part.start
            for child in _parts(part):
                pieces += [text(done, child.start), self._written(child)]
                done = child.end
            return "".join(pieces) + text(done, part.end)
        if origin := self._moved.get(part):
            names = {key: part.attributes.get(key) for key in ("id", "resname", "name")}
            markup = with_attributes(origin.start_tag, names) + origin.reader.text(origin.content_start, origin.end)
            base, start = origin, origin.end - len(markup.encode())
        else:
            base, start, markup = part, part.start, text(part.start, part.end)
        old = self._counterparts.get(part)
        if not old or old in self._reused:
            return markup
        at, notes = _notes_for(base, old)
        data = markup.encode()
        return data[: at - start].decode() + notes + data[at - start :].decode()


def _parts(node: XmlElement) -> list[XmlElement]:
    return node.find_all(*_CONTAINERS, *_UNITS)


def _keyed(node: XmlElement) -> dict[Hashable, XmlElement]:
    """Parts with the same name, or without any, are numbered."""
    counts, keyed = Counter[Hashable](), dict[Hashable, XmlElement]()
    for part in _parts(node):
        said = part.attributes
        name = part.local_name, said.get("id") or said.get("original") or said.get("resname")
        counts[name] += 1
        keyed[name, counts[name]] = part
    return keyed


def counterparts(new: XmlElement, old: XmlElement) -> Iterator[tuple[XmlElement, XmlElement]]:
    """The files, groups and units below two elements that have the same names."""
    present, wanted = _keyed(old), _keyed(new)
    if len(new.find_all("file")) == len(old.find_all("file")) == 1:  # the document may have been renamed
        present = dict(zip(wanted, present.values(), strict=False))
    for key, part in wanted.items():
        if counterpart := present.get(key):
            yield part, counterpart
            yield from counterparts(part, counterpart)


def _has_translation(unit: XmlElement) -> bool:
    return any(entry.is_translated and not entry.is_ignorable for entry in xliff_unit(unit).entries)


def _is_open(unit: XmlElement) -> bool:
    return any(entry.is_open for entry in xliff_unit(unit).entries)


def _source_of(unit: XmlElement) -> Hashable:
    """What a unit's source means, however a tool has segmented, annotated or spelled it on saving."""
    holders = [unit, *unit.find_all("segment", "ignorable")]
    content = "".join(source.content for holder in holders for source in holder.find_all("source"))
    data = (_canonical(each.content) for original in unit.find_all("originalData") for each in original.children)
    return _canonical(content), frozenset(data)


def _canonical(content: str) -> tuple[Hashable, ...]:
    content = _EMPTY_PAIR.sub(r"<\1\2/>", _ANNOTATION.sub("", as_escaped(content)[0]))
    pieces = _TAG.split(content)
    return tuple(
        _canonical_tag(piece) if index % 2 else " ".join(decode(piece).split()) for index, piece in enumerate(pieces)
    )


def _canonical_tag(markup: str) -> Hashable:
    said = {(key, decode(value)) for key, value in attributes(markup).items() if not key.startswith("xmlns")}
    return element_name(markup), markup.startswith("</"), frozenset(said)


def _skeleton(file: XmlElement) -> list[Hashable]:
    holders = [file, *file.find_all("header")]
    parts = (each for holder in holders for each in holder.children if each.local_name in _SKELETONS)
    return [_canonical(each.content) for each in parts]


def _notes_of(unit: XmlElement) -> list[XmlElement]:
    return [note for holder in (unit, *unit.find_all("notes")) for note in holder.find_all("note")]


def _notes_for(unit: XmlElement, old: XmlElement) -> tuple[int, str]:
    """The position in a unit for notes, and those that keep the translation and notes of the unit that it replaces."""
    texts = [
        escape(f"The source was “{_words(entry.source)}”, and its translation “{_words(entry.target)}”.")
        for entry in xliff_unit(old).entries
        if entry.is_translated and not entry.is_ignorable
    ]
    author, own = f"{TOOL}-history", {note.content for note in _notes_of(unit)}
    texts += (
        each.content for each in _notes_of(old) if each.content not in own and TOOL not in each.attributes.values()
    )
    if unit.local_name == "trans-unit":
        last = unit.find_all("source", "seg-source", "target")[-1]
        return last.end, "".join(last.indentation + element(f"{unit.prefix}note", {"from": author}, t) for t in texts)
    notes = "".join(element(f"{unit.prefix}note", {"category": author}, text) for text in texts)
    if (present := unit.find("notes")) and present.children:
        return present.content_end, notes
    following = unit.find_all("originalData", "segment", "ignorable")
    at = following[0].start if following else unit.content_end
    return at, notes and element(f"{unit.prefix}notes", {}, notes)


def _words(content: str) -> str:
    return decode(_TAG.sub("", as_escaped(content)[0]))
