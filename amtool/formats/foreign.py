"""Frameworks and formats that amtool does not parse, so that it can refuse them by name."""

import re
from collections.abc import Sequence
from pathlib import Path

from amtool.errors import AmtoolError, Location
from amtool.graphs.declarations import ANY_GRAPHS, BANKS, GENERIC, declared
from amtool.graphs.graph import Sentence
from amtool.util import files

# By the name that MRP's `framework` gives them.
_FRAMEWORKS = {
    "ucca": "UCCA",
    "ptg": "PTG",
    "drg": "DRG",
    "drs": "DRS",
    "umr": "UMR",
    "mrs": "MRS",
    "dmrs": "DMRS",
    "uds": "UDS",
}
_SUFFIXES = {".umr": "UMR", ".mrs": "MRS", ".dmrs": "DMRS", ".sbn": "DRS", ".clf": "DRS"}
# How one of a file's first lines starts. None of these opens a sentence or a corpus of ours.
_OPENINGS = {
    "UMR": r"#\s*(meta-info\s*(::|$)|sentence level graph:|:: +snt\d+\b)|\(s\d+s0 / sentence"
    r"|user name: \S*$",  # as the annotation tool exports it
    "UCCA in XML": r"(<\?xml.*?>\s*)?<root\s[^>]*\b(passageID|annotationID)=",
    "MRS": r"\[\s*(<\S*>\s*)?(\".*?\"\s*)?L?TOP:\s*h[0-9]|<mrs(-list)?[\s>]",
    "DMRS": r"dmrs\s+(\S+\s+)?\{|<dmrs(-list)?[\s>]",
    "DRS": r"%%% This output was generated|b[0-9]+ REF [a-z][0-9]|[\w-]+\.[nvar]\.[0-9]{2}\s.*%",
    "CCG derivations": r"ID=\S+ PARSER=|\(<[TL] \S+ ",
    "phrase-structure trees": r"(\(\s*(ROOT|TOP)?\s*)?\(S(INV|Q|BARQ)?\s*(\([A-Z-]+ |$)|\(ROOT$",
    "XML": r"<\?xml\s",
}


def check_format(path: str | Path, opening: Sequence[str], where: Location) -> None:
    """Raise AmtoolError if a file's suffix or its first lines show a format that is not read."""
    named = _SUFFIXES.get(files.suffix(path))
    for name, pattern in _OPENINGS.items():
        if not named and any(re.match(pattern, line.lstrip()[:1000]) for line in opening):
            named = name
    if named:
        remedy = f"give text, graphs of {_ours()}, or others in PENMAN or MRP with -g {ANY_GRAPHS}"
        raise AmtoolError(f"the file holds {named}, which amtool does not read", where, remedy)


def check_framework(sentence: Sentence, requested: str | None) -> None:
    """Raise AmtoolError if a sentence says that it is of a framework that amtool has no bank for.

    An unknown name may be that of a user's own bilexical bank. It passes unless MRP's `flavor` says
    that the nodes are no words, and always if a graphbank is `requested`. A verbatim bank takes
    any framework.
    """
    name = sentence.graphbank
    if name is None or name in BANKS or declared(requested).verbatim:
        return
    if name in _FRAMEWORKS or (sentence.metadata.get("flavor") in (1, 2) and not requested):
        problem = f"this graph is {_FRAMEWORKS.get(name, name)}, which amtool does not know"
        remedy = (
            f"give -g {ANY_GRAPHS}, which takes any graphs; "
            f"if the file has graphs of {_ours()} too, -g selects those"
        )
        raise AmtoolError(problem, sentence.location, remedy)


def _ours() -> str:
    return ", ".join(name for name in BANKS if name not in (GENERIC, ANY_GRAPHS))
