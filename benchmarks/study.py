"""The simulation study behind docs/accuracy.md. Prints its tables as Markdown."""

import argparse
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import pandas as pd
from tqdm import tqdm

from benchmarks import changepoints, trends
from benchmarks.tables import print_table


def in_parallel(job: Callable[[Any], Any], cases: Sequence[Any]) -> list[Any]:
    with ProcessPoolExecutor() as pool:
        return list(tqdm(pool.map(job, cases), total=len(cases), disable=None))


def study_trends(draws: int, tuning: bool) -> None:
    results = pd.DataFrame(in_parallel(partial(trends.measure, draws=draws), trends.cells(tuning)))
    print_table("Trends: the mean over cells, and the worst cell", trends.summary(results))
    print_table("Regret", trends.by_truth(results, "regret", "{:.2f}"))
    print_table("Pointwise coverage", trends.by_truth(results, "band", "{:.0%}"))


def study_changepoints(draws: int, tuning: bool) -> None:
    alarms = in_parallel(
        partial(changepoints.false_alarms, draws=2 * draws), changepoints.cells(tuning)
    )
    print_table("False alarms", changepoints.alarm_table(pd.DataFrame(alarms)))
    if tuning:
        return
    cases = [(name, n) for name in changepoints.CHANGES for n in (30, 60, 100, 200, 1000, 5000)]
    found = in_parallel(partial(changepoints.power, draws=4 * draws), cases)
    print_table("Real changes", pd.DataFrame(found))
    counts = in_parallel(changepoints.jumps_in_blocks, range(10 * draws))
    print(
        f"\nThe lab's signal gives exactly 11 jumps for {counts.count(11)} of {len(counts)} seeds."
    )


PARTS = {"trends": study_trends, "changepoints": study_changepoints}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--draws", type=int, default=50)
    parser.add_argument("--tuning", action="store_true", help="use the truths kept for tuning")
    options = parser.parse_args()
    for part in [options.only] if options.only else PARTS:
        PARTS[part](options.draws, options.tuning)
