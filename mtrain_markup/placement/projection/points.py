"""Points that belong to a pair."""

from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Bitext, Proposals


def attach_points(bitext: Bitext, proposals: Proposals) -> None:
    """Let each point that touches a pair's tag travel with it, unless it is at the segment's edge."""
    tags = bitext.source.segment.tags
    elements = bitext.tree.descendants()
    anchors: dict[int, list[int]] = {}
    for element in elements:
        if bitext.content(element):
            for tag in element.tags:
                anchors.setdefault(tags[tag].offset, []).append(tag)

    def anchor(point: Element) -> int | None:
        touching = [tag for tag in anchors.get(point.start, ()) if tag in proposals]
        return min(touching, key=lambda tag: (abs(tag - point.tags[0]), tag), default=None)

    for element in elements:
        content = bitext.content(element)
        if not content and 0 < content.start < len(bitext.source.tokens) and (leader := anchor(element)) is not None:
            proposals.update(dict.fromkeys(element.tags, proposals[leader]))
