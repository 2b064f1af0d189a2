"""Starting the server, and stopping it without losing work."""

import asyncio
import ipaddress
import logging
import socket
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from types import FrameType

import uvicorn

from mtrain_markup.server import jobs, limits
from mtrain_markup.server.app import application
from mtrain_markup.server.engines import Pair, Setup
from mtrain_markup.server.service import Service
from mtrain_markup.server.uploads import Uploads
from mtrain_markup.server.workers import Dispatcher

logger = logging.getLogger(__name__)

_TICK = 0.1  # seconds


def serve(
    setup: Setup, listener: socket.socket, threads: int, key: str | None, on_ready: Callable[[Sequence[Pair]], None]
) -> None:
    """Until Ctrl-C or SIGTERM."""
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # it quotes from requests
    asyncio.run(_serve(setup, listener, threads, key, on_ready))


async def _serve(
    setup: Setup, listener: socket.socket, threads: int, key: str | None, on_ready: Callable[[Sequence[Pair]], None]
) -> None:
    async with AsyncExitStack() as stack:
        workers = Dispatcher(setup)
        uploads = Uploads(workers)
        stack.callback(uploads.close)
        stack.push_async_callback(workers.close)
        await workers.start(threads)
        is_on_loopback = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
        service = Service(await workers.run(jobs.pairs), workers, uploads, key, is_on_loopback)
        await _Server(service, on_ready).serve([listener])


class _Server(uvicorn.Server):
    def __init__(self, service: Service, on_ready: Callable[[Sequence[Pair]], None]) -> None:
        config = uvicorn.Config(
            application(service),
            http="h11",
            h11_max_incomplete_event_size=2 * limits.LARGEST_BODY,  # texts may come in the address
            lifespan="off",
            ws="none",
            log_config=None,
            log_level="error",
            access_log=False,  # it would show keys and texts
            server_header=False,
            timeout_graceful_shutdown=limits.LONGEST_PAUSE,
        )
        super().__init__(config)
        self._service, self._on_ready = service, on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready(self._service.pairs)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Being asked to stop is how a server ends well. Asked twice, it waits for nothing."""
        self.force_exit = self.should_exit
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """It goes on listening at first, since a file's translation is fetched by a second request."""
        service = self._service
        service.is_stopping = True
        logger.info("Stopping once the work under way is done. Press Ctrl-C to stop at once.")
        while not self.force_exit and (service.requests_under_way or service.uploads.are_awaited):
            await asyncio.sleep(_TICK)
        await super().shutdown(sockets)
