"""Finding the jumps or bends that are really there."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from trendbook import describing
from trendbook.inputs.problem import Problem, check_problem
from trendbook.inputs.series import check_series
from trendbook.model.detection import Detection, detect
from trendbook.results import Trend
from trendbook.solvers.path import check_model
from trendbook.solvers.solutions import Broken

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Changepoints(Trend):
    """The result of ``find_changepoints``.

    Attributes
    ----------
    trend : numpy.ndarray or pandas.Series
        The background and its jumps, or the broken line. Wild values are replaced by their
        neighbours' median first, so that they cannot move it.
    background : str
        What the change-points lie on: ``"flat"``, ``"line"`` or ``"curve"``.
    basis : str
        ``"step"`` for jumps, or ``"relu"`` for bends.
    noise_sd : float
        The long-run standard deviation of the noise that they were tested against: that of its
        mean over n values, times the root of n. Noise with a long memory has a large one.
    """

    def __init__(self, problem: Problem, found: Detection, solution: Broken, basis: str) -> None:
        super().__init__(problem, solution, found.beside)
        self.background, self.noise_sd, self.basis = found.shape, found.long_run_sd, basis
        self._dates, self._sizes = found.dates, found.sizes

    @cached_property
    def knots(self) -> pd.DataFrame:
        """Each change-point's date (``at``) and ``size``, with a 95% interval for each.

        That for the date is ``earliest`` to ``latest``, and that for the size ``lower`` to
        ``upper``. A jump is at the first time at the new level. A bend is at the corner, and its
        size is the change of slope per step.
        """
        at, earliest, latest = map(self._rows.times_of, self._dates)
        size, lower, upper = self._sizes
        columns = {"at": at, "size": size, "earliest": earliest, "latest": latest}
        return pd.DataFrame(columns | {"lower": lower, "upper": upper})

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the data and the trend, with the intervals for each date and each jump's size."""
        knots = self.knots.assign(value=self._solution.trend[self._dates[0]])
        if self.basis == "step":
            before = knots["value"] - knots["size"]
            knots = knots.assign(bottom=before + knots["lower"], top=before + knots["upper"])
        return self._plot(ax, knots=knots, stepped=self.background == "flat")

    def __repr__(self) -> str:
        count = describing.counted(len(self.knots), "jump" if self.basis == "step" else "bend")
        background = {"flat": "flat", "line": "a line", "curve": "a curve"}[self.background]
        lines = [f"{count} in {len(self._rows.values):,} values. The background is {background}."]
        if len(self.knots):
            size = "size" if self.basis == "step" else "change of slope per step"
            lines += [
                f"Date and {size}, with 95% intervals:",
                *describing.describe_changes(self.knots),
            ]
        noise = describing.describe_noise(self._rows, np.asarray(self.residuals))
        return describing.wrapped([*lines, *self._describe_beside(), noise])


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
    bends, whose dates mean little. Each interval takes the other change-points as known.
    Change-points are at least four values from each other and from the ends, and up to three wild
    values in a row are set aside as outliers.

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
