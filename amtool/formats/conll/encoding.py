"""From a sentence to its lines in CoNLL-U or CoNLL-X. With no graph, the heads are left open."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from amtool.errors import AmtoolError
from amtool.formats.columns import NONE, cell
from amtool.formats.conll import enhanced
from amtool.formats.conll.rows import (
    COMMENTS,
    EMPTY_NODES,
    ENHANCED,
    FRAMEWORK,
    MULTIWORDS,
    NO_SPACE,
    OWN_ID,
    PLACEHOLDER,
    PROJECTIVE,
    TAGS,
    Row,
)
from amtool.formats.conll.universal import UPOS, upos_of_parse, upos_of_tag
from amtool.formats.escapes import escape
from amtool.formats.format import HEADLESS_DEPS, is_parse, is_placeholder
from amtool.graphs.declarations import declared
from amtool.graphs.dependencies import attachments
from amtool.graphs.graph import Graph, Sentence, Token

_SHAPES = {
    COMMENTS: re.compile(r"#[^\r\n]*"),
    MULTIWORDS: re.compile(r"[0-9]{1,9}-[0-9]{1,9}(\t[^\t\r\n]+){9}"),
    TAGS: re.compile(r"[^\t\r\n]+(\t[^\t\r\n]+){3}"),
}


def numbered(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Give a sentence with no id its number in the file, unless it is to be written as it came."""
    for number, sentence in enumerate(sentences, 1):
        is_new = is_parse(sentence) or COMMENTS not in sentence.metadata
        needs_id = is_new and not sentence.id and not is_placeholder(sentence)
        yield replace(sentence, id=str(number)) if needs_id else sentence


def encode_conllu(sentence: Sentence) -> str:
    """Write a sentence in CoNLL-U, with its comments, multiword tokens and empty nodes."""
    sentence = sentence.anchored()
    multiwords = {row.partition("-")[0]: row for row in _kept(sentence, MULTIWORDS) or ()}
    lines = list(_comments(sentence))
    for row, own in _words(sentence, is_universal=True):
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
        for row, own in _words(sentence, is_universal=False)
    )
    return "\n".join(lines) + "\n\n"


def _comments(sentence: Sentence) -> Sequence[str]:
    """Those that were read. Any but a corpus's own sentence also gets the two that UD requires."""
    kept = _kept(sentence, COMMENTS)
    lines = list(kept or ())
    if kept is None or sentence.tree is not None:  # its graph is not the one that they came with
        lines = _naming(sentence.graphbank, lines)
    if kept is not None and not is_parse(sentence):
        return lines
    present = set(map(_key, lines))
    if sentence.id and "sent_id" not in present:
        plain = re.sub(r"[\s\0/]", "_", sentence.id)  # UD keeps the slash for parallel treebanks
        lines.append(f"# sent_id = {plain}")
        if plain != sentence.id:
            lines.append(f"# {OWN_ID} = {escape(sentence.id)}")
    if sentence.text and "text" not in present:
        lines.append(f"# text = {cell(sentence.text)}")
    return lines


def with_named_graphbank(sentence: Sentence) -> Sentence:
    """Make a sentence's comments name its bank now, so that they do even once its tree is gone."""
    kept = _kept(sentence, COMMENTS)
    if kept is None:
        return sentence
    named = {COMMENTS: _naming(sentence.graphbank, kept)}
    return replace(sentence, metadata={**sentence.metadata, **named})


def _naming(graphbank: str | None, comments: Sequence[str]) -> list[str]:
    """Only an enhanced graph needs to name its bank."""
    own = [f"# {FRAMEWORK} = {graphbank}"] if declared(graphbank).enhanced else []
    return own + [line for line in comments if _key(line) != FRAMEWORK]


def _key(comment: str) -> str:
    return comment[1:].partition("=")[0].strip()


def _words(sentence: Sentence, *, is_universal: bool) -> Iterator[tuple[Row, Mapping[str, str]]]:
    """Each word's row, with the properties of its node. `is_universal` asks for UD's tags."""
    if is_placeholder(sentence):
        yield PLACEHOLDER, {}
        return
    tokens, graph = sentence.tokens or (), sentence.graph or Graph()
    bank = declared(sentence.graphbank)
    if graph.nodes and sentence.graphbank and not (bank.is_treebank or bank.enhanced):
        problem = f"the graphs of {sentence.graphbank} are not dependency trees"
        raise AmtoolError(problem, remedy="write mrp instead")
    tree = enhanced.basic_tree(graph) if bank.enhanced else attachments(graph)
    tags = _kept(sentence, TAGS) or _tags(tokens, is_universal)
    if not tokens or not {len(graph.nodes), len(tags)} <= {0, len(tokens)}:
        problem = "CoNLL needs one or more tokens, and a node and tags for each"
        raise AmtoolError(problem, remedy="write jsonl instead")
    is_guessed = is_universal and tree and is_parse(sentence)
    guesses = upos_of_parse(tokens, tree) if is_guessed else None
    properties = [dict(node.properties) for node in graph.nodes] or _headless_deps(sentence)
    if bank.enhanced and graph.nodes:
        cells = zip(enhanced.deps_cells(graph), properties, strict=True)
        properties = [{ENHANCED: deps, **own} for deps, own in cells]
    for at, token in enumerate(tokens):
        upos, xpos, feats, misc = tags[at].split("\t")
        if guesses and (upos == NONE or TAGS not in sentence.metadata):
            upos = guesses[at]
        row = Row(str(at + 1), cell(token.form), cell(token.lemma), upos, xpos, feats, misc=misc)
        if tree:
            row = row._replace(head=str(tree[at].head + 1), deprel=cell(tree[at].label))
        yield row, properties[at]


def _headless_deps(sentence: Sentence) -> Sequence[Mapping[str, str]]:
    """What the nodes' properties would be, for a sentence that has no tree."""
    count = len(sentence.tokens or ())
    cells = sentence.metadata.get(HEADLESS_DEPS, [{}] * count)
    is_whole = isinstance(cells, list) and len(cells) == count
    if is_whole and all(
        isinstance(own, dict) and all(isinstance(text, str) for text in own.values())
        for own in cells
    ):
        return list(cells)
    raise AmtoolError(f"its metadata {HEADLESS_DEPS!r} is damaged", remedy="remove it")


def _tags(tokens: Sequence[Token], is_universal: bool) -> list[str]:
    """The tags of words that do not come from CoNLL."""
    joined = {
        at
        for at, (one, other) in enumerate(pairwise(token.span for token in tokens))
        if one and other and one.end == other.start
    }
    tags = []
    for at, token in enumerate(tokens):
        upos = upos_of_tag(token.pos) if is_universal else NONE
        xpos = NONE if is_universal and token.pos in UPOS else cell(token.pos)
        tags.append("\t".join((upos, xpos, NONE, NO_SPACE if at in joined else NONE)))
    return tags


def _kept(sentence: Sentence, key: str) -> Sequence[str] | None:
    """Lines that the reader has kept. They may have been through a file that anyone can edit."""
    lines = sentence.metadata.get(key)
    if lines is None or (
        isinstance(lines, list)
        and all(isinstance(line, str) and _SHAPES[key].fullmatch(line) for line in lines)
    ):
        return lines
    raise AmtoolError(f"its metadata {key!r} is damaged", remedy="remove it")
