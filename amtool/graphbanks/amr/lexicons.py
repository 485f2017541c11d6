"""The AMR team's word lists, which are optional: PropBank frames, and verbalisations of nouns.

Lines are told apart by their shape, so the files may have any names:

    abandon-01  ARG0: abandoner  ARG1: thing abandoned
    VERBALIZE hunter TO person :ARG0-of hunt-01
    ::DERIV-VERB "abandon" ::DERIV-NOUN "abandonment"
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from amtool.errors import AmtoolError, Location
from amtool.graphbanks.amr.english import is_frame, without_sense
from amtool.util.files import read_lines

_FRAME = re.compile(r"(\S+-\d\d)\s+ARG\w+:")
_VERBALISATION = re.compile(r"(?:MAYBE-)?VERBALIZE (\S+) TO (.+)")
_DERIVATION = re.compile(r'::DERIV-VERB "([^"]+)"(.*)')


@dataclass(frozen=True)
class Lexicons:
    """The word lists. Both tables are keyed by a concept without its sense.

    Attributes:
        frames: The first frame that is listed: `abandon-01` for `abandon`.
        words: The words that are derived from it: *abandonment*.
    """

    frames: Mapping[str, str] = field(default_factory=dict)
    words: Mapping[str, Sequence[str]] = field(default_factory=dict)


def read_lexicons(folder: Path) -> Lexicons:
    """Read the word lists in a folder's `*.txt` files. Raise AmtoolError if there are none."""
    frames: dict[str, str] = {}
    words: dict[str, list[str]] = {}
    for path in sorted(folder.glob("*.txt")):
        for line in read_lines(path):
            if match := _FRAME.match(line.text):
                frames.setdefault(without_sense(match[1]), match[1])
            elif match := _VERBALISATION.match(line.text):
                for frame in filter(is_frame, match[2].split()):
                    words.setdefault(without_sense(frame), []).append(match[1])
            elif match := _DERIVATION.match(line.text):
                words.setdefault(match[1], []).extend(re.findall(r'"([^"]+)"', match[2]))
    if not frames and not words:
        remedy = "give the folder that holds the PropBank frame list or the verbalisation lists"
        raise AmtoolError("found no AMR word lists in *.txt here", Location(str(folder)), remedy)
    return Lexicons(frames, {stem: sorted(set(found)) for stem, found in words.items()})
