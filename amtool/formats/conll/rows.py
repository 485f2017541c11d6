"""One row of CoNLL, and where a sentence keeps the cells that tokens and edges have no room for."""

from typing import NamedTuple

from amtool.formats.columns import NONE
from amtool.graphs.reserved import BLANK

NO_SPACE = "SpaceAfter=No"
# Metadata, each a list of lines: the comments, the rows of multiword tokens, and each word's
# UPOS, XPOS, FEATS and MISC.
COMMENTS, MULTIWORDS, TAGS = "conll-comments", "conll-multiwords", "conll-tags"
# Properties of a word's node: its DEPS, its PHEAD and PDEPREL, and the empty nodes' rows after it.
ENHANCED, PROJECTIVE, EMPTY_NODES = "enhanced", "projective", "empty-nodes"
BASIC = "basic"  # where the graph is that of DEPS, the property that holds HEAD and DEPREL
FRAMEWORK = "amtool_graphbank"  # the comment that says that the graph is that of DEPS
OWN_ID = "amtool_id"  # the comment that keeps an id which `sent_id` may not spell


class Row(NamedTuple):
    """In CoNLL-X the last two columns are PHEAD and PDEPREL."""

    id: str
    form: str
    lemma: str = NONE
    upos: str = NONE
    xpos: str = NONE
    feats: str = NONE
    head: str = NONE
    deprel: str = NONE
    deps: str = NONE
    misc: str = NONE

    def __str__(self) -> str:
        return "\t".join(self)

    @property
    def is_projective(self) -> bool:
        """Whether the last two columns are those of CoNLL-X: DEPS is never a bare number."""
        return self.deps.isdecimal()

    @property
    def tags(self) -> str:
        misc = NONE if self.is_projective else self.misc
        return "\t".join((self.upos, self.xpos, self.feats, misc))


PLACEHOLDER = Row("1", BLANK, head="0")
