"""The pictures of some sentences of a corpus, each made when it is asked for.

A sentence gets the layer that it lacks: a graph is decomposed, and a tree is evaluated.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from amtool import scoring
from amtool.display.differences import differences, nodes_are_words
from amtool.display.figures import Picture
from amtool.display.pictures import comparison, picture
from amtool.display.tables import percent
from amtool.graphbanks.pipeline import Pipeline, graphbank_of, of_graphbank, postprocess, with_graph
from amtool.graphs.declarations import BANKS, declared
from amtool.graphs.graph import Graph, Sentence
from amtool.scoring.pairing import is_blank
from amtool.scoring.registry import metrics_of

Decomposer = Callable[[Sentence], tuple[Sentence, list[str]]]


def of_parses(chosen: Iterable[int], parsed: Iterable[Sentence]) -> Iterator[Picture]:
    """Draw each parsed sentence. `chosen` has their positions in the input, for the titles."""
    for at, sentence in zip(chosen, parsed, strict=False):
        yield picture(with_graph(sentence), _title(sentence, at))


def of_corpus(corpus: Sequence[Sentence], chosen: Iterable[int]) -> Iterator[Picture]:
    """Draw the sentences at the `chosen` positions, each with its AM tree if it can have one.

    Where a tree gives its graph back, the graph is drawn as the tree builds it, in colour.
    """
    decomposed = _decomposer(corpus)
    for at in chosen:
        sentence, notes = decomposed(with_graph(corpus[at]))
        if sentence.tree and not notes and not (sentence.graph and sentence.graph.confidence):
            sentence = postprocess(sentence)
        yield picture(sentence, _title(sentence, at), notes)


def of_comparison(
    corpus: Sequence[Sentence],
    chosen: Iterable[int],
    answers: Iterable[Sentence],
    *,
    only_different: bool,
) -> Iterator[Picture]:
    """Draw gold sentences beside the system's, with their differences marked.

    AM trees are drawn only if the system has them: decomposing its graph might give another tree.

    Args:
        corpus: The gold sentences.
        chosen: The positions of those to draw.
        answers: The system's sentence for each chosen position.
        only_different: Leave out the pairs whose graphs do not differ.
    """
    decomposed = _decomposer(corpus)
    for at, answer in zip(chosen, answers, strict=True):
        gold, system = with_graph(corpus[at]), with_graph(answer)
        gold = replace(gold, graphbank=gold.graphbank or system.graphbank)
        notes = _score(gold, system)
        if is_blank(system):
            notes.append("The system has no such sentence.")
        system = replace(system, graph=system.graph or Graph(), graphbank=gold.graphbank)
        if only_different and not any(marks.in_graph for marks in differences(gold, system)):
            continue
        if system.tree:
            gold, remarks = decomposed(gold)
            notes += remarks
        else:
            gold = replace(gold, tree=None)
        gold, system = _with_tokens(gold), _with_tokens(system)
        yield comparison(gold, system, differences(gold, system), _title(gold, at), notes)


def _with_tokens(sentence: Sentence) -> Sentence:
    """A bilexical graph is drawn over its words, and MRP does not list them."""
    if sentence.tokens is not None or sentence.text is None or not nodes_are_words(sentence):
        return sentence
    tokens = graphbank_of(sentence).tokenize(sentence.text, sentence.graph)
    return replace(sentence, tokens=tuple(tokens))


def _decomposer(corpus: Sequence[Sentence]) -> Decomposer:
    """Make a function that adds the tree that `amtool decompose` would give a sentence.

    It also returns notes that say why the tree is absent or approximate.
    """

    @cache
    def pipeline() -> Pipeline:
        plain = Pipeline(graphbank_of(corpus[0]).name)
        sentences = list(of_graphbank(plain.graphbank.name, corpus))
        return plain.fit(filter(_has_words, sentences)) if plain.graphbank.needs_fit else plain

    def decomposed(sentence: Sentence) -> tuple[Sentence, list[str]]:
        if sentence.tree is not None or declared(sentence.graphbank).is_treebank:
            return sentence, []
        if sentence.graph is None:
            return sentence, ["It has no graph."]
        if sentence.graphbank not in BANKS:
            return sentence, ["No AM tree: the graphbank is not known; name it with -g."]
        if not _has_words(sentence):
            return sentence, ["No AM tree: the graph has no text; give it with --text FILE."]
        found, status, reason = pipeline().decompose(sentence)
        if status == "failed":
            return replace(found, tree=None), [f"No AM tree: {reason}."]
        if status == "approximate":
            return found, [f"The AM tree is approximate: {reason}."]
        return found, []

    return decomposed


def _has_words(sentence: Sentence) -> bool:
    return sentence.text is not None or sentence.tokens is not None


def _score(gold: Sentence, system: Sentence) -> list[str]:
    metrics = metrics_of(gold.graphbank) if gold.graphbank in BANKS else ()
    if not metrics:
        return []
    main = metrics[0]
    counts = main.count([(gold, system)], scoring.Options())[0]
    name = main.title if main.accuracy else f"{main.title} F"
    return [f"{name}: {percent(counts.recall if main.accuracy else counts.f1).text}"]


def _title(sentence: Sentence, position: int) -> str:
    number = str(position + 1)
    if sentence.id in (None, number):
        return f"sentence {number}"
    return f"sentence {number}, id {sentence.id}"
