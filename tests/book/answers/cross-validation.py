"""Model-written answers, from the text of the exercises alone. See test_answers_to_exercises.py."""


# %% ex-interleave right: a stride for each fold
def interleaved(n, k):
    return [np.arange(first, n, k) for first in range(k)]


# %% ex-interleave right: dealt out one at a time
def interleaved(n, k):
    hands = [[] for _ in range(k)]
    for position in range(n):
        hands[position % k].append(position)
    return [np.array(hand, dtype=int) for hand in hands]


# %% ex-interleave right: by remainders
def interleaved(n, k):
    return [np.flatnonzero(np.arange(n) % k == j) for j in range(k)]


# %% ex-interleave wrong: contiguous folds
def interleaved(n, k):
    return np.array_split(np.arange(n), k)


# %% ex-interleave wrong: the leftover positions dropped
def interleaved(n, k):
    return list(np.arange(n // k * k).reshape(-1, k).T)


# %% ex-interleave wrong: counted from one
def interleaved(n, k):
    return [np.arange(first, n + 1, k) for first in range(1, k + 1)]


# %% ex-interleave wrong: the last position left out
def interleaved(n, k):
    return [np.arange(first, n - 1, k) for first in range(k)]


# %% ex-interleave wrong: always five folds
def interleaved(n, k):
    return [np.arange(first, n, 5) for first in range(5)]


# %% ex-el-nino right: read from the table of errors
def chosen_df(series, folds):
    search = tb.cross_validate(series, folds=folds)
    return search.errors["df"][search.best_lam]


# %% ex-el-nino right: refitted, and passing another seed
def chosen_df(series, folds):
    return tb.fit_trend(series, tb.cross_validate(series, folds=folds, seed=42).best_lam).df


# %% ex-el-nino right: after reassigning the global y
y = tb.anomalies(sea, (1951, 2010))


def chosen_df(series, folds):
    lam = tb.cross_validate(series, folds=folds).best_lam
    return float(tb.fit_trend(series, lam).df)


# %% ex-el-nino wrong: the global y in place of the argument
def chosen_df(series, folds):
    return tb.fit_trend(y, tb.cross_validate(y, folds=folds).best_lam).df


# %% ex-el-nino wrong: lam chosen on the argument, but the global y fitted
def chosen_df(series, folds):
    return tb.fit_trend(y, tb.cross_validate(series, folds=folds).best_lam).df


# %% ex-el-nino wrong: the kind of fold ignored
def chosen_df(series, folds):
    return tb.fit_trend(series, tb.cross_validate(series).best_lam).df


# %% ex-el-nino wrong: lam for the degrees of freedom
def chosen_df(series, folds):
    return tb.cross_validate(series, folds=folds).best_lam


# %% ex-el-nino wrong: the one-SE choice
def chosen_df(series, folds):
    search = tb.cross_validate(series, folds=folds)
    return search.errors["df"][search.one_se_lam]


# %% ex-paired right: pandas' own standard error
def paired_difference(fold_errors, a, b):
    gaps = fold_errors.loc[a] - fold_errors.loc[b]
    return gaps.mean(), gaps.sem()


# %% ex-paired right: sums by hand, as a list
def paired_difference(fold_errors, a, b):
    gaps = [fold_errors.loc[a, fold] - fold_errors.loc[b, fold] for fold in fold_errors.columns]
    count = len(gaps)
    mean = sum(gaps) / count
    return [mean, (sum((gap - mean) ** 2 for gap in gaps) / (count - 1) / count) ** 0.5]


# %% ex-paired right: a regression on a constant, as a Series
def paired_difference(fold_errors, a, b):
    gaps = (fold_errors.loc[a] - fold_errors.loc[b]).to_numpy(float)
    result = sm.OLS(gaps, np.ones(len(gaps))).fit()
    return pd.Series({"mean": result.params[0], "se": result.bse[0]})


# %% ex-paired wrong: a variance for the standard deviation
def paired_difference(fold_errors, a, b):
    gaps = fold_errors.loc[a] - fold_errors.loc[b]
    return gaps.mean(), gaps.var(ddof=1) / np.sqrt(len(gaps))


# %% ex-paired wrong: a divisor of n
def paired_difference(fold_errors, a, b):
    gaps = (fold_errors.loc[a] - fold_errors.loc[b]).to_numpy()
    return gaps.mean(), gaps.std() / np.sqrt(len(gaps))


# %% ex-paired wrong: the rows counted in place of the folds
def paired_difference(fold_errors, a, b):
    gaps = fold_errors.loc[a] - fold_errors.loc[b]
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(fold_errors))


# %% ex-paired wrong: not paired
def paired_difference(fold_errors, a, b):
    first, second = fold_errors.loc[a], fold_errors.loc[b]
    return first.mean() - second.mean(), np.hypot(first.sem(), second.sem())


# %% ex-paired wrong: the sign reversed
def paired_difference(fold_errors, a, b):
    gaps = fold_errors.loc[b] - fold_errors.loc[a]
    return gaps.mean(), gaps.sem()


# %% ex-paired wrong: the median for the mean
def paired_difference(fold_errors, a, b):
    gaps = fold_errors.loc[a] - fold_errors.loc[b]
    return gaps.median(), gaps.sem()
