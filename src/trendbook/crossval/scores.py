"""Scoring values of lam on held-out points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from tqdm import tqdm

from trendbook.crossval.folds import Folds, Split
from trendbook.inputs.arrays import ROUNDING, Floats
from trendbook.inputs.series import Rows
from trendbook.solvers.path import FREE_COLUMNS, coarse_grid, df_along, errors_along

QUIET_SECONDS = 3  # a search shows no progress bar until it has run this long
FINE_STEPS = 4  # the coarse grid's steps on either side of its best value are cut into this many


@dataclass(frozen=True)
class Scores:
    """With a row for each lam, in ascending order."""

    lams: Floats
    df: Floats
    squares: Floats  # each fold's weighted sum of squared errors ...
    masses: Floats  # ... and the weight that it held out
    rounding: float

    @cached_property
    def errors(self) -> Floats:
        return self.squares.sum(axis=1) / self.masses.sum()

    def best(self, most_df: float = np.inf) -> int:
        """Among errors that differ by rounding only, the simplest fit wins."""
        errors = np.where(self.df <= most_df, self.errors, np.inf)
        return int(np.flatnonzero(errors <= errors.min() * (1 + 1e-10) + self.rounding)[-1])


def search(rows: Rows, lams: Floats | None, basis: str, penalty: str, folds: Folds) -> Scores:
    """Score the given lams; or a coarse grid from one limit to the other, then a finer one."""
    grid = coarse_grid(rows.points, basis, penalty) if lams is None else lams
    fits = (len(folds.recipes) + 1) * (len(grid) + (2 * FINE_STEPS - 2) * (lams is None))
    rounding = (4 * ROUNDING * np.abs(rows.points.y).max()) ** 2

    def score_all(lams: Floats) -> Scores:
        scored = [_score(rows, recipe(), lams, basis, penalty, bar) for recipe in folds.recipes]
        squares, masses = map(np.array, zip(*scored, strict=True))
        df = df_along(rows.points, lams, basis, penalty, bar.update)
        return Scores(lams, df, squares.T, masses, rounding)

    with tqdm(total=fits, desc="Choosing lam", unit="fit", delay=QUIET_SECONDS, leave=False) as bar:
        coarse = score_all(grid)
        if lams is not None or len(grid) == 1:
            return coarse
        best = coarse.best(folds.most_df)
        around = grid[max(best - 1, 0) : best + 2]
        fine = score_all(np.geomspace(around[:-1], around[1:], FINE_STEPS + 1)[1:-1].T.ravel())
    both, order = np.unique(np.append(grid, fine.lams), return_index=True)
    df, squares = np.append(coarse.df, fine.df), np.vstack([coarse.squares, fine.squares])
    return Scores(both, df[order], squares[order], coarse.masses, rounding)


def _score(
    rows: Rows, split: Split, lams: Floats, basis: str, penalty: str, bar: tqdm
) -> tuple[Floats, float]:
    training, tested, held_out = split
    if np.count_nonzero(training.weights) < FREE_COLUMNS[basis]:
        raise ValueError(
            f"One of the folds leaves too few observed points to fit: the {basis} basis needs "
            f"{FREE_COLUMNS[basis]}. Hold out fewer."
        )
    weights = rows.points.weights[held_out]
    squares = errors_along(training, lams, basis, penalty, tested, weights, bar.update)
    # Rows at one time were pooled, but each is scored: add back their scatter about their mean.
    scatter = 0.0 if isinstance(rows.point_of_row, slice) else rows.scatter[held_out].sum()
    return squares + scatter, float(weights.sum())
