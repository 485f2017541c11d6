"""The spaCy component: `nlp.add_pipe("amtool")` puts a graph on each sentence.

spaCy imports this module whenever it makes any pipeline, so the rest of amtool is imported late.
A graph is kept in `Doc.user_data` as JSON with character offsets, which survives serialising,
worker processes and retokenising. The extensions are getters that read it.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import raise_error

from amtool.errors import AmtoolError

if TYPE_CHECKING:
    from amtool import Graph, Node, Parser, Sentence

FACTORY = "amtool"
_SAVED_MODEL = "model"
_PROCESS = os.getpid()


class Component:
    """It loads its model at the first document, since `from_disk` may yet bring another."""

    def __init__(self, name: str, model: str | None, options: dict[str, Any]) -> None:
        self.name = name
        self._model: str | Path | None = model
        self._options = options
        self._parser: Parser | None = None
        self._on_error: Callable[..., None] = raise_error
        _add_extensions(name)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """The sentences of `batch_size` documents are parsed together."""
        from amtool.util.workers import batches

        for batch in batches(docs, batch_size):
            try:
                self._annotate(batch)
            except AmtoolError:
                yield from self._one_by_one(batch)
            else:
                yield from batch

    def set_error_handler(self, handler: Callable[..., None]) -> None:
        self._on_error = handler

    def _one_by_one(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        """As in spaCy's own components, a document whose error is handled is left out."""
        for doc in docs:
            try:
                self._annotate([doc])
            except AmtoolError as error:
                self._on_error(self.name, self, [doc], error)
            else:
                yield doc

    def _annotate(self, docs: Iterable[Doc]) -> None:
        spans = [span for doc in docs for span in _sentences(doc)]
        parsed = self._loaded().parse_many(span.text for span in spans)
        for span, sentence in zip(spans, parsed, strict=True):
            span.doc.user_data[_key(self.name, span)] = _packed(sentence)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a copy of the model, unless it is the bundled one."""
        from amtool.model.folder import save

        if self._model is None:
            shutil.rmtree(Path(path, _SAVED_MODEL), ignore_errors=True)  # of an earlier pipeline
        else:
            save(self._loaded()._parser.model, Path(path, _SAVED_MODEL))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        if (saved := Path(path, _SAVED_MODEL)).is_dir():
            self._model, self._parser = saved.absolute(), None
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        _add_extensions(self.name)

    def _loaded(self) -> "Parser":
        import torch

        import amtool

        if os.getpid() != _PROCESS:  # torch's pool of threads does not survive a fork, and hangs
            torch.set_num_threads(1)
        if self._parser is None:
            self._parser = amtool.load(self._model, **self._options)
        return self._parser


@Language.factory(
    FACTORY,
    default_config={"model": None, "graphbank": None, "device": "auto", "precision": "float32"},
    assigns=["span._.amtool_graph", "token._.amtool_nodes"],
)
def make_component(
    nlp: Language, name: str, model: str | None, graphbank: str | None, device: str, precision: str
) -> Component:
    return Component(
        name, model, {"graphbank": graphbank, "device": device, "precision": precision}
    )


def _sentences(doc: Doc) -> Iterable[Span]:
    """Where nothing has set the boundaries, punctuation does."""
    from amtool.text.tokenizer import with_sentences

    return (doc if doc.has_annotation("SENT_START") else with_sentences(doc)).sents


def _key(name: str, span: Span) -> Any:
    """spaCy moves the offsets of such a key when it joins documents or cuts one out."""
    return "._.", f"{name}_graph", span.start_char, span.end_char


def _packed(sentence: "Sentence") -> str:
    from amtool.graphbanks.node_tokens import node_spans

    own = sentence.graph._source
    assert own.graph is not None
    return json.dumps(
        [own.graphbank, own.graph.nodes, own.graph.edges, own.graph.tops, node_spans(own)]
    )


def _graph(name: str, span: Span) -> "Graph | None":
    if (packed := span.doc.user_data.get(_key(name, span))) is None:
        return None
    from amtool import Graph
    from amtool.graphbanks.node_tokens import overlapping
    from amtool.graphs import graph as inner

    graphbank, nodes, edges, tops, places = json.loads(packed)
    graph = inner.Graph(
        tuple(
            inner.Node(label, tuple(map(inner.Span._make, anchors)), tuple(map(tuple, pairs)), own)
            for label, anchors, pairs, own in nodes
        ),
        tuple(map(inner.Edge._make, edges)),
        tuple(tops),
    )
    offset = span.start_char
    spans = [inner.Span(token.idx - offset, token.idx - offset + len(token)) for token in span]
    tokens = [tuple(i for i in overlapping(own, spans) if not span[i].is_space) for own in places]
    return Graph(inner.Sentence(text=span.text, graph=graph, graphbank=graphbank), tokens)


def _nodes(name: str, token: Token) -> "tuple[Node, ...]":
    if not token.doc.has_annotation("SENT_START") or not (graph := _graph(name, token.sent)):
        return ()
    position = token.i - token.sent.start
    return tuple(node for node in graph.nodes if position in node.tokens)


def _add_extensions(name: str) -> None:
    """They are named for the component, so that one pipeline can hold several graphbanks."""
    Span.set_extension(f"{name}_graph", getter=partial(_graph, name), force=True)
    Token.set_extension(f"{name}_nodes", getter=partial(_nodes, name), force=True)


_add_extensions(FACTORY)  # documents from a DocBin have their graphs with no component loaded
