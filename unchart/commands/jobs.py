"""`unchart retry`, `reread`, `cancel` and `delete`."""

import sys
from argparse import Namespace
from functools import partial

from unchart.commands.connect import find_job, open_database, open_services
from unchart.commands.follow import follow
from unchart.commands.ingest import chosen_options
from unchart.library import tag_for
from unchart.terminal import Exit, count, say
from unchart_db import job_images, jobs
from unchart_db.errors import RequestError

OLD_COPIES_STAY = (
    "The copies that unchart 0.1 stored for it stay, as another database may need them. If none "
    "does, ingest the same files again, and delete that job with `unchart delete --old-copies`."
)


def retry(arguments: Namespace) -> Exit:
    services = open_services()
    job = find_job(services.database, arguments.job)
    say(f"Queued {count(services.database.write(jobs.retry, job), 'failed figure')}.")
    return follow(services, [job], arguments)


def reread(arguments: Namespace) -> Exit:
    services = open_services()
    job = find_job(services.database, arguments.job)
    tag = tag_for(arguments.write_in)
    queued = services.database.write(jobs.reread, job, chosen_options(arguments, services))
    say(f"Queued {count(queued, 'figure')} with no reading by this reader and these options.")
    if arguments.write_in:
        queued = services.database.write(jobs.write_in, job, tag)
        say(f"Queued {count(queued, 'figure')} for new words only.")
    return follow(services, [job], arguments)


def cancel(arguments: Namespace) -> Exit:
    database = open_database()
    job = find_job(database, arguments.job)
    if database.write(jobs.cancel, job):
        say(f"Cancelled job {job.id}. Its results stay, and ingesting it again resumes it.")
    else:
        say(f"Job {job.id} was already done.")
    return Exit.DONE


def delete(arguments: Namespace) -> Exit:
    services = open_services()
    job = find_job(services.database, arguments.job)
    stay = services.database.read(job_images.has_old_copies, job.id) and not arguments.old_copies
    if not arguments.yes:
        if stay:
            say(
                f"The copies that unchart 0.1 stored for this job will stay in {services.storage}, "
                "where another database may need them. If none does, --old-copies erases them too."
            )
        say(f"Delete job {job.id} ({job.name}), its results and its stored images? [y/N]")
        if not (sys.stdin.isatty() and input().strip().lower() in ("y", "yes")):
            raise RequestError("Nothing was deleted. Answer y, or add --yes.")
    erase = partial(services.storage.erase, old_copies=arguments.old_copies)
    while services.database.write(job_images.delete_some, job.id, erase):
        pass
    say(f"Deleted job {job.id}. Its source is untouched.")
    if stay:
        say(OLD_COPIES_STAY)
    return Exit.DONE
