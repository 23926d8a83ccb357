"""How often a measured value's `uncertainty` covers the true one, and how wide it is.

    unchart read SET... --format jsonl > results.jsonl
    python -m benchmarks.uncertainty results.jsonl SET...

A set is a folder with NAME.json, an exact table in the result format, beside each image NAME.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from typing import Any

Chart = dict[str, Any]
SAME_X = 0.004  # of the span of the true x values


def _errors(true: Chart, found: Chart) -> Iterator[tuple[bool, float]]:
    """For each measured row that has one true row of its series and place: whether the truth is
    covered, and the uncertainty as a share of the chart's largest value."""
    largest = max(abs(row["value"]) for row in true["rows"])
    xs = [row["x"] for row in true["rows"] if row.get("x") is not None]
    for row in found["rows"]:
        same = [
            other["value"]
            for other in true["rows"]
            if other.get("series") in (None, row["series"])
            and (
                row["x"] is not None and abs(other["x"] - row["x"]) <= SAME_X * (max(xs) - min(xs))
                if xs
                else other.get("label") == row["label"]
            )
        ]
        if len(same) == 1 and row["basis"] == "measured":
            yield abs(row["value"] - same[0]) <= row["uncertainty"], row["uncertainty"] / largest


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("results", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    args = parser.parse_args()
    lines = map(json.loads, args.results.read_text(encoding="utf-8").splitlines())
    results = {Path(result["source"]).stem: result["charts"] for result in lines}
    by_kind = defaultdict(list)
    for path in (path for folder in args.sets for path in sorted(folder.glob("*.json"))):
        truth = json.loads(path.read_bytes()).get("charts", [])
        for true, found in zip(truth, results.get(path.stem, []), strict=False):
            for error in _errors(true, found):
                by_kind["all"].append(error)
                by_kind[true["kind"]].append(error)
    print(f"{'kind':10}{'values':>8}{'covered':>10}{'median width':>14}")
    for kind, errors in sorted(by_kind.items()):
        covered, widths = zip(*errors, strict=True)
        print(f"{kind:10}{len(errors):8}{mean(covered):10.1%}{median(widths):14.2%}")


if __name__ == "__main__":
    main()
