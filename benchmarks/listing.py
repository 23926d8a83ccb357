"""The memory and time that `unchart ingest --no-wait` needs for 10,000 and 100,000 objects."""

import os
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection

from benchmarks.cluster import empty_cluster
from deploy.servers import BUCKET, HOST, Servers
from unchart_db import progress

SMALL, LARGE = 10_000, 100_000
# The kernel's count for a child starts from its parent's size, so the command reports its own.
MEASURED = """
import re, unchart.cli
assert unchart.cli.main() == 0
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def main() -> None:
    with empty_cluster() as (servers, database):
        _fill(servers)
        for prefix in ("figures/0", "figures", "figures"):
            started = time.monotonic()
            kilobytes = subprocess.check_output(
                [sys.executable, "-c", MEASURED, "ingest", f"s3://{BUCKET}/{prefix}", "--no-wait"],
                env={**os.environ, **servers.settings},
                stderr=subprocess.DEVNULL,
            )
            seconds, job = time.monotonic() - started, database.read(progress.tallies)[-1]
            print(f"{job.total:7,} objects  {int(kilobytes) / 1024:4.0f} MB  {seconds:5.1f} s")
        print("The last line is the same prefix again, unchanged.")


def _fill(servers: Servers) -> None:
    """Empty objects, through SeaweedFS's own interface, which is several times quicker than S3."""
    with closing(HTTPConnection(HOST, servers.filer_port)) as filer:
        for number in range(LARGE):
            filer.request("PUT", f"/buckets/{BUCKET}/figures/{number // SMALL}/{number}.png", b"")
            filer.getresponse().read()


if __name__ == "__main__":
    main()
