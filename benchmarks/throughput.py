"""The cluster's rate beside `unchart read`'s, and the cost of ingesting the same images again.

Both use every core, and the cluster's servers share those cores.
"""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

from sqlalchemy import text

from benchmarks.cluster import empty_cluster, seconds_for
from deploy.local_cluster import running_workers
from deploy.servers import BUCKET
from pipeline.load import IMAGE_SUFFIXES
from workers.settings import usable_cores
from workers.storage import hash_of

SOURCE = f"s3://{BUCKET}/figures"
SIZES = """
    SELECT count(*), count(*) FILTER (WHERE status NOT IN ('not_a_chart', 'failed')) FROM figures
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--images", type=int, default=200, help="the size of the random sample")
    arguments = parser.parse_args()
    paths = sorted(p for p in arguments.folder.rglob("*") if p.suffix.lower() in IMAGE_SUFFIXES)
    random.Random(0).shuffle(paths)
    # The cluster would read a repeated image only once.
    sample = {hash_of(path.read_bytes()): path for path in paths[: arguments.images]}.values()
    cores = usable_cores()

    with tempfile.TemporaryDirectory() as folder:
        for number, path in enumerate(sample):
            shutil.copy(path, Path(folder) / f"{number}{path.suffix}")
        alone = seconds_for(["read", folder, "--format", "jsonl"], {})

    with empty_cluster() as (servers, database), tempfile.TemporaryFile() as log:
        client = servers.s3()
        for number, path in enumerate(sample):
            key = f"figures/{number}{path.suffix}"
            client.put_object(Bucket=BUCKET, Key=key, Body=path.read_bytes())
        with running_workers(servers.settings, [["--concurrency", str(cores)]], log):
            first = seconds_for(["ingest", SOURCE], servers.settings)
            again = seconds_for(["ingest", SOURCE], servers.settings)
        figures, charts = database.read(lambda connection: connection.execute(text(SIZES)).one())

    print(f"{figures} images, {charts} of them charts, on {cores} cores")
    print(f"unchart read   {alone:6.1f} s  {len(sample) / alone:5.2f} images a second")
    print(f"cluster        {first:6.1f} s  {figures / first:5.2f} images a second", end=", ")
    print(
        f"{alone / first:.0%} of read's rate, {cores * first / figures:.2f} core-seconds an image"
    )
    print(f"ingest again   {again:6.1f} s  {again / first:.1%} of the first time")


if __name__ == "__main__":
    main()
