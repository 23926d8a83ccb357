"""Measurements of speed, memory and accuracy. Each module is one command."""

from unchart_workers.reader import use_one_thread

use_one_thread()
