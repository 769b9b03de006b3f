"""The decorator that turns a plain Python loop into machine code."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

# For indices that are unsigned, as those of `span` are.
ZERO: Any = np.uint64(0)
ONE: Any = np.uint64(1)


def compiled(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile on first use. With ``NUMBA_DISABLE_JIT=1`` the same source runs as Python."""
    # "contract" lets the processor multiply and add in one step, which rounds less, not more.
    options |= {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:
        # Neither the install nor the home folder can be written to: compile in each process.
        return numba.njit(**options)(function)


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile into the body of each caller, so that a loop around it has no calls to make."""
    return compiled(function, forceinline=True)


@compiled
def span(start: int, stop: int) -> range:
    """``range`` over unsigned indices, which spares each look-up the test for a negative one."""
    return range(np.uint64(start), np.uint64(stop))
