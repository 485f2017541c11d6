"""Which metrics each graphbank has. A metric turns pairs of sentences into their counts."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from amtool.dependencies import TREEBANKS
from amtool.errors import AmtoolError
from amtool.graph import Graph, Sentence
from amtool.scoring import amr, attachment, sdp
from amtool.scoring.counts import Counts, overlap
from amtool.scoring.edm import edm
from amtool.scoring.edm_compat import edm_compat
from amtool.scoring.labels import Labelled, mapped_edges
from amtool.scoring.node_properties import bundles, count_properties
from amtool.scoring.places import places
from amtool.scoring.smatch import EXACT, Budget, search, smatch
from amtool.scoring.triples import CARG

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


def _graphs(pairs: Pairs, options: Options) -> Iterator[tuple[Graph, Graph]]:
    for sentences in pairs:
        gold, system = (sentence.graph or Graph() for sentence in sentences)
        yield (gold, system) if options.wiki else (amr.without_wiki(gold), amr.without_wiki(system))


def _searches(pairs: Pairs, options: Options, properties: frozenset[str] | None) -> list[Search]:
    known = pairs.searches if isinstance(pairs, SharedPairs) else {}
    if (properties, options) not in known:
        known[properties, options] = [
            (gold, system, *search(gold, system, properties, options.budget))
            for gold, system in _graphs(pairs, options)
        ]
    return known[properties, options]


def _smatch(properties: frozenset[str] | None) -> Metric:
    def count(pairs: Pairs, options: Options) -> list[Counts]:
        return [counts for _, _, counts, _ in _searches(pairs, options, properties)]

    def edges(pairs: Pairs, options: Options) -> list[tuple[Labelled, Labelled]]:
        found = _searches(pairs, options, properties)
        return [mapped_edges(gold, system, mapping) for gold, system, _, mapping in found]

    return Metric("smatch", "Smatch", count, edges=edges)


def _edm(pairs: Pairs, options: Options) -> list[Counts]:
    if options.edm_compat:
        return edm_compat(pairs)
    return [edm(*pair) for pair in _graphs(pairs, options)]


def _properties(pairs: Pairs, options: Options) -> list[Counts]:
    """A gold corpus with no properties at all cannot tell whether a system's are right."""
    if not any(any(bundles(gold.graph)) for gold, _ in pairs if gold.graph):
        return [Counts()] * len(pairs)
    return [
        count_properties(gold, system, mapping, options.budget)
        for gold, system, _, mapping in _searches(pairs, options, CARG)
    ]


def _sdp(graphbank: str) -> list[Metric]:
    core = sdp.CORE_LABELS[graphbank]

    def items(pairs: Pairs, options: Options) -> Iterator[Iterator[sdp.Items]]:
        for sentences in pairs:
            graphs = (sdp.scored_graph(each, options.punctuation) for each in sentences)
            sides = zip(graphs, places(*sentences), strict=True)
            yield (sdp.Items(graph, at, core, options.tops) for graph, at in sides)

    def shared(view: Callable[[sdp.Items], Set[Hashable]]) -> Count:
        return lambda pairs, options: [overlap(*map(view, pair)) for pair in items(pairs, options)]

    def exact(view: Callable[[sdp.Items], Set[Hashable]]) -> Count:
        return lambda pairs, options: [
            Counts(1, 1, int(view(gold) == view(system))) for gold, system in items(pairs, options)
        ]

    def edges(pairs: Pairs, options: Options) -> list[tuple[Labelled, Labelled]]:
        return [(gold.labeled(), system.labeled()) for gold, system in items(pairs, options)]

    return [
        Metric("labeled", "Labelled", shared(sdp.Items.labeled), edges=edges),
        Metric("unlabeled", "Unlabelled", shared(sdp.Items.unlabeled)),
        Metric("predications", "Predications", shared(sdp.Items.predications)),
        Metric("frames", "Frames", shared(sdp.Items.frames)),
        Metric("labeled_exact", "Labelled exact", exact(sdp.Items.labeled), accuracy=True),
        Metric("unlabeled_exact", "Unlabelled exact", exact(sdp.Items.unlabeled), accuracy=True),
    ]


def _attachment() -> list[Metric]:
    def edges(pairs: Pairs, options: Options) -> list[tuple[attachment.Tree, attachment.Tree]]:
        return [attachment.dependencies(*pair, punctuation=options.punctuation) for pair in pairs]

    def share(view: attachment.View) -> Count:
        return lambda pairs, options: [
            attachment.accuracy(*trees, view) for trees in edges(pairs, options)
        ]

    return [
        Metric("las", "LAS", share(lambda edge: edge), accuracy=True, edges=edges),
        Metric("uas", "UAS", share(lambda edge: edge[:2]), accuracy=True),
        Metric("label_accuracy", "Label accuracy", share(lambda edge: edge[1:]), accuracy=True),
    ]


def _smatch_of(view: Callable[[Graph], Graph]) -> Count:
    return lambda pairs, options: [
        smatch(*map(view, pair), budget=options.budget) for pair in _graphs(pairs, options)
    ]


def _overlap_of(view: Callable[[Graph], Set[str]]) -> Count:
    return lambda pairs, options: [overlap(*map(view, pair)) for pair in _graphs(pairs, options)]


# A graphbank's first metric is its main one: it selects an epoch, and compares two systems.
METRICS: Mapping[str, Sequence[Metric]] = {
    **{graphbank: _sdp(graphbank) for graphbank in sdp.CORE_LABELS},
    "eds": (
        _smatch(CARG),
        Metric("edm", "EDM", _edm),
        Metric("properties", "Properties", _properties, optional=True),
    ),
    "amr": (_smatch(None),),
    **dict.fromkeys(TREEBANKS, _attachment()),
}
BREAKDOWNS: Mapping[str, Sequence[Metric]] = {
    "amr": (
        Metric("unlabeled", "Unlabelled", _smatch_of(amr.unlabeled)),
        Metric("no_wsd", "No word senses", _smatch_of(amr.without_senses)),
        Metric("concepts", "Concepts", _overlap_of(amr.concepts)),
        Metric("names", "Names", _overlap_of(amr.names)),
        Metric("negation", "Negation", _overlap_of(amr.negations)),
        Metric("wiki", "Wiki", _overlap_of(amr.wiki)),
        Metric("reentrancies", "Re-entrancies", _smatch_of(amr.reentrancies)),
        Metric("srl", "Semantic roles", _smatch_of(amr.semantic_roles)),
    ),
}


def metrics_of(graphbank: str) -> Sequence[Metric]:
    return _look_up(graphbank, METRICS, "there are no metrics")


def breakdown_of(graphbank: str) -> Sequence[Metric]:
    return _look_up(graphbank, BREAKDOWNS, "there is no breakdown")


def _look_up(corpus: str, table: Mapping[str, Sequence[Metric]], lack: str) -> Sequence[Metric]:
    """A corpus's graphbank is the part of its name before the first hyphen."""
    try:
        return table[corpus.partition("-")[0]]
    except KeyError:
        problem = f"{lack} for the graphbank {corpus!r}"
        own = "; a bank with your own rule table is sdp" * ("sdp" in table)
        raise AmtoolError(problem, remedy=f"use one of: {', '.join(table)}{own}") from None
