import numpy as np
import pandas as pd
import pytest

from trendbook import datasets
from trendbook.baselines import anomalies

BASELINE = (2000, 2002)


@pytest.fixture
def monthly():
    """A seasonal cycle, plus one degree for each year after 2001."""
    dates = pd.date_range("2000-01", "2004-12", freq="MS")
    return pd.Series(10.0 * dates.month + (dates.year - 2001), index=dates)


def test_california_matches_the_lecture():
    celsius = anomalies(datasets.temperature("CA")) * 5 / 9
    expected = [-1.012222, 0.369444, -0.541667, -0.175000, 0.308333]
    np.testing.assert_allclose(celsius.head(), expected, atol=1e-6)
    assert celsius.name == "Anomaly"


@pytest.mark.parametrize(
    "rearrange",
    [
        lambda series: series,
        lambda series: series.to_period("M"),
        lambda series: series.shift(freq="ME"),
        lambda series: series.tz_localize("Asia/Tokyo"),
        lambda series: series.sample(frac=1, random_state=0),
        lambda series: series.astype("Int64"),
        lambda series: series[series.index.month.isin([6, 7, 8])],
    ],
)
def test_only_the_cycle_is_removed(monthly, rearrange):
    series = rearrange(monthly)
    before = series.copy()
    result = anomalies(series, BASELINE)
    np.testing.assert_allclose(result, series.index.year - 2001)
    pd.testing.assert_index_equal(result.index, series.index)
    pd.testing.assert_series_equal(series, before)


def test_a_missing_value_stays_missing_and_leaves_the_baseline(monthly):
    monthly["2000-01-01"] = np.nan
    result = anomalies(monthly, BASELINE)
    assert result.isna().tolist() == [True] + 59 * [False]
    assert result["2001-01-01"] == -0.5


@pytest.mark.parametrize(
    ("frequency", "message"),
    [("YS", "one value a year"), ("QS", "one value a quarter"), ("D", "several values in 2000-01")],
)
def test_other_frequencies_are_refused(frequency, message):
    series = pd.Series(1.0, pd.date_range("2000", "2005", freq=frequency))
    for index in (series.index, series.index.to_period(frequency[0])):
        with pytest.raises(ValueError, match=f"not monthly.*{message}"):
            anomalies(series.set_axis(index), BASELINE)


@pytest.mark.parametrize("baseline", [(1901, 2000), (1999, 2002), (2002, 2005)])
def test_the_series_must_reach_both_ends_of_the_baseline(monthly, baseline):
    with pytest.raises(ValueError, match="runs from 2000 to 2004.*does not cover"):
        anomalies(monthly, baseline)


def test_a_month_mostly_missing_from_the_baseline_is_named(monthly):
    monthly[pd.to_datetime(["2000-03", "2001-03"])] = np.nan
    with pytest.raises(ValueError, match="March has a value in only 1"):
        anomalies(monthly, BASELINE)


def test_bad_arguments_are_named(monthly):
    for series, baseline, error, message in [
        (monthly.to_numpy(), BASELINE, TypeError, "pandas Series"),
        (datasets.population(), BASELINE, TypeError, "one value a month"),
        (monthly.astype(str) + "°", BASELINE, TypeError, "numbers"),
        (monthly * np.inf, BASELINE, ValueError, "infinite"),
        (monthly * np.nan, BASELINE, ValueError, "no values"),
        (monthly, 2000, TypeError, "two years"),
        (monthly, (2002, 2000), ValueError, "earlier year first"),
    ]:
        with pytest.raises(error, match=message):
            anomalies(series, baseline)
