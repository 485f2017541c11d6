"""What each graphbank declares of itself, in its file `graphbanks/FOLDER/NAME.bank.toml`.

Formats, metrics and pictures ask a bank's declaration, and never test its name. The files are
plain data, so that reading or scoring a corpus need not import the code that decomposes it.
"""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from amtool.graphs.bilexical import FRAME
from amtool.graphs.reserved import CARG

# How nodes relate to the text, after Kuhlmann and Oepen (2016).
Kind = Literal[
    "dependency",  # a tree over all the words, with no supertags, as in UD
    "bilexical",  # some of the words are the nodes, as in DM
    "anchored",  # a node covers any stretch of the text, as in EDS
    "unanchored",  # no node says where it comes from, as in AMR
]
GENERIC = "sdp"  # the bank of any other bilexical corpus, whose user brings a rule table
ANY_GRAPHS = "graphs"  # the bank of any other graphs, which learns its rules from them
_SUFFIX = ".bank.toml"


@dataclass(frozen=True)
class Declaration:
    """The keys of a bank's file. Its `name` and `folder` come from the file's path."""

    name: str
    folder: str = ""
    kind: Kind | None = None  # None for a bank that amtool does not know
    code: str = ""  # the subclass of Graphbank that the folder's package defines
    format: str = "mrp"  # the format that its graphs usually come in
    rules: str | None = None  # its rule table, in the folder
    mrp_flavor: int | None = None
    verbatim: bool = False  # whether its graphs are taken as spelled, without AMR's conventions
    enhanced: bool = False  # whether its graphs are those in the DEPS column of CoNLL-U
    derived_from: str | None = None  # the bank whose graphs its own can be made from, by rule
    label_components: bool = False  # whether its labels have parts, as TUT's do
    typical_labels: str | None = None  # a pattern that tells its SDP files from those of others
    core_labels: str = ".*"  # a pattern for the edges of a predication, in SDP's metrics
    negators: Sequence[str] = ()  # the edges that negate a node, as patterns of `negation`
    pass_negation: Sequence[str] = ()  # those along which a negation reaches another node

    @property
    def is_treebank(self) -> bool:
        return self.kind == "dependency"

    @property
    def follows_amr(self) -> bool:
        """Whether AMR's conventions hold, such as that `mod` is the inverse of `domain`."""
        return self.kind == "unanchored" and not self.verbatim

    @property
    def nodes_are_words(self) -> bool:
        return self.kind in ("dependency", "bilexical")

    @property
    def constants(self) -> frozenset[str] | None:
        """The properties that are part of a graph's meaning, unlike TENSE. None stands for all."""
        if self.nodes_are_words:
            return frozenset({FRAME})
        return frozenset({CARG}) if self.kind == "anchored" else None


def _read(path: Path) -> Declaration:
    keys = tomllib.loads(path.read_text("utf-8"))
    keys = {key: tuple(value) if isinstance(value, list) else value for key, value in keys.items()}
    return Declaration(path.name.removesuffix(_SUFFIX), path.parent.name, **keys)


_FILES = Path(__file__).parents[1].glob(f"graphbanks/*/*{_SUFFIX}")
BANKS = {bank.name: bank for bank in map(_read, sorted(_FILES, key=lambda file: file.name))}
DERIVED_BANKS = tuple(name for name, bank in BANKS.items() if bank.derived_from)


def bank_name(corpus: str) -> str:
    """Return the graphbank of a corpus or a task: the part of its name before the first hyphen.

    >>> bank_name("AMR-bio")
    'amr'
    """
    return corpus.partition("-")[0].lower()


def declared(name: str | None) -> Declaration:
    """Look up the declaration of a graphbank. One that is unknown has no `kind`."""
    return BANKS.get(name or "") or Declaration(name or "")


def differ(one: str | None, other: str | None) -> bool:
    """Check whether two names are of known banks whose graphs are not interchangeable.

    >>> differ("dm", "psd"), differ("dm", "sdp"), differ("ud", "tut"), differ("dm", None)
    (True, False, False, False)
    """
    banks = [BANKS[name] for name in {one, other} if name in BANKS and name != GENERIC]
    return len(banks) > 1 and not all(bank.is_treebank for bank in banks)
