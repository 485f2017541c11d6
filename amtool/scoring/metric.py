"""What a metric is: a function from pairs of sentences to their counts, with a name."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from amtool.graphs.graph import Graph, Sentence
from amtool.scoring.counts import Counts
from amtool.scoring.labels import Labelled
from amtool.scoring.smatch import EXACT, Budget

# Each gold sentence with the system's.
Pairs = Sequence[tuple[Sentence, Sentence]]


@dataclass(frozen=True, slots=True)
class Options:
    """The choices that change a score. A metric heeds those that concern it."""

    budget: Budget = EXACT
    edm_compat: bool = False
    wiki: bool = True
    tops: bool = True
    punctuation: bool = True


# Both graphs of a pair, Smatch's counts for them, and its mapping of their nodes.
Search = tuple[Graph, Graph, Counts, Mapping[int, int]]


class SharedPairs(list[tuple[Sentence, Sentence]]):
    """Pairs that keep Smatch's searches, so that several metrics need only one of each."""

    def __init__(self, pairs: Iterable[tuple[Sentence, Sentence]]) -> None:
        super().__init__(pairs)
        self.searches: dict[tuple[frozenset[str] | None, Options], list[Search]] = {}


Count = Callable[[Pairs, Options], list[Counts]]


@dataclass(frozen=True, slots=True)
class Metric:
    """`key` is its name in JSON, and `title` its name in a table.

    An `accuracy` is one number, the share of the gold items that are correct. `edges` gives, for
    each pair, the edges of both sides as the metric sees them. An `optional` metric counts what
    not every corpus has, and a table leaves it out where there is nothing to count.
    """

    key: str
    title: str
    count: Count
    accuracy: bool = False
    edges: Callable[[Pairs, Options], Iterable[tuple[Labelled, Labelled]]] | None = None
    optional: bool = False


def scored_graphs(pairs: Pairs, options: Options) -> Iterator[tuple[Graph, Graph]]:
    """The two graphs of each pair, as the options have them scored. An absent one is empty."""
    for sentences in pairs:
        gold, system = (sentence.graph or Graph() for sentence in sentences)
        yield (gold, system) if options.wiki else (without_wiki(gold), without_wiki(system))


def without_wiki(graph: Graph) -> Graph:
    """The graph without AMR's links to Wikipedia."""
    nodes = (
        node._replace(properties=tuple(p for p in node.properties if p[0].lower() != "wiki"))
        for node in graph.nodes
    )
    return replace(graph, nodes=tuple(nodes))
