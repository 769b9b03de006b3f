"""Noise that is louder in some stretches than in others."""

import math
from typing import Any

import numpy as np

from trendbook.inputs.arrays import Floats
from trendbook.inputs.points import Points
from trendbook.model import rules
from trendbook.model.candidates import CANDIDATE, most_wiggles, set_roughness
from trendbook.model.kalman import FREE
from trendbook.model.likelihood import log_likelihoods
from trendbook.model.record import Record, make_record
from trendbook.model.regression import regress, whiten
from trendbook.model.smoothing import find_gains
from trendbook.solvers.solutions import Smooth

COURSES = 16  # that are tried, from a constant to the most wiggly


def judge_loudness(record: Record, candidate: Any, most: float = math.inf) -> Floats | None:
    """The noise's relative variance around each point, or None if one variance does as well.

    ``most`` limits the wiggles in its course.
    """
    gains = find_gains(record.track, candidate)
    whitened = whiten(gains, record.columns.T)
    squares = (whitened[-1] - regress(whitened)[0] @ whitened[:-1]) ** 2
    # The first value, and the first after a break, could have been anything: it is no surprise.
    counted = (gains.precisions > FREE**-0.5).astype(float)
    del gains, whitened
    if counted.sum() < rules.FEWEST_POINTS or not (counted * squares).any():
        return None

    # The cube root of a squared normal is close to normal (Wilson and Hilferty, 1931), so the model
    # can judge its trend: here one with independent noise, on the step basis.
    roots = make_record(Points(np.cbrt(squares), counted, record.points.uneven_t), order=1)
    trends = np.zeros(COURSES, CANDIDATE)
    trends["memory"] = trends["white"] = 1
    most = min(most, most_wiggles(roots.n))
    trends["wiggles"][1:] = np.geomspace(rules.FEWEST_WIGGLES, most, COURSES - 1)
    set_roughness(trends, roots.n, 1)
    scores = log_likelihoods(roots.track, roots.columns, trends)
    if 2 * (scores.max() - scores[0]) <= math.log(roots.n):  # BIC, for one more parameter
        return None

    weight = np.median(roots.points.observed.weights)
    lam = weight * roots.unit / trends["roughness"][scores.argmax()]
    variances = Smooth(Points(squares, counted, record.points.uneven_t), lam, "step").trend
    return np.maximum(variances / np.average(squares, weights=counted), rules.QUIETEST**2)
