"""What a table means: its times, its units, the order of its places and its measures.

All is worked out from the table's own texts and numbers, so it holds as well for a stored reading
or an editor's correction as for a new one.
"""

from unchart_pipeline.tables.complete import completed, retitled, understood
from unchart_pipeline.tables.dimensions import Dimension, dimension_of
from unchart_pipeline.tables.measures import Measure, measures_of, place_title, value_title
from unchart_pipeline.tables.units import Unit, split_unit

__all__ = [
    "Dimension",
    "Measure",
    "Unit",
    "completed",
    "dimension_of",
    "measures_of",
    "place_title",
    "retitled",
    "split_unit",
    "understood",
    "value_title",
]
