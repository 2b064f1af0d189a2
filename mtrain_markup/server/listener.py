"""The socket on which a server listens."""

import ipaddress
import socket

from mtrain_markup import InputError


def listen(host: str, port: int, *, beyond_loopback: bool, flags: str = "--host or --port") -> socket.socket:
    """Before the engines are opened, so that a port that is taken is found out at once."""
    try:
        family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not beyond_loopback and not ipaddress.ip_address(address[0]).is_loopback:
            raise InputError(
                f"Other machines could reach the server at {host}. Set a key in MTRAIN_MARKUP_API_KEY, "
                "or add --no-key if all of them may use it."
            )
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}. Choose another {flags}.") from None
    # Only where the protocol is named does asyncio turn off the delay of small packets, which costs 40 ms a reply.
    return socket.socket(family, kind, socket.IPPROTO_TCP, listener.detach())


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if listener.family == socket.AF_INET6 else f"http://{host}:{port}/"
