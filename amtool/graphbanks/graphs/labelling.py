"""Which labels a word licenses in any bank: those made from it, and those that it had in training.

A label is made from a word if it copies it, or edits it as training edited several others: *dogs*
may lose its *s* to give `dog.n.01`, but *prey* may not lose its *y*. No list of words takes part,
so nothing here depends on the language.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field

from amtool.algebra import Constant, Tree
from amtool.decomposition.templates import MIN_STEM, edits, expand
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
_PART = re.compile(r"[^\W_]+")
_SENSE = re.compile(r"(.*[^\W\d_][\W_])(\d+)")


@dataclass(frozen=True)
class GraphsLabelling(Labelling):
    """`Labelling` describes the methods.

    Attributes:
        edits: Those that make a label of a word, as `templates.edits` spells them.
        senses: For labels that end in a number, the usual one after each beginning. The key ""
            has the usual one of all.
        skips_new_words: Whether a word may be left without a node though it never was in training.
    """

    edits: frozenset[str] = frozenset({COPY})
    senses: Mapping[str, str] = field(default_factory=dict)
    skips_new_words: bool = False

    def category(self, supertag: Constant) -> str:
        if supertag.lexical is None:
            return UNLABELLED
        roles = (label for _, target, label in supertag.edges if target == supertag.lexical)
        return A_VALUE if any(VALUE in role for role in roles) else WORD

    def keys(self, word: Word) -> Sequence[str]:
        return word.lower, word.token.lemma or word.lower

    def categories(self, word: Word, seen: Set[str]) -> Set[str]:
        return {WORD, A_VALUE, UNLABELLED}

    def may_be_ignored(self, word: Word, seen: Set[str]) -> bool:
        return NO_NODE in seen or not is_word(word.lower) or self.skips_new_words

    def licensed(self, proposed: str, word: Word, category: str, seen: Set[str]) -> str | None:
        if proposed in seen:
            return proposed
        if self.edits.isdisjoint(edits(proposed, word.token)) or _is_a_tag(word.lower, proposed):
            return None
        numbered = _SENSE.fullmatch(proposed)
        if category != WORD or not numbered or numbered[2] in word.lower:
            return proposed
        # Nothing in a word tells the number of a sense that it never had.
        return numbered[1] + self.senses.get(numbered[1], self.senses.get("", numbered[2]))


def _is_a_tag(word: str, label: str) -> bool:
    """Tell whether a label has a very short word only by chance, after a word of its own.

    >>> _is_a_tag("a", "tall.a.01"), _is_a_tag("ox", "ox.n.01")
    (True, False)
    """
    parts = _PART.findall(label.lower())
    if len(word) >= MIN_STEM or word not in parts:
        return False
    return any(len(part) > len(word) for part in parts[: parts.index(word)])


def learn_labelling(
    trees: Iterable[tuple[Sequence[Token], Tree]], before: GraphsLabelling
) -> GraphsLabelling:
    """Learn from the training trees, and keep the edits and the senses that were known `before`."""
    uses, skipped, labelled = Counter[str](), set(), Counter[tuple[Token, str]]()
    for tokens, tree in trees:
        for token, entry in zip(tokens, tree, strict=False):
            uses[token.form.lower()] += 1
            if entry.supertag is None:
                skipped.add(token.form.lower())
            elif entry.lexical_label:
                labelled[token._replace(span=None), entry.lexical_label] += 1
    edited: dict[str, set[str]] = defaultdict(set)
    numbers = Counter[tuple[str, str]]()
    for (token, template), count in labelled.items():
        label = expand(template, token) or ""
        for edit in edits(label, token):
            edited[edit].add(token.form.lower())
        if numbered := _SENSE.fullmatch(label):
            numbers.update({(numbered[1], numbered[2]): count, ("", numbered[2]): 1})
    senses = dict(pair for pair, _ in reversed(numbers.most_common()))
    usual = senses.get("")
    rare = [word in skipped for word, count in uses.items() if count == 1 and is_word(word)]
    return GraphsLabelling(
        before.edits.union(edit for edit, words in edited.items() if len(words) >= MIN_WORDS),
        {**before.senses, **{key: n for key, n in senses.items() if n != usual or not key}},
        skips_new_words=sum(rare) > SKIPPED_SHARE * len(rare),
    )
