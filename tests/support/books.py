"""Small EPUBs and PDFs of our own making."""

import io
import zipfile
from datetime import UTC, datetime

import numpy as np
import pypdfium2 as pdfium
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

from unchart_pipeline.books.archive import Archive
from unchart_pipeline.books.epub.describe import describe_epub
from unchart_pipeline.books.formats import open_book
from unchart_pipeline.books.wording import Choices, Wording
from unchart_pipeline.describe import describe
from unchart_pipeline.result import Chart, Reading, Row

CONTAINER = """<?xml version="1.0"?>
<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/>
</rootfiles></container>"""
PACKAGE = """<?xml version="1.0" encoding="UTF-8"?>
<package xmlns="http://www.idpf.org/2007/opf" version="{version}" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">pets</dc:identifier><dc:title>Pets</dc:title>
<dc:language>{language}</dc:language>{metadata}
</metadata>
<manifest>{items}</manifest>
<spine{toc}>{spine}</spine>
</package>"""
PAGE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html{dtd}>
<html xmlns="http://www.w3.org/1999/xhtml" xml:lang="{language}">
<head><title>Pets</title></head>
<body>{body}</body>
</html>"""
XHTML_11 = ' PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://www.w3.org/TR/xhtml11/DTD/xhtml11.dtd"'
NAV = """<nav xmlns:epub="http://www.idpf.org/2007/ops" epub:type="toc">
<ol><li><a href="text/1.xhtml">Pets</a></li></ol></nav>"""
NCX = """<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1">
<head><meta name="dtb:uid" content="pets"/></head><docTitle><text>Pets</text></docTitle>
<navMap><navPoint id="n" playOrder="1"><navLabel><text>Pets</text></navLabel>
<content src="text/1.xhtml"/></navPoint></navMap></ncx>"""
TYPES = {"png": "image/png", "jpg": "image/jpeg", "svg": "image/svg+xml"}
CHAPTER, DESCRIPTIONS = "book/text/1.xhtml", "book/unchart-descriptions.xhtml"
PROSE = "The people of the town keep many pets, and the council counts them in each year."


def png(colour="red"):
    out = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(out, "PNG")
    return out.getvalue()


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else method)
    return out.getvalue()


def entries_of(book):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def epub(*bodies, images=None, version="3.0", language="en", metadata="", extra=None):
    """Chapters are book/text/N.xhtml, and images book/NAME."""
    images = {"chart.png": png(), "photo.png": png("blue")} if images is None else images
    page = {"dtd": "" if version == "3.0" else XHTML_11, "language": language}
    files, items = {f"book/{name}": data for name, data in images.items()}, []
    for number, name in enumerate(images):
        href = name.replace(" ", "%20")
        items.append(f'<item id="i{number}" href="{href}" media-type="{TYPES[name[-3:]]}"/>')
    for number, body in enumerate(bodies, start=1):
        files[f"book/text/{number}.xhtml"] = PAGE.format(body=body, **page)
        marks = f'id="c{number}" href="text/{number}.xhtml" media-type="application/xhtml+xml"'
        svg = ' properties="svg"' * ("<svg" in body and version == "3.0")
        items.append(f"<item {marks}{svg}/>")
    if version == "3.0":
        files["book/nav.xhtml"] = PAGE.format(body=NAV, **page)
        items.append(
            '<item id="n" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>'
        )
        metadata += '<meta property="dcterms:modified">2020-01-01T00:00:00Z</meta>'
    else:
        files["book/toc.ncx"] = NCX
        items.append('<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>')
    package = PACKAGE.format(
        version=version,
        language=language,
        metadata=metadata,
        items="\n".join(items),
        toc=' toc="ncx"' * (version == "2.0"),
        spine="".join(f'<itemref idref="c{n + 1}"/>' for n in range(len(bodies))),
    )
    first = {"mimetype": "application/epub+zip", "META-INF/container.xml": CONTAINER}
    return zipped(first | {"book/package.opf": package} | files | (extra or {}))


def images_of(book, name="book"):
    with open_book(io.BytesIO(book), name) as opened:
        return [image for part in range(opened.parts) for image in opened.images(part)]


def pets(dogs=48, status="read", label="Dogs"):
    values = {label: dogs, "Cats": 31}
    rows = tuple(Row(label=name, value=value, basis="printed") for name, value in values.items())
    chart = Chart(kind="bar", orientation="vertical", x_title="Pet", y_title="Homes", rows=rows)
    return Reading(kind="bar", status=status, charts=(chart,))


def wording(reading, **more):
    words = describe(reading, approved=more.get("approved", False), tabled=True)
    return Wording(**vars(words) | more, reading=reading)


PHOTO = wording(Reading(kind="other", status="not_a_chart"))


def described(book, chart=None, photo=PHOTO, **choices):
    """The copy and the report, where every image but photo.png is a chart."""

    def wording_of(place):
        return photo if place.image_name == "book/photo.png" else chart or wording(pets())

    out, now = io.BytesIO(), datetime.now(UTC)
    report = describe_epub(io.BytesIO(book), out, wording_of, Choices(**choices), now)
    assert next(iter(Archive(out).entries)) == "mimetype"
    return out.getvalue(), report


def page(draw, caption="Figure 1. Pets in the town", size=(8.27, 11.69)):
    """Two paragraphs with a figure and its caption between them. `draw` is given the axes."""
    figure = Figure(figsize=size)
    for top in (0.9, 0.36):
        for line in range(6):
            figure.text(0.14, top - line * 0.016, PROSE, size=10)
    if caption:
        figure.text(0.14, 0.41, caption, size=9)
    draw(axes := figure.add_axes((0.25, 0.49, 0.5, 0.25)))
    return figure, axes


def bars(axes):
    axes.bar(["Dogs", "Cats", "Fish"], [48, 31, 12])
    axes.set(title="Pets by kind", xlabel="Pet", ylabel="Homes")


def pdf(*figures):
    out = io.BytesIO()
    with PdfPages(out, metadata={"Title": "Pets"}) as pages:
        for figure in figures:
            pages.savefig(figure)
    return out.getvalue()


def scanned(document, angle=0.6):
    """Its first page as a crooked, grainy picture on grey paper, with a shadow at the edge."""
    image = pdfium.PdfDocument(document)[0].render(scale=2, grayscale=True).to_pil()
    grey = np.array(image.rotate(angle, Image.Resampling.BICUBIC, fillcolor=255)) * 0.85
    grey[-40:], grey[:, :15] = 20, 20
    grey += np.random.default_rng(0).normal(0, 4, grey.shape)
    out = io.BytesIO()
    Image.fromarray(grey.clip(0, 255).astype(np.uint8)).save(out, "PDF", resolution=144)
    return out.getvalue()


def raw_pdf(content, resources="", page_marks="", catalog="", objects=(), trailer=""):
    """One A4 page, written by hand. Further objects are numbered from 5."""
    bodies = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R "
        f"/Resources << {resources} >> {page_marks} >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        *objects,
    ]
    text, places = "%PDF-1.7\n", ""
    for number, body in enumerate(bodies, start=1):
        places += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(bodies) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(text)}\n%%EOF"
    return f"{text}xref\n0 {size}\n0000000000 65535 f \n{places}{end}".encode()
