"""A source as its words and its shape, which is its markup and spacing.

The record has a hash of the words, and the shape. If a new source has the same words, the old one can be rebuilt
from it, and so a translation can be refitted without the record's holding any source.
"""

from collections.abc import Iterator

from mtrain_markup.formats.record import RecordRow, Shape, hash_of
from mtrain_markup.markup.segment import Segment


def words_and_shape(source: Segment) -> tuple[str, Shape]:
    """The hash of the source's letters, and all that stands between them except single spaces."""
    letters, between = _divided(source)
    return hash_of(letters), tuple(
        (offset, piece) for offset, piece in between.items() if not _is_space(offset, piece, letters)
    )


def rebuilt(row: RecordRow, new: Segment) -> str | None:
    """The row's source, if it has the words of the new one."""
    letters, between = _divided(new)
    inner = {offset: piece for offset, piece in between.items() if 0 < offset < len(letters)}
    # Where the new source has markup but no space, as in `one<br>two`, the old one may have had a space.
    for spaced in ([offset for offset, piece in inner.items() if piece != piece.strip()], inner):
        pieces = dict.fromkeys(spaced, " ") | dict(row.shape)
        text = "".join(pieces.get(offset, "") + letters[offset : offset + 1] for offset in range(len(letters) + 1))
        if hash_of(text) == row.source:
            return text
    return None


def _is_space(offset: int, piece: str, letters: str) -> bool:
    return piece == " " and 0 < offset < len(letters)


def _divided(source: Segment) -> tuple[str, dict[int, str]]:
    """The letters of the prose, and what stands after so many of them."""
    words, count, between = [], 0, dict[int, str]()
    for text, is_prose in _pieces(source):
        for word in text.split() if is_prose else ():
            space, _, text = text.partition(word)
            if space:
                between[count] = between.get(count, "") + space
            words.append(word)
            count += len(word)
        if text:
            between[count] = between.get(count, "") + text
    return "".join(words), between


def _pieces(source: Segment) -> Iterator[tuple[str, bool]]:
    """The source as it is written, each piece with whether it is prose."""
    text = source.text
    edges = [(tag.offset, 0, tag.markup) for tag in source.tags]
    edges += [edge for span in source.spans for edge in ((span.start, 1, ""), (span.end, -1, ""))]
    done = depth = 0
    for offset, change, markup in sorted(edges, key=lambda edge: edge[0]):
        yield from ((text[done:offset], not depth), (markup, False))
        done, depth = offset, depth + change
    yield text[done:], True
