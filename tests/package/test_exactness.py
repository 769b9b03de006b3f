"""The kernels against high precision, optimality conditions, cvxpy and statsmodels."""

import os
import subprocess
import sys
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from oracles import EPS, assert_lasso_is_optimal, hard_series, ridge_in_60_digits
from statsmodels.tsa.filters.hp_filter import hpfilter

import trendbook as tb
from trendbook.inputs.points import Points
from trendbook.solvers import relu_lasso
from trendbook.solvers.interior import guess_signs
from trendbook.solvers.path import solve_path

BASES = pytest.mark.parametrize(("basis", "order"), [("relu", 2), ("step", 1)])


def assert_ridge_is_exact(y, weights, x, lam, basis, order):
    observed = weights > 0
    steps = np.arange(len(y)) if x is None else x / np.median(np.diff(x))
    exact = ridge_in_60_digits(y, weights, steps, lam, order)
    trend = tb.fit_trend(
        np.where(observed, y, np.nan), lam, basis=basis, x=x, weights=weights
    ).trend
    bound = 1e-10 * np.ptp(y[observed]) + 100 * EPS * np.abs(y).max()
    assert np.abs(trend - exact)[observed].max() <= bound
    assert_allclose(trend, exact, rtol=0, atol=1e4 * bound)


@BASES
@pytest.mark.parametrize("lam", [0, 1e-12, 1e-3, 1, 1e4, 1e8, 1e12, 1e16, 1e20])
@pytest.mark.parametrize("shape", ["offset", "walk", "heavy tails"])
@pytest.mark.parametrize("even", [True, False])
def test_ridge_with_weights_and_gaps(basis, order, lam, shape, even):
    n, rng = 300, np.random.default_rng(1)
    weights = 10 ** rng.uniform(-4, 4, n) * (rng.random(n) > 0.2)
    weights[:3] = weights[100:160] = weights[-5:] = 0
    x = None if even else rng.exponential(size=n).cumsum()
    assert_ridge_is_exact(hard_series(n)[shape], weights, x, lam, basis, order)


@BASES
@pytest.mark.parametrize("lam", [0, 1e12, 1e20])
def test_ridge_on_ten_thousand_points(basis, order, lam):
    weights = np.ones(10_000)
    weights[3000:6000] = 0
    assert_ridge_is_exact(hard_series(10_000)["walk"], weights, None, lam, basis, order)


@pytest.mark.parametrize("basis", ["relu", "step"])
@pytest.mark.parametrize("lam", [0, 1e-9, 3, 1e5, 1e20])
def test_ridge_df_is_the_trace(basis, lam):
    rng = np.random.default_rng(2)
    weights, x = rng.exponential(size=30) * (rng.random(30) > 0.3), np.sort(rng.random(30))
    fits = [tb.fit_trend(unit, lam, basis=basis, weights=weights, x=x) for unit in np.eye(30)]
    assert fits[0].df == pytest.approx(np.trace([fit.trend for fit in fits]), rel=1e-10)


@pytest.mark.parametrize("lam", [6.25, 1600, 129_600])
def test_ridge_is_the_hodrick_prescott_filter(lam):
    y = hard_series(500)["walk"]
    assert_allclose(tb.fit_trend(y, lam).trend, hpfilter(y, lam)[1], atol=1e-7)


@pytest.mark.parametrize("lam", [0, 0.3, 30, 3000, 1e12])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_kernels_agree_with_cvxpy(model, lam, unit):
    y, relu = unit * hard_series(60)["walk"], model["basis"] == "relu"
    design = tb.relu_basis(60) if relu else tb.step_basis(60)
    solve = tb.solve_ridge if model["penalty"] == "ridge" else tb.solve_lasso
    lam *= unit if model["penalty"] == "lasso" else 1
    fit = tb.fit_trend(y, lam, **model)
    assert_allclose(design @ fit.coef, fit.trend, atol=1e-11 * unit)
    assert_allclose(
        design @ solve(design, y, lam, penalty_start=1 + relu), fit.trend, atol=1e-4 * unit
    )


@BASES
@pytest.mark.parametrize("shape", hard_series(3))
@pytest.mark.parametrize("n", [7, 400, 20_000])
def test_lasso_is_optimal_on_hard_series(basis, order, shape, n):
    y = hard_series(n)[shape]
    highest = tb.lam_max(y, basis=basis)
    for lam in [0, *highest * np.array([1e-9, 1e-6, 1e-3, 0.1, 0.999, 1, 1e9]), 1e300]:
        fit = tb.fit_trend(y, lam, basis=basis, penalty="lasso")
        assert_lasso_is_optimal(y, fit.trend, fit.coef, lam, order)
        assert np.count_nonzero(fit.coef[order:]) == len(fit.knots) == fit.df - order
        assert fit.knots.empty == (lam >= highest)


@BASES
@given(
    pairs=st.lists(st.tuples(st.integers(-2, 2), st.sampled_from([1, 1, 2, 0.1])), min_size=3),
    lam=st.sampled_from([0.1, 0.5, 1, 2, 4, 8]),
)
def test_lasso_with_exact_ties(basis, order, pairs, lam):
    y, weights = np.array(pairs, dtype=float).T
    fit = tb.fit_trend(y, lam, basis=basis, penalty="lasso", weights=weights)
    assert_lasso_is_optimal(y, fit.trend, fit.coef, lam, order, weights)
    assert np.all(fit.knots["size"].abs() > 1e-9)


@pytest.mark.parametrize("lam", [1, 2, 3, 6])
def test_ties_that_rounding_breaks_give_no_jump(lam):
    tenths = np.random.default_rng(5).integers(0, 7, 2000)
    rounded, exact = (
        tb.fit_trend(tenths * unit, lam * unit, basis="step", penalty="lasso") for unit in (0.1, 1)
    )
    assert rounded.knots["at"].tolist() == exact.knots["at"].tolist()


@BASES
def test_lasso_with_weights_on_a_long_series(basis, order):
    y, weights = hard_series(5000)["noisy"], 10 ** np.random.default_rng(3).uniform(-3, 3, 5000)
    for lam in tb.lam_max(y, basis=basis, weights=weights) * np.logspace(-7, 0, 8):
        fit = tb.fit_trend(y, lam, basis=basis, penalty="lasso", weights=weights)
        assert_lasso_is_optimal(y, fit.trend, fit.coef, lam, order, weights)


@BASES
def test_a_huge_lam_over_tiny_weights_gives_the_unbent_fit(basis, order):
    y, options = hard_series(40)["walk"], {"basis": basis, "penalty": "lasso"}
    unbent = np.polyval(np.polyfit(np.arange(40), y, order - 1), np.arange(40))
    assert_allclose(tb.fit_trend(y, 1e300, weights=np.full(40, 1e-20), **options).trend, unbent)
    tiny, plain = (
        tb.cross_validate(y, [1e100], weights=np.full(40, weight), folds="random", **options).errors
        for weight in (1e-250, 1)
    )
    assert_allclose(tiny, plain)


@BASES
def test_a_lasso_is_pinned_by_a_heavy_weight_and_refuses_one_that_would_spoil_it(basis, order):
    y, options = hard_series(60)["walk"], {"basis": basis, "penalty": "lasso"}
    is_pin = np.arange(60) % 25 == 7

    def trend(weights):
        return tb.fit_trend(y, 3, weights=weights, **options).trend

    pinned = trend(np.where(is_pin, 1e9, 1))
    assert_allclose(pinned[is_pin], y[is_pin], rtol=0, atol=1e-7)
    assert_allclose(trend(np.where(is_pin, 1e12, 1)), pinned, rtol=0, atol=1e-4 * np.ptp(y))
    for call in (tb.fit_trend, tb.cross_validate, tb.lam_slider):
        with pytest.raises(ValueError, match="over 1e\\+12 times its neighbour's"):
            call(y, weights=np.where(is_pin, 1e15, 1), **options)
    assert_allclose(trend(np.where(is_pin, 1e-18, 1))[~is_pin], trend(~is_pin)[~is_pin])
    fading = np.logspace(0, -28, 60)
    assert_allclose(trend(fading)[:20], trend(fading * (np.arange(60) < 40))[:20])


@pytest.mark.parametrize("shape", ["noisy", "ties", "walk", "sawtooth", "heavy tails"])
def test_the_step_search_on_merged_runs_equals_separate_fits(shape):
    y, weights = hard_series(3000)[shape], np.random.default_rng(4).choice([0.5, 1, 2], 3000)
    held_out, options = np.arange(3000) % 3 == 1, {"basis": "step", "penalty": "lasso"}
    lams = tb.lam_max(y, basis="step", weights=weights) * np.logspace(-6, 0.5, 20)
    folds = [np.flatnonzero(held_out)]
    with warnings.catch_warnings(action="ignore"):  # that the best is at an edge
        table = tb.cross_validate(y, lams, weights=weights, folds=folds, **options).errors
    for lam, (error, _, df) in table.iterrows():
        misses = y - tb.fit_trend(y, lam, weights=weights * ~held_out, **options).trend
        assert error == pytest.approx(np.average(misses**2, weights=weights * held_out), rel=1e-9)
        assert df == tb.fit_trend(y, lam, weights=weights, **options).df


@pytest.mark.parametrize("lam", [0, 1e-6, 1])
def test_noiseless_shapes_get_no_spurious_knots(lam):
    shapes = hard_series(30_000)
    for name, knots in [("constant", []), ("step", [12_000]), ("stairs", [10_000, 20_000])]:
        fit = tb.fit_trend(shapes[name], lam, basis="step", penalty="lasso")
        assert fit.knots["at"].tolist() == knots
    assert tb.fit_trend(shapes["line"], lam, penalty="lasso").knots.empty


@pytest.mark.parametrize("basis", ["relu", "step"])
@pytest.mark.parametrize("shape", ["noisy", "ties", "walk", "sawtooth", "heavy tails"])
def test_a_fit_along_a_grid_equals_the_fit_made_alone(basis, shape):
    y = hard_series(2000)[shape]
    lams = [0, *tb.lam_max(y, basis=basis) * np.logspace(-7, 0.5, 16)]
    for solution in solve_path(Points(y, np.ones(2000)), lams, basis, "lasso"):
        alone = tb.fit_trend(y, solution.lam, basis=basis, penalty="lasso")
        assert_allclose(solution.trend, alone.trend, rtol=0, atol=1e-10 * np.ptp(y))
        assert solution.df == alone.df


@given(
    pattern=st.lists(st.integers(-3, 3), min_size=1, max_size=7),
    polynomial=st.lists(st.integers(-2, 2), min_size=1, max_size=5),
    n=st.sampled_from([50, 999, 3650]),
    lams=st.lists(st.floats(-3, 6).map(lambda power: 10**power), min_size=1, max_size=4),
)
def test_periodic_and_polynomial_series_along_any_grid(pattern, polynomial, n, lams):
    y = np.resize(pattern, n) + np.polyval(polynomial, np.arange(n) / n)
    for solution in solve_path(Points(y, np.ones(n)), lams, "relu", "lasso"):
        assert_lasso_is_optimal(y, solution.trend, solution.coef, solution.lam, 2)


@pytest.mark.parametrize("shape", ["sawtooth", "parabola", "both"])
def test_the_work_is_bounded_where_knots_would_come_one_at_a_time(shape, monkeypatch):
    monkeypatch.setattr(relu_lasso, "LAST_PATIENCE", 80)
    shapes = hard_series(20_000)
    y = (shapes | {"both": shapes["sawtooth"] + shapes["parabola"]})[shape]
    lams = [0.2, 0.2499, 0.25, 0.4, 0.5, 2, *np.logspace(1, 7, 13)]
    for solution in solve_path(Points(y, np.ones(len(y))), lams, "relu", "lasso"):
        assert_lasso_is_optimal(y, solution.trend, solution.coef, solution.lam, 2)


@pytest.mark.parametrize(("n", "period"), [(3650, 4), (20_000, 2)])
def test_a_sawtooth_is_noise_by_default(n, period):
    assert tb.fit_trend(np.arange(n) % period, penalty="lasso").knots.empty


@pytest.mark.parametrize("shape", ["noisy", "ties", "walk", "parabola"])
def test_the_interior_points_guess_is_nearly_right_with_weights_and_uneven_times(shape):
    y, rng = hard_series(500)[shape], np.random.default_rng(0)
    t, weights = np.cumsum(rng.uniform(0.1, 2, 500)), rng.uniform(0.01, 1, 500)
    (exact,) = solve_path(Points(y, weights, t), [0.3], "relu", "lasso")
    assert np.count_nonzero(guess_signs(t, y, weights, 0.15) != np.sign(exact.coef[2:])) <= 2


def test_a_search_that_does_not_converge_raises(monkeypatch):
    monkeypatch.setattr(relu_lasso, "PATIENCE", 0)
    monkeypatch.setattr(relu_lasso, "LAST_PATIENCE", 0)
    with pytest.raises(RuntimeError, match="did not converge"):
        tb.fit_trend(hard_series(500)["noisy"], 10, penalty="lasso")


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
def test_an_unfinished_clarabel_raises(monkeypatch):
    import cvxpy

    solve = cvxpy.Problem.solve
    monkeypatch.setattr(cvxpy.Problem, "solve", lambda p, **given: solve(p, max_iter=1, **given))
    with pytest.raises(RuntimeError, match="Clarabel"):
        tb.solve_lasso(tb.relu_basis(30), hard_series(30)["walk"], 1, penalty_start=2)


def test_the_kernels_give_the_same_answers_uncompiled_and_import_stays_light():
    script = """
import sys, trendbook as tb
assert not {"cvxpy", "statsmodels", "matplotlib.pyplot"} & set(sys.modules)
y = tb.datasets.blocks(600)["y"]
for basis in ("relu", "step"):
    for penalty in ("ridge", "lasso"):
        fit = tb.fit_trend(y, 300, basis=basis, penalty=penalty)
        print(round(fit.df, 6), fit.trend[::99].round(6).tolist())
print(tb.find_changepoints(y[:70]), tb.fit_trend(y[:20]).change(2, 9).round(6))
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-W", "error::RuntimeWarning", "-c", script],
            env=os.environ | {"NUMBA_DISABLE_JIT": flag},
        )
        for flag in "01"
    }
    assert len(outputs) == 1
