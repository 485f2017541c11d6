"""Which labels a word licenses.

Left to itself, a network gives an unseen word the label of whichever seen word stood in its place.
So a word may take only a label that is made from it, one that it had in training, or a value that
a rule gives for it.

A label has to suit its supertag too: *unhappy* is `_happy_a_1` only beside `_un-_a_neg`. Supertags
that ask the same of their word share a *slot*, which is a short string. A word takes a supertag
only if it has a label for that slot.
"""

from collections.abc import Sequence, Set

from amtool.algebra import Constant
from amtool.text.tables import PARTS_OF_AMOUNTS
from amtool.text.words import ESSENTIAL, Word

WORD = "word"  # the slot of a supertag that takes an ordinary label, and says nothing else
NO_NODE = ""  # the slot of ⊥


class Labelling:
    """The rules of one graphbank. These suit a bank whose labels spell their words."""

    def slot(self, supertag: Constant) -> str:
        """What a supertag asks of its word. One with no lexical node is a closed class."""
        if supertag.lexical is not None:
            return WORD
        return " ".join(sorted({label for label in supertag.labels if label}))

    def keys(self, word: Word) -> Sequence[str]:
        """The spellings under which a model remembers what a word had in training."""
        return (word.lower,)

    def slots(self, word: Word, had: Set[str]) -> Set[str]:
        """The slots that a word can fill, given those that it `had` in training.

        A word with none at all is always ⊥.
        """
        return had | {WORD}

    def may_vanish(self, word: Word, had: Set[str]) -> bool:
        """Whether a graph may have no node for a word, outside the idioms that a model knows.

        Marks of punctuation may, and words that had none in training, such as the *to* of a verb.
        """
        if word.kind in ESSENTIAL or word.date_part or word.lower in PARTS_OF_AMOUNTS:
            return False
        return NO_NODE in had or not any(map(str.isalnum, word.lower))

    def ruled(self, word: Word, slot: str) -> str | None:
        """The label, if a rule gives it and the network is not to be asked."""
        return None

    def licensed(self, proposed: str, word: Word, slot: str, had: Set[str]) -> str | None:
        """The label that the network's proposal stands for, or None if the word forbids it.

        `had` holds the labels that the word had in this slot in training.
        """
        spellings = (word.lower, word.token.lemma, word.token.replacement)
        is_copy = any(spelling.lower() in proposed.lower() for spelling in spellings if spelling)
        return proposed if is_copy or proposed in had else None

    def companions(self, label: str, word: Word) -> Sequence[str]:
        """The other words that a label spells, which must stand nearby: *real*, for *estate*."""
        return ()

    def fallback(self, word: Word, slot: str) -> str:
        """The label of a word that had none in this slot, if it forbids all that is proposed."""
        return word.token.form

    def stem(self, label: str) -> str:
        """The part of a label that spells a word, in lower case."""
        return label.lower()

    def likely_slots(self, label: str, word: Word, slots: Sequence[str]) -> Sequence[str]:
        """In which of a model's `slots` a word will have had a label, if that is not recorded."""
        return [WORD]
