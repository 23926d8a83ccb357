"""How this folder was made. It runs only in a checkout of 0.1.0 (commit 8622e67):

    PYTHONPATH=. python THIS_FILE OUTPUT_FOLDER

What it wrote is never edited, as every later version must open it.
"""

import base64
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from db.engine import Database
from matplotlib.figure import Figure
from pipeline.amend import amended_row, with_rows

from db import corrections, figures
from tests.support import books

OUT, WORK = Path(sys.argv[1]), Path("/tmp/first-release")
LIBRARY, HOME = WORK / "library", WORK / "home"


def draw(name, plot, **titles):
    figure = Figure(figsize=(4.8, 3.2), dpi=100, layout="tight")
    plot(axes := figure.subplots())
    axes.set(**titles)
    axes.margins(y=0.15)
    figure.savefig(LIBRARY / name)


def bars(values):
    return lambda axes: axes.bar_label(axes.bar(list(values), list(values.values())))


def visitors(axes):
    axes.plot(range(2015, 2020), [12, 18, 15, 24, 30], marker="o")
    axes.set_xticks(range(2015, 2020))


def unchart(*arguments):
    environment = os.environ | {"UNCHART_HOME": str(HOME)}
    subprocess.run([sys.executable, "-m", "unchart", *arguments], env=environment, check=False)


def correct(source, **edit):
    listed = database.read(lambda connection: list(figures.listed(connection, 1)))
    figure = next(f for f in listed if f.source.endswith(source))
    if "reading" in edit:
        edit["reading"] = edit["reading"](figure.reading)
    database.write(
        corrections.correct, figure.id, figure.version, corrections.Edit(**edit), "editor"
    )


def with_more_pears(reading):
    apples, pears = reading.charts[0].rows
    rows = [apples, amended_row(pears, {"value": 66}), replace(pears, label="Plums", box=None)]
    return with_rows(reading, [rows])


LIBRARY.mkdir(parents=True)
revenue = bars({"2017": 41, "2018": 52, "2019": 67})
draw("revenue.png", revenue, title="Café revenue", ylabel="Revenue ($ in millions)")
draw("visitors.png", visitors, title="Besucher", xlabel="Jahr", ylabel="Besucher in Tsd.")
draw("fruit.png", bars({"Apples": 20, "Pears": 65}), ylabel="Tonnes")
(LIBRARY / "logo.png").write_bytes(books.png("blue"))
(LIBRARY / "cut.png").write_bytes((LIBRARY / "fruit.png").read_bytes()[:300])
(LIBRARY / "report.pdf").write_bytes(books.pdf(books.page(books.bars)[0]))
body = '<figure><img src="../chart.png"/><figcaption>Figure 2. Takings</figcaption></figure>'
images = {"chart.png": (LIBRARY / "revenue.png").read_bytes()}
(LIBRARY / "pets.epub").write_bytes(books.epub(body, images=images))
unchart("ingest", str(LIBRARY))

database = Database(f"sqlite:///{HOME}/unchart.db")
correct("fruit.png", reading=with_more_pears)
correct("fruit.png", alt_text="Pears outweigh apples.", approved=True)
correct("report.pdf", alt_text="Dogs lead.", long_description="Then cats.", approved=True)
correct("pets.epub", approved=True)
correct("logo.png", decorative=True)
correct("visitors.png", alt_text="A slip.")
slip = next(
    f for f in database.read(lambda c: list(figures.listed(c, 1))) if f.alt_text == "A slip."
)
database.write(corrections.undo, slip.id, slip.version, "editor")
database.close()

shutil.copytree(LIBRARY, OUT / "library")
unchart("export", "1", "-o", str(OUT / "export.jsonl"))
unchart("export", "1", "-o", str(OUT / "review.xlsx"))
stored = sqlite3.connect(HOME / "unchart.db")
stored.row_factory = sqlite3.Row
names = stored.execute("select type, name, sql from sqlite_master order by rowid").fetchall()
dump = {
    "tables": {
        name: [dict(row) for row in stored.execute(f"select * from {name}")]
        for kind, name, _ in names
        if kind == "table" and name not in ("sqlite_sequence", "unchart_version", "workers")
    },
    "views": {name: sql for kind, name, sql in names if kind == "view"},
}
text = json.dumps(dump, indent=1, default=lambda blob: base64.b64encode(blob).decode())
(OUT / "database.json").write_text(text + "\n")
