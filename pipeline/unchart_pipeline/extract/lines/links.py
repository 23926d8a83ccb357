"""Joins markers by the ink between them, for lines that share a colour and have no legend."""

from itertools import combinations, pairwise

import numpy as np

from unchart_pipeline.extract.appearance import ink_along, lab, sampled
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.traces import Trace
from unchart_pipeline.geometry import Floats

MAX_MARKERS = 70
NEIGHBOURS = 9  # the nearest markers to which one may be joined
BULGES = np.array(
    [0, 0.02, -0.02, 0.04, -0.04, 0.065, -0.065, 0.09, -0.09, 0.12, -0.12]
)  # of a link's length
INK = 24  # CIELAB distance from the paper
SOLID = 0.94  # the share of a link that is inked; guides are dashed
SHARPEST = 0.9  # radians by which a line may turn where others meet it
LEAST_JOINED = 0.85  # of the markers

Link = tuple[int, int]
DETOUR = 1.15  # a link is idle where a way over another marker is at most this much longer


def linked_lines(panel: Panel) -> list[tuple[Trace, Floats]]:
    """Each line with its markers. Nothing unless nearly all markers join up."""
    centres = np.array(sorted(marker.box.centre for marker in panel.found.markers)).reshape(-1, 2)
    if panel.keys or not 4 <= len(centres) <= MAX_MARKERS:
        return []
    apart = np.linalg.norm(centres[:, None] - centres, axis=2)
    near = {
        (min(a, b), max(a, b))
        for a, row in enumerate(np.argsort(apart).tolist())
        for b in row[1 : NEIGHBOURS + 1]
    }
    links = {
        link: path for link in sorted(near) if (path := _stroke(panel, centres, link)) is not None
    }
    direct = [
        (a, b)
        for a, b in links
        if not any(
            (a, c) in links and (c, b) in links and apart[a, c] + apart[c, b] < DETOUR * apart[a, b]
            for c in range(a + 1, b)
        )
    ]
    chains = [chain for chain in _chains(centres, direct) if len(chain) >= 3]
    if len({node for chain in chains for node in chain}) < LEAST_JOINED * len(centres):
        return []
    paths = [np.concatenate([links[link] for link in pairwise(chain)]) for chain in chains]
    for path in paths:
        path[:, 0] = np.maximum.accumulate(path[:, 0])
    inks = [
        ink_along(panel.picture, path, 1.2 * panel.found.pixel, panel.paper, None) for path in paths
    ]
    return [
        (Trace(path, ink), centres[chain])
        for path, ink, chain in zip(paths, inks, chains, strict=True)
    ]


def _stroke(panel: Panel, centres: Floats, link: Link) -> Floats | None:
    """The straight or bowed stroke between two markers, if there is one that passes no third."""
    pixel, (start, end) = panel.found.pixel, centres[list(link)]
    length = float(np.linalg.norm(end - start))
    if max(abs(start[0] - panel.plot.left), abs(end[0] - panel.plot.left)) < 5 * pixel:
        return None  # the axis
    along = np.linspace(0, 1, int(np.clip(length / pixel, 8, 90)))[:, None]
    across = (end - start)[::-1] * (1, -1)
    paths = start + (end - start) * along + BULGES[:, None, None] * across * 4 * along * (1 - along)
    beside = (
        across / max(length, 1e-6) * pixel * np.array([-1, -0.5, 0, 0.5, 1])[:, None, None, None]
    )
    contrast = np.linalg.norm(
        lab(sampled(panel.picture, paths + beside)) - panel.paper, axis=3
    ).max(axis=0)
    inked = (contrast > np.maximum(INK, 0.35 * contrast[0, [0, -1]].min())).mean(axis=1)
    path = paths[int(np.argmax(inked - 0.3 * np.abs(BULGES)))]
    others = np.delete(centres, link, axis=0)
    passes = np.linalg.norm(others[:, None] - path, axis=2).min() < 2.5 * pixel
    return path if inked.max() >= SOLID and not passes else None


def _chains(centres: Floats, links: list[Link]) -> list[list[int]]:
    """Where several links meet at a marker, those that run straightest through it are one line."""

    def turn(before: Link, after: Link) -> float:
        first, second = (np.arctan2(*(centres[b] - centres[a])[::-1]) for a, b in (before, after))
        return float(abs(first - second))

    degree = np.bincount(np.array(links, int).ravel(), minlength=len(centres))
    following: dict[Link, Link] = {}
    pairs = [(a, b) for a, b in combinations(sorted(links), 2) if a[1] == b[0]]
    for before, after in sorted(pairs, key=lambda pair: turn(*pair)):
        free = before not in following and after not in following.values()
        if free and (degree[before[1]] == 2 or turn(before, after) < SHARPEST):
            following[before] = after
    chains = []
    for link in (link for link in links if link not in following.values()):
        chains.append(list(link))
        while link in following:
            link = following[link]
            chains[-1].append(link[1])
    return chains
