"""Between graphs and AM trees: `preprocess`, `decompose` and `postprocess`."""

import json
import os
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from amtool import formats
from amtool.algebra import IGNORE
from amtool.decomposition.report import Outcome, Report
from amtool.decomposition.rules import read_rules
from amtool.errors import AmtoolError, Location, UsageError
from amtool.graphbanks import pipeline as stages
from amtool.graphbanks.pipeline import Pipeline, graphbank_of, of_graphbank
from amtool.graphs.declarations import ANY_GRAPHS
from amtool.graphs.graph import Sentence
from amtool.jobs.arguments import (
    Corpus,
    File,
    check_range,
    check_suffix,
    format_for_parses,
)
from amtool.jobs.reading import Reader, Skip, at_least_one, map_sentences, skipping
from amtool.util import files
from amtool.util.progress import Callback, Progress


@dataclass(frozen=True, kw_only=True)
class Source:
    """A corpus of graphs, with the options that say how to read it and to align it.

    `aligner` is a file: one that exists is used, and otherwise a fitted aligner is saved there.
    `save_rules` is a file for the rule table of a bank that learns one.
    """

    corpus: Corpus
    graphbank: str | None = None
    format: str | None = None
    text: File | None = None
    encoding: str = "utf-8"
    skip_invalid: bool = False
    spacy: str | None = None
    rules: str | None = None
    random_rules: int | None = None
    save_rules: File | None = None
    aligner: str | None = None
    lexicons: str | None = None


def preprocess(
    source: Source, output: File, *, jobs: int = 1, progress: Callback | None = None
) -> None:
    """Tokenise and tag a corpus, align each graph's nodes to its tokens, and write it as jsonl."""
    check_suffix(output, "jsonl")
    progress = Progress.of(progress)
    with skipping(source.skip_invalid, progress) as skip:
        pipeline, sentences = _open(source, skip, progress)
        aligned = map_sentences(pipeline.preprocess, sentences, skip, jobs=jobs)
        aligned = at_least_one(
            aligned,
            lambda sentence: sentence.aligned is not None or _has_tree(sentence),
            lambda first: _all_failed("aligned", pipeline.decompose(first)),
        )
        formats.write(progress.track(aligned, "Aligning"), os.fspath(output), format="jsonl")


def find_trees(
    source: Source, *, jobs: int = 1, progress: Callback | None = None
) -> Iterator[Outcome]:
    """Yield each sentence with its AM tree, and whether that is exact, in order."""
    check_range("--jobs", jobs, 1)
    progress = Progress.of(progress)
    with skipping(source.skip_invalid, progress) as skip:
        pipeline, sentences = _open(source, skip, progress)
        outcomes = map_sentences(pipeline.decompose, sentences, skip, jobs=jobs)
        yield from progress.track(outcomes, "Decomposing")


def decompose(
    source: Source,
    output: File,
    *,
    report: File | None = None,
    jobs: int = 1,
    progress: Callback | None = None,
) -> Report:
    """Write a corpus's trees as amconll, and return their counts, which `report` gets as JSON.

    If every graph fails, it writes the report, leaves `output` as it was, and raises AmtoolError.
    """
    if report == output:
        raise UsageError("--report and the trees would go to the same place; use two files")
    check_suffix(output, "amconll")
    counts, failure = Report(), None
    # The report is opened first, so that a path that cannot be written is known before the work.
    with files.open_output(os.fspath(report)) if report else nullcontext() as stream:
        outcomes = find_trees(source, jobs=jobs, progress=progress)
        outcomes = at_least_one(
            outcomes,
            lambda outcome: outcome.status != "failed",
            lambda first: _all_failed("decomposed", first),
        )
        try:
            formats.write(map(counts.add, outcomes), os.fspath(output), format="amconll")
        except _AllFailedError as error:
            failure = error
        if stream:
            print(json.dumps(counts.to_dict(), indent=2, ensure_ascii=False), file=stream)
    if failure:
        raise failure
    return counts


def postprocess(
    trees: File,
    output: File,
    *,
    to: str | None = None,
    graphbank: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    progress: Callback | None = None,
) -> None:
    """Evaluate the trees of an amconll file, and write their graphs.

    Unless `to` or the suffix of `output` names a format, that is the graphbank's usual one.
    """
    progress = Progress.of(progress)
    with skipping(skip_invalid, progress) as skip:
        reader = Reader(graphbank, "amconll", encoding, None, skip, progress)
        first, sentences = reader.read_in_place(trees)
        target = format_for_parses(output, to) or graphbank_of(first).declaration.format
        graphs = map_sentences(stages.postprocess, sentences, skip, blank=_without_tree)
        graphs = at_least_one(graphs, _has_tree, _no_trees)
        losses = formats.Losses(target, of_graphs_only=True)
        tracked = progress.track(losses.watch(graphs), "Evaluating")
        formats.write(tracked, os.fspath(output), format=target, on_invalid=skip)
        losses.report(progress)


class _AllFailedError(AmtoolError):
    """No graph of a corpus got through."""


def _all_failed(stage: str, first: Outcome) -> AmtoolError:
    problem = f"no graph can be {stage}; the first fails because {first.reason}"
    remedy = f"check that these are graphs of {first.sentence.graphbank}, with their text"
    return _AllFailedError(problem, first.sentence.location, remedy)


def _has_tree(sentence: Sentence) -> bool:
    return any(entry.label != IGNORE for entry in sentence.tree or ())


def _no_trees(first: Sentence) -> AmtoolError:
    remedy = "give trees from amtool parse or amtool decompose"
    return AmtoolError("no sentence has a tree that gives a graph", first.location, remedy)


def _without_tree(sentence: Sentence) -> Sentence:
    return replace(sentence, tree=None)


def _open(source: Source, skip: Skip, progress: Progress) -> tuple[Pipeline, Iterator[Sentence]]:
    """Only a graphbank that has to learn from its corpus first has it read whole."""
    rules = read_rules(source.rules) if source.rules else None
    reader = Reader(source.graphbank, source.format, source.encoding, source.text, skip, progress)
    first, sentences = reader.read_in_place(source.corpus)
    _check_stage(first, source)
    name = first.graphbank or graphbank_of(first).name
    pipeline = Pipeline(
        name,
        spacy=source.spacy,
        rules=rules,
        random_rules=source.random_rules,
        lexicons=source.lexicons,
        guided=False,
    )
    if source.aligner and not pipeline.graphbank.needs_fit:
        raise UsageError(f"{name} needs no aligner; leave out --aligner")
    if source.save_rules and pipeline.graphbank.learned_rules() is None:
        raise UsageError(f"{name} learns no rules; leave out --save-rules, or give -g {ANY_GRAPHS}")
    # The table's file is opened first, so that a path that cannot be written is known at once.
    path, sentences = source.save_rules, of_graphbank(name, sentences)
    with files.open_output(os.fspath(path)) if path else nullcontext() as stream:
        pipeline, sentences = _fitted(pipeline, sentences, source, skip, progress)
        if stream:
            stream.write(pipeline.graphbank.learned_rules() or "")
    return pipeline, sentences


def _fitted(
    pipeline: Pipeline,
    sentences: Iterator[Sentence],
    source: Source,
    skip: Skip,
    progress: Progress,
) -> tuple[Pipeline, Iterator[Sentence]]:
    if not pipeline.graphbank.needs_fit:
        return pipeline, sentences
    if source.aligner and Path(source.aligner).exists():
        return _with_aligner(pipeline, source.aligner, source), sentences
    # A sentence with no text is refused or skipped when its turn comes.
    whole = [pipeline.with_tokens(s) if _has_words(s) or not skip else s for s in sentences]
    worded = progress.track(list(filter(_has_words, whole)), "Learning to align")
    pipeline = pipeline.fit(worded)
    if source.aligner:
        with files.open_output(source.aligner) as stream:
            print(json.dumps(pipeline.to_dict()), file=stream)
    return pipeline, iter(whole)


def _has_words(sentence: Sentence) -> bool:
    return sentence.text is not None or sentence.tokens is not None


def _check_stage(first: Sentence, source: Source) -> None:
    """Refuse plain text, and options for a stage that the corpus has been through."""
    if first.graph is None and first.tree is None:
        remedy = "give a corpus of graphs, or use `amtool parse` for plain text"
        raise AmtoolError("the file holds no graphs", first.location, remedy)
    unused: dict[str, object] = {}
    if first.tree is not None or first.aligned is not None:
        unused |= {
            "--spacy": source.spacy,
            "--aligner": source.aligner,
            "--lexicons": source.lexicons,
        }
    if first.tree is not None:
        unused |= {
            "--rules": source.rules,
            "--random-rules": source.random_rules,
            "--save-rules": source.save_rules,
        }
    for flag, value in unused.items():
        if value is not None:
            stage = "preprocessed" if first.tree is None else "decomposed"
            raise UsageError(f"the corpus is {stage} already; {flag} needs a raw one")


def _with_aligner(pipeline: Pipeline, path: str, source: Source) -> Pipeline:
    """The pipeline with what a saved one has learned, but with its own rules and word lists.

    A bank that learns its rules has those of the saved one.
    """
    own = pipeline.to_dict()
    kept = {key: own[key] for key in ("graphbank", "spacy")}
    if pipeline.graphbank.learned_rules() is None:
        kept["rules"] = own["rules"]
    elif source.rules or source.random_rules is not None:
        flag = "--rules" if source.rules else "--random-rules"
        raise UsageError(f"{path} has its own rule table; leave out --aligner or {flag}")
    if source.lexicons:
        kept["lexicons"] = own["lexicons"]
    try:
        return pipeline.with_bank(
            pipeline.from_dict(json.loads(files.read_text(path)) | kept).graphbank
        )
    except (ValueError, LookupError, TypeError) as error:
        remedy = "give a file that --aligner has saved, or a new name to fit one"
        raise AmtoolError("this is not an aligner", Location(path), remedy) from error
