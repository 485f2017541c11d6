"""A corpus with the labels that `--components` and `--label-map` ask for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from amtool.errors import AmtoolError, Location
from amtool.graphs.declarations import declared
from amtool.graphs.dependencies import RELATION
from amtool.graphs.graph import Graph, Node, Sentence
from amtool.graphs.labels.components import reduced, size_of
from amtool.graphs.labels.maps import LabelMap


@dataclass(frozen=True, slots=True)
class Relabelling:
    """A change of labels: first to a number of TUT `components`, then by each of the `maps`.

    By default nothing changes.
    """

    components: int | None = None
    maps: tuple[LabelMap, ...] = ()

    def label(self, label: str) -> str:
        """Return the coarse form of one label."""
        label = reduced(label, self.components) if self.components else label
        for coarse in self.maps:
            label = coarse(label)
        return label

    def sentence(self, sentence: Sentence) -> Sentence:
        """Relabel a sentence's graph and dependency tree, and drop its aligned graph.

        Raises:
            AmtoolError: If labels are to change and the sentence has an AM tree.
        """
        if not (self.components or self.maps):
            return sentence
        graph, tree = sentence.graph, sentence.tree
        if tree and not declared(sentence.graphbank).is_treebank:
            problem = "the labels inside an AM tree cannot be changed"
            raise AmtoolError(problem, sentence.location, "give the graphs instead")
        return replace(
            sentence,
            graph=graph and self._graph(graph),
            aligned=None,  # it is made anew from the graph
            tree=tree and tuple(entry._replace(label=self.label(entry.label)) for entry in tree),
        )

    def corpus(
        self, sentences: Iterable[Sentence], *, predicted: bool = False
    ) -> Iterator[Sentence]:
        """Relabel a corpus lazily, and check that it has the components that are asked for.

        Args:
            predicted: Whether the sentences are a parser's output. Their graphbank is then not
                checked, and two components are enough, since labels with all three are rare.

        Raises:
            AmtoolError: If the graphbank's labels have no components or, after the last sentence,
                if no label had as many as are asked for.
        """
        finest, location = 1, None
        for sentence in sentences:
            if not location and sentence.location:
                location = Location(sentence.location.path)
            if self.components:
                if not declared(sentence.graphbank).label_components and not predicted:
                    remedy = "use --label-map for other graphbanks, or -g tut if this is TUT"
                    raise AmtoolError("only TUT's labels have components", location, remedy)
                finest = max([finest, *map(size_of, _labels(sentence))])
            yield self.sentence(sentence)
        if self.components and finest < min(self.components, 2 if predicted else 3):
            problem = f"its labels lack {self.components} components: the finest have {finest}"
            raise AmtoolError(problem, location, f"give --components {finest}, or native TUT files")

    def _graph(self, graph: Graph) -> Graph:
        """Edges between the same two nodes become one if they get the same label."""
        edges = dict.fromkeys(edge._replace(label=self.label(edge.label)) for edge in graph.edges)
        return Graph(tuple(map(self._node, graph.nodes)), tuple(edges), graph.tops)

    def _node(self, node: Node) -> Node:
        properties = ((k, self.label(v) if k == RELATION else v) for k, v in node.properties)
        return node._replace(properties=tuple(properties))


def _labels(sentence: Sentence) -> Iterator[str]:
    graph = sentence.graph or Graph()
    yield from (edge.label for edge in graph.edges)
    yield from (dict(graph.nodes[top].properties).get(RELATION, "") for top in graph.tops)
    yield from (entry.label for entry in sentence.tree or ())
