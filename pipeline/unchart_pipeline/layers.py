"""The names and order of what the segmenter marks. Training and reading both follow this file."""

from typing import Literal, get_args

Role = Literal[
    "title", "axis_title", "x_tick", "y_tick", "group_label", "legend_entry", "series_label",
    "slice_label", "value_label", "other",
]  # fmt: skip
ROLES: tuple[Role, ...] = get_args(Role)

Layer = Literal[
    "text",  # the core of each line of text
    "block",  # the lines of one wrapped text, joined
    "plot",  # the plot area of a panel
    "swatch",  # a legend's key
    "pie",  # the top face of a pie
    "cut",  # the border of two slices, or a box's median
    "leader",  # a line from a label to its mark
    "marker",  # the centre of a data point
    "area",  # the fill of an area chart
    "box",  # a box plot's body
    "whisker",  # a whisker or an error bar
    "tick",  # where a tick mark meets its axis
    "ramp",  # a colour bar
    "decoration",  # what could pass for data and is none: a shadow, guide, band, callout or logo
    "bar",  # a bar's inside
    "line",  # the middle of a data line, continued through dashes; an area's upper edge
]
LAYERS: tuple[Layer, ...] = get_args(Layer)
FINE_LAYERS = LAYERS[-2:]
"""Marked at every pixel, as four channels for each cell, since bars and lines can be thin."""
COARSE_LAYERS = LAYERS[:-2]

CELL = 2  # pixels along one side of a cell of the layer and look maps
ROLE_CELL = 4  # the same for roles and text directions
SIZE_STEP = 32  # the network halves its input five times
LOOK_SIZE = 8  # marks of one series, and their legend key, get nearby vectors of this length

TEXT_CORE = 0.75  # of the capitals' height; the rest keeps wrapped lines apart
TEXT_END = 0.15  # capital heights left off each end of a core, to keep neighbours apart
LOG_SHIFT = 2  # a length is given as log(1 + pixels), less this
BAR_INSET = 1.0  # pixels left off each side of a bar, to keep neighbours apart
