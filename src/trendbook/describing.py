"""The sentences in which a result says what was taken for season and for noise."""

import textwrap

import numpy as np
import pandas as pd

from trendbook.inputs.arrays import Floats
from trendbook.inputs.problem import Problem
from trendbook.inputs.series import Rows
from trendbook.model.seasons import Beside
from trendbook.model.smooth import Model

MOST_LISTED = 12


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'s' * (round(count) != 1)}"


def wrapped(lines: list[str]) -> str:
    return "\n".join(textwrap.fill(line, 80, subsequent_indent="  ") for line in lines if line)


def describe_cycles(problem: Problem, beside: Beside) -> str:
    return " and ".join(
        f"a {problem.cycles[period] or 'cycle'} of {period:.5g} steps "
        f"({counted(count, 'harmonic')})"
        for period, count in beside.harmonics.items()
    )


def describe_season(problem: Problem, beside: Beside) -> str:
    if beside.harmonics:
        height = np.ptp(beside.season[problem.rows.points.positions])
        return f"Season: {describe_cycles(problem, beside)}, {height:.3g} from low to high."
    return "Season: none found." if problem.cycles else ""


def describe_effects(effects: pd.DataFrame) -> list[str]:
    return [
        f"Effect of {name if isinstance(name, str) else f'covariate {name}'}: {estimate:.3g} "
        f"(95%: {lower:.3g} to {upper:.3g})."
        for name, estimate, lower, upper in effects.itertuples()
    ]


def describe_noise(rows: Rows, residuals: Floats, model: Model | None = None) -> str:
    """First what anyone can measure from the residuals, and then what the model made of it."""
    by_time = np.argsort(rows.point_numbers, kind="stable")
    in_order = pd.Series(residuals[by_time][rows.weights[by_time] > 0])
    sd, largest = in_order.std(), np.abs(rows.points.y).max()
    if not sd > 1e-9 * largest:
        return "Noise: none to speak of."
    with np.errstate(invalid="ignore"):
        measured = f"the residuals have SD {sd:.3g} and lag-1 correlation {_correlation(in_order)}"
    if model is None:
        return f"Noise: {measured}."
    if model.period is not None:
        taken = f"to swing with a period of about {model.period:.3g} steps"
    elif model.memory <= model.posterior.record.unit:
        taken = "to have next to no memory"
    else:
        taken = f"to have a memory of about {counted(model.memory, 'step')}"
    if model.loudness > 1:
        taken += f", and to be {model.loudness:.2g} times as loud at its loudest as at its quietest"
    return f"Noise: {measured}. It is taken {taken}."


def _correlation(values: pd.Series) -> str:
    """With enough digits to tell it from one."""
    rho = (values / values.abs().max()).autocorr()
    digits = next((digits for digits in range(2, 9) if abs(round(rho, digits)) < 1), 2)
    return f"{rho:z.{digits}f}"


def list_times(times: pd.Series) -> str:
    listed = ", ".join(pd.Index(times[:MOST_LISTED]).astype(str))
    return f"{listed}, ..." if len(times) > MOST_LISTED else listed


def describe_changes(knots: pd.DataFrame) -> list[str]:
    shown = knots[:MOST_LISTED]
    times = (pd.Index(shown[column]).astype(str) for column in ("at", "earliest", "latest"))
    return [
        f"  {at} ({earliest} to {latest}): {size:+.3g} ({lower:.3g} to {upper:.3g})"
        for at, earliest, latest, size, lower, upper in zip(
            *times, shown["size"], shown["lower"], shown["upper"], strict=True
        )
    ] + ["  ..."] * (len(knots) > MOST_LISTED)
