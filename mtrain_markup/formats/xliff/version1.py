"""XLIFF 1.0 to 1.2."""

from collections.abc import Mapping
from functools import cached_property

from mtrain_markup.formats.xliff import vendors
from mtrain_markup.formats.xliff.lengths import max_lengths1
from mtrain_markup.formats.xliff.matches import exact_match1
from mtrain_markup.formats.xliff.near_matches import offers
from mtrain_markup.formats.xliff.notes import notes_of
from mtrain_markup.formats.xliff.plurals import is_plural_form
from mtrain_markup.formats.xml.content import has_text, is_copy
from mtrain_markup.formats.xml.editing import Editor, element
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.formats.xml.units import TOOL, Changes, XmlEntry, XmlUnit, is_locked, new_notes, outdated_notes
from mtrain_markup.markup.context import Notes
from mtrain_markup.markup.syntaxes import phrase

_MACHINE, _MATCH, _ADAPTED = "mt-suggestion", "exact-match", "fuzzy-match"


class Xliff1Unit(XmlUnit):
    """A <trans-unit>. A translation that ignores <seg-source> is one entry, unless it is to be `replaced`."""

    def __init__(self, node: XmlElement, source: XmlElement, *, replaced: bool = False) -> None:
        self.node, self._source = node, source
        self._segmented, self._target = node.find("seg-source"), node.find("target")
        target = self._target
        self.source_language = node.inherited("source-language")
        self.target_language = node.inherited("target-language") or (
            target.attributes.get("xml:lang") if target else None
        )
        self._definitions = vendors.sdl_segments(node)
        source_markers = _segment_markers(self._segmented)
        self._target_markers = _by_mid(_segment_markers(target))
        self.syntaxes = (phrase.NAME,) if node.prefix_of(vendors.PHRASE) else ()
        whole = self._entry(None, source, target, list(self._definitions.values()))
        if not self._target_markers and whole.is_translated and not (replaced and whole.is_open):
            source_markers = []
        self._markers: dict[XmlEntry, tuple[str, XmlElement]] = {}
        for mid, marker in _by_mid(source_markers).items():
            definitions = [self._definitions[mid]] if mid in self._definitions else []
            name = mid if len(source_markers) > 1 else None
            self._markers[self._entry(name, marker, self._target_markers.get(mid), definitions)] = mid, marker
        self.entries = list(self._markers) or [whole]

    def _entry(
        self, segment: str | None, source: XmlElement, target: XmlElement | None, definitions: list[XmlElement]
    ) -> XmlEntry:
        marks = self._target.attributes if self._target else {}
        is_protected = any(node.attributes.get("mtype") == "protected" for node in source.lineage())
        is_confirmed = self.node.attributes.get("approved") == "yes" or vendors.is_confirmed(self.node)
        is_confirmed = is_confirmed or any(map(vendors.is_sdl_confirmed, definitions))
        is_due = marks.get("state") in ("new", "needs-translation") or vendors.is_not_started(self.node)
        # The state is the whole unit's, and does not say which of several segments it means.
        is_stale = is_due and not is_confirmed and not (segment and self._is_partly_translated)
        if definitions:
            was_translated = any(map(vendors.is_sdl_pretranslated, definitions))
        else:
            was_translated = marks.get("state-qualifier") in (_MACHINE, _MATCH, _ADAPTED)
        is_done = marks.get("state") in ("translated", "final", "signed-off")
        is_draft = vendors.awaits_review(self.node, definitions)
        if is_draft is None:
            is_draft = marks.get("state", "").startswith("needs-") and not is_confirmed
        return XmlEntry(
            self.node.attributes.get("id", "without id"),
            segment,
            self.node.line,
            source.content,
            target.content if target else "",
            is_translatable=self.node.inherited("translate") != "no" and not is_protected,
            is_equivalent=marks.get("equiv-trans") != "no",
            is_locked=any(map(is_locked, [self._target or self.node, *definitions])),
            awaits_translation=is_stale,
            accepts_copy=is_confirmed or is_done or was_translated or self.is_in_one_language,
            preserves_space=source.inherited("xml:space") == "preserve" or bool(self._definitions),
            match=exact_match1(self.node, source, self.target_language, is_whole=segment is None),
            is_draft=is_draft,
            is_rejected=vendors.is_rejected(self.node, self._target, *definitions),
            is_plural_form=is_plural_form(self.node),
            max_lengths=max_lengths1(self.node),
        )

    @cached_property
    def _is_partly_translated(self) -> bool:
        """Whether a segment's target is missing, empty or a copy, which would explain a state that asks for work."""
        for mid, marker in _by_mid(_segment_markers(self._segmented)).items():
            target = self._target_markers.get(mid)
            if not target or not has_text(target.content) or is_copy(marker.content, target.content):
                return True
        return False

    @cached_property
    def notes(self) -> Notes:
        return notes_of(self.node, self.target_language)

    def write(self, editor: Editor, changes: Changes, target_language: str | None) -> None:
        language = self.target_language or target_language
        file = next((node for node in self.node.lineage() if node.local_name == "file"), None)
        is_machine = any(change.is_machine for change in changes.values())
        if file and is_machine and not file.attributes.get("target-language"):
            editor.set_attributes(file, {"target-language": language})
        marks = self._mark(editor, changes, is_machine)
        original = self._segmented if self._markers and self._segmented else self._source
        content = self._content(editor, changes)
        last = self._target or self._segmented or self._source
        if self._target:
            editor.set_attributes(self._target, original.declarations | marks)
            if content is not None:
                editor.set_content(self._target, content)
        else:
            copied = {"xml:lang": language if "xml:lang" in self._source.attributes else None}
            copied["xml:space"] = self._source.attributes.get("xml:space")
            target = element(f"{original.prefix}target", original.declarations | copied | marks, content or "")
            editor.insert_after(last, last.indentation + target)
        for outdated in outdated_notes(self.node.find_all("note"), changes):
            editor.remove(outdated)
        for note in () if self.takes_sdl_comments else new_notes(changes):
            editor.insert_after(last, last.indentation + element(f"{self.node.prefix}note", {"from": TOOL}, note))
        self._offer_matches(editor, changes, last, language)

    def _offer_matches(self, editor: Editor, changes: Changes, last: XmlElement, language: str | None) -> None:
        """Writes the near matches, in place of those that an earlier run wrote."""
        prefix, is_phrase = self.node.prefix, bool(self.node.prefix_of(vendors.PHRASE))
        last = (self.node.find_all("alt-trans") or [last])[-1]
        for entry, change in changes.items():
            mid = self._markers[entry][0] if self._markers and self.node.inherited("version") == "1.2" else None
            for earlier in self.node.find_all("alt-trans") if change.is_machine else ():
                is_due = mid or entry is next(iter(changes))
                if is_due and (earlier.attributes.get("origin"), earlier.attributes.get("mid")) == (TOOL, mid):
                    editor.remove(earlier)
            for source, target, score in offers(change.near_matches, entry.source):
                details = {"mid": mid, "match-quality": str(score / 100 if is_phrase else score), "origin": TOOL}
                content = element(f"{prefix}source", {}, source) + element(
                    f"{prefix}target", {"xml:lang": language}, target
                )
                markup = element(f"{prefix}alt-trans", self._source.declarations | details, content)
                editor.insert_after(last, last.indentation + markup)

    @property
    def takes_sdl_comments(self) -> bool:
        return bool(self._definitions and self.node.prefix_of(vendors.SDL))

    def _mark(self, editor: Editor, changes: Changes, is_machine: bool) -> dict[str, str | None]:
        """Send the unit back for review if need be, and return the attributes that say so on its target."""
        for entry, change in changes.items():
            for mid in [self._markers[entry][0]] if self._markers else self._definitions:
                if mid in self._definitions:
                    vendors.mark_sdl_segment(editor, self._definitions[mid], change)
        if all(change.is_approved for change in changes.values()):
            vendors.confirm_unit(editor, self.node)
            state = self._target.attributes.get("state", "") if self._target else ""
            done = None if self.node.inherited("version") == "1.0" else "translated"
            return {"state": state if state in ("final", "signed-off") else done, "state-qualifier": None}
        if not any(change.needs_review for change in changes.values()):
            return {}
        score = min(change.score or 0 for change in changes.values())  # a unit is as good as its worst segment
        vendors.mark_memoq_unit(editor, self.node, is_machine, score)
        vendors.mark_phrase_unit(editor, self.node, is_machine, score)
        if self.node.attributes.get("approved") == "yes":
            editor.set_attributes(self.node, {"approved": "no"})
        if self.node.inherited("version") == "1.0":
            return {"state": "needs-review"}
        if is_machine:
            qualifier = _MATCH if score == 100 else _ADAPTED if score else _MACHINE
            return {"state": "needs-review-translation", "state-qualifier": qualifier}
        return {"state": "needs-review-translation"}

    def _content(self, editor: Editor, changes: Changes) -> str | None:
        """The whole new target; or None, having changed the markers of the present one."""
        if not self._markers:
            return changes[self.entries[0]].target
        texts = {self._markers[entry][0]: change.target for entry, change in changes.items()}
        if any(change.is_machine for change in changes.values()):
            # The unit's new state would make the stale or copied target of a failed segment pass for a translation.
            due = (each for each in self.entries if each.is_open and has_text(each.target) and not each.is_translated)
            texts = {self._markers[entry][0]: "" for entry in due} | texts
        if not self._target_markers or (texts.keys() - self._target_markers.keys() and self._target_is_outline()):
            return self._rebuilt(texts)
        previous = None
        for mid, marker in self._markers.values():
            if present := self._target_markers.get(mid):
                previous = present
                if mid in texts:
                    editor.set_content(present, texts[mid])
            elif mid in texts and previous:
                editor.insert_after(previous, " " + _refilled(marker, texts[mid]))
            elif mid in texts:
                editor.insert_before(next(iter(self._target_markers.values())), _refilled(marker, texts[mid]) + " ")
        return None

    def _target_is_outline(self) -> bool:
        """Whether the target holds only some of the source's segments, in their order, and nothing of its own."""
        assert self._target and self._segmented
        own = _spliced(self._target, dict.fromkeys(self._target_markers.values(), ""))
        around = iter(_spliced(self._segmented, {marker: "" for _, marker in self._markers.values()}))
        in_order = [mid for mid, _ in self._markers.values() if mid in self._target_markers]
        is_excerpt = all(character in around for character in "".join(own.split()))
        return in_order == list(self._target_markers) and is_excerpt

    def _rebuilt(self, texts: Mapping[str, str]) -> str:
        """<seg-source> with each segment's translation in its place, so that what lies between them stays."""
        assert self._segmented
        replacements = {}
        for entry, (mid, marker) in self._markers.items():
            is_copied = not (entry.is_open and has_text(entry.source))
            text = texts.get(mid, entry.target or (entry.source if is_copied else ""))
            replacements[marker] = _refilled(self._target_markers.get(mid, marker), text)
        return _spliced(self._segmented, replacements)


def _segment_markers(parent: XmlElement | None) -> list[XmlElement]:
    """The outermost <mrk mtype="seg">, which may lie inside <g> and other markers."""
    found, pending = [], parent.children[::-1] if parent else []
    while pending:
        node = pending.pop()
        if node.local_name == "mrk" and node.attributes.get("mtype") == "seg":
            found.append(node)
        elif node.local_name in ("g", "mrk"):
            pending += node.children[::-1]
    return found


def _by_mid(markers: list[XmlElement]) -> dict[str, XmlElement]:
    """Markers without a mid of their own are numbered."""
    mids = [marker.attributes.get("mid", "") for marker in markers]
    if "" in mids or len(set(mids)) < len(mids):
        mids = [str(number) for number in range(1, len(markers) + 1)]
    return dict(zip(mids, markers, strict=True))


def _refilled(marker: XmlElement, content: str) -> str:
    tag = f"{marker.start_tag[:-2].rstrip()}>" if marker.is_empty_tag else marker.start_tag
    return f"{tag}{content}</{marker.name}>"


def _spliced(parent: XmlElement, replacements: Mapping[XmlElement, str]) -> str:
    """The parent's content, with some of its descendants, given in order, replaced."""
    pieces, done = [], parent.content_start
    for node, replacement in replacements.items():
        pieces += [parent.reader.text(done, node.start), replacement]
        done = node.end
    return "".join(pieces) + parent.reader.text(done, parent.content_end)
