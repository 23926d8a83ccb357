"""Exports the chart of chart.xlsx as SVG. Run by Debian's own Python, which has `uno`.

A request says by what fractions of the chart to move some points' labels.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.chart2 import RelativePosition
from com.sun.star.connection import NoConnectException

START_SECONDS = 120


def properties(**values: object) -> tuple[Any, ...]:
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def connect(address: str) -> Any:
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(START_SECONDS * 2):
        try:
            return resolver.resolve(f"uno:{address}StarOffice.ComponentContext").ServiceManager
        except NoConnectException:
            time.sleep(0.5)
    raise TimeoutError("LibreOffice did not start.")


def drag_labels(sheet: Any, shifts: dict[str, list[float]]) -> None:
    for index, (x, y) in shifts.items():
        diagram = sheet.Charts.getByIndex(0).EmbeddedObject.FirstDiagram
        series = diagram.CoordinateSystems[0].ChartTypes[0].DataSeries[0]
        point = series.getDataPointByIndex(int(index))
        point.CustomLabelPosition = RelativePosition(Primary=x, Secondary=y)


def main(folder: Path) -> None:
    address = f"pipe,name=charts{os.getpid()};urp;"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", "--headless", "--norestore", profile, f"--accept={address}"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL):
        services = connect(address)
        desktop = services.createInstance("com.sun.star.frame.Desktop")
        exporter = services.createInstance("com.sun.star.drawing.GraphicExportFilter")
        source = (folder / "chart.xlsx").as_uri()
        target = properties(URL=(folder / "chart.svg").as_uri(), MediaType="image/svg+xml")
        try:
            for line in sys.stdin:
                book = desktop.loadComponentFromURL(source, "_blank", 0, properties(Hidden=True))
                drag_labels(book.Sheets.getByIndex(0), json.loads(line))
                exporter.setSourceDocument(book.Sheets.getByIndex(0).DrawPage.getByIndex(0))
                done = exporter.filter(target)
                book.close(True)
                print("ok" if done else "not exported", flush=True)
        finally:
            desktop.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
