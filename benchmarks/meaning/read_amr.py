"""Does an AMR hold what a case wants?

AMR has no anchors, and a constant sits on another word's node. So the whole graph is searched;
a frame has no values of its own, and any number but the wanted one is wrong.
"""

import re
from fractions import Fraction

from benchmarks.meaning.cases import Case, Want
from benchmarks.meaning.graphs import Graph, Node
from benchmarks.meaning.spelling import fold, letters, read_number
from benchmarks.meaning.tables import MONTHS


def has_values(graph: Graph, case: Case) -> bool:
    """Return whether `graph` holds every value of `case`, and no number that it does not want."""
    return all(_holds(graph, want) for want in case.wants)


def has_negation(graph: Graph, case: Case) -> bool:
    """Return whether `graph` is negated once; for a control, not at all."""
    polarities = [value for _, value in _constants(graph, "polarity") if value == "-"]
    pronouns = [node for node in graph.nodes if node.label in ("nobody", "nothing")]
    return len(polarities) + len(pronouns) == len(case.wants)


def _constants(graph: Graph, role: str) -> list[tuple[int, str]]:
    return [
        (index, value)
        for index, node in enumerate(graph.nodes)
        for name, values in node.properties.items()
        if re.fullmatch(role, name)
        for value in values.split(";")
    ]


def _numbers(graph: Graph, role: str = ".*") -> list[Fraction]:
    numbers = (read_number(value) for _, value in _constants(graph, role))
    return [number for number in numbers if number is not None]


def _concept(node: Node) -> str:
    return fold(re.sub(r"-\d+$", "", node.label))


def _of_date(graph: Graph, role: str) -> list[str]:
    found = _constants(graph, role)
    return [value.lstrip("0") for i, value in found if graph.nodes[i].label == "date-entity"]


def _name(node: Node) -> str:
    return letters("".join(value for name, value in sorted(node.properties.items())))


def _holds(graph: Graph, want: Want) -> bool:
    written = fold(graph.written(want.span))
    match want.role:
        case "number":
            # A number that counts nothing is an argument, as in "the answer is -5".
            right = _numbers(graph, r"quant|value|ARG\d|op\d|domain")
            return _numbers(graph) == right == [Fraction(want.value)]
        case "ordinal":
            return _numbers(graph) == _numbers(graph, "value") == [Fraction(want.value)]
        case "unit" | "currency":
            counted = [index for index, _ in _constants(graph, "quant|value")]
            units = [unit for index in counted for unit in graph.targets(index, "unit") or [index]]
            nouns = {written, *want.value.replace("percent", "percentage-entity").split(",")}
            return any(_concept(graph.nodes[unit]) in nouns for unit in units)
        case "time":
            clock, _, half = want.value.partition(" ")
            hour, _, minutes = clock.partition(":")
            # Without "am" or "pm", an hour in words may be of either half of the day.
            shifts = {"am": [0], "pm": [12], "": [0, 12]}[half]
            times = [[f"{int(hour) + shift}:{minutes or '00'}"] for shift in shifts]
            return _of_date(graph, "time") in times
        case "day" | "year":
            return _of_date(graph, want.role) == [want.value]
        case "month":
            return _of_date(graph, "month") == [str(MONTHS.index(want.value) + 1)]
        case "weekday":
            days = [graph.nodes[b].label for _, b, label in graph.edges if label == "weekday"]
            return days == [want.value.lower()]
        case "date":
            parts = [[part.lstrip("0")] for part in want.value.split("-")]
            return [_of_date(graph, role) for role in ("year", "month", "day")] == parts
        case "address":
            return any(fold(value) == written for _, value in _constants(graph, r"value|op1"))
        case "name":
            names = {_name(node) for node in graph.nodes if node.label == "name"}
            return not names.isdisjoint((letters(written), letters(want.value)))
        case "silent":
            return all(node.label != written for node in graph.nodes)
        case "word":
            return any(_concept(node) in (want.value, written) for node in graph.nodes)
    return any(_concept(node) == want.value for node in graph.nodes)
