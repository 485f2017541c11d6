"""Does an EDS hold what a case wants?

Each role has a reader, which returns the nodes that express the want, or None if it is missing.
The graph is right if every want is found, and no other word or value stands on their characters.
"""

from collections.abc import Callable
from fractions import Fraction

from benchmarks.meaning.cases import Case, Want
from benchmarks.meaning.graphs import Graph, Node, overlap
from benchmarks.meaning.spelling import fold, lemmas, letters, read_number
from benchmarks.meaning.tables import DENOMINATORS, NEGATORS

Found = set[int] | None

_NUMERALS = ("card", "fraction", "plus", "times")
_NAMES = ("named", "named_n")
_HOURS = ("basic_numbered_hour", "numbered_hour")
_PREDICATES = {"ordinal": "ord", "day": "dofm", "year": "yofc", "month": "mofy", "weekday": "dofw"}
# The edge by which a negator holds what it negates, where that is not ARG1.
_SCOPE = {"_no_q": "BV", "_without_p": "ARG2"}


def has_values(graph: Graph, case: Case) -> bool:
    """Return whether `graph` holds every value of `case`, and nothing wrong in their places."""
    right: dict[str, set[int]] = {}
    for want in case.wants:
        found = _READERS[want.role](graph, want)
        if found is None:
            return False
        right.setdefault(want.role, set()).update(found)
    accepted = set[int]().union(*right.values())
    for want in case.wants:
        others = set(graph.on(want.span)) - accepted
        if any(_is_intruder(graph.nodes[index], want) for index in others):
            return False
    measures = right.get("unit") or right.get("currency")
    return not measures or any(measures & set(graph.targets(i, "ARG1")) for i in right["number"])


def has_negation(graph: Graph, case: Case) -> bool:
    """Return whether `graph` is negated once, on the case's negator; for a control, not at all."""
    found = [index for index, node in enumerate(graph.nodes) if is_negative(node)]
    if len(found) != len(case.wants):
        return False
    return all(
        overlap(graph.nodes[index].span, want.span)
        and graph.targets(index, _SCOPE.get(graph.nodes[index].label, "ARG1"))
        for index, want in zip(found, case.wants, strict=True)
    )


def is_negative(node: Node) -> bool:
    """Return whether `node` negates. A negator that is copied as an unknown word does not."""
    if node.label.startswith("_") and node.word_class in "aqpcx" and "_u_" not in node.label:
        return not NEGATORS.isdisjoint(node.stem.split("+"))
    return node.label == "neg"


def _is_intruder(node: Node, want: Want) -> bool:
    # The unspoken subject of a command is a `pron` that may span the sentence.
    is_own = want.span[0] <= node.span[0] and node.span[1] <= want.span[1] + 1
    return node.is_lexical or (is_own and node.label in ("pron", "neg", "interval"))


def _first(graph: Graph, want: Want, test: Callable[[Node], bool]) -> Found:
    return next(({index} for index in graph.on(want.span) if test(graph.nodes[index])), None)


def _evaluate(graph: Graph, index: int, unused: set[int]) -> Fraction | None:
    if index not in unused:
        return None
    unused.remove(index)
    node = graph.nodes[index]
    if node.label in ("card", "fraction"):
        return read_number(node.constant or "")
    operands = [_evaluate(graph, each, unused) for each in graph.targets(index, "ARG2", "ARG3")]
    match operands:
        case [Fraction() as a, Fraction() as b]:
            return a + b if node.label == "plus" else a * b
    return None


def _number(graph: Graph, want: Want) -> Found:
    written = fold(graph.written(want.span))
    if written.isascii() and read_number(written) is not None:
        label = "fraction" if "/" in written else "card"
        return _first(graph, want, lambda n: n.label == label and n.constant == written)
    parts = {index for index in graph.on(want.span) if graph.nodes[index].label in _NUMERALS}
    roots = parts.difference(*(graph.targets(index, "ARG2", "ARG3") for index in parts))
    if len(roots) != 1:
        return None
    root, unused = roots.pop(), set(parts)
    value = _evaluate(graph, root, unused)
    if value is None or unused:
        return None
    for index in set(graph.on(want.span)) - parts:
        # The grammar leaves "minus" a word of its own, and the "thirds" of "two thirds" a noun.
        stem = graph.nodes[index].stem
        below = [DENOMINATORS[lemma] for lemma in lemmas(stem) if lemma in DENOMINATORS]
        if graph.nodes[index].label == "ord" and stem.isdecimal() and int(stem) > 2:
            # "One third" may be an ordinal instead, and then both modify a `part_of`.
            value /= int(stem)
            parts.add(index)
        elif stem == "minus":
            value = -value
            parts.add(index)
        elif below and index in graph.targets(root, "ARG1"):
            value /= below[0]
            parts.add(index)
    return parts if value == Fraction(want.value) else None


def _constant(graph: Graph, want: Want) -> Found:
    written = fold(graph.written(want.span))
    right = {want.value[:3]} if want.role in ("month", "weekday") else {want.value}

    def test(node: Node) -> bool:
        is_digits = written[0].isdigit() and fold(node.stem) == written
        return node.label == _PREDICATES[want.role] and (node.constant in right or is_digits)

    return _first(graph, want, test)


def _measure(graph: Graph, want: Want) -> Found:
    right = {fold(graph.written(want.span)), *want.value.split(",")}

    def test(node: Node) -> bool:
        is_weight = want.role == "currency" and node.label == "_pound_n_1" and "£" in right
        return node.word_class == "n" and fold(node.stem) in right and not is_weight

    return _first(graph, want, test)


def _time(graph: Graph, want: Want) -> Found:
    clock, _, half = want.value.partition(" ")
    written = fold(graph.written(want.span))
    hour = _first(graph, want, lambda node: node.label in _HOURS and node.constant == clock)
    if not half:
        return hour
    suffix = _first(graph, want, lambda node: node.label == f"_{half}_x")
    if hour and suffix:
        return hour | suffix
    # The grammar keeps "7:15PM" whole.
    if " " not in written:
        return _first(graph, want, lambda n: n.label in _HOURS and fold(n.stem) == written)
    return None


def _whole(graph: Graph, want: Want) -> Found:
    return _first(graph, want, lambda n: n.is_lexical and fold(n.stem) == fold(want.value))


def _name(graph: Graph, want: Want) -> Found:
    written = graph.written(want.span)
    # Where the typing hides the capital, a word that is copied has kept the name.
    is_marked = graph.text not in (graph.text.lower(), graph.text.upper())
    parts = [
        index
        for index in sorted(graph.on(want.span), key=lambda index: graph.nodes[index].span)
        if graph.nodes[index].label in _NAMES or (graph.nodes[index].is_lexical and not is_marked)
    ]
    spelled = letters("".join(graph.nodes[index].stem for index in parts))
    return set(parts) if spelled in (letters(written), letters(want.value)) else None


def _word(graph: Graph, want: Want) -> Found:
    right = (letters(want.value), letters(graph.written(want.span)))

    def test(node: Node) -> bool:
        is_word = node.label.startswith("_") or node.label in _NAMES
        return is_word and letters(node.stem) in right

    return _first(graph, want, test)


def _noun_or_verb(graph: Graph, want: Want) -> Found:
    def test(node: Node) -> bool:
        # An unknown word keeps its inflection.
        is_copy = "_u_unknown" in node.label and node.stem == fold(graph.written(want.span))
        return node.word_class == want.role[0] and (node.stem == want.value or is_copy)

    return _first(graph, want, test)


_READERS: dict[str, Callable[[Graph, Want], Found]] = {
    **dict.fromkeys(_PREDICATES, _constant),
    "number": _number,
    "unit": _measure,
    "currency": _measure,
    "time": _time,
    "date": _whole,
    "address": _whole,
    "name": _name,
    "word": _word,
    "noun": _noun_or_verb,
    "verb": _noun_or_verb,
    "silent": lambda graph, want: set(),
}
