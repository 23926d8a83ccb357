"""What every part of a running job shares."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from unchart_db import leases
from unchart_db.engine import Database
from unchart_db.errors import UnavailableError
from unchart_db.leases import Lease
from unchart_db.records import BUCKET
from unchart_pipeline.errors import SetupError
from unchart_workers.settings import Settings
from unchart_workers.storage import FolderStorage, Storage

RENEWALS = 5  # in the length of a lease, so that a few may be late

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Services:
    settings: Settings
    database: Database
    storage: Storage
    stopping: threading.Event = field(default_factory=threading.Event)

    @contextmanager
    def renewing(self, lease: Lease) -> Iterator[None]:
        """Keep a lease alive for as long as the context lasts."""
        finished, seconds = threading.Event(), self.settings.lease_seconds

        def renew() -> None:
            while not finished.wait(seconds / RENEWALS):
                try:
                    self.database.write(leases.renew, lease, seconds)
                except UnavailableError as error:
                    log.debug("A lease was not renewed. %s", error)

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            finished.set()


def open_storage(url: str, subfolder: str = "") -> Storage:
    if url.startswith(BUCKET):
        from unchart_workers.s3 import BucketStorage  # boto3 is slow to import

        return BucketStorage(url, subfolder)
    if "://" in url.removeprefix("file://"):
        raise SetupError("UNCHART_STORAGE_URL must be a folder or s3://BUCKET/PREFIX.")
    return FolderStorage(Path(url.removeprefix("file://")), subfolder)
