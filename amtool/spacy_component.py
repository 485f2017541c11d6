"""The spaCy component: `nlp.add_pipe("amtool")` puts a graph on each sentence.

spaCy imports this module whenever it makes any pipeline, so the rest of amtool is imported late.
A graph is kept in `Doc.user_data` as JSON with character offsets, which survives serialising,
worker processes and retokenising. The extensions are getters that read it.
"""

import json
import os
import re
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import raise_error

from amtool.errors import AmtoolError

if TYPE_CHECKING:
    from amtool import Graph, Node, Parser, Sentence

FACTORY = "amtool"
_SAVED_MODEL = "model"
_MODEL_FILE = re.compile(r"(\w+/)?\w[\w.-]*")  # a name that cannot lead out of the folder
_PROCESS = os.getpid()


class Component:
    """It loads its model at the first document, since `from_disk` may yet bring another.

    Threads share that model, and take turns with it, since a parser's tables grow as it is used.
    """

    def __init__(self, name: str, model: str | None, options: dict[str, Any]) -> None:
        self.name = name
        self._model: str | Path | dict[str, bytes] | None = model  # a name, a folder, or its files
        self._options = options
        self._parser: Parser | None = None
        self._on_error: Callable[..., None] = raise_error
        self._locks: dict[int, threading.Lock] = {}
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
        with self._lock():
            parsed = list(self._loaded().parse_many(span.text for span in spans))
        for span, sentence in zip(spans, parsed, strict=True):
            span.doc.user_data[_key(self.name, span)] = _packed(sentence)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a copy of the model, unless it comes with amtool."""
        if self._bundled_name():
            shutil.rmtree(Path(path, _SAVED_MODEL), ignore_errors=True)  # of an earlier pipeline
        else:
            self._save(Path(path, _SAVED_MODEL))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        if (saved := Path(path, _SAVED_MODEL)).is_dir():
            self._model, self._parser = saved.absolute(), None
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Pack the model's files, or only its name if it comes with amtool."""
        from amtool.util.locks import scratch_folder

        model = self._bundled_name() or self._model
        if not self._bundled_name() and not isinstance(model, dict):
            with scratch_folder() as folder:
                self._save(folder)
                files = sorted(filter(Path.is_file, folder.rglob("*")))
                model = {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
        packed: bytes = srsly.msgpack_dumps({_SAVED_MODEL: model})
        return packed

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        """Take the model that `to_bytes` packed. The other options stay as the config has them.

        Raises:
            AmtoolError: The bytes are damaged, or name a bundled model that the config does not.
        """
        model = _unpacked_model(data)
        if isinstance(model, dict):
            self._model, self._parser = model, None
        elif model != self._bundled_name():
            problem = f"the component {self.name} was saved with the model {model}, and has another"
            raise AmtoolError(problem, remedy="make the pipeline from the saved one's config")
        return self

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_locks": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        _add_extensions(self.name)

    def _lock(self) -> threading.Lock:
        """Each process has its own, since a fork may copy one that another thread holds."""
        return self._locks.setdefault(os.getpid(), threading.Lock())

    def _bundled_name(self) -> str | None:
        """Return the name of the model if it is one that comes with amtool."""
        from amtool.model.locating import BUNDLED, bundled_models, find_model

        if self._model is None:
            return BUNDLED.name
        if isinstance(self._model, str) and self._model in bundled_models():
            return self._model if find_model(self._model) in bundled_models().values() else None
        return None

    def _save(self, folder: Path) -> None:
        from amtool.model.folder import save

        with self._lock():
            save(self._loaded()._parser.model, folder)

    def _loaded(self) -> "Parser":
        """Return the parser, and load it if need be. The caller holds the lock."""
        import torch

        if os.getpid() != _PROCESS:  # torch's pool of threads does not survive a fork, and hangs
            torch.set_num_threads(1)
        if self._parser is None:
            self._parser = _load(self._model, self._options)
        return self._parser


def _load(model: str | Path | dict[str, bytes] | None, options: dict[str, Any]) -> "Parser":
    import amtool
    from amtool.util.folders import replace_files
    from amtool.util.locks import scratch_folder

    if not isinstance(model, dict):
        return amtool.load(model, **options)
    with scratch_folder() as folder:
        replace_files(folder, model.items())
        return amtool.load(folder, **options)


def _unpacked_model(data: bytes) -> str | dict[str, bytes]:
    """Return the name or the files of the model in the result of `Component.to_bytes`."""
    with suppress(ValueError, LookupError, TypeError):
        match srsly.msgpack_loads(data)[_SAVED_MODEL]:
            case str(name):
                return name
            case dict(files) if all(
                _MODEL_FILE.fullmatch(name) and isinstance(content, bytes)
                for name, content in files.items()
            ):
                return files
    raise AmtoolError("the component's bytes are damaged, or not amtool's", remedy="save it again")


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
    from amtool.text.sentences import with_sentences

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
    tokens = [
        tuple(i for i in inner.overlapping(own, spans) if not span[i].is_space) for own in places
    ]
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
