"""Finding figures and looking at them."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from unchart.web.backend import MAX_ID, TheBackend, TheFigure
from unchart.web.detail import FigureDetail, detail
from unchart_db import books, browse
from unchart_db.browse import Filter, Order, Page, Queue
from unchart_pipeline.editing.layout import Layout
from unchart_pipeline.result import Kind, Status

QUEUES = "`review`: unchecked and not yet approved. `undescribed`: in a book, with no alt text."

router = APIRouter(tags=["Figures"])


@router.get("/figures")
def list_figures(
    backend: TheBackend,
    job: Annotated[int | None, Query(ge=1, le=MAX_ID)] = None,
    kind: Kind | None = None,
    status: Status | None = None,
    queue: Annotated[Queue | None, Query(description=QUEUES)] = None,
    approved: bool | None = None,
    decorative: bool | None = None,
    error: Annotated[str | None, Query(max_length=4000, description="A failure's cause.")] = None,
    search: Annotated[str, Query(max_length=200, description="Words that must all occur.")] = "",
    order: Annotated[Order, Query(description="`confidence`: the surest first.")] = "id",
    after: Annotated[int, Query(ge=0, le=MAX_ID, description="For the next page.")] = 0,
    before: Annotated[int | None, Query(ge=1, le=MAX_ID, description="For the previous.")] = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 48,
) -> Page:
    """Finished figures. `remaining` counts those beyond the page, up to 1,000."""
    chosen = Filter(
        job=job,
        kind=kind,
        status=status,
        queue=queue,
        search=search,
        approved=approved,
        decorative=decorative,
        error=error,
        order=order,
    )
    return backend.database.read(browse.page, chosen, limit, after, before)


@router.get("/coverage")
def get_coverage(
    backend: TheBackend, job: Annotated[int | None, Query(ge=1, le=MAX_ID)] = None
) -> books.Coverage:
    """How many books were opened and how many not, and so whether the lists hold every image."""
    return backend.database.read(books.coverage, job)


@router.get("/figures/{figure_id}")
def get_figure(backend: TheBackend, figure: TheFigure) -> FigureDetail:
    """A figure with its tables, words, reasons and history."""
    return backend.database.read(detail, figure)


@router.get("/figures/{figure_id}/layout")
def get_layout(backend: TheBackend, figure: TheFigure) -> Layout:
    """The image's size, its texts with their roles, and its plots with their scales."""
    return backend.layout(figure)


@router.get(
    "/images/{image_hash}",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}},
)
def get_image(
    backend: TheBackend,
    image_hash: Annotated[str, Path(pattern="^[0-9a-f]{64}$")],
    small: bool = False,
) -> Response:
    """A figure's image as the reader saw it: a JPEG of up to 2,400 pixels a side, or 440."""
    keep = {"Cache-Control": "private, max-age=86400, immutable"}
    return Response(backend.picture(image_hash, small=small), headers=keep, media_type="image/jpeg")
