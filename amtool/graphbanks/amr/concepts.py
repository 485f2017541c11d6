"""The concept for a word that training has seldom or never seen.

A network needs many examples to learn that *abdication* is `abdicate-01`. The frames seen in
training, the optional lexicons and spaCy's list of English verbs know it outright.
"""

from collections import Counter
from itertools import chain

from amtool.graphbanks.amr.draft import UNKNOWN, constant, is_constant
from amtool.graphbanks.amr.english import (
    ACTION_ENDINGS,
    GRAMMAR_WORDS,
    MIN_STEM,
    NEGATIVE_ENDINGS,
    is_frame,
    without_sense,
)
from amtool.graphbanks.amr.lexicons import Lexicons
from amtool.graphbanks.amr.memory import Memory
from amtool.graphbanks.amr.spelling import (
    bases,
    is_one_letter_off,
    is_opposite,
    lemma_of,
    other_words,
    spells,
    spells_positive,
    triggered,
)
from amtool.text.inflection import is_english, lemmas, wordnet
from amtool.text.words import Word


class Concepts:
    """Chooses the concepts of rare words.

    Attributes:
        labels: By word, the counts of its lexical labels in training.
        kinds: The concepts of named things in training, the commonest first.
        counts: How often each lexical label occurred, with any word.
        frames: By a concept without its sense, its commonest frame, or else the lexicons' first.
        verbs: By a derived word, the verb that the lexicons give for it.
    """

    def __init__(self, memory: Memory, lexicons: Lexicons) -> None:
        self.labels, self.kinds = memory.labels, memory.kinds
        self.counts = Counter[str]()
        for labels in memory.labels.values():
            self.counts.update(labels)
        rarest_first = [label for label, _ in reversed(self.counts.most_common())]
        self.frames = {
            **lexicons.frames,
            **{without_sense(label): label for label in rarest_first if is_frame(label)},
        }
        self.verbs = {word: verb for verb, words in lexicons.words.items() for word in words}

    def choose(self, predicted: str, word: Word, *, has_arguments: bool) -> str:
        """Return the lexical label that a word is to have.

        The prediction stands unless it comes from a wrong alignment, or is a copy of the word that
        training does not bear out. Then a label that the word or its lemma had in training comes
        first, then a frame if the word looks like a predicate, and last its base form.

        Args:
            predicted: The network's label, which the word licenses.
            word: The word that it was predicted for.
            has_arguments: Whether the supertag gives the lexical node numbered arguments.
        """
        form, lemma = word.lower, lemma_of(word)
        is_ruled = word.kind in ("negator", "number")
        if is_ruled or is_constant(predicted):
            return predicted
        if self._is_misaligned(predicted, word):
            predicted = lemma
        elif not spells(predicted, word):
            return predicted
        is_letter = predicted == form and len(form) == 1 and form.isalpha()  # "5 m" is no "I'm"
        if is_letter or predicted in self.labels.get(form, ()):
            return predicted
        seen = self._labels_in_training(word, lemma)
        if predicted in seen or (predicted in self.counts and _is_prefix(predicted, form)):
            return predicted
        if fitting := [label for label in seen if is_frame(label) or not has_arguments]:
            return fitting[0]
        if not any(map(str.isalnum, form)):
            return constant(word.token.form)
        is_action = lemma.endswith(ACTION_ENDINGS) or lemma not in wordnet("noun", "adj", "adv")
        wants_frame = has_arguments or is_frame(predicted) or is_action
        if wants_frame and not form.endswith("ly"):
            frame = self._frame(form, lemma)
            if frame:
                return frame
        plain = next(iter(seen), None) or self._base_form(form, lemma)
        if has_arguments and plain not in wordnet("noun", "adj", "adv") and not seen:
            return f"{lemmas(form, 'verb')[0]}-01"
        return self.frames.get(plain, plain) if has_arguments or form.endswith("ly") else plain

    def kind(self, predicted: str) -> str:
        """Return a named thing's concept: `predicted` if it is in `kinds`, else the commonest."""
        return predicted if predicted in self.kinds else next(iter(self.kinds), "thing")

    def _is_misaligned(self, label: str, word: Word) -> bool:
        """Tell whether a word had a label just once in training, and is unrelated to it."""
        if self.labels.get(word.lower, {}).get(label) != 1 or not word.lower.isalpha():
            return False
        shares_stem = any(base[:MIN_STEM] in label for base in bases(word.lower))
        is_explained = shares_stem or label in triggered(word) or spells_positive(label, word)
        return not is_explained and word.lower not in GRAMMAR_WORDS

    def _labels_in_training(self, word: Word, lemma: str) -> list[str]:
        """List the concepts that a word or its lemma had, less any that would change its sense."""
        own = self.labels.get(word.lower)
        found = []
        for label in own or self.labels.get(lemma, {}):
            if is_constant(label) or label == UNKNOWN or spells_positive(label, word):
                continue
            if self._is_misaligned(label, word) or is_one_letter_off(label, word):
                continue
            if is_opposite(label, word) or other_words(label, word):
                continue
            if own or spells(label, word) or label in triggered(word) or _is_prefix(label, lemma):
                found.append(label)
        return found

    def _frame(self, form: str, lemma: str) -> str | None:
        """Find a known frame for a word or its bases, or else make one of a WordNet verb."""
        if form.endswith(NEGATIVE_ENDINGS):
            return None
        candidates = [lemma, self.verbs.get(lemma, form), *bases(form)]
        known = (self.frames[stem] for stem in candidates if stem in self.frames)
        verbs = (stem for stem in candidates if stem in wordnet("verb"))
        return next(chain(known, (self.frames.get(verb, f"{verb}-01") for verb in verbs)), None)

    def _base_form(self, form: str, lemma: str) -> str:
        """Return the lemma, but for an unknown adverb or plural its adjective or singular."""
        if form.endswith("ly") and lemma not in wordnet("adj", "noun") and lemma not in self.counts:
            return next((stem for stem in bases(form) if stem in wordnet("adj")), lemma)
        if lemma.endswith("s") and not is_english(lemma) and lemma not in self.counts:
            return next((stem for stem in lemmas(form, "noun") if stem in bases(form)), lemma)
        return lemma


def _is_prefix(concept: str, form: str) -> bool:
    return form.startswith(without_sense(concept).partition("-")[0].removesuffix("e"))
