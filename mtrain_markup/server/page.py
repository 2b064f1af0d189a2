"""The page for people, the page that describes our own protocol, and the routes that only those call."""

from functools import cache, partial
from importlib.resources import files
from typing import Literal

from fastapi import APIRouter, Depends
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from mtrain_markup import SUFFIXES, ReviewPage
from mtrain_markup.server import api, jobs, limits
from mtrain_markup.server.parameters import Given
from mtrain_markup.server.service import Served, Service

_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_AUTHORIZED = [Depends(api.authorize)]

router = APIRouter()


@cache
def _assets() -> dict[str, str]:
    own = {each.name: each.read_text(encoding="utf-8") for each in (files(__package__) / "static").iterdir()}
    return {**own, "rows.css": ReviewPage.style(), "rows.js": ReviewPage.script()}


@router.get("/static/{name}")
async def asset(name: str) -> Response:
    if name not in _assets():
        raise HTTPException(404, "There is no such file. Load the page again.")
    media_type = _TYPES[name.rpartition(".")[2]]
    return Response(_assets()[name], headers={"Content-Security-Policy": _POLICY}, media_type=media_type)


@router.api_route("/", methods=["GET", "HEAD"])
async def index() -> Response:
    return await asset("index.html")


@router.get("/docs")
async def docs() -> Response:
    return await asset("docs.html")


@router.get("/page/settings", dependencies=_AUTHORIZED)
async def settings(service: Served) -> JSONResponse:
    engines = [each.model_dump() for each in await api.engines(service)]
    return JSONResponse({"engines": engines, "suffixes": SUFFIXES, "largestFile": limits.LARGEST_UPLOAD})


@router.post("/page/rows", dependencies=_AUTHORIZED)
async def translated_rows(service: Served, body: api.Texts) -> JSONResponse:
    return await _rows(service, api.translation_job(service, body))


@router.post("/page/rows/{action}", dependencies=_AUTHORIZED)
async def rows(service: Served, action: Literal["transfer", "check", "repair"], body: api.Segments) -> JSONResponse:
    return await _rows(service, api.job_on_segments(service, action, body))


async def _rows(service: Service, job: api.Job) -> JSONResponse:
    return JSONResponse(await service.workers.run(partial(jobs.reviewed, job)))


@router.post("/page/files", dependencies=_AUTHORIZED)
async def add_file(service: Served, given: Given) -> JSONResponse:
    pair = service.choose(given.optional("source_language"), given.optional("target_language"))
    upload = await service.uploads.add(given.file("file"), pair)
    return JSONResponse({"token": upload.token, "name": upload.name, "minutes": limits.FILE_LIFETIME // 60})


@router.get("/page/files/{token}")
async def file_progress(service: Served, token: str) -> JSONResponse:
    upload = service.uploads.find(token)
    if upload.failure:
        service.uploads.remove(upload)
        raise upload.failure
    return JSONResponse({**upload.progress._asdict(), "counts": upload.counts})


@router.delete("/page/files/{token}")
async def remove_file(service: Served, token: str) -> JSONResponse:
    service.uploads.remove(service.uploads.find(token))
    return JSONResponse({})
