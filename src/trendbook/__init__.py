"""Trends and change-points in time series, by ridge and LASSO."""

from trendbook import datasets
from trendbook.baselines import anomalies
from trendbook.bases import relu_basis, step_basis
from trendbook.changepoints import Changepoints, find_changepoints
from trendbook.comparing import compare_trends
from trendbook.cross_validation import CrossValidation, cross_validate
from trendbook.fitting import fit_trend, lam_max
from trendbook.reading import read_climdiv, read_series
from trendbook.results import TrendFit
from trendbook.show.plots import plot_series, use_style
from trendbook.show.slider import LamSlider, lam_slider
from trendbook.solvers.convex import solve_lasso, solve_ridge

__all__ = [
    "fit_trend",
    "TrendFit",
    "lam_max",
    "cross_validate",
    "CrossValidation",
    "compare_trends",
    "find_changepoints",
    "Changepoints",
    "relu_basis",
    "step_basis",
    "solve_ridge",
    "solve_lasso",
    "read_series",
    "read_climdiv",
    "anomalies",
    "datasets",
    "plot_series",
    "lam_slider",
    "LamSlider",
    "use_style",
]
