"""Tokens and their tags, from spaCy.

By default that is its blank English tokeniser and its table of lemmas, which need no download.
A trained pipeline adds parts of speech and entities. Whatever a corpus brings is kept.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING

from amtool.graph import Span, Token, make
from amtool.trust import not_installed

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc
    from spacy.tokens import Span as Stretch
    from spacy.tokens import Token as Word

_COMPOUND = re.compile(r"\b\w+(?:-\w+)+")
# spaCy's time grows with the square of a chunk's length, so a very long one is cut.
_LONGEST = 1000
_CHUNK = re.compile(rf"\S{{1,{_LONGEST}}}\s?|\s+")
_TOO_LONG = re.compile(rf"(?<!\S)\S{{{_LONGEST},}}")
# Unless one of its exceptions applies, spaCy leaves such a word whole and sets off the mark.
_PLAIN = re.compile(r"(([A-Za-z]+)(,|(?<=[a-z])\.|))(\s?)")
_MAX_LEXEMES = 100_000
# In text that has no capitals, a word in lower case may well open a sentence.
_CAPITALISED_CRY = re.compile(r"\W*[A-Z].*[?!][^\w?!]*", re.DOTALL)
_BEFORE_A_NUMBER = re.compile(r"\b(?:(?i:figs?|vols?|pp?|ch|sec|eq|approx)|Nos?)\.$")


def tokenize(text: str, separate: re.Pattern[str]) -> list[Token]:
    """Split `text` where spaCy does, and around each match of `separate`.

    The parts of a hyphenated word have the whole as their replacement, for labels that spell it.
    """
    cuts = set(accumulate(chain.from_iterable(map(_lengths, _CHUNK.findall(text))), initial=0))
    for match in separate.finditer(text):
        start, end = match.span()
        cuts.difference_update(range(start + 1, end))
        cuts.update((start, end))
    compounds: dict[int, str] = {}
    for match in _COMPOUND.finditer(text) if "-" in text else ():
        if not cuts.isdisjoint(range(match.start() + 1, match.end())):
            compounds.update(dict.fromkeys(range(*match.span()), match[0].lower()))
    whole = compounds.get
    return [
        make(Token, (form, make(Span, span), None, None, None, whole(span[0])))
        for span in pairwise(sorted(cuts))
        if not (form := text[span[0] : span[1]]).isspace()
    ]


@lru_cache(maxsize=1 << 15)
def _lengths(chunk: str) -> tuple[int, ...]:
    """The lengths of the tokens and the space that a chunk is made of. Some may be 0."""
    if plain := _PLAIN.fullmatch(chunk):
        marked, word, mark, space = plain.groups()
        if marked not in (exceptions := _exceptions()) and word not in exceptions:
            return len(word), len(mark), len(space)
    word = chunk.rstrip()
    return (*map(len, _split(word)), len(chunk) - len(word))


def tag(tokens: Sequence[Token], pipeline: str | None) -> tuple[Token, ...]:
    """Fill in lemmas and, given a spaCy pipeline, the other tags too.

    A corpus that tags its tokens is taken at its word where it gives no lemma.
    """
    if pipeline is None and any(token.pos for token in tokens):
        return tuple(tokens)
    if pipeline is not None:
        tokens = list(_tag_with(_load(pipeline), tokens))
    lemma_of, tagged = _lemmas().get, []
    for form, span, lemma, pos, entity, replacement in tokens:
        if lemma is None:
            lemma = lemma_of(lower := form.lower(), lower)
        tagged.append(make(Token, (form, span, lemma, pos, entity, replacement)))
    return tuple(tagged)


def split_sentences(text: str) -> list[str]:
    """The sentences of a paragraph, by its punctuation."""
    masked = _TOO_LONG.sub(lambda chunk: ("word " * len(chunk[0]))[: len(chunk[0])], text)
    spans = with_sentences(_split(masked)).sents
    return [part for span in spans if (part := text[span.start_char : span.end_char].strip())]


def with_sentences(document: "Doc") -> "Doc":
    """Set a document's sentence boundaries by its punctuation.

    spaCy leaves all marks after a full stop behind, even a quote that opens the next sentence.
    """
    from spacy.pipeline import Sentencizer

    sentencizer = Sentencizer()
    [starts] = sentencizer.predict([document])
    for previous, word in pairwise([at for at, is_start in enumerate(starts) if is_start]):
        if _runs_on(document[previous:word], document[word]):
            starts[word] = False
            continue
        first = word
        while first and (mark := document[first - 1]).is_left_punct and not mark.whitespace_:
            first -= 1
        if first and document[first - 1].whitespace_ and not document[word].is_space:
            starts[word] = False
            starts[first] = True
    sentencizer.set_annotations([document], [starts])
    return document


def _runs_on(before: "Stretch", word: "Word") -> bool:
    """Whether a sentence goes on after a mark: *"Why?" she asked*, or *see fig. 3*."""
    if word.is_lower:
        return bool(_CAPITALISED_CRY.fullmatch(before.text))
    return word.text[0].isdigit() and bool(_BEFORE_A_NUMBER.search(before.text))


def _tag_with(nlp: "Language", tokens: Sequence[Token]) -> Iterator[Token]:
    from spacy.tokens import Doc

    document = nlp(Doc(nlp.vocab, words=[token.form for token in tokens]))
    for token, tagged in zip(tokens, document, strict=True):
        yield token._replace(
            lemma=token.lemma or tagged.lemma_.lower() or None,
            pos=token.pos or tagged.tag_ or None,
            entity=token.entity or tagged.ent_type_ or None,
        )


def _split(text: str) -> "Doc":
    if len(_blank().vocab) > _MAX_LEXEMES:  # spaCy keeps every word that it has seen
        _blank.cache_clear()
    document: Doc = _blank().tokenizer(text)
    return document


@cache
def _exceptions() -> frozenset[str]:
    return frozenset(_blank().Defaults.tokenizer_exceptions)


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
def wordnet(*kinds: str) -> frozenset[str]:
    """English words of these parts of speech, from WordNet by way of spacy-lookups-data."""
    from spacy.util import load_language_data, registry

    index: Mapping[str, list[str]] = load_language_data(registry.lookups.get("en")["lemma_index"])  # type: ignore[assignment]
    return frozenset(word for kind in kinds for word in index[kind])


@cache
def _load(name: str) -> "Language":
    import spacy

    try:
        return spacy.load(name, exclude=["parser", "senter"])
    except OSError:
        raise not_installed(name) from None
