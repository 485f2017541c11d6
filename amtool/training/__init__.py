"""Training: finding the data, choosing the settings, batching, and the Lightning loop.

`amtool.training.run.train` puts them together. Importing this package loads none of them, so
that a mistake in the settings or the paths is reported before torch has started.
"""
