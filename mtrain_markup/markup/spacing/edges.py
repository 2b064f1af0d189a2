"""The white space at the two ends of a sentence."""

import re
from collections.abc import Iterator

from mtrain_markup.markup.assembling import joined
from mtrain_markup.markup.editing import Cursor
from mtrain_markup.markup.entities import REFERENCE, decode
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.spacing.changes import SpaceChange
from mtrain_markup.markup.target import Target

_CHARACTER = re.compile(rf"{REFERENCE.pattern}|.", re.DOTALL)


def with_source_edges(target: Target, source: Segment) -> Target:
    """Programs join strings, so the white space at a sentence's ends is the source's."""
    (lead, trail), (has_lead, has_trail) = _edges(source.text), _edges(target.segment.text)
    before = lead.removesuffix(has_lead) if lead.endswith(has_lead) else ""
    after = trail.removeprefix(has_trail) if trail.startswith(has_trail) else ""
    return joined([Target.plain(before), target, Target.plain(after)]) if before or after else target


def at_edges(segment: Segment, old: Segment, new: Segment) -> Iterator[SpaceChange]:
    """A translation of the old source gets the new source's white space at each end where the two differ."""
    (old_start, old_end), (new_start, new_end), (start, end) = map(_outside_tags, (old, new, segment))
    if old_start != new_start:
        yield SpaceChange(Cursor(0, 0), len(start), new_start)
    if old_end != new_end:
        yield SpaceChange(Cursor(len(segment.text) - len(end), len(segment.tags)), len(end), new_end)


def _outside_tags(segment: Segment) -> tuple[str, str]:
    """The white space before the first word or tag, and after the last one."""
    text, tags = segment.text, segment.tags
    if not tags:
        return _edges(text)
    return _edges(text[: tags[0].offset] + ".")[0], _edges("." + text[tags[-1].offset :])[1]


def _edges(text: str) -> tuple[str, str]:
    """The white space at both ends, which may be spelled as &nbsp;."""
    if not (text[:1].isspace() or text[-1:].isspace() or text.startswith("&") or text.endswith(";")):
        return "", ""
    units = _CHARACTER.findall(text)
    solid = [index for index, unit in enumerate(units) if decode(unit).strip()]
    return ("".join(units[: solid[0]]), "".join(units[solid[-1] + 1 :])) if solid else (text, "")
