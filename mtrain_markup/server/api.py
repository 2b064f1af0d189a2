"""Our own protocol. Its docstrings and descriptions are those of the OpenAPI page."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from mtrain_markup.server import jobs, limits
from mtrain_markup.server.engines import Engines
from mtrain_markup.server.service import Served, Service, language_name

Job = Callable[[Engines], list[jobs.JobOutcome]]

_bearer = HTTPBearer(auto_error=False, description="Needed if the server was started with MTRAIN_MARKUP_API_KEY.")
_CHOOSES = "May be left out if only one engine fits."
_SOURCE = "Open the <b>file</b>."


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")

    source_language: str | None = Field(None, description=f"A code such as de. {_CHOOSES}")
    target_language: str | None = Field(None, description=f"A code such as en-US. {_CHOOSES}")


class Texts(_Request):
    """Segments to translate."""

    texts: list[str] = Field(max_length=limits.MOST_TEXTS, description="Tagged segments.", examples=[[_SOURCE]])


class Segment(BaseModel):
    model_config = ConfigDict(extra="forbid")

    source: str = Field(description="The tagged source.")
    target: str = Field(description="Its translation.")


class Segments(_Request):
    """Translations that exist, beside their sources."""

    segments: list[Segment] = Field(
        max_length=limits.MOST_TEXTS, examples=[[{"source": _SOURCE, "target": "Öffnen Sie die Datei."}]]
    )


class Tag(BaseModel):
    """What became of one tag."""

    tag: str = Field(description="As it is written.")
    offset: int | None = Field(description="The characters before it, tags aside. Null if it was left out.")
    confidence: float = Field(description="From 0 to 1.")
    status: Literal["placed", "guessed", "repaired", "dropped"]
    doubtful: bool = Field(description="Whether a person should look at it.")


class Problem(BaseModel):
    """An error breaks a build, an import or a program. A warning is for a person to look at."""

    kind: str = Field(description="Such as missing or spacing.")
    severity: Literal["error", "warning"]
    message: str


class NearMatch(BaseModel):
    """An approved translation of a similar source."""

    source: str
    target: str
    score: int = Field(description="The share of equal words, in per cent.")


class Result(BaseModel):
    source: str
    target: str = Field(description="The tagged translation.")
    origin: str | None = Field(description="engine or memory, for a new translation.")
    score: int | None = Field(description="Of a match from the memory: 100, or 99 if it was adapted.")
    near_matches: list[NearMatch] = Field(description="The best first.")
    tags: list[Tag] = Field(description="Those that the server placed.")
    problems: list[Problem] = Field(description="What is wrong with the target as it stands here.")
    mended: list[Problem] = Field(description="The problems that a repair ended.")
    error: str | None = Field(description="Why the segment failed, and was kept as it came.")


class Results(BaseModel):
    results: list[Result] = Field(description="One for each segment, in order.")


class Engine(BaseModel):
    source_language: str
    target_language: str
    name: str = Field(description="Such as German to English.")


class Error(BaseModel):
    """The body of every reply whose status is not 200."""

    error: str = Field(description="The cause, and what to do.")


def error_body(status: int, message: str) -> dict[str, object]:
    return {"error": message}


async def authorize(service: Served, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> None:
    key = given.credentials if given else None
    service.authorize(key, "the header 'Authorization: Bearer KEY'", missing=401, wrong=401)


_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Error, "description": "400: a mistake. 401: the key. 413: too large. 429: too busy."},
    "5XX": {"model": Error, "description": "The engine failed, or the server is stopping."},
}
router = APIRouter(prefix="/api", dependencies=[Depends(authorize)], responses=_REFUSALS)


@router.get("/engines")
async def engines(service: Served) -> list[Engine]:
    """The language pairs that this server has."""
    return [
        Engine(source_language=source, target_language=target, name=" to ".join(map(language_name, (source, target))))
        for source, target in service.pairs
    ]


@router.post("/translate")
async def translate(service: Served, body: Texts) -> Results:
    """Translate tagged segments."""
    return await _results(service, translation_job(service, body))


@router.post("/transfer")
async def transfer(service: Served, body: Segments) -> Results:
    """Put each source's tags into its translation. Its own tags go first, unless they hold words or addresses."""
    return await _results(service, job_on_segments(service, "transfer", body))


@router.post("/check")
async def check(service: Served, body: Segments) -> Results:
    """Find damaged tags and placeholders. If the languages choose an engine that has terms, those too."""
    return await _results(service, job_on_segments(service, "check", body))


@router.post("/repair")
async def repair(service: Served, body: Segments) -> Results:
    """Mend damaged tags and placeholders, and leave all else as it is."""
    return await _results(service, job_on_segments(service, "repair", body))


def translation_job(service: Service, body: Texts) -> Job:
    limits.check_texts(body.texts)
    return partial(jobs.translate, service.choose(body.source_language, body.target_language), body.texts)


def job_on_segments(service: Service, action: Literal["transfer", "check", "repair"], body: Segments) -> Job:
    sources, targets = [each.source for each in body.segments], [each.target for each in body.segments]
    limits.check_texts(sources, targets)
    if action == "check":
        return partial(jobs.check, service.only_fit(body.source_language, body.target_language), sources, targets)
    pair = service.choose(body.source_language, body.target_language)
    return partial(jobs.transfer if action == "transfer" else jobs.repair, pair, sources, targets)


async def _results(service: Service, job: Job) -> Results:
    results = [
        Result(
            source=result.source,
            target=result.text,
            origin=result.origin,
            score=result.score,
            near_matches=[NearMatch.model_validate(each, from_attributes=True) for each in result.near_matches],
            tags=[Tag.model_validate(each, from_attributes=True) for each in result.tags],
            problems=[Problem(**asdict(each)) for each in result.problems],
            mended=[Problem(**asdict(each)) for each in mended],
            error=result.error,
        )
        for result, mended in await service.workers.run(job)
    ]
    return Results(results=results)
