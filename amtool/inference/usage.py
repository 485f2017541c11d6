"""How the training corpus used each word: the labels that it had, and where it had none.

This is the learned half of what a word licenses. `graphbanks.labelling` has the rules.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import SequenceMatcher
from functools import cache, cached_property
from typing import Any

from amtool.algebra import IGNORE, Tree
from amtool.decomposition.templates import expand
from amtool.graphbanks.labelling import NO_NODE, Labelling
from amtool.graphs.graph import Token
from amtool.text.inflection import is_english
from amtool.text.words import REQUIRED_KINDS, Word, words_of

# A label that a word had just once is taken for an annotation error if the word is this frequent,
MANY_USES = 100
# or if it spells another word that is this much like it, as "prince" is like "prices".
MIN_SIMILARITY = 0.75

Labels = Mapping[
    str, Sequence[str]
]  # by category; a category with no lexical node has an empty list
_Use = tuple[str, str | None]  # a category and a label


@dataclass(frozen=True)
class Usage:
    """The lexical labels that training saw with each word.

    Attributes:
        labels: For each spelling that `Labelling.keys` gives, the word's labels by category. A word
            that was ever unaligned has the category NO_NODE.
        idioms: The pairs, such as "[great] britain", in which a word that normally needs a node,
            such as a negator or a name, was mostly unaligned.
        unrecorded: The categories for which a model has no record of the words that had them.
        unrecorded_words: The words that may have had those categories; if empty, any word.
    """

    labels: Mapping[str, Labels] = field(default_factory=dict)
    idioms: Sequence[str] = field(default_factory=list)
    unrecorded: Sequence[str] = field(default_factory=list)
    unrecorded_words: Sequence[str] = field(default_factory=list)

    @staticmethod
    def of(sentences: Iterable[tuple[Sequence[Token], Tree]], labelling: Labelling) -> "Usage":
        """Collect the labels and idioms of gold trees, less the likely annotation errors."""
        uses: dict[Word, Counter[_Use]] = defaultdict(Counter)
        unaligned = Counter[str]()  # for each pair, its times with no node less those with one
        category_of = cache(labelling.category)
        for tokens, tree in sentences:
            words = words_of(tokens)
            for at, (word, entry) in enumerate(zip(words, tree, strict=False)):
                supertag = None if entry.label == IGNORE else entry.supertag
                label = entry.lexical_label and expand(entry.lexical_label, word.token)
                use = (category_of(supertag), label) if supertag else (NO_NODE, None)
                uses[word][use] += 1
                if word.kind in REQUIRED_KINDS and not word.lower[0].isdigit():
                    for pair in pairs_around(words, at):
                        unaligned[pair] += -1 if supertag else 1
        idioms = sorted(pair for pair, count in unaligned.items() if count > 0)
        return Usage(_labels(uses, labelling), idioms)

    def may_have_had_unrecorded(self, word: Word) -> bool:
        """Tell whether training may have had a word in the `unrecorded` categories."""
        return not self._unrecorded_words or word.lower in self._unrecorded_words

    @cached_property
    def _unrecorded_words(self) -> frozenset[str]:
        return frozenset(self.unrecorded_words)

    def extended(self, other: "Usage") -> "Usage":
        """Return the union of both records."""
        labels = dict(self.labels)
        for word, theirs in other.labels.items():
            ours = labels.get(word, {})
            labels[word] = {
                category: sorted({*ours.get(category, ()), *theirs.get(category, ())})
                for category in sorted({*ours, *theirs})
            }
        idioms = sorted({*self.idioms, *other.idioms})
        unrecorded = sorted({*self.unrecorded, *other.unrecorded})
        return Usage(labels, idioms, unrecorded, [*self.unrecorded_words, *other.unrecorded_words])

    def to_dict(self) -> dict[str, Any]:
        """Return plain data for JSON, from which `Usage(**data)` restores the record."""
        return {own.name: getattr(self, own.name) for own in fields(self)}


def pairs_around(words: Sequence[Word], at: int) -> Iterator[str]:
    """Yield the word at a position, in brackets, with each neighbour that is not punctuation.

    A negator's phrase starts with it. It also comes alone, since a bank may never give it a node:
    PSD has none for *without*. *Not* has only the pairs that may be phrases, such as *but not*.
    """
    word = words[at]
    is_not = word.lower in ("not", "n't")
    if is_not and not word.in_phrase:
        return
    if word.kind == "negator" and not is_not:
        yield f"[{word.lower}]"
    elif at and words[at - 1].lower[:1].isalnum():
        yield f"{words[at - 1].lower} [{word.lower}]"
    if at + 1 < len(words) and words[at + 1].lower[:1].isalnum():
        yield f"[{word.lower}] {words[at + 1].lower}"


def _labels(uses: Mapping[Word, Counter[_Use]], labelling: Labelling) -> dict[str, Labels]:
    by_spelling: dict[str, Counter[_Use]] = defaultdict(Counter)
    examples: dict[str, Word] = {}
    for word, counts in uses.items():
        for spelling in dict.fromkeys(labelling.keys(word)):
            by_spelling[spelling].update(counts)
            examples[spelling] = word
    labels: dict[str, Labels] = {}
    for spelling, counts in by_spelling.items():
        categories: dict[str, list[str]] = {}
        for (category, label), count in counts.most_common():
            if count == 1 and _is_annotation_error(
                label, category, examples[spelling], counts.total(), labelling
            ):
                continue
            of_category = categories.setdefault(category, [])
            if label:
                of_category.append(label)
        labels[spelling] = categories
    return labels


def _is_annotation_error(
    label: str | None, category: str, word: Word, uses: int, labelling: Labelling
) -> bool:
    """Judge a label that a word had only once among its `uses`."""
    if label is None or labelling.licensed(label, word, category, frozenset()) == label:
        return False
    if uses >= MANY_USES:
        return True
    stem, lemma = labelling.stem(label), (word.token.lemma or word.lower).lower()
    if stem in word.lower or lemma in stem or not (is_english(stem) and is_english(lemma)):
        return False
    if abs(len(stem) - len(lemma)) >= 2:
        return False
    return SequenceMatcher(None, stem, lemma).ratio() > MIN_SIMILARITY
