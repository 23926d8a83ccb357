"""What happens to a figure between its maker and us: surroundings, recolouring and wear."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from training.generator.dice import Dice
from training.generator.non_charts.canvas import WHITE, Canvas, mix, pale, part_of, vivid
from training.generator.non_charts.screens import draw_toolbar
from training.generator.non_charts.tables import draw_cells
from training.generator.non_charts.windows import draw_window
from unchart_pipeline.geometry import Box, Picture

WORKING_SIDE = 520  # pixels; the network sees less than half of this
THUMBNAIL_AREA = 225 * 225  # what image searches serve


def damaged(dice: Dice, picture: Picture, strength: float, backdrops: Sequence[Picture]) -> Picture:
    """Each kind of damage by its own chance, scaled by `strength`. Backdrops are not charts."""
    if max(picture.shape[:2]) > WORKING_SIDE:
        picture = _scaled(picture, WORKING_SIDE / max(picture.shape[:2]))
    chances: dict[Callable[[Dice, Picture], Picture], float] = {
        _recoloured: 0.35,
        _faded: 0.15,
        _cropped: 0.2,
        _repeated: 0.05,
        lambda dice, picture: _tinted(dice, picture, dice.choice(backdrops)): 0.1,
        _surrounded: 0.13,
        _watermarked: 0.05,
        _tilted: 0.06,
        _thumbnail: 0.35,
    }
    for change, chance in chances.items():
        if dice.chance(chance * strength):
            picture = np.ascontiguousarray(change(dice, picture))
    return picture


def beside(dice: Dice, picture: Picture, other: Picture) -> Picture:
    """Beside or over an illustration, as in an infographic."""
    height, width = picture.shape[:2]
    if width > 1.6 * height:
        return np.vstack(dice.sample([picture, _resized(other, width, height)], 2))
    other = _resized(other, width * dice.uniform(0.5, 1.1), height)
    return np.hstack(dice.sample([picture, other], 2))


def _resized(picture: Picture, width: float, height: float) -> Picture:
    size = max(round(width), 8), max(round(height), 8)
    return np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), np.uint8)


def _scaled(picture: Picture, factor: float) -> Picture:
    return _resized(picture, picture.shape[1] * factor, picture.shape[0] * factor)


def _recoloured(dice: Dice, picture: Picture) -> Picture:
    if dice.chance(0.25):
        grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        return np.asarray(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), np.uint8)
    if dice.chance(0.1):
        return ~picture
    return np.asarray(cv2.transform(picture, np.eye(3)[dice.sample(range(3), 3)]), np.uint8)


def _faded(dice: Dice, picture: Picture) -> Picture:
    curve = 255 * np.linspace(0, 1, 256) ** dice.spread(0.5, 2)
    faded = 255 - (255 - curve) * dice.uniform(0.5, 1)
    return np.asarray(cv2.LUT(picture, faded.astype(np.uint8)), np.uint8)


def _cropped(dice: Dice, picture: Picture) -> Picture:
    height, width = picture.shape[:2]
    left, top, right, bottom = (int(dice.uniform(0, 0.1) * side) for side in (width, height) * 2)
    return picture[top : height - bottom, left : width - right]


def _repeated(dice: Dice, picture: Picture) -> Picture:
    """As panels of one figure."""
    rows, columns = dice.one_of((1, 2), (1, 2), (2, 1), (2, 2), (1, 3), (1, 3), (2, 3))
    small = _scaled(picture, 1 / max(rows, columns) ** 0.8)
    return np.vstack(
        [
            np.hstack(
                [_recoloured(dice, small) if dice.chance(0.3) else small for _ in range(columns)]
            )
            for _ in range(rows)
        ]
    )


def _tinted(dice: Dice, picture: Picture, backdrop: Picture) -> Picture:
    """Printed on a wash of colour, or over a faint photograph."""
    height, width = picture.shape[:2]
    if dice.chance(0.3):
        wash = 255 - (255 - backdrop) // dice.randint(3, 6)
    else:
        wash = np.array(
            [[pale(dice)], [dice.one_of(WHITE, mix(vivid(dice), WHITE, 0.5))]], np.uint8
        )
    wash = np.asarray(cv2.resize(wash, (width, height)), np.uint8)
    return np.asarray(cv2.multiply(picture, wash, scale=1 / 255), np.uint8)


def _surrounded(dice: Dice, picture: Picture) -> Picture:
    """In a spreadsheet, a program's window, a page of text or a coloured slide."""
    height, width = picture.shape[:2]
    shrink = min(330 / max(height, width), 1)
    picture = _scaled(picture, shrink)
    height, width = picture.shape[:2]
    canvas = Canvas(
        dice, (round(width * dice.uniform(1.05, 1.8)), round(height * dice.uniform(1.15, 1.7)) + 10)
    )
    canvas.em = dice.randint(5, 8)
    left = dice.randint(0, canvas.width - width)
    top = round((canvas.height - height) * dice.uniform(0.4, 1))
    setting = dice.weighted({"sheet": 4, "window": 2, "page": 2, "slide": 1.5})
    if setting == "sheet":
        for x in range(12, canvas.width, dice.randint(25, 50)):
            canvas.rectangle(Box(x, 0, x, canvas.height), canvas.faint)
        for y in range(0, canvas.height, dice.randint(8, 13)):
            canvas.rectangle(Box(0, y, canvas.width, y), canvas.faint)
        beside = Box(4, top, left - 4, top + height * dice.uniform(0.4, 1))
        above = Box(left, 0.3 * top, left + width * dice.uniform(0.5, 1), top - 3)
        for room in (beside, above):
            if min(room.width, room.height) > 30 and dice.chance(0.7):
                draw_cells(canvas, room)
        if dice.chance(0.75):
            draw_toolbar(canvas, Box(0, 0, canvas.width, top * dice.uniform(0.4, 0.95)))
    elif setting == "window":
        draw_window(canvas)
    elif setting == "page":
        for y in range(8, canvas.height, canvas.em * 2):
            canvas.text(" ".join(canvas.words(4) for _ in range(dice.randint(0, 6))), (6, y), 0)
    else:
        canvas.rectangle(canvas.box, dice.one_of(vivid(dice), pale(dice), (0, 0, 0)))
        canvas.text(
            canvas.words(4), (canvas.width / 2, top / 2), size=min(top / 2, 26), colour=vivid(dice)
        )
    canvas.pixels[top : top + height, left : left + width] = picture
    if dice.chance(0.6):
        canvas.rectangle(Box(left, top, left + width, top + height), None, canvas.faint)
    return canvas.pixels


def _watermarked(dice: Dice, picture: Picture) -> Picture:
    canvas = Canvas(dice, (picture.shape[1], picture.shape[0]))
    canvas.pixels = picture.copy()
    text, size = canvas.words(), canvas.width / dice.uniform(7, 20)
    for _ in range(dice.one_of(1, 1, 6)):
        canvas.text(
            text,
            canvas.spot(part_of(canvas.box, 0.2, 0.1, 0.8, 0.9)),
            size=size,
            colour=(140, 140, 140),
        )
    opacity = dice.uniform(0.25, 0.7)
    return np.asarray(cv2.addWeighted(canvas.pixels, opacity, picture, 1 - opacity, 0), np.uint8)


def _tilted(dice: Dice, picture: Picture) -> Picture:
    height, width = picture.shape[:2]
    corners = np.array(Box(0, 0, width, height).corners, np.float32)
    moved = corners + (corners.mean(0) - corners) * dice.arrays.uniform(0, 0.25, (4, 2))
    view = cv2.getPerspectiveTransform(corners, moved.astype(np.float32))
    tilted = cv2.warpPerspective(picture, view, (width, height), borderValue=picture[0, 0].tolist())
    return np.asarray(tilted, np.uint8)


def _thumbnail(dice: Dice, picture: Picture) -> Picture:
    area = THUMBNAIL_AREA * dice.spread(0.55, 1.6)
    small = _scaled(picture, min((area / picture.shape[0] / picture.shape[1]) ** 0.5, 1))
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(35, 90)])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)
