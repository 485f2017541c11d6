"""An audit of EDS labels: could each have come from the words under its anchor?

A surface predicate or constant is licensed if it is a copy of those words or an inflectional
edit of one, if one of them had it in the gold training graphs, or if the tables give it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from benchmarks.meaning.graphs import Graph, Node
from benchmarks.meaning.spelling import fold, lemmas, letters, read_number
from benchmarks.meaning.tables import CARDINALS, ORDINALS, values_of

# Punctuation around a word. A sign or a decimal point before a digit is part of the word.
_EDGES = re.compile(r"^(?:(?!-?\.?\d)\W)+|\W+$")

# Where words meet: white space, a mark before a letter, a possessive and a contracted negator.
_JOINTS = re.compile(r"\s+|[-/:(](?=[^\W\d])|'s\b|n\Wt\b")


@dataclass(frozen=True)
class Licences:
    """`seen` has the gold pairs of word and label; `irregular` maps a form to its lemmas."""

    seen: frozenset[tuple[str, str]]
    irregular: Mapping[str, set[str]]

    def unlicensed(self, graph: Graph) -> list[Node]:
        """Return the surface predicates and constants of `graph` that nothing licenses."""
        return [node for node in graph.nodes if node.is_lexical and not self._allows(graph, node)]

    def _allows(self, graph: Graph, node: Node) -> bool:
        words = _words(graph.written(node.span))
        if any((word, _label(node)) in self.seen for word in _keys(graph, node)):
            return True
        if _is_numeric(node):
            return _is_number_of(node.stem, words[0])
        # The grammar splits "reheat" into two nodes on one anchor: `_re-_a_again` and the verb.
        for other in graph.nodes:
            if other.span == node.span and (other.stem.endswith("-") or other.label == "neg"):
                prefix = "non" if other.label == "neg" else other.stem[:-1]
                if any(word.startswith(prefix) for word in words):
                    words += [prefix, *(word.removeprefix(prefix) for word in words)]
        forms = {form for word in words for form in (word, letters(word))}
        right = {lemma for form in forms for lemma in lemmas(form)}
        # "Inbred" is inflected as "bred" is.
        for form in forms:
            for cut in range(max(1, len(form) - 2)):
                right.update(form[:cut] + lemma for lemma in self.irregular.get(form[cut:], ()))
        right.update(*(values_of(form) for form in list(right)))
        return letters(node.stem) in map(letters, right)


def learn(gold: Iterable[Graph], irregular: Iterable[str] = ()) -> Licences:
    """Return the licences that `gold` graphs give, with the lines of the grammar's `irregs.tab`."""
    forms: dict[str, set[str]] = {}
    for fields in map(str.split, irregular):
        if len(fields) == 3:
            forms.setdefault(fields[0], set()).add(fields[2])
    return Licences(frozenset(pair for graph in gold for pair in _pairs(graph)), forms)


def _pairs(graph: Graph) -> Iterator[tuple[str, str]]:
    for node in graph.nodes:
        if node.is_lexical:
            yield from ((word, _label(node)) for word in _keys(graph, node))


def _keys(graph: Graph, node: Node) -> list[str]:
    # A number belongs to its words together: "2 1/2" in training does not license it for "5 1/2".
    written = fold(graph.written(node.span))
    return [_bare(written)] if _is_numeric(node) else _words(written)


def _is_numeric(node: Node) -> bool:
    return any(map(str.isdigit, node.stem)) and not any(map(str.isalpha, node.stem))


def _bare(text: str) -> str:
    return _EDGES.sub("", text) or text


def _label(node: Node) -> str:
    return node.label if node.constant is None else node.constant


def _words(text: str) -> list[str]:
    # The whole text, with and without its punctuation, and then each of its words.
    whole = fold(text)
    pieces = [whole, *whole.split(), *_JOINTS.split(whole)]
    return list(dict.fromkeys([whole, *map(_bare, filter(None, pieces))]))


def _is_number_of(constant: str, whole: str) -> bool:
    # Signs and points count here: 80 is no copy of -80, nor 25 of 2.5.
    # What follows the digits, as in "3rd" and "5 kg", is no part of the number.
    whole = re.sub(r"^-[$£€¥₹](?=\d)", "-", whole)
    digits = re.sub(r"(?<=\d)[^\d¼-¾⅐-⅞]+$", "", _bare(whole))
    if fold(constant) in (whole, _bare(whole), digits):
        return True
    value = read_number(constant)
    if value is None:
        return False
    if any(map(str.isdigit, unicodedata.normalize("NFKC", whole))):
        return value == read_number(digits)
    parts = re.findall(r"\w+", whole)
    if len(parts) == 2 and parts[0] in CARDINALS and parts[1] in CARDINALS | ORDINALS:
        first, second = CARDINALS[parts[0]], (CARDINALS | ORDINALS)[parts[1]]
        if first >= 20 and second < 10 and value == first + second:
            return True
    return any(constant in values_of(lemma) for part in parts for lemma in lemmas(part))
