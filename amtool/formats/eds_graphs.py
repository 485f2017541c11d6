"""What the notations of EDS share: variables, anchors, and the graphs that they can hold."""

import re
from collections.abc import Iterable, Sequence

from amtool.errors import AmtoolError
from amtool.graphs.declarations import declared
from amtool.graphs.graph import Graph, Sentence, Span

GRAPHBANK = "eds"
SORT = "type"  # the property that keeps the `x` of `{x NUM sg}`
NO_SORT = "u"
# The properties that the grammar declares for events (e) and for instances (x).
_SORT_OF = {
    **dict.fromkeys(("SF", "TENSE", "MOOD", "PROG", "PERF"), "e"),
    **dict.fromkeys(("PERS", "NUM", "GEND", "IND", "PT", "PRONTYPE", "DIV"), "x"),
}
ANCHOR = r"<(-?[0-9]{1,9}):(-?[0-9]{1,9})>"
_VARIABLE = re.compile(r"[A-Za-z_]\w*", re.ASCII)
ROLE = re.compile(r"[\w+*'.-]+")
_NOWHERE = Span(-1, -1)


def graph_of(sentence: Sentence, format: str) -> Graph:
    """Return the sentence's graph, after checking that the notations of EDS can spell it.

    Raises AmtoolError, naming `format`, for a bank that is not anchored or an odd edge label.
    """
    assert sentence.graph is not None
    if sentence.graphbank and declared(sentence.graphbank).kind != "anchored":
        raise unfit(format, f"a graph of {sentence.graphbank}")
    for label in dict.fromkeys(edge.label for edge in sentence.graph.edges):
        if not ROLE.fullmatch(label):
            raise unfit(format, f"the edge label {label!r}")
    return sentence.graph


def unfit(format: str, what: str) -> AmtoolError:
    """Make the error that `format` cannot hold `what`, for the caller to raise."""
    return AmtoolError(f"{format} cannot hold {what}", remedy="write mrp instead")


def variables(graph: Graph) -> Sequence[str]:
    """Choose a variable for each node: its own name if all are valid and distinct, or `n0`, ..."""
    names = [node.name or _default(position) for position, node in enumerate(graph.nodes)]
    if len(set(names)) == len(names) and all(map(_VARIABLE.fullmatch, names)):
        return names
    return [_default(position) for position in range(len(names))]


def node_name(variable: str, position: int) -> str | None:
    """Return a variable as the name of the node at `position`, or None if amtool made it up."""
    return None if variable == _default(position) else variable


def implied_sort(names: Iterable[str]) -> str:
    """Infer a node's sort from the `names` of its properties. `i` covers both `e` and `x`.

    >>> [implied_sort(names) for names in (["TENSE"], ["num"], ["TENSE", "NUM"], ["COLOUR"])]
    ['e', 'x', 'i', 'u']
    """
    sorts = {_SORT_OF[name] for name in map(str.upper, names) if name in _SORT_OF}
    if len(sorts) > 1:
        return "i"
    return sorts.pop() if sorts else NO_SORT


def parse_anchors(text: str) -> tuple[Span, ...]:
    """Read each `<from:to>`. The grammar gives `<-1:-1>` to a node that has no anchor."""
    spans = (Span(int(start), int(end)) for start, end in re.findall(ANCHOR, text))
    return tuple(span for span in spans if span != _NOWHERE)


def format_anchors(anchors: Sequence[Span]) -> str:
    """Write each anchor as `<from:to>`."""
    return "".join([f"<{start}:{end}>" for start, end in anchors])


def _default(position: int) -> str:
    return f"n{position}"
