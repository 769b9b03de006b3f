"""Which harmonics of which cycles a series shows, and the covariates that are fitted with them."""

import math
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.inputs.points import Points
from trendbook.model import rules
from trendbook.model.candidates import TWO_MEMORIES
from trendbook.model.families import ROUGH
from trendbook.model.record import Record, make_record
from trendbook.model.regression import SPANNED, adds_something, regress, whiten
from trendbook.model.smoothing import find_gains
from trendbook.model.weighing import weigh

# With this many points for each wave, the season is as good as known, and is simply taken out.
POINTS_TO_KNOW_A_WAVE = 100


class Wave(NamedTuple):
    period: float
    harmonic: int
    shape: np.ufunc  # cosine or sine
    middle: float = 0.0

    def at(self, t: Floats) -> Floats:
        return self.shape(2 * np.pi * self.harmonic / self.period * t) - self.middle


@dataclass(frozen=True)
class Beside:
    """What was fitted beside a trend. A part that is absent is a plain zero."""

    harmonics: dict[float, int]  # the number kept for each period
    season: Any
    explained: Any  # by the covariates
    effects: Floats
    standard_errors: Floats
    noise_df: float

    @property
    def total(self) -> Any:
        return self.season + self.explained


NOTHING_BESIDE = Beside({}, 0, 0, np.empty(0), np.empty(0), math.inf)


@dataclass(frozen=True)
class Regressors:
    """What is to be fitted beside a trend. Values are at the series' points."""

    points: Points
    waves: list[Wave]
    covariates: list[Floats]
    first_guess: Floats  # of the coefficients, for the waves and then the covariates

    @property
    def known(self) -> int:
        """How many waves need no second estimate: all or none."""
        plenty = len(self.points.positions) > POINTS_TO_KNOW_A_WAVE * len(self.waves)
        return len(self.waves) * plenty

    def parts(self, coefficients: Floats) -> tuple[Any, Any]:
        """The season and the covariates' part. Either is a plain zero if there is none."""
        amplitudes, effects = np.split(coefficients, [len(self.waves)])
        waves = zip(amplitudes, self.waves, strict=True)
        return (
            sum(amplitude * wave.at(self.points.t) for amplitude, wave in waves),
            sum(effect * values for effect, values in zip(effects, self.covariates, strict=True)),
        )

    def record(self, points: Points, order: int, **options: Any) -> Record:
        """These points less any known season, with a column for each other coefficient."""
        known = self.first_guess * (np.arange(len(self.first_guess)) < self.known)
        record = make_record(
            points.less(self.parts(known)[0]) if self.known else points, order, **options
        )
        unknown = [*(wave.at(points.t) for wave in self.waves[self.known :]), *self.covariates]
        return record.with_regressors(map(record.pooled, unknown))

    def beside(self, estimates: Floats, standard_errors: Floats, noise_df: float) -> Beside:
        """The result, given the coefficients of such a record's columns."""
        season, explained = self.parts(np.append(self.first_guess[: self.known], estimates))
        harmonics = {wave.period: wave.harmonic for wave in self.waves}
        own = slice(len(self.waves) - self.known, None)
        return Beside(harmonics, season, explained, estimates[own], standard_errors[own], noise_df)


def choose_regressors(
    points: Points, cycles: dict[float, str], covariates: dict[Any, Floats]
) -> Regressors:
    """A cycle of the calendar may get no harmonics. One that was asked for gets at least one."""
    if not cycles and not covariates:
        return Regressors(points, [], [], np.empty(0))
    record = make_record(points, 2, periods=cycles)
    others = {name: record.pooled(values) for name, values in covariates.items()}
    waves = {wave: record.pooled(wave.at(points.t)) for wave in _waves(points, cycles)}
    # Weekdays alone, say, cannot show every harmonic of the week.
    seen = [np.abs(column[record.points.positions]).max() > SPANNED for column in waves.values()]
    waves = dict(compress(waves.items(), seen))
    fresh = _new_beside_a_line(record, [*waves.values(), *others.values()])
    waves = dict(list(compress(waves.items(), fresh))[: record.n // 2])
    _check_covariates(record, [], others)
    if not waves and not others:
        return Regressors(points, [], [], np.empty(0))

    usable = list(compress(others.values(), fresh[len(fresh) - len(others) :]))
    noise = _pilot_noise(record.with_regressors([*waves.values(), *usable]))
    gains = find_gains(record.track, noise)

    def whitened(*columns: Floats) -> Floats:
        return whiten(gains, record.with_regressors(columns).columns.T)

    for period, name in cycles.items():
        own = [wave for wave in waves if wave.period == period]
        rest = [column for wave, column in waves.items() if wave.period != period]
        rows = whitened(*usable, *rest, *(waves[wave] for wave in own))
        kept = _worth_keeping(own, rows, noise["variance"], record.n, at_least=not name)
        for wave in own[kept:]:
            del waves[wave]
    _check_covariates(record, list(waves.values()), others)
    guess = record.scale * regress(whitened(*waves.values(), *others.values()))[0]
    return Regressors(points, list(waves), list(covariates.values()), guess)


def _waves(points: Points, cycles: dict[float, str]) -> list[Wave]:
    """Each averages zero over the phases that were observed, so the trend keeps the level."""
    waves = []
    for period in cycles:
        count = min(round(period), len(points.y))
        slots = np.rint(points.observed.t * (count / period)).astype(np.int64) % count
        phases = np.flatnonzero(np.bincount(slots)).astype(float) * (period / count)
        for harmonic in range(1, min(rules.MOST_HARMONICS, int(period / 2)) + 1):
            for shape in (np.cos, np.sin):
                middle = Wave(period, harmonic, shape).at(phases).mean()
                waves.append(Wave(period, harmonic, shape, float(middle)))
    return waves


def _pilot_noise(record: Record) -> Any:
    """A rough idea of the noise is enough to test harmonics. A swinging one would rival them."""
    gains = find_gains(record.track, _quick_weigh(record.with_regressors([])))
    coefficients, _ = regress(whiten(gains, record.columns.T))
    left = record.y - record.columns[:, :-1] @ coefficients
    noise = _quick_weigh(record.with_regressors([], left))
    noise["variance"] *= noise["noise_df"] / max(noise["noise_df"] - len(coefficients), 1)
    return noise


def _quick_weigh(record: Record) -> Any:
    return weigh(record, (TWO_MEMORIES,), ROUGH).typical


def _worth_keeping(own: list[Wave], rows: Floats, variance: float, n: int, at_least: bool) -> int:
    """How many of a cycle's waves, the last regressors, to keep: whole harmonics, by BIC."""
    if not own:
        return 0
    triangle = np.asarray(np.linalg.qr(rows.T, mode="r"))
    savings = triangle[-len(own) - 1 : -1, -1] ** 2 / variance
    profits = np.append(0, np.cumsum(savings - math.log(n)))
    harmonics = np.array([wave.harmonic for wave in own])
    counts = np.searchsorted(
        harmonics, np.arange(harmonics[0] * at_least, harmonics[-1] + 1), "right"
    )
    return int(counts[profits[counts].argmax()])


def _new_beside_a_line(record: Record, columns: list[Floats]) -> list[bool]:
    seen, t = record.points.positions, record.points.observed.t
    shifted = (column[seen] - column[seen[0]] for column in columns)
    return adds_something([np.ones(len(t)), t - t[0], *shifted])[2:]


def _check_covariates(record: Record, waves: list[Floats], covariates: dict[Any, Floats]) -> None:
    if covariates and record.n <= len(waves) + len(covariates) + 2:
        raise ValueError(f"y has too few observed points for {len(covariates)} covariates.")
    fresh = _new_beside_a_line(record, [*waves, *covariates.values()])[len(waves) :]
    for name, is_new in zip(covariates, fresh, strict=True):
        if not is_new:
            rivals = "the season" if waves else "a constant, a straight line or earlier covariates"
            raise ValueError(
                f"The covariate {name!r} is already spanned by {rivals}, so its effect cannot be "
                f"told apart. Leave it out{', or pass season=False' * bool(waves)}."
            )
