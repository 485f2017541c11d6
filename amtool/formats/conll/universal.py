"""What Universal Dependencies asks of a sentence that amtool has no annotation for.

Its validator needs a UPOS for each word, and the parser predicts none. So that column comes from
the word's Penn tag or else, in a parse, from its place in the tree.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from amtool.graphs.dependencies import Attachment, is_punctuation
from amtool.graphs.graph import Token

OTHER = "X"  # UD's tag for a word that has no other
ROOT = "root"
UNSPECIFIED = "dep"  # UD's relation for a dependent of no known kind


def _inverted(table: dict[str, str]) -> dict[str, str]:
    return {key: upos for upos, keys in table.items() for key in keys.split()}


_OF_PENN_TAG = _inverted(
    {
        "ADJ": "JJ JJR JJS AFX",
        "ADP": "IN RP",
        "ADV": "RB RBR RBS WRB",
        "AUX": "MD",
        "CCONJ": "CC",
        "DET": "DT PDT WDT",
        "INTJ": "UH",
        "NOUN": "NN NNS",
        "NUM": "CD",
        "PART": "POS TO",
        "PRON": "PRP PRP$ WP WP$ EX",
        "PROPN": "NNP NNPS",
        "PUNCT": ". , : ( ) `` '' -LRB- -RRB- HYPH NFP",
        "SYM": "SYM $ #",
        "VERB": "VB VBD VBG VBN VBP VBZ",
    }
)
# The relations that go with one class of words.
_OF_RELATION = _inverted(
    {
        "ADJ": "amod",
        "ADP": "case compound:prt",
        "ADV": "advmod",
        "AUX": "aux cop",
        "CCONJ": "cc",
        "DET": "det",
        "INTJ": "discourse",
        "NUM": "nummod",
        "PRON": "expl",
        "PUNCT": "punct",
        "SCONJ": "mark",
        OTHER: "goeswith",
    }
)
_CLAUSAL = {"root", "acl", "advcl", "ccomp", "csubj", "parataxis", "xcomp"}
_NOMINAL = {"appos", "compound", "flat", "iobj", "nmod", "nsubj", "obj", "obl", "vocative"}
_OTHER_RELATIONS = {"clf", "conj", "dep", "dislocated", "fixed", "list", "orphan", "reparandum"}
RELATIONS = _CLAUSAL | _NOMINAL | _OTHER_RELATIONS | _OF_RELATION.keys()
UPOS = frozenset({*_OF_PENN_TAG.values(), *_OF_RELATION.values()})
_PARTICLES = {"advmod": ("not", "n't", "n’t"), "mark": ("to",), "case": ("'s", "’s", "'", "’")}
_PRONOUN = re.compile(
    "i|me|my|your?|s?he|hi[ms]|her|its?|we|us|our|the[ym]|their|this|that|th[eo]se"
    "|whom?|whose|which|what"
)


def upos_of_tag(tag: str | None) -> str:
    """Translate a Penn tag. A universal one stays as it is, and any other gives X."""
    return tag if tag in UPOS else _OF_PENN_TAG.get(tag or "", OTHER)


def upos_of_parse(tokens: Sequence[Token], tree: Sequence[Attachment]) -> list[str]:
    """Choose a UPOS for each word of a parsed sentence, from its tag if any, and its relations."""
    below: dict[int, set[str]] = defaultdict(set)
    for head, label in tree:
        below[head].add(label.partition(":")[0])
    return [
        _upos(token, label, below[at], is_first=not at)
        for at, (token, (_, label)) in enumerate(zip(tokens, tree, strict=True))
    ]


def _upos(token: Token, label: str, below: set[str], *, is_first: bool) -> str:
    relation, word = label.partition(":")[0], token.form.lower()
    if token.pos in UPOS:
        return token.pos
    if word in _PARTICLES.get(relation, ()):
        return "PART"
    if upos := _OF_RELATION.get(label) or _OF_RELATION.get(relation):
        return upos
    if token.pos in _OF_PENN_TAG and _OF_PENN_TAG[token.pos] != "PUNCT":
        return _OF_PENN_TAG[token.pos]
    if is_punctuation(word):
        return "PUNCT" if relation == ROOT else "SYM"
    if _PRONOUN.fullmatch(word):
        return "PRON"
    if word.replace(",", "").replace(".", "").isdecimal():
        return "NUM"
    is_nominal = relation in _NOMINAL or bool(below & {"det", "case", "amod", "compound", "flat"})
    if not is_nominal:
        if "cop" in below:
            return "ADJ"
        if below & {"nsubj", "obj", "aux", "mark"} or relation in _CLAUSAL:
            return "VERB"
        if relation != "conj":
            return OTHER
    return "PROPN" if token.form[:1].isupper() and not is_first else "NOUN"
