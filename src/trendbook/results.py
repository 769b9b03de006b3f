"""What a fit returns: a solution with the caller's times put back."""

import textwrap
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from trendbook.bands import Bands, check_band
from trendbook.crossval.scores import Scores, default_search
from trendbook.inputs.arrays import Floats
from trendbook.inputs.series import Rows
from trendbook.show.plots import plot_trend
from trendbook.solvers.path import describe_model
from trendbook.solvers.solutions import Smooth, Solution

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Trend:
    """What every fitted trend offers."""

    def __init__(self, rows: Rows, solution: Solution) -> None:
        self._rows, self._solution = rows, solution
        self.trend = rows.like_input(solution.trend[rows.point_of_row].copy())  # theirs to change

    @cached_property
    def residuals(self) -> Any:
        """The data minus the trend, with NaN where the data are missing."""
        rows = self._rows
        return rows.like_input(rows.values - self._solution.trend[rows.point_of_row])

    @cached_property
    def knots(self) -> pd.DataFrame:
        """Where the trend changes (``at``), and by how much (``size``).

        A jump is at the first time at the new level. A kink is at the corner, and its size is the
        change of slope per step. A ridge fit has no knots.
        """
        if isinstance(self._solution, Smooth):
            return pd.DataFrame({"at": self._rows.times[:0], "size": np.empty(0)})
        at = self._rows.times_of(self._solution.knots)
        return pd.DataFrame({"at": at, "size": self._solution.sizes})

    def predict(self, x: Any) -> Any:
        """The trend at any times, of the same kind as the fit's own.

        Between points it follows a straight line. Past the ends it goes on straight (ReLU) or
        flat (step), which continues the trend and is not a forecast. The result is a Series if
        ``y`` was one, and a number if ``x`` is a single time.
        """
        times, steps = self._rows.clock.locate(x)
        values, order = np.empty(len(steps)), np.argsort(steps, kind="stable")
        values[order] = self._solution.at(steps[order])
        if np.ndim(x) == 0:
            return float(values[0])
        return (
            values if self._rows.index is None else pd.Series(values, times, name=self._rows.name)
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the data and the trend, with any knots marked."""
        return plot_trend(self._rows, self._solution, ax)

    def _describe_knots(self, noun: str) -> str:
        count = len(self.knots)
        listed = ", ".join(pd.Index(self.knots["at"][:12]).astype(str)) + ", ..." * (count > 12)
        return f"{count} {noun}{'s' * (count != 1)}" + f", at {listed}" * (count > 0)


class TrendFit(Trend):
    """The result of ``fit_trend`` and ``compare_trends``.

    Attributes
    ----------
    trend : numpy.ndarray or pandas.Series
        The fitted value of each row, in the caller's order. A Series if ``y`` was one.
    lam : float
        The lam that was given or chosen.
    basis : str
        ``"relu"`` or ``"step"``.
    penalty : str
        ``"ridge"`` or ``"lasso"``.
    reason : str or None
        If lam was chosen, the folds that chose it and why.
    """

    def __init__(
        self, rows: Rows, solution: Solution, basis: str, penalty: str, scores: Scores | None
    ) -> None:
        super().__init__(rows, solution)
        self.lam, self.basis, self.penalty = solution.lam, basis, penalty
        self.reason, self._scores = scores.reason if scores else None, scores

    @cached_property
    def coef(self) -> Floats:
        """The first level, the first slope (ReLU only), and then each change in time order."""
        return self._solution.coef.copy()

    @property
    def df(self) -> float:
        """Degrees of freedom, the smoother's trace or the knots plus the unpenalised columns."""
        return self._solution.df

    def band(self, level: float = 0.95, simultaneous: bool = False) -> pd.DataFrame:
        """A confidence band for a ridge trend, with columns ``lower`` and ``upper``.

        It allows for autocorrelated noise and for smoothing bias, and widens at the ends and in
        gaps. It assumes a smooth truth, and fails at a jump. A pointwise band holds the truth at
        about ``level`` of the times. A simultaneous band holds all of it with that probability.
        """
        if not isinstance(self._solution, Smooth):
            raise ValueError(
                "A LASSO fit has no band: its knots were picked by looking at the data, so a band "
                "that took them as known would be too narrow. Use penalty='ridge' for a band, or "
                "find_changepoints to test for jumps."
            )
        rows = self._rows
        check_band(rows.points, level, simultaneous)
        lower, upper = self._bands.edges(level, simultaneous)
        edges = {"lower": lower[rows.point_of_row], "upper": upper[rows.point_of_row]}
        return pd.DataFrame(edges, index=rows.index)

    def plot(self, ax: "Axes | None" = None, *, band: bool = False) -> "Axes":
        """Draw the data and the trend, with any knots marked, and the 95% band if asked."""
        return plot_trend(self._rows, self._solution, ax, self.band() if band else None)

    @cached_property
    def _bands(self) -> Bands:
        assert isinstance(self._solution, Smooth)
        scores = self._scores or default_search(self._rows, self.basis, self.penalty)
        return Bands(self._solution, scores)

    def __repr__(self) -> str:
        model = describe_model(self.basis, self.penalty)
        lines = [
            f"Trend of {len(self._rows.values):,} values: {model}",
            f"lam {self.lam:.3g}, {self.df:.1f} degrees of freedom",
        ]
        if self.penalty == "lasso":
            lines.append(self._describe_knots("knot"))
        if self.reason:
            lines.append(textwrap.fill(f"lam was chosen with automatic folds: {self.reason}", 80))
        return "\n".join(lines)


class Changepoints(Trend):
    """The result of ``find_changepoints``.

    Attributes
    ----------
    trend : numpy.ndarray or pandas.Series
        The mean of each row's stretch. Wild values are brought nearer to their neighbours first,
        so that one cannot move a level far.
    noise_sd : float
        The long-run standard deviation of the noise that each jump was tested against.
    """

    def __init__(self, rows: Rows, solution: Solution, noise_sd: float) -> None:
        super().__init__(rows, solution)
        self.noise_sd = noise_sd

    def __repr__(self) -> str:
        return (
            f"{self._describe_knots('change-point')}\n"
            f"in {len(self._rows.values):,} values, with a long-run noise SD of {self.noise_sd:.3g}"
        )
