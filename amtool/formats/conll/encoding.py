"""From a sentence to its lines in CoNLL-U or CoNLL-X. With no graph, the heads are left open."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from amtool.errors import AmtoolError
from amtool.formats.columns import NONE, cell
from amtool.formats.conll.rows import (
    COMMENTS,
    EMPTY_NODES,
    ENHANCED,
    MULTIWORDS,
    NO_SPACE,
    PLACEHOLDER,
    PROJECTIVE,
    TAGS,
    Row,
)
from amtool.formats.format import is_placeholder
from amtool.graphs.declarations import declared
from amtool.graphs.dependencies import attachments
from amtool.graphs.graph import Graph, Sentence, Token

_SHAPES = {
    COMMENTS: re.compile(r"#[^\r\n]*"),
    MULTIWORDS: re.compile(r"[0-9]{1,9}-[0-9]{1,9}(\t[^\t\r\n]+){9}"),
    TAGS: re.compile(r"[^\t\r\n]+(\t[^\t\r\n]+){3}"),
}


def encode_conllu(sentence: Sentence) -> str:
    """Write a sentence in CoNLL-U, with its comments, multiword tokens and empty nodes."""
    sentence = sentence.anchored()
    multiwords = {row.partition("-")[0]: row for row in _kept(sentence, MULTIWORDS) or ()}
    lines = list(_comments(sentence))
    for row, own in _words(sentence):
        empty_nodes = own[EMPTY_NODES].split("\n") if EMPTY_NODES in own else []
        lines += (node for node in empty_nodes if node.startswith("0."))
        if row.id in multiwords:
            lines.append(multiwords[row.id])
        lines.append(str(row._replace(deps=own.get(ENHANCED, NONE))))
        lines += (node for node in empty_nodes if not node.startswith("0."))
    return "\n".join(lines) + "\n\n"


def encode_conll(sentence: Sentence) -> str:
    """Write a sentence in CoNLL-X, which has only the rows of its words."""
    lines = (
        "\t".join((*row[:-2], own.get(PROJECTIVE, f"{NONE}\t{NONE}")))
        for row, own in _words(sentence)
    )
    return "\n".join(lines) + "\n\n"


def _comments(sentence: Sentence) -> Sequence[str]:
    kept = _kept(sentence, COMMENTS)
    if kept is not None:
        return kept
    known = {"sent_id": sentence.id, "text": sentence.text}
    return [f"# {key} = {cell(value)}" for key, value in known.items() if value]


def _words(sentence: Sentence) -> Iterator[tuple[Row, Mapping[str, str]]]:
    """Each word's row, with the properties of its node."""
    if is_placeholder(sentence):
        yield PLACEHOLDER, {}
        return
    tokens, graph = sentence.tokens or (), sentence.graph or Graph()
    if graph.nodes and sentence.graphbank and not declared(sentence.graphbank).is_treebank:
        problem = f"the graphs of {sentence.graphbank} are not dependency trees"
        raise AmtoolError(problem, remedy="write mrp instead")
    tree, tags = attachments(graph), _kept(sentence, TAGS) or _tags(tokens)
    if not tokens or len(tree) not in (0, len(tokens)) or len(tags) not in (0, len(tokens)):
        problem = "CoNLL needs one or more tokens, and a node and tags for each"
        raise AmtoolError(problem, remedy="write jsonl instead")
    for at, token in enumerate(tokens):
        upos, xpos, feats, misc = tags[at].split("\t")
        row = Row(str(at + 1), cell(token.form), cell(token.lemma), upos, xpos, feats, misc=misc)
        if tree:
            row = row._replace(head=str(tree[at].head + 1), deprel=cell(tree[at].label))
        yield row, dict(graph.nodes[at].properties) if tree else {}


def _tags(tokens: Sequence[Token]) -> list[str]:
    """The tags of words that do not come from CoNLL."""
    joined = {
        at
        for at, (one, other) in enumerate(pairwise(token.span for token in tokens))
        if one and other and one.end == other.start
    }
    return [
        "\t".join((NONE, cell(token.pos), NONE, NO_SPACE if at in joined else NONE))
        for at, token in enumerate(tokens)
    ]


def _kept(sentence: Sentence, key: str) -> Sequence[str] | None:
    """Lines that the reader has kept. They may have been through a file that anyone can edit."""
    lines = sentence.metadata.get(key)
    if lines is None or (
        isinstance(lines, list)
        and all(isinstance(line, str) and _SHAPES[key].fullmatch(line) for line in lines)
    ):
        return lines
    raise AmtoolError(f"its metadata {key!r} is damaged", remedy="remove it")
