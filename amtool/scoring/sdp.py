"""The items that the official scorer of Semantic Dependency Parsing compares, as sets.

*Owls hoot* has two dependencies, the ARG1 from *hoot* to *Owls* and a virtual one into the top,
and one predication: the verb *hoot* with all its core edges. Its frame adds the verb's sense.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from dataclasses import dataclass
from typing import NamedTuple

from amtool.errors import plural
from amtool.formats.conll.enhanced import count_empty_nodes
from amtool.graphs.bilexical import FRAME, POS, PRED, hull
from amtool.graphs.declarations import Declaration
from amtool.graphs.dependencies import is_punctuation
from amtool.graphs.graph import Graph, Sentence
from amtool.scoring.counts import Counts, overlap
from amtool.scoring.labels import Labelled
from amtool.scoring.metric import Count, Metric, Options, Pairs
from amtool.scoring.places import Places, places

TOP = "(top)"  # the label of a virtual edge
# With fewer of its senses known to gold than this, a system has another inventory, not mistakes.
_KNOWN_SENSES = 0.1


class Dependency(NamedTuple):
    """An edge between two words. The head is None for the edge into a top or a root."""

    head: Hashable
    dependent: Hashable
    label: str


def scored_graph(sentence: Sentence, punctuation: bool) -> Graph:
    """Return the sentence's graph; unless `punctuation`, without edges and tops at such marks."""
    graph, text = sentence.graph or Graph(), sentence.text
    if punctuation or text is None:
        return graph
    marks = {at for at, node in enumerate(graph.nodes) if is_punctuation(text[slice(*hull(node))])}
    edges = (edge for edge in graph.edges if edge.source not in marks and edge.target not in marks)
    return Graph(graph.nodes, tuple(edges), tuple(top for top in graph.tops if top not in marks))


@dataclass(frozen=True, slots=True)
class Items:
    """The sets of items that SDP's metrics draw from one graph.

    Attributes:
        places: For each node, what identifies its word in both graphs of a pair.
        core: Matches the labels of the edges that belong to a predication.
        tops: Whether each top counts as a virtual edge.
    """

    graph: Graph
    places: Places
    core: re.Pattern[str]
    tops: bool

    def labeled(self) -> Set[Dependency]:
        at = self.places
        edges = {Dependency(at[a], at[b], label) for a, b, label in self.graph.edges}
        return edges | {Dependency(None, at[top], TOP) for top in self.graph.tops if self.tops}

    def unlabeled(self) -> Set[Hashable]:
        return {(edge.head, edge.dependent) for edge in self.labeled()}

    def predications(self) -> Set[Hashable]:
        return {(verb, arguments) for verb, arguments, _sense in self.frames()}

    def frames(self) -> Set[tuple[Hashable, Hashable, str | None]]:
        """List each verb that is a predicate, with its core edges (perhaps none) and its sense."""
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
    """Return the official scorer's metrics for a bilexical graphbank, and nothing for others."""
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

    of_verbs = [
        Metric("predications", "Predications", shared(Items.predications)),
        Metric("frames", "Frames", shared(Items.frames), notes=_frame_notes),
    ]
    return [
        Metric("labeled", "Labelled", shared(Items.labeled), edges=edges, notes=_empty_nodes),
        Metric("unlabeled", "Unlabelled", shared(Items.unlabeled)),
        *([] if bank.enhanced else of_verbs),
        Metric("labeled_exact", "Labelled exact", exact(Items.labeled), accuracy=True),
        Metric("unlabeled_exact", "Unlabelled exact", exact(Items.unlabeled), accuracy=True),
    ]


def _empty_nodes(pairs: Pairs, options: Options) -> Iterator[str]:
    """Say what becomes of the empty nodes of enhanced dependencies, if a file has any."""
    for side, name in enumerate(("Gold", "The system")):
        if count := sum(count_empty_nodes(pair[side].graph or Graph()) for pair in pairs):
            yield (
                f"{name} has {plural(count, 'empty node')}. The edges there are not scored, and a "
                "word with no other head is scored by its basic relation."
            )


def _frame_notes(pairs: Pairs, options: Options) -> Iterator[str]:
    """Say why frames or predications score nothing, where that is no matter of parsing well."""
    gold, system = ([pair[side] for pair in pairs] for side in (0, 1))
    expected, found = _values(gold, FRAME), _values(system, FRAME)
    known = sum(count for sense, count in found.items() if sense in expected)
    if expected and known < _KNOWN_SENSES * found.total():
        ours, theirs = expected.most_common(1)[0][0], found.most_common(1)[0][0]
        yield (
            f"The sense inventories differ: gold has senses such as {ours!r}, and the system such "
            f"as {theirs!r}. So frames cannot match. The other scores do not count senses."
        )
    if not any(sentence.graph and sentence.graph.nodes for sentence in system):
        return
    if expected and not found:
        yield "The system has no senses, so frames cannot match."
    if _values(gold, POS) and not _values(system, POS):
        yield "The system has no tags to mark its verbs, so it has no predications or frames."


def _values(sentences: Iterable[Sentence], name: str) -> Counter[str]:
    nodes = (node for sentence in sentences for node in (sentence.graph or Graph()).nodes)
    return Counter(value for node in nodes for key, value in node.properties if key == name)
