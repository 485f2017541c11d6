"""Changing the supertag of a tree's entry, while its spans and properties stay with their nodes.

The supertag keeps its type, so a well-typed tree stays well-typed.
"""

from amtool.algebra.constants import Constant
from amtool.algebra.trees import Entry, Properties


class EntryEditor:
    """A mutable copy of an entry that has a supertag.

    Change the attributes in place, and then call `entry`. Nodes keep their numbers until then.

    Attributes:
        root: The supertag's root node.
        labels: The label of each node, None at a slot and at the lexical node.
        edges: Triples (start node, end node, label).
        spans: The tokens (first, last + 1) that a node covers, if not just the entry's own.
        properties: The properties of the nodes that have any.
    """

    def __init__(self, entry: Entry) -> None:
        assert entry.supertag is not None
        self._entry, self._supertag = entry, entry.supertag
        self.root = 0
        self.labels = dict(enumerate(entry.supertag.labels))
        self.edges = list(entry.supertag.edges)
        self.spans = {node: (start, end) for node, start, end in entry.spans}
        self.properties = dict(entry.properties)

    def add(self, label: str, properties: Properties = ()) -> int:
        """Add a node, and return its number. An edge must then join it to the others."""
        node = max(self.labels) + 1
        self.labels[node], self.properties[node] = label, properties
        return node

    def remove(self, node: int) -> None:
        """Remove a node with its edges, span and properties."""
        del self.labels[node]
        self.spans.pop(node, None)
        self.properties.pop(node, None)
        self.edges = [edge for edge in self.edges if node not in edge[:2]]

    def entry(self) -> Entry:
        """Build the edited entry, with its nodes numbered canonically.

        Raises:
            AlgebraError: If the supertag is no longer connected.
        """
        index = {node: position for position, node in enumerate(self.labels)}
        lexical = self._supertag.lexical
        supertag, number = Constant.of(
            list(self.labels.values()),
            [(index[source], index[target], label) for source, target, label in self.edges],
            {source: index[node] for source, node in self._supertag.slots},
            root=index[self.root],
            lexical=None if lexical is None else index[lexical],
            type=self._supertag.type,
        )
        new = {node: number[position] for node, position in index.items()}
        spans = ((new[node], *span) for node, span in self.spans.items() if node in new)
        properties = (
            (new[node], own) for node, own in self.properties.items() if own and node in new
        )
        return self._entry._replace(
            supertag=supertag, spans=tuple(sorted(spans)), properties=tuple(sorted(properties))
        )
