"""From boxes to figures: each with its caption and its tag, and all of its panels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from unchart_pipeline.books.pdf.headings import Headings, caption_of
from unchart_pipeline.books.pdf.lines import Line, Texts
from unchart_pipeline.books.pdf.tagged import Tagged, tag_of
from unchart_pipeline.geometry import Box

NEAR = 3  # em between the panels of a figure
MAX_PANEL = 1 / 6  # of the page; charts that are all larger are read one by one


@dataclass(frozen=True)
class Region:
    box: Box
    caption: Line | None = None
    tag: Tagged | None = None


def as_figures(
    drawn: Sequence[Box],
    pictures: Sequence[Box],
    tags: Sequence[Tagged],
    texts: Texts,
    headings: Headings,
    page: Box,
    em: float,
) -> list[Region]:
    """In reading order."""
    boxes = [*drawn, *pictures]
    regions = [Region(box, caption_of(box, texts, em), tag_of(box, tags)) for box in boxes]
    regions = _sharing_captions(_in_order(regions, em), em)
    for index, region in enumerate(regions):
        others = [box for box in boxes if box != region.box]
        regions[index] = replace(region, caption=region.caption or headings.of(region.box, others))
    # Pictures under one heading may be anything, so only a caption makes them one figure.
    apart = [r for r in regions if r.box in pictures and not (r.tag or r.caption in texts.captions)]
    rest = _sharing_headings([region for region in regions if region not in apart], em)
    regions = [*apart, *_joined(rest, apart, texts, page)]
    # An element has one alt text, which could not be that of several figures.
    claims = Counter(region.tag for region in regions)
    return _in_order([r if claims[r.tag] == 1 else replace(r, tag=None) for r in regions], em)


def _in_order(regions: Sequence[Region], em: float) -> list[Region]:
    return sorted(regions, key=lambda region: (region.box.top // (3 * em), region.box.left))


def _sharing_captions(regions: list[Region], em: float) -> list[Region]:
    """Panels that stand together share a caption, which mostly follows the last."""
    for index in reversed(range(len(regions))):
        region = regions[index]
        near = (r for r in [region, *regions] if r.caption and _near(r, region, em))
        regions[index] = replace(region, caption=next(near, region).caption)
    return regions


def _sharing_headings(regions: list[Region], em: float) -> list[Region]:
    """A heading is also that of the panels which stand under it, next to one that has it."""
    for headed in (waiting := [region for region in regions if region.caption]):
        for index, region in enumerate(regions):
            under = headed.caption and headed.caption.box.overlap(region.box, 0) > 0
            if under and not (region.caption or region.tag) and _near(headed, region, em):
                regions[index] = replace(region, caption=headed.caption)
                waiting.append(regions[index])
    return regions


def _near(one: Region, other: Region, em: float) -> bool:
    return one.box.gap(other.box) < NEAR * em


def _joined(
    regions: Sequence[Region], apart: Sequence[Region], texts: Texts, page: Box
) -> list[Region]:
    """Those with one tag, or with none and one caption, unless something else stands among them."""
    families: dict[object, list[Region]] = {}
    for region in regions:
        families.setdefault(region.tag or region.caption or region, []).append(region)
    joined = []
    for family in families.values():
        box, first = Box.union(region.box for region in family), family[0]
        strangers = [region.box for region in [*regions, *apart] if region not in family]
        strangers += [line.box for line in texts.captions] + ([] if first.tag else texts.prose)
        small = first.tag or any(region.box.area < MAX_PANEL * page.area for region in family)
        clear = all(
            box.shared_area(other) - sum(r.box.shared_area(other) for r in family) < other.area / 2
            for other in strangers
        )
        caption = next(filter(None, (region.caption for region in family)), None)
        joined += [Region(box, caption, first.tag)] if small and clear else family
    return joined
