"""Native EDS, as the DELPH-IN tools write it. It has no text.

    #7
    {e2:
     _1:proper_q<0:3>[BV x3]
     x3:named<0:3>("Ada"){x NUM sg}[]
     e2:_sing_v_1<4:9>[ARG1 x3]
    }

A block of properties must start with a sort. A node that has none is written with the sort that
its properties imply. Under a variable that amtool made up, such as `n3`, that sort is not read
back, so a graph gains nothing by passing through this format.

A character that would end a predicate for PyDelphin is escaped, as in `_10\\u003a30_n_1`.

PyDelphin's reader will not do: it changes letter case, keeps one of two like-named edges, refuses
`:` or `<` in a predicate, and passes over a last graph that is cut short.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from amtool.errors import AmtoolError
from amtool.formats import eds_graphs
from amtool.formats.eds_graphs import NO_SORT, SORT, implied_sort
from amtool.formats.escapes import QUOTED, escape, quote, unescape, unquote
from amtool.formats.format import CUT_SHORT, Format
from amtool.formats.records import END, Record, Split
from amtool.graphs.graph import Edge, Graph, Node, Sentence
from amtool.graphs.reserved import CARG
from amtool.util.files import Line

_MAX_PREDICATE = 1000
_WORD = r"[^\s,:\[\]{}()|]++"
_PAIRS = rf"(?:{_WORD}\s+{_WORD}(?:\s*+,\s*+{_WORD}\s+{_WORD})*+)?+"
_STATUS = r"\((?:cyclic|fragmented|\s)*+\)"
_ID = re.compile(r"\s*+#([^\s{][^{]*)")
_OPENING = re.compile(rf"\s*+\{{\s*+(?:(?P<top>{_WORD})?:(?=[\s(|}}]))?\s*+(?:{_STATUS})?\s*+")
_FIRST_LINE = re.compile(rf"(#[^\s{{]++\s*+)?\{{(\w*:)?\s*+({_STATUS})?\s*+($|\|?\w++:\S.*\[)")
_NODE = re.compile(
    rf"""\|?\s*+(?P<name>{_WORD}):
    (?P<label>{QUOTED}|\S{{1,{_MAX_PREDICATE}}}?)
    (?P<anchors>(?:{eds_graphs.ANCHOR})*+)
    (?:\((?P<constant>{QUOTED})\))?
    (?:\{{\s*+(?P<sort>{_WORD})??\s*+(?P<properties>{_PAIRS})\s*+\}})?
    \s*+\[\s*+(?P<edges>{_PAIRS})\s*+\]\s*+""",
    re.VERBOSE,
)
# What is left in a predicate when its anchor or its constant is malformed.
_REMNANT = re.compile(r'<-?\d+[:#]|<@?\d+>$|\("')
# The end of a graph that another follows on its line, or a string that might seem to hold one.
_BETWEEN = re.compile(rf"[(:]{QUOTED}|(?P<end>\}})\s*+(?=[{{#])")
_ENDS_A_SYMBOL = r'\s\x00-\x1f:,<(\[\]{}"'
_CODE = r"u(?![dD][89a-fA-F])[0-9a-fA-F]{4}"
_TO_ESCAPE = re.compile(rf"[{_ENDS_A_SYMBOL}]|\A[|#]|\\(?={_CODE})")
_ESCAPED = re.compile(rf"\\{_CODE}")


def recognises(opening: Sequence[str]) -> bool:
    line = opening[-1].strip()
    if line in ("{", "{}"):  # without an id, this is likelier to be JSON
        return len(opening) > 1 and bool(_ID.match(opening[-2]))
    return bool(_FIRST_LINE.match(line))


def split(lines: Iterable[Line]) -> Split:
    """A graph ends at its closing brace or, if that is missing, where the next one starts."""
    after_id = False
    for line in chain.from_iterable(map(_parts, lines)):
        text = line.text.lstrip()
        if not text or (text[0] in "#;" and not _ID.match(text)):
            continue
        if text[0] == "#" or (text[0] == "{" and not after_id):
            yield END
        yield line
        after_id = bool(_ID.fullmatch(text))
        if text.endswith("}") and not after_id:
            yield END


def _parts(line: Line) -> Iterator[Line]:
    """Cut a line after each graph that another follows. A comment stays whole."""
    text, start = line.text, 0
    header = _ID.match(text)
    if header or not text.lstrip().startswith(("#", ";")):
        at = header.end() if header else 0
        while match := _BETWEEN.search(text, at):
            at = match.end()
            if match["end"]:
                yield line._replace(text=text[start : match.end("end")])
                header, start = _ID.match(text, at), at
                at = header.end() if header else at
    yield line._replace(text=text[start:]) if start else line


def decode(record: Record) -> Sentence:
    text = "\n".join(line.text for line in record.lines)
    at = 0

    def fault(problem: str, position: int, remedy: str | None = None) -> AmtoolError:
        return record.error(problem, record.lines[text.count("\n", 0, position)], remedy)

    if header := _ID.match(record.lines[0].text):
        record.id, at = unescape(header[1].rstrip()), header.end()
    opening = _OPENING.match(text, at)
    if not opening:
        raise fault("expected a graph that starts with {", at)
    found, at = [], opening.end()
    while node := _NODE.match(text, at):
        if _has_malformed_suffix(node):
            break
        found.append(node)
        at = node.end()
    if at == len(text):
        raise fault("the graph has no closing }", at, CUT_SHORT)
    if text[at:] != "}":
        problem = f"expected VARIABLE:PREDICATE<FROM:TO>[EDGES], found {text[at:].split()[0][:60]}"
        raise fault(problem if text[at] != "}" else "there is text after the closing }", at)

    index: dict[str, int] = {}
    for position, node in enumerate(found):
        if index.setdefault(node["name"], position) != position:
            raise fault(f"the variable {node['name']} is defined twice", node.start())

    def find(variable: str, position: int) -> int:
        if variable not in index:
            raise fault(f"no node has the variable {variable}", position)
        return index[variable]

    graph = Graph(
        nodes=tuple(_decode_node(node, position) for position, node in enumerate(found)),
        edges=tuple(
            Edge(source, find(target, node.start()), label)
            for source, node in enumerate(found)
            for label, target in _pairs(node["edges"])
        ),
        tops=(find(opening["top"], opening.start("top")),) if opening["top"] else (),
    )
    return Sentence(record.id, graph=graph, graphbank=eds_graphs.GRAPHBANK)


def _has_malformed_suffix(node: re.Match[str]) -> bool:
    """Whether a node matched only because a broken anchor or constant passed for its predicate."""
    bare = unquote(node["label"]) == node["label"]
    return bare and not node["anchors"] and bool(_REMNANT.search(node["label"]))


def _decode_node(node: re.Match[str], position: int) -> Node:
    """Keep the node's sort as a property, unless the writer only added it as the implied one."""
    properties = [(CARG, unquote(node["constant"]))] if node["constant"] else []
    pairs = list(_pairs(node["properties"] or ""))
    name, sort = eds_graphs.node_name(node["name"], position), node["sort"] or NO_SORT
    if sort == implied_sort(key for key, _ in pairs):
        if name is None:
            sort = NO_SORT
        elif eds_graphs.node_name(name.removesuffix(sort), position) is None:
            name = None
    if sort != NO_SORT:
        properties.append((SORT, sort))
    return Node(
        _decode_predicate(node["label"]),
        eds_graphs.parse_anchors(node["anchors"]),
        (*properties, *pairs),
        name,
    )


def _decode_predicate(text: str) -> str:
    """Outside quotes, other backslashes stand for themselves, as in the grammar's `_1\\/2_n_1`."""
    if text[0] == '"' and unquote(text) != text:
        return unquote(text)
    return _ESCAPED.sub(lambda match: unescape(match[0]), text) if "\\" in text else text


def _encode_predicate(label: str) -> str:
    """Quotes are only for a label that is empty or very long. PyDelphin takes them for letters."""
    text = _TO_ESCAPE.sub(_code, label)
    if 0 < len(text) <= _MAX_PREDICATE:
        return text
    return '"' + re.sub(rf"[{_ENDS_A_SYMBOL}\\]", _code, label) + '"'


def _code(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    words = text.replace(",", " ").split()
    return zip(words[::2], words[1::2], strict=True)


def encode(sentence: Sentence) -> str:
    graph = eds_graphs.graph_of(sentence, "eds")
    if len(graph.tops) > 1:
        raise eds_graphs.unfit("eds", "several tops")
    names = _variables(graph)
    edges: list[list[str]] = [[] for _ in names]
    for source, target, label in graph.edges:
        edges[source].append(f"{label} {names[target]}")
    lines = ["#" + re.sub(r"[\s{]", _code, escape(sentence.id))] if sentence.id else []
    lines.append("{" + (names[graph.tops[0]] if graph.tops else "") + ":")
    for name, node, outgoing in zip(names, graph.nodes, edges, strict=True):
        lines.append(f" {name}:{_encode_node(node)}[{', '.join(outgoing)}]")
    return "\n".join(lines) + "\n}\n\n"


def _variables(graph: Graph) -> list[str]:
    """Where a node's own sort would be taken for an implied one, its variable repeats it: `n3x`."""
    names = list(eds_graphs.variables(graph))
    taken = set(names)
    for position, node in enumerate(graph.nodes):
        properties = dict(node.properties)
        sort = implied_sort(properties)
        is_unnamed = eds_graphs.node_name(names[position], position) is None
        if is_unnamed and properties.get(SORT) == sort and names[position] + sort not in taken:
            names[position] += sort
    return names


def _encode_node(node: Node) -> str:
    properties = dict(node.properties)
    if node.label is None or len(properties) < len(node.properties):
        raise eds_graphs.unfit("eds", "a node with no label or with a repeated property")
    text = _encode_predicate(node.label) + eds_graphs.format_anchors(node.anchors)
    if CARG in properties:
        text += f"({quote(properties.pop(CARG))})"
    for key, value in properties.items():
        if not (re.fullmatch(_WORD, key) and re.fullmatch(_WORD, value)) or "<" in key + value:
            raise eds_graphs.unfit("eds", f"the property {key} = {value!r}")
    if properties:
        sort = properties.pop(SORT, None) or implied_sort(properties)
        pairs = ", ".join(f"{key} {value}" for key, value in properties.items())
        text += "{" + f"{sort} {pairs}".rstrip() + "}"
    return text


FORMAT = Format(
    "eds",
    (".eds",),
    holds_graphs=True,
    needs="graph",
    recognises=recognises,
    split=split,
    decode=decode,
    encode=encode,
)
