"""One contract for what goes in and what comes out, the same for all four models."""

import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import trendbook as tb

VALUES = st.lists(st.integers(0, 100), min_size=4, max_size=30).map(lambda v: np.array(v, float))
LAMS = st.sampled_from([0, 0.5, 20, 1e4])
SEEDS = st.integers(0, 99).map(np.random.default_rng)
Y = np.array([3.0, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8])

CONTAINERS = [
    list,
    tuple,
    lambda y: y.astype(int),
    lambda y: y.astype(np.uint8),
    lambda y: y.astype(np.float32),
    lambda y: y.astype(">f8"),
    lambda y: np.repeat(y, 2)[::2],
    lambda y: np.broadcast_to(y, y.shape),
    lambda y: y[:, None],
    np.ma.array,
    lambda y: pd.Series(y, dtype="Int64"),
    lambda y: pd.Series(y, dtype="Float32"),
    lambda y: pd.Series(y, dtype=object),
    lambda y: pd.DataFrame({"y": y}),
]
INDEXES = {
    "years": lambda n: pd.Index(1990 + np.arange(n)),
    "range": lambda n: pd.RangeIndex(10, 10 + 5 * n, 5),
    "decimal years": lambda n: pd.Index(1990 + np.arange(n) / 12),
    "float32": lambda n: pd.Index(np.linspace(0, 1, n, dtype=np.float32)),
    "nanoseconds": lambda n: pd.Index(2**60 + np.arange(n)),
    "durations": lambda n: pd.timedelta_range(0, periods=n, freq="90s"),
    "periods": lambda n: pd.period_range("1999Q3", periods=n, freq="Q"),
    "dates": lambda n: pd.Index([datetime.date(1990 + i, 7, 1) for i in range(n)]),
    "mid-month": lambda n: pd.date_range("1999-01", periods=n, freq="MS") + pd.Timedelta(days=14),
    **{
        f"{freq} {zone}": lambda n, freq=freq, zone=zone: pd.DatetimeIndex(
            pd.date_range("2021-03-28", periods=n, freq=freq, tz=zone).tolist()
        )
        for freq in ["h", "D", "W", "28D", "MS", "ME", "BME", "QS", "QE", "YS", "10YE"]
        for zone in [None, "Europe/London"]
    },
}


def trend(y, lam, model, **more):
    return np.asarray(tb.fit_trend(y, lam, **model, **more).trend)


def assert_same(first, second):
    assert_allclose(first, second, rtol=1e-9, atol=1e-8)


@given(y=VALUES, lam=LAMS)
def test_every_container_gives_the_same_fit(model, y, lam):
    expected = trend(y, lam, model)
    for container in CONTAINERS:
        assert_array_equal(trend(container(y), lam, model), expected)
    assert_array_equal(trend(y > 50, lam, model), trend(1.0 * (y > 50), lam, model))


@given(y=VALUES, lam=LAMS, rng=SEEDS)
def test_every_way_to_miss_a_value_gives_the_same_fit(model, y, lam, rng):
    missing = rng.random(len(y)) < 0.4
    missing[1:3] = False
    gappy = np.where(missing, np.nan, y)
    fit = tb.fit_trend(gappy, lam, **model)
    assert np.isfinite(fit.trend).all()
    assert_array_equal(np.isnan(fit.residuals), missing)
    listed = [None if gone else value for value, gone in zip(y, missing, strict=True)]
    for same in (np.ma.array(y, mask=missing), pd.Series(gappy, dtype="Int64"), listed):
        assert_same(trend(same, lam, model), fit.trend)
    assert_same(trend(y, lam, model, weights=~missing), fit.trend)
    absent = tb.fit_trend(y[~missing], lam, x=np.flatnonzero(~missing), **model)
    assert_same(absent.predict(np.arange(len(y))), fit.trend)
    assert absent.df == pytest.approx(fit.df)
    assert absent.knots["at"].tolist() == fit.knots["at"].tolist()


@pytest.mark.parametrize("kind", INDEXES)
def test_lam_does_not_depend_on_the_kind_of_time(model, kind):
    series = pd.Series(Y, INDEXES[kind](len(Y)), name="depth")
    fit, plain = tb.fit_trend(series, 2, **model), tb.fit_trend(Y, 2, **model)
    pd.testing.assert_series_equal(fit.trend, pd.Series(plain.trend, series.index, name="depth"))
    assert fit.residuals.index.equals(series.index)
    assert fit.knots["at"].tolist() == pd.Index(series.index[plain.knots["at"]]).tolist() or (
        kind == "dates"
    )
    assert_allclose(fit.predict(series.index), plain.trend, atol=1e-5)

    kept = [9, 0, 1, 2, 5, 6, 11]
    gappy = np.where(np.isin(np.arange(12), kept), Y, np.nan)
    assert_same(trend(series.iloc[kept], 2, model), trend(gappy, 2, model)[kept])


@given(y=VALUES, lam=LAMS, rng=SEEDS)
def test_order_and_units_of_uneven_times_do_not_matter(model, y, lam, rng):
    x, weights = rng.uniform(0.1, 2, (2, len(y)))
    x, order = x.cumsum(), rng.permutation(len(y))
    shuffled = trend(y[order], lam, model, x=1e3 * x[order] - 7, weights=weights[order])
    assert_same(shuffled, trend(y, lam, model, x=x, weights=weights)[order])


@given(y=VALUES, lam=LAMS, rng=SEEDS)
def test_equal_times_are_pooled_by_weight(model, y, lam, rng):
    x, again = np.arange(len(y)), rng.normal(size=len(y))
    twice = trend(np.r_[y, again], lam, model, x=np.r_[x, x], weights=np.repeat([1, 3], len(y)))
    assert_same(twice, np.tile(trend((y + 3 * again) / 4, lam / 4, model), 2))


@given(y=VALUES, lam=LAMS, scale=st.sampled_from([1e-200, 0.1, 1e30]))
def test_only_the_ratio_of_lam_to_the_weights_matters(model, y, lam, scale):
    weighted = trend(y, lam * scale, model, weights=np.full(len(y), scale))
    assert_same(weighted, trend(y, lam, model))


def test_caller_and_fit_share_nothing(model):
    y, x, weights = np.r_[Y, np.nan], np.arange(13.0), np.ones(13)
    fit, untouched = (tb.fit_trend(y, 2, x=x, weights=weights, **model) for _ in range(2))
    expected = untouched.residuals, untouched.predict([2.5]), untouched.knots
    assert_array_equal(np.c_[y, x, weights], np.c_[np.r_[Y, np.nan], np.arange(13), np.ones(13)])
    y[:] = x[:] = weights[:] = fit.trend[:] = fit.coef[:] = 0
    for found, wanted in zip((fit.residuals, fit.predict([2.5]), fit.knots), expected, strict=True):
        assert_array_equal(found, wanted)


@pytest.mark.parametrize("lam", [0, 1, 1e20])
def test_the_shortest_series(model, lam):
    y = [3.0, 5.0] if model["basis"] == "relu" else [3.0]
    fit = tb.fit_trend(y, lam, **model)
    assert_same(fit.trend, y)
    assert fit.df == pytest.approx(len(y))
    assert fit.predict(3) == pytest.approx(9 if len(y) == 2 else 3)
    assert_same(trend([np.nan, *y, np.nan], lam, model), [1, 3, 5, 7] if len(y) == 2 else [3] * 3)
    with pytest.raises(ValueError, match="too few observed"):
        tb.fit_trend([np.nan, *y[1:]], lam, **model)


def test_a_jump_across_a_gap_is_one_knot_and_a_straight_line():
    fit = tb.fit_trend([0, 0, np.nan, np.nan, 3, 3], 0, basis="step", penalty="lasso")
    assert fit.trend.tolist() == [0, 0, 1, 2, 3, 3]
    assert fit.knots.to_dict("list") == {"at": [4], "size": [3.0]}


def test_times_that_differ_by_rounding_are_equal(model):
    x, y = np.r_[np.arange(12) * 0.1, np.arange(12) / 10], np.r_[Y, Y[::-1]]
    assert_same(trend(y, 1, model, x=x), trend(y, 1, model, x=x.round(9)))


def test_centuries_of_nanosecond_dates(model):
    x = pd.to_datetime(["1700-01-01", "1850-06-15", "1990-02-20", "2020-03-09"])
    days = (x.as_unit("s") - x.as_unit("s")[0]).days
    assert_same(trend(Y[:4], 1, model, x=x.as_unit("ns")), trend(Y[:4], 1, model, x=days))


def test_far_apart_times_do_not_become_a_huge_grid(model):
    assert len(tb.fit_trend(Y[:4], 1, x=[0, 1, 2, 10**12], **model).coef) == 4


def test_predict_takes_dates_as_text_and_refuses_numbers_that_are_not_years():
    fit = tb.fit_trend(pd.Series(np.arange(12.0), pd.date_range("2020", periods=12, freq="MS")), 1)
    assert fit.predict("2022-01") == pytest.approx(24)
    assert fit.predict(["2020-04-16"]).tolist() == pytest.approx([3.5])
    with pytest.raises(ValueError, match="x holds numbers, but the fit has dates"):
        fit.predict([3.5])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": [1, np.inf, 3]}, "y is infinite .* position 1"),
        ({"y": ["1", "2", "3"]}, "y must hold real numbers, not text"),
        ({"y": pd.Series([1, "x", 3])}, "position 1 is 'x'"),
        ({"y": [1j, 2, 3]}, "real numbers"),
        ({"y": pd.date_range("2020", periods=3)}, "not text or dates"),
        ({"y": []}, "too few observed"),
        ({"y": [np.nan] * 3}, "too few observed"),
        ({"y": 3}, "one sequence"),
        ({"y": np.ones((3, 2))}, "one sequence"),
        ({"y": pd.DataFrame({"a": [1], "b": [2]})}, r"\['a', 'b'\]"),
        ({"y": np.broadcast_to(0.0, 10_000_001)}, "limit is 10,000,000"),
        ({"y": pd.Series([1, 2, 3], list("abc"))}, "index must hold numbers or dates"),
        ({"y": pd.Series([1, 2, 3], [[1, 1, 2], [1, 2, 1]])}, "index has several levels"),
        ({"x": [1, 2]}, "x has length 2"),
        ({"x": [1, np.nan, 3]}, "missing time"),
        ({"x": [1, np.inf, 3]}, "x is infinite"),
        ({"weights": [1]}, "weights has length 1"),
        ({"weights": [1, -1, 1]}, "weights must not be negative"),
        ({"weights": [1, np.nan, 1]}, "weights must not be negative or missing"),
        ({"weights": [0, 0, 0]}, "too few observed"),
        ({"y": pd.Series([1, 2, 3]), "weights": pd.Series(1, [2, 1, 0])}, "different indexes"),
        ({"lam": -1}, "lam must be finite and not negative"),
        ({"lam": np.nan}, "lam must be finite"),
        ({"lam": [1, 2]}, "lam must be a single number"),
        ({"basis": "ReLu"}, "'relu', 'step'"),
        ({"penalty": "laso"}, "'ridge', 'lasso'"),
    ],
)
def test_bad_input_names_its_cause(model, change, message):
    with pytest.raises((ValueError, TypeError), match=message):
        tb.fit_trend(**{"y": [1, 2, 4], "lam": 1, **model, **change})


@pytest.mark.parametrize("basis", [tb.relu_basis, tb.step_basis])
def test_a_huge_dense_basis_points_to_fit_trend(basis):
    with pytest.raises(ValueError, match="fit_trend"):
        basis(1_000_000)


def test_any_design_matrix():
    rng = np.random.default_rng(0)
    design, y = rng.normal(size=(20, 30)), rng.normal(size=20)
    closed_form = np.linalg.solve(design.T @ design + 2 * np.eye(30), design.T @ y)
    assert_allclose(tb.solve_ridge(design, y, 2, penalty_start=0), closed_form, atol=1e-7)
    with pytest.raises(ValueError, match="20 rows, but y has 19"):
        tb.solve_lasso(design, y[1:], 2, penalty_start=0)
    with pytest.raises(ValueError, match="penalty_start"):
        tb.solve_lasso(design, y, 2, penalty_start=31)
