"""The whole model of a smooth trend, a season, covariates and noise, fitted to a series."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.inputs.points import Points
from trendbook.model import rules
from trendbook.model.candidates import lean, wiggle_cost
from trendbook.model.choosing import nearest_lam
from trendbook.model.loudness import judge_loudness
from trendbook.model.noise import correlation, spectrum
from trendbook.model.posterior import MEMBERS, Posterior
from trendbook.model.seasons import Beside, Regressors, choose_regressors
from trendbook.model.weighing import Weighed, weigh
from trendbook.solvers.path import FREE_COLUMNS, solve


@dataclass(frozen=True)
class Model:
    posterior: Posterior  # with the wary lean, for the fit and its band
    weighed: Weighed
    regressors: Regressors
    evidence: float  # the log of how likely the series is, up to a constant

    @cached_property
    def sober(self) -> Posterior:
        """With the lesser lean, for slopes, changes and draws, which the wary one would blur."""
        record, candidates = self.posterior.record, self.weighed.candidates
        costs = lean(candidates["wiggles"], record.n, record.track.order)
        log_weights = self.weighed.log_weights - (rules.WARY_LEAN - rules.LEAN) * costs
        return Posterior(record, Weighed(candidates, log_weights).sample(MEMBERS))

    def best_lam(
        self, points: Points, basis: str, penalty: str, jumps: Floats | None = None
    ) -> float:
        """For these points, which are the series less its season and covariates.

        The fit nearest the posterior mean, with any jumps put back, has the least expected error.
        But that mean leans towards wiggles, so the fit pays their cost in full.
        """
        record = self.posterior.record
        # Weights add up and time stays in steps, so lam means the same for pooled points.
        points = Points(record.pooled(points.y), record.points.weights, record.points.uneven_t)
        target = self.posterior.mean + (0 if jumps is None else record.pooled(jumps))
        price = wiggle_cost(record.n, FREE_COLUMNS[basis]) / points.heaviest
        return nearest_lam(points, target, basis, penalty, price * self._noise_followed())

    def _noise_followed(self) -> Floats:
        """By a fit of each df. As in Mallows' Cp, the kth follows the noise in k half waves."""
        record = self.posterior.record
        echoes = np.exp(1j * np.pi * np.arange(record.n) / record.n)
        powers = sum(
            noise["variance"] * spectrum(noise, echoes) for noise in self.posterior.candidates
        )
        unit = record.scale**2 * np.median(record.points.observed.weights) / MEMBERS
        return unit * np.append(0, np.cumsum(powers))

    @cached_property
    def beside(self) -> Beside:
        posterior = self.posterior
        return self.regressors.beside(
            posterior.estimates, posterior.standard_errors, posterior.noise_df
        )

    @property
    def loudness(self) -> float:
        """How many times as loud the noise is at its loudest as at its quietest."""
        variances = self.posterior.record.track.loudness
        return math.sqrt(variances.max() / variances.min())

    @cached_property
    def memory(self) -> float:
        """The time, in steps, in which the noise's correlation first falls too low to matter."""
        record, candidates = self.posterior.record, self.posterior.candidates
        lags = np.unique(np.rint(np.geomspace(1, record.n, 200)))
        left = np.mean([correlation(candidate, lags) for candidate in candidates], axis=0)
        return record.unit * float(lags[np.append(left[:-1] <= rules.FORGOTTEN, True).argmax()])

    @property
    def period(self) -> float | None:
        """In steps, if the noise swings: that is, if it is still remembered half a period later."""
        candidates = self.posterior.candidates
        swinging = candidates["frequency"] * candidates["memory"] > np.pi
        if swinging.mean() <= 1 / 2:
            return None
        return self.posterior.record.unit * 2 * np.pi / np.median(candidates["frequency"][swinging])


def fit_model(
    points: Points, order: int, cycles: dict[float, str], covariates: dict[Any, Floats]
) -> Model:
    if len(points.positions) < 3:
        raise ValueError(
            f"Telling trend from noise needs at least 3 observed points, and y has "
            f"{len(points.positions)}. Give lam, and no season or covariates."
        )
    regressors = choose_regressors(points, cycles, covariates)
    record = regressors.record(points, order)
    weighed = weigh(record)
    # A finer course would follow a cycle that is loud at its peaks, and draw the trend to its dips.
    loudness = judge_loudness(record, weighed.typical, most=rules.DF_ALWAYS_ALLOWED)
    if loudness is not None:
        record = record.with_track(loudness=loudness)
        weighed = weigh(record)
    evidence = weighed.evidence - record.n * math.log(record.scale)
    return Model(Posterior(record, weighed.sample(MEMBERS)), weighed, regressors, evidence)


def default_fit(points: Points, penalty: str) -> Any:
    """On the ReLU basis, with no season."""
    lam = fit_model(points, 2, {}, {}).best_lam(points, "relu", penalty)
    return solve(points, lam, "relu", penalty)
