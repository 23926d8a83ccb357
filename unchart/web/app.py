"""The application: the API's routes, the page's files, and errors as messages for people."""

import mimetypes
from collections.abc import Callable
from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from unchart.terminal import inert, without_passwords
from unchart.web.backend import Backend
from unchart.web.gallery import STATIC, vega_script
from unchart.web.guard import Guard
from unchart.web.routes import corrections, downloads, figures, imports, jobs, redesigns, tables
from unchart_db.errors import ConflictError, NotFoundError, RequestError, UnavailableError
from unchart_pipeline.editing.fixes import FixError
from unchart_pipeline.errors import SetupError, UnreadableImageError
from unchart_pipeline.redesign.gallery import NothingToDrawError

STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
MAX_JSON_BYTES = 1_000_000
DESCRIPTION = (
    "Everything that the page does. An error is a JSON object whose `detail` says what is wrong. "
    "Send the output of `unchart secret` as a bearer token."
)
STATUSES: dict[type[Exception], int] = {
    ClientDisconnect: 400,
    NotFoundError: 404,
    ConflictError: 409,
    RequestError: 422,
    FixError: 422,
    NothingToDrawError: 422,
    UnreadableImageError: 422,
    OSError: 503,  # such as a full disk
    SetupError: 503,
    UnavailableError: 503,
}


class Problem(BaseModel):
    detail: str


def create_app(backend: Backend, secret: str) -> ASGIApp:
    app = FastAPI(
        title="unchart",
        version=version("unchart"),
        description=DESCRIPTION,
        docs_url=None,  # these two would load scripts from the network
        redoc_url=None,
        max_body_size=MAX_JSON_BYTES,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.backend = backend
    api = APIRouter(
        prefix="/api",
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the schema
        responses={"4XX": {"model": Problem, "description": "Refused, with the reason."}},
    )
    for module in (jobs, downloads, figures, corrections, tables, imports, redesigns):
        api.include_router(module.router)
    app.include_router(api)
    app.add_api_route("/", _page, include_in_schema=False)
    app.add_api_route("/vega.js", _vega, include_in_schema=False)
    for suffix, media_type in STATIC_TYPES.items():  # Windows's registry often has these wrong
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind, status in STATUSES.items():
        app.add_exception_handler(kind, _answer(status))
    app.add_exception_handler(RequestValidationError, _not_understood)
    return Guard(app, secret)


def _page() -> Response:
    return FileResponse(STATIC / "index.html")


def _vega() -> Response:
    return Response(vega_script(), media_type="text/javascript")


def _answer(status: int) -> Callable[[Request, Exception], Response]:
    return lambda _, error: JSONResponse({"detail": inert(without_passwords(str(error)))}, status)


def _not_understood(_: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    if any(e["type"] == "json_invalid" for e in error.errors()):  # its `loc` is no field's name
        return JSONResponse({"detail": "The body is not valid JSON."}, 422)
    faults = (
        f"{'.'.join(map(str, e['loc'][1:])) or 'body'}: {e['msg']}" for e in error.errors()[:5]
    )
    return JSONResponse({"detail": inert("; ".join(faults) + ".")}, 422)
