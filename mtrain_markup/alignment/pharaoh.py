"""Links as text: `0-0 2-1`, the source word first."""

from collections.abc import Iterable

from mtrain_markup.alignment.links import Link
from mtrain_markup.errors import InputError


def format_links(links: Iterable[Link]) -> str:
    return " ".join([f"{source}-{target}" for source, target in links])


def parse_links(line: str) -> tuple[Link, ...]:
    links = []
    for link in line.split():
        source, _, target = link.partition("-")
        if not (source.isdecimal() and target.isdecimal()):
            raise InputError(f"expected a link such as 3-4, found {link!r}")
        links.append((int(source), int(target)))
    return tuple(links)
