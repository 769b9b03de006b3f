"""Regressors, passed through the filter beside the series (de Jong, 1991)."""

from collections.abc import Iterable

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.model.smoothing import Gains, forecast

SPANNED = 1e-6  # a column with less than this share of its size left over adds nothing new


def whiten(gains: Gains, columns: Iterable[Floats]) -> Floats:
    """Each column's surprises, in rows, scaled so that plain least squares is right for them."""
    surprises = np.array([forecast(gains, np.ascontiguousarray(column))[0] for column in columns])
    return surprises * np.sqrt(gains.precisions)


def regress(whitened: Floats) -> tuple[Floats, Floats]:
    """The coefficients for the last row on the others, and a root R of their covariance R @ R.T."""
    products = whitened @ whitened.T
    root = np.linalg.inv(np.linalg.cholesky(products[:-1, :-1])).T
    return root @ (root.T @ products[:-1, -1]), root


def adds_something(columns: Iterable[Floats]) -> list[bool]:
    """Whether each column is more than a mix of those before it."""
    basis: list[Floats] = []
    verdicts = []
    for column in columns:
        rest = column.copy()
        for direction in basis:
            rest -= (direction @ rest) * direction
        size = float(np.linalg.norm(rest))
        verdicts.append(bool(size > SPANNED * np.linalg.norm(column)))
        if verdicts[-1]:
            basis.append(rest / size)
    return verdicts
