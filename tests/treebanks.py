"""Small treebanks in native TUT, for the tests of cross-validation."""

from pathlib import Path

SAMPLE = Path(__file__).parent / "formats" / "samples" / "two.tut"


def write_two_treebanks(folder):
    """Write a.tut and b.tut, which have the same trees and share no sentence."""
    text = SAMPLE.read_text("utf-8")
    (folder / "a.tut").write_text(text, "utf-8")
    other = text.replace("cantare", "ballare").replace("Piove", "Nevica")
    (folder / "b.tut").write_text(other, "utf-8")
