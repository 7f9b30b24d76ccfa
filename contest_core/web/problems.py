"""Every error as an RFC 9457 problem. None repeats a whole request."""

import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus

import pydantic
from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from contest_core.errors import ConflictError, DeniedError, InputError, UnavailableError, shown
from contest_core.wording import Text

MEDIA_TYPE = "application/problem+json"
_BY_CODE = {
    **dict.fromkeys(["desk.no-decision", "cases.no-such-case", "cases.no-reply"], 404),
    **dict.fromkeys(["desk.application-erased", "cases.erased"], 410),
    **dict.fromkeys(["cases.filed-already", "cases.most-filings", "workspace.decider-lost"], 409),
}


class Fault(pydantic.BaseModel):
    field: str | None
    detail: str


class Problem(pydantic.BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: Sequence[Fault]


def problem(
    status: int, detail: str, faults: Sequence[Fault] = (), headers: Mapping[str, str] | None = None
) -> JSONResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, errors=faults)
    return JSONResponse(body.model_dump(), status, headers, MEDIA_TYPE)


def answer(_request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail, headers=error.headers)
    if isinstance(error, RequestValidationError):
        faults = [Fault(field=_place(fault["loc"]), detail=_detail(fault["msg"])) for fault in error.errors()[:25]]
        return problem(422, " ".join(f"{fault.field}: {fault.detail}." for fault in faults), faults)
    if isinstance(error, InputError):
        faults = [Fault(field=_field(text), detail=text) for text in shown(error)]
        return problem(_status(error), " ".join(shown(error)), faults)
    if isinstance(error, UnavailableError):
        return problem(503, str(error), headers={"Retry-After": "10"})
    logging.getLogger(__name__).error("A request failed", exc_info=error)
    return problem(500, Text("http.failed"))


def _status(error: InputError) -> int:
    code = getattr(error.problems[0], "code", "")
    if code in _BY_CODE:
        return _BY_CODE[code]
    if isinstance(error, ConflictError):
        return 409
    if isinstance(error, DeniedError):
        return 403
    return 422


def _detail(message: str) -> str:
    """In JSON's terms, and without pydantic's."""
    return message.removeprefix("Value error, ").replace("valid tuple", "list").rstrip(".")


def _place(location: Sequence[object]) -> str:
    parts = [part for part in location[1:3] if isinstance(part, str)]
    names = [part[:100] for part in parts if "[" not in part and not part.startswith("constrained-")]
    return ".".join(names) or str(location[0])


def _field(text: str) -> str | None:
    values = getattr(text, "values", {})
    (_, _, kind) = getattr(text, "code", "").partition("common.unknown.")
    if kind not in ("", "field"):
        return kind
    return next((str(values[key]) for key in ("field", "place", "name") if key in values), None)
