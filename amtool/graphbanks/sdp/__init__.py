"""The bilexical graphbanks of Semantic Dependency Parsing, whose nodes are words.

A node's lexical label is `~~` and its sense, as in the original parser. MRP keeps lemmas and tags
on the nodes, where a parser must not see them. So where a node differs from its token, the label
is `LEMMA~~SENSE~~TAG`, and the parser predicts all three. A predicate with no edges adds `~~+`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Self

from amtool.algebra import MOD, Constant, Entry, Tree, Type, edge_label, parse_constant, parse_type
from amtool.decomposition.artificial import (
    artificial_edges,
    artificial_node,
    without_artificial_root,
)
from amtool.decomposition.budget import check_size
from amtool.decomposition.templates import template_for
from amtool.errors import AlgebraError
from amtool.formats import is_original
from amtool.graphbanks.bank import Graphbank
from amtool.graphbanks.negators import NEGATORS, with_negators
from amtool.graphbanks.sdp.coordination import distribute, gather
from amtool.graphbanks.sdp.derivation import NUMBERS, dependencies_of, reduce_to_words
from amtool.graphbanks.sdp.labelling import (
    NEGATION,
    NO_SENSE,
    BilexicalLabelling,
    DmLabelling,
    label_of,
    parts_of,
)
from amtool.graphbanks.sdp.lossless import is_lossless
from amtool.graphbanks.sdp.tokens import Style
from amtool.graphs.bilexical import (
    FRAME,
    POS,
    PRED,
    misfits,
    on_tokens,
    places_of,
    token_of,
    word_node,
)
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Graph, Node, Sentence, Token, make
from amtool.text.values import HALF_OF_DAY, read_value
from amtool.text.words import CACHED_WORDS, Word, words_of

PHRASE = "mwe"  # DM's edge between the words of a fixed phrase
_NEGATING, _ = parse_constant("(a<root> / --LEX-- :neg (b<mod>))", parse_type("(mod)"))


@dataclass(frozen=True)
class Bilexical(Graphbank):
    """A bank whose nodes are words, so that their anchors are the alignment.

    `style` is how its corpus is tokenised, which `remember` learns from the training set.
    """

    style: Style = field(default_factory=Style)

    labelling = BilexicalLabelling()

    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        return self.style.tokenize(text, graph)

    def preprocess(self, sentence: Sentence, graph: Graph) -> Sentence:
        tokens = sentence.tokens or ()
        check_size(len(graph.nodes), len(graph.edges), len(tokens))
        graph = on_tokens(graph, tokens)
        places = places_of(graph.nodes, tokens)
        if places is None:
            raise AlgebraError("its nodes are not anchored to one word each")
        nodes = [
            AlignedNode(_lexical_label(node, tokens[place]), place, lexical=True)
            for node, place in zip(graph.nodes, places, strict=True)
        ]
        edges, tops = self.rewrite(list(dict.fromkeys(graph.edges)), graph.tops)
        return replace(sentence, aligned=_rooted(nodes, edges, tops, len(tokens)))

    def restore(self, graph: AlignedGraph | None, sentence: Sentence) -> Graph:
        if graph is None:
            return Graph()
        tokens = sentence.tokens or ()
        real, edges, heads = without_artificial_root(graph, len(tokens))
        edges, tops = self.undo_rewrite(edges, heads)
        if is_original(sentence) and len(heads) > 1:  # it marks the head of any component alike
            tops = [top for top in tops if any(edge.source == top for edge in edges)]
        # A parser may link two words twice, where a bilexical graph has room for one edge.
        single = {edge[:2]: edge for edge in sorted(edges)}
        # Nodes come in the order of their tokens, so the real ones keep their numbers.
        nodes = [_node(graph.nodes[node], tokens) for node in real]
        return Graph(tuple(nodes), tuple(single.values()), tuple(sorted(tops)))

    def time_suffix(self, hour: Entry, position: int, form: str) -> Entry | None:
        is_hour = "numbered_hour" in (hour.lexical_label or "")
        if not is_hour or not re.fullmatch(HALF_OF_DAY, form, re.IGNORECASE):
            return None
        source = self.rules.role("ARG1", "", "").source
        supertag, _ = Constant.of(
            [None, None], [(0, 1, "ARG1")], {source: 1}, root=0, lexical=0, type=Type.of([source])
        )
        return Entry(supertag, label_of(["", "x"]), position, edge_label(MOD, source))

    def rewrite(self, edges: list[Edge], tops: Sequence[int]) -> tuple[list[Edge], Sequence[int]]:
        """Change a graph's edges and tops before it is decomposed. By default, keep them."""
        return edges, tops

    def undo_rewrite(
        self, edges: list[Edge], tops: Sequence[int]
    ) -> tuple[list[Edge], Sequence[int]]:
        """Take back `rewrite`, for the edges and tops that a tree evaluates to."""
        return edges, tops

    def is_same(self, gold: Graph, restored: Graph, tokens: Sequence[Token]) -> bool:
        if _by_token(gold, tokens) != _by_token(restored, tokens):
            return False
        # A node may gain its token's lemma and tag, but must keep all that it had.
        kept = {token_of(node, tokens): node for node in restored.nodes}
        pairs = ((node, kept[token_of(node, tokens)]) for node in gold.nodes)
        return all(
            old.label in (None, new.label) and set(old.properties) <= set(new.properties)
            for old, new in pairs
        )

    def why_misplaced(self, graph: Graph, sentence: Sentence) -> str | None:
        words = [sentence.quoted(node.anchors) for node in misfits(graph, sentence.tokens or ())]
        if not words:
            return None
        return f"the tree moves the node of {words[0]!r}, which is not one token"

    def remember(self, trees: Iterable[tuple[Sequence[Token], Tree]]) -> Self:
        return replace(self, style=Style.of(token for tokens, _ in trees for token in tokens))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"style": self.style._asdict()}

    def with_dict(self, data: Mapping[str, Any]) -> Self:
        return replace(super().with_dict(data), style=Style(**data["style"]))


class Dm(Bilexical):
    """DELPH-IN's bilexical dependencies, which can also be derived from EDS."""

    labelling = DmLabelling()

    def derive(self, source: Graph, tokens: Sequence[Token]) -> Graph:
        return reduce_to_words(source, tokens)

    def derive_aligned(self, source: Graph, tokens: Sequence[Token]) -> AlignedGraph:
        senses, edges, tops = dependencies_of(source, tokens)
        if not senses:  # a parse has at least one node, even of punctuation alone
            top = next((at for at, token in enumerate(tokens) if token.form.isalnum()), 0)
            senses, tops = [(top, NO_SENSE)], [0]
        check_size(len(senses), len(edges), len(tokens))
        words = words_of(tokens)
        nodes = [
            make(AlignedNode, (_derived_label(words[at], sense), at, True, None, ()))
            for at, sense in senses
        ]
        return _rooted(nodes, edges, tops, len(tokens))

    def value_without_tree(
        self, graph: AlignedGraph, tokens: Sequence[Token]
    ) -> AlignedGraph | None:
        negators = {at for at, token in enumerate(tokens) if token.form.lower() in NEGATORS}
        may_need_repair = negators and not negators <= {node.token for node in graph.nodes}
        if may_need_repair or not is_lossless(graph, self.rules):
            return None
        labels = _labels_of_phrases(graph, tokens)
        if not labels:
            return graph
        nodes = (n._replace(label=labels[n.token]) if n.token in labels else n for n in graph.nodes)
        return replace(graph, nodes=tuple(nodes))

    def repair(self, tree: Tree, tokens: Sequence[Token]) -> Tree:
        return with_negators(tree, tokens, _NEGATING, label_of(["", NEGATION]))

    def complete(self, sentence: Sentence) -> Sentence:
        """Give all the words of a fixed phrase its lemma, such as `according+to`."""
        tree, tokens = list(sentence.tree or ()), sentence.tokens or ()
        if not any(entry.supertag and _joins_a_phrase(entry.supertag) for entry in tree):
            return sentence
        graph = self.assemble(tuple(tree), tokens)
        for at, label in _labels_of_phrases(graph, tokens).items() if graph else ():
            tree[at] = tree[at]._replace(lexical_label=template_for(label, tokens[at]))
        return replace(sentence, tree=tuple(tree))


class Psd(Bilexical):
    """Prague Semantic Dependencies, whose coordination is rewritten: see `coordination`."""

    def rewrite(self, edges: list[Edge], tops: Sequence[int]) -> tuple[list[Edge], Sequence[int]]:
        return gather(edges, tops, lambda label: self.rules.role(label, "", "").origin_owns)

    def undo_rewrite(
        self, edges: list[Edge], tops: Sequence[int]
    ) -> tuple[list[Edge], Sequence[int]]:
        return distribute(edges, tops)


def _rooted(
    nodes: Sequence[AlignedNode], edges: list[Edge], tops: Sequence[int], tokens: int
) -> AlignedGraph:
    """Join a graph's tops and components under an artificial root, after this many tokens."""
    tops = sorted(tops, key=lambda top: nodes[top].token)
    from_root = artificial_edges(len(nodes), edges, tops, words=())
    return AlignedGraph((*nodes, artificial_node(tokens)), (*edges, *from_root), len(nodes))


@lru_cache(maxsize=CACHED_WORDS)
def _derived_label(word: Word, sense: str) -> str:
    """A tagger has chosen its token's lemma in context. Otherwise the sense's word class does."""
    lemma = None if word.token.pos else Dm.labelling.lemma(word, sense or NO_SENSE)
    return label_of([lemma if lemma != word.token.lemma else None, sense or NO_SENSE])


@lru_cache(maxsize=1 << 12)
def _joins_a_phrase(supertag: Constant) -> bool:
    return any(label == PHRASE for _, _, label in supertag.edges)


def _labels_of_phrases(graph: AlignedGraph, tokens: Sequence[Token]) -> dict[int, str]:
    """Give each token of a fixed phrase a label with the phrase's lemma. A value keeps its own."""
    phrases = _phrases(graph)
    own = {node.token: node.label for node in graph.nodes if node.lexical} if phrases else {}
    labels: dict[int, str] = {}
    for phrase in phrases:
        lemma = "+".join(tokens[at].form.lower() for at in phrase)
        parts = {at: parts_of(own[at]) for at in phrase}
        if not any(read_value(tokens[at].form) or parts[at][1] in NUMBERS for at in phrase):
            labels |= {at: label_of([lemma, *rest]) for at, (_, *rest) in parts.items()}
    return labels


def _phrases(graph: AlignedGraph) -> list[list[int]]:
    """The tokens of each run of neighbours that PHRASE edges join."""
    joined = set()
    for source, target, label in graph.edges:
        if label == PHRASE:
            first, second = sorted([graph.nodes[source].token, graph.nodes[target].token])
            if second == first + 1 and graph.nodes[source].lexical and graph.nodes[target].lexical:
                joined.add(first)
    phrases: list[list[int]] = []
    for first in sorted(joined):
        if first - 1 not in joined:
            phrases.append([first])
        phrases[-1].append(first + 1)
    return phrases


def _lexical_label(node: Node, token: Token) -> str:
    properties = dict(node.properties)
    lemma = node.label if node.label != token.lemma else None
    pos = properties.get(POS) if properties.get(POS) != token.pos else None
    return label_of([lemma, properties.get(FRAME) or NO_SENSE, pos, properties.get(PRED)])


def _node(node: AlignedNode, tokens: Sequence[Token]) -> Node:
    _, span, lemma, pos, _, _ = tokens[node.token]
    label, _, properties, _ = _unplaced_node(node.label, lemma, pos)
    return make(Node, (label, (span,) if span else (), properties, str(node.token)))


@lru_cache(maxsize=CACHED_WORDS)
def _unplaced_node(label: str, own_lemma: str | None, own_pos: str | None) -> Node:
    """The node of a lexical label on any token that has this lemma and tag."""
    lemma, sense, pos, pred = parts_of(label)
    token = Token("", lemma=lemma or own_lemma, pos=pos or own_pos)
    return word_node(0, token, sense if sense != NO_SENSE else None, pred)


def _by_token(graph: Graph, tokens: Sequence[Token]) -> tuple[object, ...]:
    """A graph's senses, edges and tops, with each node named by its token, for comparison."""
    place = [token_of(node, tokens) for node in graph.nodes]
    senses = {(place[at], dict(node.properties).get(FRAME)) for at, node in enumerate(graph.nodes)}
    edges = {(place[source], place[target], label) for source, target, label in graph.edges}
    return senses, edges, {place[top] for top in graph.tops}
