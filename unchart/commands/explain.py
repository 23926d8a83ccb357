"""`unchart explain`: a picture of how one image was read."""

from argparse import Namespace
from pathlib import Path

from unchart.library import options_for
from unchart.output import whole_file
from unchart.terminal import Exit
from unchart_db.errors import RequestError
from unchart_pipeline.content import read_image
from unchart_pipeline.errors import UnreadableImageError
from unchart_pipeline.explain import draw_explanation
from unchart_pipeline.load import load_picture
from unchart_pipeline.read import read


def run(arguments: Namespace) -> Exit:
    image: Path = arguments.image
    output: Path = arguments.output
    if output.suffix.lower() != ".png":
        raise RequestError(f"The explanation is a PNG image, so {output} should end in .png.")
    if output.exists() and output.samefile(image):
        raise RequestError(f"The explanation would overwrite {image}. Choose another name.")
    options = options_for(arguments.ocr or "ppocr", arguments.language)
    try:
        with image.open("rb") as file:
            picture = load_picture(data := read_image(image.stat().st_size, file.read))
    except UnreadableImageError as error:
        raise RequestError(f"{image}: {error}") from None
    found = read(picture, options, data)
    drawn = draw_explanation(picture, found.classification, found.detection, found.reading)
    with whole_file(output) as partial:
        partial.write_bytes(drawn)
    return Exit.DONE
