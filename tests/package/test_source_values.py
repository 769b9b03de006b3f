"""The numbers of the Stat 153 lecture and lab, recomputed independently from our data.

They hold for one release, which source_data/ keeps, so that data/ can be brought up to date.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import trendbook as tb

pytestmark = pytest.mark.filterwarnings("ignore:The best lam")
RELEASE = Path(__file__).parent / "source_data"
LOG_POPULATION = np.log(pd.read_csv(RELEASE / "california_population.csv")["population"])


def celsius(name):
    return tb.anomalies(tb.read_series(RELEASE / f"{name}.csv")) * 5 / 9


CALIFORNIA, DAY = celsius("california_average"), celsius("california_maximum")


def decades(first, last):
    return 10.0 ** np.arange(first, last + 1)


def test_population_least_squares():
    expected = [7.3065314, 0.0394788, 0.0065425]
    ols = sm.OLS(LOG_POPULATION.to_numpy(), tb.relu_basis(126)).fit()
    assert_allclose(ols.params[:3], expected, atol=5e-8)
    assert_allclose(tb.fit_trend(LOG_POPULATION, 0).coef[:3], expected, atol=5e-8)


def test_population_lasso():
    coef = tb.fit_trend(LOG_POPULATION, 10, penalty="lasso").coef
    assert np.flatnonzero(coef).tolist() == [0, 1, 27, 64, 65, 93, 94, 101]
    assert_allclose(coef[:2], [7.35726177, 0.04180607], atol=2e-7, rtol=0)
    sizes = [-6.26224e-3, -8.13745e-3, -8.31088e-3, -7.35145e-5, -8.35703e-3, -1.18956e-3]
    assert_allclose(coef[coef != 0][2:], sizes, atol=1e-5)


def test_california_anomalies():
    expected = [-1.012222, 0.369444, -0.541667, -0.175000, 0.308333]
    assert_allclose(CALIFORNIA[:5], expected, atol=5e-7)


def test_california_ridge():
    assert_allclose(tb.fit_trend(CALIFORNIA, 1e8).coef[:2], [-0.349205, -0.00041036], rtol=2e-5)


@pytest.mark.parametrize(
    ("penalty", "first", "errors"),
    [
        ("ridge", 4, [21.520611, 3.184387, 2.487927, 1.949551, 1.770592, 1.787909, 1.809505]),
        ("lasso", 1, [213.79007, 11.68909, 1.786516, 1.801199, 1.848098]),
    ],
)
def test_california_tables(penalty, first, errors):
    lams = decades(first, first + len(errors) - 1)
    cv = tb.cross_validate(CALIFORNIA, lams, penalty=penalty, folds="contiguous")
    assert_allclose(cv.errors["error"], errors, rtol=1e-6)


@pytest.mark.parametrize(
    ("y", "ridge_grid", "ridge", "lasso_grid", "lasso"),
    [
        (CALIFORNIA, (7, 10), 1e8, (2, 4), 1e3),
        (celsius("alabama_average"), (7, 10), 1e8, (2, 4), 1e3),
        (DAY, (7, 10), 1e8, (2, 4), 1e3),
        (2 * CALIFORNIA - DAY, (7, 10), 1e9, (2, 4), 1e4),
        (tb.datasets.smooth_pair()["y1"], (1, 8), 1e6, (1, 4), 1e3),
        (tb.datasets.smooth_pair()["y2"], (1, 8), 1e6, (1, 4), 1e3),
    ],
)
def test_contiguous_choices(y, ridge_grid, ridge, lasso_grid, lasso):
    assert tb.cross_validate(y, decades(*ridge_grid), folds="contiguous").best_lam == ridge
    cv = tb.cross_validate(y, decades(*lasso_grid), penalty="lasso", folds="contiguous")
    assert cv.best_lam == lasso


@pytest.mark.parametrize(
    ("penalty", "errors"),
    [
        ("ridge", [35.0397, 30.7392, 28.2421, 29.6084, 36.7075, 48.7368, 67.0148]),
        ("lasso", [36.5784, 35.2463, 28.7828, 27.2225, 45.6482]),
    ],
)
def test_blocks_tables(penalty, errors):
    y, lams = tb.datasets.blocks()["y"], decades(-1, len(errors) - 2)
    # The lab gives its last fold all the points that are left over.
    folds = np.split(np.random.default_rng(42).permutation(len(y)), len(y) // 5 * np.arange(1, 5))
    cv = tb.cross_validate(y, lams, basis="step", penalty=penalty, folds=folds)
    assert_allclose(cv.errors["error"], errors, atol=1e-4, rtol=0)  # one unit of the last digit
