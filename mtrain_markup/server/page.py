"""The page for people, the page that describes our own protocol, and the routes that only those call."""

import asyncio
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from mtrain_markup import SUFFIXES
from mtrain_markup.server import api, jobs, limits, page_jobs
from mtrain_markup.server.assets import asset
from mtrain_markup.server.parameters import Given
from mtrain_markup.server.service import Served

EditAction = Literal["check", "places", "save"]

_AUTHORIZED = [Depends(api.authorize)]

router = APIRouter()


class _Pasted(BaseModel):
    source_language: str
    target_language: str
    sources: list[str]
    targets: list[str] = []


class _PastedEdit(BaseModel):
    """`request` is the editor's own."""

    source_language: str
    target_language: str
    source: str
    target: str
    request: dict[str, Any]


@router.get("/static/{name}")
async def static(name: str) -> Response:
    return asset(name)


@router.api_route("/", methods=["GET", "HEAD"])
async def index() -> Response:
    return asset("index.html")


@router.get("/docs")
async def docs() -> Response:
    return asset("docs.html")


@router.get("/page/settings", dependencies=_AUTHORIZED)
async def settings(service: Served) -> JSONResponse:
    engines = [each.model_dump() for each in await api.engines(service)]
    return JSONResponse({"engines": engines, "suffixes": SUFFIXES, "largestFile": limits.LARGEST_UPLOAD})


@router.post("/page/rows/{action}", dependencies=_AUTHORIZED)
async def rows(
    service: Served, action: Literal["translate", "transfer", "check", "repair"], body: _Pasted
) -> JSONResponse:
    limits.check_texts(body.sources, body.targets, most=limits.MOST_PASTED)
    pair = service.choose(body.source_language, body.target_language)
    if action == "translate":
        job = partial(jobs.translate, pair, body.sources)
    elif len(body.sources) == len(body.targets):
        job = partial(getattr(jobs, action), pair, body.sources, body.targets)
    else:
        raise HTTPException(400, "There must be one translation for each source.")
    return JSONResponse(await service.workers.run(partial(page_jobs.rows_of, job, pair)))


@router.post("/page/edit/{action}", dependencies=_AUTHORIZED)
async def edit_segment(service: Served, action: EditAction, body: _PastedEdit) -> JSONResponse:
    limits.check_texts([body.source], [body.target])
    pair, segment = service.choose(body.source_language, body.target_language), (body.source, body.target)
    return _edited(await service.workers.run(partial(page_jobs.edit_segment, pair, segment, action, body.request)))


@router.post("/page/files", dependencies=_AUTHORIZED)
async def add_file(service: Served, given: Given) -> JSONResponse:
    pair = service.choose(given.optional("source_language"), given.optional("target_language"))
    upload = await service.uploads.add(given.file("file"), pair, is_from_page=True)
    return JSONResponse({"token": upload.token, "name": upload.name, "minutes": limits.FILE_LIFETIME // 60})


@router.get("/page/files/{token}")
async def file_progress(service: Served, token: str) -> JSONResponse:
    upload = service.uploads.find(token)
    outcome = upload.outcome._asdict() if upload.outcome else {}
    failure = upload.failure.detail if upload.failure else None
    return JSONResponse({**upload.progress._asdict(), **outcome, "failure": failure})


@router.get("/page/files/{token}/rows")
async def file_rows(service: Served, token: str) -> JSONResponse:
    return JSONResponse(await asyncio.to_thread(service.uploads.finished(token).rows))


@router.post("/page/files/{token}/{action}", dependencies=_AUTHORIZED)
async def edit_file(
    service: Served, token: str, action: EditAction, request: Annotated[dict[str, Any], Body()]
) -> JSONResponse:
    upload = service.uploads.finished(token)
    service.uploads.keep(upload)
    try:
        reply = await service.workers.run(partial(page_jobs.edit_file, upload.files, action, request))
    except HTTPException as failure:
        raise HTTPException(failure.status_code, upload.without_paths(failure.detail), failure.headers) from None
    if "id" in reply:
        upload.corrections[reply["id"]], upload.is_fetched = reply, False
    return _edited({**reply, "error": upload.without_paths(reply["error"])} if "error" in reply else reply)


@router.delete("/page/files/{token}")
async def remove_file(service: Served, token: str) -> JSONResponse:
    service.uploads.remove(service.uploads.find(token))
    return JSONResponse({})


def _edited(reply: dict[str, Any]) -> JSONResponse:
    return JSONResponse(reply, 409 if "error" in reply else 200)
