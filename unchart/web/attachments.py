"""Responses that a browser saves."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import accumulate, takewhile
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from fastapi.responses import Response, StreamingResponse

from unchart_pipeline.scratch import scratch_folder

CHUNK_BYTES = 1 << 20
MAX_NOTE_BYTES = 2000  # proxies allow as little as 4 kB for all headers
TYPES = {
    "csv": "text/csv",
    "epub": "application/epub+zip",
    "html": "text/html",
    "json": "application/json",
    "jsonl": "application/jsonl",
    "pdf": "application/pdf",
    "png": "image/png",
    "svg": "image/svg+xml",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def documented(*suffixes: str) -> dict[str, Any]:
    """The arguments of a route that answers with such files."""
    content: dict[str, Any] = {TYPES[suffix]: {} for suffix in suffixes}
    return {"response_class": Response, "responses": {200: {"content": content}}}


def stem(source: str) -> str:
    return re.sub(r"[^\w .-]+", "-", PurePosixPath(source).stem)[:100].strip(" .") or "figure"


def attachment(content: str | bytes, name: str, suffix: str) -> Response:
    return Response(content, headers=_headers(name, suffix), media_type=TYPES[suffix])


def written(write: Callable[[Path], object], name: str, suffix: str) -> Response:
    """A file too large for memory. It is whole before it is sent, so an error is still an error."""
    with ExitStack() as stack:
        path = stack.enter_context(scratch_folder()) / "download"
        write(path)
        size, file = path.stat().st_size, stack.enter_context(path.open("rb"))
        until_sent = stack.pop_all()

    def chunks() -> Iterator[bytes]:
        with until_sent:
            yield from iter(lambda: file.read(CHUNK_BYTES), b"")

    headers = _headers(name, suffix) | {"Content-Length": str(size)}
    return StreamingResponse(chunks(), headers=headers, media_type=TYPES[suffix])


def with_notes(response: Response, notes: Iterable[str]) -> Response:
    """Lines for whoever asked for the file, as many as fit, in the header `Unchart-Notes`."""
    joined = accumulate(notes, lambda text, note: f"{text}\n{note}")
    fitting = list(takewhile(lambda text: len(text) <= MAX_NOTE_BYTES, map(quote, joined)))
    if fitting:
        response.headers["Unchart-Notes"] = fitting[-1]
    return response


def _headers(name: str, suffix: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}.{suffix}"}
