import re
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose

import trendbook as tb
from benchmarks.signals import draw_noise
from trendbook.crossval import scores as search
from trendbook.crossval.folds import make_folds
from trendbook.inputs.series import check_series

pytestmark = pytest.mark.filterwarnings("ignore:The best lam")
Y = tb.datasets.smooth_pair(203)["y1"].to_numpy()


def test_errors_are_the_loop_written_out(model):
    rng = np.random.default_rng(0)
    x, weights = rng.integers(0, 150, len(Y)), rng.exponential(size=len(Y))
    y = np.where(rng.random(len(Y)) < 0.1, np.nan, Y)
    folds = [np.flatnonzero(x % 3 == j) for j in range(3)]
    cv = tb.cross_validate(y, [30, 3], folds=folds, x=x, weights=weights, **model)
    assert cv.errors.index.tolist() == [3, 30]
    for lam, row in cv.errors.iterrows():
        squares, masses = [], []
        for test in folds:
            hidden = y.copy()
            hidden[test] = np.nan
            misses = (y - tb.fit_trend(hidden, lam, x=x, weights=weights, **model).trend)[test]
            squares.append(np.nansum(weights[test] * misses**2))
            masses.append(weights[test][~np.isnan(misses)].sum())
        df = tb.fit_trend(y, lam, x=x, weights=weights, **model).df
        se = np.std(np.divide(squares, masses), ddof=1) / np.sqrt(3)
        assert_allclose(row, [sum(squares) / sum(masses), se, df])


def test_interleaved_folds_take_turns_and_equal_times_share_a_fold():
    given = tb.cross_validate(Y, [1, 1e4], folds=[np.arange(j, len(Y), 4) for j in range(4)])
    assert_allclose(tb.cross_validate(Y, [1, 1e4], folds="interleaved", k=4).errors, given.errors)
    x = np.repeat(np.arange(len(Y)), 2)
    doubled = tb.cross_validate(np.repeat(Y, 2), [2, 2e4], folds="interleaved", k=4, x=x)
    assert_allclose(doubled.errors, given.errors)


def test_the_one_se_choice():
    cv = tb.cross_validate(Y, folds="random")
    best = cv.errors.loc[cv.best_lam]
    assert best["error"] == cv.errors["error"].min()
    within = cv.errors.index[cv.errors["error"] <= best["error"] + best["se"]]
    assert cv.one_se_lam == within.max() > cv.best_lam


def test_only_a_callers_edge_warns():
    with pytest.warns(UserWarning, match="edge of the grid. Try larger"):
        tb.cross_validate(Y, [0.1, 1])
    with pytest.warns(UserWarning, match="Try smaller"):
        tb.cross_validate(Y, [1e7, 1e9])
    with warnings.catch_warnings(action="error"):
        tb.cross_validate(Y, [1e-2, 1e5, 1e12])
        tb.cross_validate(np.random.default_rng(0).normal(size=200))


@pytest.mark.parametrize("folds", ["auto", "contiguous", "random", "interleaved"])
def test_its_own_grid_reaches_both_limits(model, folds):
    df = tb.cross_validate(Y, folds=folds, **model).errors["df"]
    assert df.iloc[0] > 0.97 * len(Y)
    assert df.iloc[-1] == pytest.approx(2 if model["basis"] == "relu" else 1, abs=0.01)


def test_combs_are_spaced_by_the_noises_memory():
    rng = np.random.default_rng(0)
    for noise, nearest, furthest in (("independent", 2, 4), ("AR 0.7", 10, 30)):
        reason = tb.cross_validate(draw_noise(noise, 2000, rng)).reason
        assert nearest <= int(re.search(r"fit points (\d+)", reason)[1]) <= furthest


def test_a_slow_search_shows_progress_and_can_be_interrupted(monkeypatch, capsys):
    tb.cross_validate(Y)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(search, "QUIET_SECONDS", 0)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(search, "df_along", interrupt)
    with pytest.raises(KeyboardInterrupt):
        tb.cross_validate(Y)
    assert "Choosing lam" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"folds": "blocks"}, "'auto', 'contiguous', 'random', 'interleaved'"),
        ({"folds": 5}, "use k"),
        ({"folds": [[0, 999]]}, "outside 0 to 202"),
        ({"folds": [[0.5]]}, "whole-number"),
        ({"folds": [([0, 1], [2])]}, "test indices only"),
        ({"folds": [np.arange(202)]}, "too few observed"),
        ({"folds": []}, "no observed value"),
        ({"k": 1}, "k must be at least 2"),
        ({"k": 204, "folds": "random"}, "only 203"),
        ({"lams": []}, "lams must have"),
        ({"lams": [1, -1]}, "not negative"),
        ({"lams": [1, np.nan]}, "finite"),
        ({"y": [1, 2]}, "at least 3"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    with pytest.raises((ValueError, TypeError), match=message):
        tb.cross_validate(**{"y": Y, **change})


@pytest.mark.parametrize("folds", ["contiguous", "random", "interleaved"])
@pytest.mark.parametrize(("n", "k"), [(119, 60), (23, 5), (7, 7)])
def test_folds_differ_in_size_by_at_most_one(folds, n, k):
    made = make_folds(check_series(Y[:n], None, None, 2), folds, k, 0, None)
    held_out = [recipe()[2] for recipe in made.recipes]
    assert np.ptp([len(fold) for fold in held_out]) <= 1
    assert sorted(np.concatenate(held_out)) == list(range(n))
