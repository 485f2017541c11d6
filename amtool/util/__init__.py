"""Plumbing that knows nothing of graphs: files, folders, limits, workers, progress and timing."""
