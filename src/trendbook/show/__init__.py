"""Plots, the slider and the style. They take arrays and frames, not results."""
