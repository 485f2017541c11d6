"""Whether a concept is made from a word: *wolves* gives `wolf`, and *abdication* `abdicate-01`."""

from functools import lru_cache

from amtool.graphbanks.amr import english
from amtool.text.inflection import WordClass, adjectives, is_english, lemmas, wordnet
from amtool.text.words import Word

_CLASSES: tuple[WordClass, ...] = ("noun", "verb", "adj")


def spells(concept: str, word: Word) -> bool:
    """Whether a concept, less its sense, is the word, a lemma of it, or what it derives from."""
    stem = english.without_sense(concept).lower()
    return stem == (word.token.lemma or "").lower() or stem in bases(word.lower)


def spells_positive(concept: str, word: Word) -> bool:
    """Whether a concept is made from a word less its negative affix, as `happy-01` of *unhappy*."""
    stem = english.without_sense(concept)
    return not spells(concept, word) and any(stem in bases(r) for r in _rests(word.lower))


def is_misprint(concept: str, word: Word) -> bool:
    """Whether a concept is another word that a slip makes of this one: `prince` of *price*."""
    lemma = (word.token.lemma or word.lower).lower()
    shorter, longer = sorted((english.without_sense(concept), lemma), key=len)
    differs = (longer[:at] + longer[at + 1 :] == shorter for at in range(1, len(longer) - 1))
    return any(differs) and is_english(shorter) and is_english(longer)


def is_opposite(concept: str, word: Word) -> bool:
    """Whether a concept is the word negated, as a corpus's `dislike-01` for *do not like*."""
    stem = english.without_sense(concept)
    is_negative = stem.startswith(("dis", "un", "non")) and not spells(concept, word)
    return is_negative and not bases(word.lower).isdisjoint(_rests(stem))


def triggered(word: Word) -> frozenset[str]:
    """The concepts and constants that the table of triggers gives for a word."""
    return _triggered(word.lower)


@lru_cache(maxsize=1 << 15)
def bases(lower: str) -> frozenset[str]:
    """A word in lower case, its lemmas, and the English words that those are derived from."""
    own = {lower, lower.removesuffix("."), *adjectives(lower)}
    own.update(lemma for word_class in _CLASSES for lemma in lemmas(lower, word_class))
    if lower.endswith(english.NEGATIVE_ENDINGS):
        return frozenset(own)
    return frozenset(own.union(stem for w in own for stem in english.stems(w) if is_english(stem)))


@lru_cache(maxsize=1 << 15)
def positive(lower: str) -> str | None:
    """The word that a word is surely the opposite of: that of *unhappy*, but none for *invent*."""
    for rest in _rests(lower):
        if lower.endswith(english.NEGATIVE_ENDINGS) and lower.startswith(rest):
            is_sure = rest in wordnet("noun", "verb")
        elif lower.startswith(("un", "non")):
            is_participle = rest.endswith(("ed", "ing")) and is_english(lemmas(rest, "verb")[0])
            is_sure = is_participle or rest in wordnet("adj")
        else:
            is_sure = rest in wordnet("adj") and lower in wordnet("adj")
        if is_sure and len(rest) >= english.MIN_STEM:
            return rest
    return None


@lru_cache(maxsize=1 << 15)
def _triggered(lower: str) -> frozenset[str]:
    return frozenset(label for label, words in english.TRIGGERS.items() if lower in words)


def _rests(lower: str) -> list[str]:
    """What is left of a word without what may be a negative affix."""
    rests = [
        lower.removeprefix(prefix).removeprefix("-")
        for prefix in english.NEGATIVE_PREFIXES
        if lower.startswith(prefix)
    ]
    rests += [lower.removesuffix(end) for end in english.NEGATIVE_ENDINGS if lower.endswith(end)]
    return [rest for rest in rests if rest]
