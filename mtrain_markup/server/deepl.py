"""DeepL's protocol. Options that no engine here has, such as `formality`, are accepted and have no effect."""

from fastapi import APIRouter, Depends, Request
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from mtrain_markup.server.parameters import Given
from mtrain_markup.server.service import Served, language_name

_SCHEME = "deepl-auth-key"
_NO_LIMIT = 1_000_000_000_000  # as DeepL writes it
_MOST_IGNORED_TAGS = 100
_NO_GLOSSARIES = "This server keeps no glossaries. Start it with --terms instead."
# DeepL's own client refuses these targets without a region.
_REGIONS = {"EN": ("EN-GB", "EN-US"), "PT": ("PT-BR", "PT-PT")}


def error_body(status: int, message: str) -> dict[str, object]:
    return {"message": message}


async def _authorize(request: Request, service: Served, given: Given) -> None:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    found = key.strip() if scheme.lower() == _SCHEME else given.optional("auth_key")
    service.authorize(found, "the header 'Authorization: DeepL-Auth-Key KEY'")


router = APIRouter(dependencies=[Depends(_authorize)])


@router.api_route("/v2/translate", methods=["GET", "POST"])
async def translate(request: Request, service: Served, given: Given) -> JSONResponse:
    if given.is_set("glossary_id") or given.is_set("glossary_ids"):
        raise HTTPException(404, _NO_GLOSSARIES)
    texts = given.strings("text")
    ignored = [name for names in given.strings("ignore_tags", is_required=False) for name in names.split(",")]
    if len(ignored) > _MOST_IGNORED_TAGS:
        raise HTTPException(400, f"The parameter ignore_tags may name at most {_MOST_IGNORED_TAGS} elements.")
    translations = await service.translate(
        texts,
        given.optional("source_lang"),
        given.required("target_lang"),
        is_escaped=given.optional("tag_handling", ("xml", "html")) is not None,
        copy_elements=[name.strip() for name in ignored if name.strip()],
        user_agent=request.headers.get("user-agent", ""),
    )
    replies = []
    for text, each in zip(texts, translations, strict=True):
        reply: dict[str, object] = {"detected_source_language": _base(each.source_language), "text": each.result.text}
        if given.is_set("show_billed_characters"):
            reply["billed_characters"] = len(text)
        if each.problems:
            reply["problems"] = each.problems
        replies.append(reply)
    return JSONResponse({"translations": replies})


@router.api_route("/v2/languages", methods=["GET", "POST"])
async def languages(service: Served, given: Given) -> JSONResponse:
    if given.optional("type", ("source", "target")) != "target":
        sources = dict.fromkeys(_base(pair.source) for pair in service.pairs)
        return JSONResponse([{"language": code, "name": language_name(code)} for code in sources])
    targets = dict.fromkeys(code for pair in service.pairs for code in _as_target(pair.target))
    return JSONResponse(
        [{"language": code, "name": language_name(code), "supports_formality": False} for code in targets]
    )


@router.get("/v3/languages")
async def languages_by_resource(service: Served, given: Given) -> JSONResponse:
    """An empty list tells Weblate that there are no glossaries, and no rephrasing."""
    if given.optional("resource") not in (None, "translate_text"):
        return JSONResponse([])
    sources = {_base(pair.source) for pair in service.pairs}
    targets = {code for pair in service.pairs for code in _as_target(pair.target)}
    return JSONResponse(
        [
            {
                "lang": code.replace(_base(code), _base(code).lower(), 1),
                "name": language_name(code),
                "usable_as_source": code in sources,
                "usable_as_target": code in targets,
                "status": "stable",
                "features": {"tag_handling": {"status": "stable"}},
            }
            for code in sorted(sources | targets)
        ]
    )


@router.api_route("/v2/usage", methods=["GET", "POST"])
async def usage() -> JSONResponse:
    """Nothing is billed."""
    return JSONResponse({"character_count": 0, "character_limit": _NO_LIMIT})


@router.get("/v2/glossaries")
@router.get("/v3/glossaries")
async def glossaries() -> JSONResponse:
    return JSONResponse({"glossaries": []})


@router.post("/v2/glossaries")
@router.post("/v3/glossaries")
async def add_glossary() -> JSONResponse:
    raise HTTPException(400, _NO_GLOSSARIES)


@router.get("/v2/glossary-language-pairs")
async def glossary_language_pairs() -> JSONResponse:
    return JSONResponse({"supported_languages": []})


def _spelled(code: str) -> str:
    return code.replace("_", "-").upper()


def _base(code: str) -> str:
    """DeepL's source languages have no region."""
    return _spelled(code).split("-")[0]


def _as_target(code: str) -> tuple[str, ...]:
    return _spelled(code), *_REGIONS.get(_spelled(code), ())
