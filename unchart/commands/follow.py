"""Seeing jobs through: the local pool where there is no broker, a progress bar, and a summary."""

import sys
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

from tqdm import tqdm

from unchart.commands.status import job_lines, unserved_queues
from unchart.terminal import Exit, inert, say, without_passwords
from unchart_db import progress, roster
from unchart_db.errors import UnavailableError
from unchart_db.jobs import Job
from unchart_db.progress import Tally
from unchart_workers.local import local_pool
from unchart_workers.services import Services
from unchart_workers.settings import usable_cores

POLL_SECONDS = 0.25
POLL_IDLE_RATIO = 50  # so that counting takes little from the work
MAX_POLL_SECONDS = 3  # an outage, too, makes a count slow
OBSTACLE_SECONDS = 2
LOG_SECONDS = 10  # between progress lines where standard error is no terminal
MAX_JOBS_SHOWN = 10


def follow(
    services: Services,
    jobs: Sequence[Job],
    arguments: Namespace,
    listing: Callable[[], None] = lambda: None,
) -> Exit:
    """Run `listing` beside the work, and unless told not to, wait for both."""
    job_ids, clustered = [job.id for job in jobs], bool(services.settings.broker_url)
    if clustered:
        _check_broker(services)
    services.database.wait_out_outages(until=services.stopping)
    try:
        with ExitStack() as stack:
            lister = stack.enter_context(ThreadPoolExecutor(1))
            stack.callback(services.stopping.set)
            helpers = [lister.submit(listing)]
            if not (clustered or arguments.no_wait):
                size = arguments.workers or usable_cores()
                helpers += stack.enter_context(local_pool(services, job_ids, size))
            _wait(services, job_ids, helpers, until_read=not arguments.no_wait)
    except KeyboardInterrupt:
        going_on = "Workers go on with what was listed. " if clustered else ""
        say(f"Stopped. {going_on}Run the same command again to resume.")
        return Exit.INTERRUPTED
    return _sum_up(services, job_ids, queued=arguments.no_wait)


def _check_broker(services: Services) -> None:
    """Workers find the job in the database, so a broker that is away only delays it."""
    from unchart_workers.broker import Broker

    try:
        Broker(str(services.settings.broker_url)).depth("cpu")
    except UnavailableError as error:
        say(f"Warning: {error}")


def _wait(
    services: Services, job_ids: list[int], helpers: list[Future[None]], *, until_read: bool
) -> None:
    told: set[str] = set()
    logged = looked = time.monotonic()
    with tqdm(total=0, unit=" figures", disable=None, leave=False, dynamic_ncols=True) as bar:
        while True:
            began, listed = time.monotonic(), helpers[0].done()
            for helper in helpers:
                if helper.done():
                    helper.result()
            tallies = services.database.read(progress.tallies, job_ids)
            active = [tally for tally in tallies if tally.state != "cancelled"]
            unread = until_read and any(tally.done < tally.total for tally in active)
            if not active or (listed and not unread):
                return
            _show(bar, tallies)
            if (
                bar.disable
                and began - logged > LOG_SECONDS
                and any(t.state != "done" for t in active)
            ):
                logged = began
                say(f"{bar.n:,} of {bar.total:,} figures done.")
            if began - looked > OBSTACLE_SECONDS:
                looked, obstacles = began, _obstacles(services, job_ids, unread=unread)
                for obstacle in sorted(obstacles - told):
                    bar.write(inert(without_passwords(obstacle)), file=sys.stderr)
                told = obstacles
            rest = POLL_IDLE_RATIO * (time.monotonic() - began)
            time.sleep(min(max(POLL_SECONDS, rest), MAX_POLL_SECONDS))


def _show(bar: "tqdm[Any]", tallies: list[Tally]) -> None:
    bar.total = sum(tally.total for tally in tallies)
    bar.n = sum(tally.done for tally in tallies)
    failed = sum(tally.failed for tally in tallies)
    listing = any(tally.state == "listing" for tally in tallies)
    if not bar.disable:
        bar.initial = bar.initial if bar.desc else bar.n  # earlier runs are no part of the rate
        bar.set_description_str("Listing" if listing else "Reading", refresh=False)
        bar.set_postfix_str(f"{failed:,} failed" if failed else "")


def _obstacles(services: Services, job_ids: list[int], *, unread: bool) -> set[str]:
    problems = services.database.read(progress.problems, job_ids)
    if unread and services.settings.broker_url:
        problems.update(unserved_queues(services.database.read(roster.alive)))
    return problems


def _sum_up(services: Services, job_ids: list[int], *, queued: bool) -> Exit:
    statuses = services.database.read(progress.statuses, job_ids)
    shown = [status for status in statuses if status.failed or len(statuses) <= MAX_JOBS_SHOWN]
    for status in shown:
        for line in job_lines(status):
            say(line)
    if len(shown) < len(statuses):
        say(f"{len(statuses):,} jobs, one for each source: `unchart status` lists them.")
    for job_id in sorted(set(job_ids) - {status.job_id for status in statuses}):
        say(f"Job {job_id} was deleted while this command was running.")
    if queued:
        if services.settings.broker_url:
            for line in unserved_queues(services.database.read(roster.alive)):
                say(line)
        else:
            say("With no broker, nothing is read until this command is run without --no-wait.")
        return Exit.DONE
    if len(statuses) < len(job_ids) or any(status.state == "cancelled" for status in statuses):
        return Exit.COULD_NOT_RUN
    return Exit.SOME_FAILED if any(status.failed for status in statuses) else Exit.DONE
