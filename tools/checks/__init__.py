"""The references that nbval checks, and lint for the chapters."""
