"""What is particular to each graphbank: its rule table, its tokens, its rewrites."""

from amtool.errors import AmtoolError
from amtool.graphbanks.amr import AMR
from amtool.graphbanks.bank import Graphbank
from amtool.graphbanks.eds import EDS
from amtool.graphbanks.sdp import DM, PAS, PSD, SDP
from amtool.graphbanks.treebank import TUT, UD

GRAPHBANKS = {bank.name: bank for bank in (DM, PAS, PSD, SDP, EDS, AMR, UD, TUT)}

__all__ = ["GRAPHBANKS", "Graphbank", "get_graphbank"]


def get_graphbank(name: str, *, has_rules: bool = False) -> Graphbank:
    """The graphbank of a corpus: the part of its name before the first hyphen.

    An unknown name that comes with a rule table is a new bilexical graphbank.
    """
    bank = GRAPHBANKS.get(name.partition("-")[0].lower(), SDP if has_rules else None)
    if bank is None:
        remedy = f"use one of {', '.join(GRAPHBANKS)}, or bring a new one with --rules"
        raise AmtoolError(f"there is no graphbank called {name!r}", remedy=remedy)
    return bank
