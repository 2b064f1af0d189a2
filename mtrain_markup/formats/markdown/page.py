"""A page of Markdown in its site: its slots, and what must hold of its translation as a whole."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Document, Fault
from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.front_matter import end_of_front_matter
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.links import SiteLink, absolute, is_there, page_at
from mtrain_markup.formats.markdown.anchors import Destination, PagePair, followed_links, kept_ids, killed_links
from mtrain_markup.formats.markdown.blocks import MarkdownPage, parse_page
from mtrain_markup.formats.markdown.dialects import dialect_at, mkdocs
from mtrain_markup.formats.markdown.dialects.base import Dialect
from mtrain_markup.formats.markdown.heading_labels import followed_labels
from mtrain_markup.formats.markdown.keywords import keyword_faults
from mtrain_markup.formats.monolingual.layout import Layout
from mtrain_markup.formats.site_pages import PageOrigin, open_page
from mtrain_markup.formats.text_file import Edit, TextFile


def open_document(source: Input, existing: Input | None, options: OpenOptions) -> Document:
    return open_page(read, source, existing, options)


def read(source: Input, encoding: Encoding, origin: PageOrigin) -> Layout:
    file = TextFile.read(source, encoding.name, encoding.advice("cp1252"))
    page = parse_page(file, dialect_at(origin.path), origin.language)
    return Layout(file, slots=page.slots, left=page.left, whole=_WholePage(page, source.path))


def markdown_page_in(layout: Layout) -> MarkdownPage | None:
    return layout.whole.page if isinstance(layout.whole, _WholePage) else None


@dataclass(frozen=True)
class _WholePage:
    page: MarkdownPage
    path: Path | None

    def finished(self, translation: str, *, is_new: bool) -> str:
        if not self.page.headings or not (self.page.dialect.is_known or "#" in translation or "][" in translation):
            return translation
        file = replace(self.page.file, text=translation)
        pair = PagePair(self.page, parse_page(file, self.page.dialect))

        def destination(link: SiteLink) -> PagePair | None:
            return pair if link.path in ("", self.path and self.path.name) else None

        inbound = list(filter(destination, pair.target.links))
        edits = [*kept_ids(pair, inbound, only_linked=not is_new), *(self._kept_address(file) if is_new else ())]
        if edits and inbound and self.page.dialect.tab_ids_name_heading:  # These edits change the ids of tabs.
            file, edits = replace(file, text=file.edited(edits)), []
            pair = PagePair(self.page, parse_page(file, self.page.dialect))
        return file.edited([*edits, *followed_links(pair, destination), *followed_labels(pair)])

    def _kept_address(self, translation: TextFile) -> Iterator[Edit]:
        """Material's blog makes a post's address of its title, unless the front matter has a slug."""
        is_post = self.page.dialect.name == mkdocs.DIALECT.name and self.path and "posts" in self.path.parts
        end = end_of_front_matter(translation.text) if is_post and translation.text.startswith("---") else 0
        if re.search("^date:", translation.text[:end], re.M) and not re.search("^slug:", translation.text[:end], re.M):
            own_end = end_of_front_matter(self.page.file.text)
            titles = (slot.content for slot in self.page.slots if slot.kind == "title" and slot.start < own_end)
            title = next(titles, self.page.headings[0].written)  # The blog takes it before it reads the Markdown.
            slug, at = mkdocs.pymdown_slug(re.sub("<[^<>]*>|:", "", title)), translation.line_starts[1]
            yield Edit(at, at, f'slug: "{slug}"{translation.newline}')

    def faults(self, translation: Layout) -> Iterator[Fault]:
        other = translation.whole
        assert isinstance(other, _WholePage)
        yield from keyword_faults(self.page, other.page)
        pair = PagePair(self.page, other.page)
        for own, heading in zip(self.page.headings, other.page.headings, strict=True) if pair.is_alike else ():
            if own.own_id and not pair.target.has(own.own_id):
                message = f"the heading has lost its id #{own.own_id}, to which other sites may link"
                yield Fault(other.page.file.line_at(heading.end), "", message, "changed-address")
        for link, destination, original in killed_links(pair, _on_disk(pair, self.path, other.path)):
            is_mendable = destination is pair and pair.is_alike and not link.path
            is_mendable = is_mendable and original is not None and pair.source.heading_for(original) is not None
            message = f"the link to {link.path}#{link.fragment} finds no heading; give the heading the source's id"
            yield Fault(other.page.file.line_at(link.start), "", message, "dead-link", is_mendable)


def _on_disk(own: PagePair, source: Path | None, target: Path | None) -> Destination:
    """A link's page is looked for from the source, and its translation by the same way from the target."""

    @cache
    def pair_at(link: SiteLink) -> PagePair | None:
        if not (source and target):
            return None if link.path else own
        page = absolute(source).as_posix()
        if (found := page_at(link, page, is_there)) in (page, None):
            return own if found else None
        assert found
        translation = absolute(target.parent / os.path.relpath(found, source.parent))
        if target.stem != source.stem and target.stem.startswith(source.stem):  # as page.de.md is beside page.md
            translation = translation.with_stem(translation.stem + target.stem.removeprefix(source.stem))
        try:
            dialect = dialect_at(Path(found))
            return PagePair(*(_page_in(path, path.stat().st_mtime_ns, dialect) for path in (Path(found), translation)))
        except (OSError, InputError):  # That page's own check says so.
            return None

    return lambda link: pair_at(SiteLink(link.path, "", 0, 0, link.is_wiki))


@lru_cache(maxsize=128)
def _page_in(path: Path, version: int, dialect: Dialect) -> MarkdownPage:
    return parse_page(TextFile.read(Input(path), "utf-8", ""), dialect)
