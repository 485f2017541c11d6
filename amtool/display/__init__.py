"""Results laid out for people to read: scores, diagnoses, and pictures of sentences.

Content is kept apart from layout. `findings` turns a diagnosis into the plain values of `tables`,
which `diagnosis` lays out for the terminal and `html` as a page. `pictures` turns a sentence into
the plain values of `figures`, which `terminal_pictures`, `dot` and `svg` each draw.
"""

from amtool.display.scores import show_scores

__all__ = ["show_scores"]
