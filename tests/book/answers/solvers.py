"""Model-written answers, from the text of the exercises alone. See test_answers_to_exercises.py."""


# %% ex-frequency right: the fourth power of the ratio
def matching_lam(values_a_year):
    return 1600 * (values_a_year / 4) ** 4


# %% ex-frequency right: the kernel's width in years held fixed
def matching_lam(values_a_year):
    years_wide = 3 * 1600**0.25 / 4
    return (years_wide * values_a_year / 3) ** 4


# %% ex-frequency right: scaled up from the yearly value
def matching_lam(values_a_year):
    return 6.25 * values_a_year**4


# %% ex-frequency wrong: brackets missing
def matching_lam(values_a_year):
    return 1600 * values_a_year / 4**4


# %% ex-frequency wrong: the square, as for steps
def matching_lam(values_a_year):
    return 1600 * (values_a_year / 4) ** 2


# %% ex-frequency wrong: the fourth root
def matching_lam(values_a_year):
    return 1600 * (values_a_year / 4) ** 0.25


# %% ex-frequency wrong: upside down
def matching_lam(values_a_year):
    return 1600 * (4 / values_a_year) ** 4


# %% ex-frequency wrong: floor division
def matching_lam(values_a_year):
    return 1600 * (values_a_year // 4) ** 4


# %% ex-certify right: pulls summed from the end
def is_optimal(series, trend, lam):
    pulls = np.cumsum((np.asarray(series) - np.asarray(trend))[::-1])[::-1]
    jumps = np.diff(trend)
    knots = np.abs(jumps) > 1e-8
    return bool(
        abs(pulls[0]) <= 1e-8
        and np.all(np.abs(pulls[1:]) <= lam / 2 + 1e-8)
        and np.all(np.abs(pulls[1:][knots] - lam / 2 * np.sign(jumps[knots])) <= 1e-8)
    )


# %% ex-certify right: a walk along the string in its tube
def is_optimal(series, trend, lam):
    gaps = np.cumsum(np.asarray(trend) - np.asarray(series))
    for gap, jump in zip(gaps[:-1], np.diff(trend), strict=True):
        if jump > 1e-8:
            miss = abs(gap - lam / 2)
        elif jump < -1e-8:
            miss = abs(gap + lam / 2)
        else:
            miss = abs(gap) - lam / 2
        if miss > 1e-8:
            return False
    return abs(gaps[-1]) <= 1e-8


# %% ex-certify right: each pull against the nearest allowed one, with exact zeros
def is_optimal(series, trend, lam):
    left = np.asarray(series) - np.asarray(trend)
    pulls, signs = left.sum() - np.cumsum(left)[:-1], np.sign(np.diff(trend))
    allowed = np.where(signs != 0, signs * lam / 2, np.clip(pulls, -lam / 2, lam / 2))
    return np.allclose(np.r_[left.sum(), pulls - allowed], 0, atol=1e-8)


# %% ex-certify wrong: nothing asked of the knots
def is_optimal(series, trend, lam):
    pulls = np.cumsum((np.asarray(series) - np.asarray(trend))[::-1])[::-1]
    return abs(pulls[0]) <= 1e-8 and np.all(np.abs(pulls[1:]) <= lam / 2 + 1e-8)


# %% ex-certify wrong: nothing asked of the free column
def is_optimal(series, trend, lam):
    pulls = np.cumsum((np.asarray(series) - np.asarray(trend))[::-1])[::-1][1:]
    signs = np.sign(np.diff(trend))
    allowed = np.where(signs != 0, signs * lam / 2, np.clip(pulls, -lam / 2, lam / 2))
    return np.allclose(pulls - allowed, 0, atol=1e-8)


# %% ex-certify wrong: no limit between the knots
def is_optimal(series, trend, lam):
    pulls = np.cumsum((np.asarray(series) - np.asarray(trend))[::-1])[::-1]
    signs = np.sign(np.diff(trend))
    return np.allclose(np.r_[pulls[0], (pulls[1:] - signs * lam / 2)[signs != 0]], 0, atol=1e-8)


# %% ex-certify wrong: the signs at the knots ignored
def is_optimal(series, trend, lam):
    pulls = np.abs(np.cumsum((np.asarray(series) - np.asarray(trend))[::-1])[::-1])
    allowed = np.where(np.diff(trend) != 0, lam / 2, np.minimum(pulls[1:], lam / 2))
    return np.allclose(pulls - np.r_[0, allowed], 0, atol=1e-8)


# %% ex-certify wrong: the limit between the knots tested on one side only
def is_optimal(series, trend, lam):
    pulls = np.cumsum((np.asarray(series) - np.asarray(trend))[::-1])[::-1]
    signs = np.sign(np.diff(trend))
    allowed = np.where(signs != 0, signs * lam / 2, np.minimum(pulls[1:], lam / 2))
    return np.allclose(pulls - np.r_[0, allowed], 0, atol=1e-8)


# %% ex-certify wrong: lam not halved
def is_optimal(series, trend, lam):
    pulls = np.cumsum((np.asarray(series) - np.asarray(trend))[::-1])[::-1]
    signs = np.sign(np.diff(trend))
    allowed = np.where(signs != 0, signs * lam, np.clip(pulls[1:], -lam, lam))
    return np.allclose(pulls - np.r_[0, allowed], 0, atol=1e-8)


# %% ex-certify wrong: summed from the start, which reverses the signs
def is_optimal(series, trend, lam):
    pulls = np.cumsum(np.asarray(series) - np.asarray(trend))
    signs = np.sign(np.diff(trend))
    allowed = np.where(signs != 0, signs * lam / 2, np.clip(pulls[:-1], -lam / 2, lam / 2))
    return np.allclose(pulls - np.r_[allowed, 0], 0, atol=1e-8)
