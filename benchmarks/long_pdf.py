"""The peak memory of the unpack stage for a PDF, and for one that repeats it ten times."""

import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pypdfium2 as pdfium

import unchart_migrations as migrations
from benchmarks.memory import peak_megabytes
from unchart_db import jobs, progress
from unchart_db.engine import Database
from unchart_db.records import Stage
from unchart_workers.listing import list_source
from unchart_workers.reader import Readers
from unchart_workers.runner import Runner
from unchart_workers.services import Services
from unchart_workers.settings import Settings
from unchart_workers.storage import FolderStorage

TIMES = 10


def main() -> None:
    path = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        longer = pdfium.PdfDocument.new()
        for _ in range(TIMES):  # opened anew, so that the copies share nothing
            longer.import_pages(pdfium.PdfDocument(path))
        longer.save(copy := Path(folder) / "longer.pdf")
        for book, pages in {path: len(longer) // TIMES, copy: len(longer)}.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                peaks = fresh.submit(_unpack, book, Path(folder) / str(pages)).result()
            print(f"{pages:5} pages: {peaks}", flush=True)


def _unpack(book: Path, home: Path) -> str:
    database = Database(f"sqlite:///{home}/unchart.db")
    migrations.upgrade(database)
    services = Services(Settings("", ""), database, FolderStorage(home / "images"))
    job = database.write(jobs.start, str(book), None)
    list_source(services, job, str(book))
    readers = Readers(1, services.settings.time_limit)
    runner = Runner(services, readers, [Stage.UNPACK])
    while lease := runner.claim(job.id, Stage.UNPACK):
        runner.run(lease)
    [reader], [tally] = multiprocessing.active_children(), database.read(progress.tallies)
    worker, child = peak_megabytes(), peak_megabytes(reader.pid)
    peaks = f"{worker} MB for the worker, {child} MB for its reading process"
    readers.stop()
    return f"{tally.total} figures, {peaks}"


if __name__ == "__main__":
    main()
