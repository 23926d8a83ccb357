"""Finds each line of text in the segmenter's maps, with its direction and likely roles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components

from unchart_pipeline.detect.maps import Maps, Pixels, blobs
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.layers import ROLES, TEXT_CORE, TEXT_END

LEAST_AREA = 7  # pixels of core; a lone small digit has about 20
LEAST_CHANCE = 0.6  # at its surest pixel
LONG = 2.5  # cores this many times longer than high show their direction by their shape
SHORT = 2.5  # heights; the length of two digits, or of one with its tick mark
SQUARE_ON = 7  # degrees; text this near to level or upright is taken to be exactly so
SHORT_SQUARE_ON = 22  # the same for a short text, whose direction the network only estimates
SLIGHT = 15  # degrees
LETTER_GAP = 0.2  # heights between the pieces of one label; neighbouring labels come very close
WORD_GAP = 0.8  # the same for the words of a longer text
PROSE = ("title", "axis_title", "series_label", "other")
MAX_PIECES = 1500
KEY_FRINGE = 0.22  # heights by which a key's ink may pass its box


@dataclass(frozen=True)
class TextLine:
    """In pixels of the picture, from the top of the capitals to the baseline."""

    centre: Floats
    length: float
    height: float
    angle: float
    roles: Floats
    block: int
    """Shared by the lines of one wrapped text."""
    clear_before: float = math.inf
    """How far before its start, in heights, something else begins."""
    sunk: float = 0
    """How far a subscript hangs below the baseline, in heights."""

    @cached_property
    def along(self) -> Floats:
        turn = math.radians(self.angle)
        return np.array([math.cos(turn), -math.sin(turn)])

    @cached_property
    def down(self) -> Floats:
        return np.array([-self.along[1], self.along[0]])

    def corners(self, ends: float = 0, above: float = 0, below: float = 0) -> Floats:
        """Clockwise from the top left as it is read, with margins given in heights."""
        start, end = (
            self.along * (self.length / 2 + margin * self.height)
            for margin in (min(ends, self.clear_before), ends)
        )
        top, bottom = (self.down * self.height * side for side in (-0.5 - above, 0.5 + below))
        return np.asarray(
            self.centre + np.array([top - start, top + end, bottom + end, bottom - start])
        )


def find_lines(maps: Maps) -> list[TextLine]:
    chance = maps.chance("text")
    core = chance > 0.5
    _, blocks = cv2.connectedComponents((core | (maps.chance("block") > 0.5)).astype(np.uint8))
    pieces = [
        (pixels, _line(maps, pixels, int(blocks[pixels[0][0], pixels[1][0]])))
        for blob in blobs(core, LEAST_AREA, connectivity=4)
        if chance[blob].max() >= LEAST_CHANCE
        for pixels in _parted(blob, chance)
    ]
    return _in_step(_mended(maps, _leaning_alike(maps, _like_neighbours(maps, pieces))))


def _leaning_alike(
    maps: Maps, pieces: list[tuple[Pixels, TextLine]]
) -> list[tuple[Pixels, TextLine]]:
    """Some programs turn tick labels only just enough to part them, so that some pass for level."""
    ticks = [ROLES[line.roles.argmax()] == "x_tick" for _, line in pieces]
    slants = [line.angle for _, line in compress(pieces, ticks) if 0 < abs(line.angle) < SLIGHT]
    if len(slants) < max(2, sum(ticks) / 3):
        return pieces
    return [
        (pixels, _line(maps, pixels, line.block, float(np.median(slants))) if tick else line)
        for (pixels, line), tick in zip(pieces, ticks, strict=True)
    ]


def _like_neighbours(
    maps: Maps, pieces: list[tuple[Pixels, TextLine]]
) -> list[tuple[Pixels, TextLine]]:
    """A character or two hardly show their direction, and a turned 6 is read as 9. So they lie
    level, or run up the page, where the nearest texts of their role do."""
    centres = np.array([line.centre for _, line in pieces])
    angles = np.array([line.angle for _, line in pieces])
    roles = np.array([ROLES[line.roles.argmax()] for _, line in pieces])
    settled = list(pieces)
    for i, (pixels, line) in enumerate(pieces[:MAX_PIECES]):
        if not line.angle or line.length > SHORT * line.height or roles[i] == "axis_title":
            continue
        fellows = np.flatnonzero(roles == roles[i])
        near = angles[fellows[np.argsort(np.hypot(*(centres[fellows] - line.centre).T))][1:5]]
        if 3 * np.count_nonzero(near) < max(len(near), 1):
            settled[i] = pixels, _line(maps, pixels, line.block, 0)
        elif 2 * np.sum(near == 90) >= len(near) and line.angle != 90:
            settled[i] = pixels, _line(maps, pixels, line.block, 90)
    return settled


def _mended(maps: Maps, pieces: list[tuple[Pixels, TextLine]]) -> list[TextLine]:
    """Join the pieces of a broken line, which would each be read with a part of the other."""
    if not 1 < len(pieces) <= MAX_PIECES:
        return [line for _, line in pieces]
    lines = _in_step([line for _, line in pieces])
    centres, along, down, length, height, angle, block = (
        np.array([getattr(line, name) for line in lines])
        for name in ("centre", "along", "down", "length", "height", "angle", "block")
    )
    apart = centres[None] - centres[:, None]
    size = np.maximum(height[:, None], height)
    gaps = (np.abs((apart * along[:, None]).sum(axis=2)) - (length[:, None] + length) / 2) / size
    roles = np.array([ROLES[line.roles.argmax()] for line in lines])
    # Labels that stand across their axis have no neighbour in line with them.
    prose = np.isin(roles, PROSE) | np.where(angle == 0, roles == "y_tick", roles == "x_tick")
    reach = np.where(prose[:, None] & prose, WORD_GAP, LETTER_GAP)
    beside = np.abs((apart * down[:, None]).sum(axis=2))
    joined = (
        (beside < 0.3 * size)
        & (np.abs(angle[:, None] - angle) < SHORT_SQUARE_ON)
        & (gaps < np.where(block[:, None] == block, np.maximum(reach, WORD_GAP), reach))
    )
    turned = ((angle != 0) & (roles == "x_tick") & (length > 2 * height))[:, None]
    aside = beside / height[:, None]
    joined |= turned & (length < 2.2 * height[:, None]) & (aside < 0.4) & (gaps < WORD_GAP)
    count, groups = connected_components(joined & (length[:, None] >= length), directed=False)
    mended = []
    for members in (np.flatnonzero(groups == group) for group in range(count)):
        rows, columns = (np.concatenate([pieces[i][0][d] for i in members]) for d in (0, 1))
        longest = lines[max(members, key=lambda i: length[i])]
        whole = longest if len(members) == 1 else _line(maps, (rows, columns), longest.block)
        roles_kept = longest.roles if longest.angle else whole.roles
        mended.append(replace(whole, height=longest.height, roles=roles_kept))
    return mended


def _parted(blob: Pixels, chance: Floats) -> list[Pixels]:
    """Part texts that touch by a weak bridge, giving each pixel to the nearest sure core."""
    top, left = blob[0].min(), blob[1].min()
    rows, columns = blob[0] - top, blob[1] - left
    sure = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    sure[rows, columns] = chance[blob] > 0.75
    cores = blobs(sure, max(LEAST_AREA, len(rows) * 0.02), connectivity=4)
    if len(cores) < 2:
        return [blob]
    distances = []
    for core in cores:
        outside = np.ones_like(sure)
        outside[core] = 0
        distances.append(cv2.distanceTransform(outside, cv2.DIST_L2, 3)[rows, columns])
    nearest = np.argmin(distances, axis=0)
    return [(blob[0][nearest == i], blob[1][nearest == i]) for i in range(len(cores))]


def _line(maps: Maps, pixels: Pixels, block: int, angle: float | None = None) -> TextLine:
    points = np.column_stack(pixels[::-1]) + 0.5
    output = maps.text_output(pixels).mean(axis=0)
    if angle is None:
        angle = _angle(points, float(np.degrees(np.arctan2(-output[-1], output[-2]))))
    along = np.array([np.cos(np.radians(angle)), -np.sin(np.radians(angle))])
    reach, middle = points @ along, points.mean(axis=0)
    length = np.ptp(reach) + 1
    height = (
        min(np.std(points @ (-along[1], along[0])) * 12**0.5 + 0.2, 1.15 * len(points) / length)
        / TEXT_CORE
    )
    centre = middle + along * ((reach.min() + reach.max()) / 2 - middle @ along)
    odds = np.exp(output[: len(ROLES)] - output[: len(ROLES)].max())
    return TextLine(
        centre * maps.pixel,
        float(length + 2 * TEXT_END * height) * maps.pixel,
        float(max(height, 3)) * maps.pixel,
        float(angle),
        odds / odds.sum(),
        block,
    )


def _angle(points: Floats, estimate: float) -> float:
    spreads, directions = np.linalg.eigh(np.cov(points.T))
    angle, slack = estimate, SHORT_SQUARE_ON
    if spreads[1] > LONG**2 * spreads[0]:
        axis = float(np.degrees(np.arctan2(-directions[1, 1], directions[0, 1])))
        angle, slack = (axis + 90) % 180 - 90, SQUARE_ON
        if abs(angle) > 90 - SQUARE_ON:
            angle = 90 if estimate > -20 else -90  # text nearly always runs up the page
    square = 90 * round(angle / 90)
    return float(square if abs(angle - square) < slack else angle)


def _in_step(lines: list[TextLine]) -> list[TextLine]:
    """Slanted tick labels all have one slant, which their longest show best."""
    sides = [line for line in lines if ROLES[line.roles.argmax()] == "y_tick"]
    if 2 <= sum(line.angle == 90 for line in sides) >= 0.4 * len(sides):  # so are turned numbers
        lines = [_turned(line) if any(line is side for side in sides) else line for line in lines]
    ticks = [line for line in lines if ROLES[line.roles.argmax()] == "x_tick"]
    slanted = [line for line in ticks if line.angle]
    if len(slanted) < max(3, 0.6 * len(ticks)):
        return lines
    if sum(line.angle == 90 for line in slanted) >= 0.6 * len(ticks):
        lines = [_turned(line) if any(line is tick for tick in ticks) else line for line in lines]
    longest = sorted(slanted, key=lambda line: -line.length)[: len(slanted) // 2 + 1]
    slant = float(np.median([line.angle for line in longest]))
    return [
        replace(line, angle=slant) if line.angle and abs(line.angle - slant) < 25 else line
        for line in lines
    ]


def _turned(line: TextLine) -> TextLine:
    if line.angle or line.length > 1.5 * line.height:
        return line
    return replace(line, angle=90, length=line.height, height=max(line.length, line.height))


def cut_out(picture: Picture, line: TextLine, margins: tuple[float, float, float]) -> Picture:
    """The line turned level."""
    corners = line.corners(margins[0], margins[1], max(margins[2], line.sunk + 0.15))
    zoom = max(1, 30 / line.height)  # enlarge once, while turning, not twice
    width, height = (max(round(zoom * np.hypot(*(corners[i] - corners[0]))), 2) for i in (1, 3))
    level = np.array([(0, 0), (width, 0), (width, height)], np.float32) - 0.5
    matrix = cv2.getAffineTransform((corners[:3] - 0.5).astype(np.float32), level)
    crop = cv2.warpAffine(
        picture, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(crop, np.uint8)


def clear_of_keys(line: TextLine, swatches: Sequence[Box]) -> TextLine:
    """The edge of a key that stands close before its name would be read as a character."""
    box = Box.around(line.corners())
    gaps = [
        (box.left - key.right) / line.height
        for key in swatches
        if key.overlap(box, 1) > 0 and key.centre[0] < box.left - 0.3 * line.height
    ]
    if line.angle or not gaps or ROLES[line.roles.argmax()] != "legend_entry":
        return line
    return replace(line, clear_before=max(min(gaps) - KEY_FRINGE, 0.05))
