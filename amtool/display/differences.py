"""What one analysis of a sentence has and another lacks.

Nodes are paired as the graphbank's main metric pairs them: by their words, or else by Smatch.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from amtool.algebra import IGNORE, NO_HEAD
from amtool.decomposition.templates import expand
from amtool.decomposition.trees import token_at
from amtool.graphs.declarations import declared
from amtool.graphs.dependencies import RELATION
from amtool.graphs.graph import Edge, Graph, Node, Sentence
from amtool.scoring.places import places
from amtool.scoring.smatch import best_mapping
from amtool.scoring.triples import normalised_edge


@dataclass(frozen=True)
class Marks:
    """What one side of a comparison has and the other lacks.

    Attributes:
        nodes: The indices of nodes that have no partner or, unless they are words, another label.
        properties: The node, name and value of each constant that the partner lacks.
        edges: Indices into the graph's edges.
        tops: Indices of nodes.
        supertags: The positions of tokens whose supertag or lexical label differs.
        attachments: The positions of tokens whose head or operation differs in the AM tree.
        order: On the system's side, each node's gold partner, so that similar graphs are drawn
            alike.
        node_notes: What is written after the labels of some nodes.
        edge_notes: The same for edges.
    """

    nodes: set[int] = field(default_factory=set)
    properties: set[tuple[int, str, str]] = field(default_factory=set)
    edges: set[int] = field(default_factory=set)
    tops: set[int] = field(default_factory=set)
    supertags: set[int] = field(default_factory=set)
    attachments: set[int] = field(default_factory=set)
    order: dict[int, int] = field(default_factory=dict)
    node_notes: dict[int, str] = field(default_factory=dict)
    edge_notes: dict[int, str] = field(default_factory=dict)

    @property
    def in_graph(self) -> bool:
        """Whether anything differs in the graph, as opposed to only in the AM tree."""
        return bool(self.nodes or self.properties or self.edges or self.tops)


def nodes_are_words(sentence: Sentence) -> bool:
    """Tell whether the sentence's graphbank has bilexical graphs or dependency trees."""
    return declared(sentence.graphbank).nodes_are_words


def constants(node: Node, sentence: Sentence) -> list[tuple[str, str]]:
    """List the node's properties that are part of the graph's meaning, unlike TENSE."""
    kept = declared(sentence.graphbank).constants
    return [pair for pair in node.properties if kept is None or pair[0].lower() in kept]


def lexical_label(sentence: Sentence, position: int) -> str | None:
    """Return the lexical label at a position of the AM tree, its template filled in, or None."""
    template = (sentence.tree or ())[position].lexical_label
    return template and expand(template, token_at(sentence.tokens or (), position))


def differences(gold: Sentence, system: Sentence) -> tuple[Marks, Marks]:
    """Find what only the gold sentence has, and what only the system's has, in that order.

    The AM trees are compared only if both sentences have one.
    """
    gold_marks, system_marks = Marks(), Marks()
    nodes, tokens = _paired_nodes(gold, system), _paired_tokens(gold, system)
    _mark_graph(gold, system, nodes, gold_marks)
    system_marks.order.update((b, a) for a, b in nodes.items())
    _mark_graph(system, gold, system_marks.order, system_marks)
    if gold.tree and system.tree:
        _mark_tree(gold, system, tokens, gold_marks)
        _mark_tree(system, gold, {b: a for a, b in tokens.items()}, system_marks)
    return gold_marks, system_marks


def _paired_nodes(gold: Sentence, system: Sentence) -> dict[int, int]:
    if not (gold.graph and gold.graph.nodes and system.graph and system.graph.nodes):
        return {}
    if not nodes_are_words(gold):
        bank = declared(gold.graphbank)
        return best_mapping(
            gold.graph, system.graph, properties=bank.constants, verbatim=bank.verbatim
        )
    if declared(gold.graphbank).is_treebank:  # node i is token i
        return _paired_tokens(gold, system)
    # Tokens that were made for the picture may differ between the two, so only the text counts.
    expected, found = places(*(replace(each.anchored(), tokens=None) for each in (gold, system)))
    index = {place: node for node, place in enumerate(found)}
    return {node: index[place] for node, place in enumerate(expected) if place in index}


def _paired_tokens(gold: Sentence, system: Sentence) -> dict[int, int]:
    """Pair equal tokens by a diff, and the position after the last, an artificial root's."""
    ours, theirs = ([*(token.form for token in each.tokens or ()), None] for each in (gold, system))
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return {a + step: b + step for a, b, size in blocks for step in range(size)}


def _mark_graph(own: Sentence, other: Sentence, paired: Mapping[int, int], marks: Marks) -> None:
    ours, theirs = own.graph or Graph(), other.graph or Graph()
    by_words = nodes_are_words(own)
    for index, node in enumerate(ours.nodes):
        match = theirs.nodes[paired[index]] if index in paired else None
        if match is None or not (by_words or _folded(node.label) == _folded(match.label)):
            marks.nodes.add(index)
        found = {_folded(*pair) for pair in constants(match, other)} if match else set()
        lacking = (pair for pair in constants(node, own) if _folded(*pair) not in found)
        marks.properties.update((index, *pair) for pair in lacking)
        if index in ours.tops and not (
            match and paired[index] in theirs.tops and _relation(node) == _relation(match)
        ):
            marks.tops.add(index)
    edges = {_comparable(edge, own) for edge in theirs.edges}
    for index, (source, target, label) in enumerate(ours.edges):
        moved = Edge(paired.get(source, -1), paired.get(target, -1), label)
        if _comparable(moved, own) not in edges:
            marks.edges.add(index)


def _mark_tree(own: Sentence, other: Sentence, paired: Mapping[int, int], marks: Marks) -> None:
    theirs = other.tree or ()
    for position, entry in enumerate(own.tree or ()):
        at = paired.get(position, len(theirs))
        if at >= len(theirs):
            marks.supertags.add(position)
            marks.attachments.add(position)
            continue
        match = theirs[at]
        head = NO_HEAD if entry.head == NO_HEAD else paired.get(entry.head)
        if entry.label != match.label or (entry.label != IGNORE and head != match.head):
            marks.attachments.add(position)
        labels = _folded(lexical_label(own, position)), _folded(lexical_label(other, at))
        if entry.supertag != match.supertag or (entry.supertag and labels[0] != labels[1]):
            marks.supertags.add(position)


def _comparable(edge: Edge, sentence: Sentence) -> Edge:
    if nodes_are_words(sentence):
        return edge
    return normalised_edge(edge, declared(sentence.graphbank).verbatim)


def _relation(node: Node) -> str | None:
    return dict(node.properties).get(RELATION)


def _folded(*texts: str | None) -> tuple[str, ...]:
    return tuple((text or "").lower() for text in texts)
