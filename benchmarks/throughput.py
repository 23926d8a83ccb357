"""The cluster's rate beside `unchart read`'s, and the cost of ingesting the same images again.

Both use every core, and the cluster's servers share those cores. Rates need an idle machine;
CPU seconds, which count the servers too, hardly do.
"""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

from sqlalchemy import text

from benchmarks.cluster import Cost, cost_of, empty_cluster
from deploy.local_cluster import running_workers, two_workers
from deploy.servers import BUCKET
from unchart_pipeline.load import IMAGE_SUFFIXES
from unchart_workers.settings import usable_cores
from unchart_workers.storage import hash_of

SOURCE = f"s3://{BUCKET}/figures"
CHARTS = "SELECT count(*) FROM figures WHERE status NOT IN ('not_a_chart', 'failed')"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--images", type=int, default=200, help="the size of the random sample")
    parser.add_argument("--split", action="store_true", help="give each queue its own worker")
    arguments = parser.parse_args()
    paths = sorted(p for p in arguments.folder.rglob("*") if p.suffix.lower() in IMAGE_SUFFIXES)
    random.Random(0).shuffle(paths)
    # The cluster would read a repeated image only once.
    sample = {hash_of(path.read_bytes()): path for path in paths[: arguments.images]}.values()
    cores = usable_cores()
    split = [
        ["--queues", "gpu", "--concurrency", str(cores)],
        ["--queues", "cpu", "--concurrency", str(max(1, cores // 4))],
    ]

    with tempfile.TemporaryDirectory() as folder:
        for number, path in enumerate(sample):
            shutil.copy(path, Path(folder) / f"{number}{path.suffix}")
        alone = cost_of(["read", folder, "--format", "jsonl"], {})
    first, again, charts = _ingest_twice(list(sample), split if arguments.split else two_workers())

    print(f"{len(sample)} images, {charts} of them charts, on {cores} cores")
    for name, cost in {"unchart read": alone, "cluster": first}.items():
        rate, each = len(sample) / cost.clock, cost.cpu / len(sample)
        print(f"{name:13}{rate:6.2f} images a second {each:6.3f} CPU s an image")
    print(
        f"The cluster has {alone.clock / first.clock:.0%} of read's rate by the clock, "
        f"and {alone.cpu / first.cpu:.0%} by CPU time."
    )
    print(
        f"Ingesting again took {again.clock:.1f} s: {again.clock / first.clock:.1%} of the first "
        f"time by the clock, and {again.cpu / first.cpu:.1%} by CPU time."
    )


def _ingest_twice(paths: list[Path], workers: list[list[str]]) -> tuple[Cost, Cost, int]:
    with empty_cluster() as (servers, database), tempfile.TemporaryFile() as log:
        client = servers.s3()
        for number, path in enumerate(paths):
            key = f"figures/{number}{path.suffix}"
            client.put_object(Bucket=BUCKET, Key=key, Body=path.read_bytes())
        with running_workers(servers.settings, workers, log):
            first = cost_of(["ingest", SOURCE], servers.settings)
            again = cost_of(["ingest", SOURCE], servers.settings)
        charts = database.read(lambda connection: connection.scalar(text(CHARTS)))
    return first, again, charts


if __name__ == "__main__":
    main()
