"""The server of `mtrain-markup review`. Only a page that has this run's token can read or write through it."""

import asyncio
import hmac
import json
import socket
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

import uvicorn
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from mtrain_markup import MtrainMarkupError, Review
from mtrain_markup.server import limits
from mtrain_markup.server.assets import HEADERS, asset

_ACTIONS = ("news", "check", "places", "save")
_BREATH = 0.002  # seconds between two pieces of background work, in which a request gets its turn


class ReviewApplication:
    """A request names a segment and its text, and never a path."""

    def __init__(self, review: Review, token: str, port: int) -> None:
        self._review, self._token = review, token
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        self._has_work, self._has_failed = threading.Event(), False

    def work_in_background(self) -> None:
        """Reads, checks and places, and again whenever a file has changed."""
        pause = threading.Event()
        try:
            while True:
                self._has_work.clear()
                while self._review.advance():
                    pause.wait(_BREATH)
                self._has_work.wait()
        finally:
            self._has_failed = True

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(Request(scope, receive))
        except ClientDisconnect:
            return
        except HTTPException as refusal:
            response = _json({"error": refusal.detail}, refusal.status_code)
        except MtrainMarkupError as refusal:
            response = _json({"error": str(refusal)}, 400)
        except OSError as error:
            response = _json({"error": f"Cannot write {error.filename or 'the file'}: {error.strerror}."}, 503)
        response.headers.update(HEADERS)
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        # Another site can point its own name at this machine, and its pages then count as ours.
        if request.headers.get("host", "").lower() not in self._hosts:
            raise HTTPException(403, "Use the address that 'mtrain-markup review' printed.")
        folder, _, name = request.scope["path"].lstrip("/").partition("/")
        if request.method == "GET" and folder in ("", "static"):
            return asset(name or "review.html")
        if request.method != "POST" or folder != "review" or name not in _ACTIONS:
            raise HTTPException(404, "There is no such route.")
        self._authorize(request)
        body = await _json_object(request)
        reply = await asyncio.to_thread(self._answer, name, body)
        self._has_work.set()
        return _json(reply, 409 if "error" in reply else 200)

    def _authorize(self, request: Request) -> None:
        if (origin := request.headers.get("origin")) and origin.removeprefix("http://") not in self._hosts:
            raise HTTPException(403, "Other web sites may not use this review.")
        if not hmac.compare_digest(request.headers.get("authorization", "").encode(), f"Bearer {self._token}".encode()):
            advice = "Open the whole address that 'mtrain-markup review' printed, with the part after the #."
            raise HTTPException(403, f"This address is incomplete, or is that of an earlier run. {advice}")

    def _answer(self, action: str, body: dict[str, Any]) -> dict[str, Any]:
        if action != "news":
            return self._review.answer(action, body)
        if self._has_failed:  # or else the page would wait for ever, and look as if it had shown everything
            raise HTTPException(500, "Not all could be read and checked. The terminal says why.")
        return self._review.news(since if isinstance(since := body.get("since"), int) else 0)


async def _json_object(request: Request) -> dict[str, Any]:
    body = b""
    async for block in request.stream():
        if len(body := body + block) > limits.LARGEST_BODY:
            raise limits.body_too_large()
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError, RecursionError):
        raise HTTPException(400, "The body is not a JSON object.") from None


def _json(content: object, status: int) -> Response:
    """As ASCII, since a file's name need not be Unicode."""
    return Response(json.dumps(content, separators=(",", ":")), status, media_type="application/json")


class _ReviewServer(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Being asked to stop is how a review ends well. A save that is under way is finished."""
        self.should_exit = True


def serve_review(review: Review, listener: socket.socket, token: str, on_ready: Callable[[], None]) -> None:
    """Until Ctrl-C or SIGTERM."""
    application = ReviewApplication(review, token, listener.getsockname()[1])
    config = uvicorn.Config(
        application,
        http="h11",
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=limits.LONGEST_PAUSE,
    )
    config.load()
    threading.Thread(target=application.work_in_background, daemon=True).start()
    on_ready()
    asyncio.run(_ReviewServer(config).serve([listener]))
