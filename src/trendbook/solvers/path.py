"""The four models: how each is solved, for one lam or along a grid."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from trendbook.inputs.arrays import ROUNDING, Floats, Integers
from trendbook.inputs.checks import check_choice
from trendbook.inputs.points import Points
from trendbook.solvers.relu_lasso import relu_lasso
from trendbook.solvers.solutions import Kinks, Smooth, Solution, Steps, relative_lam
from trendbook.solvers.step_lasso import scratch_for
from trendbook.solvers.step_values import step_errors

# How many leading columns of each basis go unpenalised.
FREE_COLUMNS = {"relu": 2, "step": 1}

Progress = Callable[[int], object]  # is told how many more fits are done


def check_model(basis: str, penalty: str) -> int:
    """Check both options, and return the number of unpenalised columns."""
    check_choice(basis, "basis", FREE_COLUMNS)
    check_choice(penalty, "penalty", ("ridge", "lasso"))
    return FREE_COLUMNS[basis]


def describe_model(basis: str, penalty: str) -> str:
    return f"{penalty.replace('lasso', 'LASSO')} on the {basis.replace('relu', 'ReLU')} basis"


def solve(points: Points, lam: float, basis: str, penalty: str) -> Solution:
    if penalty == "ridge":
        return Smooth(points, lam, basis)
    return Steps(points, lam) if basis == "step" else next(_kinks_path(points, [lam]))


def solve_path(points: Points, lams: list[float], basis: str, penalty: str) -> Iterator[Solution]:
    """A solution for each lam, from the largest to the smallest."""
    lams = sorted(lams, reverse=True)
    if (basis, penalty) == ("relu", "lasso"):
        return _kinks_path(points, lams)
    return (solve(points, lam, basis, penalty) for lam in lams)


def errors_along(
    points: Points, lams: Floats, basis: str, penalty: str, tested: Integers, weights: Floats,
    done: Progress,
) -> Floats:  # fmt: skip
    """At each of some ascending lams, the weighted sum of squared misses at the tested points."""
    y, t = points.y[tested], points.t[tested]
    if (basis, penalty) == ("step", "lasso"):
        return _step_scores(points, lams, (t, y, weights), done)[0]
    squares = {}
    for solution in solve_path(points, lams.tolist(), basis, penalty):
        misses = y - (solution.trend[tested] if penalty == "ridge" else solution.at(t))
        squares[solution.lam] = misses @ (weights * misses)
        done(1)
    return np.array([squares[lam] for lam in lams])


def df_along(points: Points, lams: Floats, basis: str, penalty: str, done: Progress) -> Floats:
    """And the degrees of freedom."""
    if (basis, penalty) == ("step", "lasso"):
        return _step_scores(points, lams, (np.empty(0),) * 3, done)[1]
    df = {}
    for solution in solve_path(points, lams.tolist(), basis, penalty):
        df[solution.lam] = solution.df
        done(1)
    return np.array([df[lam] for lam in lams])


def _step_scores(
    points: Points, lams: Floats, tested: tuple[Floats, ...], done: Progress
) -> tuple[Floats, Floats]:
    seen = points.positions
    fitted = points.t[seen], points.y[seen], points.relative_weights[seen]
    relative = np.array([relative_lam(points, lam) for lam in lams.tolist()])
    scores = step_errors(fitted, tested, relative, scratch_for(fitted[1]))
    done(len(lams))
    return scores


def _kinks_path(points: Points, lams: list[float]) -> Iterator[Kinks]:
    observed = points.observed
    t, weights, ends = observed.t, observed.relative_weights, np.array([0, len(observed.y) - 1])
    # A straight line costs nothing, so take it out first and keep the digits for the rest.
    rest, line_slope = remove_free_part(observed, "relu")
    nodes, signs = ends, np.zeros(2, np.int8)
    for lam in lams:  # each fit's knots are the first guess for the next
        if lam == 0 and rest.any():
            yield _through_every_point(points)
            continue
        nodes, signs, values, bends = relu_lasso(
            t, rest, weights, relative_lam(points, lam), nodes, signs
        )
        kept = signs != 0
        kept[0] = kept[-1] = True
        nodes, signs, values, bends = nodes[kept], signs[kept], values[kept], bends[kept]
        slope = line_slope + (values[1] - values[0]) / (t[nodes[1]] - t[0])
        values = observed.y[nodes] + (values - rest[nodes])
        yield Kinks(points, lam, nodes, values, bends[1:-1], slope)


def _through_every_point(points: Points) -> Kinks:
    t, y = points.observed.t, points.observed.y
    slopes = np.diff(y) / np.diff(t)
    blur = ROUNDING * np.abs(y).max() / np.diff(t)
    bent = np.abs(np.diff(slopes)) > (blur[:-1] + blur[1:]) / 2
    nodes = np.flatnonzero(np.concatenate([[True], bent, [True]]))
    slopes = np.diff(y[nodes]) / np.diff(t[nodes])
    return Kinks(points, 0.0, nodes, y[nodes], np.diff(slopes), slopes[0])


def remove_free_part(observed: Points, basis: str) -> tuple[Floats, float]:
    """Residuals from the least-squares line (ReLU) or mean (step), and that line's slope."""
    share = observed.weights / observed.weights.sum()
    rest, slope = observed.y - observed.y[0], 0.0
    rest -= np.sum(share * rest)
    if basis == "relu":
        centred = observed.t - np.sum(share * observed.t)
        share *= centred
        slope = float(np.sum(share * rest) / np.sum(share * centred))
        rest -= slope * centred
        if np.abs(rest).max() <= 2 * ROUNDING * np.abs(observed.y).max():
            rest[:] = 0  # a straight line, but for the rounding of its values
    return rest, slope


def strongest_pull(points: Points, basis: str) -> float:
    """Twice the largest inner product of a penalised column with the unbent fit's residuals."""
    observed = points.observed
    rest, _ = remove_free_part(observed, basis)
    pull = np.cumsum(observed.weights * rest)[:-1]
    if basis == "relu":
        pull = np.cumsum(pull * observed.spacing)
        pull = (pull - pull[-1] * (observed.t[1:] - observed.t[0]) / np.ptp(observed.t))[:-1]
    # Rounding may differ from the solver's, and must not leave a knot of size 1e-16 behind.
    return 2 * float(np.abs(pull).max(initial=0)) * (1 + 1e-12 + ROUNDING * len(rest))


def coarse_grid(points: Points, basis: str, penalty: str) -> Floats:
    """From a lam that all but interpolates to one that leaves only the unpenalised columns."""
    observed, order = points.observed, FREE_COLUMNS[basis]
    weight, closest = float(observed.weights.mean()), min(float(observed.spacing.min()), 1)
    if penalty == "ridge":
        low = math.floor(math.log10(1e-4 * closest ** (2 * order - 1)))
        high = math.ceil(math.log10(100 * len(observed.y) * np.ptp(observed.t) ** (2 * order - 1)))
        return weight * 10.0 ** np.arange(low, high + 1)
    highest = strongest_pull(points, basis)
    if highest == 0:  # the data are their own unbent fit
        return np.zeros(1)
    roughness = float(np.abs(np.diff(observed.y, order)).mean()) * weight * closest ** (order - 1)
    decades = 3 + math.log10(highest / min(roughness or highest, highest))
    return highest * 10.0 ** (-np.arange(math.ceil(2 * min(decades, 20)), -1, -1) / 2)
