"""Whether two neighbours need a space between them."""

from mtrain_markup.markup.segment import Tag
from mtrain_markup.scripts import is_spaced_letter, is_unspaced

OPENING = frozenset("([{„‚«‹¿¡「『（")
CLOSING = frozenset(".,;:!?)]}”»›…。、，！？」』）")
# The quotation marks that close in one language open in another.
_NO_SPACE_AFTER, _NO_SPACE_BEFORE = OPENING | set("/-"), (CLOSING | set("/-")) - set("”»›")


def separates(tag: Tag) -> bool:
    """Whether the tag keeps two words apart as a space does."""
    return tag.role == "boundary" or tag.is_line_break


def would_join(left: str, right: str) -> bool:
    """Whether two characters, with nothing between them, would make one word of two."""
    if not left.strip() or not right.strip() or left in _NO_SPACE_AFTER or right in _NO_SPACE_BEFORE:
        return False
    return is_spaced_letter(left) or is_spaced_letter(right) or not (is_unspaced(left) or is_unspaced(right))
