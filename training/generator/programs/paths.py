"""SVG's outlines and transforms as arrays."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path

from unchart_pipeline.geometry import Box, Floats

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_T = np.linspace(0, 1, 17)[1:, None]
CUBIC = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])
QUADRATIC = np.hstack([(1 - _T) ** 2, 2 * _T * (1 - _T), _T**2])
CIRCLE = np.array([(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, 2 * math.pi, 65)])


def numbers(text: str) -> list[float]:
    return [float(number) for number in NUMBER.findall(text)]


def shift(x: float, y: float = 0) -> Floats:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def matrix(transform: str) -> Floats:
    total: Floats = np.eye(3)
    for name, arguments in re.findall(r"(\w+)\s*\(([^)]*)\)", transform):
        given = numbers(arguments)
        if name == "translate":
            total = total @ shift(*given)
        elif name == "scale":
            total = total @ np.diag([given[0], given[-1], 1])
        elif name == "rotate":
            angle, x, y = (*given, 0, 0)[:3]
            cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
            total = total @ shift(x, y) @ turn @ shift(-x, -y)
        else:
            total = total @ np.array([given[::2], given[1::2], [0, 0, 1]])
    return total


def placed(points: Floats, transform: Floats) -> Floats:
    return np.asarray(points @ transform[:2, :2].T + transform[:2, 2])


def outlines(tag: str, attributes: Mapping[str, str]) -> list[Floats]:
    """An element's subpaths, with curves in straight pieces. Closed ones end as they start."""

    def take(*names: str) -> list[float]:
        return [numbers(attributes.get(name, "0"))[0] for name in names]

    if tag == "path":
        return _subpaths(attributes.get("d", ""))
    if tag == "line":
        return [np.reshape(take("x1", "y1", "x2", "y2"), (2, 2))]
    if tag == "rect":
        x, y, width, height = take("x", "y", "width", "height")
        return [np.array(Box(x, y, x + width, y + height).corners)[[0, 1, 2, 3, 0]]]
    if tag in ("circle", "ellipse"):
        return [CIRCLE * (take("r") if tag == "circle" else take("rx", "ry")) + take("cx", "cy")]
    if tag in ("polyline", "polygon"):
        points = np.reshape(numbers(attributes["points"]), (-1, 2))
        return [points if tag == "polyline" else np.vstack([points, points[:1]])]
    return []


@lru_cache(maxsize=64)  # the markers of a series repeat one path
def _subpaths(path: str) -> list[Floats]:
    pen = RecordingPen()
    parse_path(path, pen)
    found: list[list[Floats]] = []
    for step, points in pen.value:
        if step == "moveTo":
            found.append([points[0]])
        elif step == "lineTo":
            found[-1].append(points[0])
        elif step == "closePath":
            found[-1].append(found[-1][0])
        elif points:
            weights = CUBIC if step == "curveTo" else QUADRATIC
            found[-1].extend(weights @ np.array([found[-1][-1], *points]))
    return [np.array(points, float) for points in found if len(points) > 1]
