"""Better charts from a figure's table."""

import json
from typing import Annotated, Literal

import vl_convert
from fastapi import APIRouter, Depends, Response

from unchart.web.attachments import attachment, documented, stem
from unchart.web.backend import Id, TheBackend, TheFigure
from unchart.web.gallery import Gallery, gallery_of, standalone, table_as_csv
from unchart_db.errors import RequestError
from unchart_db.figures import Figure
from unchart_db.results import result_of_figure
from unchart_pipeline.redesign.gallery import one_design, section_suffix
from unchart_pipeline.redesign.style import Look, styled
from unchart_pipeline.result import Reading

router = APIRouter(prefix="/figures/{figure_id}", tags=["Redesigns"])
TheLook = Annotated[Look, Depends()]


@router.get("/redesigns")
def list_redesigns(figure: TheFigure) -> Gallery:
    """For each of the figure's tables, Vega-Lite designs ranked by how accurately they are read."""
    return gallery_of(result_of_figure(figure), _reading(figure))


@router.get("/redesigns.html", **documented("html"))
def download_gallery(backend: TheBackend, figure: TheFigure, look: TheLook) -> Response:
    """The gallery as one file that needs no network, as `unchart redesign` writes it."""
    gallery = list_redesigns(figure)
    page = standalone(gallery, backend.picture(figure.image_hash or "", small=False), look)
    return attachment(page, f"{gallery.name}-redesigns", "html")


@router.get("/redesigns/{section}/{design}.{format}", **documented("json", "svg", "png"))
def download_design(
    figure: TheFigure,
    section: Id,
    design: str,
    format: Literal["json", "svg", "png"],
    look: TheLook,
) -> Response:
    """One design, by its section's index and its name, as a specification or a picture."""
    approved = figure.review.decisions.approved
    plain = one_design(_reading(figure), section, design, look.order, approved=approved)
    spec = styled(plain, look.palette, look.font)
    suffix = section_suffix(_reading(figure), section)
    name = f"{stem(figure.image_name or figure.source)}{suffix}-{design}"
    if format == "json":
        return attachment(json.dumps(spec, indent=2), f"{name}.vl", format)
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    return attachment(svg if format == "svg" else vl_convert.svg_to_png(svg, 2), name, format)


@router.get("/table.csv", **documented("csv"))
def download_table(figure: TheFigure) -> Response:
    """The figure's table, with its status on each line."""
    name = stem(figure.image_name or figure.source)
    return attachment(table_as_csv(result_of_figure(figure)), name, "csv")


def _reading(figure: Figure) -> Reading:
    if figure.reading is None:
        raise RequestError("This image could not be read, so there is nothing to redesign.")
    return figure.reading
