"""Messages in reStructuredText. A link finds its target by name, and that is often the text of another link."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mtrain_markup.formats.notation import with_copies
from mtrain_markup.formats.po.catalog import Message
from mtrain_markup.formats.rst_notation import RstNotation
from mtrain_markup.markup.assembling import edited
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import rst
from mtrain_markup.markup.target import Target

_PAGE = re.compile(r"(\S+):\d+")
_ALIAS = re.compile(r"(\s*)<([^<>]+)_>`__?")
_BEFORE_LITERAL = re.compile(r"(?:::|[：。.])\s*(?:#\s*noqa\s*)?\Z")  # or the stop that a language has there
_MEANT_SO = " #noqa"  # Sphinx warns of named links in other words or another order, unless a message ends in this.


@dataclass(frozen=True, eq=False)
class RstMessageNotation(RstNotation):
    """`addresses` are those of the names that the page's links define, as `the mill <https://…>`_ does.

    The `lost` ones among them are translated there. The names in `needed` must stay, since a translation uses them.
    """

    addresses: Mapping[str, str] = field(default_factory=dict)
    lost: Collection[str] = ()
    needed: Collection[str] = ()

    def for_engine(self, source: Segment) -> Segment:
        for link in rst.links_in(source.render()) if self.needed else ():
            if link.defines in self.needed:
                source = with_copies(source, re.compile(re.escape(link.words)))
        return super().for_engine(source)

    def escaped(self, result: Target, source: Segment) -> Target:
        result = _without_repeated_names(self._with_addresses(super().escaped(result, source)))
        if _by_name(result.render()) != _by_name(source.render()):
            result = result.rewritten(result.segment.text + _MEANT_SO, result.tags)
        return result

    def _with_addresses(self, result: Target) -> Target:
        """A name is gone once the link that defines it is translated, so each link to it gets the address itself."""
        if not self.addresses:
            return result
        tags, text = list(result.tags), result.segment.text
        for index, tag in enumerate(result.segment.tags):
            if alias := _ALIAS.fullmatch(tag.markup):
                name = alias[2]
            else:
                name = (
                    text[tags[tag.partner].offset : tag.offset]
                    if tag.markup == "`_" and tag.partner is not None
                    else ""
                )
            if address := self.addresses.get(rst.normalized(name)):
                tags[index] = replace(tags[index], tag=f" <{address}>`__")
        words = (link for link in rst.links_in(text) if link.needs in self.addresses and text[link.start] != "`")
        return edited(result.respelled(tags), [(*link[:2], Target.plain(self._direct(link))) for link in words])

    def _direct(self, link: rst.RstLink) -> str:
        return f"`{link.words} <{self.addresses[link.needs]}>`__"

    def _dead_links(self, target: Segment) -> list[rst.RstLink]:
        return [link for link in rst.links_in(target.render()) if link.needs in self.lost] if self.lost else []

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        yield from super().refusals(source, target)
        for link in self._dead_links(target):
            yield f"the link named '{short(link.needs)}' is translated, so this one is dead; write {self._direct(link)}"

    def doubts(self, source: Segment, target: Segment) -> Iterator[Problem]:
        """Sphinx guesses the target of a link whose name it does not know, and it keeps a literal block in any case."""
        ours, theirs = source.render(), target.render()
        if ours.endswith("::") and not _BEFORE_LITERAL.search(theirs):
            yield problem("changed-code", "the '::' that announces a block of code is not at the end of the target")
        named = [link for link in rst.links_in(ours) if link.needs and link.needs not in self.addresses]
        found = {link.needs for link in rst.links_in(theirs)} if named else set()
        for link in (link for link in named if link.needs not in found and not theirs.endswith("noqa")):
            name = short(link.needs)
            yield problem("changed-address", f"no link leads to '{name}'; write `your words <{name}_>`_ to keep it")

    def remedies(self, source: Segment, target: Segment) -> Iterator[tuple[int, int, str]]:
        """Sphinx warns of a named link that has become a direct one, unless it is told that this is meant."""
        dead, written = self._dead_links(target), target.render()
        yield from (
            ((link.start, link.end, self._direct(link)) for link in dead) if dead else super().remedies(source, target)
        )
        if dead and not written.endswith(_MEANT_SO.strip()):
            yield len(written), len(written), _MEANT_SO


def _by_name(text: str) -> list[str]:
    return [text[link.start : link.end] for link in rst.links_in(text) if link.needs]


def _without_repeated_names(result: Target) -> Target:
    """Sphinx drops a translation in which two links define one name, so those become anonymous."""
    segment, tags = result.segment, list(result.tags)
    names = {
        index: rst.normalized(segment.text[segment.tags[tag.partner].offset : tag.offset])
        for index, tag in enumerate(segment.tags)
        if tag.markup.endswith(">`_") and tag.partner is not None
    }
    counts = Counter(names.values())
    for index in (index for index, name in names.items() if counts[name] > 1):
        tags[index] = replace(tags[index], tag=tags[index].tag + "_")
    return result.respelled(tags)


class RstMessages:
    """The names that the links of a catalog define. Each holds only on its own page."""

    def __init__(self, messages: Sequence[tuple[Message, str]]) -> None:
        """Each message comes with its places."""
        self._addresses = defaultdict[str, dict[str, str]](dict)
        self._lost, self._needed = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        for message, places in messages:
            translation = message.translations[0].value if message.translations else ""
            ours, theirs = rst.links_in(message.key[1]), rst.links_in(translation)
            defined = {link.defines: link.address for link in ours if link.defines}
            for page in _pages(places) if defined or theirs else ():
                self._addresses[page] |= defined
                self._lost[page] |= defined.keys() - {link.defines for link in theirs} if translation else set()
                self._needed[page] |= {link.needs for link in theirs if link.needs}

    def notation_at(self, places: str) -> RstMessageNotation:
        page = next((each for each in _pages(places) if self._addresses.get(each)), None)
        if page is None:
            return _WITHOUT_NAMES
        return RstMessageNotation(self._addresses[page], self._lost[page], self._needed[page])


def _pages(places: str) -> list[str]:
    return _PAGE.findall(places) or [""]


_WITHOUT_NAMES = RstMessageNotation()
