"""Score find_changepoints on series in the format of the Turing Change Point Dataset.

Usage: python -m benchmarks.covering FOLDER, where FOLDER holds annotations.json and NAME/NAME.json.
"""

import json
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np

import trendbook as tb


def covering(marked: list[int], found: list[int], n: int) -> float:
    """Each marked segment's best overlap (intersection over union) with a found one, by length."""
    total = 0.0
    for start, stop in pairwise([0, *marked, n]):
        overlaps = (
            (min(stop, last) - max(start, first)) / (max(stop, last) - min(start, first))
            for first, last in pairwise([0, *found, n])
        )
        total += (stop - start) * max(overlaps)
    return total / n


def main(folder: Path) -> None:
    annotations, scores = json.loads((folder / "annotations.json").read_text()), []
    print("| Series | Jumps | Bends | None |\n|---|---|---|---|")
    for path in sorted(folder.glob("*/*.json")):
        series = json.loads(path.read_text())["series"]
        if len(series) == 1:
            y, marks = series[0]["raw"], annotations[path.stem].values()
            found = [
                tb.find_changepoints(y, basis=b).knots["at"].tolist() for b in ("step", "relu")
            ]
            row = [np.mean([covering(m, cuts, len(y)) for m in marks]) for cuts in (*found, [])]
            scores.append(row)
            cells = (f"{score:.3f} ({len(cuts)})" for score, cuts in zip(row, found, strict=False))
            print(f"| {path.stem} | {' | '.join(cells)} | {row[-1]:.3f} |")
    print("| Mean | {:.3f} | {:.3f} | {:.3f} |".format(*np.mean(scores, axis=0)))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
