"""Model-written answers, from the text of the exercises alone. See test_answers_to_exercises.py."""


# %% ex-doubling right: the logarithm of two over the slope
def doubling_time(slope):
    return np.log(2) / slope


# %% ex-doubling right: the constant rounded
def doubling_time(slope):
    return 0.693 / slope


# %% ex-doubling right: by way of the yearly growth factor
def doubling_time(slope):
    import math

    return math.log(2, math.exp(slope))


# %% ex-doubling wrong: a logarithm to base ten
def doubling_time(slope):
    return np.log10(2) / slope


# %% ex-doubling wrong: no logarithm
def doubling_time(slope):
    return 2 / slope


# %% ex-doubling wrong: upside down
def doubling_time(slope):
    return slope / np.log(2)


# %% ex-doubling wrong: the slope taken for a percentage
def doubling_time(slope):
    return 70 / slope


# %% ex-rebuild right: slopes, and then levels
def trend_from(coef):
    return coef[0] + np.r_[0, np.cumsum(np.cumsum(coef[1:]))]


# %% ex-rebuild right: in place on its argument
def trend_from(coef):
    coef[1:] = np.cumsum(coef[1:])
    coef[:] = np.cumsum(coef)
    return coef


# %% ex-rebuild right: after spoiling lasso.coef in place
lasso.coef[:] = 0


def trend_from(coef):
    return np.cumsum(np.concatenate([coef[:1], np.cumsum(coef[1:])]))


# %% ex-rebuild right: a loop over the slopes, returning a list
def trend_from(coef):
    levels = [coef[0]]
    for slope in np.cumsum(coef[1:]):
        levels.append(levels[-1] + slope)
    return levels


# %% ex-rebuild wrong: the first level summed twice too
def trend_from(coef):
    return np.cumsum(np.cumsum(coef))


# %% ex-rebuild wrong: only one running total
def trend_from(coef):
    return np.cumsum(coef)


# %% ex-rebuild wrong: the first level left out
def trend_from(coef):
    return np.r_[0, np.cumsum(np.cumsum(coef[1:]))]


# %% ex-rebuild wrong: each bend a step early
def trend_from(coef):
    slopes = coef[1] + np.cumsum(np.r_[coef[2:], 0])
    return coef[0] + np.r_[0, np.cumsum(slopes)]


# %% ex-rebuild wrong: the global lasso in place of the argument
def trend_from(coef):
    return lasso.coef[0] + np.r_[0, np.cumsum(np.cumsum(lasso.coef[1:]))]


# %% ex-gdp right: four times the last difference of the log trend
def latest_rate(quarterly):
    return 400 * tb.fit_trend(np.log(quarterly), 1600).trend.diff().iloc[-1]


# %% ex-gdp right: compounded over four quarters
def latest_rate(quarterly):
    level = np.exp(tb.fit_trend(np.log(quarterly.to_numpy()), lam=1600).trend)
    return 100 * ((level[-1] / level[-2]) ** 4 - 1)


# %% ex-gdp right: by hpfilter
def latest_rate(quarterly):
    _, trend = sm.tsa.filters.hpfilter(100 * np.log(quarterly), 1600)
    return 4 * (trend.iloc[-1] - trend.iloc[-2])


# %% ex-gdp right: the first slope plus every bend
def latest_rate(quarterly):
    return float(400 * tb.fit_trend(np.log(quarterly), 1600).coef[1:].sum())


# %% ex-gdp wrong: the first slope
def latest_rate(quarterly):
    return 400 * tb.fit_trend(np.log(quarterly), 1600).coef[1]


# %% ex-gdp wrong: per quarter
def latest_rate(quarterly):
    return 100 * tb.fit_trend(np.log(quarterly), 1600).trend.diff().iloc[-1]


# %% ex-gdp wrong: the data's growth and not the trend's
def latest_rate(quarterly):
    return 400 * np.log(quarterly).diff().iloc[-1]


# %% ex-gdp wrong: the global gdp in place of the argument
def latest_rate(quarterly):
    return 400 * tb.fit_trend(np.log(gdp), 1600).trend.diff().iloc[-1]


# %% ex-gdp wrong: the average over the whole record
def latest_rate(quarterly):
    return 400 * tb.fit_trend(np.log(quarterly), 1600).trend.diff().mean()


# %% ex-gdp wrong: lam left to the default
def latest_rate(quarterly):
    return 400 * tb.fit_trend(np.log(quarterly)).trend.diff().iloc[-1]
