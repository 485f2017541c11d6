"""The items that the official scorer of Semantic Dependency Parsing compares, as sets.

*Owls hoot* has two dependencies, the ARG1 from *hoot* to *Owls* and a virtual one into the top,
and one predication: the verb *hoot* with all its core edges. Its frame adds the verb's sense.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Set
from dataclasses import dataclass
from typing import NamedTuple

from amtool.graphs.bilexical import FRAME, POS, PRED, hull
from amtool.graphs.declarations import Declaration
from amtool.graphs.dependencies import is_punctuation
from amtool.graphs.graph import Graph, Sentence
from amtool.scoring.counts import Counts, overlap
from amtool.scoring.labels import Labelled
from amtool.scoring.metric import Count, Metric, Options, Pairs
from amtool.scoring.places import Places, places

TOP = "(top)"  # the label of a virtual edge


class Dependency(NamedTuple):
    head: Hashable
    dependent: Hashable
    label: str


def scored_graph(sentence: Sentence, punctuation: bool) -> Graph:
    """The graph or, without `punctuation`, all of it but the edges and tops at such words."""
    graph, text = sentence.graph or Graph(), sentence.text
    if punctuation or text is None:
        return graph
    marks = {at for at, node in enumerate(graph.nodes) if is_punctuation(text[slice(*hull(node))])}
    edges = (edge for edge in graph.edges if marks.isdisjoint(edge[:2]))
    return Graph(graph.nodes, tuple(edges), tuple(top for top in graph.tops if top not in marks))


@dataclass(frozen=True, slots=True)
class Items:
    graph: Graph
    places: Places
    core: re.Pattern[str]
    tops: bool

    def labeled(self) -> Set[Dependency]:
        at = self.places
        edges = {Dependency(at[a], at[b], label) for a, b, label in self.graph.edges}
        return edges | {Dependency(None, at[top], TOP) for top in self.graph.tops if self.tops}

    def unlabeled(self) -> Set[Hashable]:
        return {dependency[:2] for dependency in self.labeled()}

    def predications(self) -> Set[Hashable]:
        return {frame[:2] for frame in self.frames()}

    def frames(self) -> Set[tuple[Hashable, Hashable, str | None]]:
        """Each verb that is a predicate, with its core edges (perhaps none) and its sense."""
        properties = [dict(node.properties) for node in self.graph.nodes]
        arguments: dict[int, set[Hashable]] = {
            node: set() for node, own in enumerate(properties) if PRED in own
        }
        for source, target, label in self.graph.edges:
            found = arguments.setdefault(source, set())
            if self.core.fullmatch(label):
                found.add((self.places[target], label))
        return {
            (self.places[node], frozenset(found), properties[node].get(FRAME))
            for node, found in arguments.items()
            if properties[node].get(POS, "").startswith("V")
        }


def metrics(bank: Declaration) -> list[Metric]:
    """The official scorer's metrics, for a bilexical bank."""
    if bank.kind != "bilexical":
        return []
    core = re.compile(bank.core_labels)

    def items(pairs: Pairs, options: Options) -> Iterator[Iterator[Items]]:
        for sentences in pairs:
            graphs = (scored_graph(each, options.punctuation) for each in sentences)
            sides = zip(graphs, places(*sentences), strict=True)
            yield (Items(graph, at, core, options.tops) for graph, at in sides)

    def shared(view: Callable[[Items], Set[Hashable]]) -> Count:
        return lambda pairs, options: [overlap(*map(view, pair)) for pair in items(pairs, options)]

    def exact(view: Callable[[Items], Set[Hashable]]) -> Count:
        return lambda pairs, options: [
            Counts(1, 1, int(view(gold) == view(system))) for gold, system in items(pairs, options)
        ]

    def edges(pairs: Pairs, options: Options) -> list[tuple[Labelled, Labelled]]:
        return [(gold.labeled(), system.labeled()) for gold, system in items(pairs, options)]

    return [
        Metric("labeled", "Labelled", shared(Items.labeled), edges=edges),
        Metric("unlabeled", "Unlabelled", shared(Items.unlabeled)),
        Metric("predications", "Predications", shared(Items.predications)),
        Metric("frames", "Frames", shared(Items.frames)),
        Metric("labeled_exact", "Labelled exact", exact(Items.labeled), accuracy=True),
        Metric("unlabeled_exact", "Unlabelled exact", exact(Items.unlabeled), accuracy=True),
    ]
