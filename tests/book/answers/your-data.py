"""Model-written answers, from the text of the exercises alone. See test_answers_to_exercises.py."""


# %% ex-read right: the change in the log trend over forty years
def growth(column):
    return 100 * tb.fit_trend(np.log(tb.read_series(economy, column))).change(1960, 2000) / 40


# %% ex-read right: compounded, as a tuple
def growth(column):
    logs = np.log(tb.read_series(economy, column=column))
    change = tb.fit_trend(logs).change("1960-01-01", "2000-01-01")
    return tuple(100 * (np.exp(value / 40) - 1) for value in change)


# %% ex-read right: read by pandas, with the interval from draws
def growth(column):
    values = pd.read_csv(economy)[column].to_numpy()
    logs = pd.Series(np.log(values), pd.date_range("1959", periods=len(values), freq="QS"))
    model = tb.fit_trend(logs)

    def rate(levels):
        return 100 * (levels.loc["2000-01-01"] - levels.loc["1960-01-01"]) / 40

    return [rate(model.trend), *rate(model.draws()).quantile([0.025, 0.975])]


# %% ex-read wrong: always real GDP
def growth(column):
    return 100 * tb.fit_trend(np.log(tb.read_series(economy, "realgdp"))).change(1960, 2000) / 40


# %% ex-read wrong: a fraction and not a percentage
def growth(column):
    return tb.fit_trend(np.log(tb.read_series(economy, column))).change(1960, 2000) / 40


# %% ex-read wrong: per quarter
def growth(column):
    return 100 * tb.fit_trend(np.log(tb.read_series(economy, column))).change(1960, 2000) / 160


# %% ex-read wrong: the total percentage rise shared among the years
def growth(column):
    change = tb.fit_trend(np.log(tb.read_series(economy, column))).change(1960, 2000)
    return 100 * (np.exp(change) - 1) / 40


# %% ex-read wrong: the whole record
def growth(column):
    logs = np.log(tb.read_series(economy, column))
    first, last = logs.index[0], logs.index[-1]
    return 100 * tb.fit_trend(logs).change(first, last) / ((last - first).days / 365.25)


# %% ex-read wrong: the interval left as a total over forty years
def growth(column):
    logs = np.log(tb.read_series(economy, column))
    estimate, lower, upper = 100 * tb.fit_trend(logs).change(1960, 2000)
    return estimate / 40, lower, upper
