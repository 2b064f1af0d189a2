"""Keeping the links to a page's headings alive, though the ids of those come from words that a translation changes."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from urllib.parse import quote

import regex

from mtrain_markup.formats.links import SiteLink, links_in
from mtrain_markup.formats.markdown.blocks import MarkdownPage
from mtrain_markup.formats.markdown.dialects.base import HTML_ANCHOR, Dialect
from mtrain_markup.formats.markdown.dialects.obsidian import heading_as_address
from mtrain_markup.formats.markdown.headings import TAB, Heading, ids_of
from mtrain_markup.formats.text_file import Edit

_STATED_ID = re.compile(r"""(?:\s(?:id|name)=["']?|\{[: ]*(?:\.[\w-]+ +)*#)([^\s"'<>{}]+)""")
_USABLE_ID = re.compile(r"""[^\w\s"'<>&]*\w[^\s"'<>&]*""")
_PLAIN_ID = regex.compile(r"[\w-]+")
_LIKE_EMPHASIS = re.compile(r"(?<![^\W_])_.*_(?![^\W_])")
_OPENING_OF_ATTRIBUTES = re.compile(r"\s*\\?\{(?!/\*):? *")


class Anchors:
    """What the links to one page can lead to. `ids` has one for each heading."""

    def __init__(self, page: MarkdownPage) -> None:
        self.page, self.ids = page, ids_of(page.headings, page.dialect)
        self._others = {*page.labels, *_STATED_ID.findall(page.file.text)}
        self._by_id = {name: index for index, name in enumerate(self.ids)}
        self._by_letters = {_letters(name): index for index, name in reversed(list(enumerate(self.ids)))}
        self._by_words = {heading_as_address(each.written).lower(): at for at, each in enumerate(page.headings)}

    @cached_property
    def links(self) -> list[SiteLink]:
        """The page's own links that name a place in a page."""
        return [link for link in links_in(self.page.file.text, self.page.code) if link.fragment]

    def heading_for(self, link: SiteLink) -> int | None:
        if link.is_wiki or self.page.dialect.slug is heading_as_address:
            return self._by_words.get(heading_as_address(link.fragment).lower())
        index = self._by_id.get(link.fragment, self._by_id.get(link.fragment.lower()))
        if index is None and not self.page.dialect.is_known and not self.has(link.fragment):
            return self._by_letters.get(_letters(link.fragment))
        return index

    def has(self, name: str) -> bool:
        return name in self._by_id or name in self._others

    def generated_for(self, name: str) -> int | None:
        """The heading that has this id only by its words."""
        return None if name in self._others else self._by_id.get(name)

    def serves(self, link: SiteLink) -> bool:
        return self.has(link.fragment) or self.has(link.fragment.lower()) or self.heading_for(link) is not None


def _letters(name: str) -> str:
    """What all generators keep of a heading. They differ in its punctuation, as in "salt--pepper" and "salt-pepper"."""
    return re.sub(r"[\W_]", "", name.lower()) or name


class PagePair:
    """A page beside its translation. Their headings are paired only if they have the same outline."""

    def __init__(self, source: MarkdownPage, target: MarkdownPage) -> None:
        self.source, self.target = Anchors(source), Anchors(target)
        self.is_alike = [each.level for each in source.headings] == [each.level for each in target.headings]


Destination = Callable[[SiteLink], PagePair | None]  # the page that a link leads to, if that is known


def killed_links(pair: PagePair, destination: Destination) -> Iterator[tuple[SiteLink, PagePair, SiteLink | None]]:
    """The translation's dead links that the source lacks or has alive, each with its page and the source's link."""
    originals, present = defaultdict[str, dict[str, SiteLink]](dict), defaultdict[str, list[SiteLink]](list)
    for link in pair.source.links:
        originals[link.path].setdefault(link.fragment, link)
    for link in pair.target.links:
        present[link.path].append(link)
    for path, links in present.items():
        if not (other := destination(links[0])):
            continue
        own = originals[path]
        # A link that has once followed its heading names it no longer as the source does.
        served = {other.target.heading_for(link) for link in links} | {None}
        fragments = {link.fragment for link in links}
        spare = [each for name, each in own.items() if name not in fragments and other.source.serves(each)]
        unserved = [each for each in spare if other.source.heading_for(each) not in served]
        for link in links:
            original = own.get(link.fragment)
            if not other.target.serves(link) and (other.source.serves(original) if original else spare):
                yield link, other, original or (unserved[0] if len(unserved) == 1 else None)


def kept_ids(pair: PagePair, inbound: Collection[SiteLink], *, only_linked: bool = False) -> Iterator[Edit]:
    """Gives the translation's headings the ids of the source's. `inbound` are the links to the page."""
    source, target, dialect = pair.source, pair.target, pair.source.page.dialect
    if pair.is_alike and dialect.label:
        yield from _labels_for(pair, inbound)
    if not (pair.is_alike and dialect.heading_id):
        return
    wanted = defaultdict[int | None, list[str]](list)
    for link in inbound:
        if not link.is_wiki:
            wanted[source.heading_for(link)].append(link.fragment)
    in_use = {target.heading_for(link) for link in inbound if not source.serves(link)}
    freed = set[str]()  # ids that headings have given up for the source's
    for index, (own, heading) in enumerate(zip(source.ids, target.page.headings, strict=True)):
        if heading.level < dialect.first_level or target.ids[index] == own:
            continue
        names = {own if fragment.lower() == own else fragment for fragment in wanted[index]}
        for name in sorted({own} if dialect.is_known and not only_linked else names):
            # Headings of the same words are numbered, so another heading may have come by this one's id.
            holder = target.generated_for(name)
            is_free = (
                not target.has(name)
                or name in freed
                or (holder is not None and holder > index and holder not in in_use)
            )
            if _USABLE_ID.fullmatch(name) and is_free:
                edit = _with_id(heading, name, dialect, keeps_own=index in in_use or bool(heading.own_id))
                freed.update(() if edit[2] == HTML_ANCHOR.format(name) else [target.ids[index]])
                yield edit


def _labels_for(pair: PagePair, inbound: Collection[SiteLink]) -> Iterator[Edit]:
    """A link to the built page is not looked up, so it cannot follow its heading by the slug."""
    page = pair.target.page
    for link in {link.fragment: link for link in inbound if link.is_built}.values():
        if (index := pair.source.heading_for(link)) is not None and not pair.target.has(link.fragment):
            start = page.file.line_starts[page.file.line_at(page.headings[index].end) - 1]
            if page.file.text.startswith("#", start):
                yield Edit(start, start, page.dialect.label.format(link.fragment) + page.file.newline)


def _with_id(heading: Heading, name: str, dialect: Dialect, *, keeps_own: bool) -> Edit:
    """With `keeps_own`, the id that the heading has must go on working too."""
    attributes = _OPENING_OF_ATTRIBUTES.match(heading.suffix)
    is_spellable = _PLAIN_ID.fullmatch(name) and (dialect.name != "Jekyll" or re.fullmatch(r"[a-z][\w-]*", name, re.A))
    if _LIKE_EMPHASIS.search(name) and dialect.name != "Docusaurus":  # That one's check of links knows no <a id>.
        is_spellable = None
    if keeps_own or dialect.heading_id == HTML_ANCHOR or not is_spellable or (heading.suffix and not attributes):
        return Edit(heading.end, heading.end, HTML_ANCHOR.format(name))
    name = name.replace("_", "\\_") if _LIKE_EMPHASIS.search(name) else name
    # PyMdown's MagicLink would make a link to an issue of #12.
    stated = f'id="{name}"' if dialect.name == "MkDocs" and name[0].isdigit() else f"#{name}"
    if attributes:
        return Edit(heading.end + attributes.end(), heading.end + attributes.end(), f"{stated} ")
    return Edit(heading.end, heading.end, dialect.heading_id.format(name).replace(f"#{name}", stated))


def followed_links(pair: PagePair, destination: Destination) -> Iterator[Edit]:
    """Points the killed links at the translated headings, where those cannot keep their ids."""
    for link, other, original in killed_links(pair, destination):
        index = other.source.heading_for(original) if original and other.is_alike else None
        dialect = other.source.page.dialect
        has_ids = dialect.heading_id or (dialect.label and link.is_built)
        may_get_id = has_ids and not link.is_wiki and original and original.fragment == link.fragment
        if index is None or (may_get_id and other.source.page.headings[index].level != TAB):
            continue
        name = other.target.ids[index]
        if link.is_wiki or dialect.slug is heading_as_address:
            name = heading_as_address(other.target.page.headings[index].written)
            name = name if link.is_wiki else re.sub(r"[ ()]", lambda match: quote(match[0]), name)
        if name:
            yield Edit(link.start, link.end, name)
