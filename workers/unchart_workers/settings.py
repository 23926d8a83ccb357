"""The settings that come from the environment."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from unchart_pipeline.errors import SetupError
from unchart_workers.home import DATABASE, IMAGES, home_folder

CGROUPS, OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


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
            os.environ.get("UNCHART_DATABASE_URL") or sqlite_url(home / DATABASE),
            os.environ.get("UNCHART_STORAGE_URL") or str(home / IMAGES),
            os.environ.get("UNCHART_BROKER_URL") or None,
            _seconds("UNCHART_LEASE_SECONDS", cls.lease_seconds),
            _seconds("UNCHART_TIME_LIMIT_SECONDS", cls.time_limit),
        )


def usable_cores() -> int:
    """The cores that this process may run on, and no more than a container's quota pays for."""
    if sys.platform == "linux":
        return min([len(os.sched_getaffinity(0)), *cpu_quotas(CGROUPS, OWN_CGROUPS)])
    else:
        return os.cpu_count() or 1


def cpu_quotas(root: Path, membership: Path) -> Iterator[int]:
    """In cores, rounded up, of this process's cgroups and all above them, in either version."""
    with suppress(OSError):
        for line in membership.read_text(errors="replace").splitlines():
            _, controllers, name = line.split(":", 2)
            if controllers and "cpu" not in controllers.split(","):
                continue
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            group = Path(name.lstrip("/"))
            for level in (group, *group.parents):  # a container may see only the last, as its own
                with suppress(OSError, ValueError):  # no limit is written as "max"
                    folder = root / controllers / level
                    words = " ".join((folder / file).read_text() for file in files).split()
                    quota, period = map(int, words)
                    if quota > 0:
                        yield math.ceil(quota / period)


def sqlite_url(path: Path) -> str:
    return "sqlite:///" + str(path).replace("%", "%25").replace("?", "%3F")


def _seconds(variable: str, default: float) -> float:
    try:
        seconds = float(os.environ.get(variable) or default)
    except ValueError:
        seconds = math.nan
    if not 1 <= seconds <= 86_400:
        raise SetupError(f"{variable} must be a number of seconds from 1 to 86400.")
    return seconds
