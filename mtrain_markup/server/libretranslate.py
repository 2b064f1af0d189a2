"""LibreTranslate's protocol."""

import asyncio
from itertools import islice

from fastapi import APIRouter, Request
from starlette.requests import ClientDisconnect
from starlette.responses import FileResponse, JSONResponse, Response

from mtrain_markup import SUFFIXES, ReviewPage
from mtrain_markup.server import apy, limits
from mtrain_markup.server.parameters import Given, Parameters
from mtrain_markup.server.service import Served, Service, language_name

router = APIRouter()

_KEPT_ELEMENTS = ("code",)  # LibreTranslate keeps these, besides the scripts and styles that we always keep
_MOST_GUESSES = 3
_TYPING_PAUSE = 500  # milliseconds


@router.post("/translate")
async def translate(request: Request, service: Served, given: Given) -> JSONResponse:
    if "langpair" in given:
        request.scope[apy.IS_ASKED] = True
        return await apy.translate(service, given)
    _authorize(service, given)
    is_list = given.is_list("q")
    texts, source = given.strings("q") if is_list else [given.required("q")], _source(given)
    is_html = given.optional("format", ("text", "html")) == "html"
    target, kept = given.required("target"), _KEPT_ELEMENTS if is_html else ()
    translations = await service.translate(
        texts, source, target, is_escaped=is_html, copy_elements=kept, user_agent=request.headers.get("user-agent", "")
    )
    fields: dict[str, list[object]] = {"translatedText": [each.result.text for each in translations]}
    if source is None:
        fields["detectedLanguage"] = [
            _guess(each.source_language, guesses.get(each.source_language, 0))
            for each, guesses in zip(translations, await service.detect(texts), strict=True)
        ]
    if given.is_set("alternatives"):
        fields["alternatives"] = [[] for _ in texts]
    if any(each.problems for each in translations):
        fields["problems"] = [each.problems for each in translations]
    return JSONResponse(fields if is_list else {name: values[0] for name, values in fields.items()})


@router.api_route("/languages", methods=["GET", "POST"])  # libretranslatepy posts
async def languages(service: Served) -> JSONResponse:
    """A language that is only a target is listed too, or Weblate would not offer it."""
    targets: dict[str, list[str]] = {code: [] for pair in service.listed_pairs for code in pair}
    for pair in service.listed_pairs:
        targets[pair.source].append(pair.target)
    return JSONResponse([{"code": code, "name": language_name(code), "targets": own} for code, own in targets.items()])


@router.post("/detect")
async def detect(service: Served, given: Given) -> JSONResponse:
    _authorize(service, given)
    (guesses,) = await service.detect([given.required("q")])
    return JSONResponse([_guess(*each) for each in islice(guesses.items(), _MOST_GUESSES)])


@router.post("/translate_file")
async def translate_file(request: Request, service: Served, given: Given) -> JSONResponse:
    _authorize(service, given)
    upload = await service.uploads.add(given.file("file"), service.choose(_source(given), given.required("target")))
    hanging_up = asyncio.ensure_future(request.receive())
    await asyncio.wait([upload.work, hanging_up], return_when=asyncio.FIRST_COMPLETED)
    hanging_up.cancel()
    if upload.outcome is None:
        service.uploads.remove(upload)
        raise upload.failure or ClientDisconnect()
    links = {"translatedFileUrl": "download_file", "reviewUrl": "review_file"}
    return JSONResponse({name: str(request.url_for(route, token=upload.token)) for name, route in links.items()})


@router.get("/download_file/{token}")
async def download_file(service: Served, token: str) -> FileResponse:
    upload = service.uploads.finished(token)
    upload.is_fetched = True
    return FileResponse(upload.files.translation, filename=upload.name, media_type="application/octet-stream")


@router.get("/download_file/{token}/review")
async def review_file(service: Served, token: str) -> Response:
    upload = service.uploads.finished(token)
    page = await asyncio.to_thread(lambda: ReviewPage(upload.title, rows=upload.rows()).html())
    return Response(page.encode(errors="replace"), media_type="text/html")


@router.get("/frontend/settings")
async def settings(service: Served) -> JSONResponse:
    source, target = ({"code": _spelled(code), "name": language_name(code)} for code in service.pairs[0])
    return JSONResponse(
        {
            "charLimit": limits.MOST_CHARACTERS,
            "keyRequired": service.key is not None,
            "apiKeys": service.key is not None,
            "suggestions": False,
            "filesTranslation": True,
            "supportedFilesFormat": SUFFIXES,
            "frontendTimeout": _TYPING_PAUSE,
            "language": {"source": source, "target": target},
        }
    )


@router.get("/health")
async def health() -> JSONResponse:
    return JSONResponse({"status": "ok"})


def _authorize(service: Service, given: Parameters) -> None:
    service.authorize(given.optional("api_key"), "the parameter api_key", missing=400)


def _source(given: Parameters) -> str | None:
    source = given.required("source")
    return None if source.lower() == "auto" else source


def _spelled(code: str) -> str:
    return code.replace("_", "-")


def _guess(language: str, probability: float) -> dict[str, object]:
    return {"language": _spelled(language), "confidence": round(100 * probability, 1)}
