"""The same sentences in another format."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from amtool import formats
from amtool.errors import AmtoolError, UsageError
from amtool.graphs.bilexical import on_tokens
from amtool.graphs.declarations import (
    DERIVED_BANKS,
    GENERIC,
    declared,
)
from amtool.graphs.graph import Sentence
from amtool.jobs.arguments import (
    Corpus,
    File,
    check_choice,
    check_not_an_input,
    is_file,
    listed,
    relabelling,
)
from amtool.jobs.reading import Reader, at_least_one, map_sentences, skipping
from amtool.util.progress import Callback, Progress


def convert(
    corpus: Corpus,
    output: File,
    *,
    to: str | None = None,
    format: str | None = None,
    graphbank: str | None = None,
    text: File | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    components: int | None = None,
    label_map: File | Sequence[File] | None = None,
    derive: str | None = None,
    progress: Callback | None = None,
) -> None:
    """Write a corpus to `output`, in the format that `to` or else the suffix names.

    It only respells what the corpus holds, but that `components` and `label_map` coarsen its
    labels, and `derive="dm"` reduces EDS graphs to DM's edges between words. What the format
    has no room for is named in a warning to `progress`.
    """
    check_choice("--to", to, formats.WRITABLE)
    check_choice("--derive", derive, DERIVED_BANKS)
    check_not_an_input("-o", output, [corpus, text, *listed(label_map)])
    labels, progress = relabelling(components, label_map), Progress.of(progress)
    target = formats.output_format(Path(output), to)
    if target is None:
        raise UsageError(f"name the output's format with --to: {', '.join(formats.WRITABLE)}")
    if graphbank:
        from amtool.graphbanks import get_graphbank

        get_graphbank(graphbank)
    with skipping(skip_invalid, progress) as skip:
        options = formats.TextOptions(text_field, id_field)
        reader = Reader(
            graphbank, format, encoding, text, skip, progress, options=options, any_graphs=True
        )
        _, sentences = reader.read_in_place(corpus)
        if not is_file(corpus) and target in formats.GRAPH_FORMATS:
            from amtool.graphbanks.pipeline import with_graph

            sentences = map(with_graph, sentences)  # a parser's sentence builds its graph on demand
        losses = formats.Losses(target, of_graphs_only=bool(derive))
        if derive:
            sentences = map_sentences(partial(_derived, derive), sentences, skip)
            sentences = at_least_one(sentences, lambda s: not formats.is_placeholder(s), _underived)
        elif target == "sdp":
            sentences = map(partial(_with_tokens, losses), sentences)
        tracked = progress.track(losses.watch(labels.corpus(sentences)), "Converting")
        formats.write(tracked, os.fspath(output), format=target, on_invalid=skip)
        losses.report(progress)


def _derived(graphbank: str, sentence: Sentence) -> Sentence:
    from amtool.graphbanks.pipeline import Pipeline

    if formats.is_placeholder(sentence):
        return replace(sentence, graphbank=graphbank)
    return Pipeline(graphbank).derive(sentence)


def _underived(first: Sentence) -> AmtoolError:
    remedy = "give EDS graphs with their text"
    return AmtoolError("no graph can be derived from the corpus", first.location, remedy)


def _with_tokens(losses: formats.Losses, sentence: Sentence) -> Sentence:
    """Add the tokens that MRP lacks, and fit the graph to them.

    They are made from the text alone, since a parser may be scored on them.
    """
    graph = sentence.graph
    if graph is None or declared(sentence.graphbank).kind in ("anchored", "unanchored"):
        return sentence
    if sentence.tokens is None and sentence.text is not None:
        from amtool.graphbanks import get_graphbank
        from amtool.text.tokenizer import tag

        tokens = tag(get_graphbank(GENERIC).tokenize(sentence.text), None)
        sentence = replace(sentence, tokens=tokens)
    fitted = on_tokens(graph, sentence.anchored().tokens or ())
    if len(fitted.nodes) < len(graph.nodes):
        losses.add("nodes for parts of a token, whose edges go to the whole")
    elif fitted is not graph:
        losses.add("anchors that are not one token")
    return replace(sentence, graph=fitted)
