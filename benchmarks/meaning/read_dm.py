"""Does a DM graph hold what a case wants?

A node is a token: its label is the lemma, and its property `frame` the sense. So a value is right
if its words all have nodes, each labelled for its own word, and one has a frame of the right sort.
"""

import re

from benchmarks.meaning.cases import Case, Want
from benchmarks.meaning.graphs import Graph, Node, overlap
from benchmarks.meaning.spelling import fold, letters
from benchmarks.meaning.tables import NEGATORS, values_of

_FRAMES = {
    "number": r"card|fraction|plus|times",
    "ordinal": r"ord",
    "day": r"dofm",
    "year": r"yofc",
    "month": r"mofy",
    "weekday": r"dofw",
    "time": r"(basic_)?numbered_hour",
    "unit": r"n(_.*)?|u_unknown",
    "currency": r"n(_.*)?|u_unknown",
    "noun": r"n(_.*)?|u_unknown",
    "verb": r"v(_.*)?|u_unknown",
}
# The characters that need a node: a sign, and any word but those that only join a number's parts.
_NEEDED = re.compile(r"^[-−]|\b(?!(?:and|a)\b)\w+|[$£€¥₹%]", re.IGNORECASE)


def has_values(graph: Graph, case: Case) -> bool:
    """Return whether `graph` holds every value of `case`, and nothing wrong in their places."""
    if not all(_holds(graph, want) for want in case.wants):
        return False
    nodes = {want.role: set(graph.on(want.span)) for want in case.wants}
    measures = nodes.get("unit") or nodes.get("currency")
    return not measures or any(measures & set(graph.targets(i)) for i in nodes["number"])


def has_negation(graph: Graph, case: Case) -> bool:
    """Return whether `graph` is negated once, on the case's negator; for a control, not at all."""
    found = [index for index, node in enumerate(graph.nodes) if _is_negative(node)]
    if len(found) != len(case.wants):
        return False
    for index, want in zip(found, case.wants, strict=True):
        # "Nobody" and "nothing" are arguments; the other negators take one.
        is_pronoun = fold(graph.nodes[index].label) in ("nobody", "nothing")
        is_argument = is_pronoun and any(target == index for _, target, _ in graph.edges)
        is_attached = is_argument or graph.targets(index)
        if not (is_attached and overlap(graph.nodes[index].span, want.span)):
            return False
    return True


def _frame(node: Node) -> str:
    return node.properties.get("frame", "").partition(":")[0]


def _is_negative(node: Node) -> bool:
    return _frame(node) == "neg" or fold(node.label) in NEGATORS - {"not", "cannot"}


def _holds(graph: Graph, want: Want) -> bool:
    nodes = [graph.nodes[index] for index in graph.on(want.span)]
    if want.role == "silent":
        return not nodes
    if want.role in ("address", "date") and len(nodes) != 1:
        return False
    start = want.span[0]
    for word in _NEEDED.finditer(graph.written(want.span)):
        if not any(overlap(n.span, (start + word.start(), start + word.end())) for n in nodes):
            return False
    frames = _FRAMES.get(want.role, ".*")
    if want.role == "number" and "/" in want.value:
        # The "thirds" of "two-thirds" is a noun, and the two may be one token.
        frames += "|n_of"
    has_frame = any(re.fullmatch(frames, _frame(node)) for node in nodes)
    return has_frame and all(_is_labelled(graph, node, want) for node in nodes)


def _is_labelled(graph: Graph, node: Node, want: Want) -> bool:
    label, word = fold(node.label), fold(graph.written(node.span))
    if want.role in ("noun", "verb"):
        return label == want.value
    if want.role in ("number", "address", "date"):
        singular = word.removesuffix("s") if want.role == "number" else word
        return label in (word, singular, *values_of(word))
    return letters(label) in map(letters, (word, *want.value.split(","), *values_of(word)))
