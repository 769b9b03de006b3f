"""Named lengths of time, counted in a series' steps."""

import math
import numbers
from typing import Any

import pandas as pd

from trendbook.inputs.checks import check_choice
from trendbook.inputs.series import Rows

DAY = 24 * 3600
YEAR = 365.2425 * DAY
SECONDS = {
    **{"second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY},
    **{"month": YEAR / 12, "quarter": YEAR / 4, "year": YEAR},
    **{"decade": 10 * YEAR, "century": 100 * YEAR},
}
PERIOD_SECONDS = {"Y": YEAR, "Q": YEAR / 4, "M": YEAR / 12, "B": DAY * 7 / 5}


def seconds_a_step(rows: Rows) -> float | None:
    """None if the times are plain numbers, unless they are named as years."""
    times = rows.times
    if times.dtype.kind in "fiu":
        return YEAR * rows.clock.step if str(times.name).lower() in ("year", "years") else None
    if isinstance(times, pd.PeriodIndex):
        single = times[:1].asfreq(times.freq.base)[0]
        length = ((single + 1).start_time - single.start_time).total_seconds()
        return rows.clock.step * PERIOD_SECONDS.get(single.freqstr.split("-")[0], length)
    return rows.clock.step * (SECONDS["month"] if rows.clock.month_days else 1)


def steps_in(per: Any, rows: Rows) -> tuple[float, str]:
    """The steps in the unit of a rate, and what to call that unit."""
    seconds, numbered = seconds_a_step(rows), rows.times.dtype.kind in "fiu"
    if per is None:
        per = 1 if seconds is None else "year"
    if isinstance(per, str):
        check_choice(per, "per", SECONDS)
        if seconds is None:
            raise ValueError(
                f"per={per!r} needs dates, but the times are plain numbers. Give per as a number "
                "of their units: per=10 is a decade, if they are years."
            )
        return SECONDS[per] / seconds, per
    if isinstance(per, bool) or not isinstance(per, numbers.Real) or not 0 < float(per) < math.inf:
        raise ValueError(f"per must be a name such as 'decade' or a positive number, not {per!r}.")
    if not numbered:
        raise ValueError(f"The times are not numbers, so per must be a name, not {per!r}: 'year'.")
    return float(per) / rows.clock.step, "unit of time" if per == 1 else f"{per:g} units of time"


def cycles_asked_for(season: Any, rows: Rows) -> dict[float, str]:
    """The period in steps of each cycle to look for, and its name in the calendar if it has one."""
    if season is False:
        return {}
    span = rows.points.t[-1] - rows.points.t[0] + 1
    if season is True:
        seconds = seconds_a_step(rows) or math.inf
        periods = {SECONDS[name] / seconds: name for name in ("day", "week", "year")}
        # A cycle shows only if it repeats, and if it has two values or more.
        return {period: name for period, name in periods.items() if 2 <= period <= span / 2}
    given = list(season) if pd.api.types.is_list_like(season) else [season]
    for period in given:
        if not isinstance(period, numbers.Real) or not 2 <= float(period) < math.inf:
            raise ValueError(
                "season must be a period of 2 steps or more, such as 12 for monthly values, or "
                f"several, or True or False. It cannot be {period!r:.60}."
            )
        if float(period) > span / 2:
            raise ValueError(
                f"A season of {period:g} steps cannot be told from the trend until it has been "
                f"seen twice, and y spans only {span:g} steps."
            )
    return dict.fromkeys(sorted(map(float, given)), "")
