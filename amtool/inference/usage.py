"""How the training corpus used each word: the labels that it had, and where it had none.

This is the learned half of what a word licenses. `graphbanks.labelling` has the rules.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from amtool.algebra import IGNORE, Tree
from amtool.decomposition.templates import expand
from amtool.graphbanks.labelling import NO_NODE, Labelling
from amtool.graphs.graph import Token
from amtool.text.inflection import is_english
from amtool.text.words import ESSENTIAL, Word, words_of

# A label that a word had just once is taken for a slip of the corpus if the word is this frequent,
MANY_USES = 100
# or if it spells another word that is this much like it, as "prince" is like "prices".
LIKENESS = 0.75

Labels = Mapping[str, Sequence[str]]  # by slot; one with no lexical node has none
_Use = tuple[str, str | None]  # a slot and a label


@dataclass(frozen=True)
class Usage:
    """`labels` is keyed by a word's spellings, as its bank's `Labelling.keys` gives them.

    `idioms` are the pairs, such as "[great] britain", in which a negator, a number or a name mostly
    had no node.
    `unrecorded` are the slots whose words are not known, so that any of `unrecorded_words` may have
    had them, or any word at all if that is empty.
    """

    labels: Mapping[str, Labels] = field(default_factory=dict)
    idioms: Sequence[str] = field(default_factory=list)
    unrecorded: Sequence[str] = field(default_factory=list)
    unrecorded_words: Sequence[str] = field(default_factory=list)

    @staticmethod
    def of(sentences: Iterable[tuple[Sequence[Token], Tree]], labelling: Labelling) -> "Usage":
        """Learn from gold trees."""
        uses: dict[Word, Counter[_Use]] = defaultdict(Counter)
        silences = Counter[str]()  # for each pair, its times with no node less those with one
        slot_of = cache(labelling.slot)
        for tokens, tree in sentences:
            words = words_of(tokens)
            for at, (word, entry) in enumerate(zip(words, tree, strict=False)):
                supertag = None if entry.label == IGNORE else entry.supertag
                label = entry.lexical_label and expand(entry.lexical_label, word.token)
                uses[word][(slot_of(supertag), label) if supertag else (NO_NODE, None)] += 1
                if word.kind in ESSENTIAL and not word.lower[0].isdigit():
                    for pair in pairs_around(words, at):
                        silences[pair] += -1 if supertag else 1
        idioms = sorted(pair for pair, count in silences.items() if count > 0)
        return Usage(_labels(uses, labelling), idioms)

    def extended(self, other: "Usage") -> "Usage":
        """What either has seen."""
        labels = dict(self.labels)
        for word, theirs in other.labels.items():
            ours = labels.get(word, {})
            labels[word] = {
                slot: sorted({*ours.get(slot, ()), *theirs.get(slot, ())})
                for slot in sorted({*ours, *theirs})
            }
        idioms = sorted({*self.idioms, *other.idioms})
        unrecorded = sorted({*self.unrecorded, *other.unrecorded})
        return Usage(labels, idioms, unrecorded, [*self.unrecorded_words, *other.unrecorded_words])

    def to_dict(self) -> dict[str, Any]:
        return {own.name: getattr(self, own.name) for own in fields(self)}


def pairs_around(words: Sequence[Word], at: int) -> Iterator[str]:
    """The word at a position, in brackets, with each neighbour that is no mark of punctuation.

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
        slots: dict[str, list[str]] = {}
        for (slot, label), count in counts.most_common():
            if count == 1 and _is_slip(label, slot, examples[spelling], counts.total(), labelling):
                continue
            slots.setdefault(slot, []).extend([label] if label else [])
        labels[spelling] = slots
    return labels


def _is_slip(label: str | None, slot: str, word: Word, uses: int, labelling: Labelling) -> bool:
    if label is None or labelling.licensed(label, word, slot, frozenset()) == label:
        return False
    if uses >= MANY_USES:
        return True
    stem, lemma = labelling.stem(label), (word.token.lemma or word.lower).lower()
    if stem in word.lower or lemma in stem or not (is_english(stem) and is_english(lemma)):
        return False
    return abs(len(stem) - len(lemma)) < 2 and SequenceMatcher(None, stem, lemma).ratio() > LIKENESS
