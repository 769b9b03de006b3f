"""Pictures of results. Nothing else in the package draws with matplotlib."""

from dataclasses import replace
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from trendbook.inputs.arrays import Floats
from trendbook.inputs.series import Rows, check_series

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FAINT_GREY, DATA_GREY, DARK_GREY = "0.86", "0.74", "0.55"
MOST_DOTS = 150
MOST_MARKED_KNOTS = 100
MOST_DRAWN_POINTS = 20_000


def use_style() -> None:
    """Draw every later figure in the book's style.

    Lines differ in both colour and dashes, so that they survive colour blindness and greyscale.

    Examples
    --------
    >>> import trendbook as tb
    >>> tb.use_style()
    """
    import matplotlib.style

    matplotlib.style.use(str(files("trendbook.show") / "trendbook.mplstyle"))


def plot_series(y: ArrayLike, ax: "Axes | None" = None, *, x: ArrayLike | None = None) -> "Axes":
    """Draw a series in grey, as a background for trends, and label the axes with its names.

    Examples
    --------
    >>> import trendbook as tb
    >>> tb.plot_series(tb.datasets.population()).get_xlabel()
    'Year'
    """
    return _plot_rows(check_series(y, x, None, least=1), ax)


def plot_trend(
    rows: Rows,
    trend: Floats,
    ax: "Axes | None",
    *,
    adjusted: tuple[str, Floats] | None = None,
    band: pd.DataFrame | None = None,
    knots: pd.DataFrame | None = None,
    stepped: bool = False,
) -> "Axes":
    """Values are by row. ``adjusted`` is the data less a season or covariates, with its label.

    ``knots`` has each knot's time (``at``) and ``value``, and may have intervals too.
    """
    ax = _plot_rows(rows, ax)
    if adjusted is not None:
        ax.lines[-1].set_color(FAINT_GREY)
        _plot_rows(replace(rows, values=adjusted[1]), ax)
        ax.lines[-1].set(color=DARK_GREY, label=adjusted[0])
    style = "steps-post" if stepped and rows.points.complete else "default"
    colour = _plot_estimate(rows, trend, band, ax, label="Trend", drawstyle=style)
    if knots is not None and 0 < len(knots) <= MOST_MARKED_KNOTS:
        _mark_knots(knots, ax, colour)
    ax.legend(loc="best" if len(trend) < MOST_DRAWN_POINTS / 2 else "upper left")
    return ax


def plot_slope(rows: Rows, slope: pd.DataFrame, unit: str, ax: "Axes | None") -> "Axes":
    ax = _axes(ax)
    ax.axhline(0, color=DARK_GREY, linewidth=0.8, linestyle="-")
    _plot_estimate(rows, slope["estimate"].to_numpy(), slope, ax, label="Slope")
    _label_axes(rows, ax)
    ax.set_ylabel(f"{ax.get_ylabel()}: change per {unit}" if rows.name else f"Change per {unit}")
    ax.legend(loc="best" if len(slope) < MOST_DRAWN_POINTS / 2 else "upper left")
    return ax


def _plot_estimate(
    rows: Rows, values: Floats, band: pd.DataFrame | None, ax: "Axes", **style: Any
) -> Any:
    """Draw a curve and any band, and return their colour."""
    shown = outline(rows, values)
    times = drawable(rows.times[shown])
    (line,) = ax.plot(times, values[shown], **style)
    if band is not None:
        lower, upper = band[["lower", "upper"]].to_numpy()[shown].T
        shade: dict[str, Any] = {"color": line.get_color(), "alpha": 0.3, "linewidth": 0}
        ax.fill_between(times, lower, upper, label="Band", zorder=1.5, **shade)
    return line.get_color()


def _mark_knots(knots: pd.DataFrame, ax: "Axes", colour: Any) -> None:
    at, intervals = drawable(pd.Index(knots["at"])), "earliest" in knots
    label = "Change-points" if intervals else "Knots"
    ax.plot(at, knots["value"], "o", color=colour, markerfacecolor="white", label=label, zorder=3)
    if intervals:
        spans = zip(
            *(drawable(pd.Index(knots[end])) for end in ("earliest", "latest")), strict=True
        )
        for number, span in enumerate(spans):
            ax.axvspan(
                *span, color="C1", alpha=0.25, zorder=0.5, label="95% for the date" * (number == 0)
            )
    if "bottom" in knots:
        ax.vlines(
            at,
            knots["bottom"],
            knots["top"],
            colors="C1",
            linestyles="solid",
            label="95% for the size",
            linewidth=3,
            zorder=2.5,
        )


def plot_errors(
    errors: pd.DataFrame, best_lam: float, one_se_lam: float, ax: "Axes | None"
) -> "Axes":
    ax = _axes(ax)
    lams, error, se = errors.index.to_numpy(), errors["error"], errors["se"]
    (line,) = ax.plot(lams, error, marker="o", markersize=3, label="Error, with one SE")
    ax.vlines(lams, error - se, error + se, color=line.get_color(), alpha=0.4, linewidth=1.5)
    ax.axvline(best_lam, color="black", linestyle="--", linewidth=1, label="Least error")
    ax.axvline(one_se_lam, color="black", linestyle=":", linewidth=1.5, label="One-SE choice")
    if lams[0] > 0:
        ax.set_xscale("log")
    elif len(lams) > 1:
        ax.set_xscale("symlog", linthresh=lams[1])
    if 0 < 10 * error.min() < error.max():
        ax.set_yscale("log")
        ax.set_ylim(bottom=error.min() / 2)
    ax.set(xlabel="λ", ylabel="Mean squared prediction error")
    ax.legend()
    return ax


def outline(rows: Rows, values: np.ndarray, most: int = MOST_DRAWN_POINTS) -> np.ndarray:
    """Row numbers in time order. Of a long series, the lowest and highest of each short stretch."""
    order = np.argsort(rows.point_numbers, kind="stable")
    if len(order) <= most:
        return order
    width = -(-2 * len(order) // most)
    stretches = np.pad(values[order], (0, -len(order) % width), mode="edge").reshape(-1, width)
    lowest = np.nan_to_num(stretches, nan=np.inf).argmin(axis=1)
    highest = np.nan_to_num(stretches, nan=-np.inf).argmax(axis=1)
    firsts = width * np.arange(len(stretches))
    return order[np.unique(np.r_[0, firsts + lowest, firsts + highest, len(order) - 1])]


def drawable(times: pd.Index) -> pd.Index:
    """Times as dates or plain numbers; a duration is in days."""
    if isinstance(times, pd.PeriodIndex):
        return times.to_timestamp()
    return times / pd.Timedelta(days=1) if isinstance(times, pd.TimedeltaIndex) else times


def axis_labels(rows: Rows) -> tuple[str, str]:
    """Names for the time axis and the value axis."""
    time = "Days" if isinstance(rows.times, pd.TimedeltaIndex) else str(rows.times.name or "Time")
    # Any other name may be a symbol or a unit, whose case matters.
    time = time.title() if time in ("time", "date", "year", "quarter", "month", "day") else time
    return time, "Value" if rows.name is None else str(rows.name)


def axis_ticks(values: pd.Index) -> tuple[np.ndarray, list[tuple[float, str]]]:
    """Times or values as numbers along an axis, and a few round ones with their labels."""
    from matplotlib import dates, ticker

    values = drawable(values)
    if isinstance(values, pd.DatetimeIndex):
        numbers = dates.date2num(values.tz_localize(None).to_numpy())
        locator, formatter = _date_ticker(most=5)
        ticks = locator.tick_values(*dates.num2date([numbers.min(), numbers.max()]))
        labels = formatter.format_ticks(ticks)
    else:
        numbers = values.to_numpy(dtype=float)
        ticks = ticker.MaxNLocator(5).tick_values(numbers.min(), numbers.max())
        digits = next(
            (d for d in range(5, 17) if len({f"{t:.{d}g}" for t in ticks}) == len(ticks)), 17
        )
        labels = [f"{tick:.{digits}g}" for tick in ticks]
    inside = zip(ticks, labels, strict=True)
    return numbers, [(t, label) for t, label in inside if numbers.min() <= t <= numbers.max()]


def _plot_rows(rows: Rows, ax: "Axes | None") -> "Axes":
    ax, shown = _axes(ax), outline(rows, rows.values)
    times, values = drawable(rows.times[shown]), rows.values[shown]
    # A line cannot show a value with gaps on both sides, so that gets a dot.
    gaps = np.pad(np.isnan(values), 1, constant_values=True)
    dotted = (gaps[:-2] & gaps[2:]) | (len(shown) <= MOST_DOTS)
    style: dict[str, Any] = {"color": DATA_GREY, "linestyle": "-", "linewidth": 0.7, "zorder": 1}
    ax.plot(times, values, marker="." * int(dotted.any()), markevery=dotted, label="Data", **style)
    _label_axes(rows, ax)
    return ax


def _label_axes(rows: Rows, ax: "Axes") -> None:
    if isinstance(times := drawable(rows.times[:1]), pd.DatetimeIndex):
        locator, formatter = _date_ticker(most=8, zone=times.tz)
        ax.xaxis.set(major_locator=locator, major_formatter=formatter)
    # Dollar signs in a name are not a formula.
    time, value = (label.replace("$", r"\$") for label in axis_labels(rows))
    ax.set(xlabel=time, ylabel=value)


def _date_ticker(most: int, zone: Any = None) -> tuple[Any, Any]:
    from matplotlib import dates

    locator = dates.AutoDateLocator(zone, minticks=2, maxticks=most)
    return locator, dates.ConciseDateFormatter(locator, zone)


def _axes(ax: "Axes | None") -> "Axes":
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots()[1]
