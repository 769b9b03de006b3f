"""A series, with the seasons and covariates that may explain part of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from trendbook.inputs.arrays import Floats
from trendbook.inputs.checks import as_numbers
from trendbook.inputs.durations import cycles_asked_for
from trendbook.inputs.series import Rows, check_match

MOST_COVARIATES = 100
MOST_COVARIATE_VALUES = 20_000_000


@dataclass
class Problem:
    rows: Rows
    cycles: dict[float, str]  # each period in steps, with its name if it is the calendar's
    covariates: dict[Any, Floats]  # a value for each row, by the covariate's name or number

    @property
    def at_points(self) -> dict[Any, Floats]:
        """The covariates, with a value for each point."""
        return {name: self.rows.at_points(values) for name, values in self.covariates.items()}


def check_problem(rows: Rows, season: Any, covariates: Any) -> Problem:
    return Problem(rows, cycles_asked_for(season, rows), _check_covariates(covariates, rows))


def _check_covariates(covariates: Any, rows: Rows) -> dict[Any, Floats]:
    if covariates is None:
        return {}
    if isinstance(covariates, dict | pd.DataFrame):
        named = list(covariates.items())
    elif np.ndim(covariates) == 2:
        named = list(enumerate(np.asanyarray(covariates).T))
    else:
        name = getattr(covariates, "name", None)
        named = [(0 if name is None else name, covariates)]

    checked = {}
    for name, column in named:
        label = f"The covariate {name!r}"
        checked[name] = as_numbers(check_match(column, label, len(rows.values), rows.index), label)
        if (missing := np.isnan(checked[name]) & (rows.weights > 0)).any():
            raise ValueError(
                f"{label} is missing at position {missing.argmax()}, where y is not. Fill it in, "
                "or set y to NaN there."
            )
        if len(named) > MOST_COVARIATES or len(named) * len(rows.values) > MOST_COVARIATE_VALUES:
            raise ValueError(
                f"There may be at most {MOST_COVARIATES} covariates, with "
                f"{MOST_COVARIATE_VALUES:,} values in all."
            )
    if len(checked) < len(named):
        raise ValueError("Two covariates have the same name. Rename one.")
    return checked
