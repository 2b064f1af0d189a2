"""What Trados Studio, memoQ and Phrase add to XLIFF 1.2. Each goes by its own status, not by the target's state."""

import uuid
from datetime import datetime, timezone

from mtrain_markup.formats.base import Change
from mtrain_markup.formats.xml.editing import Editor, element
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.formats.xml.units import TOOL

SDL = "http://sdl.com/FileTypes/SdlXliff/1.0"
MEMOQ = "MQXliff"
PHRASE = "http://www.memsource.com/mxlf/2.0"

_SDL_CONFIRMED = ("Translated", "ApprovedTranslation", "ApprovedSignOff")
_STATUSES = ("state", "state-qualifier", "subState", "subType", "conf", "status")
_MEMOQ_CONFIRMED = ("ManuallyConfirmed", "Reviewer1Confirmed", "Proofread")


def _own_attribute(unit: XmlElement, namespace: str, name: str) -> str | None:
    prefix = unit.prefix_of(namespace)
    return unit.attributes.get(prefix + name) if prefix else None


def is_confirmed(unit: XmlElement) -> bool:
    is_in_phrase = _own_attribute(unit, PHRASE, "confirmed") not in (None, "0", "false")  # or else a workflow's step
    return is_in_phrase or _own_attribute(unit, MEMOQ, "status") in _MEMOQ_CONFIRMED


def is_not_started(unit: XmlElement) -> bool:
    return _own_attribute(unit, MEMOQ, "status") == "NotStarted"


def is_sdl_confirmed(segment: XmlElement) -> bool:
    return segment.attributes.get("conf") in _SDL_CONFIRMED


def awaits_review(unit: XmlElement, sdl_segments: list[XmlElement]) -> bool | None:
    """None unless a tool has its own status there."""
    if sdl_segments:
        return any(each.attributes.get("conf", "").startswith("Draft") for each in sdl_segments)
    if _own_attribute(unit, MEMOQ, "status") or _own_attribute(unit, PHRASE, "confirmed"):
        return not is_confirmed(unit)
    return None


def is_rejected(*nodes: XmlElement | None) -> bool:
    """Whether the status of a unit, a segment, a target or a match says so, in XLIFF's words or a tool's own.

    Examples are state-qualifier="rejected-grammar", subState="x:rejected", conf="RejectedSignOff" and
    mq:status="Rejected".
    """
    return any(
        key.rpartition(":")[2] in _STATUSES and "reject" in value.lower()
        for node in nodes
        if node
        for key, value in node.attributes.items()
    )


def is_sdl_pretranslated(segment: XmlElement) -> bool:
    return segment.attributes.get("origin") in ("mt", "nmt", "tm")


def sdl_segments(unit: XmlElement) -> dict[str, XmlElement]:
    """Each <sdl:seg> by the mid of its marker, where the space in a split segment's id is spelled out."""
    return {
        segment.attributes.get("id", "").replace(" ", "_x0020_"): segment
        for definitions in unit.find_all("seg-defs", namespace=SDL)
        for segment in definitions.find_all("seg")
    }


def mark_sdl_segment(editor: Editor, segment: XmlElement, change: Change) -> None:
    if change.needs_review:
        editor.set_attributes(segment, {"conf": "Draft"})
    elif change.is_approved and not is_sdl_confirmed(segment):
        editor.set_attributes(segment, {"conf": "Translated"})
    if change.is_machine:
        origin, percent = ("tm", str(change.score)) if change.is_match else ("mt", None)
        editor.set_attributes(
            segment, {"origin": origin, "origin-system": TOOL, "percent": percent, "text-match": None}
        )


def confirm_unit(editor: Editor, unit: XmlElement) -> None:
    for namespace, name, value in ((MEMOQ, "status", "ManuallyConfirmed"), (PHRASE, "confirmed", "1")):
        if (prefix := unit.prefix_of(namespace)) and not is_confirmed(unit):
            editor.set_attributes(unit, {prefix + name: value})


def mark_memoq_unit(editor: Editor, unit: XmlElement, is_machine: bool, score: int | None) -> None:
    if prefix := unit.prefix_of(MEMOQ):
        status = "PreTranslated" if is_machine else "PartiallyEdited"
        editor.set_attributes(unit, {f"{prefix}status": status, f"{prefix}segmentproofread": None})
        if is_machine:
            editor.set_attributes(unit, {f"{prefix}percent": str(score) if score else None})


def mark_phrase_unit(editor: Editor, unit: XmlElement, is_machine: bool, score: int | None) -> None:
    if prefix := unit.prefix_of(PHRASE):
        editor.set_attributes(unit, {f"{prefix}confirmed": "0"})
        if is_machine:
            origin, share = ("tm", str(score / 100)) if score else ("mt", "0.0")
            scores = {key: share for key in (f"{prefix}score", f"{prefix}gross-score") if key in unit.attributes}
            editor.set_attributes(unit, {f"{prefix}trans-origin": origin, **scores})


def add_sdl_comments(editor: Editor, root: XmlElement, notes: dict[XmlElement, list[str]]) -> None:
    """Studio has comments instead of notes: defined at the top of the document, and referred to by a unit."""
    information = root.find("doc-info", SDL)
    existing = information.find("cmt-defs") if information else None
    defined = {node.attributes.get("id"): node for node in existing.children} if existing else {}
    details = {"severity": "Medium", "user": TOOL, "date": datetime.now(timezone.utc).isoformat(timespec="seconds")}
    definitions = ""
    for unit, texts in notes.items():
        comments = "".join(element("Comment", details | {"version": "1.0"}, text) for text in texts)
        reference = unit.find("cmt", SDL)
        if reference and (earlier := defined.get(reference.attributes.get("id"))) and earlier.children:
            editor.append(earlier.children[0], comments)
            continue
        name = str(uuid.uuid4())
        definitions += element("cmt-def", {"xmlns": SDL, "id": name}, element("Comments", {"xmlns": ""}, comments))
        editor.insert_after(unit.children[-1], f'<{unit.prefix_of(SDL)}cmt id="{name}"/>')
    if not definitions:
        return
    if existing:
        editor.append(existing, definitions)
    elif information:
        editor.append(information, element(f"{information.prefix}cmt-defs", {}, definitions))
    else:
        editor.insert_before(
            root.children[0], element("doc-info", {"xmlns": SDL}, element("cmt-defs", {}, definitions))
        )
