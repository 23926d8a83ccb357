"""Prometheus metrics: this worker's stage times and failures, and the cluster's backlog."""

from collections.abc import Iterator
from contextlib import suppress

from prometheus_client import CollectorRegistry, Counter, Histogram, start_http_server
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from unchart_db import progress
from unchart_db.engine import Database
from unchart_db.errors import UnavailableError
from unchart_db.records import QUEUES
from unchart_pipeline.errors import SetupError
from unchart_workers.broker import Broker
from unchart_workers.runner import Report

BUCKETS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)


class Metrics:
    def __init__(self, database: Database, broker: Broker) -> None:
        self._registry = CollectorRegistry()
        self._registry.register(Backlog(database, broker))
        self._seconds = Histogram(
            "unchart_stage_seconds",
            "Time for a batch",
            ["stage"],
            registry=self._registry,
            buckets=BUCKETS,
        )
        self._images = self._counter("images", "Images taken through a stage")
        self._failures = self._counter("failures", "Images that failed")
        self._deaths = self._counter("deaths", "Batches that crashed or hung their process")
        self._put_off = self._counter("put_off", "Batches put off for want of a service or program")

    def serve(self, host: str, port: int) -> None:
        try:
            start_http_server(port, host, self._registry)
        except (OSError, OverflowError) as error:
            raise SetupError(f"Metrics cannot be served on {host}:{port}: {error}") from error

    def observe(self, report: Report) -> None:
        stage = report.stage
        if report.seconds:
            self._seconds.labels(stage).observe(report.seconds)
        self._images.labels(stage).inc(len(report.figure_ids))
        self._failures.labels(stage).inc(report.failed)
        self._deaths.labels(stage).inc(report.died)
        self._put_off.labels(stage).inc(report.put_off_by is not None)

    def _counter(self, name: str, meaning: str) -> Counter:
        return Counter(f"unchart_stage_{name}", meaning, ["stage"], registry=self._registry)


class Backlog(Collector):
    """Asks the services at each scrape. One that is away leaves its gauge without samples."""

    def __init__(self, database: Database, broker: Broker) -> None:
        self._database, self._broker = database, broker

    def collect(self) -> Iterator[GaugeMetricFamily]:
        depth = GaugeMetricFamily(
            "unchart_queue_depth", "Unfinished tasks in the database", labels=["queue", "stage"]
        )
        with suppress(UnavailableError), self._database.transaction() as connection:
            backlog = progress.backlog(connection)
            for queue, stages in QUEUES.items():
                for stage in stages:
                    depth.add_metric([queue, stage], backlog.get(stage, 0))
        yield depth
        messages = GaugeMetricFamily(
            "unchart_broker_messages", "Messages waiting in Redis", labels=["queue"]
        )
        with suppress(UnavailableError):
            for queue in QUEUES:
                messages.add_metric([queue], self._broker.depth(queue))
        yield messages
