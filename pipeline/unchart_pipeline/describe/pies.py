"""Parts of a whole: pies and donuts."""

from unchart_pipeline.describe.compare import by_series
from unchart_pipeline.describe.places import Places
from unchart_pipeline.describe.quantities import share
from unchart_pipeline.describe.ranking import Terms, leader, ranking
from unchart_pipeline.describe.trends import are_shares
from unchart_pipeline.describe.words import Wordings, sentences
from unchart_pipeline.result import Chart


def findings(chart: Chart) -> list[Wordings]:
    rows = chart.rows
    in_percent = "%" in (rows[0].unit or "") or are_shares([rows])
    terms = Terms("share" if in_percent else "slice", "largest", "smallest")
    found = [ranking(rows, Places("categories", None), terms)]
    one_whole = len(rows) > 1 and len(by_series(rows)) == 1 and min(row.value for row in rows) > 0
    if not in_percent and one_whole and (top := leader(rows)):
        part = share(top.value, sum(row.value for row in rows))
        found.append(sentences(f"the largest slice is {part} of the whole"))
    return found
