"""Plumbing that knows nothing of graphs: files, locks, limits, signals, workers and progress."""
