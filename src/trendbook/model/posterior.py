"""What the data say about the trend, averaged over the candidates."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.model import smoothing
from trendbook.model.candidates import set_roughness
from trendbook.model.record import Record
from trendbook.model.regression import regress, whiten

MEMBERS = 12  # candidates that stand for all
SHORT = 5000  # points, for which the members take 11 MB


class Member:
    """The posterior under one candidate, in the record's units.

    The trend is a random curve that starts from zero, plus a free level and slope, which are
    estimated as regressors. That keeps more digits of its variance than a FREE start would.
    """

    def __init__(self, record: Record, design: Floats, candidate: Any) -> None:
        self.record, self.candidate = record, candidate
        self.gains = smoothing.find_gains(record.track, candidate, to_smooth=True)
        self.design, self.free = design, design[: record.track.order]
        self.coefficients, self.root = regress(whiten(self.gains, [*self.design, record.y]))
        self.estimates = self.coefficients[len(self.free) :]
        self.estimate_variances = candidate["variance"] * (self.root**2).sum(1)[len(self.free) :]

    @cached_property
    def mean(self) -> Floats:
        curve = smoothing.smooth(self.gains, self.record.y - self.coefficients @ self.design)
        line = self.coefficients[: len(self.free)] @ self.free
        return curve + line - self.estimates @ self.record.offsets

    @cached_property
    def doubts(self) -> Floats:
        """How the trend moves with each independent unit of error in the coefficients."""
        moves = -np.array([smoothing.smooth(self.gains, column) for column in self.design])
        moves[: len(self.free)] += self.free
        moves[len(self.free) :] -= self.record.offsets[:, None]
        return self.root.T @ moves

    def curve_variances(self) -> Iterator[Floats]:
        """Of the random curve: its level, its slope and, at order 2, each change of its slope."""
        gains, track, roughness = self.gains, self.record.track, self.candidate["roughness"]
        order, spacing = track.order, track.spacing[1:-1]
        for k in range(order):
            variances = gains.rows[k, :, k] - smoothing.stiffnesses(gains, gains.rows[k])
            yield variances[: len(variances) - k]
        stiffness = smoothing.stiffnesses(gains, np.eye(4)[order - 1 : order].copy())[1:]
        if order == 1:
            yield roughness * (1 - roughness * spacing * stiffness) / spacing
        else:
            steps = roughness * (spacing[:-1] + spacing[1:]) / 2
            yield steps * (1 - steps * stiffness[:-1])

    def draw(self, rng: np.random.Generator) -> Floats:
        """The smoother's error on a simulated series is one of ours (Durbin and Koopman, 2002)."""
        shocks = rng.standard_normal((len(self.mean), 4))
        curve, values = smoothing.simulate(self.gains, self.candidate["roughness"], shocks)
        error = curve - smoothing.smooth(self.gains, values)
        error += rng.standard_normal(len(self.doubts)) @ self.doubts
        df = self.candidate["noise_df"]
        return self.mean + np.sqrt(self.candidate["variance"] * df / rng.chisquare(df)) * error


class Posterior:
    """A mixture of members, at the record's points and in the caller's units."""

    def __init__(self, record: Record, candidates: Any) -> None:
        self.record, self.candidates = record, candidates
        self.noise_df = float(candidates["noise_df"].min())
        self._kept: list[Member] = []
        self._sds: list[Floats] = []

    def at_least_as_rough_as(self, df: float) -> "Posterior":
        """The same noise, around a trend with no fewer degrees of freedom than this."""
        candidates, order = self.candidates.copy(), self.record.track.order
        candidates["wiggles"] = np.maximum(candidates["wiggles"], df - order / 2)
        set_roughness(candidates, self.record.n, order)
        return Posterior(self.record, candidates)

    def _members(self) -> Iterable[Member]:
        """Each takes many times the memory of the series, so a long one has one at a time."""
        track = self.record.track
        time = np.cumsum(track.spacing[:-1])
        free = [np.ones(len(time)), time / time[-1]][: track.order]
        design = np.array([*free, *self.record.columns.T[:-1]])
        members = (Member(self.record, design, candidate) for candidate in self.candidates)
        if len(self.record.y) <= SHORT:
            self._kept = self._kept or list(members)
        return self._kept or members

    @cached_property
    def _summary(self) -> tuple[Floats, Floats, Floats]:
        """The mean of the trend, and the means and variances of the regressors' coefficients."""
        found = [(m.mean, m.estimates, m.estimate_variances) for m in self._members()]
        means, estimates, variances = (np.array(part) for part in zip(*found, strict=True))
        variance = variances.mean(axis=0) + estimates.var(axis=0)
        return means.mean(axis=0), estimates.mean(axis=0), variance

    @property
    def mean(self) -> Floats:
        return self.record.baseline + self.record.scale * self._summary[0]

    @property
    def estimates(self) -> Floats:
        """The regressors' coefficients."""
        return self.record.scale * self._summary[1]

    @property
    def standard_errors(self) -> Floats:
        return self.record.scale * np.sqrt(self._summary[2])

    def sds(self, count: int) -> list[Floats]:
        """The first few of: the level's, the slope's to the next point, each change of slope's."""
        if len(self._sds) < count:
            record, totals = self.record, [0.0] * count
            for member in self._members():
                variance, bias = member.candidate["variance"], member.mean - self._summary[0]
                errors = np.vstack([np.sqrt(variance) * member.doubts, bias])
                for k, own in enumerate(islice(member.curve_variances(), count)):
                    if k:
                        errors = np.diff(errors) / (record.points.spacing if k == 1 else 1)
                    own = variance * np.maximum(own, 0) / (record.unit**2 if k else 1)
                    totals[k] += own + np.einsum("ij,ij->j", errors, errors)
            self._sds = [record.scale * np.sqrt(total / len(self.candidates)) for total in totals]
        return self._sds[:count]

    def change(self, start: float, end: float) -> tuple[float, float]:
        """The mean and SD of the trend's rise between two times, in steps."""
        record, t = self.record, self.record.points.t
        amounts = np.zeros(len(t))
        for time, sign in ((start, -1), (end, 1)):
            left = int(np.clip(np.searchsorted(t, time) - 1, 0, len(t) - 2))
            share = (time - t[left]) / (t[left + 1] - t[left])
            share = share if record.track.order == 2 else np.clip(share, 0, 1)
            amounts[left : left + 2] += sign * np.array([1 - share, share])
        # Past either end the trend goes on wandering, and no data hold it.
        wander = 0.0
        for beyond in (np.array([start, end]) - t[-1], t[0] - np.array([start, end])):
            near, far = np.sort(np.maximum(beyond, 0)) / record.unit
            wander += (
                far - near if record.track.order == 1 else (far - near) ** 2 * (far + 2 * near) / 3
            )
        variances = [
            member.candidate["variance"]
            * (
                smoothing.variance_of_sum(member.gains, amounts)
                + np.sum((member.doubts @ amounts) ** 2)
                + member.candidate["roughness"] * wander
            )
            + ((member.mean - self._summary[0]) @ amounts) ** 2
            for member in self._members()
        ]
        return float(self.mean @ amounts), record.scale * float(np.sqrt(max(np.mean(variances), 0)))

    def draws(self, count: int, seed: int) -> Iterator[tuple[int, Floats]]:
        """Numbered plausible trends. Each depends on its number and the seed, but not on count."""
        record, members = self.record, len(self.candidates)
        turns = np.random.default_rng(seed).permutation(members)
        for turn, member in zip(turns, self._members(), strict=True):
            rng = np.random.default_rng([seed, turn])
            for number in range(turn, count, members):
                trend = record.baseline + record.scale * member.draw(rng)
                yield number, record.at_source(trend, straight_on=record.track.order == 2)
