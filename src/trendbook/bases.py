"""The two design matrices, written out in full."""

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.inputs.checks import as_count

MOST_BASIS_ROWS = 10_000  # 800 MB


def relu_basis(n: int) -> Floats:
    """The n x n matrix with columns ``1, t-1, (t-2)+, ..., (t-(n-1))+``, for t from 1 to n.

    Its coefficients are the first level, the first slope, and then each change of slope.

    Examples
    --------
    >>> import trendbook as tb
    >>> tb.relu_basis(4)
    array([[1., 0., 0., 0.],
           [1., 1., 0., 0.],
           [1., 2., 1., 0.],
           [1., 3., 2., 1.]])
    """
    basis = step_basis(n)
    np.cumsum(basis[:, 1:], axis=0, out=basis[:, 1:])  # a ramp is the running total of a step
    return basis


def step_basis(n: int) -> Floats:
    """The n x n matrix with columns ``1, I(t>=2), ..., I(t>=n)``, for t from 1 to n.

    Its coefficients are the first level, and then each change of level.

    Examples
    --------
    >>> import trendbook as tb
    >>> tb.step_basis(3)
    array([[1., 0., 0.],
           [1., 1., 0.],
           [1., 1., 1.]])
    """
    n = as_count(n, "n", least=1)
    if n > MOST_BASIS_ROWS:
        raise ValueError(
            f"A dense basis with n = {n:,} needs {8 * n * n / 1e9:,.1f} GB of memory, and the "
            f"limit is n = {MOST_BASIS_ROWS:,}. Use fit_trend, which needs no matrix."
        )
    return np.tri(n)
