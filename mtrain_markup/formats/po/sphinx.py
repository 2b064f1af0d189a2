"""The messages that Sphinx extracts from a site. They are reStructuredText, or else MyST."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from mtrain_markup.formats.markdown.dialects import myst
from mtrain_markup.formats.markdown.inline import MarkdownNotation
from mtrain_markup.formats.notation import Notation, with_copies, with_harmless_braces
from mtrain_markup.formats.po.catalog import Message
from mtrain_markup.markup.checking.consumer import Consumer
from mtrain_markup.markup.checking.kinds import quoted
from mtrain_markup.markup.checking.references import reference_differences, without_references
from mtrain_markup.markup.escaping import prose_of, with_prose_replaced
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.syntaxes import formulas, rst, sphinx_roles
from mtrain_markup.markup.target import Target

_FROM_RST = re.compile(r"\.rst(?:\.\w+)?\b|docstring of |(?:^|\s)(?:\.\./)+\S+\.(?:txt|inc):\d")
_FROM_MYST = re.compile(r"(?:^|\s)(?:\.\./)+\S+\.(?:md|ipynb):\d")
_ROLE_OR_LINK = re.compile(r"(?<![\w`]):[a-z][\w:-]{1,30}:`[^`]+`|<[^<>\s]+>`_")
_SURELY_RST = re.compile(rf"{_ROLE_OR_LINK.pattern}|(?<![\w`])``[^`\s][^`]*``(?!`)")
_SURELY_MYST = re.compile(r"\{[a-z][\w:-]{1,30}\}`[^`]+`")
_SPECIAL = re.compile(r"[*`|]|(?<=[^\W_])_(?!\w)")
_LEFT_OVER = re.compile(r"`+|(?<![\w*])\*{1,2}(?=[^\s*])|\*\*(?=[^\s*])")
_STRUCTURE = re.compile(r"\s?::\Z|-->")  # before a literal block, and between the items of a menu
_LIST_MARKER = re.compile(r"\A(?:[-+•]|\(?(?:\d+|[A-Za-z#])[.)]|\.\.)(?= )")
_NAMED_LINK = re.compile(r"`(?:[^`]*[^`>]|[^`]*_>)`_(?!_)|\b[^\W_][\w.-]*(?<!_)_(?!\w)")
_MEANT_SO = " #noqa"  # Sphinx warns of named links in other words or another order, unless a message ends in this.
_LEAST_SHARE = 0.05  # of messages with such markup; a program may quote code in a few
_NO_SPACE = "\\ "  # It parts markup from a word, and shows as nothing.


class _RstNotation(Notation):
    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        found = list(rst.find(content))
        return with_harmless_braces(read_text(Segment(content), {*syntaxes, formulas.SWITCH}, certain=found))

    def for_engine(self, source: Segment) -> Segment:
        return with_copies(source, _STRUCTURE, "boundary")

    def escaped(self, result: Target, source: Segment) -> Target:
        result = super().escaped(result, source)
        if not _SPECIAL.search(prose_of(Target.of(source), source)):
            result = with_prose_replaced(result, source, _SPECIAL, lambda match: f"\\{match[0]}")
        if not _LIST_MARKER.match(source.render()) and _LIST_MARKER.match(result.render()):
            result = with_prose_replaced(result, source, _LIST_MARKER, lambda match: f"\\{match[0]}")
        result = sphinx_roles.with_targets(result, source)
        if _named_links(result.render()) != _named_links(source.render()):
            result = result.rewritten(result.segment.text + _MEANT_SO, result.tags)
        return result

    def finished(self, result: Target, source: Segment) -> Target:
        """Markup that touches a word, as it does in Chinese, is parted from it."""
        segment = result.segment
        starts, ends = _edges(segment, source)
        text, opening, closing = segment.text, set(starts), set(ends)
        before = {at for at in starts if at and (at in closing or not rst.MAY_PRECEDE.match(text[at - 1]))}
        after = {at for at in ends if at < len(text) and at not in opening and not rst.MAY_FOLLOW.match(text[at])}
        if not (places := sorted(before | after)):
            return result
        parts = (text[start:end] for start, end in zip([0, *places], [*places, len(text)], strict=True))
        placements = [
            replace(placed, offset=tag.offset + len(_NO_SPACE) * count(places, tag.offset))
            for tag, placed in zip(segment.tags, result.tags, strict=False)
            for count in [bisect_right if tag.kind == "open" else bisect_left]
        ]
        return result.rewritten(_NO_SPACE.join(parts), [*placements, *result.dropped])

    def comparable(self, source: Segment, target: Segment) -> Pair:
        return without_references(source), without_references(target)

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        ours, theirs = _left_over(source), _left_over(target)
        if len(theirs) > len(ours):
            place = quoted(target.render()[max(0, theirs[0] - 10) : theirs[0] + 30])
            yield f"docutils reads no markup in {place}; close it, and part it from a word by a space or by '\\ '"
        else:
            yield from reference_differences(source, target)


def _named_links(text: str) -> list[str]:
    return _NAMED_LINK.findall(re.sub("``.+?``", "", text)) if "_" in text else []


def _edges(target: Segment, source: Segment) -> tuple[list[int], list[int]]:
    """Where the target's markup starts, and where it ends."""
    starts = [tag.offset for tag in target.tags if tag.kind == "open" and tag.syntax in (rst.NAME, sphinx_roles.NAME)]
    ends = [tag.offset for tag in target.tags if tag.kind == "close" and tag.syntax in (rst.NAME, sphinx_roles.NAME)]
    copies = {source.written(span) for span in source.spans if span.name in ("code", sphinx_roles.NAME)}
    if copies := {each for each in copies if each.endswith(("`", "_", "|"))}:
        for match in re.finditer("|".join(map(re.escape, sorted(copies, key=len, reverse=True))), target.text):
            starts.append(match.start())
            ends.append(match.end())
    return starts, ends


def _left_over(segment: Segment) -> list[int]:
    """The offsets of the backticks and asterisks that docutils does not read as markup."""
    written = segment.render()
    prose = list(written)
    for each in rst.find(written):
        prose[each.start : each.end] = " " * (each.end - each.start)
    return [match.start() for match in _LEFT_OVER.finditer("".join(prose))]


_RST = _RstNotation()
_MYST = MarkdownNotation({}, "paragraph", myst.DIALECT)


@dataclass(frozen=True)
class _BothConsumers(Consumer):
    compiler: Consumer
    sphinx: Consumer

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        yield from self.compiler.refusals(source, target)
        yield from self.sphinx.refusals(source, target)

    def comparable(self, source: Segment, target: Segment) -> Pair:
        return self.compiler.comparable(*self.sphinx.comparable(source, target))


def with_sphinx(compiler: Consumer, notation: Notation) -> Consumer:
    """A message of a site must suit Sphinx as well as the compiler of its catalog."""
    return _BothConsumers(compiler, notation) if notation is _RST or notation is _MYST else compiler


class SphinxMessages:
    """A message's place in the site tells its syntax. In a file that names no places, the messages' markup does."""

    def __init__(self, messages: Sequence[Message]) -> None:
        unplaced = [each.key[1] for each in messages if not _places(each)]
        self._default: Notation | None = None
        for notation, sign in ((_RST, _SURELY_RST), (_MYST, _SURELY_MYST)):
            if sum(bool(sign.search(text)) for text in unplaced) > _LEAST_SHARE * len(unplaced):
                self._default = notation

    def notation_of(self, message: Message) -> Notation | None:
        """None for a program's message. Its flags are no guide, since tools guess them from any percent sign."""
        places = _places(message)
        if "rst-text" in message.flags or _FROM_RST.search(places):
            return _RST
        if _FROM_MYST.search(places) or (".md:" in places and _SURELY_MYST.search(message.key[1])):
            return _MYST
        if "markdown-text" in message.flags:
            return None
        if places:  # Sphinx names a docstring's place as "module.function:1 of".
            return _RST if " of " in f"{places} " or _ROLE_OR_LINK.search(message.key[1]) else None
        return None if "</" in message.key[1] and "``" not in message.key[1] else self._default


def _places(message: Message) -> str:
    return " ".join(comment.value[2:] for comment in message.comments if comment.value.startswith("#:"))
