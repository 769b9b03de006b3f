"""Choosing lam by cross-validation."""

import textwrap
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from trendbook.crossval.folds import make_folds
from trendbook.crossval.scores import search
from trendbook.describing import describe_cycles
from trendbook.inputs.arrays import Floats
from trendbook.inputs.checks import as_grid
from trendbook.inputs.points import Points
from trendbook.inputs.problem import check_problem
from trendbook.inputs.series import check_series
from trendbook.model.defaults import Judgement
from trendbook.show.plots import plot_errors
from trendbook.solvers.path import check_model, describe_model, strongest_pull

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLUMNS = pd.Index(["error", "se", "df"])


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation:
    """The result of ``cross_validate``.

    Attributes
    ----------
    errors : pandas.DataFrame
        Indexed by ascending lam. ``error`` is the weighted mean squared error over the held-out
        points. ``se`` is the standard deviation of the folds' errors over the square root of their
        number, which is a rough guide only. ``df`` is that of the fit to all the data.
    fold_errors : pandas.DataFrame
        The mean squared error of each fold, with a column for each, numbered from 1.
    best_lam : float
        The lam with the least error. In a tie, the largest. Automatic folds pass over ridge fits
        that are too fine for their combs to check, and ``reason`` then says so.
    one_se_lam : float
        The largest lam whose error is within one ``se`` of the least.
    folds : str
        The kind of folds used.
    reason : str
        What those folds were and, for automatic folds, why.
    """

    errors: pd.DataFrame
    fold_errors: pd.DataFrame
    best_lam: float
    one_se_lam: float
    basis: str
    penalty: str
    folds: str
    reason: str

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the error against lam, with its standard error and the two choices."""
        return plot_errors(self.errors, self.best_lam, self.one_se_lam, ax)

    def __repr__(self) -> str:
        df = self.errors["df"]
        return (
            f"Cross-validation of {describe_model(self.basis, self.penalty)}, "
            f"over {len(df)} values of lam\n"
            f"best lam:   {self.best_lam:.3g} ({df[self.best_lam]:.1f} df)\n"
            f"one-SE lam: {self.one_se_lam:.3g} ({df[self.one_se_lam]:.1f} df)\n"
        ) + textwrap.fill(f"{self.folds} folds: {self.reason}", 80)


def cross_validate(
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    basis: str = "relu",
    penalty: str = "ridge",
    folds: Any = "auto",
    k: int = 5,
    seed: int = 0,
    season: Any = None,
    x: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> CrossValidation:
    """Score values of lam by how well each fit predicts points that it has not seen.

    Parameters
    ----------
    y, basis, penalty, x, weights
        As in ``fit_trend``. Values at equal times always share a fold.
    lams : sequence of float, optional
        The values to try. There is a warning if the best is at an edge. By default the grid runs
        from one limiting fit to the other, and is finer around its best value.
    folds : {"auto", "contiguous", "random", "interleaved"} or list of arrays
        ``"auto"`` fits a comb of evenly spaced points and predicts those midway, with the teeth
        far enough apart for the noise to be forgotten. ``"contiguous"`` cuts time into ``k``
        stretches, ``"random"`` shuffles first, and ``"interleaved"`` deals the points out in turn.
        A list gives the 0-based positions in ``y`` that each fold holds out.
    k : int
        The number of folds. For ``"auto"``, the most shifts of each of its three combs.
    seed : int
        For random folds.
    season : float, list of float or bool, optional
        As in ``fit_trend``, and taken out before the folds are cut. The default is True for
        automatic folds, and otherwise False. Pass the same to ``fit_trend`` with ``best_lam``.

    Returns
    -------
    CrossValidation

    Examples
    --------
    >>> import trendbook as tb
    >>> y = tb.datasets.blocks()["y"]
    >>> cv = tb.cross_validate(y, [10, 100, 1000], basis="step", penalty="lasso")
    >>> cv.best_lam
    100.0
    """
    rows = check_series(y, x, weights, least=check_model(basis, penalty), penalty=penalty)
    grid = None if lams is None else as_grid(lams)
    automatic = isinstance(folds, str) and folds == "auto"
    problem = check_problem(rows, automatic if season is None else season, None)
    judgement = Judgement(problem, basis, penalty)
    beside = judgement.beside
    rows = rows.less(beside.season)
    plan = make_folds(rows, folds, k, seed, judgement)
    scores = search(rows, grid, basis, penalty, plan)
    tried, errors, by_fold = scores.lams, scores.errors, scores.squares / scores.masses
    best, count, reason = scores.best(plan.most_df), len(plan.recipes), plan.reason
    se = by_fold.std(axis=1, ddof=1) / np.sqrt(count) if count > 1 else 0 * errors
    one_se = np.flatnonzero(errors <= errors[best] + se[best])[-1]
    if grid is not None:
        _warn_at_edge(tried, best, rows.points, basis, penalty)
    if plan.most_df < scores.df[scores.best()]:
        reason += f"; fits of over {plan.most_df:.0f} df were passed over, as too fine to check"
    if beside.harmonics:
        reason += f"; {describe_cycles(problem, beside)} was taken out first"
    index = pd.Index(tried, name="lam")
    return CrossValidation(
        pd.DataFrame(np.column_stack([errors, se, scores.df]), index, _COLUMNS.view(), copy=False),
        pd.DataFrame(by_fold, index, pd.RangeIndex(1, count + 1, name="fold"), copy=False),
        float(tried[best]),
        float(tried[one_se]),
        basis,
        penalty,
        plan.name,
        reason,
    )


def _warn_at_edge(lams: Floats, row: int, points: Points, basis: str, penalty: str) -> None:
    best, last = lams[row], len(lams) - 1
    if last == 0 or best == 0 or 0 < row < last:
        return
    if row == last and penalty == "lasso" and best >= strongest_pull(points, basis):
        return  # a larger lam would give the same fit
    direction = "larger" if row == last else "smaller"
    warnings.warn(
        f"The best lam, {best:g}, is at the edge of the grid. Try {direction} values too, or "
        "leave out lams to search the whole range.",
        stacklevel=3,
    )
