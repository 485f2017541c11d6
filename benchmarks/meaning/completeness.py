"""Two checks of an EDS that need no gold graph: its quantifiers, and the words that it lost."""

import re
from collections import Counter
from collections.abc import Iterator

from benchmarks.meaning.graphs import Graph, Node, Span
from benchmarks.meaning.read_eds import is_negative
from benchmarks.meaning.spelling import fold
from benchmarks.meaning.tables import CARDINALS, FUNCTION_WORDS, MAY_BE_NOUNS, NEGATORS, NOUNS

_WORD = re.compile(r"\w+(?:['’]t\b)?", re.IGNORECASE)


def quantifier_faults(graph: Graph) -> list[str]:
    """Return a few words on each noun that has not one quantifier, and on each such quantifier."""
    bound = Counter(target for _, target, label in graph.edges if label == "BV")
    faults = []
    for index, node in enumerate(graph.nodes):
        if bound[index] > 1 or (_is_noun(node) and not bound[index]):
            faults.append(f"{node.label} has {bound[index]} quantifiers")
        nouns = [graph.nodes[target] for target in graph.targets(index, "BV")]
        if _is_quantifier(node):
            if len(nouns) != 1 or not _is_nominal(nouns[0]):
                faults.append(f"{node.label} binds {[noun.label for noun in nouns]}")
        elif nouns:
            faults.append(f"{node.label} is no quantifier, and has a BV edge")
    return faults


def kept_words(graph: Graph) -> Iterator[tuple[str, str, bool]]:
    """Yield each negator, number and name of the text: that sort, the word, and if it has a node.

    A name is a capitalised word that is not the sentence's first and is no function word.
    """
    for position, match in enumerate(_WORD.finditer(graph.text)):
        word = fold(match[0])
        nodes = [graph.nodes[index] for index in graph.on(match.span())]
        is_covered = any(_covers(node, match.span()) for node in nodes)
        if word.endswith("n't") or word == "cannot":
            # The auxiliary's node is on the same characters, and does not count.
            yield "negators", match[0], any(map(is_negative, nodes))
        elif word in NEGATORS and word != "neither":
            # The grammar gives "neither ... nor" one node, on "nor".
            yield "negators", match[0], is_covered
        elif word[0].isdigit() or word in CARDINALS:
            yield "numbers", match[0], is_covered
        elif position and match[0][0].isupper() and word not in FUNCTION_WORDS:
            yield "names", match[0], is_covered


def _covers(node: Node, word: Span) -> bool:
    # A node that spans a phrase says nothing of each word in it.
    is_within = word[0] - 2 <= node.span[0] and node.span[1] <= word[1] + 2
    return node.is_lexical or node.label == "neg" or is_within


def _is_noun(node: Node) -> bool:
    return (node.word_class == "n" and node.label not in MAY_BE_NOUNS) or node.label in NOUNS


def _is_nominal(node: Node) -> bool:
    return _is_noun(node) or node.word_class in ("c", "f") or node.label in MAY_BE_NOUNS


def _is_quantifier(node: Node) -> bool:
    if node.label.startswith("_"):
        return node.word_class == "q"
    return node.label.endswith("_q") or node.label in ("idiom_q_i", "quant")
