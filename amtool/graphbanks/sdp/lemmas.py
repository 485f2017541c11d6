"""The lemmas of parsed words that no tagger has seen.

The table of lemmas knows no context, so it takes *ground* for a form of *grind*. The sense that the
parser gives a word tells its part of speech, and so whether the word is a lemma as it stands.

>>> [is_own_lemma("ground", "n_1"), is_own_lemma("ground", "v_1"), is_own_lemma("cats", "n:x")]
[True, False, False]
"""

import re

from amtool.text.tokenizer import wordnet

_KINDS = {"n": ("noun",), "a": ("adj", "adv")}
_UNINFLECTED = ("named", "card", "ord")


def is_own_lemma(word: str, sense: str) -> bool:
    kind = re.split("[_:]", sense)[0]
    if kind == "n" and word.endswith("s"):  # WordNet lists many plurals, such as years
        return False
    return kind in _UNINFLECTED or (kind in _KINDS and word in wordnet(*_KINDS[kind]))
