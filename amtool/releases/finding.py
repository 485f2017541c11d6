"""Which releases a folder holds."""

from collections.abc import Iterator
from pathlib import Path

from amtool.errors import AmtoolError, Location
from amtool.releases import amr, erg, semeval, ud
from amtool.releases.release import Release, entries

LAYOUTS = (semeval.LAYOUT, amr.LAYOUT, erg.LAYOUT, ud.LAYOUT)
# LDC2016T10 keeps its files two folders down, and its archive adds a third.
DEPTH = 3
_HEIGHT = 4  # from data/amrs/split/training up to its release


def find(folder: Path) -> list[Release]:
    """Find the releases in a folder, or up to `DEPTH` levels below it.

    Raises AmtoolError if there are none, and says so if the folder is itself inside a release.
    """
    location = Location(str(folder))
    if not folder.exists():
        raise AmtoolError("there is no such folder", location, "check the path")
    if not folder.is_dir():
        remedy = "give the release's folder, and unpack an archive first"
        raise AmtoolError("this is a file", location, remedy)
    if releases := list(_below(folder, DEPTH, set())):
        return releases
    for parent in folder.resolve().parents[:_HEIGHT]:
        if _within(parent):
            raise AmtoolError("this is too deep, inside a release", location, f"give {parent}")
    layouts = ", ".join(f"{layout.name} ({layout.example})" for layout in LAYOUTS)
    problem = f"found no release here or up to {DEPTH} levels below; looked for {layouts}"
    raise AmtoolError(problem, location, "give the folder of an unpacked release")


def _within(folder: Path) -> list[Release]:
    found = (layout.recognise(folder) for layout in LAYOUTS)
    return [release for release in found if release]


def _below(folder: Path, depth: int, seen: set[Path]) -> Iterator[Release]:
    """`seen` keeps a link from showing a release twice."""
    real = folder.resolve()
    if real in seen:
        return
    if found := _within(folder):
        seen.add(real)
        yield from found
    elif depth:
        for entry in filter(Path.is_dir, entries(folder)):
            yield from _below(entry, depth - 1, seen)
