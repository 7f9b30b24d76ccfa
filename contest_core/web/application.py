"""The FastAPI application. It has no documentation page, since that would load scripts from another host."""

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from contest_core import __version__
from contest_core.web import guards, problems
from contest_core.web.routes import router

_PROBLEM = {
    "description": "An RFC 9457 problem",
    "content": {problems.MEDIA_TYPE: {"schema": {"type": "object", "required": list(problems.Problem.model_fields)}}},
}

application = FastAPI(
    title="Contest",
    version=__version__,
    docs_url=None,
    redoc_url=None,
    redirect_slashes=False,
    generate_unique_id_function=lambda route: route.name,
    exception_handlers=dict.fromkeys((HTTPException, RequestValidationError), problems.answer),  # type: ignore[arg-type]
)
application.include_router(router, responses={"4XX": _PROBLEM, "5XX": _PROBLEM})
application.add_middleware(guards.Limits)
