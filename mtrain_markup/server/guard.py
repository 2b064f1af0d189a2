"""What every request passes first: who sent it, and how large it is. It also writes the log."""

import asyncio
import ipaddress
import logging
import re
import time
from collections.abc import Callable

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mtrain_markup.server import limits
from mtrain_markup.server.assets import HEADERS
from mtrain_markup.server.service import Service
from mtrain_markup.server.worker_process import failure

logger = logging.getLogger(__name__)

_UPLOADS = ("/translate_file", "/page/files")
_FETCHING = ("/download_file/", "/page/files/")
_PAGES = ("/", "/docs")  # any site may link to these, and to a file whose link it knows
_PORT = re.compile(r":\d*$")


class Guard:
    """`refuse` gives a failure the shape of the protocol that was asked."""

    def __init__(self, app: ASGIApp, service: Service, refuse: Callable[[Scope, HTTPException], Response]) -> None:
        self._app, self._service, self._refuse = app, service, refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.monotonic(), None
        scope["path"] = "/" + scope["path"].lstrip("/")  # OmegaT adds a slash to an address that ends in one

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        self._service.requests_under_way += 1
        try:
            self._admit(scope)
            await self._app(scope, _limited(scope, receive), send_with_headers)
        except ClientDisconnect:
            pass
        except Exception as error:
            refusal = error if isinstance(error, HTTPException) else _fault(error)
            if status is None:
                await self._refuse(scope, refusal)(scope, receive, send_with_headers)
        finally:
            self._service.requests_under_way -= 1
        # The route as it is declared: the address itself may hold a key, a text or a file's link.
        route = getattr(scope.get("route"), "path", "-")
        if status != 200 or not route.startswith("/page/files/"):  # the page asks for progress all the time
            logger.info("%s %s %s %.0f ms", scope["method"], route, status or "-", 1000 * (time.monotonic() - started))

    def _admit(self, scope: Scope) -> None:
        if self._service.is_stopping and not scope["path"].startswith(_FETCHING):
            raise HTTPException(503, "The server is stopping. Try again when it is back.", {"Connection": "close"})
        if len(scope["query_string"]) > limits.LARGEST_BODY:
            raise HTTPException(414, limits.body_too_large().detail)
        if self._service.key is not None:
            return
        headers = Headers(scope=scope)
        if not _is_own_name(headers.get("host", "localhost"), self._service.is_on_loopback):
            remedy = "Use the address that it printed, or set MTRAIN_MARKUP_API_KEY."
            raise HTTPException(403, f"Under this host name, the server needs a key. {remedy}")
        is_open = scope["path"] in _PAGES or scope["path"].startswith("/download_file/")
        if not is_open and _may_be_from_another_site(headers):
            raise HTTPException(403, "Other web sites may use this server only if it has a key.")


def _is_own_name(host: str, is_on_loopback: bool) -> bool:
    """A site can point its own name at this machine, and the browser then takes the server for part of that site."""
    name = _PORT.sub("", host.lower()).strip("[]")
    try:
        return ipaddress.ip_address(name).is_loopback or not is_on_loopback
    except ValueError:
        is_local = name in ("localhost", "host.docker.internal") or name.endswith(".localhost")
        return is_local or (not is_on_loopback and ("." not in name or name.endswith((".internal", ".local"))))


def _may_be_from_another_site(headers: Headers) -> bool:
    """Browsers say where a request comes from, and one that keeps quiet may have been told to."""
    if headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        return True
    if "origin" in headers:
        return not _is_this_server(headers["origin"], headers)
    if "sec-fetch-site" in headers or not headers.get("user-agent", "").startswith("Mozilla/"):
        return False  # Weblate names its own site as the referer
    if "referer" in headers:
        return not _is_this_server(headers["referer"], headers)
    return "accept-language" in headers  # PowerShell is a Mozilla too, but has no language


def _is_this_server(address: str, headers: Headers) -> bool:
    return address.lower().partition("://")[2].partition("/")[0] == headers.get("host", "").lower()


def _limited(scope: Scope, receive: Receive) -> Receive:
    """Refuses a body as soon as it is known to be too large, or stops arriving."""
    is_upload = scope["path"] in _UPLOADS
    limit = limits.LARGEST_BODY + is_upload * limits.LARGEST_UPLOAD
    too_large = limits.file_too_large if is_upload else limits.body_too_large
    if int(Headers(scope=scope).get("content-length", 0)) > limit:
        raise too_large()
    size, is_complete = 0, False

    async def receive_within_limits() -> Message:
        nonlocal size, is_complete
        if is_complete:
            return await receive()
        try:
            message = await asyncio.wait_for(receive(), limits.LONGEST_PAUSE)
        except asyncio.TimeoutError:
            raise HTTPException(408, "The request stopped arriving. Send it again.", {"Connection": "close"}) from None
        size += len(message.get("body", b""))
        is_complete = not message.get("more_body")
        if size > limit:
            raise too_large()
        return message

    return receive_within_limits


def _fault(error: Exception) -> HTTPException:
    status, message, stack = failure(error)
    if stack:
        logger.error("A fault in the server:\n%s", stack)
    return HTTPException(status, message)
