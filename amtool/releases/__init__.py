"""From corpus releases, as their publishers lay them out, to the data layout.

`find` recognises the releases in a folder, `check_targets` refuses what would overwrite a corpus,
and `write` converts them.

A new layout is one module that defines a `Layout`, and one entry in `finding.LAYOUTS`.
"""

from amtool.releases.finding import find
from amtool.releases.release import Reading, Release
from amtool.releases.writing import Written, check_targets, write

__all__ = ["Reading", "Release", "Written", "check_targets", "find", "write"]
