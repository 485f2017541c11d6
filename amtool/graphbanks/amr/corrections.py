"""Correct a predicted tree where the words leave no doubt.

The labels are licensed, but the network still attaches them, and the decoder drops a word that it
cannot attach. So rules give each value its role (`quantities`), each name its words (`naming`),
each negator its concept (`negation`) and each question what it asks for (`questions`). A tree that
needs no correction stays as it is.
"""

from collections.abc import Sequence

from amtool.algebra import Tree
from amtool.decomposition.budget import check_size
from amtool.decomposition.rules import Rules
from amtool.decomposition.trees import assemble, decompose
from amtool.errors import AlgebraError
from amtool.graphbanks.amr.draft import EMPTY
from amtool.graphbanks.amr.editing import Editor
from amtool.graphbanks.amr.memory import Memory
from amtool.graphbanks.amr.naming import correct_names
from amtool.graphbanks.amr.negation import correct_negations
from amtool.graphbanks.amr.quantities import correct_values
from amtool.graphbanks.amr.questions import correct_questions
from amtool.graphs.graph import AlignedGraph, AlignedNode, Token
from amtool.text.words import REQUIRED_KINDS, Word


def corrected(
    tree: Tree, tokens: Sequence[Token], words: Sequence[Word], rules: Rules, memory: Memory
) -> tuple[Tree, AlignedGraph | None]:
    """Make a well-typed tree whose graph has the values, negations and names of its `words`.

    The tree is evaluated, its graph is edited, and the result is decomposed again. If nothing was
    edited, or if the graph is too large to decompose, the tree comes back as it is. `memory` tells
    the words and names that training had from those that it lacked.

    Returns:
        The tree, and what `assemble` makes of it.
    """
    graph = value = assemble(tree, tokens)
    if graph is None:
        first = next((at for at, word in enumerate(words) if word.kind in REQUIRED_KINDS), None)
        if first is None:
            return tree, value
        graph = AlignedGraph((AlignedNode(EMPTY, first, True),), (), 0)
    editor = Editor(graph, rules)
    try:
        check_size(len(graph.nodes), len(graph.edges), len(tokens))
        correct_values(editor, words)
        correct_names(editor, words, memory)
        correct_negations(editor, words)
        correct_questions(editor, words)
        if not editor.is_changed:
            return tree, value
        tree = decompose(editor.graph(), tokens, rules)
    except AlgebraError:  # too large to decompose
        return tree, value
    return tree, assemble(tree, tokens)
