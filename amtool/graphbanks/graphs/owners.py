"""Learn which end owns the edges of each role: the one whose word predicts them better.

A verb says how many subjects it has, and a noun does not say how often it is one, so the verb owns
that edge. An adjective says that it is an attribute, and a noun does not say how many it has, so
the adjective owns that one. If each supertag is drawn given its lexical label, that choice makes
the corpus likeliest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from amtool.graphbanks.graphs.estimates import Labels
from amtool.graphbanks.graphs.notes import IMPLIED, role_of
from amtool.graphs.graph import AlignedGraph, Token

ROOT_SHARE = 0.2  # an end that is this often on the artificial root, which is no slot, is the owner
# Where neither end predicts an edge, the target is the better owner: it has just one such edge,
# often with a preposition or a case that shows which, and the origin may have any number.
TARGET_WEIGHT = 0.75
MARGIN = 0.1  # in nats for each edge: where both ends predict it, the origin owns it
ENDS = ("origin", "target")


def learn_owners(corpus: Iterable[tuple[AlignedGraph, Sequence[Token]]]) -> dict[str, str]:
    """Choose "origin" or "target" for each role that joins two tokens, given in lower case."""
    sizes, uses, on_root = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    degrees: dict[tuple[str, str], Counter[tuple[str, int]]] = defaultdict(Counter)
    for graph, tokens in corpus:
        token = [node.token for node in graph.nodes]
        words = {at: tokens[at].form.lower() if at < len(tokens) else "" for at in token}
        words |= {node.token: node.label for node in graph.nodes if node.lexical}
        sizes.update(words.values())
        ends = Counter[tuple[str, str, int]]()
        for source, target, label in graph.edges:
            if token[source] != token[target] and not label.endswith(IMPLIED):
                role = role_of(label).lower()
                uses[role] += 1
                ends.update([(role, "origin", token[source]), (role, "target", token[target])])
        for (role, end, at), degree in ends.items():
            degrees[role, end][words[at], degree] += 1
            on_root[role, end] += degree * (at == len(tokens))
    labels = Labels(sizes)

    def preference(role: str, end: str) -> tuple[bool, float]:
        cost = _cost(degrees[role, end], labels)
        if end == "target":
            cost = TARGET_WEIGHT * cost + MARGIN * uses[role]
        return on_root[role, end] < ROOT_SHARE * uses[role], cost

    return {role: min(ENDS, key=lambda end: preference(role, end)) for role in uses}


def _cost(degrees: Mapping[tuple[str, int], int], labels: Labels) -> float:
    """The negative log-likelihood of how many edges of one role each word has at one end.

    `degrees` counts the words with each lexical label and each number of edges from 1.
    """
    without = Counter(labels.counts)
    for (label, _), count in degrees.items():
        without[label] -= count
    cases = {**degrees, **{(label, 0): count for label, count in without.items() if count}}
    return sum(cases[case] * cost for case, cost in labels.costs(cases).items())
