"""The gold analyses of an [incr tsdb()] profile, turned from MRS into EDS by PyDelphin."""

import warnings
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from amtool.algebra import Properties
from amtool.errors import AmtoolError, Location
from amtool.formats.eds_graphs import GRAPHBANK
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span
from amtool.graphs.reserved import CARG
from amtool.releases.release import named_files

_FILES = ("relations", "item", "parse", "result")
NEEDED = f"one of the files {', '.join(_FILES)}"


class Item(NamedTuple):
    """A sentence, with the MRS of each analysis that may be its gold one."""

    id: str
    text: str
    analyses: list[str]
    location: Location


def is_whole(profile: Path) -> bool:
    """Tell whether a profile's folder has all the files that `items` needs."""
    return named_files(profile).keys() >= set(_FILES)


def items(profile: Path, prefix: str) -> Iterator[Item]:
    """Yield the items of a profile that have an analysis, with `prefix` before each id.

    The grammar or its annotators rejected the others. A damaged profile raises AmtoolError.
    """
    item_of = dict(_rows(profile, "parse", "parse-id", "i-id"))
    preferred = {}
    if "preference" in named_files(profile):  # later rows are later decisions
        preferred = dict(_rows(profile, "preference", "parse-id", "result-id"))
    results: dict[str, dict[str, str]] = defaultdict(dict)
    for parse, result, mrs in _rows(profile, "result", "parse-id", "result-id", "mrs"):
        results[parse][result] = mrs
    analyses: dict[str | None, list[str]] = defaultdict(list)
    for parse, found in results.items():
        chosen = [found[preferred[parse]]] if preferred.get(parse) in found else found.values()
        analyses[item_of.get(parse)] += chosen
    texts, location = dict(_rows(profile, "item", "i-id", "i-input")), Location(str(profile))
    for id, mrss in analyses.items():
        if id is None or id not in texts:
            problem = "the profile has analyses of items that it does not list"
            raise AmtoolError(problem, location, "check the grammar out again")
        yield Item(prefix + id, texts[id] or "", mrss, location)


def convert(item: Item) -> Sentence | AmtoolError:
    """Convert an item's MRS to a sentence with an EDS.

    An error is returned and not raised, so that a worker process can go on to the next item.
    """
    from delphin import eds
    from delphin.codecs import simplemrs

    def fault(reason: str) -> AmtoolError:
        return AmtoolError(f"item {item.id} does not convert: {reason}", item.location)

    if len(item.analyses) > 1:
        return fault(f"none of its {len(item.analyses)} analyses is marked as gold")
    if not item.analyses[0]:
        return fault("its analysis has no MRS")
    try:
        with warnings.catch_warnings(action="ignore"):  # about flaws that still leave a graph
            mrs = simplemrs.decode(item.analyses[0])
            graph = _graph(eds.from_mrs(mrs, predicate_modifiers=True))
    except Exception as error:  # an ill-formed MRS fails in many ways, KeyError among them
        return fault(f"its MRS is ill-formed ({type(error).__name__})")
    spans = (span for node in graph.nodes for span in node.anchors)
    if not all(start <= end <= len(item.text) for start, end in spans):
        return fault("an anchor is not a range of its text")
    return Sentence(item.id, item.text, graph=graph, graphbank=GRAPHBANK, location=item.location)


def _graph(eds: Any) -> Graph:
    """A node's constant comes before its other properties. As in MRP, its sort is left out."""
    index = {node.id: position for position, node in enumerate(eds.nodes)}
    nodes = tuple(
        Node(
            node.predicate,
            (Span(node.cfrom, node.cto),) if node.cfrom >= 0 else (),
            (*_constant(node), *node.properties.items()),
        )
        for node in eds.nodes
    )
    edges = tuple(
        Edge(source, index[target], role)
        for source, node in enumerate(eds.nodes)
        for role, target in node.edges.items()
    )
    return Graph(nodes, edges, () if eds.top is None else (index[eds.top],))


def _constant(node: Any) -> Properties:
    return () if node.carg is None else ((CARG, node.carg),)


def _rows(profile: Path, table: str, *columns: str) -> list[Any]:
    from delphin import tsdb
    from delphin.exceptions import PyDelphinException

    try:
        return list(tsdb.Database(profile).select_from(table, columns))
    except (OSError, EOFError, zlib.error, ValueError, LookupError, PyDelphinException) as error:
        problem = f"cannot read the profile's table {table}: {error}"
        raise AmtoolError(problem, Location(str(profile)), "check the grammar out again") from error
