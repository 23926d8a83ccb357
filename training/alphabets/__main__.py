"""Trains the head for Cyrillic and Greek, and reports how many new lines it reads wholly right."""

import argparse
import logging
from pathlib import Path

from training.alphabets.head import batches_of, export, share_right, train
from unchart_pipeline.detect.alphabets import HEAD

TRIAL_LINES = 1500


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.alphabets", description=__doc__)
    parser.add_argument("--lines", type=int, default=16_000, help="to learn from (%(default)s)")
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--output", type=Path, default=HEAD, help="default: the shipped file")
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    model = train(batches_of(range(TRIAL_LINES, TRIAL_LINES + args.lines)), args.epochs)
    export(model, args.output)
    print(f"{share_right(model, batches_of(range(TRIAL_LINES))):.1%} of new lines are wholly right")


if __name__ == "__main__":
    main()
