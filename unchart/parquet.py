"""Stored results as Parquet: the lines of the CSV export, with types and with exact text."""

from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from unchart.formats import EXPORT_COLUMNS, lines_of
from unchart_db.results import StoredResult

GROUP = 20_000  # lines in memory at a time, and in a row group
NUMBERS = (
    "x", "value", "uncertainty", "measured", "min", "q1", "median", "q3", "max", "size", "low",
    "high", "full_value", "confidence",
)  # fmt: skip
TYPES = {
    **dict.fromkeys(NUMBERS, pa.float64()),
    **dict.fromkeys(("figure_id", "page", "panel", "row_index"), pa.int64()),
    "approved": pa.bool_(),
    "box": pa.list_(pa.float64()),
}
PLAIN = pa.schema([(name, TYPES.get(name, pa.string())) for name in EXPORT_COLUMNS])
SCHEMA = PLAIN.set(PLAIN.get_field_index("date"), pa.field("date", pa.date32()))


def write_parquet(path: Path, results: Iterable[StoredResult]) -> None:
    lines = chain.from_iterable(map(lines_of, results))
    with path.open("wb") as file, pq.ParquetWriter(file, SCHEMA, compression="zstd") as writer:
        while group := list(islice(lines, GROUP)):
            writer.write_table(pa.Table.from_pylist(group, PLAIN).cast(SCHEMA))
