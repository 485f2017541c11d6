"""The concept for a word that training has seldom or never seen.

A network needs many examples to learn that *abdication* is `abdicate-01`. The frames seen in
training, the optional lexicons and spaCy's list of English verbs know it outright.
"""

import re
from collections import Counter
from itertools import chain

from amtool.decomposition.templates import copies
from amtool.graph import Token
from amtool.graphbanks.amr.draft import constant, is_constant
from amtool.graphbanks.amr.english import ACTION_ENDINGS, SILENT_E, is_frame, stems, without_sense
from amtool.graphbanks.amr.lexicons import Lexicons
from amtool.graphbanks.amr.memory import Memory
from amtool.text.inflection import wordnet


class Concepts:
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

    def choose(self, predicted: str, token: Token, *, has_arguments: bool) -> str:
        """The network's label if training bears it out, and otherwise a better guess."""
        form = token.form.lower()
        lemma = (token.lemma or form).lower()
        seen = self.labels.get(form) or self.labels.get(lemma, {})
        if token.replacement and (form[-1].isdigit() or predicted[1:-1].isdigit() or not seen):
            return constant(token.replacement)
        if predicted in seen:
            return predicted
        is_ordinary = has_arguments or (len(form) > 1 and is_english(lemma))
        if is_constant(predicted) and copies(predicted, token) and not is_ordinary:
            return constant(token.form)
        if predicted in self.counts and _spells(without_sense(predicted), form):
            return predicted
        if fitting := [label for label in seen if is_frame(label) or not has_arguments]:
            return fitting[0]
        if not any(map(str.isalnum, form)):
            return predicted if predicted in self.counts else constant(token.form)
        is_action = lemma.endswith(ACTION_ENDINGS) or lemma not in wordnet("noun", "adj", "adv")
        wants_frame = has_arguments or is_frame(predicted) or is_action
        if wants_frame and not form.endswith("ly") and (frame := self._frame(form, lemma)):
            return frame
        plain = next(iter(seen), None) or self._plain(form, lemma)
        if has_arguments and plain not in wordnet("noun", "adj", "adv") and not seen:
            return f"{_verb(lemma)}-01"
        return self.frames.get(plain, plain) if has_arguments or form.endswith("ly") else plain

    def kind(self, predicted: str) -> str:
        """The concept of a named thing, which is never a copy of its name."""
        return predicted if predicted in self.kinds else next(iter(self.kinds), "thing")

    def _frame(self, form: str, lemma: str) -> str | None:
        candidates = [lemma, self.verbs.get(lemma, form), *stems(form)]
        known = (self.frames[stem] for stem in candidates if stem in self.frames)
        verbs = (stem for stem in (*candidates, *stems(lemma)) if stem in wordnet("verb"))
        return next(chain(known, (self.frames.get(verb, f"{verb}-01") for verb in verbs)), None)

    def _plain(self, form: str, lemma: str) -> str:
        """An adverb is its adjective, and a plural that the table of lemmas lacks its singular."""
        kind = "adj" if form.endswith("ly") else "noun" if lemma.endswith("s") else None
        if kind is None or lemma in wordnet(kind) or lemma in self.counts:
            return lemma
        guess = lemma if lemma in wordnet("adj", "adv") else re.sub("(?<=..[^aisu])s$", "", lemma)
        return next((stem for stem in stems(form) if stem in wordnet(kind)), guess)


def is_english(lemma: str) -> bool:
    return lemma in wordnet("noun", "verb", "adj", "adv")


def _spells(stem: str, form: str) -> bool:
    return form.startswith(stem.partition("-")[0].removesuffix("e"))


def _verb(word: str) -> str:
    """The likeliest stem of a verb that no list has.

    >>> [_verb(word) for word in ("blogged", "googlizing", "zorks")]
    ['blog', 'googlize', 'zork']
    """
    stem = re.sub(r"(?<=...)(ed|ing|(?<=at)ion|(?<!s)s)$", "", word)
    if stem != word and re.search(r"([^aeiouls])\1$", stem):
        return stem[:-1]
    return stem + "e" * (stem != word and stem.endswith(SILENT_E))
