"""The lecture's two California tables by its own method, beside ours and beside the whole book."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import cvxpy as cp
import numpy as np

import trendbook as tb
from benchmarks.tables import duration, timed
from trendbook.inputs.arrays import Floats

GRIDS = {"ridge": np.logspace(4, 10, 7), "lasso": np.logspace(1, 5, 5)}
ROOT = Path(__file__).parent.parent


def dense_table(y: Floats, penalty: str) -> list[float]:
    """Five contiguous folds, each a dense problem for Clarabel at its default settings."""
    design, size = tb.relu_basis(len(y)), cp.sum_squares if penalty == "ridge" else cp.norm1
    errors = []
    for lam in GRIDS[penalty]:
        squares = 0.0
        for test in np.array_split(np.arange(len(y)), 5):
            beta = cp.Variable(len(y))
            misses = np.delete(design, test, axis=0) @ beta - np.delete(y, test)
            cp.Problem(cp.Minimize(cp.sum_squares(misses) + lam * size(beta[2:]))).solve(
                cp.CLARABEL
            )
            squares += np.sum((y[test] - design[test] @ np.asarray(beta.value)) ** 2)
        errors.append(squares / len(y))
    return errors


def compare() -> Iterator[dict[str, str]]:
    y = tb.anomalies(tb.datasets.temperature("CA")) * 5 / 9
    dense, expected = timed(lambda: [dense_table(y.to_numpy(), penalty) for penalty in GRIDS])
    ours, tables = timed(
        lambda: [tb.cross_validate(y, g, penalty=p, folds="contiguous") for p, g in GRIDS.items()]
    )
    for table, errors in zip(tables, expected, strict=True):
        np.testing.assert_allclose(table.errors["error"], errors, rtol=1e-3)
    jobs = {"The two tables, by cvxpy": dense, "The two tables, by cross_validate": ours}

    book_python = ROOT / ".venv" / "bin" / "python"
    if book_python.exists():
        with tempfile.TemporaryDirectory() as empty:
            start, cold = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": empty}
            command = [str(book_python), "-m", "tools", "book"]
            subprocess.run(command, cwd=ROOT, env=cold, check=True, capture_output=True)
            jobs["The whole book, from clean, compiling included"] = time.perf_counter() - start
    for job, seconds in jobs.items():
        yield {"Job": job, "Time": duration(seconds), "Ratio": f"{dense / seconds:,.1f}"}
