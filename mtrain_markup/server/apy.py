"""Apertium APy's protocol. It shares /translate with LibreTranslate's, but asks by GET or has a `langpair`."""

from fastapi import APIRouter
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from mtrain_markup.server.parameters import Given
from mtrain_markup.server.service import Served

IS_ASKED = "mtrain_markup.apy"  # marks a request whose path and method would be LibreTranslate's

router = APIRouter()


def error_body(status: int, message: str) -> dict[str, object]:
    return {"responseStatus": status, "responseDetails": message, "responseData": None}


@router.get("/translate")
async def translate(service: Served, given: Given) -> JSONResponse:
    key = (given.optional("key") or "").replace(" ", "+")  # OmegaT does not encode it
    service.authorize(key, "the parameter key")
    source, _, target = given.required("langpair").partition("|")
    if not source or not target:
        raise HTTPException(400, "The parameter langpair must be two languages, as in en|de.")
    (translation,) = await service.translate([given.required("q")], source, target)
    problems = {"problems": translation.problems} if translation.problems else {}
    return _reply({"translatedText": translation.result.text, **problems})


@router.get("/listPairs")
async def list_pairs(service: Served) -> JSONResponse:
    spelled = ([code.replace("-", "_") for code in pair] for pair in service.listed_pairs)
    return _reply([{"sourceLanguage": source, "targetLanguage": target} for source, target in spelled])


def _reply(data: object) -> JSONResponse:
    return JSONResponse({"responseStatus": 200, "responseDetails": None, "responseData": data})
