"""Tagged PDFs of our own making."""

import io

import pikepdf
from matplotlib.figure import Figure
from pikepdf import Array, Dictionary, Name

from tests.support.books import PROSE, bars, pdf

A4 = (8.27, 11.69)


def sheet():
    """A page with no paper, so that several can lie on one another."""
    figure = Figure(figsize=A4)
    figure.patch.set_visible(False)
    return figure


def chart(*places, draw=bars):
    figure = sheet()
    for place in places or [(0.25, 0.49, 0.5, 0.25)]:
        draw(figure.add_axes(place))
    return figure


def text(words=PROSE, top=0.9, lines=6, left=0.14, **style):
    figure = sheet()
    for line in range(lines):
        figure.text(left, top - line * 0.016, words, **{"size": 10} | style)
    return figure


def tagged_pdf(*parts, roles=None, language="en"):
    """One page. A part is a type of element (None for an artifact), a sheet, and any entries."""
    book = pikepdf.new()
    page = book.add_blank_page(page_size=(A4[0] * 72, A4[1] * 72))
    root = book.make_indirect(Dictionary(Type=Name.StructTreeRoot, RoleMap=roles or {}))
    document = book.make_indirect(Dictionary(S=Name.Document, P=root))
    content, elements, sources = "", [], []
    for role, figure, *entries in parts:
        sources.append(pikepdf.open(io.BytesIO(pdf(figure))))
        form = book.copy_foreign(sources[-1].pages[0].as_form_xobject())
        mark = f"/{role} <</MCID {len(elements)}>> BDC" if role else "/Artifact BMC"
        content += f"{mark} q {page.add_resource(form, Name.XObject)} Do Q EMC\n"
        if role:
            own = {"S": Name(f"/{role}"), "P": document, "Pg": page.obj, "K": len(elements)}
            elements.append(book.make_indirect(Dictionary(**own, **dict(*entries))))
    page.Contents, page.StructParents = book.make_stream(content.encode()), 0
    root.K, document.K = document, Array(elements)
    root.ParentTree = book.make_indirect(Dictionary(Nums=[0, Array(elements)]))
    book.Root.StructTreeRoot, book.Root.MarkInfo = root, Dictionary(Marked=True)
    book.Root.Lang = language
    return saved(book)


def saved(book, **how):
    book.save(out := io.BytesIO(), **how)
    return out.getvalue()
