"""Model-written answers, from the text of the exercises alone. See test_answers_to_exercises.py."""


# %% ex-ever-fell right: differences down the rows
def chance_of_a_fall(trends):
    return (np.diff(trends, axis=0) < 0).any(axis=0).mean()


# %% ex-ever-fell right: a loop over the columns that do not keep rising
def chance_of_a_fall(trends):
    frame = pd.DataFrame(trends)
    return sum(not frame[name].is_monotonic_increasing for name in frame) / frame.shape[1]


# %% ex-ever-fell right: ever below an earlier peak
def chance_of_a_fall(trends):
    frame = pd.DataFrame(trends)
    return float(((frame.cummax() - frame).max() > 0).mean())


# %% ex-ever-fell wrong: the share of steps that fall
def chance_of_a_fall(trends):
    return (np.diff(trends, axis=0) < 0).mean()


# %% ex-ever-fell wrong: differences across the columns
def chance_of_a_fall(trends):
    return (np.diff(trends) < 0).any(axis=0).mean()


# %% ex-ever-fell wrong: the share of rows at which any draw falls
def chance_of_a_fall(trends):
    return (np.diff(trends, axis=0) < 0).any(axis=1).mean()


# %% ex-ever-fell wrong: only the last row against the first
def chance_of_a_fall(trends):
    levels = np.asarray(trends)
    return (levels[-1] < levels[0]).mean()


# %% ex-ever-fell wrong: the share that never fall
def chance_of_a_fall(trends):
    return (np.diff(trends, axis=0) >= 0).all(axis=0).mean()


# %% ex-ever-fell wrong: standing still counted as a fall
def chance_of_a_fall(trends):
    return (np.diff(trends, axis=0) <= 0).any(axis=0).mean()


# %% ex-ever-fell wrong: the global draws in place of the argument
def chance_of_a_fall(trends):
    return (draws.loc["1970":].diff() < 0).any().mean()


# %% ex-nino-effect right: shifted by rows, and cut to the months that both have
def lagged_effect(series, covariate, lag):
    earlier = covariate.shift(lag).reindex(series.index).dropna()
    return tb.fit_trend(series.loc[earlier.index], covariates=earlier).effects.iloc[0]


# %% ex-nino-effect right: the dates moved on, and a tuple returned
def lagged_effect(series, covariate, lag):
    moved = covariate.set_axis(covariate.index + pd.DateOffset(months=lag))
    both = pd.DataFrame({"y": series, "earlier": moved}).dropna()
    row = tb.fit_trend(both["y"], covariates=both[["earlier"]]).effects.loc["earlier"]
    return row["estimate"], row["lower"], row["upper"]


# %% ex-nino-effect right: each month looked up, and an array returned
def lagged_effect(series, covariate, lag):
    earlier = np.array(
        [covariate.get(date - pd.DateOffset(months=lag), np.nan) for date in series.index]
    )
    known = ~np.isnan(earlier)
    return tb.fit_trend(series[known], covariates=earlier[known]).effects.to_numpy()[0]


# %% ex-nino-effect wrong: a lead for a lag
def lagged_effect(series, covariate, lag):
    later = covariate.shift(-lag).reindex(series.index).dropna()
    return tb.fit_trend(series.loc[later.index], covariates=later).effects.iloc[0]


# %% ex-nino-effect wrong: the lag ignored
def lagged_effect(series, covariate, lag):
    same = covariate.reindex(series.index).dropna()
    return tb.fit_trend(series.loc[same.index], covariates=same).effects.iloc[0]


# %% ex-nino-effect wrong: the lag fixed at three months
def lagged_effect(series, covariate, lag):
    earlier = covariate.shift(3).reindex(series.index).dropna()
    return tb.fit_trend(series.loc[earlier.index], covariates=earlier).effects.iloc[0]


# %% ex-nino-effect wrong: matched by position and not by date
def lagged_effect(series, covariate, lag):
    earlier = covariate.shift(lag).fillna(0).to_numpy()[: len(series)]
    return tb.fit_trend(series.iloc[: len(earlier)], covariates=earlier).effects.iloc[0]


# %% ex-nino-effect wrong: the globals in place of the arguments
def lagged_effect(series, covariate, lag):
    return tb.fit_trend(growth, covariates=nino.shift(lag).loc[growth.index]).effects.iloc[0]


# %% ex-nino-effect wrong: a plain regression, with no trend or season
def lagged_effect(series, covariate, lag):
    both = pd.DataFrame({"y": series, "earlier": covariate.shift(lag)}).dropna()
    result = sm.OLS(both["y"], sm.add_constant(both["earlier"])).fit()
    return result.params["earlier"], *result.conf_int().loc["earlier"]


# %% ex-change-by-hand right: the variance of a difference
def change_sd(covariance, i, j):
    return np.sqrt(covariance[i, i] + covariance[j, j] - 2 * covariance[i, j])


# %% ex-change-by-hand right: a contrast vector
def change_sd(covariance, i, j):
    contrast = np.zeros(len(covariance))
    contrast[j] += 1
    contrast[i] -= 1
    return float(contrast @ covariance @ contrast) ** 0.5


# %% ex-change-by-hand wrong: the variance
def change_sd(covariance, i, j):
    return covariance[i, i] + covariance[j, j] - 2 * covariance[i, j]


# %% ex-change-by-hand wrong: the covariance left out
def change_sd(covariance, i, j):
    return np.sqrt(covariance[i, i] + covariance[j, j])


# %% ex-change-by-hand wrong: the covariance subtracted only once
def change_sd(covariance, i, j):
    return np.sqrt(covariance[i, i] + covariance[j, j] - covariance[i, j])


# %% ex-change-by-hand wrong: the two variances taken to be equal
def change_sd(covariance, i, j):
    return np.sqrt(2 * abs(covariance[i, i] - covariance[i, j]))


# %% ex-change-by-hand wrong: the global S in place of the argument
def change_sd(covariance, i, j):
    return np.sqrt(S[i, i] + S[j, j] - 2 * S[i, j])
