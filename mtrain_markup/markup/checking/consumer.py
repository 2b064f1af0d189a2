"""How a format tells the check what the program that reads its files refuses, and what it ignores."""

from collections.abc import Iterable

from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.markup.html import HTML_NAMES, INLINE
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import XML, Pair, Segment, Tag, attributes


class Consumer:
    """The compiler or the library that takes a translation. Nothing is known of this one; a format subclasses it."""

    is_catalog = False  # if so, each text is a program's whole message
    falls_back = False  # whether a plural's lacking form is taken from elsewhere, such as from the source language

    def refusals(self, source: Segment, target: Segment) -> Iterable[str]:
        """Why the program would not take the target, each as a clause that names it: "msgfmt wants …"."""
        return ()

    def doubts(self, source: Segment, target: Segment) -> Iterable[Problem]:
        """Warnings of what the program takes, but may show otherwise than it is meant."""
        return ()

    def remedies(self, source: Segment, target: Segment) -> Iterable[tuple[int, int, str]]:
        """What would surely put a refusal right: ranges of the target as it is written, each with its replacement."""
        return ()

    def comparable(self, source: Segment, target: Segment) -> Pair:
        """The two segments without those differences in their markup that the program ignores."""
        return source, target

    def renders(self, source: Segment, added: Tag) -> bool:
        """Whether the program may well show an element that the translation adds as a style, and not as text.

        It knows the source's own pairs, and another word order may part a style's words in two.
        """
        if self.is_catalog and added.name and any(tag.markup == added.markup for tag in source.tags):
            return added.partner is not None or added.name == "br"
        return added.syntax == XML and (added.name in INLINE or added.name == "br") and not self.parses_xml(source)

    def never_shows(self) -> bool:
        """Whether the program has no use for the text, as for a plural form that no number takes."""
        return False

    def may_only_show(self, placeholder: str) -> bool:
        """Whether the program hardly fills in such a placeholder, so that it is an example for the reader."""
        return False

    def reads_html(self, source: Segment) -> bool:
        """Whether the text is taken for HTML that a browser reads. Bare tags may be the program's own components."""
        return self.is_catalog and any(
            tag.syntax == XML and tag.name in HTML_NAMES and any(attributes(tag.markup).values()) for tag in source.tags
        )

    def parses_xml(self, source: Segment) -> bool:
        """Whether a text with tags may have to be well-formed, so that a bare & breaks it."""
        return not self.is_catalog


ANY_CONSUMER = Consumer()


def refused(reasons: Iterable[str]) -> list[Problem]:
    return [problem("refused", reason) for reason in dict.fromkeys(reasons)]
