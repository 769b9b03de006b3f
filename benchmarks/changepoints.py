"""How often find_changepoints finds what is not there, finds what is, and dates it rightly."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import trendbook as tb
from benchmarks.signals import Truth, corners, draw_noise, levels, seeded
from benchmarks.trends import SIZES, holds
from trendbook.inputs.arrays import Floats

Noisy = Callable[[Floats, np.random.Generator], Floats]

BACKGROUNDS: dict[str, Truth] = {
    "a constant": np.zeros_like,
    "a line": lambda x: 5 * x,
    "a parabola": lambda x: 12 * (x - 0.4) ** 2,
    "a slow wave": lambda x: 2 * np.sin(3 * np.pi * x),
}
TUNING_BACKGROUNDS: dict[str, Truth] = {
    "a constant": lambda x: 0 * x + 1,
    "a line": lambda x: -3 * x,
    "an S-curve": lambda x: 2 * np.tanh(5 * x - 2.5),
    "two waves": lambda x: 1.5 * np.cos(4 * np.pi * x),
}


def _adding(noise: str) -> Noisy:
    return lambda truth, rng: truth + draw_noise(noise, len(truth), rng)


def _loud_end(truth: Floats, rng: np.random.Generator) -> Floats:
    return truth + rng.normal(scale=np.where(np.arange(len(truth)) < 0.9 * len(truth), 1, 3))


PLAIN = {name: _adding(name) for name in ("independent", "AR 0.3", "AR 0.6")}
AWKWARD: dict[str, Noisy] = {
    "loud last tenth": _loud_end,
    "t(3)": lambda truth, rng: truth + rng.standard_t(3, len(truth)),
    "counts": lambda truth, rng: rng.poisson(1 + truth - truth.min()).astype(float),
}


class Change(NamedTuple):
    basis: str
    truth: Callable[[int], Floats]
    background: Callable[[int], Floats] = np.zeros


def _spread(truth: Truth) -> Callable[[int], Floats]:
    return lambda n: truth(np.arange(n) / n + 1e-9)


CHANGES = {
    "A 3-SD jump on the flat": Change("step", _spread(levels([0.4], [0, 3]))),
    "A 5-SD jump on a gentle slope": Change(
        "step", _spread(levels([0.6], [0, 5])), _spread(lambda x: 3 * x)
    ),
    "A 5-SD jump against a steep slope": Change(
        "step", _spread(levels([0.6], [0, 5])), _spread(lambda x: -2 * len(x) * x)
    ),
    "Two bends": Change("relu", _spread(corners([0, 0.3, 0.7, 1], [0, 0, 8, 5]))),
}


class Cell(NamedTuple):
    basis: str
    name: str
    noise: str
    n: int
    tuning: bool = False


def cells(tuning: bool, sizes: tuple[int, ...] = SIZES) -> list[Cell]:
    names = TUNING_BACKGROUNDS if tuning else BACKGROUNDS
    cases = [*(("step", name) for name in names), ("relu", "a line")]
    noises = PLAIN | AWKWARD
    return [Cell(*case, noise, n, tuning) for n in sizes for case in cases for noise in noises]


def false_alarms(cell: Cell, draws: int) -> dict[str, Any]:
    truths, noisy = (
        TUNING_BACKGROUNDS if cell.tuning else BACKGROUNDS,
        (PLAIN | AWKWARD)[cell.noise],
    )
    truth, rng = truths[cell.name](np.linspace(0, 1, cell.n)), seeded(cell)
    found = [tb.find_changepoints(noisy(truth, rng), basis=cell.basis) for _ in range(draws)]
    return cell._asdict() | {"alarms": np.mean([len(result.knots) > 0 for result in found])}


def alarm_table(results: pd.DataFrame) -> pd.DataFrame:
    """The mean over the backgrounds, and the worst of them."""
    groups = results.groupby(["noise", "n"], sort=False)["alarms"]
    text = groups.mean().map("{:.1%}".format) + " (" + groups.max().map("{:.0%}".format) + ")"
    return text.unstack(0, sort=False).reset_index()


def power(case: tuple[str, int], draws: int) -> dict[str, Any]:
    """In independent noise. Intervals are scored in the draws that find the right number."""
    (name, n), rng = case, seeded(case)
    basis, shape, background = CHANGES[name]
    order = 1 if basis == "step" else 2
    changes = np.diff(shape(n), order)
    dates = np.flatnonzero(np.abs(changes) > np.abs(changes).max() / 100)
    sizes, dated, sized = changes[dates], [], []
    for _ in range(draws):
        y = shape(n) + background(n) + rng.normal(size=n)
        if len(knots := tb.find_changepoints(y, basis=basis).knots) == len(dates):
            dated.append((knots["earliest"] <= dates + 1) & (dates + 1 <= knots["latest"]))
            sized.append(holds(knots, sizes))
    shares = {"Right number": len(dated) / draws}
    shares |= {"Date covered": np.mean(dated), "Size covered": np.mean(sized)} if dated else {}
    return {"Truth": name, "n": n} | {key: f"{share:.1%}" for key, share in shares.items()}


def jumps_in_blocks(seed: int) -> int:
    return len(tb.find_changepoints(tb.datasets.blocks(seed=seed)["y"]).knots)
