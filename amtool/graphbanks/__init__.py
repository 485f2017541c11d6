"""What is particular to each graphbank: its rule table, its tokens, its rewrites."""

from amtool.errors import AmtoolError
from amtool.graphbanks.bank import Graphbank
from amtool.graphbanks.eds import EDS

GRAPHBANKS = {bank.name: bank for bank in (EDS,)}

__all__ = ["GRAPHBANKS", "Graphbank", "get_graphbank"]


def get_graphbank(name: str) -> Graphbank:
    """The graphbank of a corpus: the part of its name before the first hyphen."""
    try:
        return GRAPHBANKS[name.partition("-")[0].lower()]
    except KeyError:
        remedy = f"use one of: {', '.join(GRAPHBANKS)}"
        raise AmtoolError(f"there is no graphbank called {name!r}", remedy=remedy) from None
