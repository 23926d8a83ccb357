"""Names that have no key, since they are printed in the colour of their series."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.detect.record import Mark, Text
from unchart_pipeline.extract.appearance import ink_of, lab_of_ink
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.legends import NAME, Key
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.layout.spacing import words_of
from unchart_pipeline.extract.layout.wrapping import joined
from unchart_pipeline.extract.lines.leftovers import among_inks, inks_in
from unchart_pipeline.geometry import Box, Floats

# Distances are in CIELAB.
COLOURED = 14  # from grey
ALIKE = 16
MAX_TEXTS, MAX_WORDS = 30, 20


def with_coloured_names(panel: Panel) -> Panel | None:
    """They may stand in a title, or in another panel."""
    if len(panel.keys) > 1:
        return None
    texts = [
        text
        for text in (*panel.found.texts, *panel.other_texts)
        if NAME.search(text.text) and not text.angle and text.role not in ("x_tick", "y_tick")
    ]
    keys, taken = [], [_colour(panel, label) for label in panel.x.labels[:1] + panel.y.labels[:1]]
    for text in sorted(texts, key=lambda text: text.role in ("title", "other"))[:MAX_TEXTS]:
        runs = list(_coloured_runs(panel, text))
        for run, colour in runs:
            if all(np.linalg.norm(colour - c) > ALIKE / 2 for c in taken) and _shows(panel, colour):
                name = text if len(runs) == 1 and text.role != "title" else run
                swatch = (run.lines or (run,))[0].box
                keys.append(Key(name, Mark(swatch, (), 0), lettered=True))
                taken.append(colour)
    return replace(panel, keys=tuple(keys)) if len(keys) > 1 else None


def _shows(panel: Panel, colour: Floats) -> bool:
    """Whether the plot has ink of this hue, beyond any letters."""
    hues = panel.once("hues", lambda: _hues(panel))
    return int((np.abs(np.angle(hues / complex(*colour[1:]))) < 0.35).sum()) > 12


def _hues(panel: Panel) -> NDArray[np.complex128]:
    pixel = panel.found.pixel
    inks, corner = inks_in(panel, panel.plot.grown(-3 * pixel))
    hues, clear = (inks + panel.paper)[..., 1:] @ (1, 1j), np.ones(inks.shape[:2], np.uint8)
    for box in (text.box.grown(text.height / 2) for text in panel.found.texts):
        window(clear, among_inks(box, corner, pixel))[0][:] = 0
    return np.asarray(hues[np.abs(hues) * clear > COLOURED / 2][::2])


def _colour(panel: Panel, text: Text) -> Floats:
    pixels = window(panel.picture, text.box)[0]
    return lab_of_ink(ink_of(pixels[:, :200], panel.paper, None)) if pixels.size else panel.paper


def _coloured_runs(panel: Panel, text: Text) -> Iterator[tuple[Text, Floats]]:
    words = [word for line in text.lines or (text,) for word in words_of(line)]
    runs: list[list[tuple[Text, Floats]]] = []
    for word in words[:MAX_WORDS]:
        colour = panel.once(word, partial(_colour, panel, replace(word, box=_middle(word))))
        if not runs or np.linalg.norm((colour - runs[-1][0][1])[1:]) > ALIKE:
            runs.append([])
        runs[-1].append((replace(word, lines=()), colour))
    for run in runs:
        colour = np.median([own for _, own in run], axis=0)
        if np.hypot(*colour[1:]) > COLOURED and NAME.search((whole := _joined(run)).text):
            yield whole, colour


def _middle(word: Text) -> Box:
    """A word's place in its line is known only roughly."""
    inset = 0.2 * word.box.width
    return word.box.with_span(0, word.box.left + inset, word.box.right - inset)


def _joined(run: Sequence[tuple[Text, Floats]]) -> Text:
    return reduce(joined, (word for word, _ in run))
