"""Read a graph from PENMAN, with anchors in our comments or in the original parser's `:lnk`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from amtool.errors import AmtoolError
from amtool.formats import eds_graphs, json_values
from amtool.formats.escapes import unquote
from amtool.formats.format import GRAPH_COMMENTS, GRAPH_EXTRAS
from amtool.formats.penman import alignments, amr, comments, quoting, syntax
from amtool.formats.penman.alignments import MARKER
from amtool.formats.records import Record
from amtool.graphs.declarations import ANY_GRAPHS, declared
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span, Token
from amtool.graphs.reserved import CARG

FRAGMENT = "fragment"  # the role that joins a further component to the top
_ANCHORS = re.compile(rf"(?:{eds_graphs.ANCHOR})*")
_PREDICATE = re.compile(r"^_|_q$")

Branches = dict[str, list[tuple[str, Any]]]


def decode(record: Record) -> Sentence | None:
    """Read a record's comments and graph. Mere comments give None, unless they name a sentence."""
    body = [line for line in record.lines if not line.text.lstrip().startswith("#")]
    above = [line.text for line in record.lines if line.text.lstrip()[0] == "#"]
    fields = comments.parse(above)
    own = {
        key: json_values.required(fields.pop(key), str, f"::{key}")
        for key in sorted(comments.OWN_KEYS & fields.keys())
    }
    record.id = own.get(comments.ID)
    if not body:
        if own:
            raise AmtoolError(
                "it has comments but no graph", remedy="add the graph, or remove them"
            )
        return None
    tree, layout = syntax.parse(record, body)
    stated = own.get(comments.FRAMEWORK, "").lower() or None
    bank = record.bank_to_read_as(stated)
    branches = _branches(tree, bank.verbatim)
    is_empty = comments.EMPTY in own and len(branches) < 2
    graph = Graph() if is_empty else _graph(branches, own, bank.verbatim)
    graphbank = bank.name if bank.verbatim else stated or likely_graphbank(graph)
    if bank.verbatim and (habits := quoting.observe(_atoms(branches))):
        fields[quoting.QUOTING] = quoting.spell(habits)
    words = json_values.optional(fields.get(alignments.TOKENS), str, "::tok")
    tokens = None
    if declared(graphbank).kind == "unanchored":
        tokens = tuple(map(Token, words.split())) if words else None
        is_addressed = not GRAPH_COMMENTS.isdisjoint(fields)  # by the places in this very text
        if is_addressed or alignments.has_markers(layout):
            fields[GRAPH_EXTRAS] = {alignments.LAYOUT: layout}
    text = own.get(comments.TEXT, words)
    unread = ("comments",) if any(map(comments.is_remark, above)) else ()
    return Sentence(
        record.id, text, tokens, graph, graphbank=graphbank, metadata=fields, unread=unread
    )


def graph_in(layout: str, *, verbatim: bool = False) -> Graph:
    """Read the graph of a PENMAN text that was kept in a sentence's metadata."""
    return _graph(_branches(syntax.parse_text(layout), verbatim), {}, verbatim)


def _branches(tree: syntax.Tree, verbatim: bool) -> Branches:
    """Each variable's roles and targets, with no nesting and no alignment markers.

    The first is its concept, which is None for a node of a verbatim bank that has no label.
    """
    found: Branches = {}
    stack = [tree]
    while stack:
        variable, branches = stack.pop()
        if variable is None and not found:
            break
        has_concept = bool(branches) and branches[0][0] == "/"
        if variable is None:
            raise AmtoolError("the node () has no concept")
        if not (has_concept or verbatim):
            remedy = f"give it one, or give -g {ANY_GRAPHS}, whose nodes need none"
            raise AmtoolError(f"the node ({variable}) has no concept", remedy=remedy)
        if variable in found:
            raise AmtoolError(f"the variable {variable} is defined twice")
        stack.extend(target for _, target in reversed(branches) if isinstance(target, tuple))
        found[variable] = list(_flatten(variable, branches))
        if not has_concept:
            found[variable].insert(0, ("/", None))
    return found


def _atoms(branches: Branches) -> Iterator[tuple[str, str]]:
    """The concepts and constants, as they are spelled, each with its role."""
    pairs = (pair for own in branches.values() for pair in own if pair[1] is not None)
    return ((role, atom) for role, atom in pairs if role == "/" or atom not in branches)


def _flatten(variable: str, branches: Sequence[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    for role, target in branches:
        if target is None:
            raise AmtoolError(f"nothing follows {role} in the node {variable}")
        atom = target[0] if isinstance(target, tuple) else MARKER.sub("", target)
        yield MARKER.sub("", role).removeprefix(":"), atom


def _graph(branches: Branches, own: dict[str, str], verbatim: bool) -> Graph:
    listed = dict(_listed_anchors(own.get(comments.ANCHORS, "")))
    more = json_values.load(own.get(comments.PROPERTIES, "{}"))
    tops = own[comments.TOPS].split() if comments.TOPS in own else list(branches)[:1]
    for variable in (*listed, *more, *tops):
        if variable not in branches:
            raise AmtoolError(f"a comment names the variable {variable}, which no node has")
    index = {variable: at for at, variable in enumerate(dict.fromkeys((*listed, *branches)))}
    # Our own EDS joins its components without saying so.
    is_joined = not verbatim or own.get(comments.FRAMEWORK) == eds_graphs.GRAPHBANK
    joiner = own.get(comments.JOINER, FRAGMENT if is_joined else None)
    nodes, edges = [], []
    for variable, at in index.items():
        (_, concept), *roles = branches[variable]
        anchors, properties = listed.get(variable, ()), []
        for role, target in roles:
            if role == "lnk" and (not verbatim or _ANCHORS.fullmatch(unquote(target) or "-")):
                anchors += _anchors(unquote(target))
            elif role.lower() == CARG and not verbatim:
                properties.append((CARG, unquote(target)))
            elif target not in index:
                if quoting.LOOKS_LIKE_A_VARIABLE.fullmatch(target):
                    raise AmtoolError(f"no node has the variable {target}")
                properties.append((role, unquote(target)))
            elif role.endswith("-of") if verbatim else amr.is_inverse(role):
                edges.append(Edge(index[target], at, role.removesuffix("-of")))
            elif role != joiner:
                edges.append(Edge(at, index[target], role))
        properties += json_values.string_pairs(more.get(variable), "::properties")
        name = eds_graphs.node_name(variable, at)
        nodes.append(Node(concept and unquote(concept), anchors, tuple(properties), name))
    return Graph(tuple(nodes), tuple(edges), tuple(index[top] for top in tops))


def _listed_anchors(comment: str) -> Iterator[tuple[str, tuple[Span, ...]]]:
    for item in comment.split():
        variable, bracket, rest = item.partition("<")
        yield variable, _anchors(bracket + rest)


def _anchors(text: str) -> tuple[Span, ...]:
    if not _ANCHORS.fullmatch(text):
        raise AmtoolError(f"the anchor {text[:40]} is not <from:to>")
    return eds_graphs.parse_anchors(text)


def likely_graphbank(graph: Graph) -> str | None:
    """Guess whether a graph is EDS or AMR. An empty one gives None.

    Only EDS has anchors, a `:carg`, and predicates like `_cat_n_1` and `udef_q`.
    """
    if not graph.nodes:
        return None
    is_eds = any(
        node.anchors or CARG in dict(node.properties) or _PREDICATE.search(node.label or "")
        for node in graph.nodes
    )
    return eds_graphs.GRAPHBANK if is_eds else amr.GRAPHBANK
