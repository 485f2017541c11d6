"""Give each node of an EDS to one token.

A node that stands for a word goes to the token in its span that spells it. The other nodes are
constructions, such as `compound` or `udef_q`, whose spans cover phrases. Each joins its last
argument inside its span: in *oil price*, `compound` joins *oil*, which then modifies *price*.

A construction that others point at would give its token a second root. A conjunction therefore
takes a token that has no node, such as the comma.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from amtool.decomposition.artificial import artificial_edges, artificial_node
from amtool.decomposition.templates import copies
from amtool.graphbanks.eds.labelling import NEGATION
from amtool.graphs.bilexical import hull
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Graph, Span, Token, make
from amtool.graphs.reserved import CARG

# Constructions that head what they join, so that the rest of the graph points at them.
HEADS = {"implicit_conj", "subord", "unknown", "fw_seq"}
SEPARATORS = frozenset(",;:.?!-–—")


class Placement:
    """The default alignment of one graph, and the means to vary it.

    The nodes of words are placed once, here. The constructions are placed anew by each call of
    `aligned`, since one that moves takes along those that join it.

    Attributes:
        constants: The `carg` value of each node that has one.
        spans: The range of tokens that each node's anchors overlap, or None.
        arguments: The targets of each node's edges, the last role first.
        governors: The origins of the edges into each node, less quantifiers.
        words: The token of each node that stands for a word.
        lexical: For each token's lexical node, whether the lexical label is its `carg` value
            (True) or its predicate (False).
        constructions: All nodes that are not in `words`, the narrowest first.
        root: The number of the artificial root. The `carg` leaves are numbered after it.
        edges: The graph's edges, with those from the root and those to the leaves.
    """

    def __init__(self, graph: Graph, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.labels = [node.label or "" for node in graph.nodes]
        self.constants = {
            index: value
            for index, node in enumerate(graph.nodes)
            for name, value in node.properties
            if name == CARG
        }
        self.properties = [
            tuple(pair for pair in node.properties if pair[0] != CARG) for node in graph.nodes
        ]
        self.spans = token_spans(graph, tokens)
        self.tops = graph.tops
        edges = list(dict.fromkeys(graph.edges))
        self.arguments: list[list[int]] = [[] for _ in graph.nodes]
        self.governors: list[list[int]] = [[] for _ in graph.nodes]
        self.quantifiers = {edge.source for edge in edges if edge.label == "BV"}
        for edge in sorted(edges, key=lambda edge: edge.label, reverse=True):
            self.arguments[edge.source].append(edge.target)
            if edge.source not in self.quantifiers:
                self.governors[edge.target].append(edge.source)

        self.words = self._place_words()
        self.lexical = self._lexical_nodes()
        self.constructions = sorted(
            (node for node in range(len(self.labels)) if node not in self.words),
            key=lambda node: (len(self._covered(node)), node in self.quantifiers),
        )
        self.root = len(self.labels)
        edges += artificial_edges(self.root, edges, graph.tops, self.words)
        edges += [Edge(node, leaf, CARG) for leaf, node in enumerate(self.constants, self.root + 1)]
        self.edges = tuple(edges)

    def aligned(self, moves: Mapping[int, int]) -> AlignedGraph:
        """Build the aligned graph. `moves` puts constructions on other tokens than by default."""
        place = {**self.words, **moves}
        for node in self.constructions:
            self._place(node, place, set())
        nodes = [
            AlignedNode(label, place[node], self.lexical.get(node) is False, span, properties)
            for node, (label, span, properties) in enumerate(
                zip(self.labels, self.spans, self.properties, strict=True)
            )
        ]
        nodes.append(artificial_node(len(self.tokens)))
        nodes += [
            AlignedNode(value, place[node], self.lexical.get(node) is True)
            for node, value in self.constants.items()
        ]
        return AlignedGraph(tuple(nodes), self.edges, self.root)

    def alternatives(
        self, graph: AlignedGraph, problem_tokens: set[int]
    ) -> Iterator[tuple[int, int]]:
        """Yield moves (node, token) for the constructions on `problem_tokens`, the widest first.

        `graph` is a result of `aligned`. A construction may move to the token of a governor or an
        argument, or to a token that has no node.
        """
        place = {node: graph.nodes[node].token for node in range(self.root)}
        for node in reversed(self.constructions):
            if place[node] in problem_tokens and not self._follows_noun(node, place):
                neighbours = [place[other] for other in self.governors[node] + self.arguments[node]]
                free = self._free_token(node, place)
                options = neighbours if free is None else [*neighbours, free]
                yield from ((node, t) for t in dict.fromkeys(options) if t != place[node])

    def _follows_noun(self, node: int, place: Mapping[int, int]) -> bool:
        """A quantifier stays with its noun, unless a word such as *even* points at it."""
        if node not in self.quantifiers or self.governors[node]:
            return False
        return place[node] == place[self.arguments[node][0]]

    def _place_words(self) -> dict[int, int]:
        """Put the nodes that stand for words on tokens, those with the narrowest spans first."""
        place: dict[int, int] = {}
        taken: set[int] = set()
        for node in sorted(range(len(self.labels)), key=lambda node: len(self._covered(node))):
            covered = self._covered(node)
            if covered and (self.labels[node].startswith("_") or node in self.constants):
                place[node] = covered[0]
                if len(covered) > 1:
                    place[node] = max(covered, key=lambda t: self._fit(node, t, t not in taken))
                taken.add(place[node])
            elif self.labels[node] == NEGATION:  # its anchor takes in the verb of "can't"
                negators = [t for t in covered if self.tokens[t].form.lower() in ("not", "n't")]
                if negators:
                    place[node] = negators[0]
        return place

    def _fit(self, node: int, token: int, free: bool) -> tuple[bool, bool, bool, float]:
        """A sort key for how well a token suits a word's node. `free` says that it has none yet."""
        word = self.tokens[token]
        spelling = self.constants.get(node) or self.labels[node].lstrip("_").partition("_")[0]
        spelled = copies(spelling, word._replace(replacement=None))
        similarity = SequenceMatcher(None, spelling.lower(), word.form.lower()).ratio()
        return is_word(word) and spelled, free, is_word(word), similarity

    def _lexical_nodes(self) -> dict[int, bool]:
        """The one node of each token to delexicalise, and whether that is at its constant."""
        candidates: dict[int, list[tuple[int, bool]]] = {}
        for node, token in self.words.items():
            if node in self.constants:
                candidates.setdefault(token, []).append((node, True))
            if self.labels[node].startswith("_"):
                candidates.setdefault(token, []).append((node, False))

        def priority(candidate: tuple[int, bool]) -> tuple[bool, bool, str]:
            node, at_constant = candidate
            label = self.constants[node] if at_constant else self.labels[node]
            is_prefix = "-_" in label  # as `_un-_a_neg`, which belongs in the supertag
            return not is_prefix, copies(label, self.tokens[self.words[node]]), label

        return dict(
            max(nodes, key=priority) if len(nodes) > 1 else nodes[0]
            for nodes in candidates.values()
        )

    def _place(self, node: int, place: dict[int, int], pending: set[int]) -> int | None:
        """Find a construction's token, and first those of the nodes that it may join."""
        if node in place or node in pending:
            return place.get(node)
        pending.add(node)
        covered = self._covered(node)
        token = None
        if self.labels[node].lower() in HEADS and (self.governors[node] or node in self.tops):
            for argument in self.arguments[node]:
                self._place(argument, place, pending)
            token = self._free_token(node, place)
        for other in self._hosts(node):
            if token is None and self._may_join(node, other):
                token = self._place(other, place, pending)
        if token is None:
            taken = set(place.values())
            own = covered or range(len(self.tokens))
            token = max(own, key=lambda t: (is_word(self.tokens[t]), t not in taken, t))
        place[node] = token
        return token

    def _hosts(self, node: int) -> list[int]:
        """A construction's arguments, its governors, and the other governors of its arguments."""
        peers = [peer for argument in self.arguments[node] for peer in self.governors[argument]]
        return self.arguments[node] + self.governors[node] + peers

    def _may_join(self, node: int, other: int) -> bool:
        mine, theirs = self.spans[node], self.spans[other]
        if mine is None:
            return True
        if other in self.words:
            return mine.start <= self.words[other] < mine.end
        return theirs is not None and mine.start <= theirs.start and theirs.end <= mine.end

    def _free_token(self, node: int, place: Mapping[int, int]) -> int | None:
        """A token with no node: between the construction's arguments, or else at its edge."""
        span = self.spans[node]
        if span is None:
            return None
        taken = set(place.values())
        ends = sorted({place[other] for other in self.arguments[node] if other in place})
        if len(ends) > 1:
            nearby = list(range(ends[-1] - 1, ends[0], -1))
            # The seam between the two phrases is where no edge of either crosses.
            nearby.sort(key=self._crossings(place).__getitem__)
        else:
            nearby = [span.end - 1, span.start, span.end, span.start - 1, *range(*span)]
        free = [t for t in nearby if t not in taken and 0 <= t < len(self.tokens)]
        return min(free, key=lambda t: self.tokens[t].form not in SEPARATORS, default=None)

    def _crossings(self, place: Mapping[int, int]) -> list[int]:
        """For each token, how many edges from words pass over it."""
        changes = [0] * len(self.tokens)
        for node in self.words:
            for other in self.arguments[node]:
                if other in place and place[other] != place[node]:
                    changes[min(place[node], place[other]) + 1] += 1
                    changes[max(place[node], place[other])] -= 1
        return list(accumulate(changes))

    def _covered(self, node: int) -> range:
        return range(*self.spans[node] or (0, 0))


def is_word(token: Token) -> bool:
    """Tell a word, a number or a symbol such as `$` from punctuation."""
    return any(character.isalnum() or character in "$%&#" for character in token.form)


def token_spans(graph: Graph, tokens: Sequence[Token]) -> list[Span | None]:
    """Find the range of tokens from each node's first anchor to its last. An empty one is None."""
    starts = [token.span.start for token in tokens if token.span]
    ends = [token.span.end for token in tokens if token.span]
    spans: list[Span | None] = []
    for node in graph.nodes:
        anchors = node.anchors or ((0, 0),)
        start, end = anchors[0] if len(anchors) == 1 else hull(node)
        first, last = bisect_right(ends, start), bisect_left(starts, end)
        spans.append(make(Span, (first, last)) if first < last else None)
    return spans
