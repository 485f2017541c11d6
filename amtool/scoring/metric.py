"""What a metric is: a function from pairs of sentences to their counts, with a name."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from amtool.errors import plural
from amtool.formats import mrp_amr
from amtool.graphs.graph import Graph, Sentence, Span
from amtool.scoring.counts import Counts
from amtool.scoring.labels import Labelled
from amtool.scoring.smatch import EXACT, Budget

# Each gold sentence with the system's.
Pairs = Sequence[tuple[Sentence, Sentence]]
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Options:
    """The choices that change a score. A metric ignores those that do not concern it.

    Attributes:
        budget: How much work Smatch may spend on one pair.
        edm_compat: Compute EDM as the older scorer does, faults included.
        wiki: Count AMR's `:wiki` links.
        tops: Count the virtual edges into the tops of bilexical graphs.
        punctuation: Count the edges at punctuation marks, in trees and bilexical graphs.
        different_sentences: The two graphs of a pair need not be of one sentence, so no score may
            rest on where a node is in the text.
    """

    budget: Budget = EXACT
    edm_compat: bool = False
    wiki: bool = True
    tops: bool = True
    punctuation: bool = True
    different_sentences: bool = False


class Search(NamedTuple):
    """Smatch's result for two graphs. `mapping` takes gold nodes to the system's."""

    gold: Graph
    system: Graph
    counts: Counts
    mapping: Mapping[int, int]


class SharedPairs(list[tuple[Sentence, Sentence]]):
    """Pairs of sentences with a cache, so that metrics can share a search: see `once`."""

    def __init__(self, pairs: Iterable[tuple[Sentence, Sentence]]) -> None:
        super().__init__(pairs)
        self.results: dict[Hashable, Any] = {}


def once(pairs: Pairs, key: Hashable, compute: Callable[[], Result]) -> Result:
    """Call `compute`, unless `pairs` is a `SharedPairs` that has its result under this key."""
    known = pairs.results if isinstance(pairs, SharedPairs) else {}
    if key not in known:
        known[key] = compute()
    result: Result = known[key]
    return result


Count = Callable[[Pairs, Options], list[Counts]]


@dataclass(frozen=True, slots=True)
class Metric:
    """One way to score a corpus.

    Attributes:
        key: Its name in JSON.
        title: Its name in a table.
        count: Computes the counts of each pair of sentences.
        accuracy: Whether it is one number, the share of the gold items that are correct.
        is_mean: Whether that number is a mean over sentences, whose counts mean nothing alone.
        edges: Gives the gold and the system's edges of each pair, for scores by label.
        optional: Whether a table leaves it out if the gold corpus has nothing for it to count.
        parts: The metrics whose counts add up to its own, if it has such.
        notes: Gives what a reader must know to make sense of its score on these pairs.
    """

    key: str
    title: str
    count: Count
    accuracy: bool = False
    is_mean: bool = False
    edges: Callable[[Pairs, Options], Iterable[tuple[Labelled, Labelled]]] | None = None
    optional: bool = False
    parts: tuple["Metric", ...] = ()
    notes: Callable[[Pairs, Options], Iterable[str]] | None = None


def untrimmed_anchors(pairs: Pairs, options: Options) -> list[str]:
    """Make a note of the pairs whose anchors differ, where no text shows if only in punctuation."""

    def anchors(graph: Graph) -> set[Span]:
        return {anchor for node in graph.nodes for anchor in node.anchors}

    textless = [(gold, system) for gold, system in pairs if not (gold.text or system.text)]
    sides = ((anchors(gold), anchors(system)) for gold, system in scored_graphs(textless, options))
    count = sum(bool(ours and theirs and ours != theirs) for ours, theirs in sides)
    if not count:
        return []
    return [
        f"Neither file has the text of {plural(count, 'sentence')} whose anchors differ, so "
        "punctuation cannot be trimmed from them. Give the text with --text."
    ]


def property_names(pairs: Pairs, options: Options) -> tuple[set[str], set[str]]:
    """Collect the names of the node properties that gold has, and those of the system."""
    names: tuple[set[str], set[str]] = set(), set()
    for graphs in scored_graphs(pairs, options):
        for own, graph in zip(names, graphs, strict=True):
            own.update(name.lower() for node in graph.nodes for name, _ in node.properties)
    return names


def scored_graphs(pairs: Pairs, options: Options) -> Iterator[tuple[Graph, Graph]]:
    """Yield each pair's two graphs, without `:wiki` if the options say so.

    A sentence that has no graph gets an empty one.
    """
    for sentences in pairs:
        gold, system = (sentence.graph or Graph() for sentence in sentences)
        yield (gold, system) if options.wiki else (without_wiki(gold), without_wiki(system))


def without_wiki(graph: Graph) -> Graph:
    """Remove AMR's links to Wikipedia."""
    return replace(graph, nodes=tuple(map(mrp_amr.without_wiki, graph.nodes)))
