"""XLIFF 2.0 to 2.2."""

from functools import cached_property
from typing import NamedTuple

from mtrain_markup.formats.xliff.lengths import max_lengths2
from mtrain_markup.formats.xliff.matches import MATCHES, exact_match2
from mtrain_markup.formats.xliff.near_matches import offers
from mtrain_markup.formats.xliff.notes import notes_of
from mtrain_markup.formats.xliff.plurals import is_plural_form, is_special_case
from mtrain_markup.formats.xliff.vendors import is_rejected
from mtrain_markup.formats.xml.content import has_text, protected_by, read_content
from mtrain_markup.formats.xml.editing import Editor, element
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.formats.xml.units import TOOL, Changes, XmlEntry, XmlUnit, is_locked, new_notes, outdated_notes
from mtrain_markup.markup.context import Notes
from mtrain_markup.markup.protection import COPIED_ELEMENT
from mtrain_markup.markup.segment import attributes
from mtrain_markup.markup.syntaxes import xml
from mtrain_markup.markup.xml_tags import with_attributes

_UNIT_ANNOTATION = f"{TOOL}-unit"


class _UnitPart(NamedTuple):
    """A <segment> or an <ignorable>."""

    node: XmlElement
    source: XmlElement
    target: XmlElement | None


class Xliff2Unit(XmlUnit):
    """A <unit>. Its ignorables are entries that are not to be translated."""

    ids_bind = True

    def __init__(self, node: XmlElement) -> None:
        self.node = node
        self.source_language, self.target_language = node.inherited("srcLang"), node.inherited("trgLang")
        parts = [
            _UnitPart(child, source, child.find("target"))
            for child in node.find_all("segment", "ignorable")
            if (source := child.find("source"))
        ]
        is_segmented = len(node.find_all("segment")) > 1
        annotations = {_UNIT_ANNOTATION: "no"} if node.inherited("translate") == "no" else {}
        self._parts: dict[XmlEntry, _UnitPart] = {}
        number = 0
        for part in parts:
            is_segment = part.node.local_name == "segment"
            number += is_segment
            frame = _frame(part.source.content, annotations)
            state = part.node.attributes.get("state")
            entry = XmlEntry(
                node.attributes.get("id", "without id"),
                part.node.attributes.get("id", str(number)) if is_segmented else None,
                part.node.line,
                part.source.content,
                part.target.content if part.target else "",
                is_translatable=is_segment and not _is_excluded(part.source.content, frame),
                is_ignorable=not is_segment,
                is_locked=is_locked(part.node) or part.node.attributes.get("subState", "").endswith(":locked"),
                awaits_translation=state == "initial",
                accepts_copy=state is not None or self.is_in_one_language,
                preserves_space=part.source.inherited("xml:space") == "preserve",
                frame=frame,
                match=exact_match2(node, part.source),
                is_draft=state == "translated" and part.node.attributes.get("subState", "").startswith(f"{TOOL}:"),
                is_rejected=is_rejected(node, part.node, part.target),
                max_lengths=max_lengths2(node),
                is_plural_form=is_plural_form(node) or is_special_case(part.node),
            )
            self._parts[entry] = part
        self.entries = list(self._parts)

    @cached_property
    def notes(self) -> Notes:
        return notes_of(self.node, self.target_language)

    def write(self, editor: Editor, changes: Changes, target_language: str | None) -> None:
        language = self.target_language or target_language
        if not self.target_language:
            editor.set_attributes(list(self.node.lineage())[-1], {"trgLang": language})
        orders = self._free_orders()
        is_machine = any(change.is_machine for change in changes.values())
        for entry, (node, source, target) in self._parts.items():
            change = changes.get(entry)
            # A code may open in a translated segment and close in a part that is not translated.
            is_copied = is_machine and not target and not entry.is_translatable and bool(source.children)
            if change and target:
                editor.set_attributes(target, source.declarations)
                editor.set_content(target, change.target)
            elif change or is_copied:
                details = {
                    "xml:lang": language if source.inherited("xml:lang") else None,
                    "xml:space": source.attributes.get("xml:space"),
                    "order": orders.get(entry),
                }
                content = change.target if change else entry.source
                markup = element(f"{source.prefix}target", source.declarations | details, content)
                editor.insert_after(source, source.indentation + markup)
            if change and change.needs_review:
                match = "match" if change.score == 100 else "adapted-match"
                reason = match if change.is_match else "mt" if change.is_machine else "check-tags"
                editor.set_attributes(node, {"state": "translated", "subState": f"{TOOL}:{reason}"})
            elif change and change.is_approved and node.attributes.get("state") not in ("reviewed", "final"):
                editor.set_attributes(node, {"state": "translated", "subState": None})
        self._offer_matches(editor, changes)
        self._write_notes(editor, changes)

    def _offer_matches(self, editor: Editor, changes: Changes) -> None:
        """Writes the near matches, in place of those that an earlier run wrote."""
        present = self.node.find("matches", MATCHES)
        prefix, own = present.prefix if present else "mtc:", self.node.prefix
        added, replaced = "", set()
        for number, (entry, part) in enumerate(self._parts.items(), 1):
            if entry not in changes or not changes[entry].is_machine:
                continue
            name = part.node.attributes.get("id", f"{TOOL}-{number}")
            replaced.add(f"#{name}")
            for source, target, score in offers(changes[entry].near_matches, entry.source):
                editor.set_attributes(part.node, {} if "id" in part.node.attributes else {"id": name})
                details = {"ref": f"#{name}", "type": "tm", "similarity": str(score), "origin": TOOL}
                content = element(f"{own}source", {}, source) + element(f"{own}target", {}, target)
                added += element(f"{prefix}match", part.source.declarations | details, content)
        if present:
            ours = [each for each in present.children if each.attributes.get("origin") == TOOL]
            _renew(editor, present, [each for each in ours if each.attributes.get("ref") in replaced], added)
        elif added:
            markup = element("mtc:matches", {"xmlns:mtc": MATCHES}, added)
            editor.prepend(self.node, self.node.children[0].indentation + markup)

    def _free_orders(self) -> dict[XmlEntry, str]:
        """An `order` for each missing target whose own position another target has taken."""
        positions = {entry: str(position) for position, entry in enumerate(self._parts, 1)}
        taken = {
            part.target.attributes.get("order", positions[entry]) for entry, part in self._parts.items() if part.target
        }
        displaced = [entry for entry, part in self._parts.items() if not part.target and positions[entry] in taken]
        free = [
            positions[entry] for entry, part in self._parts.items() if part.target and positions[entry] not in taken
        ]
        return dict(zip(displaced, free, strict=False))

    def _write_notes(self, editor: Editor, changes: Changes) -> None:
        prefix, notes = self.node.prefix, self.node.find("notes")
        details = {"category": TOOL, "appliesTo": "target"}
        added = "".join(element(f"{prefix}note", details, note) for note in new_notes(changes))
        if notes:
            _renew(editor, notes, outdated_notes(notes.children, changes), added)
        elif added:
            following = self.node.find_all("originalData", "segment", "ignorable")[0]
            editor.insert_before(following, element(f"{prefix}notes", {}, added) + following.indentation)


def _renew(editor: Editor, parent: XmlElement, outdated: list[XmlElement], added: str) -> None:
    if outdated and outdated == parent.children and not added:
        editor.remove(parent)  # it may not be empty
        return
    for child in outdated:
        editor.remove(child)
    if added:
        editor.append(parent, added)


def _frame(content: str, annotations: dict[str, str]) -> tuple[str, str]:
    """Markers that complete the translate annotations around a part. Updates those that are open, by id."""
    opening = "".join(with_attributes("<sm/>", {"id": name, "translate": value}) for name, value in annotations.items())
    for tag in xml.read(content).tags if annotations or "translate" in content else ():
        name, found = tag.name.rpartition(":")[2], attributes(tag.markup)
        if name == "sm" and "translate" in found:
            annotations[found.get("id", "")] = found["translate"]
        elif name == "em":
            annotations.pop(found.get("startRef", ""), None)
    return opening, "".join(with_attributes("<em/>", {"startRef": name}) for name in reversed(annotations))


def _is_excluded(content: str, frame: tuple[str, str]) -> bool:
    """Whether translate="no" reaches into a segment from outside, and nothing in it says otherwise."""
    if 'translate="no"' not in frame[0]:
        return False
    segment = protected_by(frame, read_content(content))
    text = segment.text
    for span in reversed(segment.spans):
        if span.name == COPIED_ELEMENT:
            text = text[: span.start] + text[span.end :]
    return not has_text(text)
