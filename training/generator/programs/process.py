"""A charting program kept running beside us, since starting one takes longer than ten charts."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from training.generator.programs.spec import UntrueError

SCRIPTS = Path(__file__).parent
NODE_MODULES = Path("build/programs/node_modules")
Ask = Callable[[str], str]


@contextmanager
def running(*command: str | Path) -> Iterator[tuple[Ask, Path]]:
    """A function from a request to an SVG, and a folder that the program shares with us.

    The program is given that folder as its last argument. For each line that it reads, it writes
    chart.svg there and answers `ok`, or answers with its error.
    """
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(
            [*command, folder], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        ) as program,
    ):

        def ask(request: str) -> str:
            assert program.stdin and program.stdout
            print(request, file=program.stdin, flush=True)
            answer = program.stdout.readline()
            if not answer:
                raise ChildProcessError(f"{command[0]} ended. Has {SCRIPTS}/install.sh been run?")
            if answer.strip() != "ok":
                raise UntrueError(f"the program refused: {answer.strip()}")
            return Path(folder, "chart.svg").read_text(encoding="utf-8")

        yield ask, Path(folder)
