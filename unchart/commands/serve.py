"""`unchart serve`: the page and the API and, where there is no broker, the reading too."""

import html
import os
import socket
import sys
import threading
import webbrowser
from argparse import Namespace
from contextlib import ExitStack, closing, suppress
from urllib.parse import urlencode

import uvicorn

from unchart.commands.connect import open_services
from unchart.commands.secret import VARIABLE, server_secret
from unchart.terminal import Exit, say
from unchart.web.app import create_app
from unchart.web.backend import Backend
from unchart_pipeline.books.limits import MAX_BOOK_BYTES
from unchart_pipeline.errors import SetupError
from unchart_workers.home import SIGN_IN_PAGE, home_folder, write_private
from unchart_workers.local import local_pool
from unchart_workers.settings import usable_cores
from unchart_workers.storage import check_storage

GRACE_SECONDS = 5


def run(arguments: Namespace) -> Exit:
    secret = server_secret()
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
            access_log=False,
            lifespan="off",
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        _announce(listener, secret, with_browser=sys.stderr.isatty() and not arguments.no_browser)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    return Exit.DONE


def _announce(listener: socket.socket, secret: str, *, with_browser: bool) -> None:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    link = f"{address}?{urlencode({'secret': secret}, errors='surrogateescape')}"
    if os.environ.get(VARIABLE):  # as in a container, whose log many can read
        say(f"Serving on {address} until Ctrl-C. Sign in with {VARIABLE}.")
        return
    say(f"Serving on {address} until Ctrl-C. This link signs you in:")
    say(f"    {link}")
    if with_browser:
        threading.Thread(target=_open_in_browser, args=[link], daemon=True).start()


def _open_in_browser(link: str) -> None:
    """By way of a private file, since every user can see a browser's command line."""
    page = home_folder() / SIGN_IN_PAGE
    with suppress(OSError, webbrowser.Error):  # the link has been printed
        page.unlink(missing_ok=True)
        write_private(page, f'<meta http-equiv="refresh" content="0; url={html.escape(link)}">')
        webbrowser.open(page.as_uri())


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SetupError(f"Cannot listen on {host}, port {port}: {error}.") from None
    # Connections inherit this. Without it, each response waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
