"""Trains the segmenter, continuing from the weights where there are some, and exports it."""

import argparse
import logging
from pathlib import Path

from training.segmenter.train import export, train
from unchart_pipeline.runtime import MODELS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.segmenter", description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="0 only exports")
    parser.add_argument("--weights", type=Path, default=Path(__file__).with_name("weights.npz"))
    parser.add_argument("--onnx", type=Path, default=MODELS / "segmenter.onnx")
    parser.add_argument("--pool", type=Path, default=Path("build/drawings"), help="the drawings")
    parser.add_argument(
        "--rates",
        type=float,
        nargs=2,
        default=(2e-3, 0),
        metavar=("FIRST", "LAST"),
        help="learning rates",
    )
    parser.add_argument(
        "--precision",
        choices=["mixed_bfloat16", "float32"],
        default="float32",
        help="mixed_bfloat16 is faster on processors that have it",
    )
    parser.add_argument("--batch", type=int, default=3, help="crops in a step")
    parser.add_argument("--workers", type=int, default=0, help="processes that feed a GPU")
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    if args.minutes:
        train(
            args.weights,
            args.pool,
            args.minutes,
            tuple(args.rates),
            precision=args.precision,
            batch=args.batch,
            workers=args.workers,
        )
    export(args.weights, args.onnx)


if __name__ == "__main__":
    main()
