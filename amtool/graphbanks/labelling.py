"""Which supertags and lexical labels a word may take, or *licenses*.

Left to itself, a network gives an unseen word the label of whichever seen word stood in its place.
So a word may take only a label that is made from it, one that it had in training, or a value that
a rule gives for it.

A label has to suit its supertag too: *unhappy* is `_happy_a_1` only beside `_un-_a_neg`. So
supertags fall into classes by what they ask of their word. Such a class is a lexical
*category*, and is named by a short string.

For each word, the parser asks in this order:

1. `categories` and `may_be_ignored`: which supertags may it take, and may it be ⊥?
2. `label_by_rule`: does a rule fix its lexical label, given the category of its supertag?
3. `licensed` and `other_words`: which of the network's best labels may it take?
4. `fallback`: what is its label if nothing else will do?
"""

from collections.abc import Sequence, Set

from amtool.algebra import Constant
from amtool.text.tables import PARTS_OF_AMOUNTS
from amtool.text.words import REQUIRED_KINDS, Word

WORD = "word"  # the category of a supertag that takes an ordinary label, and says nothing else
NO_NODE = ""  # the category of ⊥


class Labelling:
    """One graphbank's rules for licensing. The defaults suit labels that spell their words.

    A subclass overrides whichever methods it needs, and is named in `Graphbank.labelling`. The
    parser caches the answers, so each must depend on its arguments alone. Labels are written out in
    full here, and are never templates.
    """

    def category(self, supertag: Constant) -> str:
        """Name the category of a supertag.

        By default it is WORD, unless the supertag has no lexical node. Then it is the supertag's
        own labels, so that only words that had those in training may take it.
        """
        if supertag.lexical is not None:
            return WORD
        return " ".join(sorted({label for label in supertag.labels if label}))

    def keys(self, word: Word) -> Sequence[str]:
        """List the spellings under which a model records what a word had in training."""
        return (word.lower,)

    def categories(self, word: Word, seen: Set[str]) -> Set[str]:
        """Return the categories whose supertags a word may take.

        Args:
            word: The word, in its sentence.
            seen: The categories that it had in training, with NO_NODE among them if it was ever ⊥.

        Returns:
            The categories. An empty set forces ⊥; otherwise `may_be_ignored` decides on ⊥.
        """
        return seen | {WORD}

    def may_be_ignored(self, word: Word, seen: Set[str]) -> bool:
        """Tell whether a word may be ⊥ outside an idiom, given the categories it was `seen` in.

        Punctuation may, and so may a word that was ⊥ in training, such as the *to* of a verb. A
        word of an REQUIRED_KINDS kind, or a part of a date or an amount, never may.
        """
        if word.kind in REQUIRED_KINDS or word.date_part or word.lower in PARTS_OF_AMOUNTS:
            return False
        return NO_NODE in seen or not any(map(str.isalnum, word.lower))

    def label_by_rule(self, word: Word, category: str) -> str | None:
        """Return the label that a rule fixes for a word, or None to ask the network."""
        return None

    def licensed(self, proposed: str, word: Word, category: str, seen: Set[str]) -> str | None:
        """Check a lexical label that the network proposes.

        Args:
            proposed: The label, with its template expanded for this word.
            word: The word that is to take it.
            category: The category of the word's supertag.
            seen: The labels that the word had in this category in training.

        Returns:
            The label to use, which may be a corrected spelling of `proposed`, or None to reject it.
        """
        spellings = (word.lower, word.token.lemma, word.token.replacement)
        is_copy = any(spelling.lower() in proposed.lower() for spelling in spellings if spelling)
        return proposed if is_copy or proposed in seen else None

    def other_words(self, label: str, word: Word) -> Sequence[str]:
        """List the other words that a label spells: *real*, if *estate* is `_real+estate_n_1`.

        The parser takes the label only if they all stand nearby.
        """
        return ()

    def fallback(self, word: Word, category: str) -> str:
        """Make a label for a word that licenses no proposal, and had no usable one in training."""
        return word.token.form

    def stem(self, label: str) -> str:
        """Return the part of a label that spells a word, in lower case: `owl` for `_owl_n_1`."""
        return label.lower()

    def likely_categories(self, label: str, word: Word, categories: Sequence[str]) -> Sequence[str]:
        """Guess in which of a model's `categories` a word had a label in training.

        This serves to load models of format version 1, which record labels but no categories.
        """
        return [WORD]
