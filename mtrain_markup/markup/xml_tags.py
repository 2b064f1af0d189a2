"""Reading the name of an XML tag, and changing its attributes."""

import re
from collections.abc import Mapping

from mtrain_markup.markup.segment import Tag

Attributes = Mapping[str, str | None]  # None stands for an attribute that must be absent

_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


def local_name(tag: Tag) -> str:
    return tag.name.rpartition(":")[2]


def with_attributes(start_tag: str, attributes: Attributes) -> str:
    remaining = dict(attributes)

    def replace(match: re.Match[str]) -> str:
        key = match.group(1)
        return written_attributes({key: remaining.pop(key)}) if key in remaining else match.group()

    tag = _ATTRIBUTE.sub(replace, start_tag)
    end = len(tag.removesuffix(">").removesuffix("/").rstrip())
    return tag[:end] + written_attributes(remaining) + tag[end:]


def written_attributes(attributes: Attributes) -> str:
    return "".join(f' {key}="{value.translate(_ESCAPES)}"' for key, value in attributes.items() if value is not None)
