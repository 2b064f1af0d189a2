"""The pairs of a job, in which a label's other translations and the edges of words can be looked up."""

from collections.abc import Iterable
from functools import cached_property

from mtrain_markup import _native

_MOST_CHARACTERS = 1_000_000  # the index takes 20 bytes for each while it is sorted, and more text teaches little


class Concordance:
    """Holds a job's pairs. Their index is built when it is first asked for, so a worker is sent only the texts."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._pairs, size = [], 0
        for pair in pairs:
            if (size := size + len(pair[0]) + len(pair[1])) > _MOST_CHARACTERS:
                break
            self._pairs.append(pair)

    def __reduce__(self) -> tuple[object, ...]:
        return Concordance, (self._pairs,)

    @cached_property
    def index(self) -> _native.Concordance:
        return _native.Concordance(self._pairs)


NO_OTHERS = Concordance()
