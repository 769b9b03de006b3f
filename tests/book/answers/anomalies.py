"""Model-written answers, from the text of the exercises alone. See test_answers_to_exercises.py."""


# %% ex-baseline right: the mean gap between two sets of anomalies
def lower_by(monthly):
    return (tb.anomalies(monthly) - tb.anomalies(monthly, (1991, 2020))).mean() * 5 / 9


# %% ex-baseline right: the gap between the two baseline means
def lower_by(monthly):
    celsius = (monthly - 32) / 1.8
    return float(celsius["1991":"2020"].mean() - celsius["1901":"2000"].mean())


# %% ex-baseline right: a loop over calendar months, rounded
def lower_by(monthly):
    gaps = []
    for m in range(1, 13):
        same = monthly[monthly.index.month == m]
        gaps.append(same["1991":"2020"].mean() - same["1901":"2000"].mean())
    return round(np.mean(gaps) * 5 / 9, 3)


# %% ex-baseline wrong: left in Fahrenheit
def lower_by(monthly):
    return (tb.anomalies(monthly) - tb.anomalies(monthly, (1991, 2020))).mean()


# %% ex-baseline wrong: the sign reversed
def lower_by(monthly):
    return (tb.anomalies(monthly, (1991, 2020)) - tb.anomalies(monthly)).mean() * 5 / 9


# %% ex-baseline wrong: the global California in place of the argument
def lower_by(monthly):
    return (tb.anomalies(fahrenheit) - tb.anomalies(fahrenheit, (1991, 2020))).mean() * 5 / 9


# %% ex-baseline wrong: the old anomalies taken to average zero
def lower_by(monthly):
    return -tb.anomalies(monthly, (1991, 2020)).mean() * 5 / 9


# %% ex-baseline wrong: the new baseline runs on to the end of the record
def lower_by(monthly):
    return (monthly["1991":].mean() - monthly["1901":"2000"].mean()) * 5 / 9


# %% ex-noisy-months right: two masks
def january_over_july(monthly_anomalies):
    months = monthly_anomalies.index.month
    return monthly_anomalies[months == 1].std() / monthly_anomalies[months == 7].std()


# %% ex-noisy-months right: the root of a ratio of grouped variances
def january_over_july(monthly_anomalies):
    variances = monthly_anomalies.groupby(monthly_anomalies.index.month).var()
    return float(np.sqrt(variances[1] / variances[7]))


# %% ex-noisy-months right: a loop, and NumPy's divisor of n
def january_over_july(monthly_anomalies):
    january = [value for date, value in monthly_anomalies.items() if date.month == 1]
    july = [value for date, value in monthly_anomalies.items() if date.month == 7]
    return np.nanstd(january) / np.nanstd(july)


# %% ex-noisy-months wrong: variances for standard deviations
def january_over_july(monthly_anomalies):
    spread = monthly_anomalies.groupby(monthly_anomalies.index.month).var()
    return spread[1] / spread[7]


# %% ex-noisy-months wrong: upside down
def january_over_july(monthly_anomalies):
    spread = monthly_anomalies.groupby(monthly_anomalies.index.month).std()
    return spread[7] / spread[1]


# %% ex-noisy-months wrong: February over August, by position
def january_over_july(monthly_anomalies):
    spread = monthly_anomalies.groupby(monthly_anomalies.index.month).std()
    return spread.iloc[1] / spread.iloc[7]


# %% ex-noisy-months wrong: the global y in place of the argument
def january_over_july(monthly_anomalies):
    return y[month == 1].std() / y[month == 7].std()


# %% ex-noisy-months wrong: always Alabama, whatever the argument
def january_over_july(monthly_anomalies):
    alabama = tb.anomalies(tb.datasets.temperature("AL"))
    spread = alabama.groupby(alabama.index.month).std()
    return spread[1] / spread[7]
