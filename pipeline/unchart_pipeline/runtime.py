"""ONNX Runtime sessions: one thread each, CUDA where there is some, loaded once a process."""

import os
from functools import cache
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when onnxruntime is imported

import cv2
import onnxruntime

MODELS = Path(__file__).parent / "models"
CUDA = "CUDAExecutionProvider"

cv2.setNumThreads(1)  # one process a core is faster than threads within an image


@cache
def session(model: Path) -> onnxruntime.InferenceSession:
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = settings.inter_op_num_threads = 1
    settings.enable_cpu_mem_arena = False  # the arena keeps the largest image's memory for ever
    settings.log_severity_level = 3
    providers = [CUDA] if CUDA in onnxruntime.get_available_providers() else []
    return onnxruntime.InferenceSession(model, settings, [*providers, "CPUExecutionProvider"])


@cache
def device() -> str:
    """Where the networks really run: `cuda` or `cpu`."""
    return "cuda" if CUDA in session(MODELS / "classifier.onnx").get_providers() else "cpu"
