"""Reading, writing, decomposing and scoring corpora."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from amtool import formats, scoring
from amtool import graph as inner
from amtool.api.sentences import Sentence, unwrapped
from amtool.errors import AmtoolError, Location
from amtool.formats.sdp_labels import GENERIC
from amtool.pipeline import Pipeline, graphbank_of, of_graphbank
from amtool.scoring.pairing import is_blank
from amtool.ties import with_graph

File = str | os.PathLike[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Decomposition:
    """A sentence with its AM tree. Unless that is exact, `reason` says what it loses."""

    sentence: Sentence
    status: Literal["exact", "approximate", "failed"]
    reason: str | None


def read(
    path: File,
    *,
    format: str | None = None,
    graphbank: str | None = None,
    encoding: str = "utf-8",
    text: File | None = None,
) -> Iterator[Sentence]:
    """Yield the sentences of a file, one at a time.

    Give `format` and `graphbank` where the file's name and content do not tell them. `text` is
    a file with the text that native EDS lacks.
    """
    sentences = formats.read(
        Path(path),
        format=format,
        encoding=encoding,
        graphbank=graphbank and graphbank.lower(),
        text=None if text is None else Path(text),
    )
    first = next(sentences)  # so that a wrong path is reported here, and not at some later loop
    return map(Sentence, chain([first], sentences))


def write(sentences: Iterable[Sentence], path: File, *, format: str | None = None) -> None:
    """Write sentences in the format that the suffix names: trees as amconll, or else graphs.

    An existing file is replaced only once the new one is whole.
    """
    target = formats.output_format(Path(path), format)
    if target is None or (target == "text" and not format):  # corpora are published as .txt too
        remedy = f"give format= one of: {', '.join(formats.WRITABLE)}"
        raise AmtoolError("the suffix names no format", Location(str(path)), remedy)
    stream = unwrapped(sentences)
    if target in formats.GRAPH_FORMATS:
        stream = map(with_graph, stream)
    formats.write(stream, Path(path), format=target)


def decompose(corpus: File | Iterable[Sentence], *, jobs: int = 1) -> Iterator[Decomposition]:
    """Find the AM tree of each graph, in order, on `jobs` cores.

    AMR is read whole first, since its aligner learns from the corpus.
    """
    if jobs < 1:
        raise ValueError("jobs must be at least 1")
    sentences = _sentences(corpus)
    if (first := next(sentences, None)) is None:
        return
    pipeline = Pipeline(graphbank_of(first).name)
    sentences = of_graphbank(pipeline.graphbank.name, chain([first], sentences))
    if pipeline.graphbank.learns:
        whole = list(sentences)
        pipeline, sentences = pipeline.fit(whole), iter(whole)
    for sentence, status, reason in pipeline.decompose_all(sentences, jobs):
        yield Decomposition(sentence=Sentence(sentence), status=status, reason=reason)


def evaluate(
    gold: File | Iterable[Sentence],
    system: File | Iterable[Sentence],
    *,
    allow_missing: bool = False,
    by_label: bool = False,
) -> dict[str, Any]:
    """Score a system's graphs against gold ones. The result is that of `amtool evaluate --json`.

    `allow_missing` scores the system's absent or malformed graphs as empty, and `by_label` adds
    the scores of each edge label.
    """
    expected, found = _graphs(gold), (_readable if allow_missing else _graphs)(system)
    if not expected:
        raise AmtoolError("there is no gold sentence to score", remedy="give a gold corpus")
    # Too few edges leave an SDP file's graphbank open, and then the other corpus decides.
    telling = (each for each in (*expected, *found) if each.graphbank not in (None, GENERIC))
    graphbank = graphbank_of(next(telling, expected[0])).name
    expected, found = (list(of_graphbank(graphbank, side)) for side in (expected, found))
    evaluation = scoring.evaluate(
        expected, found, graphbank, allow_missing=allow_missing, by_label=by_label
    )
    scores: dict[str, Any] = json.loads(json.dumps(evaluation.with_intervals().to_dict()))
    return scores


def _sentences(corpus: File | Iterable[Sentence]) -> Iterator[inner.Sentence]:
    return unwrapped(read(corpus) if isinstance(corpus, str | os.PathLike) else corpus)


def _graphs(corpus: File | Iterable[Sentence]) -> list[inner.Sentence]:
    return [Sentence(sentence).graph._sentence for sentence in _sentences(corpus)]


def _readable(corpus: File | Iterable[Sentence]) -> list[inner.Sentence]:
    """As `_graphs`, with a blank in the place of each malformed sentence."""
    if not isinstance(corpus, str | os.PathLike):
        return _graphs(corpus)
    faults: list[AmtoolError] = []
    sentences = list(formats.read(Path(corpus), on_invalid=faults.append))
    if len(faults) == len(sentences):
        raise faults[0]
    return [each if is_blank(each) else Sentence(each).graph._sentence for each in sentences]
