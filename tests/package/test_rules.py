"""Each chosen constant earns its place: something goes wrong when it is switched off."""

import re

import numpy as np
import pandas as pd
import pytest

import trendbook as tb
from benchmarks.signals import draw_noise
from benchmarks.trends import holds
from trendbook.model import rules


def noises(kind, n, count):
    rng = np.random.default_rng(0)
    return [draw_noise(kind, n, rng) for _ in range(count)]


def wave(repeats, n):
    return np.sin(2 * np.pi * repeats * np.arange(n) / n)


def error(truth, ys, **options):
    return np.mean([(tb.fit_trend(y, **options).trend - truth) ** 2 for y in ys])


def share_with_changes(ys, **options):
    return np.mean([len(tb.find_changepoints(y, **options).knots) > 0 for y in ys])


def slow_waves_are_trend():
    truth = 3 * wave(3, 200)
    return error(truth, truth + noises("independent", 200, 3)) < 0.3


def a_short_clean_curve_is_followed():
    truth = 20 * wave(1.5, 30)
    return error(truth, truth + noises("independent", 30, 5)) < 1


def a_long_series_may_have_more_wiggles():
    truth = 5 * wave(6, 3000)
    return error(truth, truth + noises("independent", 3000, 1)) < 0.05


def a_line_has_a_well_known_slope():
    slopes = [tb.fit_trend(y).slope() for y in noises("independent", 200, 9)]
    return np.mean([slope["upper"] - slope["lower"] for slope in slopes]) < 0.03


def the_slope_of_waves_in_slow_noise_is_covered():
    truth = 1.5 * wave(4, 150)
    fits = map(tb.fit_trend, truth + noises("AR 0.3", 150, 20))
    return np.mean([holds(fit.slope(), np.gradient(truth)) for fit in fits]) > 0.9


def faint_waves_are_covered():
    truth = 0.5 * wave(4, 400)
    fits = map(tb.fit_trend, truth + noises("AR 0.7", 400, 40))
    return np.mean([holds(fit.band(), truth) for fit in fits]) > 0.85


def independent_noise_gets_a_narrow_band():
    bands = [tb.fit_trend(y).band() for y in noises("independent", 30, 20)]
    return np.mean([np.ptp(band, axis=1) for band in bands]) < 1.4


def equal_values_are_not_free_of_error():
    (y,) = noises("independent", 300, 1)
    y[:150] = 0
    return np.ptp(tb.fit_trend(y).band(), axis=1).min() > 0.025


def few_points_get_no_band():
    try:
        tb.fit_trend([1, 3, 2, 5, 4], 10).band()
    except ValueError:
        return True
    return False


def one_month_may_stand_out():
    months = pd.date_range("2000", periods=96, freq="MS")
    season = 20 * ((months.month == 12) - 1 / 12)
    fit = tb.fit_trend(pd.Series(season + noises("independent", 96, 1)[0], months))
    return np.abs(fit.season - season).max() < 2


def short_noise_seldom_jumps():
    return share_with_changes(noises("AR 0.6", 30, 200)) < 0.05


def a_brief_excursion_is_no_new_level():
    (y,) = noises("independent", 200, 1)
    y[100:102] += 9
    return not share_with_changes([y])


def a_missing_value_code_hides_no_jump():
    y = noises("independent", 200, 1)[0] + 3 * (np.arange(200) >= 100)
    y[50] = 999
    return tb.find_changepoints(y).knots["at"].tolist() == [100]


def combs_outlast_the_memory():
    reason = tb.cross_validate(noises("AR 0.7", 1000, 1)[0]).reason
    return int(re.search(r"fit points (\d+)", reason)[1]) >= 10


def combs_do_not_oversmooth():
    truth = 2 * wave(4, 600)
    ys = truth + noises("MA(2)", 600, 20)
    fits = [tb.fit_trend(y, tb.cross_validate(y).best_lam) for y in ys]
    return np.mean([(fit.trend - truth) ** 2 for fit in fits]) < 0.08


# The value that switches each rule off, and what holds only while it is on.
RULES = {
    "FEWEST_REPEATS": (1, slow_waves_are_trend),
    "DF_ALWAYS_ALLOWED": (1, a_short_clean_curve_is_followed),
    "POINTS_PER_EXTRA_DF": (np.inf, a_long_series_may_have_more_wiggles),
    "FEWEST_WIGGLES": (3, a_line_has_a_well_known_slope),
    "LEAN": (0, the_slope_of_waves_in_slow_noise_is_covered),
    "WARY_LEAN": (rules.LEAN, faint_waves_are_covered),
    "SHORTEST_MEMORY": (5, independent_noise_gets_a_narrow_band),
    "QUIETEST": (1e-6, equal_values_are_not_free_of_error),
    "FEWEST_POINTS": (2, few_points_get_no_band),
    "MOST_HARMONICS": (3, one_month_may_stand_out),
    "BREAK_PRICE": (0, short_noise_seldom_jumps),
    "SHORTEST_LEVEL": (1, a_brief_excursion_is_no_new_level),
    "WILD": (1e9, a_missing_value_code_hides_no_jump),
    "FORGOTTEN": (1, combs_outlast_the_memory),
    "COMB_WEIGHT": (1, combs_do_not_oversmooth),
}


def test_there_are_few_rules_and_each_is_tested():
    assert set(RULES) == {name for name in vars(rules) if name.isupper()}
    assert len(RULES) <= 15


@pytest.mark.parametrize("name", RULES)
def test_a_rule_is_needed(name, monkeypatch):
    off, all_is_well = RULES[name]
    assert all_is_well()
    monkeypatch.setattr(rules, name, off)
    assert not all_is_well()
