"""Which labels a word licenses in any bank: those made from it, and those that it had in training.

A label is made from a word if it copies it, or edits it as training edited several others: *dogs*
may lose its *s* to give `dog.n.01`, but *prey* may not lose its *y*. No list of words takes part,
so nothing here depends on the language.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from amtool.algebra import Constant, Tree
from amtool.decomposition.templates import edits, expand
from amtool.graphbanks.graphs.notes import VALUE
from amtool.graphbanks.graphs.tokens import is_word
from amtool.graphbanks.labelling import NO_NODE, WORD, Labelling
from amtool.graphs.graph import Token
from amtool.text.words import Word

# The categories of supertags whose lexical node is the value of a property, or that have none.
A_VALUE, UNLABELLED = "value", "unlabelled"
COPY = "||"  # the edit that changes nothing
MIN_WORDS = 2  # that an edit must have served
SKIPPED_SHARE = 0.3  # of the words that training has once: if more have no node, a new one may not


@dataclass(frozen=True)
class GraphsLabelling(Labelling):
    """`Labelling` describes the methods.

    Attributes:
        edits: Those that make a label of a word, as `templates.edits` spells them.
        skips_new_words: Whether a word may be left without a node though it never was in training.
    """

    edits: frozenset[str] = frozenset({COPY})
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
        is_made = not self.edits.isdisjoint(edits(proposed, word.token))
        return proposed if is_made or proposed in seen else None


def learn_labelling(
    trees: Iterable[tuple[Sequence[Token], Tree]], before: GraphsLabelling
) -> GraphsLabelling:
    """Add the edits of the training trees to those known `before`, and see what they skip."""
    uses, skipped, labelled = Counter[str](), set(), set()
    for tokens, tree in trees:
        for token, entry in zip(tokens, tree, strict=False):
            uses[token.form.lower()] += 1
            if entry.supertag is None:
                skipped.add(token.form.lower())
            elif entry.lexical_label:
                labelled.add((token._replace(span=None), entry.lexical_label))
    edited: dict[str, set[str]] = defaultdict(set)
    for token, template in labelled:
        for edit in edits(expand(template, token) or "", token):
            edited[edit].add(token.form.lower())
    rare = [word in skipped for word, count in uses.items() if count == 1 and is_word(word)]
    return GraphsLabelling(
        before.edits.union(edit for edit, words in edited.items() if len(words) >= MIN_WORDS),
        skips_new_words=sum(rare) > SKIPPED_SHARE * len(rare),
    )
