"""A checkout of the English Resource Grammar, whose gold profiles give EDS.

The Wall Street Journal's sections make the corpus `eds`. The other profiles are further training
data, in one file. Their items' numbers clash, so there an id is `PROFILE-ITEM`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from amtool.errors import AmtoolError
from amtool.graphs.graph import Sentence
from amtool.releases import profiles
from amtool.releases.release import Layout, Part, Reading, Release, entries
from amtool.util.workers import parallel_map

SECTIONS = {"train": range(20), "dev": range(20, 21), "test": range(21, 22)}
_JOURNAL = re.compile(r"wsj(\d\d)")
_SUFFIX = ".mrp.gz"


def recognise(folder: Path) -> Release | None:
    """Return the release of the profiles under `tsdb/gold`, or None if none of them is whole."""
    found = [entry for entry in entries(folder / "tsdb" / "gold") if entry.is_dir()]
    whole = [profile for profile in found if profiles.is_whole(profile)]
    if not whole:
        return None
    sections = {}
    for profile in whole:
        if match := _JOURNAL.match(profile.name):
            sections[profile] = int(match[1])
    parts, notes = [], []
    for split, wanted in SECTIONS.items():
        if chosen := [profile for profile, section in sections.items() if section in wanted]:
            parts.append(Part("eds", split, _SUFFIX, partial(_sentences, chosen, False)))
    if others := [profile for profile in whole if profile not in sections]:
        parts.append(Part("extra", "redwoods-other", _SUFFIX, partial(_sentences, others, True)))

    standard = {section for wanted in SECTIONS.values() for section in wanted}
    if not sections:
        notes.append("it has no Wall Street Journal profile (wsj00 to wsj21), so no corpus eds")
    elif missing := sorted(standard - set(sections.values())):
        notes.append(f"it lacks the WSJ sections {', '.join(f'{s:02}' for s in missing)}")
    if beyond := [profile.name for profile, section in sections.items() if section not in standard]:
        notes.append(f"left out for being in no standard split: {', '.join(beyond)}")
    if broken := [profile.name for profile in found if profile not in whole]:
        notes.append(f"left out for lacking {profiles.NEEDED}: {', '.join(broken)}")
    return Release("the English Resource Grammar", folder, parts, notes)


def _sentences(chosen: Sequence[Path], prefixed: bool, reading: Reading) -> Iterator[Sentence]:
    """Convert the profiles' items. If `prefixed`, each id starts with its profile's name."""
    items = (
        item
        for profile in chosen
        for item in profiles.items(profile, f"{profile.name}-" if prefixed else "")
    )
    seen = set()
    for found in parallel_map(profiles.convert, items, reading.jobs):
        if isinstance(found, AmtoolError):
            reading.unconverted(found)
        elif found.id in seen:
            reading.unconverted(AmtoolError(f"item {found.id} is a repeat", found.location))
        else:
            seen.add(found.id)
            yield found


LAYOUT = Layout("the English Resource Grammar", "tsdb/gold/PROFILE/result.gz", recognise)
