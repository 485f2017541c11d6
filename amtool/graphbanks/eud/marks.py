"""A basic tree whose relations carry *marks*, which say where its enhancement is not the usual one.

An edge label of the aligned graph is the relation with its marks, such as `nsubj@ref` or
`conj@alone@subject=nsubj:pass`. Rule tables see only the relation.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from amtool.algebra import NO_HEAD
from amtool.decomposition.rules import MARK

AS = "as"  # the word's label in DEPS is this template; with none, DEPS lacks the edge
MARKER = "marker"  # an adverb that names the label of its head, as in `advcl:when`
REF = "ref"  # a relative pronoun, whose antecedent takes its place
GAP = "gap"  # in a relative clause with no pronoun, the word has the antecedent in this relation
ALONE = "alone"  # a conjunct that does not take the heads of the first
TOP = "top"  # a word that is a root too
SHARED = "shared"  # a dependent of the first conjunct, and of the others too
SUBJECT = "subject"  # the relation to the subject that the word inherits; with none, it has none
BY_SUBJECT = "by-subject"  # a complement that the subject controls, though there is an object
EXTRA = "extra"  # no edge of the tree, but one that no rule gives


@dataclass(frozen=True)
class Word:
    """A word's place in the basic tree. `name` is how an edge label spells the word."""

    name: str
    head: int
    relation: str
    marks: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def universal(self) -> str:
        """The relation without its subtypes."""
        return self.relation.partition(":")[0]

    @property
    def label(self) -> str:
        """The relation and the marks, as one edge label."""
        marks = (f"{key}={value}" if value else key for key, value in sorted(self.marks.items()))
        return MARK.join([self.relation, *marks])

    @staticmethod
    def of(name: str, head: int, label: str) -> "Word":
        """Make a word from its `label`.

        >>> Word.of("sang", 1, "conj@alone@subject=nsubj").marks
        {'alone': '', 'subject': 'nsubj'}
        """
        relation, *marks = label.split(MARK)
        return Word(name, head, relation, dict(mark.partition("=")[::2] for mark in marks))

    def marked(self, mark: str, value: str = "") -> "Word":
        """Return the word with one more mark."""
        return replace(self, marks={**self.marks, mark: value})


class BasicTree:
    """The `words` of a sentence, with each one's `children`, and all of them `top_down`.

    A word on a cycle is missing from `top_down`.
    """

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = list(words)
        self.children: list[list[int]] = [[] for _ in words]
        self.top_down: list[int] = []
        for at, word in enumerate(words):
            (self.top_down if word.head == NO_HEAD else self.children[word.head]).append(at)
        for at in self.top_down:
            self.top_down += self.children[at]

    def dependents(self, head: int, *relations: str) -> list[int]:
        """List the children of `head` that have one of these universal relations, in order."""
        return [at for at in self.children[head] if self.words[at].universal in relations]
