"""Folds, and their scores."""
