"""Tags at a segment's edges, which stay there whatever words the translation begins and ends with."""

import re
from collections.abc import Iterator

from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Bitext
from mtrain_markup.scripts import is_unspaced
from mtrain_markup.text.casing import SENTENCE_ENDS

_NUMBERING = re.compile(r"\(?\d+(?:\.\d+)*[.)]|\(?[a-z]\)|[-–•·*]")
_FEWEST_WORDS = 3  # a lone label may get brackets or a word of explanation


def settled_spans(bitext: Bitext, parent: Element) -> Iterator[tuple[Element, tuple[int, int]]]:
    """In target fragments. The parent encloses the whole segment."""
    for element in parent.children:
        if len(element.tags) == 1:
            if (gap := _gap_of(bitext, element)) is not None:
                yield element, (gap, gap)
        elif len(bitext.content(element)) == len(bitext.source.tokens) and _is_more_than_a_label(bitext):
            yield element, (0, len(bitext.target.tokens))
            yield from settled_spans(bitext, element)


def _is_more_than_a_label(bitext: Bitext) -> bool:
    text = bitext.source.segment.text
    return len(text.split()) >= _FEWEST_WORDS or bitext.source.tokens[-1].form in SENTENCE_ENDS


def _gap_of(bitext: Bitext, element: Element) -> int | None:
    """For a point or an isolated half. A point that can stand for a word, as a variable would, may move."""
    source, target = bitext.source, bitext.target
    tag, tokens = source.segment.tags[element.tags[0]], source.tokens
    if tokens[0].start < tag.offset < tokens[-1].end:
        before = source.segment.text[: tag.offset]
        is_numbering = _NUMBERING.fullmatch(before) and target.segment.text.startswith(before)
        return target.tokens_before(tag.offset) if is_numbering else None
    is_first = tag.offset <= tokens[0].start
    form, start, end = tokens[0 if is_first else -1]
    is_glued = tag.offset in (start, end) and form.isalnum() and not is_unspaced(form)
    is_wordless = not element.is_point or tag.markup.startswith(("<!--", "<?")) or tag.is_line_break
    if is_wordless or is_glued or (not is_first and form in SENTENCE_ENDS):
        return 0 if is_first else len(target.tokens)
    return None
