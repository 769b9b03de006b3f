"""A slider for lam that needs no running kernel: every fit is drawn beforehand."""

import html
from dataclasses import dataclass
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from trendbook.inputs.arrays import Floats, Integers
from trendbook.inputs.checks import as_grid, as_lam
from trendbook.inputs.series import Rows, check_series
from trendbook.show.plots import MOST_DOTS, MOST_MARKED_KNOTS, axis_labels, axis_ticks, outline
from trendbook.solvers.path import check_model, coarse_grid, describe_model, solve_path
from trendbook.solvers.solutions import Smooth, Solution

DEFAULT_POSITIONS, MOST_POSITIONS = 25, 60
MOST_DRAWN_POINTS = 24_000  # shared among the curves, which keeps any slider under 300 KB
CANVAS = 2000  # curves are drawn in whole units of a square this wide, then stretched to fit

Drawn = tuple[Integers, Floats]  # some of the rows, and a value for each


@dataclass(frozen=True, repr=False)
class LamSlider:
    """The result of ``lam_slider``. A notebook shows it when it is the last line of a cell.

    Attributes
    ----------
    html : str
        A self-contained piece of a web page.
    """

    html: str
    summary: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.summary


def lam_slider(
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    basis: str = "relu",
    penalty: str = "ridge",
    x: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    start: float | None = None,
) -> LamSlider:
    """The data and their trend, with its knots marked, a slider for lam and a readout of df.

    Parameters
    ----------
    y, basis, penalty, x, weights
        As in ``fit_trend``.
    lams : sequence of float, optional
        Up to 60 positions for the slider. By default, 25 from one limiting fit to the other.
    start : float, optional
        The slider starts at the lam nearest to this. By default, in the middle.

    Returns
    -------
    LamSlider

    Examples
    --------
    >>> import trendbook as tb
    >>> tb.lam_slider(tb.datasets.population(), [1, 100, 10_000])
    Slider for ridge on the ReLU basis: 3 values of lam from 1 to 1e+04
    """
    check_model(basis, penalty)
    rows = check_series(y, x, weights, least=3, penalty=penalty)
    if lams is None:
        whole = coarse_grid(rows.points, basis, penalty)
        inner = whole[3:-2] if penalty == "ridge" else whole[min(4, len(whole) - 1) :]
        lams = np.geomspace(inner[0], inner[-1], DEFAULT_POSITIONS) if inner[0] else inner
    grid = as_grid(lams).tolist()
    if len(grid) > MOST_POSITIONS:
        raise ValueError(f"A slider takes at most {MOST_POSITIONS} lams, not {len(grid)}.")

    first = len(grid) // 2
    if start is not None:
        first = int(np.abs(np.subtract(grid, as_lam(start, "start"))).argmin())

    budget, fits = min(MOST_DRAWN_POINTS // (len(grid) + 4), 2000), {}
    for solution in solve_path(rows.points, grid, basis, penalty):
        curve = _outline(rows, solution.trend[rows.point_of_row], budget)
        fits[solution.lam] = curve, _knots(rows, solution), _read(solution)
    data = _outline(rows, rows.values, 4 * budget)
    frame = _Frame(rows, np.concatenate([data[1], *(curve[1] for curve, _, _ in fits.values())]))
    curves = (
        f'<g class="tb-fit" data-readout="{readout}" display="{shown}">'
        f'<path d="{frame.line(curve)}"/><path class="tb-knots" d="{frame.dots(knots)}"/></g>'
        for lam, (curve, knots, readout) in sorted(fits.items())
        for shown in ["inline" if lam == grid[first] else "none"]
    )
    model, (time_label, value_label) = describe_model(basis, penalty), axis_labels(rows)
    page = Template(
        (files("trendbook.show") / "slider.html").read_text(encoding="utf-8")
    ).substitute(
        model=model,
        time_label=_as_text(time_label),
        value_label=_as_text(value_label),
        ticks=frame.ticks,
        canvas=CANVAS,
        data=frame.line(data),
        data_width=5 if len(rows.values) <= MOST_DOTS else 1,  # or a close fit would hide it
        curves="".join(curves),
        last=len(grid) - 1,
        first=first,
        readout=fits[grid[first]][2],
    )
    summary = f"Slider for {model}: {len(grid)} values of lam from {grid[0]:.3g} to {grid[-1]:.3g}"
    return LamSlider(page, summary)


class _Frame:
    """The axes: where a time and a value go, as shares of the width and the height."""

    def __init__(self, rows: Rows, values: Floats) -> None:
        times, time_ticks = axis_ticks(rows.times)
        self.across = (times - times.min()) / np.ptp(times)
        low, high = values.min(), values.max()
        margin = 0.05 * (high - low) or 0.05 * abs(high) or 1.0
        self.top, self.height = high + margin, high - low + 2 * margin
        _, value_ticks = axis_ticks(pd.Index([low - margin, self.top]))
        self.ticks = "".join(
            f'<line x1="{at}" x2="{at}" y2="100%"/><text x="{at}" y="100%" dy="16">{label}</text>'
            for time, label in time_ticks
            for at in [f"{(time - times.min()) / np.ptp(times):.2%}"]
        ) + "".join(
            f'<line y1="{at}" y2="{at}" x2="100%"/>'
            f'<text class="tb-left" x="-5" y="{at}">{label}</text>'
            for value, label in value_ticks
            for at in [f"{(self.top - value) / self.height:.2%}"]
        )

    def line(self, drawn: Drawn) -> str:
        return "m" + " ".join(map(str, np.diff(self._place(drawn), axis=0, prepend=0).ravel()))

    def dots(self, drawn: Drawn) -> str:
        """A stroke of no length, with round ends, stays round however the picture is stretched."""
        return "".join(f"M{across} {down}h0" for across, down in self._place(drawn))

    def _place(self, drawn: Drawn) -> Integers:
        shown, values = drawn
        shares = np.column_stack([self.across[shown], (self.top - values) / self.height])
        return np.rint(CANVAS * shares).astype(np.int64)


def _outline(rows: Rows, values: Floats, most: int) -> Drawn:
    shown = outline(rows, values, most)
    shown = shown[~np.isnan(values[shown])]
    return shown, values[shown]


def _knots(rows: Rows, solution: Solution) -> Drawn:
    marked = not isinstance(solution, Smooth) and len(solution.knots) <= MOST_MARKED_KNOTS
    knots = solution.knots if marked else np.empty(0, np.int64)  # type: ignore[union-attr]
    return rows.rows_of(knots), solution.trend[knots]


def _read(solution: Solution) -> str:
    knots = "no knots (ridge)"
    if not isinstance(solution, Smooth):
        knots = f"knots: {len(solution.knots)}"
        knots += ", too many to mark" * (len(solution.knots) > MOST_MARKED_KNOTS)
    return f"λ = {solution.lam:.3g} · degrees of freedom: {solution.df:.1f} · {knots}"


def _as_text(label: Any) -> str:
    # A notebook typesets whatever lies between two dollar signs, unless a tag separates them.
    return html.escape(label[:200]).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")
