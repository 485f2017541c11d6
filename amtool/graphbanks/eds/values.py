"""The nodes of a value that the network saw as one token.

*Twenty-five* has one `card("25")` in the tree, and the grammar's `plus` of 20 and 5 in the graph.
*Two and a half* is such a sum too.
*9 am* has one hour in the tree, and `_am_x` beside it in the graph.
"""

from amtool.algebra import Entry, Properties
from amtool.algebra.editing import EntryEditor
from amtool.graphbanks.eds.labelling import HOURS
from amtool.graphs.graph import Edge, Node, Span, Token
from amtool.graphs.reserved import CARG
from amtool.text.normalization import normalize
from amtool.text.numbers import PLUS, Number, spelled_numbers
from amtool.text.values import half_of_day, mixed_fraction, read_value

EXPANDED = frozenset({"card", "ord", "fraction", *HOURS})  # labels that `expand` may change
# For a kind of value: the predicate that carries it as a `carg`, and the related predicates whose
# supertags it may borrow.
_CARRIERS = {"fraction": ("fraction", {"card"}), "date": ("dofm", {"dofw", "mofy", "yofc"})}


def with_own_carrier(entry: Entry, token: Token) -> Entry:
    """Correct the predicate of a fraction or a date that took the supertag of a related value.

    *1/2* may be parsed with the supertag of a cardinal, whose `card` then becomes `fraction`.
    """
    value = read_value(token.form)
    if entry.supertag is None or value is None or value.kind not in _CARRIERS:
        return entry
    own, related = _CARRIERS[value.kind]
    editor = EntryEditor(entry)
    editor.labels = {
        node: own if label in related else label for node, label in editor.labels.items()
    }
    return editor.entry()


def expand(nodes: list[Node], edges: list[Edge], node: int, text: str, token: Span) -> None:
    """Add the nodes of a value's parts, if `node` holds a whole sum or time of day.

    Args:
        nodes: The nodes of the graph. This list is changed.
        edges: Its edges. This list is changed too.
        node: The position in `nodes` of the value's node.
        text: The sentence's text.
        token: The characters of the value's token in `text`.
    """
    form = text[token.start : token.end]
    if form.isdecimal() or form.isalpha():
        return
    written = normalize(form)
    value = read_value(written.text)
    if value is None or (CARG, value.text) not in nodes[node].properties:
        return
    label = nodes[node].label
    others = tuple(pair for pair in nodes[node].properties if pair[0] != CARG)

    def anchors(start: int, end: int) -> tuple[Span]:
        inside = written.original(start, end)
        return (Span(token.start + inside.start, token.start + inside.end),)

    def add(number: Number, words: list[tuple[int, int]], at: int, properties: Properties) -> None:
        """As in the grammar, an operation is anchored on the word that brings it."""
        if not number.parts:
            constant = ((CARG, str(number.value)),)
            nodes[at] = Node(label, anchors(*words[number.start]), constant)
            return
        anchor_word = number.parts[0].end - 1 if number.operation == PLUS else number.end - 1
        nodes[at] = Node(number.operation, anchors(*words[anchor_word]), properties)
        for role, part in zip(("ARG2", "ARG3"), number.parts, strict=True):
            edges.append(Edge(at, len(nodes), role))
            nodes.append(Node(None))
            add(part, words, len(nodes) - 1, ())

    if label in HOURS:
        if time := half_of_day(written.text):
            half, hour, rest = time
            nodes[node] = nodes[node]._replace(anchors=anchors(*hour))
            edges.append(Edge(len(nodes), node, "ARG1"))
            nodes.append(Node(f"_{half}_x", anchors(*rest)))
        return
    if mixed := mixed_fraction(written.text):
        whole, fraction = (anchors(*stretch) for stretch in mixed)
        digits, part = value.text.split()
        nodes[node] = Node(PLUS, whole, others)
        edges += [Edge(node, len(nodes), "ARG2"), Edge(node, len(nodes) + 1, "ARG3")]
        nodes.append(Node("card", whole, ((CARG, digits),)))
        nodes.append(Node("fraction", fraction, ((CARG, part),)))
        expand(nodes, edges, len(nodes) - 2, text, whole[0])
        return
    for number, words in spelled_numbers(written.text):
        if number.has_sum and str(number.value) == value.text:
            add(number, words, node, others)
