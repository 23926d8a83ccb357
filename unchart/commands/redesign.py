"""`unchart redesign`: a gallery of better charts from one image, as one file."""

from argparse import Namespace
from pathlib import Path

from unchart.library import described, options_for
from unchart.output import whole_file
from unchart.terminal import Exit, count, say
from unchart.web.gallery import gallery_of, standalone
from unchart_db.errors import RequestError
from unchart_pipeline.content import printable, read_image
from unchart_pipeline.errors import UnreadableImageError
from unchart_pipeline.failures import Failure
from unchart_pipeline.read import read_file
from unchart_pipeline.redesign.gallery import NothingToDrawError
from unchart_pipeline.redesign.style import Look
from unchart_workers.editing import preview

ORIGINAL_SIDE = 1600


def run(arguments: Namespace) -> Exit:
    image: Path = arguments.image
    output: Path = arguments.output
    if output.suffix.lower() not in (".html", ".htm"):
        raise RequestError(f"The gallery is a web page, so {output} should end in .html.")
    if output.exists() and output.samefile(image):
        raise RequestError(f"The gallery would overwrite {image}. Choose another name.")
    options = options_for(arguments.ocr or "ppocr", arguments.language)
    with whole_file(output) as partial:
        try:
            with image.open("rb") as file:
                data = read_image(image.stat().st_size, file.read)
            outcome, jpeg = read_file(data, options), preview(data, ORIGINAL_SIDE)
            if isinstance(outcome, Failure):
                raise UnreadableImageError(outcome.error)
            if isinstance(jpeg, Failure):
                raise UnreadableImageError(jpeg.error)
            # The file is made to be passed on, so it names no folder.
            gallery = gallery_of(described(printable(image.name), outcome[0]), outcome[0])
        except (UnreadableImageError, NothingToDrawError) as error:
            raise RequestError(f"{image}: {error}") from None
        partial.write_text(standalone(gallery, jpeg, Look()), encoding="utf-8", newline="")
    designs = sum(len(section.designs) for section in gallery.sections)
    say(f"Wrote {output}, with {count(designs, 'design')}.")
    if gallery.needs_review:
        say(f"Its table needs review, and is marked so. {' '.join(gallery.reasons)}")
    return Exit.DONE
