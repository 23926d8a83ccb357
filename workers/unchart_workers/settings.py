"""The settings that come from the environment."""

import math
import os
from dataclasses import dataclass, field
from pathlib import Path

from unchart_pipeline.errors import SetupError
from unchart_workers.home import DATABASE, IMAGES, home_folder


@dataclass(frozen=True)
class Settings:
    database_url: str = field(repr=False)
    storage_url: str
    broker_url: str | None = field(default=None, repr=False)
    lease_seconds: float = 15
    """How long a silent worker keeps its work."""
    time_limit: float = 120
    """How long a reading process may take over one batch."""

    @classmethod
    def from_environment(cls) -> "Settings":
        home = home_folder()
        return cls(
            os.environ.get("UNCHART_DATABASE_URL") or _sqlite_url(home / DATABASE),
            os.environ.get("UNCHART_STORAGE_URL") or str(home / IMAGES),
            os.environ.get("UNCHART_BROKER_URL") or None,
            _seconds("UNCHART_LEASE_SECONDS", cls.lease_seconds),
            _seconds("UNCHART_TIME_LIMIT_SECONDS", cls.time_limit),
        )


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _sqlite_url(path: Path) -> str:
    return "sqlite:///" + str(path).replace("%", "%25").replace("?", "%3F")


def _seconds(variable: str, default: float) -> float:
    try:
        seconds = float(os.environ.get(variable) or default)
    except ValueError:
        seconds = math.nan
    if not 1 <= seconds <= 86_400:
        raise SetupError(f"{variable} must be a number of seconds from 1 to 86400.")
    return seconds
