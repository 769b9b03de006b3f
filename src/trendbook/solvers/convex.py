"""Ridge and the LASSO for any design matrix, by cvxpy and Clarabel."""

import operator

import numpy as np
from numpy.typing import ArrayLike

from trendbook.inputs.arrays import Floats
from trendbook.inputs.checks import as_lam, as_numbers

MOST_MATRIX_ENTRIES = 25_000_000


def solve_ridge(X: ArrayLike, y: ArrayLike, lam: float, *, penalty_start: int) -> Floats:
    """Minimise ``sum((y - X @ beta)**2) + lam * sum(beta[penalty_start:]**2)``.

    Parameters
    ----------
    X : array of shape (n, p)
        Any design matrix, of at most 25 million entries.
    y : array of shape (n,)
        The response, with no missing values.
    lam : float
        The weight of the penalty, zero or more.
    penalty_start : int
        The number of leading coefficients left unpenalised: 2 for the ReLU basis, 1 for steps.

    Returns
    -------
    numpy.ndarray
        The coefficients ``beta``.

    Examples
    --------
    >>> import trendbook as tb
    >>> tb.solve_ridge(tb.step_basis(2), [0, 3], lam=1, penalty_start=1).round(4)
    array([1., 1.])
    """
    return _solve(X, y, lam, penalty_start, power=2)


def solve_lasso(X: ArrayLike, y: ArrayLike, lam: float, *, penalty_start: int) -> Floats:
    """Minimise ``sum((y - X @ beta)**2) + lam * sum(abs(beta[penalty_start:]))``.

    The arguments are those of ``solve_ridge``. The solver stops close to the minimum, so
    coefficients that should be zero come back tiny instead; ``fit_trend`` gives exact zeros.

    Examples
    --------
    >>> import trendbook as tb
    >>> tb.solve_lasso(tb.step_basis(2), [0, 3], lam=1, penalty_start=1).round(4)
    array([0.5, 2. ])
    """
    return _solve(X, y, lam, penalty_start, power=1)


def _solve(X: ArrayLike, y: ArrayLike, lam: float, penalty_start: int, power: int) -> Floats:
    import cvxpy as cp  # slow to import, and most fits never need it

    design, response, lam = _checked(X, y, lam, penalty_start)
    # The solver's tolerances are absolute, so give it a problem of ordinary size: take out what
    # the free columns explain, and measure the rest in its own units.
    free = np.linalg.lstsq(design[:, :penalty_start], response)[0]
    response = response - design[:, :penalty_start] @ free
    unit = float(np.abs(response).max()) or 1.0
    lam *= unit ** (power - 2)
    # Likewise, measure the penalised coefficients in units that make a huge lam ordinary.
    column_units = np.ones(design.shape[1])
    column_units[penalty_start:] = max(lam, 1.0) ** (-1 / power)

    beta = cp.Variable(design.shape[1])
    cost = cp.sum_squares((design * column_units) @ beta - response / unit)
    if penalty_start < design.shape[1]:
        size = cp.sum_squares if power == 2 else cp.norm1
        cost += min(lam, 1.0) * size(beta[penalty_start:])
    problem = cp.Problem(cp.Minimize(cost))
    advice = "Rescale the columns of X, or use fit_trend for the two trend bases."
    try:
        problem.solve(solver=cp.CLARABEL, tol_gap_abs=1e-10, tol_gap_rel=1e-10)
    except cp.SolverError as error:
        raise RuntimeError(f"Clarabel failed. {advice}") from error
    if problem.status != cp.OPTIMAL:
        raise RuntimeError(f"Clarabel stopped with status {problem.status!r}. {advice}")
    coefficients = unit * column_units * np.asarray(beta.value, dtype=float)
    coefficients[:penalty_start] += free
    return coefficients


def _checked(
    X: ArrayLike, y: ArrayLike, lam: float, penalty_start: int
) -> tuple[Floats, Floats, float]:
    shape = np.shape(X)
    if len(shape) != 2 or 0 in shape:
        raise ValueError(f"X must be a matrix with a row for each value of y, not shape {shape}.")
    if shape[0] * shape[1] > MOST_MATRIX_ENTRIES:
        raise ValueError(
            f"X has more than {MOST_MATRIX_ENTRIES:,} entries. For a trend, use fit_trend, which "
            "needs no matrix."
        )
    design = np.column_stack([as_numbers(column, "X") for column in np.asanyarray(X).T])
    response = as_numbers(y, "y")
    if len(response) != len(design):
        raise ValueError(f"X has {len(design)} rows, but y has {len(response)} values.")
    for name, values in (("X", design), ("y", response)):
        if np.isnan(values).any():
            raise ValueError(f"{name} has missing values. Drop those rows, or use fit_trend.")
    if not 0 <= operator.index(penalty_start) <= shape[1]:
        raise ValueError(f"penalty_start must be from 0 to {shape[1]}, not {penalty_start}.")
    return design, response, as_lam(lam)
