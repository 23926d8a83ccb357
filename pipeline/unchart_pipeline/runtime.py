"""ONNX Runtime sessions: one thread each, CUDA where there is some, loaded once a process."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when onnxruntime is imported

import cv2
import onnxruntime

from unchart_pipeline.errors import DeviceError, SetupError

MODELS = Path(__file__).parent / "models"
CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
GPU_MEMORY_MB = 4096
GPU_FAULT = re.compile("cuda|cudnn|cublas|alloc|memory", re.IGNORECASE)
"""ONNX Runtime gives the same types of error for these as for an input that it cannot take."""

Model = Path | tuple[Path, ...]
"""Several files are one network: Protocol Buffers merges messages that follow one another."""

cv2.setNumThreads(1)  # one process a core is faster than threads within an image


@cache
def session(model: Model) -> onnxruntime.InferenceSession:
    with blaming_the_gpu():
        return _cuda_session(model) if device() == "cuda" else _session(model, [CPU])


@cache
def device() -> str:
    """Where the networks really run: `cuda` or `cpu`."""
    wanted = os.environ.get("UNCHART_DEVICE") or "auto"
    if wanted not in ("auto", "cpu", "cuda"):
        raise SetupError("UNCHART_DEVICE must be auto, cpu or cuda.")
    if wanted == "cpu":
        return "cpu"
    obstacle = cuda_obstacle()
    if obstacle and wanted == "cuda":
        raise DeviceError(f"UNCHART_DEVICE asks for CUDA, but {obstacle}.")
    return "cpu" if obstacle else "cuda"


def built_for_cuda() -> bool:
    return bool(onnxruntime.cuda_version)


def cuda_obstacle() -> str | None:
    """Why CUDA cannot be used, as a clause."""
    if not built_for_cuda():
        return "onnxruntime is installed and not onnxruntime-gpu"
    try:
        with redirect_stdout(sys.stderr):
            onnxruntime.preload_dlls()  # pip puts CUDA's libraries where no loader looks
        _cuda_session(MODELS / "classifier.onnx")
    except SetupError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        needs = f"an NVIDIA GPU, and a driver and libraries for CUDA {onnxruntime.cuda_version}"
        return f"onnxruntime-gpu cannot start: it needs {needs} ({_gist(error)})"
    return None


@contextmanager
def blaming_the_gpu() -> Iterator[None]:
    try:
        yield
    except SetupError:
        raise
    except Exception as error:
        if device() != "cuda" or not GPU_FAULT.search(str(error)):
            raise
        raise DeviceError(
            f"The GPU failed or is full ({_gist(error)}). If this goes on, run fewer processes "
            "on it, or change UNCHART_GPU_MEMORY_MB."
        ) from error


@cache
def _cuda_session(model: Model) -> onnxruntime.InferenceSession:
    options = {
        "use_tf32": 0,  # its shorter fractions would give other tables than a CPU does
        "gpu_mem_limit": _gpu_memory_bytes(),
        "arena_extend_strategy": "kSameAsRequested",
        "cudnn_conv_use_max_workspace": 0,
        "cudnn_conv_algo_search": "HEURISTIC",  # a search by timing may choose anew in each run
    }
    made = _session(model, [(CUDA, options), CPU])
    if CUDA not in made.get_providers():  # where its libraries do not load, it only logs that
        raise RuntimeError("CUDA's libraries did not load")
    return made


def _gpu_memory_bytes() -> int:
    megabytes = os.environ.get("UNCHART_GPU_MEMORY_MB") or str(GPU_MEMORY_MB)
    if not megabytes.isdecimal() or not int(megabytes):
        raise SetupError("UNCHART_GPU_MEMORY_MB must be a whole number above zero.")
    return int(megabytes) * 2**20


def _session(model: Model, providers: list[object]) -> onnxruntime.InferenceSession:
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = settings.inter_op_num_threads = 1
    settings.enable_cpu_mem_arena = False  # the arena keeps the largest image's memory for ever
    settings.log_severity_level = 3
    source = model if isinstance(model, Path) else b"".join(map(Path.read_bytes, model))
    return onnxruntime.InferenceSession(source, settings, providers, enable_fallback=False)


def _gist(error: Exception) -> str:
    """Its message, without the middle of a long one, which is mostly C++ signatures."""
    text = " ".join(str(error).split())
    return text if len(text) <= 400 else f"{text[:80]} … {text[-300:]}"
