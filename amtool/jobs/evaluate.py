"""A parser's scores against a gold corpus."""

from collections.abc import Sequence
from typing import NamedTuple

from amtool import scoring
from amtool.errors import UsageError
from amtool.jobs.arguments import File, check_range, listed, relabelling
from amtool.jobs.comparison import (
    Comparison,
    answers_to,
    check_flags,
    common_graphbank,
    mention_missing,
    name_of,
)
from amtool.jobs.graph_values import Graphs, corpora_of, corpus_of
from amtool.jobs.reading import Reader, skipping
from amtool.util.progress import Callback, Progress

_DIFFERENT_SENTENCES = ", or --different-sentences to measure how alike other sentences are"
# The flags of the metrics that identify a node by its place in the sentence.
_FOR_ONE_SENTENCE = ("--no-punct", "--no-tops", "--edm-compat")


class Scores(NamedTuple):
    """Each system's name and evaluation. Two systems also have the `significance` of their gap.

    `per_pair` says whether the scores of each pair of graphs are to be shown too.
    """

    systems: Sequence[tuple[str, scoring.Evaluation]]
    significance: scoring.Significance | None
    per_pair: bool = False

    def to_dict(self) -> dict[str, object]:
        """Return what `evaluate --json` writes."""
        if len(self.systems) == 1:
            return self._of_system(self.systems[0][1])
        return {
            "systems": [{"name": name, **self._of_system(each)} for name, each in self.systems],
            "significance": self.significance.to_dict() if self.significance else None,
        }

    def _of_system(self, evaluation: scoring.Evaluation) -> dict[str, object]:
        pairs = {"pairs": evaluation.pairs_to_list()} if self.per_pair else {}
        return {**evaluation.to_dict(), **pairs}


def evaluate(
    gold: Graphs,
    system: Graphs | Sequence[Graphs],
    *,
    allow_missing: bool = False,
    in_order: bool = False,
    different_sentences: bool = False,
    mrp: bool = False,
    per_pair: bool = False,
    by_label: bool = False,
    breakdown: bool = False,
    no_punct: bool = False,
    no_tops: bool = False,
    no_wiki: bool = False,
    universal: bool = False,
    edm_compat: bool = False,
    seed: int = 0,
    components: int | None = None,
    label_map: File | Sequence[File] | None = None,
    graphbank: str | None = None,
    format: str | None = None,
    text: File | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    progress: Callback | None = None,
) -> Scores:
    """Score the graphs of a system, or of each in a list, by the metrics of the gold ones' bank.

    A corpus is a path, or a list of sentences, graphs, `penman.Graph`s or strings in PENMAN.
    Sentences pair by id or by text, and are refused where neither is certain.

    Args:
        allow_missing: Score absent or malformed graphs as empty.
        in_order: Pair sentences by position, whatever their ids and texts.
        different_sentences: Do so too, and measure by Smatch how alike any two graphs are.
        mrp: Add the metric of the MRP shared tasks.
        per_pair: Add the scores of each pair of graphs.
        by_label: Add the scores of each edge label.
    """
    check_range("--seed", seed, 0)
    flags = {"--no-punct": no_punct, "--no-tops": no_tops, "--universal": universal}
    flags |= {"--edm-compat": edm_compat, "--no-wiki": no_wiki}
    for flag in _FOR_ONE_SENTENCE:
        if different_sentences and flags[flag]:
            raise UsageError(f"{flag} changes no score of --different-sentences; leave it out")
    reference, systems = corpus_of(gold, "gold"), corpora_of(system, "system")
    progress = Progress.of(progress)
    maps = [*listed(label_map), "ud-universal"] if universal else label_map
    with skipping(skip_invalid, progress) as skip:
        reader = Reader(graphbank, format, encoding, text, skip, progress)
        comparison = Comparison.of([reference, *systems], reader, relabelling(components, maps))
        expected, outputs = comparison.read(reference, systems, allow_missing)
    options = scoring.Options(
        edm_compat=edm_compat,
        wiki=not no_wiki,
        tops=not no_tops,
        punctuation=not no_punct,
        different_sentences=different_sentences,
    )

    results = []
    for name, found in zip(map(name_of, systems), outputs, strict=True):
        bank = common_graphbank([*expected, *found])
        check_flags(bank, flags)
        answers = answers_to(
            expected,
            found,
            name,
            allow_missing=allow_missing,
            in_order=in_order or different_sentences,
            otherwise=_DIFFERENT_SENTENCES,
        )
        evaluation = scoring.evaluate_answers(
            expected, answers, bank, options, by_label=by_label, breakdown=breakdown, mrp=mrp
        )
        mention_missing(name, evaluation, progress)
        results.append((name, evaluation.with_intervals(seed)))
    if len(results) != 2:
        return Scores(results, None, per_pair)
    return Scores(results, scoring.compare(results[0][1], results[1][1], seed), per_pair)
