"""The array types, and the size of rounding."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

EPSILON = float(np.finfo(np.float64).eps)
ROUNDING = 4 * EPSILON  # a relative difference this small is rounding, not a knot
