"""The simulation study behind docs/accuracy.md. Prints its tables as Markdown."""

import argparse
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from tqdm import tqdm

import trendbook as tb
from benchmarks.signals import NOISES, REPORTED, TUNING, draw_noise
from benchmarks.tables import print_table
from trendbook.inputs.arrays import Floats
from trendbook.inputs.points import Points
from trendbook.solvers.path import coarse_grid, solve_path

SIZES = (200, 1000, 5000)
RIDGE = {"basis": "relu", "penalty": "ridge"}
KINKS = {"basis": "relu", "penalty": "lasso"}
STEPS = {"basis": "step", "penalty": "lasso"}
MATCHED = {"smooth": RIDGE, "slowly rising": RIDGE, "kinked": KINKS, "blocky": STEPS}

Case = tuple[tuple[str, str], dict[str, str], int, str]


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


def run_case(case: Case, draws: int) -> dict[str, Any]:
    name, model, n, noise = case
    truth = (REPORTED | TUNING)[name](np.linspace(0, 1, n))
    rng = np.random.default_rng(zlib.crc32(repr((name, n, noise)).encode()))
    errors, least, pointwise, whole = np.full((4, draws), np.nan)
    for draw in range(draws):
        y = truth + draw_noise(noise, n, rng)
        fit = tb.fit_trend(y, basis=model["basis"], penalty=model["penalty"])
        errors[draw], least[draw] = np.mean((fit.trend - truth) ** 2), least_error(y, truth, model)
        if model == RIDGE:
            bands = (fit.band(simultaneous=flag) for flag in (False, True))
            inside = [(band["lower"] <= truth) & (truth <= band["upper"]) for band in bands]
            pointwise[draw], whole[draw] = inside[0].mean(), inside[1].all()
    regret = errors.mean() / least.mean()
    se = np.std(errors - regret * least, ddof=1) / least.mean() / np.sqrt(draws)
    return {
        "Truth": ": ".join(name),
        "Model": " ".join(model.values()),
        "n": n,
        "noise": noise,
        "matched": MATCHED.get(name[0]) == model,
        "regret": f"{regret:.2f} ± {se:.2f}",
        "coverage": f"{100 * pointwise.mean():.0f} / {100 * whole.mean():.0f}",
    }


def change_point_rates(draws: int) -> pd.DataFrame:
    rng, rows = np.random.default_rng(0), []
    for n in (20, 50, 100, *SIZES):
        shocks = rng.normal(size=(draws, n + 200))
        noises = {f"AR {r}": lfilter([1], [1, -r], shocks)[:, 200:] for r in (0, 0.3, 0.6, 0.9)}
        noises["Student t, 3 df"] = rng.standard_t(3, (draws, n))
        row: dict[str, Any] = {"n": n}
        for name, series in noises.items():
            row[name] = f"{np.mean([tb.find_changepoints(y).knots.empty for y in series]):.1%}"
        rows.append(row)
    return pd.DataFrame(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--tuning", action="store_true", help="use the truths kept for tuning")
    options = parser.parse_args()
    truths = TUNING if options.tuning else REPORTED
    pairs = [(name, RIDGE) for name in truths]
    pairs += [(name, MATCHED[name[0]]) for name in truths if name[0] in ("kinked", "blocky")]
    pairs += [(name, model) for name in truths if name[0] == "flat" for model in (KINKS, STEPS)]
    cases = [(name, model, n, noise) for name, model in pairs for n in SIZES for noise in NOISES]
    with ProcessPoolExecutor() as pool:
        finished = pool.map(partial(run_case, draws=options.draws), cases)
        results = pd.DataFrame(list(tqdm(finished, total=len(cases), disable=None)))

    for title, rows, column in (
        ("Regret: the model suits the truth", results["matched"], "regret"),
        ("Regret: other cases", ~results["matched"], "regret"),
        ("Coverage in %: pointwise / simultaneous", results["Model"] == "relu ridge", "coverage"),
    ):
        keys = ["Truth", "Model", "n"] if column == "regret" else ["Truth", "n"]
        table = results[rows].pivot_table(column, keys, "noise", aggfunc="first", sort=False)
        print_table(title, table.reset_index())

    draws = 5 * options.draws
    print_table(f"Noise with no change-point found, in {draws} draws", change_point_rates(draws))
    counts = [
        len(tb.find_changepoints(tb.datasets.blocks(seed=s)["y"]).knots) for s in range(draws)
    ]
    print(f"\nThe lab's signal gives exactly 11 jumps for {counts.count(11)} of {draws} seeds.")


if __name__ == "__main__":
    main()
