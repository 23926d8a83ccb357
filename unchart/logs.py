"""Logs on standard error: JSON lines from a worker, plain warnings from the other commands."""

import json
import logging
from datetime import UTC, datetime

from unchart.terminal import inert, without_passwords

FACTS = ("job_id", "stage", "images", "failed", "seconds", "worker")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": without_passwords(record.getMessage()),
            **{name: vars(record)[name] for name in FACTS if name in vars(record)},
        }
        if record.exc_info:
            line["traceback"] = without_passwords(self.formatException(record.exc_info))
        return json.dumps(line)


class Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return inert(without_passwords(super().format(record)), keep="\n")


def configure(*, as_json: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines() if as_json else Plain())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    if as_json:
        logging.getLogger("unchart_workers").setLevel(logging.INFO)
