"""Trains the linker from nothing, on the drawings of `python -m training.generator`."""

import argparse
import logging
from pathlib import Path

from training.linker.train import train
from unchart_pipeline.runtime import MODELS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.linker", description=__doc__)
    parser.add_argument("pool", type=Path)
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument("--output", type=Path, default=MODELS / "linker.npz")
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    train(args.pool, args.minutes, args.output)


if __name__ == "__main__":
    main()
