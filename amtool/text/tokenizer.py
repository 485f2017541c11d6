"""Tokens and their tags, from spaCy.

By default that is its blank English tokeniser and its table of lemmas, which need no download.
A trained pipeline adds parts of speech and entities. Whatever a corpus brings is kept.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING

from amtool.errors import missing_pipeline
from amtool.graphs.graph import Span, Token, make
from amtool.text.inflection import lemma_table
from amtool.text.normalization import NEGATABLE, normal_form, normalize

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc
    from spacy.tokens import Span as SpacySpan
    from spacy.tokens import Token as SpacyToken

Finder = Callable[[str], Iterable[tuple[int, int]]]  # finds (start, end) spans in a text

_COMPOUND = re.compile(r"\b\w+(?:-\w+)+")
# spaCy's time grows with the square of a chunk's length, so a very long one is cut.
_MAX_CHUNK = 1000
_CHUNK = re.compile(rf"\S{{1,{_MAX_CHUNK}}}\s?|\s+")
_TOO_LONG = re.compile(rf"(?<!\S)\S{{{_MAX_CHUNK},}}")
# Unless one of its exceptions applies, spaCy leaves such a word whole and sets off the mark.
_PLAIN = re.compile(r"(([A-Za-z]+)(,|(?<=[a-z])\.|))(\s?)")
# Each group is a token. spaCy splits contractions only in their usual capitals, and it takes "Wed"
# and "id" for two of them.
_CONTRACTION = re.compile(
    rf"""(?<![\w'])(?:
        ({NEGATABLE})(nt|'nt|n''t) | ([a-z]+)(n't) | (can)(not)
      | (i|you|we|they|he|she|it)('(?:m|re|ve|ll|d)) | (wed|id)
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_NEGATABLE = re.compile(NEGATABLE, re.IGNORECASE)
# Ways to type a negator, each of which is one token with the usual form.
_NEGATORS = {
    **dict.fromkeys(["n't", "nt", "'nt", "n''t", "n' t", "n 't"], "n't"),
    **dict.fromkeys(["w/o", "w/out"], "without"),
}
_SPLIT_NEGATOR = re.compile(rf"(?<![\w'/])(?:({NEGATABLE})(n' t|n 't)|(w/o(?:ut)?))(?![\w/])", re.I)
_MAY_HOLD_A_SPLIT_NEGATOR = re.compile("' [tT]| '[tT]|/[oO]")
_MAY_NEED_RESPELLING = re.compile(r"""[`/;,"][^\W\d]| |\n'?[Nn]'*[Tt]\b|`\d""")
_HYPHEN_OF_NO_ONE = re.compile(r"-(?<=\bno-)(?=one\b)", re.IGNORECASE)
_MAX_LEXEMES = 100_000
# In text that has no capitals, a word in lower case may well open a sentence.
_QUESTION_OR_EXCLAMATION = re.compile(r"\W*[A-Z].*[?!][^\w?!]*", re.DOTALL)
_BEFORE_A_NUMBER = re.compile(r"\b(?:(?i:figs?|vols?|pp?|ch|sec|eq|approx)|Nos?)\.$")


def tokenize(text: str, separate: re.Pattern[str], *finders: Finder) -> list[Token]:
    """Split a text where spaCy does, except at the spans that are to be one token each.

    Args:
        text: The raw text.
        separate: Each match of this in the normalised text is one token.
        finders: Each finds more such spans in the normalised text. Where two spans overlap, the
            later one holds.

    Returns:
        Tokens with normalised forms, whose spans index `text` as it was given. The parts of a
        hyphenated word have the whole as their replacement, for labels that spell it.
    """
    normalized = normalize(text)
    text = _HYPHEN_OF_NO_ONE.sub(" ", normalized.text)
    lengths = chain.from_iterable(map(_lengths, _CHUNK.findall(text)))
    cuts = set(accumulate(lengths, initial=0))  # the offsets at which a token starts or ends
    matches = map(re.Match.span, separate.finditer(text))
    _keep_whole(cuts, chain(matches, *(find(text) for find in finders)))
    if _MAY_HOLD_A_SPLIT_NEGATOR.search(text):
        _keep_whole(cuts, chain.from_iterable(map(groups, _SPLIT_NEGATOR.finditer(text))))
    compounds = _split_compounds(text, cuts) if "-" in text else {}
    tokens = []
    for span in pairwise(sorted(cuts)):
        start, end = span
        form = text[start:end]
        if not form.isspace():
            replacement = compounds.get(start)
            tokens.append(make(Token, (form, make(Span, span), None, None, None, replacement)))
    if normalized.origins is None:
        return tokens
    return [t._replace(span=normalized.original(*t.span)) for t in tokens if t.span]


def with_normal_forms(tokens: Sequence[Token]) -> list[Token]:
    """Normalise the forms of tokens, ours or a corpus's. *N'T* and the *nt* of *cant* are *n't*."""
    forms = "\n".join(["", *[token.form for token in tokens]])
    if forms.isascii() and not _MAY_NEED_RESPELLING.search(forms):
        return list(tokens)
    normal: list[Token] = []
    for token in tokens:
        form = normal_form(token.form)
        usual = _NEGATORS.get(form.lower())
        if usual and not _is_initials(form, token, normal):
            form = usual
        normal.append(token if form == token.form else token._replace(form=form))
    return normal


def as_written(token: Token, text: str) -> str:
    """Return a token's form as `text` has it, if they differ only by normalisation."""
    written = text[token.span.start : token.span.end] if token.span else token.form
    normal = normal_form(written)
    is_same = token.form == normal or token.form == _NEGATORS.get(normal.lower())
    return written if is_same else token.form


def groups(match: re.Match[str]) -> Iterator[tuple[int, int]]:
    """Yield the span of each of a match's groups that is not empty."""
    return (match.span(group) for group, part in enumerate(match.groups(), 1) if part)


def _is_initials(form: str, token: Token, before: Sequence[Token]) -> bool:
    """*Nt* negates only after a verb that takes it, and the *NT* of *this is NT* does not."""
    if form.lower() != "nt":
        return False
    if not before or not _NEGATABLE.fullmatch(before[-1].form):
        return True
    verb = before[-1]
    stands_apart = token.span and verb.span and verb.span.end < token.span.start
    return bool(stands_apart) and form.isupper() and not verb.form.isupper()


def _split_compounds(text: str, cuts: set[int]) -> dict[int, str]:
    """Map each offset in a hyphenated word that the cuts split to that word, in lower case."""
    compounds: dict[int, str] = {}
    for match in _COMPOUND.finditer(text):
        is_split = not cuts.isdisjoint(range(match.start() + 1, match.end()))
        if is_split and cuts.issuperset(match.span()):
            compounds.update(dict.fromkeys(range(*match.span()), match[0].lower()))
    return compounds


def _keep_whole(cuts: set[int], spans: Iterable[tuple[int, int]]) -> None:
    """Change `cuts` so that each span is cut at its ends, and nowhere inside."""
    for start, end in spans:
        cuts.difference_update(range(start + 1, end))
        cuts.update((start, end))


@lru_cache(maxsize=1 << 15)
def _lengths(chunk: str) -> tuple[int, ...]:
    """Return the lengths of the tokens and the space that a chunk is made of. Some may be 0."""
    lengths = _spacy_lengths(chunk)
    if not _CONTRACTION.search(chunk):
        return lengths
    cuts = set(accumulate(lengths, initial=0))
    _keep_whole(cuts, chain.from_iterable(map(groups, _CONTRACTION.finditer(chunk))))
    return tuple(end - start for start, end in pairwise(sorted(cuts)))


def _spacy_lengths(chunk: str) -> tuple[int, ...]:
    """Return the lengths as spaCy has them, without calling it for a plain word."""
    if plain := _PLAIN.fullmatch(chunk):
        marked, word, mark, space = plain.groups()
        exceptions = _exceptions()
        if marked not in exceptions and word not in exceptions:
            return len(word), len(mark), len(space)
    word = chunk.rstrip()
    return (*map(len, _split(word)), len(chunk) - len(word))


def tag(tokens: Sequence[Token], pipeline: str | None) -> tuple[Token, ...]:
    """Fill in the tokens' missing lemmas and, given the name of a spaCy pipeline, other tags too.

    With no pipeline, tokens that have parts of speech come back as they are: a corpus that tags its
    tokens is taken at its word where it gives no lemma.

    Raises:
        AmtoolError: The pipeline is not installed.
    """
    if pipeline is None and any(token.pos for token in tokens):
        return tuple(tokens)
    if pipeline is not None:
        tokens = list(_tag_with(_load(pipeline), tokens))
    lemma_of, tagged = lemma_table().get, []
    for form, span, lemma, pos, entity, replacement in tokens:
        if lemma is None:
            lower = form.lower()
            lemma = lemma_of(lower, lower)
        tagged.append(make(Token, (form, span, lemma, pos, entity, replacement)))
    return tuple(tagged)


def sentence_spans(text: str) -> list[Span]:
    """Find the sentences of a paragraph, by its punctuation. Its spacing makes no difference."""
    chunks = list(re.finditer(r"\S+", text))
    spaced = " ".join(chunk[0] for chunk in chunks)
    starts = list(accumulate((len(chunk[0]) + 1 for chunk in chunks), initial=0))

    def original(offset: int) -> int:
        at = bisect_right(starts, offset) - 1
        return chunks[at].start() + offset - starts[at]

    # Short words of the same total length keep spaCy fast, and the offsets right.
    masked = _TOO_LONG.sub(
        lambda chunk: ("word " * len(chunk[0]))[: len(chunk[0]) - 1] + "s", spaced
    )
    found = with_sentences(_split(masked)).sents
    return [Span(original(each.start_char), original(each.end_char)) for each in found]


def with_sentences(document: "Doc") -> "Doc":
    """Set a document's sentence boundaries by its punctuation.

    spaCy leaves all marks after a full stop behind, even a quote that opens the next sentence.
    """
    from spacy.pipeline import Sentencizer

    sentencizer = Sentencizer()
    [starts] = sentencizer.predict([document])
    for previous, word in pairwise([at for at, is_start in enumerate(starts) if is_start]):
        if _continues(document[previous:word], document[word]):
            starts[word] = False
            continue
        first = word
        while first and document[first - 1].is_left_punct and not document[first - 1].whitespace_:
            first -= 1
        if first and document[first - 1].whitespace_ and not document[word].is_space:
            starts[word] = False
            starts[first] = True
    sentencizer.set_annotations([document], [starts])
    return document


def _continues(before: "SpacySpan", word: "SpacyToken") -> bool:
    """Whether a sentence goes on after a mark: *"Why?" she asked*, or *see fig. 3*."""
    if word.is_lower:
        return bool(_QUESTION_OR_EXCLAMATION.fullmatch(before.text))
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
def _load(name: str) -> "Language":
    import spacy

    try:
        return spacy.load(name, exclude=["parser", "senter"])
    except OSError:
        raise missing_pipeline(name) from None
