"""Posting JSON to a translation service, with timeouts and retries. No other host is ever called."""

import json
import logging
import re
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from itertools import count
from typing import Any, TypeVar

import httpx

from mtrain_markup.engines.outside.settings import EngineSettings, quoted_without_keys
from mtrain_markup.engines.outside.text_engine import SpoiledBatch
from mtrain_markup.errors import EngineError, InputError
from mtrain_markup.version import __version__

logger = logging.getLogger(__name__)

Reply = TypeVar("Reply")

_RETRIES = 6
_FIRST_WAIT, _FIRST_WAIT_WHEN_LIMITED = 0.25, 1.0  # seconds; they double, and limits are often by the minute
_LONGEST_WAIT = 600
_WAIT_TO_MENTION = 4
_MOST_REPLY_BYTES = 16 << 20
_OUT_OF_QUOTA = re.compile(r"exceeded your current quota|quota (?:is )?(?:exceeded|exhausted)\W*$", re.IGNORECASE)


class _Setback(Exception):
    """Another try may go better. `wait` is what the service asked for, and `retries` a lower limit than the user's."""

    def __init__(
        self, cause: str, wait: float | None = None, retries: int | None = None, *, is_limit: bool = False
    ) -> None:
        super().__init__(cause)
        self.wait, self.retries, self.is_limit = wait, retries, is_limit


class ServiceClient:
    """Posts requests to one service.

    `route` is added to the user's address, unless that has it already. `scheme` goes before the key, in a header.
    """

    def __init__(self, settings: EngineSettings, route: str, scheme: str | None, timeout: float) -> None:
        self._url = _address(settings, route)
        self.name = f"The server at {self._url.copy_with(userinfo=b'', query=None)}"
        self._key_name, self._has_key = settings.kind.key, bool(settings.key)
        self._timeout, self._retries = settings.timeout(timeout), settings.count("retries", _RETRIES, least=0)
        if not (settings.key.isascii() and settings.key.isprintable()):
            raise InputError(f"{self._key_name} has characters that no key has. Set it again.")
        headers = {"User-Agent": f"mtrain-markup/{__version__}", "Content-Type": "application/json"}
        if scheme and settings.key:
            headers["Authorization"] = f"{scheme} {settings.key}"
        try:
            # Given a transport, httpx takes no proxy from the environment. Nor does it follow redirects.
            transport = httpx.HTTPTransport(proxy=settings.text("proxy"))
        except (ValueError, ImportError, httpx.InvalidURL):
            raise InputError("The engine option proxy must be an address such as http://proxy:3128.") from None
        self._client = httpx.Client(headers=headers, timeout=self._timeout, transport=transport)
        self._closed = threading.Event()
        self._resting_until = 0.0  # a wait that the service asks for holds for every thread
        self._replies = 0

    def post(self, body: Mapping[str, object], read: Callable[[Any], Reply]) -> Reply:
        """What `read` makes of the reply's JSON. Whatever it cannot find there counts as a fault of the service."""
        failures = 0
        for tries in count(1):
            self._rest(0)
            replies_before = self._replies
            try:
                return self._try(body, read)
            except _Setback as setback:
                failures += 1
                if failures > min(self._retries, setback.retries or self._retries):
                    again = f" It was tried {tries} times." if tries > 1 else ""
                    raise EngineError(f"{self.name} {setback}.{again}") from None
                self._wait_out(setback, failures)
                if setback.is_limit and self._replies > replies_before:
                    failures = 0  # other threads got a reply, and so will this one
        raise AssertionError

    def _try(self, body: Mapping[str, object], read: Callable[[Any], Reply]) -> Reply:
        try:
            response, content = self._exchange(json.dumps(body, ensure_ascii=False).encode(errors="replace"))
        except httpx.TimeoutException:  # the service may bill for each of these
            cause = f"gave no answer for {self._timeout:g} s. If it needs longer, add --engine-option timeout=SECONDS"
            raise _Setback(cause, retries=1) from None
        except httpx.ConnectError as error:
            cause = f"cannot be reached: {quoted_without_keys(str(error))}"
            raise _Setback(cause, retries=None if self._replies else 2) from None
        except httpx.HTTPError as error:
            raise _Setback(f"broke off: {quoted_without_keys(str(error))}") from None
        if not response.is_success:
            raise self._refusal(response, content)
        try:
            reply = read(json.loads(content))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise _Setback(f"sent no translation, but {_said(content) or 'nothing'}", retries=2) from None
        self._replies += 1
        return reply

    def _exchange(self, body: bytes) -> tuple[httpx.Response, bytes]:
        """httpx's timeout is for each read, so a reply that drips would never run into it."""
        deadline, content = time.monotonic() + self._timeout, bytearray()
        with self._client.stream("POST", self._url, content=body) as response:
            for block in response.iter_bytes():
                content += block
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("")
                if len(content) > _MOST_REPLY_BYTES:
                    raise EngineError(f"{self.name} sent a reply of more than {_MOST_REPLY_BYTES >> 20} MB.")
        return response, bytes(content)

    def _refusal(self, response: httpx.Response, content: bytes) -> Exception:
        status, said = response.status_code, _said(content)
        details = f"(HTTP {status}: {said})" if said else f"(HTTP {status})"
        if status in (402, 456) or b"insufficient_quota" in content or _OUT_OF_QUOTA.search(said):
            return EngineError(f"{self.name} says that the quota is used up {details}.")
        if status in (401, 403) or (status == 400 and re.search(r"\bapi[ _-]?key\b", said, re.IGNORECASE)):
            fault = "refused the key in" if self._has_key else "wants a key in"
            return EngineError(f"{self.name} {fault} the environment variable {self._key_name} {details}.")
        if status in (429, 529):
            return _Setback(f"gets too many requests {details}", _retry_after(response), is_limit=True)
        if status in (408, 409) or (status >= 500 and status != 501):
            return _Setback(f"failed {details}", _retry_after(response))
        if status in (400, 413, 422):
            return SpoiledBatch(f"refused the request {details}")
        if 300 <= status < 400:
            there = quoted_without_keys(response.headers.get("Location", ""))
            return EngineError(f"{self.name} redirects to {there}. If the text may go there, name that address.")
        return EngineError(f"{self.name} refused the request {details}. Check the address and the engine options.")

    def _wait_out(self, setback: _Setback, failures: int) -> None:
        seconds = min((_FIRST_WAIT_WHEN_LIMITED if setback.is_limit else _FIRST_WAIT) * 2 ** min(failures - 1, 8), 60)
        if setback.wait is not None:
            seconds = max(setback.wait, _FIRST_WAIT)
        if seconds > _LONGEST_WAIT:
            raise EngineError(f"{self.name} {setback}, and asks for a wait of {seconds / 60:.0f} minutes.") from None
        if seconds >= _WAIT_TO_MENTION and self._resting_until <= time.monotonic():
            logger.info("%s %s. Waiting %.0f s.", self.name, setback, seconds)
        if setback.is_limit or setback.wait is not None:
            self._resting_until = max(self._resting_until, time.monotonic() + seconds)
        self._rest(seconds)

    def _rest(self, seconds: float) -> None:
        while not self._closed.wait(seconds):
            if (seconds := self._resting_until - time.monotonic()) <= 0:
                return
        raise EngineError("The engine is closed.")

    def close(self) -> None:
        self._closed.set()
        self._client.close()


def _address(settings: EngineSettings, route: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(settings.where)
        if url.scheme in ("http", "https") and url.host.encode("idna") and (url.port or 0) < 1 << 16:
            base = url.path.rstrip("/").removesuffix(route).removesuffix(route.rpartition("/")[0])
            return url.copy_with(path=base + route)
    raise InputError(f"Write a whole address after {settings.name}:, one that starts with http:// or https://.")


def _said(content: bytes) -> str:
    """The message in a reply, wherever the service puts it."""
    said: object = content[:4000].decode(errors="replace")
    with suppress(ValueError, RecursionError):
        found = json.loads(content)
        while isinstance(found, dict) and (found := found.get("error") or found.get("message") or found.get("detail")):
            said = found
    return quoted_without_keys(str(said)) if str(said).strip() else ""


def _retry_after(response: httpx.Response) -> float | None:
    """The seconds that the header Retry-After asks to wait. It holds a number or a date."""
    value = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    try:
        return float(parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return None
