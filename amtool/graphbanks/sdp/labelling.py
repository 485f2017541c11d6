"""The labels that a word licenses in a bilexical graphbank.

A lexical label is `LEMMA~~SENSE~~TAG`, less the parts that the token has already. Any word may have
a sense that names a word class, such as `n_1` or `v:e-i-p`, and that class gives its lemma. A sense
for a closed class or a value, such as `pron` or `card`, is only for the words that had it or that
have such a value.
"""

import re
from collections.abc import Sequence, Set
from functools import lru_cache

from amtool.algebra import Constant
from amtool.graphbanks.eds.labelling import DATE_CARRIERS, carriers_of_cardinal
from amtool.graphbanks.labelling import WORD, Labelling
from amtool.text import tables
from amtool.text.inflection import lemma as lemma_in_class
from amtool.text.inflection import lemmas, wordnet
from amtool.text.words import Word, is_common_word, is_negated_verb

SEPARATOR, NO_SENSE = "~~", "_"
NEGATION = "neg"  # DM's sense of *not*, and the label of its edge
_NEGATING = f"{WORD} {NEGATION}"
_PARTS = re.compile(r"(?<!\\)~~")

_WORD_CLASSES = frozenset("nvapqcxu")
_NAMES = frozenset({"named", "quoted"})
_ABSTRACT = """
    pron recip ellipsis generic thing person place time temp manner reason part much-many little-few
    comp superl more abstr interval dofw mofy season holiday era polite greet excl exchange minute
"""
_CLOSED = frozenset({NEGATION, *_ABSTRACT.split()})
# The senses that each kind of value may have. The grammar's names for them start so.
_SENSES_OF_VALUES = {
    "cardinal": {"card", "yofc", "dofm", "basic", "numbered"},
    "ordinal": {"ord", "dofm"},
    "fraction": {"fraction", "card"},
    "date": {"dofm"},
    "time": {"basic", "numbered"},
    "address": {"named"},
    "code": {"card", "fraction", "named", "year", "yofc", "n", "a", "u"},
}
_SENSES_OF_KINDS = {
    "unit": {"n"},
    "currency": {"n"},
    "half of day": {"x"},
    "weekday": {"dofw"},
    "state": {"named"},
    "initials": {"named"},
}
_VALUES = frozenset().union(*_SENSES_OF_VALUES.values()) - _NAMES - _WORD_CLASSES
_KNOWN = _WORD_CLASSES | _NAMES | _CLOSED | _VALUES
_OF_ONE_WORD = re.compile(r"\w+[-+]\w+_")  # an abstract sense of DM's, such as one+more_a
_VALENCY_FRAME = re.compile(r"ev-w\d+f.*")  # PSD's senses, each of which belongs to one verb


class BilexicalLabelling(Labelling):
    """Licenses senses and lemmas. The categories are WORD, and one for words with a `neg` edge."""

    own_lemmas: Set[str] = frozenset()  # words that are their own lemmas as verbs too

    def keys(self, word: Word) -> Sequence[str]:
        """A sense belongs to a lemma, whichever of its forms had it."""
        return (word.lower, (word.token.lemma or word.lower).lower())

    def category(self, supertag: Constant) -> str:
        negates = any((a, label) == (supertag.lexical, NEGATION) for a, _, label in supertag.edges)
        return _NEGATING if negates else WORD

    def categories(self, word: Word, seen: Set[str]) -> Set[str]:
        if is_negated_verb(word.lower):  # some corpora keep "isn't" whole, as one verb
            return {_NEGATING} if word.lower == "n't" or WORD not in seen else seen
        if word.lower == "not":
            return {_NEGATING, *(seen if word.in_phrase else ())}
        return seen | {WORD}

    def licensed(self, proposed: str, word: Word, category: str, seen: Set[str]) -> str | None:
        lemma, sense, *rest = parts_of(proposed)
        word_class = _class_of(sense)
        is_known = proposed in seen or any(parts_of(label)[1] == sense for label in seen)
        if not _may_have(sense, word_class, word, category, is_known):
            return None
        if word_class == "named" and _is_no_name(word, seen):
            return None
        if lemma and (proposed in seen or lemma == word.token.form):
            return proposed
        if lemma and lemma.lower() not in _spellings(word):
            return None
        if word.token.pos is None or lemma:  # a tagger has chosen its lemma in context
            lemma = self.lemma(word, sense) or lemma
        return label_of([lemma if lemma != word.token.lemma else "", sense, *rest])

    def lemma(self, word: Word, sense: str) -> str | None:
        """Lemmatise a word in the word class of `sense`. None means that its token's will do."""
        return word.lower if word.lower in self.own_lemmas else _lemma(word, _class_of(sense))

    def fallback(self, word: Word, category: str) -> str:
        return SEPARATOR + NO_SENSE

    def stem(self, label: str) -> str:
        return parts_of(label)[0].lower()

    def likely_categories(self, label: str, word: Word, categories: Sequence[str]) -> Sequence[str]:
        return [_NEGATING, WORD] if word.kind == "negator" else [WORD]


class DmLabelling(BilexicalLabelling):
    """DM is made from EDS, and takes its lemmas from the grammar's lexicon."""

    own_lemmas = frozenset({"am", "is", "are", "was", "were", "been"})

    def categories(self, word: Word, seen: Set[str]) -> Set[str]:
        return set() if word.kind == "empty" else super().categories(word, seen)


@lru_cache(maxsize=1 << 14)
def parts_of(label: str) -> tuple[str, ...]:
    """Split a lexical label into lemma, sense, tag and predicate mark. Missing parts are empty.

    >>> parts_of("sing~~v_1")
    ('sing', 'v_1', '', '')
    """
    parts = [part.replace("\\~", "~") for part in _PARTS.split(label)]
    return (*parts, "", "", "")[:4]


def label_of(parts: Sequence[str | None]) -> str:
    """Join the parts of a lexical label: the inverse of `parts_of`."""
    kept = list(parts)
    while len(kept) > 2 and not kept[-1]:
        kept.pop()
    return SEPARATOR.join([(part or "").replace("~", "\\~") for part in kept])


def _class_of(sense: str) -> str:
    return sense.partition("_")[0].partition(":")[0]


def _may_have(sense: str, word_class: str, word: Word, category: str, is_known: bool) -> bool:
    """Whether a word may take a sense. `is_known` says whether it had that one in training."""
    if word_class not in _KNOWN:
        return is_known or not (_VALENCY_FRAME.fullmatch(sense) or _OF_ONE_WORD.match(sense))
    if word.date_part:
        return word_class in _classes(DATE_CARRIERS[word.date_part])
    if word.kind in _SENSES_OF_KINDS:
        return word_class in _SENSES_OF_KINDS[word.kind]
    if word.kind == "weather":
        return word_class == "v"
    if word.kind == "negator":
        return word_class not in _NAMES and (is_known or category == WORD or word_class == NEGATION)
    if word.value:
        is_word_too = is_known and word.lower.isalpha()  # as "second" is
        if word.value.kind == "cardinal" and not is_word_too:
            carriers = carriers_of_cardinal(word.value.text, is_spelled=word.lower.isalpha())
            return word_class in _classes(carriers)
        return is_word_too or word_class in _SENSES_OF_VALUES[word.value.kind]
    short = word.lower.removesuffix(".")
    if word_class in ("dofw", "mofy"):
        return is_known or short in (tables.WEEKDAYS if word_class == "dofw" else tables.MONTHS)
    return is_known or word_class not in _CLOSED | _VALUES


def _classes(carriers: Set[str]) -> set[str]:
    return {carrier.partition("_")[0] for carrier in carriers}


def _is_no_name(word: Word, seen: Set[str]) -> bool:
    named = [parts_of(label)[1].startswith("named") for label in seen]
    return is_common_word(word, as_name=any(named), as_word=not all(named))


def _lemma(word: Word, word_class: str) -> str | None:
    written = word.token.form.lower()
    if word.kind in _SENSES_OF_KINDS or word_class in _NAMES or word.value:
        return written
    if not word.lower.isalpha():
        return None
    if word_class == "n" or (word_class == "u" and word.lower.endswith("s")):
        return lemma_in_class(word.lower, "noun")
    if word_class == "v":
        return lemma_in_class(word.lower, "verb")
    if word_class == "u" and word.lower.endswith("ed"):  # an unknown word, of any class
        verb = lemma_in_class(word.lower, "verb")
        return verb if verb in wordnet("verb") else None
    if word_class in ("p", "c", "x") or word.lower == "nt":  # which the table takes for "not"
        return written
    return written if word_class == "a" and written in wordnet("adj", "adv") else None


def _spellings(word: Word) -> set[str | None]:
    classes = (lemmas(word.lower, "noun"), lemmas(word.lower, "verb"), lemmas(word.lower, "adj"))
    lemma = word.token.lemma
    return {word.lower, word.token.form.lower(), lemma and lemma.lower()}.union(*classes)
