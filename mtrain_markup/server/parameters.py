"""A request's parameters, be they in its address, a form or JSON. Real clients use all three, even with GET."""

import json
from collections.abc import AsyncIterator, Collection, Iterable
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import Depends, Request
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

_MOST_FIELDS = 1000


class Parameters:
    """A value is what JSON had, or else a string, a file, or a list of those that share a name."""

    def __init__(self, values: dict[str, object]) -> None:
        self._values = values

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def is_list(self, name: str) -> bool:
        return isinstance(self._values.get(name), list)

    def optional(self, name: str, choices: Collection[str] = ()) -> str | None:
        value = self._values.get(name)
        if value is None or value == "":
            return None
        if not isinstance(value, str):
            raise HTTPException(400, f"The parameter {name} must be one string.")
        if choices and value.lower() not in choices:
            raise HTTPException(400, f"The parameter {name} must be one of: {', '.join(choices)}.")
        return value.lower() if choices else value

    def required(self, name: str) -> str:
        if value := self.optional(name):
            return value
        raise _missing(name)

    def strings(self, name: str, *, is_required: bool = True) -> list[str]:
        value = self._values.get(name)
        values: list[Any] = [] if value is None else value if isinstance(value, list) else [value]
        if is_required and not values:
            raise _missing(name)
        if not all(isinstance(each, str) for each in values):
            raise HTTPException(400, f"The parameter {name} must be a string, or a list of strings.")
        return values

    def is_set(self, name: str) -> bool:
        """For a switch or a count."""
        return self._values.get(name) not in (None, "", 0, "0", "false", [])

    def file(self, name: str) -> UploadFile:
        value = self._values.get(name)
        if not isinstance(value, UploadFile):
            raise HTTPException(400, f"Send one file as the part '{name}' of a multipart form.")
        return value


def _missing(name: str) -> HTTPException:
    return HTTPException(400, f"The parameter {name} is missing.")


async def _read(request: Request) -> AsyncIterator[Parameters]:
    values, kind = _form(request.scope["query_string"]), request.headers.get("content-type", "").lower()
    if kind.startswith("multipart/form-data"):
        async with request.form(max_files=1, max_fields=_MOST_FIELDS) as form:
            yield Parameters(values | _by_name(form.multi_items()))
    else:
        read = _json_object if kind.startswith("application/json") else _form
        yield Parameters(values | read(await request.body()))


def _form(encoded: bytes) -> dict[str, object]:
    """Starlette would garble UTF-8 that is not percent-encoded, as `curl -d` sends it."""
    if encoded.lstrip().startswith(b'{"'):
        raise HTTPException(400, "The body looks like JSON. Send the header 'Content-Type: application/json' with it.")
    try:
        fields = parse_qsl(encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MOST_FIELDS)
    except UnicodeDecodeError:
        raise HTTPException(400, "The parameters are not in UTF-8. Send them in that encoding.") from None
    except ValueError:
        raise HTTPException(400, f"There are more than {_MOST_FIELDS} parameters. Send fewer at a time.") from None
    return _by_name(fields)


def _by_name(fields: Iterable[tuple[str, object]]) -> dict[str, object]:
    grouped: dict[str, list[object]] = {}
    for name, value in fields:
        grouped.setdefault(name, []).append(value)
    return {name: values[0] if len(values) == 1 else values for name, values in grouped.items()}


def _json_object(body: bytes) -> dict[str, object]:
    try:
        content = json.loads(body or b"{}")
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict):
        raise HTTPException(400, "The body is not a JSON object. Correct it, or send a form.")
    return content


Given = Annotated[Parameters, Depends(_read)]
