"""How a format tells the check what the program that reads its files refuses, and what it ignores."""

from collections.abc import Iterable

from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Pair, Segment


class Consumer:
    """The compiler or the library that takes a translation. Nothing is known of this one; a format subclasses it."""

    def refusals(self, source: Segment, target: Segment) -> Iterable[str]:
        """Why the program would not take the target, each as a clause that names it: "msgfmt wants …"."""
        return ()

    def comparable(self, source: Segment, target: Segment) -> Pair:
        """The two segments without those differences in their markup that the program ignores."""
        return source, target


ANY_CONSUMER = Consumer()


def refused(reasons: Iterable[str]) -> list[Problem]:
    return [problem("refused", reason) for reason in dict.fromkeys(reasons)]
