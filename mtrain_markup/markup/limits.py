"""How large a segment may be. Real segments stay far below these."""

from mtrain_markup.errors import InputError
from mtrain_markup.markup.segment import Segment

MOST_CHARACTERS = 200_000  # of text, tags aside
MOST_TAGS = 5_000
DEEPEST_NESTING = 200
LONGEST_ENTITY = 10_000  # characters that an entity declared in an XML file may expand to


def check_limits(segment: Segment) -> None:
    if len(segment.text) > MOST_CHARACTERS:
        raise InputError(f"{len(segment.text)} characters exceed the limit of {MOST_CHARACTERS}; split the segment")
    if len(segment.tags) > MOST_TAGS:
        raise InputError(f"{len(segment.tags)} tags exceed the limit of {MOST_TAGS}; split the segment")
    depth = 0
    for tag in segment.tags:
        if tag.partner is not None:
            depth += 1 if tag.kind == "open" else -1
        if depth > DEEPEST_NESTING:
            raise InputError(f"tags nest deeper than the limit of {DEEPEST_NESTING}")
