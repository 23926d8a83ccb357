"""Real PostgreSQL, Redis and SeaweedFS on loopback, for `make cluster`, tests and benchmarks."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import boto3
import psycopg2
from botocore.config import Config
from redis import Redis

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

HOST = "127.0.0.1"
BUCKET = "unchart"
TOOLS = Path(__file__).parent.parent / ".tools" / "bin"
START_SECONDS = 90
PORTS = range(20_000, 32_000)  # below those that the kernel hands to outgoing connections


@dataclass
class Server:
    """A server that can be stopped and started again, with its data and its address."""

    command: Sequence[str | Path]
    folder: Path
    probe: Callable[[], object]
    """Raises until the server is ready."""
    stop_signal: signal.Signals = signal.SIGKILL
    environment: Mapping[str, str] = field(default_factory=dict)
    user: str | None = None
    process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        log = self.folder / "server.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env={**os.environ, **self.environment},
                user=self.user,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # so that Ctrl-C lets the workers stop first
            )
        deadline = time.monotonic() + START_SECONDS
        while True:
            try:
                self.probe()
                return
            except Exception as error:
                if self.process.poll() is not None or time.monotonic() > deadline:
                    tail = log.read_text(errors="replace")[-2000:]
                    raise RuntimeError(f"{self.command[0]} did not start:\n{tail}") from error
                time.sleep(0.2)

    def stop(self) -> None:
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None


class Servers:
    """The three servers, with one random password, and their data in `folder`."""

    def __init__(self, folder: Path) -> None:
        self.password = secrets.token_hex(16)
        self._ports = free_ports(10)
        self.postgres_port, self.redis_port, self.s3_port = self._ports[:3]
        self.filer_port = self._ports[8]
        self.postgres = self._postgres(folder / "postgres")
        self.redis = self._redis(folder / "redis")
        self.seaweed = self._seaweed(folder / "seaweed")

    @property
    def settings(self) -> dict[str, str]:
        return {
            "UNCHART_DATABASE_URL": self.database_url("postgres"),
            "UNCHART_BROKER_URL": f"redis://:{self.password}@{HOST}:{self.redis_port}/0",
            "UNCHART_STORAGE_URL": f"s3://{BUCKET}/images",
            "AWS_ENDPOINT_URL": f"http://{HOST}:{self.s3_port}",
            "AWS_ACCESS_KEY_ID": "unchart",
            "AWS_SECRET_ACCESS_KEY": self.password,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def database_url(self, name: str) -> str:
        return f"postgresql://unchart:{self.password}@{HOST}:{self.postgres_port}/{name}"

    def create_database(self, name: str) -> str:
        with closing(psycopg2.connect(self.database_url("postgres"))) as connection:
            connection.autocommit = True
            connection.cursor().execute(f'CREATE DATABASE "{name}"')
        return self.database_url(name)

    def s3(self) -> "S3Client":
        return boto3.client(
            "s3",
            endpoint_url=self.settings["AWS_ENDPOINT_URL"],
            aws_access_key_id="unchart",
            aws_secret_access_key=self.password,
            region_name="us-east-1",
            config=Config(
                request_checksum_calculation="when_required", retries={"total_max_attempts": 1}
            ),
        )

    def _postgres(self, folder: Path) -> Server:
        user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root
        initdb = _program("initdb").resolve()
        folder.mkdir(mode=0o700)
        (folder / "password").write_text(self.password)
        if user:
            os.chown(folder, pwd.getpwnam(user).pw_uid, -1)
            os.chown(folder / "password", pwd.getpwnam(user).pw_uid, -1)
        choices = "-U unchart --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        subprocess.run(
            [initdb, "-D", "data", *choices.split()],
            cwd=folder,
            user=user,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        place = ["-h", HOST, "-p", str(self.postgres_port), "-k", ""]
        return Server(
            [initdb.with_name("postgres"), "-D", "data", *place],
            folder,
            lambda: psycopg2.connect(self.database_url("postgres")).close(),
            stop_signal=signal.SIGINT,
            user=user,
        )

    def _redis(self, folder: Path) -> Server:
        folder.mkdir(mode=0o700)
        (folder / "redis.conf").write_text(
            f'bind {HOST}\nport {self.redis_port}\nrequirepass {self.password}\nsave ""\n'
        )
        client = Redis.from_url(self.settings["UNCHART_BROKER_URL"])
        return Server([_program("redis-server"), "redis.conf"], folder, client.ping)

    def _seaweed(self, folder: Path) -> Server:
        folder.mkdir(mode=0o700)
        names = [
            f"{part}.port{kind}"
            for part in ("s3", "master", "volume", "filer")
            for kind in ("", ".grpc")
        ]
        flags = [f"-{name}={port}" for name, port in zip(names, self._ports[2:], strict=True)]
        flags += [f"-dir={folder}", f"-ip={HOST}", f"-ip.bind={HOST}", "-master.peers=none"]
        flags += ["-s3", "-s3.port.iceberg=0", "-master.telemetry=false", "-volume.max=0"]
        flags += ["-master.volumeSizeLimitMB=256", "-volume.minFreeSpace=100MiB"]
        flags += [f"-{part}.localSocket={folder}/{part}.sock" for part in ("s3", "filer")]
        client = self.s3()

        def probe() -> None:
            if BUCKET not in [bucket["Name"] for bucket in client.list_buckets()["Buckets"]]:
                client.create_bucket(Bucket=BUCKET)
            client.put_object(Bucket=BUCKET, Key="ready", Body=bytes(4096))
            client.delete_object(Bucket=BUCKET, Key="ready")

        keys = {"AWS_ACCESS_KEY_ID": "unchart", "AWS_SECRET_ACCESS_KEY": self.password}
        return Server([_program("weed"), "server", *flags], folder, probe, environment=keys)


@contextmanager
def running_servers() -> Iterator[Servers]:
    """Start the servers in a temporary folder; afterwards stop them and delete their data."""
    with tempfile.TemporaryDirectory(prefix="unchart-") as folder, ExitStack() as stack:
        Path(folder).chmod(0o711)
        servers = Servers(Path(folder))
        for server in (servers.postgres, servers.redis, servers.seaweed):
            stack.callback(server.stop)
            server.start()
        # Data that is about to be deleted need not be written out first.
        stack.callback(setattr, servers.postgres, "stop_signal", signal.SIGQUIT)
        yield servers


def _program(name: str) -> Path:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    places = [str(TOOLS), *os.get_exec_path(), *map(str, debian)]
    if found := shutil.which(name, path=os.pathsep.join(places)):
        return Path(found)
    raise RuntimeError(f"{name} is not installed. Run: sh deploy/install-programs.sh cluster")


def free_ports(count: int) -> list[int]:
    ports: list[int] = []
    while len(ports) < count:
        with socket.socket() as probe, suppress(OSError):
            port = secrets.choice(PORTS)
            probe.bind((HOST, port))
            ports += [port] * (port not in ports)
    return ports
