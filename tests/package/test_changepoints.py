import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import trendbook as tb
from benchmarks.changepoints import Cell, false_alarms, power
from benchmarks.covering import covering

BLOCKS = tb.datasets.blocks()


def places(y, **more):
    return tb.find_changepoints(y, **more).knots["at"].tolist()


def test_the_labs_eleven_jumps_with_their_levels():
    found = tb.find_changepoints(BLOCKS["y"])
    assert_allclose(found.knots["at"], np.flatnonzero(np.diff(BLOCKS["truth"])) + 1, atol=3)
    assert_allclose(found.trend, BLOCKS["y"].groupby(found.trend).transform("mean"), atol=0.05)
    assert found.background == "flat"


def test_other_seeds_give_eleven():
    counts = [len(places(tb.datasets.blocks(seed=seed)["y"])) for seed in range(100)]
    assert counts.count(11) >= 95


@pytest.mark.parametrize("n", [100, 1000])
@pytest.mark.parametrize(("rho", "share"), [(0, 0.95), (-0.5, 0.95), (0.6, 0.9)])
def test_noise_has_no_change_points(n, rho, share):
    draws = lfilter([1], [1, -rho], np.random.default_rng(0).normal(size=(200, n + 50)))[:, 50:]
    assert np.mean([not places(y) for y in draws]) >= share


@given(
    st.lists(
        st.tuples(st.floats(-9, 9).map(lambda v: round(v, 2)), st.integers(10, 60)), min_size=1
    )
)
def test_noiseless_steps_are_found_exactly(runs):
    y = np.concatenate([np.full(length, level) for level, length in runs])
    assert places(y) == (np.flatnonzero(np.diff(y)) + 1).tolist()
    assert_allclose(tb.find_changepoints(y).trend, y, atol=1e-6)


def test_the_nile():
    nile = sm.datasets.nile.load_pandas().data
    assert places(nile.set_index(nile["year"].astype(int))["volume"]) == [1899]
    assert places(nile["volume"][::-1].to_numpy(), x=nile["year"][::-1].to_numpy()) == [1899]


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (-7, 1e9), (1e9, 0)])
def test_units_change_nothing(scale, offset):
    assert places(scale * BLOCKS["y"] + offset) == places(BLOCKS["y"])


def test_gaps_and_outliers_are_not_jumps():
    y = np.random.default_rng(0).normal(size=400) + 8 * (np.arange(400) >= 200)
    y[195:210], y[50] = np.nan, 100
    assert places(y) == [210]


def test_drift_does_not_dissolve_into_steps():
    rng, x = np.random.default_rng(0), np.linspace(0, 1, 5000)
    assert places(50 * x + rng.normal(size=5000)) == []
    assert places(np.exp(4 * x)) == []
    assert places(200 * (x - 0.4) ** 2 + rng.normal(size=5000)) == []
    assert len(places(np.floor(20 * x) + rng.normal(0, 0.3, 5000))) == 19  # real stairs stay
    assert not any(places(rng.normal(size=5000).cumsum()) for _ in range(10))


def test_a_million_points():
    assert len(places(tb.datasets.blocks(1_000_000)["y"])) == 11


def test_the_covering_score():
    assert covering([5], [5], 10) == 1
    assert covering([2], [], 10) == pytest.approx((2 * 0.2 + 8 * 0.8) / 10)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.poisson(0.1, 1000),
        lambda rng: rng.lognormal(size=1000),
        lambda rng: rng.standard_cauchy(1000),
        lambda rng: (rng.random(1000) < 0.2) * rng.exponential(size=1000),
    ],
    ids=["rare counts", "lognormal", "Cauchy", "rain"],
)
def test_spiky_noise_has_no_change_points(draw):
    assert sum(not places(draw(np.random.default_rng(seed))) for seed in range(100)) >= 90


def test_a_wild_value_neither_makes_a_jump_nor_resizes_one():
    y = np.random.default_rng(0).normal(size=200) + 3 * (np.arange(200) >= 100)
    y[[0, 50, 199]] = 1000
    assert_allclose(tb.find_changepoints(y).knots[["at", "size"]], [[100, 3]], atol=0.5)


def test_runs_of_missing_value_codes_do_not_hide_a_jump():
    for seed in range(10):
        y = np.random.default_rng(seed).normal(size=1000) + 3 * (np.arange(1000) >= 500)
        y[[200, 201, 202, 700, 701]] = 999
        assert places(y) == [pytest.approx(500, abs=4)]


@pytest.mark.parametrize(
    ("basis", "background", "noise", "n"),
    [
        ("step", "a line", "independent", 200),
        ("step", "a parabola", "AR 0.3", 100),
        ("step", "a slow wave", "counts", 100),
        ("step", "a constant", "AR 0.6", 30),
        ("step", "a constant", "loud last tenth", 400),
        ("relu", "a line", "AR 0.3", 100),
    ],
)
def test_false_alarms_are_rare(basis, background, noise, n):
    assert false_alarms(Cell(basis, background, noise, n), 200)["alarms"] <= 0.1


@pytest.mark.parametrize(
    "case",
    [
        ("A 3-SD jump on the flat", 100),
        ("A 5-SD jump against a steep slope", 100),
        ("Two bends", 200),
    ],
)
def test_real_changes_are_found_and_their_intervals_cover(case):
    row = power(case, 60)
    for name in ("Right number", "Date covered", "Size covered"):
        assert float(row[name].rstrip("%")) >= 88, name


def test_a_jump_on_a_slope_is_found_alone_and_printed():
    t = np.arange(200)
    found = tb.find_changepoints(
        0.5 * t + 20 * (t >= 120) + np.random.default_rng(0).normal(size=200)
    )
    assert found.knots.columns.tolist() == ["at", "size", "earliest", "latest", "lower", "upper"]
    assert_allclose(found.trend, 0.5 * t + 20 * (t >= 120), atol=0.5)
    size, lower, upper = found.knots.loc[0, ["size", "lower", "upper"]]
    assert f"120 (120 to 120): {size:+.3g} ({lower:.3g} to {upper:.3g})" in repr(found)
    assert "1 jump in 200 values. The background is a line." in repr(found)


def test_a_noiseless_broken_line_is_found_exactly():
    x = np.delete(np.arange(80), [5, 6, 50])
    y = np.interp(x, [0, 30, 55, 79], [0, 3, -2, -2])
    found = tb.find_changepoints(y, x=x, basis="relu")
    assert_allclose(found.knots[["at", "size"]], [[30, -0.3], [55, 0.2]], atol=1e-6)
    assert_allclose(found.trend, y, atol=1e-5)


def test_the_staircase_that_anomalies_make_of_a_fast_rise_is_a_season():
    co2 = sm.datasets.co2.load_pandas().data["co2"]["1990":"1999"].resample("MS").mean()
    assert places(tb.anomalies(co2, (1990, 1999))) == []


@pytest.mark.parametrize("basis", ["step", "relu"])
@pytest.mark.parametrize("n", [2, 3, 7, 8, 12])
def test_short_and_constant_series(basis, n):
    for y in (np.full(n, 0.3), np.arange(n, dtype=float)):
        assert places(pd.Series(y), basis=basis) == []
