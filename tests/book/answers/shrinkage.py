"""Model-written answers, from the text of the exercises alone. See test_answers_to_exercises.py."""


# %% ex-soft right: the formula
def soft_threshold(values, lam):
    return np.sign(values) * np.maximum(np.abs(values) - lam / 2, 0)


# %% ex-soft right: less the clipped values, in place
def soft_threshold(values, lam):
    values = np.asarray(values, dtype=float)
    values -= np.clip(values, -lam / 2, lam / 2)
    return values


# %% ex-soft right: a loop over three cases, returning a list
def soft_threshold(values, lam):
    shrunk = []
    for value in values:
        if value > lam / 2:
            shrunk.append(value - lam / 2)
        elif value < -lam / 2:
            shrunk.append(value + lam / 2)
        else:
            shrunk.append(0.0)
    return shrunk


# %% ex-soft wrong: lam not halved
def soft_threshold(values, lam):
    return np.sign(values) * np.maximum(np.abs(values) - lam, 0)


# %% ex-soft wrong: hard thresholding
def soft_threshold(values, lam):
    return np.where(np.abs(values) > lam / 2, values, 0)


# %% ex-soft wrong: the sign lost
def soft_threshold(values, lam):
    return np.maximum(np.abs(values) - lam / 2, 0)


# %% ex-soft wrong: small values pushed through zero
def soft_threshold(values, lam):
    return np.sign(values) * (np.abs(values) - lam / 2)


# %% ex-soft wrong: the threshold fixed at one, as in the figure
def soft_threshold(values, lam):
    return values - np.clip(values, -1, 1)


# %% ex-refit right: statsmodels on the columns that were kept
def refit(series, fit):
    keep = np.r_[0, 1, 2 + np.flatnonzero(fit.coef[2:])]
    return sm.OLS(series, tb.relu_basis(len(series))[:, keep]).fit().fittedvalues


# %% ex-refit right: ramps built from the dates of the knots
def refit(series, fit):
    time = np.arange(len(series))
    corners = pd.Series(series).index.get_indexer(fit.knots["at"])
    design = np.column_stack(
        [np.ones(len(time)), time, *(np.maximum(time - c, 0) for c in corners)]
    )
    return design @ np.linalg.lstsq(design, np.asarray(series))[0]


# %% ex-refit right: a least-squares linear spline
def refit(series, fit):
    from scipy.interpolate import make_lsq_spline

    time = np.arange(len(series), dtype=float)
    corners = np.r_[0, 0, 1 + np.flatnonzero(fit.coef[2:]), time[-1], time[-1]]
    return make_lsq_spline(time, np.asarray(series), corners, k=1)(time)


# %% ex-refit wrong: the series unchanged
def refit(series, fit):
    return series


# %% ex-refit wrong: the LASSO's own trend
def refit(series, fit):
    return fit.trend


# %% ex-refit wrong: every knot two steps early
def refit(series, fit):
    design = tb.relu_basis(len(series))[:, np.r_[0, 1, np.flatnonzero(fit.coef[2:])]]
    return design @ np.linalg.lstsq(design, np.asarray(series))[0]


# %% ex-refit wrong: no first slope
def refit(series, fit):
    design = tb.relu_basis(len(series))[:, np.r_[0, 2 + np.flatnonzero(fit.coef[2:])]]
    return design @ np.linalg.lstsq(design, np.asarray(series))[0]


# %% ex-refit wrong: only the knots that bend downwards
def refit(series, fit):
    design = tb.relu_basis(len(series))[:, np.r_[0, 1, 2 + np.flatnonzero(fit.coef[2:] < 0)]]
    return design @ np.linalg.lstsq(design, np.asarray(series))[0]


# %% ex-refit wrong: the LASSO's trend refitted in place of the series
def refit(series, fit):
    design = tb.relu_basis(len(series))[:, np.r_[0, 1, 2 + np.flatnonzero(fit.coef[2:])]]
    return design @ np.linalg.lstsq(design, np.asarray(fit.trend))[0]


# %% ex-refit wrong: the given fit ignored for one at lam = 100
def refit(series, fit):
    bends = tb.fit_trend(series, 100, penalty="lasso").coef[2:]
    design = tb.relu_basis(len(series))[:, np.r_[0, 1, 2 + np.flatnonzero(bends)]]
    return design @ np.linalg.lstsq(design, np.asarray(series))[0]
