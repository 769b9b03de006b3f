"""Scoring values of lam on held-out points."""

from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from trendbook.crossval.folds import Folds, Split
from trendbook.inputs.arrays import ROUNDING, Floats
from trendbook.inputs.points import Points
from trendbook.inputs.series import Rows
from trendbook.solvers.path import FREE_COLUMNS, coarse_grid, errors_along, solve_path

QUIET_SECONDS = 3  # a search shows no progress bar until it has run this long
FINE_STEPS = 4  # the coarse grid's steps on either side of its best value are cut into this many


@dataclass(frozen=True)
class Scores:
    """Mean squared errors, with a row for each lam in ascending order."""

    lams: Floats
    by_fold: Floats
    errors: Floats
    best: int
    reason: str

    @property
    def best_lam(self) -> float:
        return float(self.lams[self.best])


def search(rows: Rows, lams: Floats | None, basis: str, penalty: str, folds: Folds) -> Scores:
    """Score the given lams; or a coarse grid from one limit to the other, then a finer one."""
    grid = coarse_grid(rows.points, basis, penalty) if lams is None else lams
    fits = len(folds.recipes) * (len(grid) + (2 * FINE_STEPS - 2) * (lams is None))
    with progress_bar(fits, "Choosing lam") as bar:
        scored = [_score(rows, recipe(), grid, basis, penalty, bar) for recipe in folds.recipes]
        squares, masses = (np.array(part) for part in zip(*scored, strict=True))
        scores = _choose(rows.points, grid, squares, masses, folds, basis, penalty)
        if lams is None and len(grid) > 1:
            around = grid[max(scores.best - 1, 0) : scores.best + 2]
            fine = np.geomspace(around[:-1], around[1:], FINE_STEPS + 1)[1:-1].ravel()
            more = [
                _score(rows, recipe(), fine, basis, penalty, bar)[0] for recipe in folds.recipes
            ]
            grid, squares = np.append(grid, fine), np.hstack([squares, more])
            scores = _choose(rows.points, grid, squares, masses, folds, basis, penalty)
    return scores


def progress_bar(fits: int, label: str) -> tqdm:
    return tqdm(total=fits, desc=label, unit="fit", delay=QUIET_SECONDS, leave=False)


def _score(
    rows: Rows, split: Split, lams: Floats, basis: str, penalty: str, bar: tqdm
) -> tuple[list[float], float]:
    """One fold's weighted sum of squared errors at each lam, and the weight that it held out."""
    training, tested, held_out = split
    if np.count_nonzero(training.weights) < FREE_COLUMNS[basis]:
        raise ValueError(
            f"One of the folds leaves too few observed points to fit: the {basis} basis needs "
            f"{FREE_COLUMNS[basis]}. Hold out fewer."
        )
    weights, squares = rows.points.weights[held_out], {}
    for lam, total in errors_along(training, lams, basis, penalty, tested, weights):
        squares[lam] = total
        bar.update()
    # Rows at one time were pooled, but each is scored: add back their scatter about their mean.
    scatter = 0.0 if isinstance(rows.point_of_row, slice) else rows.scatter[held_out].sum()
    return [squares[lam] + scatter for lam in lams.tolist()], float(weights.sum())


def _choose(
    points: Points,
    lams: Floats,
    squares: Floats,
    masses: Floats,
    folds: Folds,
    basis: str,
    penalty: str,
) -> Scores:
    order = np.argsort(lams)
    lams, squares = lams[order], squares.T[order]
    errors = squares.sum(axis=1) / masses.sum()
    rounding = (4 * ROUNDING * np.abs(points.y).max()) ** 2

    def least_error(first: int) -> int:
        # Among errors that differ by rounding only, the simplest fit wins.
        return int(np.flatnonzero(errors <= errors[first:].min() * (1 + 1e-10) + rounding)[-1])

    def too_fine(row: int) -> bool:
        return next(solve_path(points, [lams[row]], basis, penalty)).df > folds.most_df

    best, reason = least_error(0), folds.reason
    if folds.most_df < np.inf and too_fine(best):
        while best < len(lams) - 1 and too_fine(best):
            best = least_error(best + 1)
        reason += f"; fits of over {folds.most_df:.0f} df were passed over, as too fine to check"
    return Scores(lams, squares / masses, errors, best, reason)
