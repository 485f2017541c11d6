"""The lemma of a word whose class is known.

A table of lemmas knows no context, so it takes *does* for the plural of *doe*. Once the parser has
chosen a word's class, WordNet's lists of words and of irregular forms tell its lemma. They come
with spacy-lookups-data.

>>> lemma("does", "verb"), lemma("taxes", "noun"), lemma("ground", "noun"), lemma("zorks", "noun")
('do', 'tax', 'ground', 'zork')
"""

import gzip
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, get_args

from amtool.errors import AmtoolError

WordClass = Literal["noun", "verb", "adj"]

# A verb's stem that ends so has lost an e: "activating", "activate".
_SILENT_E = ("at", "iz", "is", "ut", "ur", "c", "v", "bl", "gl")
_CONTRACTED = {"'m": "be", "'re": "be", "'ve": "have", "ca": "can", "wo": "will", "sha": "shall"}
# Words that look inflected, and are mostly not.
_OWN_LEMMAS = {
    "verb": {"might", "rent", "rove", "overlay", "wrought"},
    "noun": {
        "savings",
        "means",
        "goods",
        "belongings",
        "physics",
        "ethics",
        "pants",
        "jeans",
        "capita",
        "cruces",
    },
}
_ADVERB_ENDINGS = (("ily", "y"), ("ly", ""), ("ally", ""), ("ly", "le"), ("ly", "e"), ("ly", "l"))


@lru_cache(maxsize=1 << 15)
def lemmas(word: str, word_class: WordClass) -> tuple[str, ...]:
    """Return the lemmas that a word in lower case may have in a class, the likeliest first.

    There is always one: for a word that WordNet lacks, it is guessed from the ending.
    """
    if word_class == "verb" and word in _CONTRACTED:
        return (_CONTRACTED[word],)
    if word in _OWN_LEMMAS.get(word_class, ()):
        return (word,)
    known = wordnet(word_class)
    irregular = _table("lemma_exc")[word_class].get(word, [])
    regular = [stem for stem in _stems(word, word_class) if stem in known]
    found = list(dict.fromkeys([*irregular, *regular, *([word] if word in known else [])]))
    if not found:
        return (_guess(word, word_class),)
    usual = lemma_table().get(word, word)
    may_be_plural = word.endswith(("s", "men")) or (irregular and not word.endswith(("a", "i")))
    if word_class == "noun" and word in known and not may_be_plural:
        usual = word  # such as data, or ground
    elif irregular:
        usual = irregular[0]
    return tuple(sorted(found, key=lambda candidate: candidate != usual))


def lemma(word: str, word_class: WordClass) -> str:
    """Return the likeliest of a word's `lemmas`."""
    return lemmas(word, word_class)[0]


def adjectives(adverb: str) -> list[str]:
    """List the adjectives in WordNet that an adverb may be made from, or else one guess.

    >>> adjectives("happily")[0], adjectives("gently")[0], adjectives("owl")
    ('happy', 'gentle', [])
    """
    stems = [
        adverb.removesuffix(end) + stem_ending
        for end, stem_ending in _ADVERB_ENDINGS
        if adverb.endswith(end)
    ]
    return [stem for stem in stems if stem in wordnet("adj")] or stems[:1]


def is_english(word: str) -> bool:
    """Tell whether WordNet has this lemma, in any word class."""
    return any(word in wordnet(word_class) for word_class in ("noun", "verb", "adj", "adv"))


def is_english_form(word: str) -> bool:
    """Tell whether a word in lower case is a form of a noun, verb or adjective in WordNet."""
    return any(is_english(lemma(word, word_class)) for word_class in get_args(WordClass))


@cache
def wordnet(*classes: str) -> frozenset[str]:
    """Return WordNet's lemmas of these classes: noun, verb, adj or adv."""
    index = _table("lemma_index")
    return frozenset(word for word_class in classes for word in index[word_class])


def lemma_table() -> Mapping[str, str]:
    """Return spaCy's lemma for each inflected word, whatever its class. The network reads it."""
    return _table("lemma_lookup")


def _stems(word: str, word_class: WordClass) -> Iterator[str]:
    if not word.endswith("ss"):
        for ending, stem_ending in _table("lemma_rules")[word_class]:
            if word.endswith(ending):
                stem = word.removesuffix(ending) + stem_ending
                if len(stem) > 1:
                    yield stem


def _guess(word: str, word_class: WordClass) -> str:
    """Guess the lemma of a word that no list has.

    >>> [_guess(word, "verb") for word in ("blogged", "googlizing", "zorks", "yassifies")]
    ['blog', 'googlize', 'zork', 'yassify']
    """
    if word_class == "adj" or not word.isalpha():
        return word
    stem = re.sub(r"(?<=...)(ed|ing)$", "", word) if word_class == "verb" else word
    if stem != word:
        if re.search(r"([^aeioulsfz])\1$", stem):
            return stem[:-1]
        if word.endswith("ied"):
            return stem[:-1] + "y"
        return stem + "e" if stem.endswith(_SILENT_E) else stem
    if re.search(r"..[^aeiou]ies$", word):
        return word[:-3] + "y"
    return re.sub(r"(?:(?<=ss|ch|sh|zz)e|(?<=x)e|(?<=.[^su])(?<![stoa]i)(?<!ï))s$", "", word)


@cache
def _table(name: str) -> Mapping[str, Any]:
    """Read a table from its file. The package's own loader needs spaCy, which is slow to import."""
    package = find_spec("spacy_lookups_data")
    if package is None or package.origin is None:
        raise AmtoolError("the tables of lemmas are missing", remedy="install spacy-lookups-data")
    path = Path(package.origin).with_name("data") / f"en_{name}.json.gz"
    table: Mapping[str, Any] = json.loads(gzip.decompress(path.read_bytes()))
    return table
