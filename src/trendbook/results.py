"""What a fit returns: a solution with the caller's times put back."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from trendbook import describing
from trendbook.inputs.arrays import Floats
from trendbook.inputs.checks import as_count
from trendbook.inputs.durations import steps_in
from trendbook.inputs.problem import Problem
from trendbook.model import bands, rules
from trendbook.model.defaults import Judgement
from trendbook.model.posterior import Posterior
from trendbook.model.profiles import LEVEL
from trendbook.model.seasons import Beside
from trendbook.model.smooth import Model
from trendbook.show.plots import plot_slope, plot_trend
from trendbook.solvers.path import describe_model
from trendbook.solvers.solutions import Broken, Smooth, Solution, Steps

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_DRAWN_VALUES = 100_000_000  # 800 MB


class Trend:
    """What every fitted trend offers."""

    def __init__(self, problem: Problem, solution: Solution | Broken, beside: Beside) -> None:
        self._problem, self._rows = problem, problem.rows
        self._solution, self._beside = solution, beside
        self.trend = self._rows.like_input(self._by_row(solution.trend).copy())  # theirs to change

    @cached_property
    def season(self) -> Any:
        """The seasonal part of each row. Zeros if there is none."""
        return self._rows.like_input(self._by_row(self._beside.season).copy())

    @cached_property
    def effects(self) -> pd.DataFrame:
        """The change in y for one more unit of each covariate, with its 95% interval."""
        beside = self._beside
        reach = beside.standard_errors * bands.critical_value(LEVEL, beside.noise_df)
        table = bands.interval(beside.effects, beside.effects, reach)
        return pd.DataFrame(table, pd.Index(list(self._problem.covariates), tupleize_cols=False))

    @cached_property
    def residuals(self) -> Any:
        """The data less the trend, season and covariates' part, with NaN where they are missing."""
        return self._rows.like_input(self._adjusted() - self._by_row(self._solution.trend))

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

        A date may be text. A year such as ``2030`` or ``"2030"`` means its first day, or its own
        row if the series has one value a year.
        """
        times, steps = self._rows.clock.locate(x)
        values, order = np.empty(len(steps)), np.argsort(steps, kind="stable")
        values[order] = self._solution.at(steps[order])
        if np.ndim(x) == 0:
            return float(values[0])
        return (
            values if self._rows.index is None else pd.Series(values, times, name=self._rows.name)
        )

    def _by_row(self, per_point: Any) -> Floats:
        if not isinstance(per_point, np.ndarray):
            return np.full(len(self._rows.values), float(per_point))
        return per_point[self._rows.point_of_row]

    def _adjusted(self) -> Floats:
        adjusted = self._rows.values - self._by_row(self._beside.season)
        for effect, values in zip(
            self._beside.effects, self._problem.covariates.values(), strict=True
        ):
            adjusted -= effect * values
        return adjusted

    def _plot(self, ax: "Axes | None", **extras: Any) -> "Axes":
        fitted = {"season": self._beside.harmonics, "covariates": self._problem.covariates}
        parts = [name for name, part in fitted.items() if part]
        adjusted = (f"Less the {' and '.join(parts)}", self._adjusted()) if parts else None
        trend = self._by_row(self._solution.trend)
        return plot_trend(self._rows, trend, ax, adjusted=adjusted, **extras)

    def _describe_beside(self) -> list[str]:
        effects = describing.describe_effects(self.effects) if self._problem.covariates else []
        return [describing.describe_season(self._problem, self._beside), *effects]


class TrendFit(Trend):
    """The result of ``fit_trend`` and ``compare_trends``.

    Bands, slopes, changes and draws are for ridge fits. They come from the probability model, so
    they allow for noise with a memory, for its changing size, and for not knowing how smooth the
    truth is. They assume that it is smooth, and fail at a jump. If lam or df was given, they allow
    only for trends at least as rough as the fit. Each interval is stretched, if need be, to hold
    the fit's own estimate, so an estimate at the very edge shows a fit that is too stiff.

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
    """

    _solution: Solution

    def __init__(
        self,
        problem: Problem,
        solution: Solution,
        beside: Beside,
        judgement: Judgement,
        chosen: bool,
    ) -> None:
        super().__init__(problem, solution, beside)
        self.lam, self.basis, self.penalty = solution.lam, judgement.basis, judgement.penalty
        self._judgement, self._chosen = judgement, chosen

    @cached_property
    def coef(self) -> Floats:
        """The first level, the first slope (ReLU only), and then each change in time order."""
        return self._solution.coef.copy()

    @property
    def df(self) -> float:
        """Degrees of freedom, the smoother's trace or the knots plus the unpenalised columns."""
        return self._solution.df

    @cached_property
    def reason(self) -> str | None:
        """If lam was chosen, what was taken for noise. Otherwise None."""
        if not self._chosen:
            return None
        residuals = self._adjusted() - self._by_row(self._solution.trend)
        return describing.describe_noise(self._rows, residuals, self._judgement.model)

    def band(self, level: float = 0.95, simultaneous: bool = False) -> pd.DataFrame:
        """A band for the trend, with columns ``lower`` and ``upper``.

        It widens at the ends and in gaps. A pointwise band holds the truth at about ``level`` of
        the times. A simultaneous band holds all of it with that probability. It also allows
        for a wave too faint to be seen, so it is a little wider than the spread of ``draws``.
        """
        bands.check_level(level, simultaneous)
        edges = bands.interval(
            self._solution.trend, *bands.level_band(self._wary, level, simultaneous)
        )
        return self._table({edge: edges[edge] for edge in ("lower", "upper")})

    def slope(
        self, per: str | float | None = None, level: float = 0.95, simultaneous: bool = False
    ) -> pd.DataFrame:
        """How fast the trend moves at each row: ``estimate``, and its band ``lower`` to ``upper``.

        ``per`` is ``"second"``, ``"minute"``, ``"hour"``, ``"day"``, ``"week"``, ``"month"``,
        ``"quarter"``, ``"year"``, ``"decade"`` or ``"century"`` if the times are dates, or numbers
        named ``year``. For other numbers it is a count of their units. By default it is a year, or
        one unit. The band is widest at the ends, where ``change`` over a stretch says more.

        Examples
        --------
        >>> import trendbook as tb
        >>> fit = tb.fit_trend(tb.datasets.temperature("CA"))
        >>> bool(fit.slope(per="decade").loc["2000-01-01", "lower"] > 0)
        True
        """
        bands.check_level(level, simultaneous)
        steps, _ = steps_in(per, self._rows)
        if self.basis != "relu":
            raise ValueError(
                "A trend on the step basis moves in steps, and has no slope. Use basis='relu', or "
                "ask for its change between two times."
            )
        estimate = np.gradient(self._solution.trend, self._rows.points.t)
        table = bands.interval(estimate, *bands.slope_band(self._posterior, level, simultaneous))
        return steps * self._table(table)

    def change(self, start: Any, end: Any, level: float = 0.95) -> pd.Series:
        """The trend at ``end`` less that at ``start``: ``estimate``, ``lower`` and ``upper``.

        The times are given as for ``predict``. Past the data, the interval widens quickly.

        Examples
        --------
        >>> import trendbook as tb
        >>> warming = tb.fit_trend(tb.datasets.temperature("CA")).change(1970, 2020)
        >>> warming.round().tolist()
        [2.0, 2.0, 3.0]
        """
        bands.check_level(level)
        if np.ndim(start) or np.ndim(end):
            raise ValueError("start and end must each be a single time.")
        centre, sd = self._posterior.change(
            *(self._rows.clock.locate(x)[1][0] for x in (start, end))
        )
        reach = sd * bands.critical_value(level, self._posterior.noise_df)
        return pd.Series(bands.interval(self.predict(end) - self.predict(start), centre, reach))

    def draws(self, count: int = 1000, seed: int = 0) -> Any:
        """Plausible trends, with a row for each of y's and a column for each draw.

        Ask any question of each draw, and the spread of the answers is its uncertainty. The result
        is a DataFrame if ``y`` was a Series, and may hold up to 100 million values.

        Examples
        --------
        >>> import trendbook as tb
        >>> draws = tb.fit_trend(tb.datasets.temperature("CA")).draws(200)
        >>> float((draws.loc["2020-01-01"] > draws.loc["1970-01-01"]).mean())
        1.0
        """
        count, seed = as_count(count, "count", least=1), as_count(seed, "seed", least=0)
        rows = self._rows
        if count * len(rows.values) > MOST_DRAWN_VALUES:
            raise ValueError(
                f"{count:,} draws of {len(rows.values):,} values need "
                f"{8e-9 * count * len(rows.values):,.1f} GB of memory. Ask for at most "
                f"{MOST_DRAWN_VALUES // len(rows.values):,} at a time, each with another seed."
            )
        trends = np.empty((count, len(rows.values)))
        for number, trend in self._posterior.draws(count, seed):
            trends[number] = self._by_row(trend)
        return trends.T if rows.index is None else pd.DataFrame(trends.T, rows.index, copy=False)

    def plot(self, ax: "Axes | None" = None, *, band: bool = False) -> "Axes":
        """Draw the data and the trend, with any knots marked, and the 95% band if asked.

        If there is a season or a covariate, the data are also drawn without it.
        """
        solution, knots = self._solution, None
        if not isinstance(solution, Smooth):
            knots = self.knots.assign(value=solution.trend[solution.knots])
        stepped = isinstance(solution, Steps)
        return self._plot(ax, band=self.band() if band else None, knots=knots, stepped=stepped)

    def plot_slope(self, ax: "Axes | None" = None, *, per: str | float | None = None) -> "Axes":
        """Draw the slope with its 95% band. ``per`` is as in ``slope``."""
        return plot_slope(self._rows, self.slope(per), steps_in(per, self._rows)[1], ax)

    @cached_property
    def _wary(self) -> Posterior:
        return self._posterior_of(lambda model: model.posterior)

    @cached_property
    def _posterior(self) -> Posterior:
        return self._posterior_of(lambda model: model.sober)

    def _posterior_of(self, pick: Callable[[Model], Posterior]) -> Posterior:
        if self.penalty == "lasso":
            raise ValueError(
                "A LASSO fit has no band: its knots were picked by looking at the data, so an "
                "interval that took them as known would be too narrow. Use penalty='ridge' for "
                "bands, slopes, changes and draws, or find_changepoints for jumps and bends."
            )
        if len(self._rows.points.positions) < rules.FEWEST_POINTS:
            raise ValueError(
                f"Judging the noise needs at least {rules.FEWEST_POINTS} observed points."
            )
        posterior = pick(self._judgement.model)
        return posterior if self._chosen else posterior.at_least_as_rough_as(self.df)

    def _table(self, per_point: dict[str, Floats]) -> pd.DataFrame:
        columns = {name: self._by_row(values) for name, values in per_point.items()}
        return pd.DataFrame(columns, self._rows.index, copy=False)

    def __repr__(self) -> str:
        model = describe_model(self.basis, self.penalty)
        lines = [
            f"Trend of {len(self._rows.values):,} values: {model}",
            f"lam {self.lam:.3g}, {self.df:.1f} degrees of freedom",
        ]
        if self.penalty == "lasso":
            at = self.knots["at"]
            lines.append(
                describing.counted(len(at), "knot")
                + f", at {describing.list_times(at)}" * (len(at) > 0)
            )
        lines += self._describe_beside()
        if self.reason:
            lines += [
                self.reason,
                "To overrule: give lam or df, and season=False or a period in steps.",
            ]
        return describing.wrapped(lines)
