"""How long steps report on themselves without printing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], object]


class Progress:
    """Shows nothing. The command line overrides `step` with progress bars."""

    @contextmanager
    def step(self, title: str, total: int | None = None) -> Iterator[Advance]:
        """Announce a step, and yield a function that counts finished units of its total."""
        yield lambda units: None


SILENT = Progress()
