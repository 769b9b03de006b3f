"""From a posterior's means and standard deviations to intervals and bands."""

import math
import numbers
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.model.posterior import Posterior


def check_level(level: float, simultaneous: bool = False) -> None:
    if not isinstance(level, numbers.Real) or not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level!r}.")
    if not isinstance(simultaneous, bool | np.bool_):
        raise TypeError(f"simultaneous must be True or False, not {simultaneous!r}.")


def interval(estimate: Any, centre: Any, reach: Any) -> dict[str, Any]:
    """The fit is not quite the posterior's mean, so the interval is stretched to hold it."""
    lower, upper = np.minimum(centre - reach, estimate), np.maximum(centre + reach, estimate)
    return {"estimate": estimate, "lower": lower, "upper": upper}


def level_band(posterior: Posterior, level: float, simultaneous: bool) -> tuple[Floats, Floats]:
    """The centre and the half-width at each of the series' points."""
    record, (sd, *slope_sd) = posterior.record, posterior.sds(1 + simultaneous)
    turns = _turns(sd, slope_sd[0] * record.points.spacing) if simultaneous else 0
    reach = sd * critical_value(level, posterior.noise_df, turns)
    return record.at_source(posterior.mean, record.track.order == 2), record.at_source(reach)


def slope_band(posterior: Posterior, level: float, simultaneous: bool) -> tuple[Floats, Floats]:
    """The same for the slope. At a point, that blends the slopes on its two sides."""
    record, (_, sd, *bend_sd) = posterior.record, posterior.sds(2 + simultaneous)
    turns = _turns(sd, bend_sd[0]) if simultaneous else 0
    reach = sd * critical_value(level, posterior.noise_df, turns)
    t = record.points.t
    reach = np.interp(t, (t[:-1] + t[1:]) / 2, reach)
    return record.at_source(np.gradient(posterior.mean, t)), record.at_source(reach)


def _turns(sd: Floats, step_sd: Floats) -> float:
    """How far the error's direction turns, in radians, from one end of the series to the other."""
    chords = np.maximum(step_sd**2 - np.diff(sd) ** 2, 0) / np.maximum(sd[:-1] * sd[1:], 1e-300)
    return float(np.sqrt(np.minimum(chords, 4)).sum())


def critical_value(level: float, noise_df: float, turns: float = 0) -> float:
    """The c at which starting outside +-c, or crossing it later, has chance ``1 - level``.

    The crossings are counted by the tube formula (Sun and Loader, 1994).
    """
    from scipy.optimize import brentq  # slow to import, and only bands need them
    from scipy.special import stdtr

    def excess(c: float) -> float:
        crossings = turns / math.pi * (1 + c * c / noise_df) ** (-noise_df / 2)
        return 2 * stdtr(noise_df, -c) + crossings - (1 - level)

    return float(brentq(excess, 0, 1e30, maxiter=500))
