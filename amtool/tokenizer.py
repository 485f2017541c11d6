"""Tokens and their tags, from spaCy.

By default that is its blank English tokeniser and its table of lemmas, which need no download.
A trained pipeline adds parts of speech and entities. Whatever a corpus brings is kept.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from amtool.errors import AmtoolError
from amtool.graph import Span, Token

if TYPE_CHECKING:
    from spacy.language import Language

_COMPOUND = re.compile(r"\b\w+(?:-\w+)+")


def tokenize(text: str, separate: re.Pattern[str]) -> list[Token]:
    """Split `text` where spaCy does, and around each match of `separate`.

    The parts of a hyphenated word have the whole as their replacement, for labels that spell it.
    """
    cuts = {0, len(text)}
    for token in _blank().tokenizer(text):
        cuts.update((token.idx, token.idx + len(token)))
    for match in separate.finditer(text):
        cuts.difference_update(range(match.start() + 1, match.end()))
        cuts.update(match.span())
    compounds = {
        position: match[0].lower()
        for match in (_COMPOUND.finditer(text) if "-" in text else ())
        for position in range(*match.span())
        if not cuts.isdisjoint(range(match.start() + 1, match.end()))
    }
    return [
        Token(text[start:end], Span(start, end), replacement=compounds.get(start))
        for start, end in pairwise(sorted(cuts))
        if not text[start:end].isspace()
    ]


def tag(tokens: Sequence[Token], pipeline: str | None) -> tuple[Token, ...]:
    """Fill in lemmas and, given a spaCy pipeline, the other tags too.

    A corpus that tags its tokens is taken at its word where it gives no lemma.
    """
    if pipeline is None and any(token.pos for token in tokens):
        return tuple(tokens)
    if pipeline is not None:
        tokens = list(_tag_with(_load(pipeline), tokens))
    lemmas = _lemmas()
    return tuple(
        token
        if token.lemma is not None
        else token._replace(lemma=lemmas.get(lower := token.form.lower(), lower))
        for token in tokens
    )


def split_sentences(text: str) -> list[str]:
    """The sentences of a paragraph, by its punctuation."""
    from spacy.pipeline import Sentencizer

    document = Sentencizer()(_blank().tokenizer(text))
    return [sentence for span in document.sents if (sentence := span.text.strip())]


def _tag_with(nlp: "Language", tokens: Sequence[Token]) -> Iterator[Token]:
    from spacy.tokens import Doc

    document = nlp(Doc(nlp.vocab, words=[token.form for token in tokens]))
    for token, tagged in zip(tokens, document, strict=True):
        yield token._replace(
            lemma=token.lemma or tagged.lemma_.lower() or None,
            pos=token.pos or tagged.tag_ or None,
            entity=token.entity or tagged.ent_type_ or None,
        )


@cache
def _blank() -> "Language":
    import spacy  # late, because it imports torch

    return spacy.blank("en")


@cache
def _lemmas() -> Mapping[str, str]:
    from spacy.util import load_language_data, registry

    lemmas: Mapping[str, str] = load_language_data(registry.lookups.get("en")["lemma_lookup"])  # type: ignore[assignment]
    return lemmas


@cache
def _load(name: str) -> "Language":
    import spacy

    try:
        return spacy.load(name, exclude=["parser", "senter"])
    except OSError:
        remedy = f"install it with: python -m spacy download {name}"
        raise AmtoolError(f"the spaCy pipeline {name} is not installed", remedy=remedy) from None
