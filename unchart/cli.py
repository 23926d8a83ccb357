"""The command line's grammar. Each command is imported only when it runs, so help is instant."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import cast

from unchart import logs
from unchart.terminal import Exit, say
from unchart_db.errors import RequestError, UnavailableError
from unchart_pipeline.errors import SetupError
from unchart_workers.reader import use_one_thread

JOB = "a job's number or its source"


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    use_one_thread()
    # Whatever the locale, and without Windows's translation, which would double CSV's line ends.
    cast(io.TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", newline="")
    logs.configure(as_json=arguments.command == "worker")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    return run(arguments)


def run(arguments: argparse.Namespace) -> int:
    module, function = arguments.handler.split(".")
    try:
        status = getattr(import_module(f"unchart.commands.{module}"), function)(arguments)
        sys.stdout.flush()
        return int(status)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.DONE
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}." if error.filename else error
        say(f"unchart: {cause}")
        return Exit.COULD_NOT_RUN
    except (SetupError, UnavailableError, RequestError) as error:
        say(f"unchart: {error}")
        return Exit.COULD_NOT_RUN
    except Exception:  # Python's own status, 1, would say that the work was done
        logging.exception("unchart met a fault of its own. Please report it.")
        return Exit.COULD_NOT_RUN


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="unchart",
        description="Recovers the tables behind chart images, and writes their alt text.",
        epilog="Exit status: 0, all done; 1, done but some inputs failed; 2, could not run.",
    )
    parser.add_argument("--version", action="version", version=f"unchart {version('unchart')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, handler: str, purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(handler=handler)
        return added

    read = command("read", "read.run", "print the tables and alt text of figures; stores nothing")
    read.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="an image, a book or a folder"
    )
    read.add_argument("--format", choices=["text", "jsonl", "csv"], default="text")
    read.add_argument("--overlay", type=Path, metavar="DIR", help="draw what was read, into DIR")
    _add_ocr(read)
    _add_write_in(read)
    _add_workers(read)

    explain = command("explain", "explain.run", "draw how one image was read, step by step")
    explain.add_argument("image", type=Path, metavar="IMAGE")
    explain.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.png")
    _add_ocr(explain)

    redesign = command("redesign", "redesign.run", "make a gallery of better charts from an image")
    redesign.add_argument("image", type=Path, metavar="IMAGE")
    redesign.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.html")
    _add_ocr(redesign)

    serve = command("serve", "serve.run", "serve the web page and the HTTP API, until stopped")
    serve.add_argument("--host", default="127.0.0.1", help="(default: this machine only)")
    serve.add_argument("--port", type=_port, default=8000, help="(default: 8000; 0 for any)")
    serve.add_argument(
        "--max-upload", type=_positive, default=2000, metavar="MB", help="a file (default: 2000)"
    )
    serve.add_argument("--no-browser", action="store_true", help="only print the link")
    _add_workers(serve)
    command("secret", "secret.run", "print the secret that the web server asks for")

    ingest = command("ingest", "ingest.run", "read images and books into the database, as a job")
    ingest.add_argument(
        "sources", nargs="+", metavar="SOURCE", help="a file, a folder or s3://BUCKET/PREFIX"
    )
    waiting = ingest.add_mutually_exclusive_group()
    _add_no_wait(waiting)
    waiting.add_argument("--watch", action="store_true", help="keep picking up new files")
    ingest.add_argument(
        "--interval", type=_positive, default=5, metavar="SECONDS", help="between --watch's looks"
    )
    _add_ocr(ingest)
    _add_write_in(ingest)
    _add_workers(ingest)

    status = command("status", "status.run", "show progress, failures and workers")
    status.add_argument("job", nargs="?", metavar="JOB", help=JOB)
    status.add_argument("--watch", action="store_true", help="repeat until the work is done")
    status.add_argument("--json", action="store_true")

    sql = command("sql", "sql.sql", "run a read-only query")
    sql.add_argument("query", metavar="QUERY")
    sql.add_argument("--format", choices=["table", "csv", "jsonl"], default="table")

    search = command("search", "search.run", "list the figures on a topic, best first")
    search.add_argument("words", nargs="+", metavar="WORDS", help="all must occur, or begin a word")
    search.add_argument("--format", choices=["table", "csv", "jsonl"], default="table")
    search.add_argument("--job", metavar="JOB", help=JOB)
    search.add_argument("--limit", type=_positive, default=100, metavar="N", help="(default: 100)")

    export = command("export", "export.export", "write the results of one job, or all, to a file")
    export.add_argument("job", nargs="?", metavar="JOB", help=JOB)
    export.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help=".csv, .jsonl, .parquet or .xlsx",
    )
    export.add_argument("--book", metavar="NAME", help="only this book: its file or its title")
    export.add_argument(
        "--reviews", action="store_true", help="corrections and approvals, as .jsonl for `import`"
    )

    review = command(
        "import", "export.take_back", "take in a workbook, or another database's reviews"
    )
    review.add_argument("file", type=Path, metavar="FILE", help="an exported .xlsx or .jsonl")
    review.add_argument("--author", metavar="NAME", help="who edited it (default: your user name)")

    describe = command("describe", "describe.run", "write alt text and tables for books")
    describe.add_argument("source", metavar="BOOK", help="a book, a folder of them, or a job")
    describe.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT",
        help=".epub, .pdf, .html or a folder",
    )
    describe.add_argument("--replace", action="store_true", help="replace people's alt text too")
    describe.add_argument("--approved-only", action="store_true", help="leave other figures alone")
    _add_ocr(describe)
    _add_write_in(describe)
    _add_workers(describe)

    retry = command("retry", "jobs.retry", "run a job's failures again")
    reread = command("reread", "jobs.reread", "read a job again with this reader or other options")
    cancel = command("cancel", "jobs.cancel", "stop a job, keeping its results so far")
    delete = command("delete", "jobs.delete", "delete a job, its results and its stored images")
    for on_a_job in (retry, reread, cancel, delete):
        on_a_job.add_argument("job", metavar="JOB", help=JOB)
    for working in (retry, reread):
        _add_no_wait(working)
        _add_workers(working)
    _add_ocr(reread)
    _add_write_in(reread)
    delete.add_argument("--yes", action="store_true", help="do not ask first")
    delete.add_argument(
        "--old-copies", action="store_true", help="erase the images that version 0.1 stored, too"
    )

    worker = command("worker", "worker.run", "work for a cluster, until stopped")
    worker.add_argument("--queues", default="gpu,cpu", help="gpu, cpu or both (the default)")
    worker.add_argument(
        "--concurrency", type=_positive, metavar="N", help="processes (default: one a core)"
    )
    worker.add_argument("--metrics-port", type=_positive, metavar="PORT", help="for Prometheus")
    worker.add_argument("--metrics-host", default="127.0.0.1", metavar="HOST")

    database = command("db", "upgrade.upgrade", "`db upgrade` creates or migrates the database")
    database.add_argument("action", choices=["upgrade"])
    command("doctor", "doctor.doctor", "check every setting and service")
    return parser


def _add_ocr(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ocr", choices=["ppocr", "tesseract"], help="the text reader (default: ppocr)"
    )
    parser.add_argument("--language", metavar="CODE", help="Tesseract's, such as rus or deu+eng")


def _add_write_in(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--write-in",
        metavar="CODE",
        help="the words' language: en, de, es, fr, it or pt (default: auto, the book's own)",
    )


def _add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers", type=_positive, metavar="N", help="local processes (default: one a core)"
    )


def _add_no_wait(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--no-wait", action="store_true", help="queue the work and return")


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)
