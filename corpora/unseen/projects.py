"""Reading the English texts of several projects beside their translations. See corpora/README.md."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from html import escape
from pathlib import Path

import polib
import yaml
from lxml import etree
from markdown_it import MarkdownIt

from corpora.built_in.markdown import paragraph_pairs, site_rows
from corpora.built_in.texts import Row, block_pairs, blocks_in, blocks_of, catalog_pairs, from_catalog, usable_rows

_PLACEHOLDER = re.compile(r"%\{(\w+)\}")
_RST = re.compile(r"(?::(\w+):)?(``|`|\*\*|\*)(?=\S)(.+?)(?<=\S)\2_{0,2}")
_RST_NAMES = {"``": "code", "`": "a", "**": "strong", "*": "em"}
_FRONT_MATTER = re.compile(r"\A---.*?\n---", re.DOTALL)

Reader = Callable[[Path, str], Iterator[Row]]  # given the folder with usr/ and repos/, and a language


def guide(folder: Path, language: str) -> Iterator[Row]:
    """KiCad's manuals, and the Debian New Maintainers' Guide."""
    docs = folder / "usr/share/doc"
    pages = {path: docs / "kicad/help/en" / path.name for path in docs.glob(f"kicad/help/{language}/*.html")}
    for path in docs.glob(f"maint-guide-{language}/html/*.html"):
        pages[path] = docs / "maint-guide/html" / path.name.replace(f".{language}.", ".en.")
    for path, english in sorted(pages.items()):
        yield from usable_rows(english.name, block_pairs(blocks_in(english), blocks_in(path)))


def course(folder: Path, language: str) -> Iterator[Row]:
    """Python's tutorial, its how-tos and its FAQ."""
    for path in sorted(folder.glob(f"repos/python-docs-{language}/*/*.po")):
        if path.parent.name in ("tutorial", "howto", "faq"):
            pairs = ((each.msgid, each.msgstr) for each in polib.pofile(str(path)).translated_entries())
            yield from usable_rows(path.name, ((_from_rst(ours), _from_rst(theirs)) for ours, theirs in pairs))


def _from_rst(text: str) -> str:
    def tagged(match: re.Match[str]) -> str:
        name = match[1] or _RST_NAMES[match[2]]
        return f"<{name}>{re.sub(r' *&lt;.*&gt;$', '', match[3])}</{name}>"

    return _RST.sub(tagged, escape(text, False)).replace("\\ ", "").replace("\\", "")


def interface(folder: Path, language: str) -> Iterator[Row]:
    """The strings of OpenStreetMap's site."""
    return _marked_strings(folder / "repos/openstreetmap-website/config/locales", language)


def values(folder: Path, language: str) -> Iterator[Row]:
    """The same strings with empty tags for their placeholders, as a CAT tool has them."""
    for page, *sides in interface(folder, language):
        if _PLACEHOLDER.search(sides[0]):
            pair = [_PLACEHOLDER.sub(r'<x id="\1"/>', side) for side in sides]
            if sorted(_PLACEHOLDER.findall(sides[0])) == sorted(_PLACEHOLDER.findall(sides[1])):
                yield from usable_rows(page, [(pair[0], pair[1])])


def legal(folder: Path, language: str) -> Iterator[Row]:
    """Three licences of Creative Commons. They are short and alike, so each paragraph counts as a page."""
    for name in ("by-nc-sa_4.0", "by-nd_4.0", "zero_1.0"):
        english = folder / f"repos/creativecommons.org/docroot/legalcode/{name}.html"
        if (path := english.with_name(f"{name}_{language}.html")).exists():
            for pair in block_pairs(blocks_in(english), blocks_in(path)):
                yield from usable_rows(pair[0][:40], [pair])


def web(folder: Path, language: str) -> Iterator[Row]:
    """The site of Let's Encrypt."""
    content = folder / "repos/website/content"
    for path in sorted((content / language).rglob("*.md")):
        if (english := content / "en" / path.relative_to(content / language)).exists():
            ours, theirs = _markdown_blocks(english), _markdown_blocks(path)
            # A translation may be of an older text, so only paragraphs with the same links are paired.
            pairs = ((ours[links], theirs[links]) for links in ours if links in theirs)
            yield from usable_rows(path.name, pairs)


def _markdown_blocks(path: Path) -> dict[str, str]:
    """The paragraphs that have links or code, by those."""
    found = {}
    for token in MarkdownIt().parse(_FRONT_MATTER.sub("", path.read_text("utf-8"))):
        keys = [str(each.attrs.get("href", each.content)) for each in token.children or () if each.tag in ("a", "code")]
        if keys and "{{" not in token.content:
            page = etree.HTML(f"<p>{MarkdownIt().renderInline(token.content)}</p>")
            found[" ".join(sorted(keys))] = next(iter(blocks_of(page).values()), [""])[0]
    return found


def bitcoin(folder: Path, language: str) -> Iterator[Row]:
    """The site Bitcoin.org."""
    return _marked_strings(folder / "repos/Bitcoin.org/_translations", language)


def markdown_site(english: str, translated: str) -> Reader:
    """Reads a site from two folders of `repos`. In `translated`, {} is the language."""
    return lambda folder, language: site_rows(
        folder / "repos" / english, folder / "repos" / translated.format(language)
    )


def html_site(english: str, translated: str) -> Reader:
    """Reads pages by two patterns, in which * is a page's name. In `translated`, {} is the language."""

    def read(folder: Path, language: str) -> Iterator[Row]:
        ours, theirs = (_named(folder, pattern) for pattern in (english, translated.format(language)))
        for name in sorted(ours.keys() & theirs.keys()):
            yield from usable_rows(name, block_pairs(blocks_in(ours[name]), blocks_in(theirs[name])))

    return read


def accessibility(folder: Path, language: str) -> Iterator[Row]:
    """The site of the W3C's Web Accessibility Initiative."""
    for path in sorted(folder.glob(f"repos/wai-website/**/*.{language}.md")):
        if (english := path.with_name(path.name.replace(f".{language}.", "."))).exists():
            yield from usable_rows(str(path.relative_to(folder)), paragraph_pairs(english, path))


def catalog(pattern: str) -> Reader:
    """Reads a compiled gettext catalog. Each string counts as a page of its own."""

    def read(folder: Path, language: str) -> Iterator[Row]:
        for pair in catalog_pairs(folder / pattern.format(language)):
            yield from usable_rows(pair[0], [pair])

    return read


def _named(folder: Path, pattern: str) -> dict[str, Path]:
    start, end = pattern.partition("*")[0], pattern.rpartition("*")[2]
    return {str(path.relative_to(folder)).removeprefix(start).removesuffix(end): path for path in folder.glob(pattern)}


def _marked_strings(locales: Path, language: str) -> Iterator[Row]:
    """The strings of a Rails app that have markup. Each counts as a page of its own."""
    ours, theirs = (_locale(locales / f"{code}.yml") for code in ("en", language))
    for key, english in ours.items():
        if key in theirs and ("<" in english or "%{" in english):
            yield from usable_rows(english, [(from_catalog(english), from_catalog(theirs[key]))])


@cache
def _locale(path: Path) -> dict[str, str]:
    (tree,) = yaml.load(path.read_bytes(), yaml.CBaseLoader).values()
    return dict(_strings(tree))


def _strings(tree: object, key: str = "") -> Iterable[tuple[str, str]]:
    if isinstance(tree, Mapping):
        return (each for name, branch in tree.items() for each in _strings(branch, f"{key}.{name}"))
    return [(key, tree)] if isinstance(tree, str) else []
