"""Fitting a trend."""

from typing import Any

from numpy.typing import ArrayLike

from trendbook.inputs.checks import as_lam
from trendbook.inputs.problem import check_problem
from trendbook.inputs.series import check_series
from trendbook.model.choosing import check_df, lam_for_df
from trendbook.model.defaults import Judgement
from trendbook.results import TrendFit
from trendbook.solvers.path import check_model, solve, strongest_pull


def fit_trend(
    y: ArrayLike,
    lam: float | None = None,
    *,
    df: float | None = None,
    season: Any = None,
    covariates: Any = None,
    basis: str = "relu",
    penalty: str = "ridge",
    x: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> TrendFit:
    """Minimise ``sum(weights * (y - trend)**2) + lam * penalty``, exactly and without a matrix.

    A season and covariates are estimated together with the trend and taken out, and the trend is
    then the fit to what is left.

    Parameters
    ----------
    y : array or pandas.Series
        Up to 10 million values. NaN is a missing value, and still gets a trend value.
    lam : float, optional
        The weight of the penalty, with time counted in steps of the series. By default, that of
        a simple fit near to what a probability model of trend and noise expects the trend to be.
    df : float, optional
        The smoothness wanted, in degrees of freedom, in place of lam. A LASSO comes as near as it
        can.
    season : float, list of float or bool, optional
        A period in steps, or several. True looks for the cycles of the calendar (day, week, year)
        that the dates cover twice and the data show. False fits none. The default is True if lam
        and df are left out, and otherwise False.
    covariates : Series, DataFrame or array, optional
        Other series that shift y in proportion to their values, with a row for each of y's. Their
        effects are not penalised, and the trend is that for covariates of zero.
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
    >>> round(tb.fit_trend(tb.datasets.temperature("CA"), df=5, season=12).df, 3)
    5.0
    """
    rows = check_series(y, x, weights, least=check_model(basis, penalty), penalty=penalty)
    if lam is not None and df is not None:
        raise ValueError("Give lam or df, not both: each sets the smoothness.")
    lam = None if lam is None else as_lam(lam)
    df = None if df is None else check_df(df, rows.points, basis)
    chosen = lam is None and df is None
    problem = check_problem(rows, chosen if season is None else season, covariates)

    judgement = Judgement(problem, basis, penalty)  # which does no work until it is asked
    beside = judgement.beside
    points = rows.points.less(beside.total)
    if lam is None:
        lam = judgement.best_lam(points) if df is None else lam_for_df(points, df, basis, penalty)
    return TrendFit(problem, solve(points, lam, basis, penalty), beside, judgement, chosen)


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
