"""The items that the official scorer of Semantic Dependency Parsing compares, as sets.

*Owls hoot* has two dependencies, the ARG1 from *hoot* to *Owls* and a virtual one into the top,
and one predication: the verb *hoot* with all its core edges. Its frame adds the verb's sense.
"""

import re
from collections.abc import Hashable, Set
from dataclasses import dataclass
from typing import NamedTuple

from amtool.bilexical import FRAME, POS, PRED, hull
from amtool.dependencies import is_punctuation
from amtool.graph import Graph, Sentence
from amtool.scoring.places import Places

TOP = "(top)"  # the label of a virtual edge
_ANY = re.compile(".*")
CORE_LABELS = {
    "dm": _ANY,
    "pas": re.compile(r"(adj|coord)_ARG[12]|prep_ARG[1-3]|verb_ARG[1-4]|(adj|prep|verb)_MOD"),
    "psd": re.compile(".*-arg"),
    "sdp": _ANY,
}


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
