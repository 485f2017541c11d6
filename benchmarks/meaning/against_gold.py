"""Two comparisons of a parse with its gold graph: EDS properties, and DM lemmas."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.meaning.graphs import Graph

# Most nodes have these values, so that always guessing them would score well.
_DEFAULTS = ("untensed", "prop")
_FORMS_OF_BE = ("am", "is", "are", "was", "were", "been", "being")


class Answer(NamedTuple):
    """What the gold graph and the parse say of one word. `found` is None if the parse is silent."""

    word: str
    gold: str
    found: str | None


def properties(gold: Graph, parsed: Graph, name: str) -> Iterator[Answer]:
    """Yield the property `name` of each gold node that the parse has too, by label and anchors."""
    unpaired = list(parsed.nodes)
    for node in gold.nodes:
        twin = next((n for n in unpaired if (n.label, n.span) == (node.label, node.span)), None)
        if twin is not None:
            unpaired.remove(twin)
            value = node.properties.get(name)
            if value is not None and value not in _DEFAULTS:
                yield Answer(gold.written(node.span), value, twin.properties.get(name))


def is_plain_lemma(answer: Answer) -> bool:
    """Return whether the gold label is one word's lemma, by its looks.

    The gold graphs leave the forms of "be" as they are, and name some nodes for several words:
    `according+to`, `give_up`, `hasn’t`.
    """
    return answer.gold not in _FORMS_OF_BE and set(answer.gold).isdisjoint("+_’")


def lemmas(gold: Graph, parsed: Graph) -> Iterator[Answer]:
    """Yield the lemma, in lower case, of each common noun and verb with a node in both graphs."""
    labels = {node.span: node.label.lower() for node in parsed.nodes}
    for node in gold.nodes:
        tag = node.properties.get("pos", "")
        if (tag in ("NN", "NNS") or tag.startswith("VB")) and node.span in labels:
            yield Answer(gold.written(node.span), node.label.lower(), labels[node.span])
