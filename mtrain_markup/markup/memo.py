"""Reading a file or a text once, where a run meets it for each language, and again before and after it writes."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class WordCache(dict[_Key, _Value]):
    """A function's results, for what is asked once for each word: it takes half the time of `lru_cache`.

    When it has `most` of them, it starts afresh.
    """

    def __init__(self, function: Callable[[_Key], _Value], most: int) -> None:
        self._function, self._most = function, most

    def __missing__(self, key: _Key) -> _Value:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._function(key)
        return value


class Memo:
    """What has been read. It is asked only within `in_use`, so that a stream of texts leaves nothing behind."""

    def __init__(self) -> None:
        self._recent: dict[Hashable, Any] = {}
        self._earlier: dict[Hashable, Any] = {}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Each use forgets what the one before it did not need, such as another language's translations."""
        self._recent, self._earlier = {}, self._recent
        token = _IN_USE.set(self)
        try:
            yield
        finally:
            _IN_USE.reset(token)
            self._earlier = {}

    def recall(self, key: Hashable, read: Callable[[], _Value]) -> _Value:
        value: _Value | None = self._recent.get(key)
        if value is None:
            value = self._earlier.get(key)
            value = self._recent[key] = read() if value is None else value
        return value


_IN_USE: ContextVar[Memo | None] = ContextVar("memo", default=None)
memo_in_use = _IN_USE.get


def read_once(key: Hashable, read: Callable[[], _Value]) -> _Value:
    """The `key` must hold all that the reading depends on. Nobody may change what it gives."""
    memo = memo_in_use()
    return memo.recall(key, read) if memo else read()
