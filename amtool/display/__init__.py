"""Results laid out for people to read."""

from amtool.display.scores import show_scores

__all__ = ["show_scores"]
