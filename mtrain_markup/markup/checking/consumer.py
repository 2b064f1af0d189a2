"""How a format tells the check what the program that reads its files refuses, and what it ignores."""

from collections.abc import Iterable

from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Pair, Segment, Tag


class Consumer:
    """The compiler or the library that takes a translation. Nothing is known of this one; a format subclasses it."""

    def refusals(self, source: Segment, target: Segment) -> Iterable[str]:
        """Why the program would not take the target, each as a clause that names it: "msgfmt wants …"."""
        return ()

    def remedies(self, source: Segment, target: Segment) -> Iterable[tuple[int, int, str]]:
        """What would surely put a refusal right: ranges of the target as it is written, each with its replacement."""
        return ()

    def comparable(self, source: Segment, target: Segment) -> Pair:
        """The two segments without those differences in their markup that the program ignores."""
        return source, target

    def renders(self, source: Segment, added: Tag) -> bool:
        """Whether the program is sure to show a pair that the translation adds as a style, and not as text."""
        return False


ANY_CONSUMER = Consumer()


def refused(reasons: Iterable[str]) -> list[Problem]:
    return [problem("refused", reason) for reason in dict.fromkeys(reasons)]
