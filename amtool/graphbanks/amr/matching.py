"""How well each node's label matches each word, by spelling and by the word lists alone.

A match runs from 0 to 1, and is the aligner's prior belief that the word expresses the node.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from amtool.graphbanks.amr import english
from amtool.graphbanks.amr.draft import Draft, is_constant
from amtool.graphbanks.amr.lexicons import Lexicons
from amtool.graphbanks.amr.names import Name, letters, occurrences
from amtool.graphs.graph import Token

Matrix = NDArray[np.float64]

# The grades of a match, each with a typical case.
EXACT = 1.0  # `cat` and "cats"
DERIVED = 0.5  # `activate-01` and "activation"
LISTED = 0.3  # `possible-01` and "can", which the table of triggers has
PARTIAL = 0.05  # `activate-01` and "reactivated"
WEAK = 0.002  # three letters in common at the start
NEAR_NAME = 3  # how many tokens from a name the word for its kind may be: "the planet Earth"
MIN_SHARED = 4  # letters that two words must share to be thought related


def matches(draft: Draft, tokens: Sequence[Token], lexicons: Lexicons) -> Matrix:
    """Score each node against each token, and return the matrix (nodes, tokens).

    A name that the sentence spells out matches its last word, and the other nodes' matches with its
    words are scaled down. The concept of a named thing matches only near the name.
    """
    spellings = [letters(token.form) for token in tokens]
    words = [(token.form.lower(), (token.lemma or token.form).lower()) for token in tokens]
    table = np.zeros((len(draft.labels), len(tokens)))
    in_name = np.zeros(len(tokens), dtype=bool)
    for node, name in draft.names.items():
        table[node] = [_name_match(name, token.form) for token in tokens]
        for run in occurrences("".join(name.words), spellings):
            table[node, run] = 0
            table[node, run[-1]] = EXACT
            in_name[run] = True
    for node, label in enumerate(draft.labels):
        if is_constant(label):
            table[node] = [_constant_match(label, token) for token in tokens]
            for run in occurrences(label, spellings):
                table[node, run[-1]] = max(table[node, run[-1]], LISTED)
        elif node not in draft.names:
            table[node] = _concept_matches(label, words, lexicons)
        if node not in draft.names:
            table[node, in_name] *= PARTIAL
    for source, target, role in draft.edges:
        if role == "name" and target in draft.names:
            found = np.flatnonzero(table[target] == table[target].max())
            reach = NEAR_NAME + len(draft.names[target].words) - 1
            far = np.abs(np.arange(len(tokens))[:, None] - found).min(axis=1) > reach
            table[source, far | in_name] = 0
    return table


def _concept_matches(
    concept: str, words: Sequence[tuple[str, str]], lexicons: Lexicons
) -> list[float]:
    """Score a concept against each of the `words`, which are (form, lemma) in lower case."""
    stem = english.without_sense(concept).lower()
    listed = english.TRIGGERS.get(concept, frozenset()).union(lexicons.words.get(stem, ()))
    # A reification such as `have-org-role-91` is not spelled by "have".
    parts = [] if concept.endswith("-91") else [part for part in stem.split("-") if part]
    row = [LISTED if form in listed or lemma in listed else 0.0 for form, lemma in words]
    for rank, part in enumerate(parts):
        # One word stands for a concept of several: the first that is not a function word.
        weight = PARTIAL if rank and parts[0] not in english.FUNCTION_WORDS else 1.0
        if len(parts) > 1 and part in english.FUNCTION_WORDS:
            weight = WEAK
        elif len(parts) > 1 and not english.is_frame(concept) and not _has_all(parts, words):
            weight = WEAK  # *protein* alone is no `protein-segment`
        start = part[:2]
        for at, (form, lemma) in enumerate(words):
            if start in form or start in lemma:
                row[at] = max(row[at], weight * _similarity(part, form, lemma))
    if len(parts) > 1:
        whole = (stem, "".join(parts))
        row = [EXACT if lemma in whole else old for old, (_, lemma) in zip(row, words, strict=True)]
    return row


def _has_all(parts: Sequence[str], words: Sequence[tuple[str, str]]) -> bool:
    return all(any(form.startswith(part) for form, _ in words) for part in parts)


@lru_cache(maxsize=1 << 17)
def _similarity(stem: str, form: str, lemma: str) -> float:
    """Score one word of a concept against a token's form and lemma."""
    if stem in (form, lemma):
        return EXACT
    if stem in english.stems(form) or stem in english.stems(lemma):
        return DERIVED
    shared = max(
        _common_prefix_length(stem, word) for word in (form, _without_negative_prefix(form))
    )
    if shared >= MIN_SHARED or shared == len(stem) == MIN_SHARED - 1:
        return LISTED * (shared / max(len(stem), shared + 1)) ** 3
    if len(stem) >= MIN_SHARED and stem.removesuffix("e") in form:
        return PARTIAL
    return WEAK if shared == MIN_SHARED - 1 and form not in english.FUNCTION_WORDS else 0.0


def _without_negative_prefix(word: str) -> str:
    prefix = next((prefix for prefix in english.NEGATIVE_PREFIXES if word.startswith(prefix)), "")
    return word.removeprefix(prefix)


def _constant_match(label: str, token: Token) -> float:
    value, form = label[1:-1].lower(), token.form.lower()
    if form in english.TRIGGERS.get(label, ()):
        return PARTIAL if form in english.FUNCTION_WORDS else DERIVED
    if value in ("-", "+"):
        return 0.0
    if value in (form, token.replacement):
        return EXACT
    return WEAK if value and (value in form or (form.isalnum() and form in value)) else 0.0


@lru_cache(maxsize=1 << 15)
def _name_match(name: Name, form: str) -> float:
    """Score a token that may be a word of the name, its initials, or its adjective."""
    word, parts = letters(form), [letters(part) for part in name.words]
    if not word or form in english.FUNCTION_WORDS:
        return 0.0
    if word in parts or (len(parts) > 1 and word == "".join(part[:1] for part in parts)):
        return LISTED
    for part in parts:
        if _common_prefix_length(part, word) >= MIN_SHARED - 1 or (len(part) > 1 and part in word):
            return PARTIAL
    if form.islower() or form.isdigit() or form.lower() in english.FUNCTION_WORDS:
        return 0.0
    return WEAK * (1 + _common_prefix_length(parts[0], word))


def _common_prefix_length(one: str, other: str) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
