"""Model-written answers, from the text of the exercises alone. See test_answers_to_exercises.py."""


# %% ex-effective-n right: the closed form
def effective_size(count, rho):
    return count * (1 - rho) / (1 + rho)


# %% ex-effective-n right: the correlations summed
def effective_size(count, rho):
    return count / (1 + 2 * np.sum(rho ** np.arange(1, 10_000)))


# %% ex-effective-n wrong: upside down
def effective_size(count, rho):
    return count * (1 + rho) / (1 - rho)


# %% ex-effective-n wrong: the correlations counted on one side only
def effective_size(count, rho):
    return count * (1 - rho)


# %% ex-effective-n wrong: brackets missing
def effective_size(count, rho):
    return count / (1 + rho) / (1 - rho)


# %% ex-effective-n wrong: the global n in place of the argument
def effective_size(count, rho):
    return n * (1 - rho) / (1 + rho)


# %% ex-effective-n wrong: the ratio of standard deviations
def effective_size(count, rho):
    return count * np.sqrt((1 - rho) / (1 + rho))


# %% ex-exact-error right: squared bias plus variance at each time
def exact_error(smoother, signal, sigma):
    bias = smoother @ signal - signal
    return np.mean(bias**2 + sigma**2 * np.sum(smoother**2, axis=1))


# %% ex-exact-error right: a norm and a trace
def exact_error(smoother, signal, sigma):
    size = len(signal)
    miss = np.linalg.norm((np.eye(size) - smoother) @ signal)
    return float(miss**2 + sigma**2 * np.trace(smoother @ smoother.T)) / size


# %% ex-exact-error right: a loop over the rows
def exact_error(smoother, signal, sigma):
    total = 0.0
    for row, value in zip(smoother, signal, strict=True):
        total += (np.dot(row, signal) - value) ** 2 + sigma**2 * np.dot(row, row)
    return total / len(signal)


# %% ex-exact-error wrong: the bias unsquared
def exact_error(smoother, signal, sigma):
    return np.mean(smoother @ signal - signal + sigma**2 * np.sum(smoother**2, axis=1))


# %% ex-exact-error wrong: the size of the bias for its square
def exact_error(smoother, signal, sigma):
    return np.mean(np.abs(smoother @ signal - signal) + sigma**2 * np.sum(smoother**2, axis=1))


# %% ex-exact-error wrong: the bias averaged before it is squared
def exact_error(smoother, signal, sigma):
    return np.mean(smoother @ signal - signal) ** 2 + sigma**2 * np.sum(smoother**2) / len(signal)


# %% ex-exact-error wrong: sigma unsquared
def exact_error(smoother, signal, sigma):
    return np.mean((smoother @ signal - signal) ** 2 + sigma * np.sum(smoother**2, axis=1))


# %% ex-exact-error wrong: twice sigma for its square
def exact_error(smoother, signal, sigma):
    return np.mean((smoother @ signal - signal) ** 2 + sigma * 2 * np.sum(smoother**2, axis=1))


# %% ex-exact-error wrong: the posterior variance for the fit's variance
def exact_error(smoother, signal, sigma):
    return np.mean((smoother @ signal - signal) ** 2 + sigma**2 * np.diag(smoother))


# %% ex-exact-error wrong: divided by the global n
def exact_error(smoother, signal, sigma):
    return (np.sum((smoother @ signal - signal) ** 2) + sigma**2 * np.sum(smoother**2)) / n
