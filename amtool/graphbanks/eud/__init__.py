"""Enhanced Universal Dependencies: the bilexical graph in the DEPS column of CoNLL-U.

Nearly all of that graph follows from its basic tree. So it is rewritten before it is decomposed, as
PSD's coordination is. The aligned graph is the basic tree, with `marks` where the rules of
`enhancement` need them, and with the few edges that no rule gives as re-entrancies. The words that
labels hold are left to `lexical_labels`. A parse therefore has both the graph and a basic tree.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from amtool.algebra import NO_HEAD
from amtool.decomposition.budget import check_size
from amtool.decomposition.reachability import reachable
from amtool.decomposition.rules import MARK
from amtool.errors import AlgebraError, plural
from amtool.formats.conll.encoding import with_named_graphbank
from amtool.formats.conll.enhanced import basic_tree, count_empty_nodes, word_graph
from amtool.formats.conll.rows import ENHANCED
from amtool.formats.conll.universal import ROOT, UNSPECIFIED
from amtool.graphbanks.bank import Graphbank
from amtool.graphbanks.eud.enhancement import enhance
from amtool.graphbanks.eud.marks import EXTRA, BasicTree, Word
from amtool.graphbanks.eud.reduction import reduce, single_rooted, with_word
from amtool.graphbanks.labelling import Labelling
from amtool.graphbanks.treebank import english_tokens
from amtool.graphs.bilexical import places_of
from amtool.graphs.dependencies import Attachment
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Graph, Sentence, Token
from amtool.text import words


class _EveryWord(Labelling):
    """Every word is a node. Its lexical label is its form, or a spelling that labels gave it."""

    def may_be_ignored(self, word: words.Word, seen: Set[str]) -> bool:
        return False

    def licensed(
        self, proposed: str, word: words.Word, category: str, seen: Set[str]
    ) -> str | None:
        return proposed if proposed in seen else self.fallback(word, category)

    def fallback(self, word: words.Word, category: str) -> str:
        return word.token.form.lower()


@dataclass(frozen=True)
class EnhancedDependencies(Graphbank):
    """The DEPS column of any UD treebank. Raw text is split as in English UD."""

    labelling = _EveryWord()

    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        return english_tokens(text)

    def preprocess(self, sentence: Sentence, graph: Graph) -> Sentence:
        tokens = sentence.tokens or ()
        check_size(len(graph.nodes), len(graph.edges), len(tokens))
        basic = basic_tree(graph) if len(graph.nodes) == len(tokens) else []
        names = [token.form.lower() for token in tokens]
        tree, extras = reduce(names, _by_token(graph, tokens), basic)
        nodes = (AlignedNode(word.name, at, lexical=True) for at, word in enumerate(tree.words))
        edges = [Edge(w.head, at, w.label) for at, w in enumerate(tree.words) if w.head != NO_HEAD]
        edges += (edge._replace(label=edge.label + MARK + EXTRA) for edge in extras)
        return replace(sentence, aligned=AlignedGraph(tuple(nodes), tuple(edges), tree.top_down[0]))

    def restore(self, graph: AlignedGraph | None, sentence: Sentence) -> Graph:
        if graph is None:
            return Graph()
        tokens = sentence.tokens or ()
        tree, extras = _marked_tree(graph, tokens)
        edges = enhance(tree) | {with_word(tree, edge) for edge in extras}
        basic = [Attachment(word.head, word.relation) for word in tree.words]
        return word_graph(tokens, _connected(tree, edges), basic)

    def complete(self, sentence: Sentence) -> Sentence:
        return with_named_graphbank(sentence)

    def is_same(self, gold: Graph, restored: Graph, tokens: Sequence[Token]) -> bool:
        return _by_token(gold, tokens) == _by_token(restored, tokens)

    def why_approximate(self, graph: Graph, aligned: AlignedGraph) -> str | None:
        if count := count_empty_nodes(graph):
            return f"the tree loses {plural(count, 'empty node')}, and the edges there"
        cells = (dict(node.properties).get(ENHANCED) for node in graph.nodes)
        for node, cell in zip(graph.nodes, cells, strict=True):
            if cell is not None:
                return f"the tree does not spell the DEPS of {node.label} as {cell}"
        return None


def _by_token(graph: Graph, tokens: Sequence[Token]) -> set[Edge]:
    """The edges between tokens, with one from NO_HEAD into each top."""
    is_whole = len(graph.nodes) == len(tokens) and all(
        node.anchors in ((), (token.span,)) for node, token in zip(graph.nodes, tokens, strict=True)
    )
    places = range(len(tokens)) if is_whole else places_of(graph.nodes, tokens)
    if places is None:
        raise AlgebraError("its nodes are not anchored to one word each")
    edges = {Edge(places[source], places[target], label) for source, target, label in graph.edges}
    return edges | {Edge(NO_HEAD, places[top], ROOT) for top in graph.tops}


def _marked_tree(graph: AlignedGraph, tokens: Sequence[Token]) -> tuple[BasicTree, list[Edge]]:
    """Read an aligned graph's tree and its other edges. In a parse, a word may lack its head."""
    place = [node.token for node in graph.nodes]
    names = {node.token: node.label for node in graph.nodes}
    heads, extras = {place[graph.root]: Attachment(NO_HEAD, ROOT)}, []
    for source, target, label in graph.edges:
        edge = Edge(place[source], place[target], label.partition(MARK)[0])
        if edge.source == edge.target or max(edge[:2]) >= len(tokens):
            continue
        if label.endswith(MARK + EXTRA) or edge.target in heads:
            extras.append(edge)
        else:
            heads[edge.target] = Attachment(edge.source, label)
    unattached = Attachment(NO_HEAD, UNSPECIFIED)
    tree = single_rooted([heads.get(at, unattached) for at in range(len(tokens))])
    own = (Word.of(names.get(at, ""), head, label) for at, (head, label) in enumerate(tree))
    return BasicTree(list(own)), extras


def _connected(tree: BasicTree, edges: set[Edge]) -> list[Edge]:
    """Add the basic edge of each word that the root does not reach, which UD does not allow."""
    found = [edge for edge in edges if edge.source != edge.target]
    reached = reachable([NO_HEAD], (edge[:2] for edge in found))
    for at in tree.top_down:
        if at not in reached:
            found.append(Edge(tree.words[at].head, at, tree.words[at].relation))
            reached = reachable([NO_HEAD], (edge[:2] for edge in found))
    return found
