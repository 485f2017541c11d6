"""Swap a sentence's values, units, names and nouns for others, in the same tree.

A swap is only proposed here. It is made if the new word licenses the old supertag, so that a year
never becomes a fraction, whatever the graphbank calls the two.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from random import Random

from amtool.algebra import Entry
from amtool.graphbanks import Graphbank
from amtool.graphs.graph import Token
from amtool.inference.outputs import TrainingSentence
from amtool.text import tables
from amtool.text.inflection import is_english
from amtool.text.words import Word
from amtool.training.augmentation.fillers import MEASURES, Fillers
from amtool.training.augmentation.variant import Variant

# The probability that a swap is proposed for a word of each kind.
VALUE, UNIT, NAME, CONTENT_WORD, FIRST_WORD = 0.7, 0.6, 0.3, 0.12, 0.6
TRIES = 4  # fillers, for a word whose supertag takes only some
FUNCTION_WORDS = 200  # the most frequent, which are left alone
_INFLECTION = re.compile(r"(?:ing|(?<!e)ed|ly|s)?$")


class Swaps:
    """Swaps values, units and names for fillers, and content words for others from `gold`."""

    def __init__(self, gold: Sequence[TrainingSentence], bank: Graphbank, random: Random) -> None:
        self.bank, self.random, self.fillers = bank, random, Fillers(random)
        counts = Counter(token.form for tokens, _ in gold for token in tokens)
        self.frequent = {form for form, _ in counts.most_common(FUNCTION_WORDS)}
        forms_by_role: dict[Hashable, dict[str, None]] = defaultdict(dict)
        for tokens, tree in gold:
            for token, entry in zip((_lowered(tokens[0]), *tokens[1:]), tree, strict=False):
                if self._is_content_word(token, entry):
                    forms_by_role[_role(token, entry)][token.form] = None
        # Each word is listed once, so that rare ones are drawn as often as common ones.
        self.forms_by_role = {role: list(forms) for role, forms in forms_by_role.items()}

    def apply(self, variant: Variant) -> None:
        """Swap some of a sentence's words. It goes backwards, since a filler may add a token."""
        words = variant.words()
        for at in reversed(range(len(words))):
            if not variant.is_ignored(at):
                self._swap(variant, words, at)

    def _swap(self, variant: Variant, words: Sequence[Word], at: int) -> None:
        word, fillers, draw = words[at], self.fillers, self.random.random()
        before = words[at - 1] if at else word
        if word.lower in MEASURES and before.kind == "number":
            if draw < UNIT:
                variant.swap(at, fillers.unit(), any_label=True)
        elif choices := self._values_for(word, words[max(0, at - 2) : at]):
            if draw < VALUE:
                self._try_fillers(variant, at, choices)
        elif word.kind == "name":
            stands_alone = before.kind != "name" and not _is_name(words[at + 1 : at + 2])
            others = [fillers.state] if before.lower == "," else [fillers.address]
            if draw < NAME:
                self._try_fillers(variant, at, [fillers.name, *(others if stands_alone else ())])
        elif word.kind == "first":  # a capital there must not make a rare word a name
            if draw < FIRST_WORD:
                form = self._substitute_for(_lowered(word.token), variant.tree[at])
                if form:
                    variant.swap(at, form.capitalize())
        elif draw < CONTENT_WORD:
            form = self._substitute_for(word.token, variant.tree[at])
            if form:
                variant.swap(at, form)

    def _substitute_for(self, token: Token, entry: Entry) -> str | None:
        """Draw a word of the corpus with the same `_role`, if this is a content word."""
        if not self._is_content_word(token, entry):
            return None
        forms = self.forms_by_role.get(_role(token, entry))
        return self.random.choice(forms) if forms else None

    def _values_for(self, word: Word, before: Sequence[Word]) -> list[Callable[[], str]]:
        """List the kinds of filler that may take a word's place. Repeats make one likelier."""
        fillers, after_sign = self.fillers, any(other.kind == "currency" for other in before)
        if word.kind == "currency":
            return [fillers.currency]
        if word.lower in tables.WEEKDAY_NAMES:
            return [fillers.weekday, fillers.date, lambda: word.token.form]
        if word.lower in tables.SCALES:
            return [fillers.scale_of_money, *[lambda: word.token.form] * 3] if after_sign else []
        if word.value is None or word.value.kind != "cardinal" or word.value.text == "1":
            return []
        if after_sign:
            return [lambda: str(self.random.randint(2, 999)), lambda: word.token.form]
        return [*[fillers.number] * 4, fillers.negative, fillers.fraction, *[fillers.time] * 4]

    def _try_fillers(self, variant: Variant, at: int, choices: Sequence[Callable[[], str]]) -> None:
        """Draw up to TRIES fillers, and swap in the first that the token's supertag allows.

        A filler must be one token, or an hour and a suffix such as *pm* that the bank can attach.
        """
        for _attempt in range(TRIES):
            # A word follows, so that the full stop of "a.m." is not taken for the sentence's.
            first, *rest, _ = self.bank.tokenize(f"{self.random.choice(choices)()} then")
            suffix = self.bank.time_suffix(variant.tree[at], at, rest[0].form) if rest else None
            if (suffix or not rest) and variant.swap(at, first.form):
                if suffix:
                    variant.insert(at + 1, Token(rest[0].form, lemma=rest[0].form.lower()), suffix)
                return

    def _is_content_word(self, token: Token, entry: Entry) -> bool:
        form = token.form
        is_plain = entry.lexical_label not in (None, "$FORM$") and form.isalpha() and form.islower()
        return is_plain and form not in self.frequent and is_english(token.lemma or form)


def _role(token: Token, entry: Entry) -> Hashable:
    """Return what two words must share to stand in each other's place."""
    ending = _INFLECTION.search(token.form)
    return entry.supertag, entry.lexical_label, entry.properties, ending and ending[0]


def _lowered(token: Token) -> Token:
    return token._replace(form=token.form.lower())


def _is_name(words: Sequence[Word]) -> bool:
    return any(word.kind == "name" for word in words)
