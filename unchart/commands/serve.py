"""`unchart serve`: the page and the API and, where there is no broker, the reading too."""

import os
import socket
import threading
from argparse import Namespace
from contextlib import ExitStack, closing, suppress

import uvicorn

from unchart.commands.connect import open_services
from unchart.terminal import Exit, say
from unchart.web.app import create_app
from unchart.web.backend import Backend
from unchart.web.guard import is_loopback
from unchart_pipeline.books.limits import MAX_BOOK_BYTES
from unchart_pipeline.errors import SetupError
from unchart_workers.local import local_pool
from unchart_workers.settings import usable_cores
from unchart_workers.storage import check_storage

MIN_SECRET_LENGTH = 16
GRACE_SECONDS = 5


def run(arguments: Namespace) -> Exit:
    secret = secret_for(arguments.host)
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(arguments.host, arguments.port))
        services = open_services()
        check_storage(services.storage)
        limit = min(arguments.max_upload * 10**6, MAX_BOOK_BYTES)
        backend = stack.enter_context(closing(Backend(services, limit)))
        threading.Thread(target=backend.warm_up, daemon=True).start()
        if not services.settings.broker_url:
            reading = open_services()  # a request fails during an outage, but reading waits it out
            reading.database.wait_out_outages(until=reading.stopping)
            stack.enter_context(local_pool(reading, None, arguments.workers or usable_cores()))
        config = uvicorn.Config(
            create_app(backend, secret),
            log_config=None,
            lifespan="off",
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        host, port = listener.getsockname()[:2]
        say(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}/ until Ctrl-C.")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    return Exit.DONE


def secret_for(host: str) -> str | None:
    secret = os.environ.get("UNCHART_SECRET") or None
    if secret is None and not is_loopback(host):
        raise SetupError(
            f"Other machines could reach {host or 'that address'}, so it needs a secret. "
            "Set UNCHART_SECRET, for example to the output of `openssl rand -hex 16`."
        )
    if secret and len(secret) < MIN_SECRET_LENGTH:
        raise SetupError(f"UNCHART_SECRET must have at least {MIN_SECRET_LENGTH} characters.")
    return secret


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SetupError(f"Cannot listen on {host}, port {port}: {error}.") from None
    # Connections inherit this. Without it, each response waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
