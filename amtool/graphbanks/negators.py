"""Put back a negator that a parser left to a phrase's label, if no label spells it.

The grammar has one predicate for *no longer* or *but not*, so the negator may have no node there. A
parser that then picks `_long_a_1` or `_but_c` would turn the sentence's meaning around.
"""

import re
from collections.abc import Sequence

from amtool.algebra import IGNORE, MOD, Constant, Entry, Tree, edge_label
from amtool.decomposition.templates import expand
from amtool.graphs.graph import Token

NEGATORS = frozenset({"not", "n't", "no", "never"})
PHRASE_REACH = 2  # tokens on either side of a negator, one of which may have its phrase's label
_SAYS_NO = re.compile(r"(?:^|[_+-])(?:not?|never|neg|non)(?![a-z])", re.IGNORECASE)
_NEGATES_NOTHING = re.compile(r"^or not\b|\bnot (?:only|just|merely)$")


def with_negators(
    tree: Tree, tokens: Sequence[Token], supertag: Constant, template: str | None = None
) -> Tree:
    """Make each lost negator modify the next word that has a node, or else the last one before it.

    A negator is lost if it is ⊥ and no label nearby expresses negation.

    Args:
        tree: A parsed tree.
        tokens: Its tokens.
        supertag: The bank's supertag for negation. It has one source, by which it modifies.
        template: The lexical label to go with it, if it has a lexical node.
    """
    entries = list(tree)
    pairs = enumerate(zip(tokens, tree, strict=False))
    ignored_negators = [
        at
        for at, (token, entry) in pairs
        if entry.label == IGNORE and token.form.lower() in NEGATORS
    ]
    for at in ignored_negators:
        others = [*range(at + 1, len(tokens)), *reversed(range(at))]
        head = next((other for other in others if tree[other].label != IGNORE), None)
        if head is not None and _is_lost(tree, tokens, at):
            [source] = supertag.type.sources
            entries[at] = Entry(supertag, template, head, edge_label(MOD, source))
    return tuple(entries)


def labels_of(entry: Entry, token: Token) -> list[str]:
    """List the node labels of a token's constant, starting with its expanded lexical label."""
    if entry.supertag is None or entry.label == IGNORE:
        return []
    lexical = entry.lexical_label and expand(entry.lexical_label, token)
    return [label for label in (lexical, *entry.supertag.labels) if label]


def _is_lost(tree: Tree, tokens: Sequence[Token], negator: int) -> bool:
    around = " ".join(token.form.lower() for token in tokens[max(negator - 1, 0) : negator + 2])
    nearby = range(max(negator - PHRASE_REACH, 0), min(negator + PHRASE_REACH + 1, len(tokens)))
    labels = [label for at in nearby for label in labels_of(tree[at], tokens[at])]
    # In DM a conjunction is an edge, which the second conjunct brings.
    later = (entry.supertag for entry in tree[negator:] if entry.supertag)
    labels += [role for supertag in later for _, _, role in supertag.edges if role[:1] == "_"]
    return not (_NEGATES_NOTHING.search(around) or any(map(_SAYS_NO.search, labels)))
