"""The chance that each part of a parsed graph is right.

The network gives each token four probabilities: of its head, its edge label, its supertag and its
lexical label. A node's features are those of the token that brought it. An edge's are those of
both its ends, and of the path between them in the tree, whose operations joined them. A logistic
regression, fitted on dev, turns features into a chance. Another does so for the whole graph.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from amtool.algebra import NO_HEAD, Tree
from amtool.decoding.heads import Indices, Scores
from amtool.graphs.graph import Confidence, Graph, Sentence

Floats = NDArray[np.float64]

DIGITS = 4
_FLOOR = 1e-4  # a probability nearer than this to 0 or 1 tells no more
_OF_A_TOKEN = 12
SIZES = {"nodes": _OF_A_TOKEN, "edges": 2 * _OF_A_TOKEN + 4, "graph": 3}  # numbers of features


class Observation(NamedTuple):
    """A parsed sentence, with what the network thought of it.

    Attributes:
        sentence: It has its graph, which may be one of a derived bank.
        predicted: The tree that the decoder gave.
        repaired: What the graphbank made of that tree.
        evidence: For each entry of the tree, its four log-probabilities (N, 4).
        entries: For each node of the graph, the entry that brought it.
    """

    sentence: Sentence
    predicted: Tree
    repaired: Tree
    evidence: Scores
    entries: Sequence[int]

    @property
    def graph(self) -> Graph:
        return self.sentence.graph or Graph()


class Features(NamedTuple):
    """A row for each node and each edge of some graphs, in order, and the edges' labels."""

    nodes: Floats
    edges: Floats
    labels: Sequence[str]
    graph_of_node: Indices
    graph_of_edge: Indices
    graphs: int

    @staticmethod
    def of(observed: Sequence[Observation]) -> "Features":
        lengths = [len(each.repaired) for each in observed]
        heads: list[int] = []
        nodes: list[int] = []
        ends: list[tuple[int, int]] = []
        for each, start in zip(observed, accumulate(lengths, initial=0), strict=False):
            heads += [NO_HEAD if e.head == NO_HEAD else start + e.head for e in each.repaired]
            rows = [start + entry for entry in each.entries]
            nodes += rows
            ends += [(rows[source], rows[target]) for source, target, _ in each.graph.edges]
        parents = np.array(heads, dtype=np.intp)
        evidence = np.concatenate([each.evidence for each in observed]).astype(np.float64)
        evidence = np.clip(np.nan_to_num(evidence), np.log(_FLOOR), 0)
        tokens = _token_features(observed, evidence, parents, lengths)
        sources, targets = np.array(ends, dtype=np.intp).reshape(-1, 2).T
        path, steps = _paths(parents, evidence[:, 0] + evidence[:, 1], sources, targets)
        joining = np.column_stack([path, _doubt(path), steps == 0, steps > 1])
        numbers = np.arange(len(observed))
        return Features(
            tokens[nodes],
            np.hstack([tokens[sources], tokens[targets], joining]),
            [label for each in observed for _, _, label in each.graph.edges],
            numbers.repeat([len(each.entries) for each in observed]),
            numbers.repeat([len(each.graph.edges) for each in observed]),
            len(observed),
        )

    def of_graphs(self, nodes: Floats, edges: Floats) -> Floats:
        """Compute the features of the whole graphs, from the chances of their parts."""
        of_nodes = np.bincount(self.graph_of_node, -np.log(nodes), self.graphs)
        of_edges = np.bincount(self.graph_of_edge, -np.log(edges), self.graphs)
        return np.column_stack([of_nodes, of_edges, np.log(of_nodes + of_edges + _FLOOR)])


def _token_features(
    observed: Sequence[Observation], evidence: Floats, parents: Indices, lengths: Sequence[int]
) -> Floats:
    is_repaired = [
        before is not after and before[:4] != after[:4]
        for each in observed
        for before, after in zip(each.predicted, each.repaired, strict=True)
    ]
    total, attached = evidence.sum(axis=1), parents != NO_HEAD
    worst_child = np.zeros(len(total))
    np.minimum.at(worst_child, parents[attached], total[attached])
    sentence = np.arange(len(lengths)).repeat(lengths)
    mean = np.bincount(sentence, total)[sentence] / np.array(lengths)[sentence]
    context = [_doubt(worst_child), _doubt(mean), _doubt(total[parents]) * attached]
    return np.column_stack([evidence, _doubt(evidence), np.array(is_repaired), *context])


def _doubt(log_probabilities: Floats) -> Floats:
    """Compute log(1 - p), which tells 99% from 99.9% where log p hardly does."""
    return np.log(1 + _FLOOR - np.exp(log_probabilities))


def _paths(
    parents: Indices, weights: Floats, one: Indices, other: Indices
) -> tuple[Floats, Indices]:
    """Sum the `weights` of the tree edges between each pair of rows, and count those edges.

    A row's weight is that of the edge to its parent. The deeper end climbs until the two meet.

    >>> parents, weights = np.array([1, NO_HEAD, 1]), np.array([-1.0, 0, -2])
    >>> _paths(parents, weights, np.array([0, 0]), np.array([1, 2]))
    (array([-1., -3.]), array([1, 2]))
    """
    depth = np.zeros(len(parents) + 1, dtype=np.intp)  # the last is that of NO_HEAD
    above = np.arange(len(parents))
    while (is_inside := above != NO_HEAD).any():
        depth[:-1] += is_inside
        above = np.where(is_inside, parents[above], NO_HEAD)
    total, steps = np.zeros(len(one)), np.zeros(len(one), dtype=np.intp)
    while (apart := one != other).any():
        is_deeper = depth[one] >= depth[other]
        deep, other = np.where(is_deeper, one, other), np.where(is_deeper, other, one)
        total += np.where(apart, weights[deep], 0)
        steps += apart
        one = np.where(apart, parents[deep], deep)
    return total, steps


@dataclass(frozen=True)
class Calibration:
    """The weights of the three regressions, each with its bias last, and a bias by edge label."""

    nodes: Sequence[float]
    edges: Sequence[float]
    graph: Sequence[float]
    labels: Mapping[str, float]

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> "Calibration":
        """Read what `asdict` made. Raise ValueError if the weights do not fit the features."""
        weights = {part: list(map(float, data[part])) for part in SIZES}
        labels = {label: float(bias) for label, bias in data["labels"].items()}
        fits = all(len(weights[part]) == size + 1 for part, size in SIZES.items())
        if not fits or not np.isfinite([*chain(*weights.values()), *labels.values()]).all():
            raise ValueError("the weights of the confidence are damaged")
        return Calibration(weights["nodes"], weights["edges"], weights["graph"], labels)

    def of_parts(self, features: Features) -> tuple[Floats, Floats]:
        """Compute the chance of each node and of each edge."""
        biases = np.array([self.labels.get(label, 0.0) for label in features.labels])
        return _chance(features.nodes, self.nodes), _chance(features.edges, self.edges, biases)

    def rate(self, observed: Sequence[Observation]) -> list[Sentence]:
        """Return the sentences, each with the `confidence` of its graph."""
        features = Features.of(observed)
        nodes, edges = self.of_parts(features)
        graphs = _chance(features.of_graphs(nodes, edges), self.graph)
        # A graph is right only if all its parts are, and an empty one is a placeholder.
        np.minimum.at(graphs, features.graph_of_node, nodes)
        np.minimum.at(graphs, features.graph_of_edge, edges)
        of_nodes, of_edges, of_graphs = (
            iter(chances.round(DIGITS).tolist()) for chances in (nodes, edges, graphs)
        )
        rated = []
        for each, whole in zip(observed, of_graphs, strict=True):
            graph = each.graph
            own = (
                tuple(islice(of_nodes, len(graph.nodes))),
                tuple(islice(of_edges, len(graph.edges))),
            )
            confidence = Confidence(whole if graph.nodes else 0.0, *own)
            rated.append(replace(each.sentence, graph=replace(graph, confidence=confidence)))
        return rated


def _chance(features: Floats, weights: Sequence[float], biases: Floats | float = 0.0) -> Floats:
    # Not a matrix product, whose rounding would depend on the number of rows.
    logits = (features * weights[:-1]).sum(axis=1) + weights[-1] + biases
    chances: Floats = 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
    return chances
