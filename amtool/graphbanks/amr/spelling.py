"""Whether a concept is made from a word: *wolves* gives `wolf`, and *abdication* `abdicate-01`.

These tests decide which lexical labels a parsed word may take, so they are stricter than the
aligner's in `matching`: WordNet must have the stem that a word is said to derive from.
"""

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
_MIN_DERIVED_STEM = 5  # letters. A shorter word is often the start of another by chance.


def spells(concept: str, word: Word) -> bool:
    """Tell whether a concept, less its sense, is one of the word's `bases`."""
    return _is_base(english.without_sense(concept).lower(), word)


def spells_positive(concept: str, word: Word) -> bool:
    """Tell whether a concept is a word less its negative affix, as `happy-01` of *unhappy*."""
    stem = english.without_sense(concept)
    if spells(concept, word):
        return False
    return any(stem in bases(rest) for rest in _without_negative_affix(word.lower))


def has_negative_affix(word: Word) -> bool:
    """Tell whether a word may be another one negated, as *invent* may be."""
    return positive(word.lower) is not None or any(
        map(is_english_form, _without_negative_affix(word.lower))
    )


def is_one_letter_off(concept: str, word: Word) -> bool:
    """Tell whether a concept and a word's lemma are English words one inner letter apart.

    A corpus may pair the two through a typing error: `prince` and *price*.
    """
    shorter, longer = sorted((english.without_sense(concept), lemma_of(word)), key=len)
    differs = (longer[:at] + longer[at + 1 :] == shorter for at in range(1, len(longer) - 1))
    return any(differs) and is_english(shorter) and is_english(longer)


def is_opposite(concept: str, word: Word) -> bool:
    """Tell whether a concept is the word negated, as a corpus's `dislike-01` for *not like*."""
    stem = english.without_sense(concept)
    is_negative = stem.startswith(("dis", "un", "non")) and not spells(concept, word)
    return is_negative and any(rest in bases(word.lower) for rest in _without_negative_affix(stem))


def triggered(word: Word) -> frozenset[str]:
    """Return the concepts and constants that the table of triggers gives for a word."""
    return english.TRIGGERED.get(word.lower, frozenset())


def is_agent_noun_of(concept: str, word: Word) -> bool:
    """Tell whether a word is the agent noun of a frame, as *baker* is of `bake-01`."""
    if not english.is_frame(concept):
        return False
    noun = lemmas(word.lower, "noun")[0]
    is_agent_noun = noun.endswith(("er", "or")) and noun in wordnet("noun")
    return is_agent_noun and english.without_sense(concept) in _derived_from(noun)


def other_words(concept: str, word: Word) -> list[str]:
    """List the words that a phrasal concept spells besides this one.

    That is the *up* of `give-up-07` for *gave*, and the *no* of `no-longer` for *longer*. Any other
    concept has none.
    """
    parts = english.without_sense(concept).split("-")
    if len(parts) == 1:
        return []
    others = [part for part in parts if not _is_base(part, word)]
    is_phrase = parts[0] == "no" or english.SMALL_WORDS.issuperset(others)
    is_role = concept.endswith("-91")  # such as `be-from-91`, which spells no phrase
    return others if is_phrase and len(others) < len(parts) and not is_role else []


def lemma_of(word: Word) -> str:
    """Return a word's lemma, or its lemma as a noun if the token's is not among its `bases`."""
    lemma = (word.token.lemma or word.lower).lower()
    return lemma if _is_base(lemma, word) else lemmas(word.lower, "noun")[0]


@lru_cache(maxsize=1 << 15)
def bases(lower: str) -> tuple[str, ...]:
    """Return a word in lower case, its lemmas, and the English words that those derive from.

    >>> bases("ratings"), bases("missions")
    (('ratings', 'rating', 'rate'), ('missions', 'mission'))
    """
    own = [lower, lower.removesuffix(".")]
    if lower not in english.UNDERIVED:
        own += [_inflected_from(lower, word_class) for word_class in _CLASSES]
        if lower in wordnet("adv") or not is_english(lower):
            own += [stem for stem in adjectives(lower) if stem in wordnet("adj")][:1]
    own = list(dict.fromkeys(own))
    return tuple(dict.fromkeys([*own, *(stem for word in own for stem in _derived_from(word))]))


def _is_base(stem: str, word: Word) -> bool:
    """Most stems are the word itself, whose other `bases` are slow to find."""
    return stem == word.lower or stem in bases(word.lower)


def _inflected_from(lower: str, word_class: WordClass) -> str:
    """An ending is only guessed at in a word that WordNet lacks: *herring* is no form of *her*."""
    lemma = lemmas(lower, word_class)[0]
    if lemma == lower or lemma in wordnet(word_class):
        return lemma
    return lower if is_english(lower) or lower in english.GRAMMAR_WORDS else lemma


def _derived_from(lemma: str) -> list[str]:
    """List the verb or adjective that a lemma derives from, if there is one."""
    if lemma in english.UNDERIVED or lemma.endswith((*english.NEGATIVE_ENDINGS, "ly")):
        return []
    if lemma.endswith(("ing", "ed")):
        return [verb for verb in lemmas(lemma, "verb")[:1] if verb in wordnet("verb")]
    known = wordnet("adj") if lemma.endswith(("ness", "ity")) else wordnet("verb")
    stems = [stem for stem in english.stems(lemma) if stem in known]
    if lemma.endswith(("ness", "ful")):
        return stems[:1]
    return [
        stem for stem in stems if len(stem) >= _MIN_DERIVED_STEM or stem in english.SHORT_STEMS
    ][:1]


@lru_cache(maxsize=1 << 15)
def positive(lower: str) -> str | None:
    """Return the word that this one surely negates: *happy* for *unhappy*, None for *invent*."""
    for rest in _without_negative_affix(lower):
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


def _without_negative_affix(lower: str) -> list[str]:
    """List what is left of a word without each thing that may be a negative affix."""
    prefixes, endings = english.NEGATIVE_PREFIXES, english.NEGATIVE_ENDINGS
    if not (lower.startswith(prefixes) or lower.endswith(endings)):
        return []
    rests = [lower.removeprefix(p).removeprefix("-") for p in prefixes if lower.startswith(p)]
    rests += [lower.removesuffix(end) for end in endings if lower.endswith(end)]
    return [rest for rest in rests if rest]
