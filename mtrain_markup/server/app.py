"""All the protocols and the page, as one application."""

import json

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import Scope

from mtrain_markup import __version__
from mtrain_markup.server import api, apy, deepl, libretranslate, limits, page
from mtrain_markup.server.assets import asset
from mtrain_markup.server.guard import Guard
from mtrain_markup.server.service import Service

_DESCRIPTION = (
    "Translate tagged text, and tag, check or repair anyone's translation. "
    f"A request may hold {limits.MOST_TEXTS} segments, with {limits.MOST_CHARACTERS:,} characters in all."
)


def application(service: Service) -> FastAPI:
    app = FastAPI(
        title="mtrain-markup",
        version=__version__,
        description=_DESCRIPTION,
        docs_url=None,  # FastAPI's own pages load scripts from elsewhere
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    app.include_router(api.router)
    for router in (libretranslate.router, deepl.router, apy.router, page.router):
        app.include_router(router, include_in_schema=False)

    @app.exception_handler(HTTPException)
    async def refused(request: Request, refusal: HTTPException) -> Response:
        is_link = request.url.path.startswith("/download_file/") and "text/html" in request.headers.get("accept", "")
        if is_link and refusal.status_code == 404:
            return asset("expired.html", 404)
        if "route" not in request.scope and refusal.status_code == 404:
            refusal = HTTPException(404, "There is no such route. Check the address in your tool's settings.")
        elif refusal.status_code == 405:
            refusal = HTTPException(
                405, f"This route does not take {request.method}. Check the protocol.", refusal.headers
            )
        return _refuse(request.scope, refusal)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        return _refuse(request.scope, HTTPException(400, f"{place}: {first['msg']}. /docs describes the request."))

    app.add_middleware(Guard, service=service, refuse=_refuse)
    if service.key is not None:
        app.add_middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"], allow_headers=["*"])
    else:
        for methods in app.openapi()["paths"].values():  # or a generated client would insist on a key
            for operation in methods.values():
                del operation["security"]
    return app


def _refuse(scope: Scope, refusal: HTTPException) -> Response:
    path = scope["path"]
    if path.startswith(("/v2/", "/v3/")):
        shape = deepl.error_body
    elif apy.IS_ASKED in scope or path == "/listPairs" or (path, scope["method"]) == ("/translate", "GET"):
        shape = apy.error_body
    else:
        shape = api.error_body  # which is LibreTranslate's too
    headers = dict(refusal.headers or {})
    if refusal.status_code == 401:
        headers["WWW-Authenticate"] = "Bearer"
    # As ASCII, since the message may quote half a character.
    body = json.dumps(shape(refusal.status_code, refusal.detail))
    return Response(body, refusal.status_code, headers, "application/json")
