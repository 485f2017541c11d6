"""What one word licenses: the categories of its supertags, and its lexical labels in each.

A *category* is a class of supertags that ask the same of their word. The graphbank's rules are in
`graphbanks.labelling`, and what training saw is in `usage`. A `Licence` joins the two for one word,
and remembers its answers, since a text has most of its words many times.
"""

from collections.abc import Set
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from amtool.decomposition.templates import expand, template_for
from amtool.graphbanks.labelling import NO_NODE, WORD, Labelling
from amtool.inference.outputs import OutputVocabulary
from amtool.text.words import Word

CACHED_CATEGORIES = 2048  # different sets of them
CACHED_LABELS = 64  # of one word

Categories = frozenset[str]
ONLY_BOTTOM = frozenset({NO_NODE})


class Label(NamedTuple):
    """A licensed label, a template that gives it, and the words that must stand beside its own."""

    text: str
    template: str
    other_words: tuple[str, ...] = ()


class Licence:
    """The supertags and lexical labels that a word may take in one task.

    Args:
        word: The word.
        outputs: The task's templates, and how training used each word.
        labelling: The graphbank's rules.
        available: The categories of the task's supertags.

    Attributes:
        categories: Those that the word can fill, with NO_NODE if it may be ⊥.
        templates_seen: The indices of the templates that were right for it in training.
    """

    __slots__ = (
        "_labelling", "_labels", "_templates", "_usage", "categories", "templates_seen", "word"
    )  # fmt: skip

    def __init__(
        self, word: Word, outputs: OutputVocabulary, labelling: Labelling, available: Set[str]
    ) -> None:
        self.word, self._labelling, self._templates = word, labelling, outputs.templates
        usage = outputs.usage
        self._usage = [usage.labels[key] for key in labelling.keys(word) if key in usage.labels]
        seen = set(chain.from_iterable(self._usage))
        if usage.unrecorded and usage.may_have_had_unrecorded(word):
            seen.update(usage.unrecorded)
        self.categories = _shared(self._categories(seen, available))
        self.templates_seen = tuple(outputs.templates_seen(word.token))
        self._labels: dict[tuple[int, str], Label | None] = {}

    def label(self, template: int, category: str) -> Label | None:
        """Return the label that a template stands for on this word, or None if it is unlicensed."""
        key = template, category
        if key in self._labels:
            return self._labels[key]
        label = self._label(self._templates[template], category)
        if len(self._labels) < CACHED_LABELS:
            self._labels[key] = label
        return label

    def is_fixed_by_rule(self, category: str) -> bool:
        return bool(self._labelling.label_by_rule(self.word, category))

    def fallback(self, category: str) -> str:
        """Make a template without the network: by rule, from training, or from the word."""
        word, labelling = self.word, self._labelling
        had = self._training_labels(category)
        seen = (label for label in had if not labelling.other_words(label, word))
        label = labelling.label_by_rule(word, category) or next(seen, None)
        return template_for(label or labelling.fallback(word, category), word.token)

    def _categories(self, seen: Set[str], available: Set[str]) -> Categories:
        licensed = self._labelling.categories(self.word, seen)
        if not licensed:
            return ONLY_BOTTOM
        categories = {category for category in licensed if category in available} - {NO_NODE}
        # A small corpus may have taught no supertag for numbers, or none for negation.
        if not categories and WORD in available:
            categories.add(WORD)
        if not categories or self._labelling.may_be_ignored(self.word, seen):
            categories.add(NO_NODE)
        return frozenset(categories)

    def _label(self, template: str, category: str) -> Label | None:
        word, labelling = self.word, self._labelling
        proposed = expand(template, word.token)
        label = labelling.label_by_rule(word, category)
        other_words: tuple[str, ...] = ()
        if label is None and proposed:
            had = frozenset(self._training_labels(category))
            label = labelling.licensed(proposed, word, category, had)
            other_words = tuple(labelling.other_words(label, word)) if label else ()
        if label is None:
            return None
        exact = template if label == proposed else template_for(label, word.token)
        return Label(label, exact, other_words)

    def _training_labels(self, category: str) -> list[str]:
        return [label for labels in self._usage for label in labels.get(category, ())]


@lru_cache(CACHED_CATEGORIES)
def _shared(categories: Categories) -> Categories:
    """Few sets differ, so words share them, which saves memory and makes comparing them quick."""
    return categories
