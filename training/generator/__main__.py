"""Draws charts into a folder for training: one file each, named SOURCE-SEED.pickle."""

import argparse
from pathlib import Path

from tqdm import tqdm

from training.generator import draw_chart
from training.generator.cache import save


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.generator", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--source", choices=["own"], default="own")
    parser.add_argument("--seeds", type=int, nargs=2, metavar=("FIRST", "END"), required=True)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for seed in tqdm(range(*args.seeds), disable=None):
        save(draw_chart(seed), args.folder / f"{args.source}-{seed}.pickle")


if __name__ == "__main__":
    main()
