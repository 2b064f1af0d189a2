"""Write each set as NAME-LANGUAGE.PART.{en,LANGUAGE}. A page is in the same part in all languages."""

import argparse
import random
import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from corpora.built_in.texts import Row
from corpora.unseen import projects, spans
from corpora.unseen.projects import Reader, catalog, html_site, markdown_site

_HALVES, _TAUGHT, _HELD_OUT = ("dev", "test"), ("train",), ("test",)
_FIRST_HALF = ("train", "")
_MOST, _MOST_TAUGHT = 500, 3000  # pairs of a part
_FEWEST = 20
_LILYPOND, _UBUNTU = "usr/share/doc/lilypond/html/Documentation/", "usr/share/doc/ubuntu-packaging-guide-html"


class Project(NamedTuple):
    name: str
    read: Reader
    languages: str
    parts: Sequence[str] = _TAUGHT


_PROJECTS = [
    Project("guide", projects.guide, "de ja ru vi", _HALVES),
    Project("course", projects.course, "ko", _HALVES),
    Project("interface", projects.interface, "uk de fi fr ja ko pl", _HALVES),
    Project("values", projects.values, "uk de hu ja ko", _HALVES),
    Project("legal", projects.legal, "ja ar de ko tr", _HALVES),
    Project("web", projects.web, "hu da de fi he id ja ko ru th uk vi zh-cn", _HALVES),
    Project("spans", spans.spans, "hi", _HALVES),
    *(Project(f"spans{draw}", partial(spans.spans, draw=draw), "hi", _FIRST_HALF) for draw in "234"),
    Project("bitcoin", projects.bitcoin, "hu ar da de el fa hi id ja ko ro uk", _HELD_OUT),
    Project("essay", markdown_site("12factor/content/en", "12factor/content/{}"), "de el fa ja ko th uk vi", _HELD_OUT),
    Project(
        "w3c", html_site("repos/i18n-drafts/**/*.en.html", "repos/i18n-drafts/**/*.{}.html"), "de hu uk", _HELD_OUT
    ),
    Project("wai", projects.accessibility, "id ja ko", _HELD_OUT),
    Project(
        "girls", markdown_site("tutorial/en", "tutorial/{}"), "bg cs de el es fa fr hu it ja ko pl pt ru sk tr uk zh"
    ),
    Project("fastapi", markdown_site("fastapi/docs/en", "fastapi/docs/{}"), "de es fr hi ja ko pt ru tr uk zh zh-hant"),
    Project(
        "telemetry", markdown_site("opentelemetry.io/content/en", "opentelemetry.io/content/{}"), "bn es fr ja pt ro zh"
    ),
    Project(
        "cloud", markdown_site("glossary/content/en", "glossary/content/{}"), "bn de fr hi it ja ko ru tr vi zh-cn"
    ),
    Project("react", markdown_site("react.dev/src/content", "{}.react.dev/src/content"), "hi ja ko uk"),
    Project("react", markdown_site("reactjs.org/content", "{}.reactjs.org/content"), "hu"),
    Project("lilypond", html_site(_LILYPOND + "*/*.html", _LILYPOND + "*/*.{}.html"), "de hu ja"),
    Project("ubuntu", html_site(_UBUNTU + "/*.html", _UBUNTU + "-{}/*.html"), "de uk"),
    Project(
        "freedombox",
        catalog("usr/lib/python3/dist-packages/plinth/locale/{}/LC_MESSAGES/django.mo"),
        "bg cs da de el es fr hi hu it nb nl pl ru sv tr uk zh_Hans",
    ),
]


def _part(rows: Sequence[Row], parts: Sequence[str], part: str) -> list[Row]:
    own = [row for row in rows if parts[zlib.crc32(row.page.encode()) % len(parts)] == part]
    if part == "train":  # Each language gets other pages of a large site.
        pages = sorted({row.page for row in own})
        order = {page: place for place, page in enumerate(random.Random(len(own)).sample(pages, len(pages)))}
        return sorted(own, key=lambda row: order[row.page])[:_MOST_TAUGHT]
    return own[:_MOST]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--folder", type=Path, default=Path("build/built-in"), help="holds usr/ and repos/")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="build just these sets")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name, read, languages, parts in _PROJECTS:
        for language in languages.split() if name in (arguments.only or [name]) else ():
            rows = list({row.english: row for row in read(arguments.folder, language) if "<" in row.english}.values())
            for part in filter(None, parts):
                own = _part(rows, parts, part)
                for side, code in enumerate(("en", language), 1) if len(own) >= _FEWEST else ():
                    path = arguments.output / f"{name}-{language}.{part}.{code}"
                    path.write_text("".join(f"{row[side]}\n" for row in own), "utf-8")


if __name__ == "__main__":
    main()
