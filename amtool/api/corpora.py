"""Reading, writing and decomposing corpora, as sentences that a program can look into."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Literal

from amtool import formats
from amtool.api.messages import lazily_naming_keywords, naming_keywords
from amtool.api.sentences import Sentence
from amtool.errors import AmtoolError, Location
from amtool.formats.documents import TSV
from amtool.graphbanks.node_tokens import with_alignments
from amtool.graphbanks.pipeline import with_graph
from amtool.graphs import graph as inner
from amtool.jobs.arguments import File, is_file, optional_path, unwrapped
from amtool.jobs.decompose import Source, find_trees
from amtool.jobs.texts import Texts, with_spaced_tokens
from amtool.util.progress import Callback


@dataclass(frozen=True, slots=True, kw_only=True)
class Decomposition:
    """A sentence with its AM tree. Unless that is exact, `reason` says what it loses."""

    sentence: Sentence
    status: Literal["exact", "approximate", "failed"]
    reason: str | None


@naming_keywords()
def read(
    path: File | Iterable[File],
    *,
    format: str | None = None,
    graphbank: str | None = None,
    encoding: str = "utf-8",
    text: File | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    pretokenized: bool = False,
    skip_invalid: bool = False,
) -> Iterator[Sentence]:
    """Yield the sentences of a corpus or a document, or of several, one at a time.

    Give `format` and `graphbank` where the file's name and content do not tell them. `text` is
    a file with the text that native EDS lacks. `text_field` and `id_field` name the fields of
    records. `skip_invalid` leaves malformed sentences out.
    """
    paths = [path] if is_file(path) else list(path)
    options = Texts(paths, text_field, id_field).options()
    sentences: Iterator[inner.Sentence] = chain.from_iterable(
        formats.read(
            Path(each),
            format=format,
            encoding=encoding,
            graphbank=graphbank and graphbank.lower(),
            text=None if text is None else Path(text),
            skip=(lambda fault: None) if skip_invalid else None,
            options=options,
            any_graphs=True,
        )
        for each in paths
    )
    if pretokenized:
        sentences = map(with_spaced_tokens, sentences)
    first = next(sentences)  # so that a wrong path is reported here, and not at some later loop
    return map(Sentence, chain([first], lazily_naming_keywords(sentences)))


@naming_keywords()
def write(
    sentences: Iterable[Sentence],
    path: File,
    *,
    format: str | None = None,
    alignments: bool = False,
    progress: Callback | None = None,
) -> None:
    """Write sentences in the format that the suffix names: trees as amconll, or else graphs.

    An existing file is replaced only once the new one is whole. With `alignments`, a parsed AMR
    is written with the tokens of its concepts. `progress` is told what the format has no room for.
    """
    target = formats.format_for_parses(Path(path), format)
    if target is None:
        remedy = f"give format= one of: {', '.join(formats.WRITABLE)}"
        raise AmtoolError("the suffix names no format", Location(str(path)), remedy)
    stream = unwrapped(sentences)
    if target in formats.GRAPH_FORMATS:
        stream = map(with_graph, stream)
    if alignments or formats.FORMATS.get(target) is TSV:
        stream = map(with_alignments, stream)
    losses = formats.Losses(target)
    formats.write(losses.watch(stream), Path(path), format=target)
    if progress:
        losses.report(progress)


def decompose(
    corpus: File | Iterable[Sentence],
    *,
    jobs: int = 1,
    graphbank: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    text: File | None = None,
    skip_invalid: bool = False,
    rules: File | None = None,
    progress: Callback | None = None,
) -> Iterator[Decomposition]:
    """Find the AM tree of each graph, in order, on `jobs` cores.

    AMR is read whole first, since its aligner learns from the corpus.
    """
    if not is_file(corpus):
        sentences = iter(corpus)
        if (first := next(sentences, None)) is None:
            return
        corpus = chain([first], sentences)
    source = Source(
        corpus=corpus,
        graphbank=graphbank,
        format=format,
        encoding=encoding,
        text=text,
        skip_invalid=skip_invalid,
        rules=optional_path(rules),
    )
    with naming_keywords():
        for sentence, status, reason in find_trees(source, jobs=jobs, progress=progress):
            yield Decomposition(sentence=Sentence(sentence), status=status, reason=reason)
