"""Independent statements of what a fit must be. Nothing here imports trendbook."""

import mpmath
import numpy as np

EPS = np.finfo(float).eps


def ridge_in_60_digits(y, weights, t, lam, order):
    """Solve (W + lam D'D) mu = W y by banded elimination, in high precision."""
    with mpmath.workdps(100):  # forty digits may cancel at the largest lam
        n, mp = len(y), mpmath.mpf
        lam = mp(lam) if lam else mp(10) ** -30  # zero is the limit from above
        h = [mp(float(t[i + 1])) - mp(float(t[i])) for i in range(n - 1)]
        band = [[mp(float(w)), mp(0), mp(0)] for w in weights]
        target = [
            mp(float(w)) * mp(float(v)) if w else mp(0) for w, v in zip(weights, y, strict=True)
        ]
        for i in range(n - order):
            if order == 1:
                row, price = [-1, 1], lam / h[i]
            else:
                row = [1 / h[i], -1 / h[i] - 1 / h[i + 1], 1 / h[i + 1]]
                price = 2 * lam / (h[i] + h[i + 1])
            for a in range(order + 1):
                for b in range(a, order + 1):
                    band[i + a][b - a] += price * row[a] * row[b]
        for i in range(n):
            for a in range(1, min(order, n - 1 - i) + 1):
                factor = band[i][a] / band[i][0]
                target[i + a] -= factor * target[i]
                for b in range(a, order + 1):
                    band[i + a][b - a] -= factor * band[i][b]
        for i in reversed(range(n)):
            ahead = sum(band[i][a] * target[i + a] for a in range(1, min(order, n - 1 - i) + 1))
            target[i] = (target[i] - ahead) / band[i][0]
        return np.array([float(value) for value in target])


def exact_running_totals(values):
    """The running total, and the running total of that, summed as whole numbers of a tiny unit."""
    shift = 120 - np.frexp(np.abs(values).max())[1]
    once = np.array(list(map(int, np.ldexp(values, shift).tolist())), object).cumsum()
    return [np.ldexp(totals.astype(float), -shift) for totals in (once, once.cumsum())]


def assert_lasso_is_optimal(y, trend, coef, lam, order, weights=None):
    """On an even, complete grid: the coefficients give the trend, and no change would pay."""
    n = len(y)
    weights = np.ones(n) if weights is None else weights
    rounding = 64 * EPS * np.abs(y).max()
    np.testing.assert_allclose(np.diff(trend, order), coef[order:], rtol=0, atol=rounding)

    # Twice the inner product of each column with the weighted residuals, from the last column back.
    pulls = exact_running_totals((2 * weights * (y - trend))[::-1])
    assert abs(pulls[0][-1]) <= rounding * weights.sum()
    pull = pulls[order - 1][::-1]
    slack = rounding * weights.sum() * n ** (order - 1) + 1e-13 * lam
    assert order == 1 or abs(pull[1]) <= slack
    pull, changes = pull[order:], coef[order:]
    assert np.all(np.abs(pull) <= lam + slack)
    assert np.all(np.abs(pull - lam * np.sign(changes))[changes != 0] <= slack)


def hard_series(n, seed=0):
    rng, i, x = np.random.default_rng(seed), np.arange(n), np.linspace(0, 1, n)
    noisy = np.sin(15 * x) + rng.normal(size=n)
    return {
        "noisy": noisy,
        "tiny": 1e-9 * noisy,
        "offset": 1e9 + noisy,
        "constant": np.full(n, 0.1),
        "line": 0.1 * i - 3,
        "step": 0.1 + 0.7 * (x > 0.4),
        "stairs": 0.1 * (3 * i // n),
        "kink": np.abs(x - 0.3),
        "parabola": x**2,
        "sawtooth": (i % 2).astype(float),
        "growing sawtooth": (i % 2 - 0.5) * i,
        "ties": rng.integers(0, 3, n).astype(float),
        "walk": rng.normal(size=n).cumsum(),
        "heavy tails": rng.standard_cauchy(n),
        "cliff": 1e9 * (x > 0.5) + noisy,
    }


def noise_covariance(t, sizes, noise):
    """From the correlations in closed form."""
    apart, memory, frequency = np.abs(np.subtract.outer(t, t)), noise["memory"], noise["frequency"]
    if frequency:
        swing = np.cos(frequency * apart) + np.sin(frequency * apart) / (memory * frequency)
        correlations = np.exp(-apart / memory) * swing
    else:
        share = noise["quick_share"]
        quick = np.exp(-apart / noise["quick_memory"]) if share else 0
        correlations = (1 - share) * np.exp(-apart / memory) + share * quick
    white = noise["white"]
    return np.outer(sizes, sizes) * ((1 - white) * correlations + white * np.eye(len(t)))


def trend_covariance(t, order):
    """Of a trend whose steps have the variances that ridge's penalty gives them."""
    spacing = np.diff(t)
    if order == 1:
        columns, variances = np.greater_equal.outer(t, t[1:]), spacing
    else:
        columns = np.maximum(np.subtract.outer(t, t[1:-1]), 0)
        variances = (spacing[:-1] + spacing[1:]) / 2
    return columns * variances @ columns.T


def dense_model(y, seen, trend, noise, free, regressors):
    """By generalised least squares. The columns of ``free`` are part of the trend."""
    inverse = np.linalg.inv((trend + noise)[np.ix_(seen, seen)])
    design = np.column_stack([free, regressors])[seen]
    information = design.T @ inverse @ design
    coefficients = np.linalg.solve(information, design.T @ inverse @ y[seen])
    residuals = y[seen] - design @ coefficients
    smoother = trend[:, seen] @ inverse
    moves = np.column_stack([free, 0 * regressors]) - smoother @ design
    return {
        "log determinant": np.linalg.slogdet(information)[1] - np.linalg.slogdet(inverse)[1],
        "squares": residuals @ inverse @ residuals,
        "coefficients": coefficients,
        "coefficient variances": np.diag(np.linalg.inv(information)),
        "mean": free @ coefficients[: free.shape[1]] + smoother @ residuals,
        "covariance": trend
        - smoother @ trend[seen]
        + moves @ np.linalg.solve(information, moves.T),
    }
