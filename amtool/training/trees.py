"""From a task's training corpus to the trees that the network learns.

Each sentence is tokenised, tagged, aligned and decomposed once. A bank that learns to align reads
the tokenised corpus twice: once to learn, and once to decompose.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

from amtool.algebra import IGNORED, Tree
from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import Sentence, Token
from amtool.inference.outputs import TrainingSentence
from amtool.training.compact import CompressedSentences, Interner
from amtool.util.limits import MAX_TOKENS
from amtool.util.workers import parallel_map


@dataclass(frozen=True)
class TrainingTrees:
    """A task's trees, and its `pipeline` after that has learned from them.

    `remarks` counts the sentences that are left out or have an approximate tree, by the reason.
    """

    pipeline: Pipeline
    gold: Sequence[TrainingSentence]
    silver: Sequence[TrainingSentence]
    remarks: Mapping[str, int]


class _Decomposed(NamedTuple):
    """A sentence's tree, with two versions of its tokens.

    `tokens` were made with the help of the gold graph. `parser_tokens` are as a parser gets them.
    """

    tokens: Sequence[Token]
    parser_tokens: Sequence[Token]
    tree: Tree
    is_approximate: bool


def decompose_corpus(
    pipeline: Pipeline, gold: Iterable[Sentence], silver: Iterable[Sentence], jobs: int
) -> TrainingTrees:
    """Find the trees of raw, preprocessed or decomposed sentences, on `jobs` processes.

    Sentences with no tree or over MAX_TOKENS tokens are left out, and counted in the `remarks`.
    """
    parts = [gold, silver]
    if pipeline.graphbank.needs_fit:
        parts = [CompressedSentences(parallel_map(pipeline.with_tokens, p, jobs)) for p in parts]
        pipeline = pipeline.fit(chain(*parts))
    decompose = partial(_decompose, pipeline)
    interner, remarks = Interner(), Counter[str]()
    kept: list[list[TrainingSentence]] = [[], []]
    remembered = []
    for part, trees in zip(parts, kept, strict=True):
        for tokens, parser_tokens, tree, is_approximate in parallel_map(decompose, part, jobs):
            if not parser_tokens or all(entry == IGNORED for entry in tree):
                remarks["left out for having no tree"] += 1
            elif len(parser_tokens) > MAX_TOKENS:
                remarks[f"left out for having over {MAX_TOKENS:,} tokens"] += 1
            else:
                remarks["with an approximate tree"] += int(is_approximate)
                sentence = interner.sentence(parser_tokens, tree)
                trees.append(sentence)
                remembered.append(
                    sentence if tokens == parser_tokens else interner.sentence(tokens, tree)
                )
    return TrainingTrees(pipeline.remember(remembered), kept[0], kept[1], remarks)


def without_tagger(pipeline: Pipeline) -> Pipeline:
    """Copy a pipeline without its spaCy tagger, for tokens that it has tagged already."""
    plain = copy(pipeline)
    plain.spacy = None
    return plain


def _decompose(pipeline: Pipeline, source: Sentence) -> _Decomposed:
    sentence, status, _ = pipeline.decompose(source)
    # A raw sentence is tagged by now. Others may lack the tags that the parser will be given.
    is_raw = source.tree is None and source.aligned is None
    tokenizing = without_tagger(pipeline) if is_raw else pipeline
    parser_tokens = tokenizing.tokenize(sentence).tokens
    return _Decomposed(
        sentence.tokens or (), parser_tokens or (), sentence.tree or (), status == "approximate"
    )
