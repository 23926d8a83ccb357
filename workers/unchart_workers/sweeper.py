"""The round that every worker makes: free the work of the dead, and say that it is alive itself."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from unchart_db import leases, roster, uploads
from unchart_db.errors import UnavailableError
from unchart_db.roster import Worker
from unchart_workers.services import Services

ROUND_SECONDS = 1

log = logging.getLogger(__name__)


class Sweeper:
    def __init__(self, services: Services, worker: Worker) -> None:
        self._services = services
        self._worker = worker
        self._hold_off_until = 0.0

    def sweep(self) -> None:
        try:
            with self._services.database.transaction(writing=True) as connection:
                roster.check_in(connection, self._worker)
                if time.monotonic() < self._hold_off_until:
                    return
                if count := leases.expire(connection):
                    log.warning("Took back %d batches from workers that fell silent.", count)
                uploads.give_up_overdue(connection)
        except UnavailableError:
            # Nobody could renew a lease meanwhile, so give the living time to.
            self._hold_off_until = time.monotonic() + self._services.settings.lease_seconds
            raise

    @contextmanager
    def running(self, after_each: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Sweep in the background for as long as the context lasts."""
        finished = threading.Event()

        def rounds() -> None:
            while not finished.is_set():
                try:
                    self.sweep()
                    after_each()
                except UnavailableError as error:
                    log.warning("%s", error)
                except Exception:  # nothing else would ever free a dead worker's tasks
                    log.exception("A round of the sweeper failed.")
                finished.wait(ROUND_SECONDS)

        thread = threading.Thread(target=rounds, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            self._services.stopping.set()
            thread.join()
            with suppress(UnavailableError):
                self._services.database.write(roster.check_out, self._worker)


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"
