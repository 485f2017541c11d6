"""A sentence's tokens, and their tags.

`splitting` cuts each chunk between two spaces, and a graphbank's own patterns overrule those cuts.
Lemmas come from a table. A trained spaCy pipeline adds parts of speech and entities, and only then
is spaCy imported. Whatever a corpus brings is kept.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING

from amtool.errors import missing_pipeline
from amtool.graphs.graph import Span, Token, make
from amtool.text.caching import SpellingCache
from amtool.text.inflection import lemma_table
from amtool.text.normalization import NEGATABLE, Normalized, normal_form, normalize
from amtool.text.splitting import MAX_CHUNK, split_chunk

if TYPE_CHECKING:
    from spacy.language import Language

Finder = Callable[[str], Iterable[tuple[int, int]]]  # finds (start, end) spans in a text
Part = tuple[str, int, int, str | None]  # a token's form, start, end and replacement

_COMPOUND = re.compile(r"\b\w+(?:-\w+)+")
_CHUNK_OR_SPACE = re.compile(rf"\S{{1,{MAX_CHUNK}}}\s?|\s+")
# Each group is a token. `splitting` lists contractions only in their usual capitals, and it takes
# "Wed" and "id" for two of them.
_CONTRACTION = re.compile(
    rf"""(?<![\w'])(?:
        ({NEGATABLE})(nt|'nt|n''t) | ([a-z]+)(n't) | (can)(not)
      | (i|you|we|they|he|she|it)('(?:m|re|ve|ll|d)) | (wed|id)
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_MAY_HOLD_A_CONTRACTION = re.compile(r"'|nt\b|not\b|wed\b|id\b")
_NEGATABLE = re.compile(NEGATABLE, re.IGNORECASE)
# Ways to type a negator, each of which is one token with the usual form.
_NEGATORS = {
    **dict.fromkeys(["n't", "nt", "'nt", "n''t", "n' t", "n 't"], "n't"),
    **dict.fromkeys(["w/o", "w/out"], "without"),
}
_SPLIT_NEGATOR = re.compile(rf"(?<![\w'/])(?:({NEGATABLE})(n' t|n 't)|(w/o(?:ut)?))(?![\w/])", re.I)
_MAY_HOLD_A_SPLIT_NEGATOR = re.compile("' [tT]| '[tT]|/[oO]")
_HYPHEN_OF_NO_ONE = re.compile(r"-(?<=\bno-)(?=one\b)", re.IGNORECASE)
_form_of = itemgetter(0)
_pos_of = itemgetter(3)


def tokenize(text: str, separate: re.Pattern[str], *finders: Finder) -> list[Token]:
    """Split a text by the rules of `splitting`, except at the spans that are to be one token each.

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
    parts = find_parts(with_no_one_apart(normalized.text), separate, finders)
    tokens = [
        make(Token, (form, make(Span, (start, end)), None, None, None, replacement))
        for form, start, end, replacement in parts
    ]
    return in_original(tokens, normalized)


def find_parts(text: str, separate: re.Pattern[str], finders: Sequence[Finder]) -> list[Part]:
    """Find the tokens of a text that is normalised already. The arguments are as for `tokenize`."""
    lengths = chain.from_iterable(map(_LENGTHS.__getitem__, _CHUNK_OR_SPACE.findall(text)))
    cuts = set(accumulate(lengths, initial=0))  # the offsets at which a token starts or ends
    _keep_whole(cuts, map(re.Match.span, separate.finditer(text)))
    for find in finders:
        _keep_whole(cuts, find(text))
    if may_hold_a_split_negator(text):
        _keep_whole(cuts, chain.from_iterable(map(groups, _SPLIT_NEGATOR.finditer(text))))
    compounds = _split_compounds(text, cuts) if "-" in text else {}
    return [
        (text[start:end], start, end, compounds.get(start))
        for start, end in pairwise(sorted(cuts))
        if not text[start:end].isspace()
    ]


def with_no_one_apart(text: str) -> str:
    """Put a space for the hyphen of *no-one*, which is no token."""
    return _HYPHEN_OF_NO_ONE.sub(" ", text) if "-" in text else text


def may_hold_a_split_negator(text: str) -> bool:
    """Tell quickly whether a text may hold one such as *don' t*, or *w/o*."""
    return ("'" in text or "/" in text) and bool(_MAY_HOLD_A_SPLIT_NEGATOR.search(text))


def is_contraction(word: str) -> bool:
    """Tell whether a word is one such as *CANT*, in any capitals."""
    return bool(_CONTRACTION.match(word))


def in_original(tokens: list[Token], normalized: Normalized) -> list[Token]:
    """Move the spans of tokens from a normalised text to the one that it was made from."""
    if normalized.origins is None:
        return tokens
    return [t._replace(span=normalized.original(*t.span)) for t in tokens if t.span]


def with_normal_forms(tokens: Sequence[Token]) -> list[Token]:
    """Normalise the forms of tokens, ours or a corpus's. *N'T* and the *nt* of *cant* are *n't*."""
    if all(map(_IS_NORMAL.__getitem__, map(_form_of, tokens))):
        return list(tokens)
    normal: list[Token] = []
    for token in tokens:
        form = normal_form(token.form)
        usual = _NEGATORS.get(form.lower())
        if usual and not _is_initials(form, token, normal):
            form = usual
        normal.append(token if form == token.form else token._replace(form=form))
    return normal


def _is_normal(form: str) -> bool:
    return form == normal_form(form) == _NEGATORS.get(form.lower(), form)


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


def _lengths(spaced: str) -> tuple[int, ...]:
    """Return the lengths of a chunk's tokens, and that of the space after it, which may be 0."""
    chunk = spaced.rstrip()
    lengths = (*map(len, split_chunk(chunk)), len(spaced) - len(chunk))
    if not _MAY_HOLD_A_CONTRACTION.search(chunk.lower()) or not _CONTRACTION.search(chunk):
        return lengths
    cuts = set(accumulate(lengths, initial=0))
    _keep_whole(cuts, chain.from_iterable(map(groups, _CONTRACTION.finditer(chunk))))
    return tuple(end - start for start, end in pairwise(sorted(cuts)))


def tag(tokens: Sequence[Token], pipeline: str | None) -> tuple[Token, ...]:
    """Fill in the tokens' missing lemmas and, given the name of a spaCy pipeline, other tags too.

    With no pipeline, tokens that have parts of speech come back as they are: a corpus that tags its
    tokens is taken at its word where it gives no lemma.

    Raises:
        AmtoolError: The pipeline is not installed.
    """
    if pipeline is None and any(map(_pos_of, tokens)):
        return tuple(tokens)
    if pipeline is not None:
        tokens = list(_tag_with(_load(pipeline), tokens))
    return tuple(
        [
            make(Token, (form, span, _LEMMAS[form] if own is None else own, pos, entity, value))
            for form, span, own, pos, entity, value in tokens
        ]
    )


def _lemma(form: str) -> str:
    lower = form.lower()
    return lemma_table().get(lower, lower)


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
def _load(name: str) -> "Language":
    import spacy

    try:
        return spacy.load(name, exclude=["parser", "senter"])
    except OSError:
        raise missing_pipeline(name) from None


_LENGTHS = SpellingCache(_lengths)
_IS_NORMAL = SpellingCache(_is_normal)
_LEMMAS = SpellingCache(_lemma)
