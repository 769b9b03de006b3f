"""How near the default trend comes to a known truth, and how often its intervals hold it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import trendbook as tb
from benchmarks.signals import NOISES, REPORTED, TUNING, draw_noise, seeded
from trendbook.inputs.arrays import Floats
from trendbook.inputs.points import Points
from trendbook.solvers.path import coarse_grid, solve_path

SIZES = (30, 60, 150, 400, 1000, 5000)
RIDGE = {"basis": "relu", "penalty": "ridge"}
KINKS = {"basis": "relu", "penalty": "lasso"}
STEPS = {"basis": "step", "penalty": "lasso"}
MATCHED = {"smooth": RIDGE, "slowly rising": RIDGE, "kinked": KINKS, "blocky": STEPS}
SMOOTH = ("smooth", "slowly rising", "flat")


class Cell(NamedTuple):
    kind: str
    name: str
    n: int
    noise: str


def cells(tuning: bool, sizes: tuple[int, ...] = SIZES) -> list[Cell]:
    truths = TUNING if tuning else REPORTED
    return [Cell(*truth, n, noise) for n in sizes for truth in truths for noise in NOISES]


def least_error(y: Floats, truth: Floats, model: dict[str, str]) -> float:
    """The least mean squared error that any lam gives, on a grid that zooms in twice."""
    points = Points(y, np.ones(len(y)))
    lams = coarse_grid(points, **model)
    for _ in range(3):
        fits = solve_path(points, lams.tolist(), **model)
        errors = {fit.lam: float(np.mean((fit.trend - truth) ** 2)) for fit in fits}
        best = int(np.argmin([errors[lam] for lam in lams]))
        lams = np.geomspace(lams[max(best - 1, 0)], lams[min(best + 1, len(lams) - 1)], 9)
    return min(errors.values())


def holds(interval: Any, truth: Any) -> Any:
    return np.asarray((interval["lower"] <= truth) & (truth <= interval["upper"]))


def measure(cell: Cell, draws: int) -> dict[str, Any]:
    """The mean of each score over the draws."""
    truth = (REPORTED | TUNING)[cell.kind, cell.name](np.linspace(0, 1, cell.n))
    rng, scores = seeded(cell), defaultdict(list)
    for draw in range(draws):
        y = truth + draw_noise(cell.noise, cell.n, rng)
        model = MATCHED.get(cell.kind, RIDGE)
        fit = tb.fit_trend(y, basis=model["basis"], penalty=model["penalty"])
        if cell.kind in MATCHED:
            scores["error"].append(np.mean((fit.trend - truth) ** 2))
            scores["least"].append(least_error(y, truth, model))
        if cell.kind in SMOOTH:
            for name, score in _coverages(fit, y, truth, seeded((cell, draw)), draw):
                scores[name].append(score)
    row = cell._asdict() | {name: np.mean(values) for name, values in scores.items()}
    if cell.kind in MATCHED:
        row["regret"] = row["error"] / row["least"]
        misses = np.array(scores["error"]) - row["regret"] * np.array(scores["least"])
        row["regret SE"] = misses.std(ddof=1) / row["least"] / np.sqrt(draws)
    return row


def _coverages(
    fit: tb.TrendFit, y: Floats, truth: Floats, rng: np.random.Generator, draw: int
) -> Iterator[tuple[str, float]]:
    band = fit.band()
    yield "band", holds(band, truth).mean()
    yield "width", (band["upper"] - band["lower"]).mean()
    yield "simultaneous", holds(fit.band(simultaneous=True), truth).all()
    yield "slope", holds(fit.slope(), np.gradient(truth)).mean()
    start, end = np.sort(rng.choice(len(y), 2, replace=False))
    yield "change", holds(fit.change(start, end), truth[end] - truth[start])
    # Each of the rest needs a fit of its own, so they take turns.
    if draw % 2:
        yield "step band", holds(tb.fit_trend(y, basis="step").band(), truth).mean()
    else:
        swings, law = draw_noise("AR 0.7", len(y), rng), np.arange(len(y)) >= 0.6 * len(y)
        covariates = np.column_stack([swings, law])
        effects = tb.fit_trend(y + covariates @ [0.5, 2], covariates=covariates).effects
        yield from zip(("swinging effect", "law's effect"), holds(effects, [0.5, 2]), strict=True)


def summary(results: pd.DataFrame) -> pd.DataFrame:
    """One row for each n."""

    def percent(values: pd.Series) -> str:
        return f"{100 * values.mean():.1f}"

    def with_worst(values: pd.Series) -> str:
        return f"{percent(values)} ({100 * values.min():.0f})"

    def regret(values: pd.Series) -> str:
        return f"{np.exp(np.log(values).mean()):.2f} ({values.max():.2f})"

    columns = {"regret": regret, "band": with_worst, "step band": with_worst}
    rest = ("simultaneous", "slope", "change", "swinging effect", "law's effect")
    columns |= dict.fromkeys(rest, percent) | {"width": lambda values: f"{values.mean():.3f}"}
    return results.groupby("n").agg(columns).rename(columns=str.capitalize).reset_index()


def by_truth(results: pd.DataFrame, score: str, style: str) -> pd.DataFrame:
    """The mean over the noises, and the worst of them."""
    worst = "max" if score == "regret" else "min"
    groups = results.dropna(subset=score).groupby(["kind", "name", "n"], sort=False)[score]
    text = groups.mean().map(style.format) + " (" + groups.agg(worst).map(style.format) + ")"
    table = text.unstack(sort=False).rename(columns="n = {:,}".format)
    return table.set_axis(table.index.map(": ".join)).reset_index(names="Truth")
