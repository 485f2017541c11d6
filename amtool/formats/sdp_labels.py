"""An SDP file does not name its graphbank, but its edge labels tell."""

import re
from collections.abc import Sequence

ENOUGH_EDGES = 200
GENERIC = "sdp"
# The share of edges that must fit. It leaves room for rare labels that the patterns lack.
_MOST = 0.9
_LABELS = {
    "dm": r"""ARG[1-4]? | BV | _.+_c | comp(_\w+)? | compound | poss | conj | mwe | appos | neg
        | loc | temp | times | plus | part | of | than | subord | measure | manner | discourse
        | par[ae]nthetical""",
    "pas": r"[a-z]+_(ARG\d|MOD)",
    "psd": r"""[A-Z]+\d?(-arg|\.member) | ACMP | ACT | ADDR | AIM | APP | ATT | AUTH | BEN | CAUS
        | CM | CNCS | COMPL | COND | CONTRD | CPHR | CPR | CRIT | DESCR | DIFF | DIR[123] | DPHR
        | EFF | EXT | FPHR | HER | ID | INTF | INTT | LOC | MANN | MAT | MEANS | MOD | NE | ORIG
        | PAR | PARTL | PAT | PREC | REG | RESL | RESTR | RHEM | RSTR | SUBS | TFHL | TFRWH | THL
        | THO | TOWH | TPAR | TSIN | TTILL | TWHEN | VOCAT""",
}


def graphbank_of_labels(labels: Sequence[str], named: str | None) -> str:
    """The bank that the labels fit, or else the one that the file's name gives, or else "sdp"."""
    for bank, pattern in _LABELS.items():
        fitting = sum(bool(re.fullmatch(pattern, label, re.VERBOSE)) for label in labels)
        if labels and fitting >= _MOST * len(labels):
            return bank
    return named if named and named in _LABELS else GENERIC
