"""An example of a mistake, as one panel for the gold graph and one for each system."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from amtool.diagnosis.arcs import Arc, Parse
from amtool.diagnosis.examples import Example
from amtool.display.findings import describe
from amtool.display.tables import abridged

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Piece(NamedTuple):
    """A stretch of a sentence, and which ends of an edge cover it: head, dependent or both."""

    text: str
    ends: tuple[str, ...]


class Panel(NamedTuple):
    """`edge` has the head, the label and the dependent. The gold panel has no `verdict`."""

    name: str
    pieces: Sequence[Piece]
    edge: tuple[str, str, str] | None
    verdict: str = ""
    wrong: bool = False


def panels(example: Example, names: Sequence[str]) -> list[Panel]:
    """Build the gold panel of an example, and then one for each system, under these `names`."""
    found = [Panel("gold", _pieces(example.arc, example.gold), _edge(example.arc, example.gold))]
    for name, (parse, arc, confusion) in zip(names, example.answers, strict=True):
        verdict = describe(confusion) if confusion else "correct"
        found.append(Panel(name, _pieces(arc, parse), _edge(arc, parse), verdict, bool(confusion)))
    return found


def _pieces(arc: Arc | None, parse: Parse) -> list[Piece]:
    """Cut the sentence wherever the head or the dependent of the edge starts or ends."""
    text = parse.text or ""
    nodes = {"head": arc.head, "dependent": arc.dependent} if arc else {}
    spans = {}
    for end, node in nodes.items():
        span = None if node is None else parse.nodes[node].span
        if span:
            spans[end] = span
    cuts = sorted({0, len(text), *(cut for span in spans.values() for cut in span)})
    return [
        Piece(text[a:b], tuple(end for end, span in spans.items() if span.start <= a < span.end))
        for a, b in pairwise(cuts)
    ]


def _edge(arc: Arc | None, parse: Parse) -> tuple[str, str, str] | None:
    if arc is None:
        return None
    return (_node(arc.head, parse), arc.label, _node(arc.dependent, parse))


def _node(node: int | None, parse: Parse) -> str:
    """A word with its number, as in `owls₂`, or a concept with its words: `card⟨two⟩`."""
    if node is None:
        return "ROOT"
    end, words = parse.nodes[node], abridged((parse.text_of(node) or "").split())
    if words and end.words and not parse.abstract:
        return words + str(end.words.start + 1).translate(_SUBSCRIPTS)
    return (end.concept or "?") + (f"⟨{words}⟩" if words else "")
