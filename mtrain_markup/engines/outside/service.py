"""Posting JSON to a translation service, with timeouts and retries. No other host is ever called."""

import json
import logging
import re
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from itertools import count
from typing import Any, TypeVar

import httpx
import truststore

from mtrain_markup.engines.outside import connection_errors
from mtrain_markup.engines.outside.settings import EngineSettings, quoted_without_keys
from mtrain_markup.engines.outside.text_engine import FlaggedInput, SpoiledBatch, UnreadBatch
from mtrain_markup.errors import EngineError, InputError
from mtrain_markup.version import __version__

logger = logging.getLogger(__name__)

Reply = TypeVar("Reply")

_RETRIES = 6
_FIRST_WAIT, _FIRST_WAIT_WHEN_LIMITED = 0.25, 1.0  # seconds; they double, and limits are often by the minute
_LONGEST_WAIT = 600
_PAST_A_MINUTE = 62  # seconds for which a limit is waited out, however short the waits that the service names
_WAIT_TO_MENTION = 4
_MOST_REPLY_BYTES = 16 << 20
_OUT_OF_QUOTA = re.compile(r"exceeded your current quota|quota (?:is )?(?:exceeded|exhausted)\W*$", re.IGNORECASE)
# Gemini words all its limits as quotas, and says only in the details which one was hit.
_FOR_A_DAY, _FOR_A_MINUTE = re.compile(rb"PerDay"), re.compile(rb"retryDelay|per[ _]?minute|RESOURCE_EXHAUSTED", re.I)
_RETRY_DELAY = re.compile(rb'"retryDelay"\s*:\s*"(\d+(?:\.\d+)?)s"')
_FLAGGED = re.compile(rb"flagged|moderation|content[ _](?:filter|policy|management)", re.IGNORECASE)


class _Setback(Exception):
    """Another try may go better. `wait` is what the service asked for, and `retries` a lower limit than the user's."""

    def __init__(self, cause: str, wait: float | None = None, retries: int | None = None) -> None:
        super().__init__(cause)
        self.wait, self.retries = wait, retries


class _RateLimit(_Setback):
    """The service gets too many requests."""


class _Timeout(_Setback):
    """The service took too long."""


class _Breakdown(_Setback):
    """The service failed while it worked on the request."""


class ServiceClient:
    """Posts requests to one service.

    `route` is added to the user's address, unless that has it already. `key_header` is the name of the header that
    takes the key, and what goes before the key in it. `requests` counts those that were sent.
    """

    def __init__(
        self, settings: EngineSettings, route: str, key_header: tuple[str, str] | None, timeout: float
    ) -> None:
        self._url = _address(settings, route)
        self.name = f"The server at {self._url.copy_with(userinfo=b'', query=None)}"
        self._key_name, self._has_key = settings.kind.key, bool(settings.key)
        self._timeout, self._retries = settings.timeout(timeout), settings.count("retries", _RETRIES, least=0)
        if not (settings.key.isascii() and settings.key.isprintable()):
            raise InputError(f"{self._key_name} has characters that no key has. Set it again.")
        headers = {"User-Agent": f"mtrain-markup/{__version__}", "Content-Type": "application/json"}
        self._least_patience = 0 if settings.text("retries") else _PAST_A_MINUTE
        if key_header and settings.key:
            headers[key_header[0]] = key_header[1] + settings.key
        trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # an office's own authority is only among the system's
        try:
            address = settings.text("proxy")
            proxy = (
                httpx.Proxy(address, ssl_context=trust if address.startswith("https") else None) if address else None
            )
            self._proxy = str(proxy.url) if proxy else ""  # without its user and password
            # Given a transport, httpx takes no proxy from the environment. Nor does it follow redirects.
            transport = httpx.HTTPTransport(verify=trust, proxy=proxy)
        except (ValueError, ImportError, httpx.InvalidURL):
            raise InputError("The engine option proxy must be an address such as http://proxy:3128.") from None
        self._client = httpx.Client(headers=headers, timeout=self._timeout, transport=transport)
        self._closed = threading.Event()
        self._resting_until = 0.0  # a wait that the service asks for holds for every thread
        self._replies = self.requests = 0
        self._has_taken_a_batch = False

    def post(
        self,
        body: Mapping[str, object],
        read: Callable[[Any], Reply],
        optional: re.Pattern[str] | None = None,
        *,
        is_chat_batch: bool = False,
    ) -> Reply:
        """What `read` makes of the reply's JSON. Whatever it cannot find there counts as a fault of the service.

        An error that names one of the `optional` parameters spoils only this request, whatever its status.
        A request that `is_chat_batch` may be too slow or too strange for a service that can answer single texts.
        """
        failures, waited = 0, 0.0
        for tries in count(1):
            self._rest(0)
            replies_before = self._replies
            try:
                reply = self._try(body, read, optional)
                self._has_taken_a_batch |= is_chat_batch
                return reply
            except _Setback as setback:
                failures += 1
                is_strange = isinstance(setback, _Breakdown) and failures > 1 and not self._has_taken_a_batch
                if is_chat_batch and (is_strange or isinstance(setback, _Timeout)):
                    raise UnreadBatch(str(setback)) from None
                is_patient = isinstance(setback, _RateLimit) and waited < self._least_patience
                if failures > min(self._retries, setback.retries or self._retries) and not is_patient:
                    again = f" It was tried {tries} times." if tries > 1 else ""
                    raise EngineError(f"{self.name} {setback}.{again}") from None
                waited += self._wait_out(setback, failures)
                if isinstance(setback, _RateLimit) and self._replies > replies_before:
                    failures, waited = 0, 0  # other threads got a reply, and so will this one
        raise AssertionError

    def _try(self, body: Mapping[str, object], read: Callable[[Any], Reply], optional: re.Pattern[str] | None) -> Reply:
        self.requests += 1
        try:
            response, content = self._exchange(json.dumps(body, ensure_ascii=False).encode(errors="replace"))
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            if cause := connection_errors.lasting_cause(error, self._proxy):
                raise EngineError(f"{self.name} {cause}.") from None
            cause = connection_errors.unreachable(error, self._proxy)
            raise _Setback(cause, retries=None if self._replies else 2) from None
        except httpx.TimeoutException:  # the service may bill for each of these
            cause = f"gave no answer for {self._timeout:g} s. If it needs longer, add --engine-option timeout=SECONDS"
            raise _Timeout(cause, retries=1) from None
        except httpx.HTTPError as error:
            raise _Breakdown(f"broke off: {quoted_without_keys(str(error))}") from None
        if not response.is_success:
            raise self._refusal(response.status_code, response, content, optional)
        try:
            reply = read(json.loads(content))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            if status := _status_in(content):
                raise self._refusal(status, response, content, optional) from None
            raise _Breakdown(f"sent no translation, but {_said(content) or 'nothing'}", retries=2) from None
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

    def _refusal(
        self, status: int, response: httpx.Response, content: bytes, optional: re.Pattern[str] | None
    ) -> Exception:
        said = _said(content)
        details = f"(HTTP {status}: {said})" if said else f"(HTTP {status})"
        if status == 407:
            proxy = f"the proxy {self._proxy}" if self._proxy else "a proxy"
            return EngineError(f"{self.name} is refused by {proxy} {details}. {connection_errors.PROXY_LOGIN}.")
        if status in (400, 403) and _FLAGGED.search(content):
            return FlaggedInput(f"flagged the text {details}")
        if _is_out_of_quota(status, said, content):
            return EngineError(f"{self.name} says that the quota is used up {details}.")
        if optional and status in (404, 500, 501) and optional.search(said):
            return SpoiledBatch(f"refused the request {details}")
        if status in (401, 403) or (status == 400 and re.search(r"\bapi[ _-]?key\b", said, re.IGNORECASE)):
            fault = "refused the key in" if self._has_key else "wants a key in"
            return EngineError(f"{self.name} {fault} the environment variable {self._key_name} {details}.")
        if status in (429, 529):
            return _RateLimit(f"gets too many requests {details}", _retry_after(response, content))
        if status in (408, 409) or (status >= 500 and status != 501):
            return _Breakdown(f"failed {details}", _retry_after(response, content))
        if status in (400, 413, 422):
            return SpoiledBatch(f"refused the request {details}")
        if 300 <= status < 400:
            there = quoted_without_keys(response.headers.get("Location", ""))
            return EngineError(f"{self.name} redirects to {there}. If the text may go there, name that address.")
        return EngineError(f"{self.name} refused the request {details}. Check the address and the engine options.")

    def _wait_out(self, setback: _Setback, failures: int) -> float:
        """Waits, and returns for how many seconds."""
        seconds = min(
            (_FIRST_WAIT_WHEN_LIMITED if isinstance(setback, _RateLimit) else _FIRST_WAIT) * 2 ** min(failures - 1, 8),
            60,
        )
        if setback.wait is not None:
            seconds = max(setback.wait, _FIRST_WAIT if failures <= self._retries else seconds)
        if seconds > _LONGEST_WAIT:
            raise EngineError(f"{self.name} {setback}, and asks for a wait of {seconds / 60:.0f} minutes.") from None
        if seconds >= _WAIT_TO_MENTION and self._resting_until <= time.monotonic():
            logger.info("%s %s. Waiting %.0f s.", self.name, setback, seconds)
        if isinstance(setback, _RateLimit) or setback.wait is not None:
            self._resting_until = max(self._resting_until, time.monotonic() + seconds)
        self._rest(seconds)
        return seconds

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
        found = found[0] if isinstance(found, list) and found else found
        while isinstance(found, dict) and (found := found.get("error") or found.get("message") or found.get("detail")):
            said = found
    return quoted_without_keys(str(said)) if str(said).strip() else ""


def _status_in(content: bytes) -> int | None:
    """The status of an error that came with HTTP 200, as it does from OpenRouter once a model has begun."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        if 400 <= (status := int(json.loads(content)["error"]["code"])) < 600:
            return status
    return None


def _is_out_of_quota(status: int, said: str, content: bytes) -> bool:
    if status in (402, 456) or b"insufficient_quota" in content or (status == 429 and _FOR_A_DAY.search(content)):
        return True
    return bool(_OUT_OF_QUOTA.search(said)) and not _FOR_A_MINUTE.search(content)


def _retry_after(response: httpx.Response, content: bytes) -> float | None:
    """The seconds that the service asks to wait. The header Retry-After holds a number or a date."""
    if delay := _RETRY_DELAY.search(content):
        return float(delay[1]) + 1  # it is rounded down
    value = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    try:
        return float(parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return None
