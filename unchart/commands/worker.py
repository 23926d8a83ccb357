"""`unchart worker`."""

from argparse import Namespace

from unchart.commands.connect import open_services
from unchart.terminal import Exit
from unchart_db.errors import RequestError
from unchart_db.records import QUEUES
from unchart_pipeline.errors import SetupError
from unchart_workers.broker import Broker
from unchart_workers.cluster import ClusterWorker
from unchart_workers.settings import usable_cores
from unchart_workers.storage import check_storage


def run(arguments: Namespace) -> Exit:
    queues = list(dict.fromkeys(queue.strip() for queue in arguments.queues.split(",")))
    if not QUEUES.keys() >= set(queues):
        raise RequestError("--queues takes gpu, cpu or gpu,cpu.")
    services = open_services()
    if not services.settings.broker_url:
        raise SetupError("A worker needs UNCHART_BROKER_URL. Without it, `ingest` does the work.")
    broker = Broker(services.settings.broker_url)
    broker.depth(queues[0])
    check_storage(services.storage)
    worker = ClusterWorker(services, broker, queues, arguments.concurrency or usable_cores())
    if arguments.metrics_port:
        worker.metrics.serve(arguments.metrics_host, arguments.metrics_port)
    worker.serve()
    return Exit.DONE
