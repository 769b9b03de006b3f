"""Fitting a trend."""

from numpy.typing import ArrayLike

from trendbook.crossval.scores import default_search
from trendbook.inputs.checks import as_lam
from trendbook.inputs.series import check_series
from trendbook.results import TrendFit
from trendbook.solvers.path import check_model, solve_path, strongest_pull


def fit_trend(
    y: ArrayLike,
    lam: float | None = None,
    *,
    basis: str = "relu",
    penalty: str = "ridge",
    x: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> TrendFit:
    """Minimise ``sum(weights * (y - trend)**2) + lam * penalty``, exactly and without a matrix.

    Parameters
    ----------
    y : array or pandas.Series
        Up to 10 million values. NaN is a missing value, and still gets a trend value.
    lam : float, optional
        The weight of the penalty, with time counted in steps of the series. By default it is
        chosen as ``cross_validate`` would choose it.
    basis : {"relu", "step"}
        Penalise changes of slope, or changes of level.
    penalty : {"ridge", "lasso"}
        Penalise their squares, for a smooth trend; or their sizes, for a few sharp changes.
    x : array, optional
        The time of each value: numbers or dates, in any order, evenly spaced or not. By default,
        the index of a Series, or 0, 1, 2, ... for an array.
    weights : array, optional
        The inverse of each value's relative variance. Zero leaves a value out.

    Returns
    -------
    TrendFit

    Examples
    --------
    >>> import numpy as np
    >>> import trendbook as tb
    >>> fit = tb.fit_trend(np.log(tb.datasets.population()), 10, penalty="lasso")
    >>> fit.knots["at"].tolist()
    [1926, 1963, 1964, 1992, 1993, 2000]
    >>> tb.fit_trend([1, np.nan, 3], 100).trend.round(6)
    array([1., 2., 3.])
    """
    rows = check_series(y, x, weights, least=check_model(basis, penalty))
    scores = None
    if lam is None:
        scores = default_search(rows, basis, penalty)
        lam = scores.best_lam
    (solution,) = solve_path(rows.points, [as_lam(lam)], basis, penalty)
    return TrendFit(rows, solution, basis, penalty, scores)


def lam_max(
    y: ArrayLike,
    *,
    basis: str = "relu",
    x: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> float:
    """The smallest lam at which the LASSO has no knots. The arguments are those of ``fit_trend``.

    Examples
    --------
    >>> import trendbook as tb
    >>> round(tb.lam_max([0, 0, 1, 1], basis="step"), 6)
    2.0
    """
    rows = check_series(y, x, weights, least=check_model(basis, "lasso"))
    return strongest_pull(rows.points, basis)
