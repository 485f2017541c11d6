"""A parser's scores against a gold corpus."""

from collections.abc import Sequence
from typing import NamedTuple

from amtool import scoring
from amtool.jobs.arguments import Corpus, File, check_range, corpora_in, listed, relabelling
from amtool.jobs.comparison import (
    Comparison,
    check_flags,
    common_graphbank,
    mention_missing,
    names_of,
)
from amtool.jobs.reading import Reader, skipping
from amtool.util.progress import Callback, Progress


class Scores(NamedTuple):
    """Each system's name and evaluation. Two systems also have the `significance` of their gap."""

    systems: Sequence[tuple[str, scoring.Evaluation]]
    significance: scoring.Significance | None

    def to_dict(self) -> dict[str, object]:
        if len(self.systems) == 1:
            return self.systems[0][1].to_dict()
        return {
            "systems": [{"name": name, **scores.to_dict()} for name, scores in self.systems],
            "significance": self.significance.to_dict() if self.significance else None,
        }


def evaluate(
    gold: Corpus,
    system: Corpus | Sequence[Corpus],
    *,
    allow_missing: bool = False,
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

    Sentences pair by id where both sides have ids, and otherwise by order. `allow_missing` scores
    absent or malformed graphs as empty, and `by_label` adds the scores of each edge label.
    """
    check_range("--seed", seed, 0)
    systems, progress = corpora_in(system), Progress.of(progress)
    maps = [*listed(label_map), "ud-universal"] if universal else label_map
    with skipping(skip_invalid, progress) as skip:
        reader = Reader(graphbank, format, encoding, text, skip, progress)
        comparison = Comparison([gold, *systems], reader, relabelling(components, maps))
        expected, answers = comparison.read(gold, systems, allow_missing)
    flags = {"--no-punct": no_punct, "--no-tops": no_tops, "--universal": universal}
    flags |= {"--edm-compat": edm_compat, "--no-wiki": no_wiki}
    options = scoring.Options(
        edm_compat=edm_compat, wiki=not no_wiki, tops=not no_tops, punctuation=not no_punct
    )

    results = []
    for name, found in zip(names_of(systems, "system"), answers, strict=True):
        bank = common_graphbank([*expected, *found])
        check_flags(bank, flags)
        evaluation = scoring.evaluate(
            expected,
            found,
            bank,
            allow_missing=allow_missing,
            options=options,
            by_label=by_label,
            breakdown=breakdown,
        )
        mention_missing(name, evaluation, progress)
        results.append((name, evaluation.with_intervals(seed)))
    if len(results) != 2:
        return Scores(results, None)
    return Scores(results, scoring.compare(results[0][1], results[1][1], seed))
