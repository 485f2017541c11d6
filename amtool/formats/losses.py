"""What a format has no room for, so that a job can say what it dropped.

A loss is named by a phrase, such as "the property TENSE". The phrases of a corpus are counted, and
reported in one line at its end.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator

from amtool.errors import plural
from amtool.formats import sdp
from amtool.formats.conll import rows, without_repeated_heads
from amtool.formats.format import (
    GOLD_TREE,
    GRAPH_EXTRAS,
    HEADLESS_DEPS,
    Encoded,
    is_parse,
    is_placeholder,
    without_graph,
)
from amtool.formats.mrp import name_extras
from amtool.formats.mrp_amr import WIKI
from amtool.formats.penman import alignments
from amtool.formats.penman.quoting import QUOTING
from amtool.formats.registry import FORMATS
from amtool.graphs.bilexical import FRAME, POS, PRED, adds_to_tokens, token_of
from amtool.graphs.declarations import declared
from amtool.graphs.dependencies import RELATION
from amtool.graphs.graph import DOCUMENT, Graph, Sentence
from amtool.graphs.reserved import CARG

_MOST_NAMED = 12
_CONLL = ("conll", "conllu")
_WITH_FIELDS = ("mrp", "penman", "jsonl")  # these hold any metadata
_WITH_TOKENS = ("sdp", "amconll", "jsonl", *_CONLL)
_KNOWN = frozenset({*_WITH_FIELDS, *_WITH_TOKENS, "eds", "edm", "tsv", "text"})
# The properties of nodes that a format holds, if not all.
_PROPERTIES = {
    "edm": {CARG},
    "sdp": {POS, FRAME, PRED},
    "conll": {RELATION, rows.BASIC, rows.PROJECTIVE},
    "conllu": {RELATION, rows.BASIC, rows.ENHANCED, rows.EMPTY_NODES},
}
# Metadata that only says how a file was spelled.
_SPELLING = frozenset(
    {GOLD_TREE, GRAPH_EXTRAS, sdp.VERSION, sdp.OWN_ID, QUOTING, "version", "flavor"}
)
# Plain names for what a reader keeps under keys of its own.
_NAMES = {
    rows.COMMENTS: "comments",
    rows.MULTIWORDS: "multiword tokens",
    rows.TAGS: "UPOS, FEATS and MISC",
    rows.ENHANCED: "DEPS",
    rows.BASIC: "HEAD and DEPREL",
    rows.PROJECTIVE: "PHEAD and PDEPREL",
    rows.EMPTY_NODES: "empty nodes",
    HEADLESS_DEPS: "DEPS",
}


class Losses:
    """Counts what is dropped of the sentences that are written in one format.

    Args:
        format: The name of that format.
        of_graphs_only: Whether to leave out the losses of text, tokens and metadata, as suits a
            job whose product is graphs.
    """

    def __init__(self, format: str, *, of_graphs_only: bool = False) -> None:
        self._format, self._of_graphs_only = format, of_graphs_only
        self._counts: Counter[str] = Counter()

    def watch(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Pass sentences on to the writer, and count what it will drop of them."""
        for sentence in sentences:
            if self._format in _KNOWN and not is_placeholder(sentence):
                lost = list(losses_of_graph(sentence, self._format))
                if not self._of_graphs_only:
                    lost += _of_sentence(sentence, self._format)
                for loss in dict.fromkeys(lost):
                    self.add(loss)
            yield sentence

    def add(self, loss: str) -> None:
        """Count a loss that one sentence had on its way to the writer."""
        self._counts[loss] += 1

    def report(self, progress: Callable[[str], object]) -> None:
        """Send one warning that names the losses, if there were any."""
        by_count: dict[int, list[str]] = {}
        for loss, count in list(self._counts.items())[:_MOST_NAMED]:
            by_count.setdefault(count, []).append(loss)
        parts = [f"{', '.join(own)} ({plural(n, 'sentence')})" for n, own in by_count.items()]
        if len(self._counts) > _MOST_NAMED:
            parts.append(f"and {len(self._counts) - _MOST_NAMED:,} more")
        if parts:
            progress(f"warning: dropped in writing {self._format}: {'; '.join(parts)}")


def losses_of_graph(sentence: Sentence, format: str) -> Iterator[str]:
    """Name what a format drops of a sentence's graph."""
    if isinstance(sentence, Encoded):
        yield from sentence.losses
    graph = sentence.graph
    if not graph or not graph.nodes:
        return
    if not FORMATS[format].holds_graphs:
        if sentence.tree is None:
            yield "the graph"
        return
    if graph.confidence and not FORMATS[format].holds_confidence:
        yield "the confidence"
    elif graph.confidence and format == "penman":
        yield "the confidence of nodes and edges"
    if format in _PROPERTIES:
        yield from _properties(sentence, graph, _PROPERTIES[format])
    elif format == "tsv":
        yield from _of_table(sentence, graph)
    yield from _of_extras(sentence, graph, format)
    if format == "mrp" and declared(sentence.graphbank).follows_amr:
        if any(key.lower() == WIKI for node in graph.nodes for key, _ in node.properties):
            yield ":wiki, which MRP's AMR does not have"
    elif format == "conll" and declared(sentence.graphbank).enhanced:
        yield _NAMES[rows.ENHANCED]
    elif format == "edm" and not all(node.anchors for node in graph.nodes):
        yield "nodes with no anchor"
    elif format == "sdp" and not is_parse(sentence):
        tokens = sentence.anchored().tokens or ()
        if adds_to_tokens(graph, tokens):
            yield "the lemmas and tags of nodes, which would show a parser the graph's words"
    if format in ("edm", "sdp") and any(node.anchors[1:] for node in graph.nodes):
        yield "the gaps between a node's anchors"


def _properties(sentence: Sentence, graph: Graph, held: Collection[str]) -> Iterator[str]:
    keys = dict.fromkeys(key for node in graph.nodes for key, _ in node.properties)
    lost = [key for key in keys if key not in held]
    if lost and declared(sentence.graphbank).is_treebank and _is_tree(graph):
        informative = without_repeated_heads(graph).nodes
        keys = dict.fromkeys(key for node in informative for key, _ in node.properties)
    return (_NAMES.get(key, f"the property {key}") for key in lost if key in keys)


def _is_tree(graph: Graph) -> bool:
    heads = sorted([*graph.tops, *(edge.target for edge in graph.edges)])
    return heads == list(range(len(graph.nodes)))


def _of_table(sentence: Sentence, graph: Graph) -> Iterator[str]:
    """The table of edges has rows for AMR's constants, and for no other property."""
    shown = {end for edge in graph.edges for end in (edge.source, edge.target)}
    if declared(sentence.graphbank).kind == "unanchored":
        shown.update(at for at, node in enumerate(graph.nodes) if node.properties)
    else:
        yield from _properties(sentence, graph, ())
    if graph.tops:
        yield "tops"
    if len(shown) < len(graph.nodes):
        yield "nodes with no edge"


def _of_extras(sentence: Sentence, graph: Graph, format: str) -> Iterator[str]:
    """What the graph's own file said beyond its labels, properties and edges."""
    bank = declared(sentence.graphbank)
    is_laid_out = bank.kind == "unanchored" and format == "penman"
    holds_extras = format in _WITH_FIELDS and not is_laid_out
    if not holds_extras and name_extras(graph, sentence.metadata):
        yield "the attributes of nodes and edges"
    layout = alignments.layout_of(sentence.metadata)
    if layout and format not in ("penman", "jsonl") and alignments.has_markers(layout):
        yield "alignment markers"
    if is_laid_out and sentence.alignments is None:
        if not bank.verbatim and any(node.anchors for node in graph.nodes):
            yield "anchors"
        if not layout and alignments.COMMENT in sentence.metadata:
            yield f"the field {alignments.COMMENT}"


def _of_sentence(sentence: Sentence, format: str) -> Iterator[str]:
    tokens = sentence.tokens or ()
    if sentence.tree is not None and format == "text":
        yield "the AM tree"
    if sentence.aligned is not None and format != "jsonl":
        yield "the aligned graph"
    is_line_number = sentence.location and sentence.id == str(sentence.location.line)
    if sentence.id and not is_line_number and format in ("text", "edm", "conll"):
        yield "the id"
    if sentence.text and format in ("eds", "edm"):
        yield "the text"
    elif format in ("sdp", "conll") and sentence.text not in (
        None,
        " ".join(t.form for t in tokens),
    ):
        yield "the text's own spacing"
    if format not in _WITH_TOKENS:
        yield from _of_tokens(sentence, format)
    elif format not in ("amconll", "jsonl") and any(token.entity for token in tokens):
        yield "entity tags"
    yield from (_NAMES.get(key, f"the field {key}") for key in _lost_fields(sentence, format))
    yield from sentence.unread


def _of_tokens(sentence: Sentence, format: str) -> Iterator[str]:
    """The nodes of a bilexical graph hold the lemmas and tags of their words."""
    tokens, held, words = sentence.tokens or (), set(), "words"
    if format == "mrp" and declared(sentence.graphbank).kind == "bilexical" and sentence.graph:
        held = {token_of(node, tokens) for node in sentence.graph.nodes}
        words = "words outside the graph"
    if any(token.pos or token.entity for at, token in enumerate(tokens) if at not in held):
        yield f"the lemmas and tags of {words}"


def _lost_fields(sentence: Sentence, format: str) -> list[str]:
    fields = sentence.metadata
    held: set[str] = set(_SPELLING)
    if format in _WITH_FIELDS:
        return []
    if format == "amconll":
        held.update(without_graph(fields))
    elif format == "conllu":
        held.update(_NAMES)
    elif format == "conll":
        held.add(rows.TAGS)
    elif format == "tsv":
        held.add(DOCUMENT)
    lost = [key for key, value in fields.items() if key not in held and value not in ([], None)]
    if format == "conll" and _has_misc(fields.get(rows.TAGS)):
        lost.append("MISC")
    return lost


def _has_misc(tags: object) -> bool:
    return isinstance(tags, list) and any(not str(cells).endswith("\t_") for cells in tags)
