"""Attachment scores of dependency trees: the share of words with the right head, label or both."""

from collections.abc import Callable, Hashable, Set

from amtool.algebra import NO_HEAD
from amtool.errors import AmtoolError
from amtool.graphs.declarations import Declaration
from amtool.graphs.dependencies import attachments, is_punctuation
from amtool.graphs.graph import Graph, Sentence
from amtool.scoring.counts import Counts
from amtool.scoring.metric import Count, Metric, Options, Pairs
from amtool.scoring.places import check_words
from amtool.scoring.sdp import Dependency

Tree = Set[Dependency]
View = Callable[[Dependency], Hashable]


def dependencies(gold: Sentence, system: Sentence, *, punctuation: bool) -> tuple[Tree, Tree]:
    """Return the gold and the system's dependencies, after checking that the words are the same."""
    if system.graph is not None:
        check_words(gold, system)
    return dependencies_of(gold, punctuation), dependencies_of(system, punctuation)


def accuracy(gold: Tree, system: Tree, view: View) -> Counts:
    """Count the words whose dependencies agree in the part that `view` picks out.

    A word that the system lacks counts as wrong, so precision, recall and F1 are the same.
    """
    return Counts(len(gold), len(gold), len(set(map(view, gold)) & set(map(view, system))))


def dependencies_of(sentence: Sentence, punctuation: bool) -> Tree:
    """List one dependency for each word, leaving out punctuation marks unless `punctuation`.

    Head and dependent are token positions, and a root's head is None.

    Raises:
        AmtoolError: The graph is not a tree.
    """
    graph = sentence.graph or Graph()
    try:
        tree = attachments(graph)
    except AmtoolError as error:
        raise AmtoolError(error.problem, sentence.location, error.remedy) from None
    return {
        Dependency(None if head == NO_HEAD else head, word, label)
        for word, (head, label) in enumerate(tree)
        if punctuation or not is_punctuation(graph.nodes[word].label or "")
    }


def metrics(bank: Declaration) -> list[Metric]:
    """Return LAS, UAS and label accuracy for a treebank, and nothing for other graphbanks."""
    if not bank.is_treebank:
        return []

    def edges(pairs: Pairs, options: Options) -> list[tuple[Tree, Tree]]:
        return [dependencies(*pair, punctuation=options.punctuation) for pair in pairs]

    def count_by(view: View) -> Count:
        return lambda pairs, options: [accuracy(*trees, view) for trees in edges(pairs, options)]

    return [
        Metric("las", "LAS", count_by(lambda edge: edge), accuracy=True, edges=edges),
        Metric("uas", "UAS", count_by(lambda edge: (edge.head, edge.dependent)), accuracy=True),
        Metric(
            "label_accuracy",
            "Label accuracy",
            count_by(lambda edge: (edge.dependent, edge.label)),
            accuracy=True,
        ),
    ]
