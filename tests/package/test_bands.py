import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import trendbook as tb
from benchmarks.signals import REPORTED, draw_noise
from trendbook.model import rules

PAIR = tb.datasets.smooth_pair()


def width(band):
    return (band["upper"] - band["lower"]).to_numpy()


def coverage(truth, noise):
    rng, signal = np.random.default_rng(1), REPORTED[truth](np.linspace(0, 1, 1000))
    pointwise, whole = [], []
    for _ in range(300):
        fit = tb.fit_trend(signal + draw_noise(noise, 1000, rng))
        for held, band in ((pointwise, fit.band()), (whole, fit.band(simultaneous=True))):
            held.append((band["lower"] <= signal) & (signal <= band["upper"]))
    return np.mean(pointwise), np.all(whole, axis=1).mean()


def test_coverage():
    truths, noises = (
        [("smooth", "lecture"), ("slowly rising", "warming")],
        ["independent", "AR 0.7"],
    )
    pointwise, whole = np.array([coverage(truth, noise) for truth in truths for noise in noises]).T
    assert pointwise.min() >= 0.91 and whole.min() >= 0.88
    assert pointwise.mean() <= 0.98  # a band that is wary of waves covers a plain truth more


@pytest.mark.parametrize("truth", [("smooth", "lecture"), ("slowly rising", "warming")])
@pytest.mark.parametrize("noise", ["independent", "AR 0.7"])
def test_only_the_wary_lean_makes_a_band_cover_too_much(truth, noise, monkeypatch):
    monkeypatch.setattr(rules, "WARY_LEAN", rules.LEAN)
    pointwise, whole = coverage(truth, noise)
    assert 0.91 <= pointwise <= 0.98
    assert whole >= 0.88


@pytest.mark.parametrize("basis", ["relu", "step"])
@pytest.mark.parametrize("lam", [None, 1e-3, 1e4, 1e20])
def test_bands_nest_and_hold_the_trend(basis, lam):
    fit = tb.fit_trend(PAIR["y1"].sample(frac=1, random_state=0), lam, basis=basis)
    narrow, usual, wide = fit.band(0.5), fit.band(), fit.band(simultaneous=True)
    assert usual.index.equals(fit.trend.index)
    lower, upper = ([band[edge] for band in (narrow, usual, wide)] for edge in ("lower", "upper"))
    assert (np.diff([*lower[::-1], fit.trend, *upper], axis=0) >= 0).all()
    assert (width(wide) > width(usual)).all()


def test_bands_widen_at_the_ends_and_in_gaps():
    y = PAIR["y1"].copy()
    y[400:550] = np.nan
    widths = width(tb.fit_trend(y).band())
    assert min(widths[0], widths[475], widths[-1]) > 1.5 * widths[750]


def test_a_fit_that_follows_the_noise_still_knows_its_size():
    assert np.median(width(tb.fit_trend(PAIR["y1"], 0).band())) == pytest.approx(4 * 1.96, rel=0.1)


def test_bands_follow_the_units_of_y_and_ignore_those_of_the_weights():
    band = tb.fit_trend(PAIR["y1"]).band()
    rescaled = tb.fit_trend(1e-6 * PAIR["y1"], weights=np.full(1000, 7)).band()
    assert_allclose(1e6 * rescaled, band, atol=1e-8)
    assert_allclose(tb.fit_trend(np.ones(50)).band(), 1)


def test_refusals_explain_themselves():
    with pytest.raises(ValueError, match="LASSO fit has no band: its knots were picked"):
        tb.fit_trend(PAIR["y1"], 100, penalty="lasso").band()
    with pytest.raises(ValueError, match="level must be between 0 and 1"):
        tb.fit_trend(PAIR["y1"], 100).band(95)
    with pytest.raises(ValueError, match="at least 10"):
        tb.fit_trend([1, 2, 4], 100).band()


def test_a_comparison_uses_common_times_and_cancels_shared_noise():
    a = PAIR["y1"]
    b = a - 1 + np.random.default_rng(0).normal(0, 0.1, 1000)
    fit = tb.compare_trends(a[:900], b[100:][::-1])
    assert sorted(fit.trend.index) == list(range(100, 900))
    assert_allclose(fit.trend, 1, atol=0.05)
    assert width(fit.band()).max() < width(tb.fit_trend(a).band()).min() / 5
    assert_allclose(tb.compare_trends(a.to_numpy(), list(b), 9).trend, tb.fit_trend(a - b, 9).trend)


def test_a_comparison_needs_common_times():
    a = PAIR["y1"]
    dated = a.set_axis(pd.date_range("2000", periods=1000))
    for first, second in ((a[:10], a[10:]), (a, dated)):
        with pytest.raises(ValueError, match="common times"):
            tb.compare_trends(first, second)
    with pytest.raises(ValueError, match="length"):
        tb.compare_trends([1, 2, 3], [1, 2])


@pytest.mark.parametrize("digits", [15, 3])
def test_decimal_times_match_however_they_were_worked_out(digits):
    y = np.random.default_rng(0).normal(size=1580)
    a = pd.Series(y, 1895 + np.arange(1580) / 12)
    b = pd.Series(y - 2, np.arange(1895, 2100, 1 / 12)[:1580].round(digits))
    difference = tb.compare_trends(a, b[::-1], 100).trend
    assert difference.index.equals(a.index) and np.allclose(difference, 2)


def test_differing_steps_are_refused_but_gaps_are_not():
    monthly = tb.datasets.temperature("CA")
    with pytest.raises(ValueError, match="Average a to the steps of b"):
        tb.compare_trends(monthly, monthly.resample("YS").mean())
    with pytest.raises(ValueError, match="b has about 4 times"):
        tb.compare_trends(pd.Series(1.0, range(9)), pd.Series(1.0, np.arange(36) / 4))
    some = monthly.sample(300, random_state=0)
    assert len(tb.compare_trends(monthly, some, 100).trend) == 300
