"""How large a segment may be. Real segments stay far below these."""

from mtrain_markup.errors import InputError
from mtrain_markup.markup.segment import Segment

MOST_CHARACTERS = 200_000  # of text, tags aside
MOST_TAGS = 5_000
MOST_SPANS = 10_000  # placeholders, line breaks and stretches of copied text
DEEPEST_NESTING = 200
DEEPEST_CHOICE = 20  # ICU arguments in one another
LONGEST_ENTITY = 10_000  # characters that an entity declared in an XML file may expand to

# Text that cannot be read is a span with one of these names.
UNCLOSED_BRACE, BROKEN_CHOICE, DEEP_CHOICE = "unclosed-brace", "broken-icu", "deep-icu"
MALFORMED = {
    UNCLOSED_BRACE: "a { is never closed",
    BROKEN_CHOICE: "an ICU plural or select argument lacks a brace or a selector",
    DEEP_CHOICE: f"ICU arguments nest deeper than the limit of {DEEPEST_CHOICE}",
}


def syntax_fault(segment: Segment) -> str | None:
    """Why the segment cannot be read, if it cannot."""
    return next((MALFORMED[span.name] for span in segment.spans if span.name in MALFORMED), None)


def check_limits(segment: Segment) -> None:
    if len(segment.text) > MOST_CHARACTERS:
        raise InputError(f"{len(segment.text)} characters exceed the limit of {MOST_CHARACTERS}; split the segment")
    if len(segment.tags) > MOST_TAGS:
        raise InputError(f"{len(segment.tags)} tags exceed the limit of {MOST_TAGS}; split the segment")
    if len(segment.spans) > MOST_SPANS:
        raise InputError(
            f"{len(segment.spans)} placeholders, breaks and codes exceed the limit of {MOST_SPANS}; split the segment"
        )
    depth = 0
    for tag in segment.tags:
        if tag.partner is not None:
            depth += 1 if tag.kind == "open" else -1
        if depth > DEEPEST_NESTING:
            raise InputError(f"tags nest deeper than the limit of {DEEPEST_NESTING}")
