"""An installation of unchart that a test drives by its commands."""

import os
import signal
import subprocess
import sys
import time
import uuid
from collections import Counter
from contextlib import suppress
from pathlib import Path

from redis import Redis
from sqlalchemy import text

import unchart_migrations as migrations
from deploy.servers import BUCKET
from tests.support.corpus import WIDTHS, by_name
from unchart.formats import json_line
from unchart_db.engine import Database
from unchart_db.errors import UnavailableError
from unchart_db.results import stored_results

FAULTY = [sys.executable, "-P", str(Path(__file__).with_name("faulty.py"))]
PATIENCE = 90  # seconds; only a test that is failing waits this long


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while True:
        with suppress(UnavailableError):
            if found := condition():
                return found
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.2)


class Process(subprocess.Popen):
    """A command in the background, in a process group of its own."""

    def __init__(self, command, log, **how):
        self.log = log
        with log.open("wb") as output:
            super().__init__(command, stdout=output, stderr=output, start_new_session=True, **how)

    @property
    def output(self):
        return self.log.read_text()

    def signal_all(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.pid, number)

    def kill_all(self):
        self.signal_all(signal.SIGKILL)
        self.wait()

    def finish(self):
        return self.wait(PATIENCE)


class Site:
    def __init__(self, folder, **settings):
        self.folder, self.faults = folder, folder / "faults"
        self.faults.mkdir()
        self.env = {
            **os.environ,
            "FAULTS": str(self.faults),
            "UNCHART_HOME": str(folder / "home"),
            "UNCHART_LEASE_SECONDS": "3",
            **settings,
        }
        self._processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            if process.returncode is None:
                process.kill_all()
            print(process.args, process.output, sep="\n")  # pytest shows this on a failure

    def run(self, *words, status=0, **settings):
        done = subprocess.run(
            [*FAULTY, *map(str, words)],
            cwd=self.folder,
            env=self.env | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        return done

    def start(self, *words, command=FAULTY, **settings):
        log = self.folder / f"process-{len(self._processes)}.log"
        process = Process(
            [*command, *map(str, words)], log, cwd=self.folder, env=self.env | settings
        )
        self._processes.append(process)
        return process

    def read(self, query):
        url = self.env.get("UNCHART_DATABASE_URL", f"sqlite:///{self.folder}/home/unchart.db")
        database = Database(url)
        try:
            return database.read(query)
        finally:
            database.close()

    def sql(self, query):
        return self.read(lambda connection: [tuple(r) for r in connection.execute(text(query))])

    def results(self, job_id=None):
        return self.read(lambda db: by_name(map(json_line, stored_results(db, job_id))))

    def wait_until_done(self):
        wait_for(lambda: set(self.sql("select state from job_progress")) == {("done",)})

    def close_gate(self, stage):
        (self.faults / f"{stage}.reached").unlink(missing_ok=True)
        (self.faults / f"{stage}.gate").touch()

    def wait_at_gate(self, stage):
        wait_for((self.faults / f"{stage}.reached").exists)

    def open_gate(self, stage):
        (self.faults / f"{stage}.gate").unlink()

    def poison(self, name, stage, fault):
        switch = self.faults / f"{stage}.{WIDTHS[name]}"
        switch.write_text(fault)
        return switch

    def calls(self, stage):
        """How often the stage has been given each image."""
        lines = (self.faults / "calls").read_text().splitlines()
        counts = Counter(lines)
        return {name: counts[f"{stage} {width}"] for name, width in WIDTHS.items()}


class Cluster(Site):
    def __init__(self, folder, servers):
        self.servers, self.s3, self.name = servers, servers.s3(), uuid.uuid4().hex
        self.source = f"s3://{BUCKET}/{self.name}/figures"
        settings = servers.settings | {
            "UNCHART_DATABASE_URL": servers.create_database(self.name),
            "UNCHART_STORAGE_URL": f"s3://{BUCKET}/{self.name}/stored",
        }
        super().__init__(folder, **settings)
        self.redis = Redis.from_url(settings["UNCHART_BROKER_URL"])
        self.redis.flushall()
        migrations.upgrade(Database(settings["UNCHART_DATABASE_URL"]))

    def put(self, name, data, folder="figures"):
        self.s3.put_object(Bucket=BUCKET, Key=f"{self.name}/{folder}/{name}", Body=data)

    def remove(self, name):
        self.s3.delete_object(Bucket=BUCKET, Key=f"{self.name}/figures/{name}")

    def upload(self, corpus):
        for path in corpus.folder.iterdir():
            self.put(path.name, path.read_bytes())

    def keys(self, folder):
        listing = self.s3.list_objects_v2(Bucket=BUCKET, Prefix=f"{self.name}/{folder}/")
        return [item["Key"] for item in listing.get("Contents", [])]

    def worker(self, *words, queues="gpu,cpu", concurrency=1, **settings):
        return self.start(
            "worker", "--queues", queues, "--concurrency", concurrency, *words, **settings
        )
