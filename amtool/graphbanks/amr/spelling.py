"""Whether a concept is made from a word: *wolves* gives `wolf`, and *abdication* `abdicate-01`."""

from functools import lru_cache

from amtool.graphbanks.amr import english
from amtool.text.inflection import (
    WordClass,
    adjectives,
    is_english,
    is_english_form,
    lemmas,
    wordnet,
)
from amtool.text.words import Word

_CLASSES: tuple[WordClass, ...] = ("noun", "verb", "adj")
_SURE_STEM = 5  # letters. A shorter word is often the start of another by chance.


def spells(concept: str, word: Word) -> bool:
    """Whether a concept, less its sense, is the word, a lemma of it, or what it derives from."""
    return english.without_sense(concept).lower() in bases(word.lower)


def spells_positive(concept: str, word: Word) -> bool:
    """Whether a concept is made from a word less its negative affix, as `happy-01` of *unhappy*."""
    stem = english.without_sense(concept)
    return not spells(concept, word) and any(stem in bases(r) for r in _rests(word.lower))


def has_negative_affix(word: Word) -> bool:
    """Whether a word may be another one negated: *invent* may be, but *understand* is not."""
    return positive(word.lower) is not None or any(map(is_english_form, _rests(word.lower)))


def is_misprint(concept: str, word: Word) -> bool:
    """Whether a concept is another word that a slip makes of this one: `prince` of *price*."""
    shorter, longer = sorted((english.without_sense(concept), lemma_of(word)), key=len)
    differs = (longer[:at] + longer[at + 1 :] == shorter for at in range(1, len(longer) - 1))
    return any(differs) and is_english(shorter) and is_english(longer)


def is_opposite(concept: str, word: Word) -> bool:
    """Whether a concept is the word negated, as a corpus's `dislike-01` for *do not like*."""
    stem = english.without_sense(concept)
    is_negative = stem.startswith(("dis", "un", "non")) and not spells(concept, word)
    return is_negative and any(rest in bases(word.lower) for rest in _rests(stem))


def triggered(word: Word) -> frozenset[str]:
    """The concepts and constants that the table of triggers gives for a word."""
    return _triggered(word.lower)


def is_deed_of(concept: str, word: Word) -> bool:
    """Whether a word names the doer of a concept, as *baker* does of `bake-01`."""
    noun = lemmas(word.lower, "noun")[0]
    is_doer = noun.endswith(("er", "or")) and noun in wordnet("noun")
    is_deed = english.is_frame(concept) and english.without_sense(concept) in _derived_from(noun)
    return is_doer and is_deed


def other_words(concept: str, word: Word) -> list[str]:
    """The other words of a phrase's concept: the *up* of `give-up-07`, the *no* of `no-longer`."""
    parts = english.without_sense(concept).split("-")
    others = [part for part in parts if part not in bases(word.lower)]
    is_phrase = parts[0] == "no" or english.SMALL_WORDS.issuperset(others)
    is_role = concept.endswith("-91")  # such as `be-from-91`, which spells no phrase
    return others if is_phrase and len(others) < len(parts) and not is_role else []


def lemma_of(word: Word) -> str:
    """A token's lemma, unless that is another word's, as the table's *taxis* for *taxes* is."""
    lemma = (word.token.lemma or word.lower).lower()
    return lemma if lemma in bases(word.lower) else lemmas(word.lower, "noun")[0]


@lru_cache(maxsize=1 << 15)
def bases(lower: str) -> tuple[str, ...]:
    """A word in lower case, then its lemmas, then the English words that those are derived from.

    >>> bases("ratings"), bases("missions")
    (('ratings', 'rating', 'rate'), ('missions', 'mission'))
    """
    own = [lower, lower.removesuffix(".")]
    if lower not in english.UNDERIVED:
        own += [_inflected_from(lower, word_class) for word_class in _CLASSES]
        if lower in wordnet("adv") or not is_english(lower):
            own += [stem for stem in adjectives(lower) if stem in wordnet("adj")][:1]
    return tuple(dict.fromkeys([*own, *(stem for word in own for stem in _derived_from(word))]))


def _inflected_from(lower: str, word_class: WordClass) -> str:
    """An ending is only guessed at in a word that WordNet lacks: *herring* is no form of *her*."""
    lemma = lemmas(lower, word_class)[0]
    is_known = is_english(lower) or lower in english.GRAMMAR_WORDS
    return lemma if lemma in wordnet(word_class) or not is_known else lower


def _derived_from(lemma: str) -> list[str]:
    if lemma in english.UNDERIVED or lemma.endswith((*english.NEGATIVE_ENDINGS, "ly")):
        return []
    if lemma.endswith(("ing", "ed")):
        return [verb for verb in lemmas(lemma, "verb")[:1] if verb in wordnet("verb")]
    known = wordnet("adj") if lemma.endswith(("ness", "ity")) else wordnet("verb")
    stems = [stem for stem in english.stems(lemma) if stem in known]
    if lemma.endswith(("ness", "ful")):
        return stems[:1]
    return [stem for stem in stems if len(stem) >= _SURE_STEM or stem in english.SHORT_STEMS][:1]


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
