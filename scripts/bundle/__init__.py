"""Builds the model that comes with amtool."""
