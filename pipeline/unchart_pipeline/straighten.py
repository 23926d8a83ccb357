"""The straightened picture that detection and measuring share: level, and of a bounded size."""

import math

import cv2
import numpy as np

from unchart_pipeline.geometry import Box, Floats, Picture

MAX_PIXELS = 5_000_000  # finer detail than this does not change a value
MAX_SKEW = 5.0  # degrees; scanners do no worse
MIN_SKEW = 0.25  # degrees; less is not worth the blur of turning
MIN_GAIN = 0.07  # how much sharper rows and columns must both become, and again for each degree
SEARCH_SIDE = 700  # pixels
EDGE_CONTRAST = 60  # Sobel response, about 15 grey levels


def resized(picture: Picture, scale: float) -> Picture:
    size = [max(round(side * scale), 1) for side in picture.shape[1::-1]]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(picture, size, interpolation=method), np.uint8)


def in_grey(picture: Picture, scale: float) -> Picture:
    """Shrunk by `scale` where that is below 1."""
    grey = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8)
    return resized(grey, scale) if scale < 1 else grey


def find_skew(picture: Picture) -> float:
    """The anticlockwise turn in degrees that makes a scan's lines level."""
    grey = cv2.GaussianBlur(in_grey(picture, SEARCH_SIDE / max(picture.shape)), (3, 3), 0)
    dx, dy = (np.abs(cv2.Sobel(grey, cv2.CV_32F, 1 - d, d)) for d in (0, 1))
    level, upright = (
        np.array(np.divmod(np.flatnonzero(edges), grey.shape[1]), np.float32)
        for edges in (dy > 2 * dx + EDGE_CONTRAST, dx > 2 * dy + EDGE_CONTRAST)
    )
    if min(len(level[0]), len(upright[0])) < 100:
        return 0.0

    def sharpness(degrees: float) -> Floats:
        slope = math.tan(math.radians(degrees))
        return np.array(
            [_peakedness(level[0] - slope * level[1]), _peakedness(upright[1] + slope * upright[0])]
        )

    coarse = max(np.arange(-MAX_SKEW, MAX_SKEW + 0.1, 0.5), key=lambda a: sharpness(a).prod())
    best = max(coarse + np.arange(-0.3, 0.31, 0.05), key=lambda a: sharpness(a).prod())
    believed = (
        abs(best) >= MIN_SKEW
        and (sharpness(best) > (1 + MIN_GAIN * (1 + abs(best))) * sharpness(0)).all()
    )
    return float(best) if believed else 0.0


def _peakedness(positions: Floats) -> float:
    counts = np.bincount((positions - positions.min() + 0.5).astype(int)).astype(float)
    return float((np.convolve(counts, [1, 2, 1]) ** 2).sum())


def _scale(picture: Picture) -> float:
    return float(min(1, (MAX_PIXELS / (picture.shape[0] * picture.shape[1])) ** 0.5))


def is_sideways(skew: float) -> bool:
    return abs(skew) > MAX_SKEW * 2


def levelling(width: float, height: float, skew: float) -> Floats:
    """The matrix that turns a picture about its middle. Sideways, its sides change places."""
    turn = np.asarray(cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1), float)
    turn[:, 2] += np.array([1, -1]) * (height - width) / 2 * is_sideways(skew)
    return turn


def straightened(picture: Picture, skew: float) -> Picture:
    if _scale(picture) < 1:
        picture = resized(picture, _scale(picture))
    if is_sideways(skew):
        quarter = round(skew / 90)
        picture, skew = np.ascontiguousarray(np.rot90(picture, quarter)), skew - 90 * quarter
    if not skew:
        return picture
    height, width = picture.shape[:2]
    turned = cv2.warpAffine(
        picture, levelling(width, height, skew), (width, height),
        flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE,
    )  # fmt: skip
    return np.asarray(turned, np.uint8)


def box_in_original(box: Box, picture: Picture, skew: float) -> Box:
    """Where a box of the straightened picture lies in `picture`, in whole pixels."""
    height, width = picture.shape[:2]
    back = cv2.invertAffineTransform(levelling(width, height, skew))
    corners = np.array(box.corners) / _scale(picture) @ back[:, :2].T + back[:, 2]
    return Box(*(round(side) for side in Box.around(corners.clip(0, (width, height)))))
