"""Links such as [Getting ready][], which Pandoc and MultiMarkdown resolve by the words of a heading."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from mtrain_markup.formats.markdown.anchors import PagePair
from mtrain_markup.formats.text_file import Edit

_LABEL = re.compile(r"`[^`\n]{1,500}`|\]\[(?P<label>[^\[\]\n]{1,300})\]")
_DEFINED = re.compile(r"^[ \t>]*\[([^\[\]\n]{1,300})\]:", re.MULTILINE)


def followed_labels(pair: PagePair) -> Iterator[Edit]:
    """Gives each such link the translated heading as its label. A known generator goes by the id, which stays."""
    source, target = pair.source.page, pair.target.page
    if source.dialect.is_known or not pair.is_alike:
        return
    text = target.file.text
    taken = {label.lower() for label in [*_DEFINED.findall(text), *(each.written for each in target.headings)]}
    headings = {one.written.lower(): other.written for one, other in zip(source.headings, target.headings, strict=True)}
    for match in _LABEL.finditer(text):
        label, around = (match["label"] or "").lower(), bisect_right(target.code, (match.start(), len(text))) - 1
        is_code = around >= 0 and match.start() < target.code[around][1]
        if label in headings and label not in taken and not is_code and not re.search(r"[\[\]]", headings[label]):
            yield Edit(*match.span("label"), headings[label])
