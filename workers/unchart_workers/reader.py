"""A child process that does the reading, so that an image can crash or hang nothing but it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from queue import LifoQueue
from typing import ParamSpec, TypeVar

from unchart_pipeline.errors import DeviceError, SetupError
from unchart_pipeline.options import Options

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

P = ParamSpec("P")
T = TypeVar("T")

START_TRIES = 3
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class ReaderDiedError(Exception):
    """The process ended or hung over its work. The message says which, as a clause."""


class StoppedError(Exception):
    """The work was given up because the program is stopping."""


def use_one_thread() -> None:
    """Call before NumPy is imported: one process a core is faster than threads in an image."""
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"
    os.environ["OMP_THREAD_LIMIT"] = "1"  # Tesseract's


class Reader:
    """Runs functions in a process that starts when first needed."""

    def __init__(self, time_limit: float) -> None:
        self._time_limit = time_limit
        self._child: tuple[BaseProcess, Connection] | None = None
        self._lock = threading.Lock()
        self._stopped = False

    def prepare(self, options: Options) -> str:
        """Check that images can be read here at all, and return the device that will do it."""
        from unchart_workers import compute  # loads NumPy, which must follow `use_one_thread`

        try:
            return self.call(compute.prepare, options)
        except ReaderDiedError as error:
            raise SetupError(f"The models cannot be loaded: {error}.") from error

    def stop(self) -> None:
        """End the process for good. A call in progress raises StoppedError."""
        with self._lock:
            self._stopped = True
            if self._child:
                self._child[0].kill()
                self._child[0].join()

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """The function must be one at the top of a module, as the child imports it by name."""
        work = partial(function, *args, **kwargs)
        with suppress(DeviceError):  # that process is gone now, and a new one may do better
            return self._ask(work)
        return self._ask(work)

    def _ask(self, work: Callable[[], T]) -> T:
        pipe = self._ready_pipe()
        try:
            pipe.send(work)
            if not pipe.poll(self._time_limit):
                self._bury()
                raise ReaderDiedError(f"it took longer than {self._time_limit:g} seconds")
            answer: T | SetupError = pipe.recv()
        except (EOFError, OSError):
            raise ReaderDiedError(self._bury()) from None
        if isinstance(answer, DeviceError):
            self._bury()
        if isinstance(answer, SetupError):
            raise answer
        return answer

    def _ready_pipe(self) -> Connection:
        """Starting is no part of any image's attempt or time."""
        if self._child:
            if self._child[0].is_alive():
                return self._child[1]
            self._bury()
        for _ in range(START_TRIES):
            pipe = self._spawn()
            try:
                pipe.recv()
                return pipe
            except (EOFError, OSError):
                cause = self._bury()
        raise SetupError(f"A reading process cannot start: {cause}. Run `unchart doctor`.")

    def _spawn(self) -> Connection:
        context = multiprocessing.get_context("spawn")  # CUDA and threads do not survive a fork
        with self._lock:
            if self._stopped:
                raise StoppedError
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=[theirs], daemon=True)
            with theirs, _deaf_to_stop_signals():
                process.start()
            self._child = process, ours
            return ours

    def _bury(self) -> str:
        """Clear the process away, and say how it ended."""
        with self._lock:
            assert self._child
            (process, pipe), self._child = self._child, None
            pipe.close()
            process.join(1)
            process.kill()
            process.join()
            if self._stopped:
                raise StoppedError
        code = process.exitcode or 0
        if code >= 0:
            return f"its process exited with status {code}"
        hint = ", perhaps for lack of memory" if signal.Signals(-code).name == "SIGKILL" else ""
        return f"its process was ended by {signal.Signals(-code).name}{hint}"


class Readers:
    """Readers for threads to borrow. The last one used is lent first, so few need start."""

    def __init__(self, count: int, time_limit: float) -> None:
        self._all = [Reader(time_limit) for _ in range(count)]
        self._idle: LifoQueue[Reader] = LifoQueue()
        for reader in self._all:
            self._idle.put(reader)

    @contextmanager
    def borrow(self) -> Iterator[Reader]:
        reader = self._idle.get()
        try:
            yield reader
        finally:
            self._idle.put(reader)

    def stop(self) -> None:
        for reader in self._all:
            reader.stop()


@contextmanager
def _deaf_to_stop_signals() -> Iterator[None]:
    """A child inherits the mask. Ctrl-C reaches the whole group, but only the parent may act."""
    if sys.platform == "win32":  # which has no mask, so the child ignores Ctrl-C once it runs
        yield
    else:
        resource_tracker.ensure_running()  # starting it would unblock the signals again
        before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.dup2(2, 1)  # standard output is for results, whatever a library prints
    use_one_thread()
    import_module("unchart_pipeline.read")  # before it reports that it is ready
    answer = None
    while True:
        try:
            pipe.send(answer)
            work = pipe.recv()
        except (EOFError, OSError):
            return
        try:
            answer = work()
        except SetupError as error:
            answer = error


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
