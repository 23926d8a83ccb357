"""An SVG's markup written anew, without its DTD and every reference to a file or URL.

No tree is built, which would take thirty times the file's size.
"""

import io
import re
from html import escape
from xml.parsers import expat

from unchart_pipeline.errors import UnreadableImageError

MAX_BYTES = 50_000_000
MAX_ELEMENTS = 350_000  # each takes up to 2 kB to draw
MAX_DEPTH = 256
# A nested SVG could name files in its turn.
OWN_PICTURE = re.compile(r"\s*data:image/(?:png|jpe?g|gif|webp)[;,]")
ENCODING = re.compile(rb"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")
NESTED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)[^#]")


class Rewriter:
    """Raises UnreadableImageError. `elements` and `has_text` are known once it has written."""

    def __init__(self, data: bytes) -> None:
        if len(data) > MAX_BYTES:
            raise UnreadableImageError(
                f"The SVG is larger than {MAX_BYTES // 10**6} MB. Use a PNG."
            )
        self._data, self._out, self._size = data, io.StringIO(), len(data)
        self.open: list[str] = []
        """The local names of the elements around the present place."""
        self.elements, self.has_text, self._entities = 0, False, 0

    def written(self) -> str:
        parser = expat.ParserCreate()  # which fetches no entity unless it is given the means
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self.characters, self._entity
        declared = ENCODING.match(self._data)
        try:
            parser.Parse(self._data.decode(declared[1].decode() if declared else "utf-8-sig"), True)
        except UnreadableImageError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise damaged(error) from error
        with self._out:
            return self._out.getvalue()

    def attributes(self, given: dict[str, str]) -> dict[str, str]:
        """Those to write for the element that has just been opened."""
        is_picture = self.open[-1] in ("image", "feImage")
        return {
            name: value
            for name, value in given.items()
            if name.rpartition(":")[2] != "href"
            or (OWN_PICTURE.match(value) if is_picture else value.startswith("#"))
        }

    def characters(self, text: str) -> None:
        self._out.write(escape(text, quote=False))

    def _start(self, name: str, given: dict[str, str]) -> None:
        self.open.append(name.rpartition(":")[2])
        self.elements += 1
        self.has_text |= self.open[-1] == "text"
        if self.elements > MAX_ELEMENTS:
            raise UnreadableImageError(
                f"The SVG has more than {MAX_ELEMENTS:,} elements. Use a PNG."
            )
        if len(self.open) > MAX_DEPTH:
            raise ValueError(f"its elements nest more than {MAX_DEPTH} deep")
        marks = "".join(f' {key}="{escape(text)}"' for key, text in self.attributes(given).items())
        self._out.write(f"<{name}{marks}>")

    def _end(self, name: str) -> None:
        self.open.pop()
        self._out.write(f"</{name}>")

    def _entity(self, name: str, _is_parameter: bool, value: str | None, *_: str | None) -> None:
        """Drawing programs name a few styles and namespaces so."""
        self._entities += 1
        self._size += len(value or "") * self._data.count(f"&{name};".encode())
        too_many = self._entities * len(self._data) > 20 * MAX_BYTES  # to count the uses of each
        if too_many or NESTED_ENTITY.search(value or "") or self._size > 2 * MAX_BYTES:
            raise ValueError("its entities swell it")


def damaged(error: Exception) -> UnreadableImageError:
    return UnreadableImageError(
        f"The SVG image is cut off or damaged ({error}). Copy or export it again."
    )
