"""Moving jobs through the database by hand, with no images and no workers."""

import msgspec
from sqlalchemy import text

from unchart_db import corrections, figures, files, job_images, jobs, leases, readings
from unchart_db.corrections import Edit
from unchart_db.files import Found
from unchart_db.records import Stage
from unchart_pipeline.describe import describe
from unchart_pipeline.geometry import Box
from unchart_pipeline.progress import Progress
from unchart_pipeline.result import Chart, Reading, Row

LONG, LAPSED = 600, -1  # lengths of a lease


def sql(database, query):
    return database.write(lambda connection: [tuple(r) for r in connection.execute(text(query))])


def list_job(database, contents, name="/figures", options=None):
    """List a source whose files have these contents, given by name; a content is its own hash."""
    job = database.write(jobs.start, name, options)
    lease = database.write(leases.claim_listing, job, LONG)
    database.write(files.begin_listing, lease)
    new = database.write(files.tick_off, lease, contents)
    found = [
        Found(name=n, source=f"{name}/{n}", version=c, content=c, image_hash=c)
        for n, c in contents.items()
        if n in new
    ]
    database.write(job_images.claim, job.id, list(contents.values()))
    database.write(files.register, lease, found)
    database.write(files.finish_listing, lease)
    return job


def reading_of(value, status="read", label="Dogs"):
    row = Row(label=label, value=value, unit="%", basis="printed", box=Box(1, 2, 3, 4))
    chart = Chart(kind="bar", orientation="vertical", title="Pets", x_title="Pet", rows=(row,))
    return Reading(kind="bar", status=status, title="Pets", charts=(chart,))


def read_all(database, job, by_hash):
    """Finish the job's figures with these readings."""

    def finish(connection):
        lease = leases.claim(connection, job.id, Stage.CLASSIFY, 1000, LONG)
        made = {h: Progress(reading=msgspec.json.encode(r)) for h, r in by_hash.items()}
        readings.save(connection, job.options, made)
        for figure in readings.leased_figures(connection, lease):
            reading = by_hash[figure.image_hash]
            result = vars(describe(reading, caption=figure.caption)) | {"status": reading.status}
            leases.finish(connection, figure.id, reading_id=figure.reading_id, **result)

    database.write(finish)


def correct(database, figure_id, **edit):
    version = database.read(figures.numbered, figure_id).version
    return database.write(corrections.correct, figure_id, version, Edit(**edit), "Ann")
