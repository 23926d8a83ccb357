"""Celery on Redis. A message names a job and a stage; which images it gets is settled on arrival.

So a message that is lost, late or delivered twice costs nothing but a look at the database.
"""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from celery import Celery
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

from unchart_db.errors import UnavailableError
from unchart_db.records import Stage
from unchart_pipeline.errors import SetupError

PREFIX = "unchart:"
TIMEOUTS = {"socket_timeout": 5, "socket_connect_timeout": 5}  # or a dead connection hangs


class Broker:
    def __init__(self, url: str) -> None:
        advice = "UNCHART_BROKER_URL must be redis://:PASSWORD@HOST:PORT/NUMBER, or rediss://…."
        if not url.startswith(("redis://", "rediss://")):
            raise SetupError(advice)
        try:
            self._redis = Redis.from_url(url, retry=None, **TIMEOUTS)
        except ValueError:
            raise SetupError(advice) from None
        self.app = Celery("unchart", broker=url, set_as_current=False)
        self.app.conf.update(
            accept_content=["json"],
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            broker_transport_options={
                # Messages need no restoring. And an acknowledgement that fails while Redis is
                # away would keep its prefetch slot, which leaves a busy worker deaf for good.
                "ack_emulation": False,
                "global_keyprefix": PREFIX,
                "max_retries": 0,
                **TIMEOUTS,
            },
            # Celery would otherwise accept any certificate.
            broker_use_ssl=url.startswith("rediss://") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
            task_ignore_result=True,
            task_publish_retry=False,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            worker_enable_prefetch_count_reduction=False,
            worker_enable_remote_control=False,
            worker_hijack_root_logger=False,
            worker_prefetch_multiplier=1,
            worker_redirect_stdouts=False,
        )

    def __str__(self) -> str:
        place = self._redis.get_connection_kwargs()
        return f"redis://{place.get('host')}:{place.get('port', 6379)}/{place.get('db', 0)}"

    def depth(self, queue: str) -> int:
        with self._reaching():
            return int(self._redis.llen(PREFIX + queue))

    def publish(self, queue: str, job_id: int, stage: Stage) -> None:
        with self._reaching():
            self.app.send_task(task_name(stage), [job_id], queue=queue)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (RedisError, OperationalError) as error:
            raise UnavailableError(f"The broker at {self} cannot be used: {error}") from error


def task_name(stage: Stage) -> str:
    return f"unchart.{stage}"
