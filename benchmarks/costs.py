"""Time and memory against n, and the cost of starting, each in a fresh process."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import trendbook as tb
from benchmarks.tables import duration

CALLS = {
    "ReLU ridge, with df": "tb.fit_trend(y, 1e5).df",
    "Step ridge, with df": "tb.fit_trend(y, 1e5, basis='step').df",
    "ReLU LASSO, few knots": "tb.fit_trend(y, 1e-3 * tb.lam_max(y), penalty='lasso')",
    "ReLU LASSO, nearly all knots": "tb.fit_trend(y, 0.01, penalty='lasso')",
    "ReLU LASSO, sawtooth": "y[::2], y[1::2] = 0, 1; tb.fit_trend(y, 0.2, penalty='lasso')",
    "Step LASSO": "tb.fit_trend(y, 1e3, basis='step', penalty='lasso')",
    "Default lam, and band": "tb.fit_trend(y).band()",
    "Default lam, step LASSO": "tb.fit_trend(y, basis='step', penalty='lasso')",
    "Default lam, ReLU LASSO": "tb.fit_trend(y, penalty='lasso')",
    "Change-points": "tb.find_changepoints(y)",
}
SCALING = """
import re, time, trendbook as tb
y = tb.datasets.blocks(2000)["y"].to_numpy(copy=True); {call}
y = tb.datasets.blocks({n})["y"].to_numpy(copy=True)
start = time.perf_counter(); {call}
taken, status = time.perf_counter() - start, open("/proc/self/status").read()
print([taken, int(re.search(r"VmHWM:\\s*(\\d+)", status)[1]) / 1024])
"""
STARTING = """
import time; marks = [time.perf_counter()]
import trendbook as tb; marks.append(time.perf_counter())
for model in [dict(), dict(penalty="lasso"), dict(penalty="lasso", basis="step")]:
    tb.fit_trend([t * t % 7 for t in range(999)], 100, **model); marks.append(time.perf_counter())
tb.fit_trend([t * t % 7 for t in range(999)]).band(); marks.append(time.perf_counter())
print([b - a for a, b in zip(marks, marks[1:])])
"""


def _run(script: str, **environment: str) -> Any:
    command, env = [sys.executable, "-c", script], os.environ | environment
    return json.loads(subprocess.run(command, env=env, check=True, capture_output=True).stdout)


def scaling() -> Iterator[dict[str, str]]:
    for name, call in CALLS.items():
        row = {"Call": name}
        for n in (100_000, 1_000_000, 10_000_000):
            seconds, mebibytes = _run(SCALING.format(call=call, n=n))
            row[f"n = {n:,}"] = duration(seconds)
        yield row | {"Peak memory": f"{mebibytes:,.0f} MiB"}


def cold_start() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        # A file where each cache folder should be stops any user from writing, root included.
        copy, blocked = Path(folder) / "trendbook", Path(folder) / "blocked"
        shutil.copytree(
            Path(tb.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__")
        )
        for path in (*(part / "__pycache__" for part in copy.glob("*/")), blocked):
            path.touch()
        read_only = {"PYTHONPATH": folder, "XDG_CACHE_HOME": f"{folder}/home"}
        for name, environment in {
            "Empty cache": {"NUMBA_CACHE_DIR": f"{folder}/cache"},
            "Warm cache": {"NUMBA_CACHE_DIR": f"{folder}/cache"},
            "Read-only install, first run": read_only,
            "Read-only install, later runs": read_only,
            "Read-only install and home": read_only | {"XDG_CACHE_HOME": str(blocked)},
        }.items():
            steps = [
                "Import",
                "First ridge fit",
                "Then ReLU LASSO",
                "Then step LASSO",
                "Then the default",
            ]
            times = map(duration, _run(STARTING, **environment))
            yield {"State": name, **dict(zip(steps, times, strict=True))}
