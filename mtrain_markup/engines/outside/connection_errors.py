"""Naming the cause when a certificate or a proxy stands between us and a service."""

import os
import ssl

import httpx

from mtrain_markup.engines.outside.settings import quoted_without_keys

_PROXY_VARIABLES = ("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy")
PROXY_LOGIN = "Give its user and password, as in --engine-option proxy=http://USER:PASSWORD@HOST:PORT"


def lasting_cause(error: httpx.HTTPError, proxy: str) -> str | None:
    """Why another try would fail too, in words that follow the service's name. `proxy` is its address, if any."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        reason = (getattr(cause, "verify_message", "") or str(cause)).rstrip(".")
        return (
            f"shows a certificate that this machine does not trust: {reason}. If your network has its own certificate "
            "authority, add that to the system's certificates, or name its file in SSL_CERT_FILE"
        )
    if isinstance(cause, ssl.SSLError) and getattr(cause, "reason", "") in (
        "WRONG_VERSION_NUMBER",
        "RECORD_LAYER_FAILURE",
    ):
        return "does not speak HTTPS. If it is on your own network, try http://"
    if isinstance(error, httpx.ProxyError) and str(error).startswith("4"):
        remedy = PROXY_LOGIN if str(error).startswith("407") else "Ask whoever runs it to allow that address"
        return f"is refused by the proxy {proxy}: {quoted_without_keys(str(error))}. {remedy}"
    return None


def unreachable(error: httpx.HTTPError, proxy: str) -> str:
    """Words that follow the service's name."""
    said = quoted_without_keys(str(error))
    if proxy:
        return f"cannot be reached through the proxy {proxy}: {said}. Check the engine option proxy"
    if variable := next((name for name in _PROXY_VARIABLES if os.environ.get(name)), None):
        return (
            f"cannot be reached: {said}. The proxy in {variable} is not used; "
            "if the text may go through it, add --engine-option proxy=ADDRESS"
        )
    return f"cannot be reached: {said}"
