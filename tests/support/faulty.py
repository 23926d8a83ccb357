"""The `unchart` command, with its real stages wrapped in faults that a test switches by files.

In the folder that FAULTS names:

    STAGE.gate      holds the stage up while it exists; STAGE.reached appears when work gets there
    STAGE.WIDTH     holds `crash`, `hang` or `raise`: what an image of that width does to the stage
    cuda            makes the process seem to have a GPU: see cuda.py
    twice           has every message sent twice
    calls           gains a line "STAGE WIDTH" for each image that a stage is given

Reading processes import the main module under another name, and that is how the faults get there.
"""

import os
import resource
import runpy
import signal
import sys
import time
from pathlib import Path

FAULTS = Path(os.environ["FAULTS"])


def pass_gate(stage):
    while (FAULTS / f"{stage}.gate").exists():
        (FAULTS / f"{stage}.reached").touch()
        time.sleep(0.05)


def suffer(fault):
    if fault == "crash":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.kill(os.getpid(), signal.SIGSEGV)
    if fault == "hang":
        time.sleep(3600)
    raise ZeroDivisionError("a bug")


def with_faults(stage, real):
    def faulty(pictures, *rest):
        widths = [picture.shape[1] for picture in pictures]
        with (FAULTS / "calls").open("a") as calls:
            calls.writelines(f"{stage} {width}\n" for width in widths)
        pass_gate(stage)
        for width in widths:
            if (switch := FAULTS / f"{stage}.{width}").exists():
                suffer(switch.read_text())
        return real(pictures, *rest)

    return faulty


def wrap_stages():
    from unchart_pipeline import stages
    from unchart_pipeline.books import unpack as books

    for stage in ("classify", "detect", "extract"):
        setattr(stages, stage, with_faults(stage, getattr(stages, stage)))

    def gated_unpack(path, name, at):
        """One image at a time, with the gate after the first."""
        if at.images:
            pass_gate("unpack")
        return unpack(path, name, at)

    unpack = books.unpack
    books.unpack, books.UNPACK_IMAGES = gated_unpack, 1


def wrap_services():
    from unchart_workers import s3
    from unchart_workers.broker import Broker

    list_page, download, publish = s3.list_page, s3.download, Broker.publish

    def gated_list_page(url, page):
        if page:
            pass_gate("list")
        return list_page(url, page)

    def gated_download(url):
        pass_gate("fetch")
        return download(url)

    def publish_again(*args):
        publish(*args)
        if (FAULTS / "twice").exists():
            publish(*args)

    s3.PAGE_KEYS = 3
    s3.list_page, s3.download, Broker.publish = gated_list_page, gated_download, publish_again


if __name__ == "__mp_main__":
    wrap_stages()
    if (FAULTS / "cuda").exists():
        runpy.run_path(str(Path(__file__).with_name("cuda.py")))["pretend"](FAULTS)
if __name__ == "__main__":
    from unchart.cli import main

    if "UNCHART_BROKER_URL" in os.environ:
        wrap_services()
    sys.exit(main())
