"""Model-written answers, from the text of the exercises alone. See test_answers_to_exercises.py."""


# %% ex-one-bend right: the least error over every inner position
def best_bend(series):
    time = np.arange(len(series))
    return min(time[1:-1], key=lambda c: squared_error(series, time, np.maximum(time - c, 0)))


# %% ex-one-bend right: a loop over the columns of the ReLU basis
def best_bend(series):
    values = np.asarray(series, dtype=float)
    basis = tb.relu_basis(len(values))
    best, least_so_far = None, np.inf
    for j in range(2, len(values)):
        error = squared_error(values, basis[:, 1], basis[:, j])
        if error < least_so_far:
            best, least_so_far = j - 1, error
    return best


# %% ex-one-bend right: a slope on each side of the corner
def best_bend(series):
    time = np.arange(len(series))
    errors = {
        c: squared_error(series, np.minimum(time - c, 0), np.maximum(time - c, 0))
        for c in range(1, len(series) - 1)
    }
    return pd.Series(errors).idxmin()


# %% ex-one-bend wrong: no line beside the ramp
def best_bend(series):
    time = np.arange(len(series))
    return min(time[1:-1], key=lambda c: squared_error(series, np.maximum(time - c, 0)))


# %% ex-one-bend wrong: a step in place of a ramp
def best_bend(series):
    time = np.arange(len(series))
    return min(time[1:-1], key=lambda c: squared_error(series, time, time >= c))


# %% ex-one-bend wrong: the place in the list of candidates, which starts at 1
def best_bend(series):
    time = np.arange(len(series))
    return np.argmin([squared_error(series, time, np.maximum(time - c, 0)) for c in time[1:-1]])


# %% ex-one-bend wrong: the greatest error
def best_bend(series):
    time = np.arange(len(series))
    return max(time[1:-1], key=lambda c: squared_error(series, time, np.maximum(time - c, 0)))


# %% ex-one-bend wrong: the largest second difference, which noise decides
def best_bend(series):
    return np.abs(np.diff(series, 2)).argmax() + 1


# %% ex-plateaus right: the variance of the series itself
def fair_price(series, rho):
    return (2 * np.log(len(series)) + 6) * np.var(series) * (1 + rho) / (1 - rho)


# %% ex-plateaus right: price, with its variance of differences corrected for the memory
def fair_price(series, rho):
    return price(series) / (1 - rho) * (1 + rho) / (1 - rho)


# %% ex-plateaus right: from the variance of the shocks
def fair_price(series, rho):
    values = np.asarray(series)
    fresh = values[1:] - rho * values[:-1]
    return (2 * np.log(len(values)) + 6) * fresh.var(ddof=1) / (1 - rho) ** 2


# %% ex-plateaus wrong: half the variance of the differences taken for the noise's variance
def fair_price(series, rho):
    return price(series) * (1 + rho) / (1 - rho)


# %% ex-plateaus wrong: the factor upside down
def fair_price(series, rho):
    return (2 * np.log(len(series)) + 6) * np.var(series) * (1 - rho) / (1 + rho)


# %% ex-plateaus wrong: a standard deviation for the variance
def fair_price(series, rho):
    return (2 * np.log(len(series)) + 6) * np.std(series) * (1 + rho) / (1 - rho)


# %% ex-plateaus wrong: rho fixed at 0.8
def fair_price(series, rho):
    return (2 * np.log(len(series)) + 6) * np.var(series) * 1.8 / 0.2


# %% ex-plateaus wrong: the global wander in place of the argument
def fair_price(series, rho):
    return (2 * np.log(len(wander)) + 6) * np.var(wander) * (1 + rho) / (1 - rho)


# %% ex-plateaus wrong: the long-run variance alone
def fair_price(series, rho):
    return np.var(series) * (1 + rho) / (1 - rho)
