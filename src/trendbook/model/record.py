"""A series as the model sees it: pooled where points crowd, and in units of its own."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from trendbook.inputs.arrays import Floats, Integers
from trendbook.inputs.points import Points
from trendbook.model import rules
from trendbook.model.kalman import Track
from trendbook.solvers.path import remove_free_part
from trendbook.solvers.solutions import follow_line

MOST_POINTS = 100_000  # a longer series is averaged in blocks, far shorter than its trend's turns
MOST_LAPSES = 255
WIDEST_SIZE = 1e3  # a value this many times noisier than most says nothing, and the reverse all


@dataclass(frozen=True)
class Record:
    """``points.y`` is ``baseline + scale * y``, and ``unit`` steps make one of the track's."""

    source: Points
    starts: Integers | None  # the first source point of each of ours; None if they are the same
    points: Points
    baseline: Floats
    scale: float
    unit: float
    track: Track
    columns: Floats  # the regressors, then y, each less its first value ...
    offsets: Floats  # ... which for the regressors is this

    @property
    def y(self) -> Floats:
        return self.columns[:, -1]

    @cached_property
    def n(self) -> int:
        return int(np.count_nonzero(self.track.sizes))

    def pooled(self, values: Floats) -> Floats:
        """From one value for each source point to one for each of ours."""
        return _pool(self.source, self.starts, values)

    def at_source(self, values: Floats, straight_on: bool = False) -> Floats:
        """And back again."""
        if self.starts is None:
            return values
        return follow_line(self.source.t, self.points.t, values, straight_on)

    def with_regressors(self, pooled: Iterable[Floats], y: Floats | None = None) -> Self:
        columns = np.column_stack([*pooled, self.y if y is None else y])
        firsts = columns[self.points.positions[0]]
        return replace(self, columns=columns - firsts, offsets=firsts[:-1].copy())

    def with_track(self, **changes: object) -> Self:
        return replace(self, track=self.track._replace(**changes))  # type: ignore[arg-type]


def make_record(
    source: Points,
    order: int,
    *,
    periods: Iterable[float] = (),
    in_blocks: bool = True,
    take_out_line: bool = True,
) -> Record:
    """Blocks, if there are any, will not keep time with a season of one of these periods."""
    starts = _visits(source)
    if in_blocks and len(source.y if starts is None else starts) > MOST_POINTS:
        length = math.ceil(len(source.y if starts is None else starts) / MOST_POINTS)
        while any(math.gcd(length, round(period)) > 1 for period in periods):
            length += 1
        starts = np.arange(0, len(source.y), length) if starts is None else starts[::length]
    points = source
    if starts is not None:
        y, t = (_pool(source, starts, values) for values in (source.y, source.t))
        points = Points(y, np.add.reduceat(source.weights, starts), t)

    # The start of the trend is free, but the filter is most exact if it is near zero.
    observed, first = points.observed, points.positions[0]
    sloped = take_out_line and order == 2 and len(observed.y) > 1
    slope = remove_free_part(observed, "relu")[1] if sloped else 0.0
    baseline = points.y[first] + slope * (points.t - points.t[first])
    y = np.where(points.weights > 0, points.y - baseline, 0)
    scale = max(float(np.abs(y).max()), float(np.abs(observed.y).max()) / 1e6) or 1.0

    unit = usual_spacing(observed)
    spacing = np.concatenate([[0], points.spacing / unit, [0]])
    with np.errstate(divide="ignore"):
        sizes = np.sqrt(np.median(observed.weights) / points.weights)
    sizes = np.clip(sizes, 1 / WIDEST_SIZE, WIDEST_SIZE) * (points.weights > 0)
    loudness, breaks = np.ones(len(y)), np.zeros(len(y), np.int8)
    track = Track(order, spacing, *_lapses(spacing[:-1]), sizes, loudness, breaks)
    columns = (y / scale)[:, None]
    return Record(source, starts, points, baseline, scale, unit, track, columns, np.empty(0))


def _pool(source: Points, starts: Integers | None, values: Floats) -> Floats:
    if starts is None:
        return values
    weights, firsts = source.relative_weights, values[starts]
    departures = values - np.repeat(firsts, np.diff(starts, append=len(values)))
    masses = np.add.reduceat(weights, starts)
    return firsts + np.add.reduceat(weights * departures, starts) / np.where(masses > 0, masses, 1)


def _visits(points: Points) -> Integers | None:
    """Where each visit starts, if the readings come in bursts that take up little of the time.

    A burst says no more about the trend than its mean does, just as if its times were equal.
    """
    if points.complete and points.uneven_t is None:
        return None
    gaps = np.diff(points.t[points.positions])
    within = gaps < gaps.sum() / max(len(gaps), 1) / 2
    brief = 0 < gaps[within].sum() < gaps.sum() / rules.FEWEST_POINTS
    if (
        brief
        and rules.FEWEST_POINTS <= np.count_nonzero(~within) + 1 <= np.count_nonzero(within) + 1
    ):
        return np.append(0, points.positions[1:][~within])
    return None


def usual_spacing(observed: Points) -> float:
    """The mean spacing, but for the few longest gaps."""
    gaps = observed.spacing
    if len(gaps) == 0 or observed.uneven_t is None:
        return 1.0
    rank = max(len(gaps) - rules.FEWEST_POINTS, (len(gaps) - 1) // 2)
    return float(np.minimum(gaps, np.partition(gaps, rank)[rank]).mean())


def _lapses(spacing: Floats) -> tuple[Floats, np.ndarray]:
    """A few spacings that stand for all: each distinct one, or else the means of narrow classes."""
    if np.ptp(spacing[1:] if len(spacing) > 1 else spacing) == 0:
        return np.array([0, spacing[-1]]), (spacing > 0).astype(np.uint8)
    distinct = np.unique(spacing)
    if len(distinct) <= MOST_LAPSES:
        return distinct, np.searchsorted(distinct, spacing).astype(np.uint8)
    edges = np.geomspace(distinct[1], distinct[-1], MOST_LAPSES)
    classes = np.searchsorted(edges, spacing, side="right").astype(np.uint8)
    return np.bincount(classes, spacing) / np.maximum(np.bincount(classes), 1), classes
