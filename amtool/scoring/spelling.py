"""Whether two texts are one sentence, which a parser may have tokenised, escaped or respelled."""

import html
import re
from collections import Counter
from difflib import SequenceMatcher
from unicodedata import combining, normalize

from amtool.scoring.offsets import letters

# The Penn Treebank's names for brackets, and the tags of a corpus with markup.
_NOT_WORDS = re.compile(r"-[lr][rsc]b-|</?[a-z]+/?>")
_UNKNOWN = re.compile("<unk>", re.IGNORECASE)
_NEGATION = re.compile(r"\b([a-z]+?) ?n['’]t\b")
_STEMS = {"wo": "will", "ca": "can", "sha": "shall"}
# How alike the spellings of one sentence are at least, as `difflib` measures it.
_ALIKE = 0.9
_LONGEST_COMPARED = 2000  # letters, since `difflib` is quadratic


def spelling(text: str) -> str:
    """Reduce a text to its letters and digits, with no case, accents, escapes or markup.

    >>> spelling("Café (open)") == spelling("cafe -LRB- open -RRB-")
    True
    """
    return letters(_plain(text))


def is_respelling(gold: str, system: str) -> bool:
    """Tell whether two texts are all but the same. The system's `<unk>` stands for a word.

    >>> is_respelling("Tom and Ada sing", "Tom and <unk> sing")
    True
    >>> is_respelling("The cat sleeps", "The dog sleeps")
    False
    """
    expected, found = spelling(gold), spelling(system)
    if expected == found or spelling(_expanded(gold)) == spelling(_expanded(system)):
        return True
    unknown = len(_UNKNOWN.findall(system))
    if unknown:
        ours, theirs = _words(gold), _words(system)
        if theirs <= ours and (ours - theirs).total() <= unknown:
            return True
    if max(len(expected), len(found)) > _LONGEST_COMPARED:
        return False
    return SequenceMatcher(None, expected, found, autojunk=False).ratio() >= _ALIKE


def share_words(one: str, other: str) -> bool:
    """Tell whether one text has most words of the other. One with no words fits any."""
    few, many = sorted(map(_words, (one, other)), key=Counter.total)
    return not few or 2 * (few & many).total() > few.total()


def _expanded(text: str) -> str:
    """Spell out each *n't*, as some tokenisers do."""
    return _NEGATION.sub(lambda found: _STEMS.get(found[1], found[1]) + " not", text.lower())


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", _plain(text)))


def _plain(text: str) -> str:
    decomposed = normalize("NFKD", html.unescape(text).casefold())
    return _NOT_WORDS.sub(" ", "".join(char for char in decomposed if not combining(char)))
