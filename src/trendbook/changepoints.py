"""Finding the jumps or bends that are really there."""

from typing import Any

from numpy.typing import ArrayLike

from trendbook.inputs.problem import check_problem
from trendbook.inputs.series import check_series
from trendbook.model.detection import detect
from trendbook.results import Changepoints
from trendbook.solvers.path import check_model


def find_changepoints(
    y: ArrayLike,
    *,
    basis: str = "step",
    x: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    season: Any = None,
    covariates: Any = None,
) -> Changepoints:
    """Find jumps in the level of a series, or bends in its slope, with nothing to tune.

    The LASSO proposes dates, and the probability model behind ``fit_trend`` judges them. A jump
    must explain the data better than a line or a smooth curve, a season and noise with a memory
    can without it. Bends are judged against a straight line, so a smooth curve comes out as a few
    bends, with wide intervals for their dates. Up to three wild values in a row are outliers, and
    count as only three standard deviations from their neighbours.

    Parameters
    ----------
    basis : {"step", "relu"}
        Look for jumps, or for bends.
    y, x, weights, season, covariates
        As in ``fit_trend``. By default, the calendar's cycles are looked for.

    Returns
    -------
    Changepoints

    Examples
    --------
    >>> import trendbook as tb
    >>> tb.find_changepoints([0, 0, 0, 0, 5, 5, 5, 5]).knots.round(2)
       at  size  earliest  latest  lower  upper
    0   4   5.0         4       4    5.0    5.0
    >>> len(tb.find_changepoints(tb.datasets.blocks()["y"]).knots)
    11
    """
    rows = check_series(y, x, weights, least=check_model(basis, "lasso"))
    problem = check_problem(rows, True if season is None else season, covariates)
    found = detect(rows.points, basis, problem.cycles, problem.at_points)
    return Changepoints(problem, found, found.solution(), basis)
