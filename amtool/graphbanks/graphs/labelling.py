"""Which labels a word licenses in any bank: those made from it, and those that it had in training.

The edits that make a label, as from *dogs* to `dog.n.01`, are the lexical templates of the training
trees. No list of words takes part, so nothing here depends on the language.
"""

from collections.abc import Set
from dataclasses import dataclass

from amtool.algebra import Constant
from amtool.decomposition.templates import copies
from amtool.graphbanks.graphs.notes import VALUE
from amtool.graphbanks.graphs.tokens import is_word
from amtool.graphbanks.labelling import NO_NODE, WORD, Labelling
from amtool.text.words import Word

# The categories of supertags whose lexical node is the value of a property, or that have none.
A_VALUE, UNLABELLED = "value", "unlabelled"


@dataclass(frozen=True)
class GraphsLabelling(Labelling):
    """`Labelling` describes the methods.

    Attributes:
        skips_new_words: Whether a word may be left without a node though it never was in training.
    """

    skips_new_words: bool = False

    def category(self, supertag: Constant) -> str:
        if supertag.lexical is None:
            return UNLABELLED
        roles = (label for _, target, label in supertag.edges if target == supertag.lexical)
        return A_VALUE if any(VALUE in role for role in roles) else WORD

    def categories(self, word: Word, seen: Set[str]) -> Set[str]:
        return {WORD, A_VALUE, UNLABELLED}

    def may_be_ignored(self, word: Word, seen: Set[str]) -> bool:
        return NO_NODE in seen or not is_word(word.lower) or self.skips_new_words

    def licensed(self, proposed: str, word: Word, category: str, seen: Set[str]) -> str | None:
        return proposed if proposed in seen or copies(proposed, word.token) else None
