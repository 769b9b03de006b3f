"""The caller's series, checked once and turned into plain arrays."""
