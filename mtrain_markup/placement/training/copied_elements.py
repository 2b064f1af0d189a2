"""What a corpus says about the text inside elements."""

from collections import Counter
from collections.abc import Iterable

from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.tree import build_tree
from mtrain_markup.placement.evidence import enclosed_text

_FEWEST_CONTENTS = 10
_COPIED_SHARE = 0.9


def copied_labels(pairs: Iterable[tuple[Segment, Segment]]) -> frozenset[str]:
    """Find the kinds of element whose words nearly always stand unchanged in the translation."""
    contents: dict[tuple[str, str], bool] = {}  # a content counts once, however often it recurs
    for source, target in pairs:
        if source.text == target.text:  # left untranslated
            continue
        for element in build_tree(source).descendants():
            text = enclosed_text(source, element)
            if len(element.tags) == 2 and any(map(str.isalpha, text)):
                contents.setdefault((source.tags[element.tags[0]].label, text), text in target.text)
    seen = Counter(label for label, _ in contents)
    copied = Counter(label for (label, _), is_copy in contents.items() if is_copy)
    return frozenset(
        label for label, count in seen.items() if count >= _FEWEST_CONTENTS and copied[label] >= _COPIED_SHARE * count
    )
