"""RapidOCR as it comes, on the whole image. It reads the text and gives no table."""

from rapidocr import RapidOCR

from benchmarks.sets import Record


class StockOcr:
    def __init__(self) -> None:
        threads = {
            f"EngineConfig.onnxruntime.{pool}_op_num_threads": 1 for pool in ("intra", "inter")
        }
        self._engine = RapidOCR(params={"Global.log_level": "error", **threads})

    def __call__(self, image: bytes) -> list[Record]:
        self._engine(image)
        return []
