"""Draws charts into a folder for training: one file each, named SOURCE-SEED.pickle."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from training.generator import Drawing, draw_chart
from training.generator.cache import save, save_scoreable
from training.generator.programs import PROGRAMS, draw_with
from training.generator.programs.open_tables import open_tables


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.generator", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--source", choices=["own", *PROGRAMS], default="own")
    parser.add_argument("--seeds", type=int, nargs=2, metavar=("FIRST", "END"), required=True)
    parser.add_argument(
        "--scoreable", action="store_true", help="write pictures and true tables instead"
    )
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    seeds, dropped = tqdm(range(*args.seeds), disable=None), Counter[str]()
    drawings: Iterator[tuple[int, Drawing]]
    if args.source == "own":
        drawings = ((seed, draw_chart(seed)) for seed in seeds)
    else:
        drawings = draw_with(args.source, seeds, open_tables(), dropped)
    for seed, drawing in drawings:
        path = args.folder / f"{args.source}-{seed}.pickle"
        (save_scoreable if args.scoreable else save)(drawing, path)
    for cause, count in dropped.most_common():
        print(f"Dropped {count}: {cause}", file=sys.stderr)


if __name__ == "__main__":
    main()
