"""Which tokens spell a label, in any language.

A label is read as its *stems*, the runs of letters and digits. A token spells it if it is a stem,
shares most of its beginning with one, or holds one: *Hunde* and *gespielt* spell `hund.n.01` and
`spiel-01`. An ending in hiragana makes no difference, so 読 spells 読む. Several tokens in a row
may spell one label together, as *New York* or 喜 and 欢 do.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from amtool.graphbanks.graphs.tokens import classes_of, is_word
from amtool.graphs.graph import Token

MIN_STEM = 3  # letters that a token must share with a stem, unless it is that stem
LATER_STEM = 0.6  # scales the score of any stem but the first
CONTAINED = 0.45  # the score of a stem that lies inside a token
_HIRAGANA = "".join(map(chr, range(0x3041, 0x3097)))


class Spelling(NamedTuple):
    """One way in which a sentence spells a label.

    Attributes:
        score: From 0 to 1, which is for a token that is the label or its first stem.
        parts: If several tokens spell it: each of them, with its piece of the label.
    """

    token: int
    score: float
    parts: tuple[tuple[int, str], ...] = ()


class Speller:
    """Finds labels among the tokens of one sentence."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.spellings = [_spellings(t.form, t.lemma, t.replacement) for t in tokens]
        self.text = " ".join(own[0] for own in self.spellings if own)
        self.starting: dict[str, list[int]] = defaultdict(list)
        for at, own in enumerate(self.spellings):
            for initial in dict.fromkeys(spelling[0] for spelling in own):
                self.starting[initial].append(at)

    def find(self, label: str, covered: Sequence[int] = ()) -> list[Spelling]:
        """List the tokens that spell a label, among those `covered` if any are."""
        whole, stems = _stems(label)
        scores: dict[int, float] = {}
        for number, stem in enumerate(stems):
            weight = LATER_STEM if number else 1.0
            near: Sequence[int] = self.starting.get(stem[0], ())
            if covered or (len(stem) > MIN_STEM and stem in self.text):
                near = covered or range(len(self.spellings))
            for at in near:
                own = self.spellings[at]
                score = 1.0 if whole in own else weight * _similarity(stem, own)
                if score > scores.get(at, 0):
                    scores[at] = score
        found = {at: Spelling(at, score) for at, score in scores.items()}
        if stems and _may_be_a_phrase(label):
            for at in covered or self.starting.get(stems[0][0], ()):
                parts = tuple(self._parts(label, at))
                if len(parts) > 1 and (not covered or parts[-1][0] in covered):
                    found[at] = Spelling(at, 1.0, parts)
        return list(found.values())

    def _parts(self, label: str, first: int) -> Iterator[tuple[int, str]]:
        """Cut a label into the pieces that the words from `first` on spell in turn.

        The last piece takes the rest, such as a sense. A lone letter or a number may be a piece
        only if nothing is left, so that *famous a* does not spell `famous.a.01`.
        """
        classes, starts = classes_of(label), list[tuple[int, int]]()
        position = _next_stem(classes, 0)
        for at in range(first, len(self.spellings)):
            own = self.spellings[at]
            if not own and starts:  # punctuation, which the label may spell otherwise
                continue
            stem = _FIRST_STEM.match(classes, position)
            if not stem:
                break
            end = stem.end()
            if classes[position] in "uk":
                ends = (position + len(s) for s in own if _fold(label[position:]).startswith(s))
                end = min(next(ends, position), len(label))
            elif _similarity(_fold(label[position:end]), own) < LATER_STEM:
                break
            is_slight = re.fullmatch("a|0+", classes[position:end]) and end < len(label)
            if end == position or (starts and is_slight):
                break
            starts.append((at, position if starts else 0))
            position = _next_stem(classes, end)
        stops = iter([start for _, start in starts[1:]])
        return ((at, label[start : next(stops, len(label))]) for at, start in starts)


_FIRST_STEM = re.compile("[a0][a0m]*|[uk][ukm]*")


def _next_stem(classes: str, start: int) -> int:
    stem = _FIRST_STEM.search(classes, start)
    return stem.start() if stem else len(classes)


@lru_cache(maxsize=1 << 16)
def _fold(text: str) -> str:
    """Lower case, and no accents on Latin, Greek or Cyrillic letters: *Häuser* has *haus*.

    The dotless i counts as i, since *I* is the capital of both.
    """
    if text.isascii():
        return text.lower()
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
    return unicodedata.normalize("NFC", plain).replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")


@lru_cache(maxsize=1 << 16)
def _spellings(form: str, *others: str | None) -> tuple[str, ...]:
    """A token's form, lemma and replacement. Punctuation spells nothing."""
    folded = (_fold(each) for each in (form, *others) if each and is_word(form))
    return tuple(dict.fromkeys(filter(None, folded)))


@lru_cache(maxsize=1 << 16)
def _stems(label: str) -> tuple[str, tuple[str, ...]]:
    """The whole label and its stems. After the first, short ones and numbers are only tags."""
    stems = [_fold(label[slice(*run.span())]) for run in _FIRST_STEM.finditer(classes_of(label))]
    later = (stem for stem in stems[1:] if len(stem) >= MIN_STEM and not stem.isdigit())
    return _fold(label), (*stems[:1], *later)


@lru_cache(maxsize=1 << 16)
def _may_be_a_phrase(label: str) -> bool:
    return bool(re.search(r"[uk]m*[uk]|[a0ukm][^a0ukm]+(?:aa|[uk]|(?:a|0+)$)", classes_of(label)))


def _bare(word: str) -> str:
    return word.rstrip(_HIRAGANA) or word


@lru_cache(maxsize=1 << 17)
def _similarity(stem: str, spellings: tuple[str, ...]) -> float:
    best = 0.0
    for word in spellings:
        if word == stem:
            return 1.0
        if stem.isdigit():
            continue
        shorter, longer = sorted((len(word), len(stem)))
        shared = next((at for at in range(shorter) if word[at] != stem[at]), shorter)
        if shared >= max(MIN_STEM, shorter - 2, 0.5 * longer) or shared > MIN_STEM + 2:
            best = max(best, 0.9 * shared / longer, CONTAINED)
        elif (len(stem) > MIN_STEM and stem in word) or _bare(word) == _bare(stem):
            best = max(best, CONTAINED)
    return best
