"""What a metric is: a function from pairs of sentences to their counts, with a name."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from amtool.graphs.graph import Graph, Sentence
from amtool.scoring.counts import Counts
from amtool.scoring.labels import Labelled
from amtool.scoring.smatch import EXACT, Budget

# Each gold sentence with the system's.
Pairs = Sequence[tuple[Sentence, Sentence]]


@dataclass(frozen=True, slots=True)
class Options:
    """The choices that change a score. A metric ignores those that do not concern it.

    Attributes:
        budget: How much work Smatch may spend on one pair.
        edm_compat: Compute EDM as the older scorer does, faults included.
        wiki: Count AMR's `:wiki` links.
        tops: Count the virtual edges into the tops of bilexical graphs.
        punctuation: Count the edges at punctuation marks, in trees and bilexical graphs.
    """

    budget: Budget = EXACT
    edm_compat: bool = False
    wiki: bool = True
    tops: bool = True
    punctuation: bool = True


class Search(NamedTuple):
    """Smatch's result for two graphs. `mapping` takes gold nodes to the system's."""

    gold: Graph
    system: Graph
    counts: Counts
    mapping: Mapping[int, int]


class SharedPairs(list[tuple[Sentence, Sentence]]):
    """Pairs of sentences with a cache of Smatch's results, so that metrics can share a search."""

    def __init__(self, pairs: Iterable[tuple[Sentence, Sentence]]) -> None:
        super().__init__(pairs)
        self.searches: dict[tuple[frozenset[str] | None, Options], list[Search]] = {}


Count = Callable[[Pairs, Options], list[Counts]]


@dataclass(frozen=True, slots=True)
class Metric:
    """One way to score a corpus.

    Attributes:
        key: Its name in JSON.
        title: Its name in a table.
        count: Computes the counts of each pair of sentences.
        accuracy: Whether it is one number, the share of the gold items that are correct.
        edges: Gives the gold and the system's edges of each pair, for scores by label.
        optional: Whether a table leaves it out if the gold corpus has nothing for it to count.
    """

    key: str
    title: str
    count: Count
    accuracy: bool = False
    edges: Callable[[Pairs, Options], Iterable[tuple[Labelled, Labelled]]] | None = None
    optional: bool = False


def scored_graphs(pairs: Pairs, options: Options) -> Iterator[tuple[Graph, Graph]]:
    """Yield each pair's two graphs, without `:wiki` if the options say so.

    A sentence that has no graph gets an empty one.
    """
    for sentences in pairs:
        gold, system = (sentence.graph or Graph() for sentence in sentences)
        yield (gold, system) if options.wiki else (without_wiki(gold), without_wiki(system))


def without_wiki(graph: Graph) -> Graph:
    """Remove AMR's links to Wikipedia."""
    nodes = (
        node._replace(properties=tuple(p for p in node.properties if p[0].lower() != "wiki"))
        for node in graph.nodes
    )
    return replace(graph, nodes=tuple(nodes))
