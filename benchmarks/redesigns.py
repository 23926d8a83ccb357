"""Draws every design of each true table in Chromium, and counts the pictures with a fault.

The faults are text that is cut or overlaps other text, text under 10 pixels when the picture is
fitted to a column 700 wide, and time that is out of order or shown as decimal years. The charts
take the four fonts in turn.
"""

import argparse
import json
import shutil
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

import msgspec
from playwright.sync_api import Page, sync_playwright

from benchmarks.sets import Record
from unchart.web.gallery import vega_script
from unchart_pipeline.redesign.designs import ranked
from unchart_pipeline.redesign.gallery import design_of
from unchart_pipeline.redesign.style import FONTS, FontName, Json, styled
from unchart_pipeline.redesign.table import tables_of
from unchart_pipeline.result import Chart, Reading

COLUMN = 700
FAULTS = ("cut", "overlapping", "small", "time", "undrawn")
SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

Fault = tuple[str, str]
"""Its kind, and the text that has it."""


class Inspector:
    def __init__(self, page: Page) -> None:
        self._page = page
        page.add_script_tag(content=vega_script())

    def faults(self, specs: Sequence[Json], printed: Sequence[str] = ()) -> list[list[Fault]]:
        """A label that the original `printed`, such as 2007.6 for June, is no decimal year."""
        given = {"specs": json.dumps(specs), "printed": printed, "column": COLUMN}
        found = self._page.evaluate(SCRIPT, given)
        return [[(kind, words) for kind, words in own] for own in found]


def designs_of(reading: Reading, font: FontName) -> list[tuple[str, Json]]:
    return [
        (name, styled(design_of(table, name, "original", trusted=True), font=font))
        for table in tables_of(reading)
        for name in ranked(table)
    ]


def reading_of(truth: Record) -> Reading:
    given = ({k: v for k, v in c.items() if v is not None} for c in truth.get("charts", ()))
    charts = [msgspec.convert(chart, Chart) for chart in given if chart.get("rows")]
    return Reading(kind="other", status="read", charts=tuple(charts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--limit", type=int, help="charts of each set")
    arguments = parser.parse_args()
    seen, fonts = Counter[str](), cycle(FONTS)
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        inspector = Inspector(browser.new_page())
        for folder in arguments.sets:
            known = (
                (p, reading_of(json.loads(p.read_bytes()))) for p in sorted(folder.glob("*.json"))
            )
            for truth, reading in islice(
                (pair for pair in known if pair[1].charts), arguments.limit
            ):
                designs = designs_of(reading, font := next(fonts))
                bare = sum(not ranked(table) for table in tables_of(reading))
                seen.update({"charts": 1, "designs": len(designs), "tables with no design": bare})
                printed = [row.label for c in reading.charts for row in c.rows if row.label]
                found = inspector.faults([spec for _, spec in designs], printed)
                for (name, _), faults in zip(designs, found, strict=True):
                    for kind, words in dict(faults).items():
                        seen[kind] += 1
                        print(f"{folder.name}/{truth.stem} {name} {font}: {kind}: {words}")
            print(f"After {folder.name}: {seen['charts']:,} charts", flush=True)
    for name in ("charts", "designs", "tables with no design", *FAULTS):
        print(f"{seen[name]:7,} {name}")


if __name__ == "__main__":
    main()
