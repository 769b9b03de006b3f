"""Model-written answers, from the text of the exercises alone. See test_answers_to_exercises.py."""


# %% ex-gain right: the change in the trend of the difference
def gain(a, b, start, end):
    return tb.compare_trends(a, b).change(start, end)


# %% ex-gain right: subtracted by hand, and returned as a tuple
def gain(a, b, start, end):
    change = tb.fit_trend((a - b).dropna()).change(start, end)
    return change["estimate"], change["lower"], change["upper"]


# %% ex-gain right: the other's loss turned round, as a list
def gain(a, b, start, end):
    estimate, lower, upper = tb.compare_trends(b, a).change(start, end)
    return [-estimate, -upper, -lower]


# %% ex-gain wrong: the series swapped
def gain(a, b, start, end):
    return tb.compare_trends(b, a).change(start, end)


# %% ex-gain wrong: one interval subtracted from the other
def gain(a, b, start, end):
    return tb.fit_trend(a).change(start, end) - tb.fit_trend(b).change(start, end)


# %% ex-gain wrong: the global states in place of the arguments
def gain(a, b, start, end):
    return tb.compare_trends(states["California"], states["Alabama"]).change(start, end)


# %% ex-gain wrong: the years ignored
def gain(a, b, start, end):
    return tb.compare_trends(a, b).change(1975, 2025)


# %% ex-gain wrong: the second series ignored
def gain(a, b, start, end):
    return tb.fit_trend(a).change(start, end)


# %% ex-stiffness right: two fits
def lead_at_end(series, first_lam, second_lam):
    return tb.fit_trend(series, first_lam).trend[-1] - tb.fit_trend(series, second_lam).trend[-1]


# %% ex-stiffness right: by hpfilter
def lead_at_end(series, first_lam, second_lam):
    from statsmodels.tsa.filters.hp_filter import hpfilter

    first, second = (hpfilter(np.asarray(series), lam)[1] for lam in (first_lam, second_lam))
    return float(first[-1] - second[-1])


# %% ex-stiffness right: by the matrix formula
def lead_at_end(series, first_lam, second_lam):
    eye = np.eye(len(series))
    D = np.diff(eye, 2, axis=0)
    last = [np.linalg.solve(eye + lam * D.T @ D, series)[-1] for lam in (first_lam, second_lam)]
    return last[0] - last[1]


# %% ex-stiffness wrong: the first values compared
def lead_at_end(series, first_lam, second_lam):
    return tb.fit_trend(series, first_lam).trend[0] - tb.fit_trend(series, second_lam).trend[0]


# %% ex-stiffness wrong: the sign reversed
def lead_at_end(series, first_lam, second_lam):
    return tb.fit_trend(series, second_lam).trend[-1] - tb.fit_trend(series, first_lam).trend[-1]


# %% ex-stiffness wrong: the size without its sign
def lead_at_end(series, first_lam, second_lam):
    gap = tb.fit_trend(series, first_lam).trend - tb.fit_trend(series, second_lam).trend
    return abs(gap[-1])


# %% ex-stiffness wrong: the greatest lead anywhere
def lead_at_end(series, first_lam, second_lam):
    return np.max(tb.fit_trend(series, first_lam).trend - tb.fit_trend(series, second_lam).trend)


# %% ex-stiffness wrong: the two values of lam ignored
def lead_at_end(series, first_lam, second_lam):
    return tb.fit_trend(series, 1e8).trend[-1] - tb.fit_trend(series, 1e9).trend[-1]
