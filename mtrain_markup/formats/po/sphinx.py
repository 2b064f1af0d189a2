"""The messages that Sphinx extracts from a site. They are reStructuredText, or else MyST."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

from mtrain_markup.formats.notation import Notation
from mtrain_markup.formats.po.catalog import Key, Message
from mtrain_markup.formats.po.rst_messages import RstMessages
from mtrain_markup.markup.checking.consumer import Consumer
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Pair, Segment

_FROM_RST = re.compile(r"\.rst(?:\.\w+)?\b|docstring of |(?:^|\s)(?:\.\./)+\S+\.(?:txt|inc):\d")
_FROM_MYST = re.compile(r"(?:^|\s)(?:\.\./)+\S+\.(?:md|ipynb):\d")
_ROLE_OR_LINK = re.compile(r"(?<![\w`]):[a-z][\w:-]{1,30}:`[^`]+`|<[^<>\s]+>`_")
_SURELY_RST = re.compile(rf"{_ROLE_OR_LINK.pattern}|(?<![\w`])``[^`\s][^`]*``(?!`)")
_SURELY_MYST = re.compile(r"\{[a-z][\w:-]{1,30}\}`[^`]+`")
_BY_SPHINX = re.compile(r"\s*(?:\.\./)+\S+\.(?:rst|md):\d")
_PROMPT = re.compile(r">>> |\$ [a-z./]|\.\. image:: ")
_ALT_TEXT = re.compile(r"[A-Z][a-z]*[ ,][\w\s,.'’()-]+")  # the only prose in which Sphinx keeps line ends
_LEAST_SHARE = 0.05  # of messages with such markup; a program may quote code in a few


@cache
def _myst() -> Notation:
    from mtrain_markup.formats.markdown.dialects import myst  # slow to import
    from mtrain_markup.formats.markdown.inline import MarkdownNotation

    return MarkdownNotation({}, "paragraph", myst.DIALECT)


@dataclass(frozen=True)
class _BothConsumers(Consumer):
    compiler: Consumer
    sphinx: Consumer

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        yield from self.compiler.refusals(source, target)
        yield from self.sphinx.refusals(source, target)

    def doubts(self, source: Segment, target: Segment) -> Iterator[Problem]:
        yield from self.compiler.doubts(source, target)
        yield from self.sphinx.doubts(source, target)

    def remedies(self, source: Segment, target: Segment) -> Iterable[tuple[int, int, str]]:
        return self.sphinx.remedies(source, target)

    def comparable(self, source: Segment, target: Segment) -> Pair:
        return self.compiler.comparable(*self.sphinx.comparable(source, target))


def with_sphinx(compiler: Consumer, notation: Notation | None) -> Consumer:
    """A message of a site must suit Sphinx as well as the compiler of its catalog."""
    return _BothConsumers(compiler, notation) if notation else compiler


class SphinxMessages:
    """A message's place in the site tells its syntax. In a file that names no places, the messages' markup does."""

    def __init__(self, messages: Sequence[Message]) -> None:
        unplaced = [each.key[1] for each in messages if not _places(each)]
        self._messages = messages
        self._default: re.Pattern[str] | None = None
        for sign in (_SURELY_RST, _SURELY_MYST):
            if sum(bool(sign.search(text)) for text in unplaced) > _LEAST_SHARE * len(unplaced):
                self._default = sign

    def notation_of(self, message: Message) -> Notation | None:
        """None for a program's message. Its flags are no guide, since tools guess them from any percent sign."""
        places, text = _places(message), message.key[1]
        if "rst-text" in message.flags or _FROM_RST.search(places):
            return self._rst.notation_at(places)
        if _FROM_MYST.search(places) or (".md:" in places and _SURELY_MYST.search(text)):
            return _myst()
        if "markdown-text" in message.flags:
            return None
        if places:  # Sphinx names a docstring's place as "module.function:1 of".
            return self._rst.notation_at(places) if " of " in f"{places} " or _ROLE_OR_LINK.search(text) else None
        if not self._default or ("</" in text and "``" not in text):
            return None
        return _myst() if self._default is _SURELY_MYST else self._rst.notation_at(places)

    def is_code(self, message: Message) -> bool:
        """With gettext_additional_targets, blocks of code are messages too. Left empty, they show as they are."""
        return message.key in self._code

    @cached_property
    def _code(self) -> set[Key]:
        own = [each.key for each in self._messages if _BY_SPHINX.match(_places(each)) and not _is_by_po4a(each)]
        code = {key for key in own if _PROMPT.match(key[1]) or ("\n" in key[1] and not _ALT_TEXT.fullmatch(key[1]))}
        announced = (key for before, key in pairwise(own) if before[1].endswith("::") and key[1][-1] not in ".:!?")
        return code.union(key for key in announced if not _ALT_TEXT.fullmatch(key[1])) if code else code

    @cached_property
    def _rst(self) -> RstMessages:
        return RstMessages([(message, _places(message)) for message in self._messages])


def _places(message: Message) -> str:
    return " ".join(comment.value[2:] for comment in message.comments if comment.value.startswith("#:"))


def _is_by_po4a(message: Message) -> bool:
    return any(comment.value.startswith("#. type: ") for comment in message.comments)
