"""Keeping the links between the pages of a run alive, before those are saved."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import quote

from mtrain_markup.formats.includes import includes_in
from mtrain_markup.formats.links import SiteLink, absolute, is_there, links_in, page_at
from mtrain_markup.formats.markdown.anchors import Destination, PagePair, followed_links, kept_ids, killed_links
from mtrain_markup.formats.markdown.dialects.base import HTML_ANCHOR
from mtrain_markup.formats.markdown.page import markdown_page_in
from mtrain_markup.formats.monolingual.document import PairedDocument
from mtrain_markup.formats.monolingual.layout import Layout
from mtrain_markup.formats.record import RecordRow, target_hash
from mtrain_markup.formats.text_file import Edit
from mtrain_markup.project.frames import frame_hashes
from mtrain_markup.project.notices import Notice
from mtrain_markup.project.site_includes import Inclusion, generated_text, inclusions, lost_headings
from mtrain_markup.project.update import FileUpdate

_KEPT_ANCHOR = re.compile(HTML_ANCHOR.format('([^"<>]+)'))
_PATH = re.compile(r"""[^\s"'()<>#?]+""")


class _SitePage:
    """A page of the run. Its translation is read only if a link needs that."""

    def __init__(self, update: FileUpdate, source: Layout, path: Path) -> None:
        self.update, self.source, self.path = update, source, absolute(path)
        self.edits: list[Edit] = []
        self.included: list[Inclusion] = []

    def follow_includes(self, run: Mapping[Path, FileUpdate]) -> None:
        markdown = markdown_page_in(self.source)
        self.included = list(inclusions(self.update, markdown, run)) if markdown else []
        if paths := {each.include.path: each.path for each in self.included if each.path != each.include.path}:
            layout = self.translation()[0]
            if self.update.changes_file or {*frame_hashes(layout)} <= {*map(_written_frame, self.update.rows)}:
                found = (each for each in includes_in(layout.file.text) if each.path in paths)
                self.edits += (Edit(each.start, each.start + len(each.path), paths[each.path]) for each in found)

    def notices(self) -> Iterator[Notice]:
        """Prose that is left is named when the page is written."""
        if self.update.changes_file and (markdown := markdown_page_in(self.source)):
            yield from (each.notice for each in self.included if each.notice)
            yield from generated_text(self.update, markdown)

    def translation(self) -> tuple[Layout, list[str]]:
        """Its layout as it is to be saved, and the hashes of its blocks."""
        plan, content = self.update.plan, self.update.content
        assert plan.source and content is not None
        document, entries = plan.open_alone(replace(plan.source, content=content))
        assert isinstance(document, PairedDocument)
        return document.layout, [target_hash(entry.source.render()) for entry in entries]

    def apply_edits(self) -> None:
        """The record learns of them, or they would pass for a person's."""
        before, old_blocks = self.translation()
        self.update.content = before.file.encode(before.file.edited(set(self.edits)))
        after, new_blocks = self.translation()
        blocks = dict(zip(old_blocks, new_blocks, strict=False))
        frames = {
            (block, old): new
            for block, old, new in zip([*old_blocks, ""], frame_hashes(before), frame_hashes(after), strict=False)
            if old != new
        }
        for index, row in enumerate(self.update.rows):
            frame = frames.get((row.target, _written_frame(row)), row.written_frame)
            target = blocks.get(row.target, row.target)
            if row.state != "kept":
                self.update.rows[index] = row._replace(target=target, written_frame=frame)


def _written_frame(row: RecordRow) -> str:
    return row.written_frame or (row.source if row.state == "end" else row.frame)


def mend_links(updates: Sequence[FileUpdate]) -> list[tuple[FileUpdate, Notice]]:
    """Changes the updates so that their links and includes work as the sources' do. The notices name the others."""
    pages = {page.path.as_posix(): page for page in _pages(updates)}
    run = {page.path: page.update for page in pages.values()}
    for page in pages.values():
        page.follow_includes(run)
    if not any(page.update.changes_file or page.edits for page in pages.values()):
        return []
    by_name = {page.path.stem.lower(): name for name, page in pages.items()}

    @cache
    def pair_of(name: str) -> PagePair | None:
        ours = markdown_page_in(pages[name].source)
        theirs = markdown_page_in(pages[name].translation()[0]) if ours else None
        return PagePair(ours, theirs) if ours and theirs else None

    def name_for(link: SiteLink, origin: str) -> str | None:
        """Wikilinks and Hugo's ref find a page by its name alone."""
        found = page_at(link, origin, pages.__contains__)
        return found or (by_name.get(Path(link.path).stem.lower()) if link.path_start is None else None)

    inbound, linking = defaultdict[str, list[SiteLink]](list), list[str]()
    for name, page in pages.items():
        links = (link for link in links_in(page.source.file.text) if link.path and link.fragment)
        if others := [(link, other) for link in links if (other := name_for(link, name))]:
            linking.append(name)
        for link, other in others:
            inbound[other].append(link)
        if page.update.changes_file and (old := page.update.plan.target):  # A page outside this run may need them.
            for anchor in _KEPT_ANCHOR.findall(old.content.decode(errors="replace")):
                inbound[name].append(SiteLink("", anchor, 0, 0, False))

    for name, page in pages.items():  # The headings of an included page are also those of the page that shows it.
        for each in page.included:
            if each.translation:
                own = (link for link in links_in(page.source.file.text) if link.fragment and not link.path)
                inbound[each.original.as_posix()] += [*inbound[name], *own]

    def destination(origin: str) -> Destination:
        return lambda link: pair_of(name) if (name := name_for(link, origin)) else None

    for name, page in pages.items():
        if inbound[name] and (pair := pair_of(name)):
            page.edits += kept_ids(pair, inbound[name], only_linked=True)
        if name in linking and (pair := pair_of(name)):
            page.edits += followed_links(pair, destination(name))
        page.edits += _ways_to_originals(page)
    if edited := [page for page in pages.values() if page.edits]:
        pair_of.cache_clear()
    for page in edited:
        page.apply_edits()
    notices = [(page.update, notice) for page in pages.values() for notice in page.notices()]
    notices += (
        (page.update, notice)
        for page in pages.values()
        for each in page.included
        for notice in lost_headings(each, page.path, inbound[each.original.as_posix()], run)
    )
    return notices + [
        (pages[name].update, _dead_link(pages[name].update, pair, link))
        for name in linking
        if (pair := pair_of(name))
        for link, _, _ in killed_links(pair, destination(name))
    ]


def _dead_link(update: FileUpdate, pair: PagePair, link: SiteLink) -> Notice:
    place = f"{update.plan.pair.target or 'the translation'}, line {pair.target.page.file.line_at(link.start)}"
    return Notice(
        f"{place}: the link to {link.path}#{link.fragment} finds no heading. "
        "Give the heading the source's id, or correct the link.",
        1,
    )


def _pages(updates: Sequence[FileUpdate]) -> Iterator[_SitePage]:
    for update in updates:
        plan = update.plan
        layout = plan.document.layout if isinstance(plan.document, PairedDocument) else None
        if plan.format.kind != "page" or plan.is_left:
            continue
        if layout and plan.source and plan.source.path and update.content:
            yield _SitePage(update, layout, plan.source.path)


def _ways_to_originals(page: _SitePage) -> Iterator[Edit]:
    """A link that leaves the folder may find nothing from the translation's place, and then leads to the original."""
    pair = page.update.plan.pair
    if not (pair.folders and pair.target and page.update.changes_file and "../" in page.source.file.text):
        return
    root, here = absolute(pair.folders[0]), absolute(pair.target.parent)
    ways = {}
    for link in links_in(page.source.file.text):
        original = absolute(page.path.parent / link.path)
        is_outside = link.path.startswith("../") and not original.is_relative_to(root)
        if is_outside and is_there(original) and original.is_file() and not is_there(absolute(here / link.path)):
            ways[link.path] = quote(Path(os.path.relpath(original, here)).as_posix())
    if not ways:
        return
    layout = page.translation()[0]
    text, markdown = layout.file.text, markdown_page_in(layout)
    for link in links_in(text, markdown.code if markdown else ()):
        if link.path in ways and link.path_start is not None:
            written = link.path if text.startswith(link.path, link.path_start) else ""
            if written or (written := match[0] if (match := _PATH.match(text, link.path_start)) else ""):
                yield Edit(link.path_start, link.path_start + len(written), ways[link.path])
