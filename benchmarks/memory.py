"""The peak resident memory of a process, as Linux counts it."""

import re
from pathlib import Path


def peak_megabytes(process: object = "self") -> int:
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) // 1024


def reset_peak() -> None:
    Path("/proc/self/clear_refs").write_text("5")
