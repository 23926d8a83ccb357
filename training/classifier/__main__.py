"""Train the classifier, write it as ONNX, and report its accuracy on the books left out."""

import argparse
from pathlib import Path

import keras
import numpy as np

from training.classifier import onnx_file
from training.classifier.books import Figures, load_books
from training.classifier.fit import fit
from training.classifier.network import build_network, load_imagenet_weights
from training.classifier.samples import Sources, draw_sample, list_pool
from unchart_pipeline.classify import MODEL, network_input
from unchart_pipeline.result import KINDS

TRIAL_PICTURES = 24
KEPT = 0.35  # of the weights that a run resumes from; the blend forgets less on real charts


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m training.classifier", description=__doc__)
    add = parser.add_argument
    add("books", type=Path, help="textbook figures: a folder for each kind, and credits.csv")
    add("pool", type=Path, help="a folder that `python -m training.generator` has drawn into")
    add("--resume", type=Path, nargs="?", const=MODEL, metavar="ONNX",
        help="start from this file, or the shipped one, and not from ImageNet weights")  # fmt: skip
    add("--output", type=Path, default=MODEL, help="default: the shipped file")
    add("--samples", type=int, default=64_000, help="pictures to learn from (%(default)s)")
    add("--frozen-blocks", type=int, default=10, help="of 15, left as they are (%(default)s)")
    add("--rate", type=float, default=0.006, help="peak relative learning rate (%(default)s)")
    add("--seed", type=int, default=1, help="give another to resume on new pictures (%(default)s)")
    arguments = parser.parse_args()
    if not (arguments.books / "credits.csv").is_file():
        parser.error(f"{arguments.books} has no credits.csv; see docs/classifier.md")
    if not any(arguments.pool.glob("*.pickle")):
        parser.error(f"{arguments.pool} has no drawings; see docs/classifier.md")
    return arguments


def report(network: keras.Model, figures: Figures) -> None:
    for kind, pictures in figures.items():
        if pictures:
            inputs = np.array([network_input(picture) for picture in pictures], np.float32)
            right = network.predict(inputs, verbose=0).argmax(1) == KINDS.index(kind)
            print(f"{kind}: {right.sum()} of {len(right)} right in the books left out")


def main() -> None:
    arguments = parse_arguments()
    keras.utils.set_random_seed(arguments.seed)
    learned, left_out = load_books(arguments.books)
    sources = Sources(learned, list_pool(arguments.pool))
    network = build_network()
    if arguments.resume:
        onnx_file.load_weights(network, arguments.resume)
    else:
        load_imagenet_weights(network)
    before = network.get_weights()
    fit(
        network,
        sources,
        samples=arguments.samples,
        frozen_blocks=arguments.frozen_blocks,
        rate=arguments.rate,
        seed=arguments.seed,
    )
    if arguments.resume:
        pairs = zip(before, network.get_weights(), strict=True)
        network.set_weights([KEPT * old + (1 - KEPT) * new for old, new in pairs])
    trial = np.stack([draw_sample(seed, sources).picture for seed in range(TRIAL_PICTURES)])
    onnx_file.save(network, arguments.output, trial)
    report(network, left_out)


if __name__ == "__main__":
    main()
