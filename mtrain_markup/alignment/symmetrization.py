"""Merging the links of two directional models."""

from collections.abc import Iterable

Link = tuple[int, int]  # source word, target word

_NEIGHBOURS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def grow_diag_final_and(forward: Iterable[Link], reverse: Iterable[Link]) -> tuple[Link, ...]:
    """The heuristic of Koehn et al. (2005). Links are visited in atools's order, which decides ties."""
    forward, reverse = set(forward), set(reverse)
    links = forward & reverse
    sources = {source for source, _ in links}
    targets = {target for _, target in links}

    def add(source: int, target: int) -> None:
        links.add((source, target))
        sources.add(source)
        targets.add(target)

    candidates = sorted(forward ^ reverse)
    size = -1
    while size != len(links):
        size = len(links)
        for source, target in candidates:
            if (source not in sources or target not in targets) and any(
                (source + down, target + right) in links for down, right in _NEIGHBOURS
            ):
                add(source, target)

    for direction in (forward, reverse):
        for source, target in candidates:
            if (source, target) in direction and source not in sources and target not in targets:
                add(source, target)
    return tuple(sorted(links))
