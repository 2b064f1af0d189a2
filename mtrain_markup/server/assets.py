"""The files that the pages are made of. None of them loads anything from elsewhere."""

from functools import cache
from importlib.resources import files

from starlette.exceptions import HTTPException
from starlette.responses import Response

from mtrain_markup import ReviewPage

HEADERS = {  # of every reply
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}


@cache
def _assets() -> dict[str, str]:
    own = {each.name: each.read_text(encoding="utf-8") for each in (files(__package__) / "static").iterdir()}
    return {**own, "rows.css": ReviewPage.style(), **ReviewPage.modules()}


def asset(name: str, status: int = 200) -> Response:
    if name not in _assets():
        raise HTTPException(404, "There is no such file. Load the page again.")
    media_type = _TYPES[name.rpartition(".")[2]]
    return Response(_assets()[name], status, {"Content-Security-Policy": _POLICY}, media_type)
