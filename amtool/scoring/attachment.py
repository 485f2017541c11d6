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
    """One for each word that counts, on both sides. Ends are tokens, and a root's head is None."""
    if system.graph is not None:
        check_words(gold, system)
    return dependencies_of(gold, punctuation), dependencies_of(system, punctuation)


def accuracy(gold: Tree, system: Tree, view: View) -> Counts:
    """Every word counts as answered, so precision, recall and F are the same."""
    return Counts(len(gold), len(gold), len(set(map(view, gold)) & set(map(view, system))))


def dependencies_of(sentence: Sentence, punctuation: bool) -> Tree:
    """The dependencies of one tree. It is an error if the graph is no tree."""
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
    """LAS, UAS and label accuracy, for a treebank."""
    if not bank.is_treebank:
        return []

    def edges(pairs: Pairs, options: Options) -> list[tuple[Tree, Tree]]:
        return [dependencies(*pair, punctuation=options.punctuation) for pair in pairs]

    def share(view: View) -> Count:
        return lambda pairs, options: [accuracy(*trees, view) for trees in edges(pairs, options)]

    return [
        Metric("las", "LAS", share(lambda edge: edge), accuracy=True, edges=edges),
        Metric("uas", "UAS", share(lambda edge: edge[:2]), accuracy=True),
        Metric("label_accuracy", "Label accuracy", share(lambda edge: edge[1:]), accuracy=True),
    ]
