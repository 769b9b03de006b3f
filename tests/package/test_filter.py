"""The filter and the smoother, against dense matrices and against statsmodels."""

from types import SimpleNamespace

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from oracles import dense_model, noise_covariance, trend_covariance

import trendbook as tb
from trendbook.inputs.points import Points
from trendbook.model import rules
from trendbook.model.candidates import CANDIDATE, EVERY_NOISE, ODDS, SIDES, lean, make_candidates
from trendbook.model.kalman import BEND, FREE, JUMP
from trendbook.model.likelihood import log_likelihoods
from trendbook.model.noise import spectrum
from trendbook.model.posterior import Posterior
from trendbook.model.profiles import profile, with_breaks
from trendbook.model.record import make_record
from trendbook.model.weighing import weigh

N = 50
NOISES = {
    "white": {"memory": 1, "white": 1},
    "AR(1)": {"memory": 4},
    "AR(1) and white": {"memory": 6, "white": 0.4},
    "two memories": {"memory": 8, "quick_share": 0.3, "quick_memory": 1.5},
    "cycle": {"memory": 9, "white": 0.2, "frequency": 0.9},
}


def candidate(order=2, **values):
    made = np.zeros(1, CANDIDATE)
    for name, value in ({"roughness": 0.02, "tilt": FREE * (order == 2)} | values).items():
        made[name] = value
    return made


@pytest.fixture(params=["even", "gaps", "weights", "uneven", "all, with regressors"])
def series(request):
    rng, kind = np.random.default_rng(0), request.param
    everything = kind.startswith("all")
    weights = rng.uniform(0.2, 5, N) if everything or kind == "weights" else np.ones(N)
    if everything or kind == "gaps":
        weights[[0, 7, 8, 9, 30, N - 1]] = 0
    t = rng.uniform(0.4, 2, N).cumsum() if everything or kind == "uneven" else None
    y = np.sin(np.arange(N) / 7) + rng.normal(size=N)
    return Points(y, weights, t), rng.normal(size=(N, 2 * everything))


@pytest.fixture(params=NOISES)
def noise(request):
    return NOISES[request.param]


def set_up(series, order, noise, breaks=()):
    """Our model of a series, and the same in dense matrices. Both are in the record's units."""
    points, regressors = series
    record = make_record(points, order).with_regressors(regressors.T)
    made, t = candidate(order, **noise), points.t / record.unit
    free = np.column_stack([np.ones(N), t - t[0]][:order] + [column(t) for column in breaks])
    trend = made["roughness"] * trend_covariance(t, order)
    errors = noise_covariance(t, record.track.sizes, made[0])
    dense = dense_model(record.y, points.positions, trend, errors, free, regressors)
    return SimpleNamespace(record=record, candidates=made, dense=dense, free=free.shape[1])


@pytest.mark.parametrize("order", [1, 2])
def test_the_likelihood(series, order, noise):
    case = set_up(series, order, noise)
    found = log_likelihoods(case.record.track, case.record.columns, case.candidates)
    df = case.record.n - len(case.dense["coefficients"])
    variance = case.dense["squares"] / df
    deviance = case.dense["log determinant"] + order * np.log(FREE) + df * (1 + np.log(variance))
    assert_allclose(case.candidates["variance"], variance, rtol=1e-6)
    assert_allclose(found, -deviance / 2, atol=1e-5)


@pytest.mark.parametrize("order", [1, 2])
def test_the_posterior(series, order, noise):
    case = set_up(series, order, noise)
    record, dense, t = case.record, case.dense, series[0].t
    case.candidates["variance"], case.candidates["noise_df"] = 1, 1e9
    posterior = Posterior(record, case.candidates)
    covariance = record.scale**2 * dense["covariance"]

    def sds(amounts):
        return np.sqrt(np.diag(amounts @ covariance @ amounts.T))

    assert_allclose(posterior.mean, record.baseline + record.scale * dense["mean"], atol=1e-8)
    assert_allclose(posterior.estimates, record.scale * dense["coefficients"][order:])
    errors = np.sqrt(dense["coefficient variances"][order:])
    assert_allclose(posterior.standard_errors, record.scale * errors)
    slopes = np.diff(np.eye(N), axis=0) / np.diff(t)[:, None]
    wanted = [np.eye(N), slopes, np.diff(slopes, axis=0)][: order + 1]
    for found, amounts in zip(posterior.sds(order + 1), wanted, strict=True):
        assert_allclose(found, sds(amounts), rtol=1e-6)

    rise = np.eye(N)[[40]] - np.eye(N)[[8]]
    assert_allclose(posterior.change(t[8], t[40]), [*rise @ posterior.mean, *sds(rise)])
    draws = np.array([trend for _, trend in posterior.draws(1500, seed=0)])
    assert np.abs((draws.mean(axis=0) - posterior.mean) / sds(np.eye(N))).max() < 0.12
    assert_allclose(draws.std(axis=0), sds(np.eye(N)), rtol=0.08)
    assert_allclose((draws @ rise.T).std(), sds(rise), rtol=0.08)


@pytest.mark.parametrize("kind", [JUMP, BEND])
def test_the_gain_from_a_break_is_that_of_one_more_column(series, noise, kind):
    def column(date):
        return lambda t: 1.0 * (t >= t[date]) if kind == JUMP else np.maximum(t - t[date], 0)

    before = set_up(series, 2, noise, [column(15)])
    log_likelihoods(
        with_breaks(before.record, kind, [15]).track, before.record.columns, before.candidates
    )
    found = profile(before.record, kind, np.array([15]), before.candidates[0])
    for date in (22, 35):
        after = set_up(series, 2, noise, [column(15), column(date)])
        saving = before.dense["squares"] - after.dense["squares"]
        assert found.savings[date] * found.variance == pytest.approx(saving, rel=1e-3, abs=1e-7)
        size = after.dense["coefficients"][after.free - 1]
        assert found.pull[date] / found.stiffness[date] == pytest.approx(size, rel=1e-3, abs=1e-6)


def test_loudness_scales_the_shocks():
    rng, t, left = np.random.default_rng(0), np.arange(N, dtype=float), np.exp(-1 / 4)
    loudness = rng.uniform(0.2, 5, N)
    shocks = np.sqrt(loudness * np.append(1, np.full(N - 1, 1 - left**2)))
    echoes = np.tril(left ** np.abs(np.subtract.outer(t, t))) * shocks
    errors = 0.6 * echoes @ echoes.T + 0.4 * np.diag(loudness)
    record = make_record(Points(rng.normal(size=N), np.ones(N)), 2).with_track(loudness=loudness)
    trend, free = 0.02 * trend_covariance(t, 2), np.c_[np.ones(N), t]
    dense = dense_model(record.y, np.arange(N), trend, errors, free, np.empty((N, 0)))
    made = candidate(memory=4, white=0.4)
    log_likelihoods(record.track, record.columns, made)
    assert_allclose(made["variance"], dense["squares"] / (N - 2), rtol=1e-6)
    sds = record.scale * np.sqrt(made["variance"] * np.diag(dense["covariance"]))
    assert_allclose(Posterior(record, made).sds(1)[0], sds, rtol=1e-6)


@pytest.mark.parametrize("order", [1, 2])
def test_with_white_noise_the_posterior_mean_is_the_ridge_fit(series, order):
    points = series[0]
    record = make_record(points, order)
    made = candidate(order, memory=1, white=1)
    # Weights and times are in the record's units, and a ridge fit's are in its steps.
    step = np.median(points.spacing) / record.unit
    lam = np.median(points.observed.weights) / made["roughness"][0] / step ** (2 * order - 1)
    basis = {1: "step", 2: "relu"}[order]
    fit = tb.fit_trend(points.y, lam, x=points.t, weights=points.weights, basis=basis)
    assert_allclose(Posterior(record, made).mean, fit.trend, atol=1e-8)


@pytest.mark.parametrize("missing", [[], [5, 6, 20]])
def test_against_statsmodels(missing):
    y = np.random.default_rng(0).normal(size=N).cumsum()
    weights = np.ones(N)
    weights[missing] = 0
    record = make_record(Points(y, weights), 2)
    values, ours, theirs = np.where(weights > 0, record.y, np.nan), [], []
    peer = sm.tsa.UnobservedComponents(
        values, "smooth trend", autoregressive=1, use_exact_diffuse=True
    )
    for roughness, rho, white in ((0.02, 0.7, 0.3), (1e-4, 0.9, 0.1), (0.5, 0.2, 0.8)):
        memory = -1 / np.log(rho) / record.unit
        made = candidate(roughness=roughness * record.unit**3, memory=memory, white=white)
        ours.append(log_likelihoods(record.track, record.columns, made)[0])
        variances = made["variance"] * [white, roughness, (1 - white) * (1 - rho**2)]
        result = peer.smooth([*variances, rho])
        theirs.append(result.llf_obs.sum())
        posterior = Posterior(record, made)
        level = record.baseline + record.scale * result.level.smoothed
        assert_allclose(posterior.mean, level, atol=1e-6)
        sds = record.scale * np.sqrt(result.level.smoothed_cov)
        assert_allclose(posterior.sds(1)[0], sds, rtol=1e-6)
    assert_allclose(np.diff(ours), np.diff(theirs), atol=1e-5)


def test_the_spectrum_is_the_sum_of_the_correlations(noise):
    made, lags, frequencies = candidate(**noise)[0], np.arange(400.0), np.array([0, 0.3, 2, np.pi])
    correlations = noise_covariance(lags, np.ones(400), made)[0]
    wanted = 2 * np.cos(np.outer(frequencies, lags)) @ correlations - 1
    assert_allclose(spectrum(made, np.exp(1j * frequencies)), wanted, atol=1e-9)


@pytest.mark.parametrize("kind", EVERY_NOISE)
def test_the_search_finds_the_evidence_that_brute_force_does(kind):
    rng = np.random.default_rng(0)
    record = make_record(Points(np.sin(np.arange(80) / 9) + rng.normal(size=80), np.ones(80)), 2)
    many = make_candidates(rng.random((40_000, SIDES[kind] + 1)), 80, 2, "curve", kind)
    heights = log_likelihoods(record.track, record.columns, many)
    heights += rules.WARY_LEAN * lean(many["wiggles"], 80, 2)
    slope = np.log(FREE) / 2 + np.log(79)
    evidence = np.logaddexp.reduce(heights) + np.log(ODDS[kind] / len(many)) + slope
    assert weigh(record, (kind,)).evidence == pytest.approx(evidence, abs=0.3)
