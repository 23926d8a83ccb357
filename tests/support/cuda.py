"""ONNX Runtime's GPU package, played by its CPU one. A file named `cuda` in FAULTS gives a fault.

    no libraries    as when they do not load: the session is made, but for the CPU alone
    no driver       making a session raises
    NUMBER          that many processes meet a CUDA error, after which each can run nothing more

`cuda.log` gains a line for each session that is made on CUDA, with its process and options.
"""

import json
import os

import onnxruntime

CUDA = "CUDAExecutionProvider"


def pretend(faults):
    state = {"preloaded": False, "broken": False}

    class Session(onnxruntime.InferenceSession):
        def __init__(self, model, settings, providers, **how):
            fault, wanted = (faults / "cuda").read_text(), providers[0][0] == CUDA
            if wanted and fault == "no driver":
                raise RuntimeError("CUDA failure 35: CUDA driver version is insufficient")
            self.on_gpu = wanted and state["preloaded"] and fault != "no libraries"
            super().__init__(model, settings, ["CPUExecutionProvider"], **how)
            if self.on_gpu:
                with (faults / "cuda.log").open("a") as log:
                    print(json.dumps({"process": os.getpid(), **providers[0][1]}), file=log)

        def get_providers(self):
            return [CUDA] * self.on_gpu + super().get_providers()

        def run(self, *arguments):
            if self.on_gpu and not state["broken"] and (left := int((faults / "cuda").read_text())):
                (faults / "cuda").write_text(str(left - 1))
                state["broken"] = True
            if state["broken"]:
                raise RuntimeError("CUDA failure 700: an illegal memory access was encountered")
            return super().run(*arguments)

    onnxruntime.cuda_version = "13.0"
    onnxruntime.preload_dlls = lambda: state.update(preloaded=True)
    onnxruntime.InferenceSession = Session
