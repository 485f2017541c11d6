"""Labels that hold a word, such as `obl:in`, `conj:and` and `nmod:because_of`.

The parser learns them as *templates*, with a slot for the word. The slot is filled from the
dependent's *markers*: its `case`, `mark` or `cc` children, each with its `fixed` ones. So an unseen
preposition needs no learning, and a dependent with no marker gets no word.

    obl:*        obl:in         the last marker, as in *from under*
    obl:*first   obl:from       the first
    obl:*all     obl:from_under
    obl:*:acc    obl:in:acc     with the case that the word governs
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from unicodedata import category

from amtool.graphbanks.eud.marks import AS, MARKER, BasicTree, Word

LAST, FIRST, ALL = "*", "*first", "*all"
# The relations whose labels usually hold a word, and those of the markers, in order of preference.
_MARKERS = {
    "nmod": ("case", "mark"),
    "obl": ("case", "mark"),
    "acl": ("mark", "case"),
    "advcl": ("mark", "case"),
    "conj": ("cc",),
}
# Subtypes that are no words: morphological cases, and those that treebanks commonly add.
_CASES = """
    nom gen dat acc voc loc ins abl par ess tra ine ela ill ade all abe com abs erg ben cau ter
    add dis equ lat sbl sup tem
"""
_SUBTYPES = "agent arg cmp desc lmod npmod outer pass poss relcl tmod unmarked xsubj"
_GRAMMATICAL = frozenset(f"{_CASES} {_SUBTYPES}".split())


def usual_template(relation: str) -> str:
    """Return the template that a basic relation has unless it is marked otherwise.

    >>> [usual_template(relation) for relation in ("obl", "obl:agent", "obj")]
    ['obl:*', 'obl:agent', 'obj']
    """
    return f"{relation}:{LAST}" if relation in _MARKERS else relation


def template_of(word: Word) -> str:
    """Return the template of the edge from a word's basic head. It is empty if DEPS lacks that."""
    return word.marks.get(AS, usual_template(word.relation))


def filled(template: str, tree: BasicTree, at: int) -> str:
    """Make the label of an edge into the word `at`. A slot that nothing fills is left out."""
    if LAST not in template:
        return template
    universal, *subtypes = template.split(":")
    markers = _markers(tree, at, universal)
    words = (_spelled(tree, markers, s) if s in (LAST, FIRST, ALL) else s for s in subtypes)
    return ":".join(filter(None, [universal, *words]))


def delexicalised(label: str, tree: BasicTree, at: int, basic: str | None) -> str:
    """Find the template of an edge into the word `at`.

    A word of the label that no marker spells is left out, so that no parse can name it.

    Args:
        basic: The word's basic relation, whose subtypes are no words. None if it is not known.
    """
    universal, *subtypes = label.split(":")
    if filled(usual := usual_template(universal), tree, at) == label:
        return usual
    markers = _markers(tree, at, universal)
    slots = {_spelled(tree, markers, slot): slot for slot in (ALL, FIRST, LAST)}
    stays = {s for s in subtypes if universal not in _MARKERS or _is_grammatical(s, basic)}
    kept = (slots.get(s) or (s if s in stays else "") for s in subtypes)
    return ":".join(filter(None, [universal, *kept]))


def respelled(
    label: str, tree: BasicTree, at: int, basic: str | None
) -> Iterator[tuple[int, Word]]:
    """Yield the words that must change for the markers of the word `at` to spell its label.

    A label may have a marker's lemma, as in `conj:and` for *&* and `nmod:de` for *d'*. With no
    marker, it may have an adverb, as in `advcl:when`.
    """
    universal, *subtypes = label.split(":")
    markers = _markers(tree, at, universal)
    spelled = {_spelled(tree, markers, slot) for slot in (ALL, FIRST, LAST)}
    words = [subtype for subtype in subtypes if not _is_grammatical(subtype, basic)]
    if universal not in _MARKERS or len(words) != 1 or words[0] in spelled:
        return
    adverbs = [a for a in tree.dependents(at, "advmod") if tree.words[a].name == words[0]]
    if adverbs:
        yield adverbs[0], tree.words[adverbs[0]].marked(MARKER)
    elif markers:
        phrase = _phrase(tree, markers[-1])
        parts = words[0].split("_") if phrase[1:] else words
        if len(phrase) == len(parts):
            for marker, part in zip(phrase, parts, strict=True):
                yield marker, replace(tree.words[marker], name=part)


def without_words(label: str) -> str:
    """Guess the basic relation of an enhanced label.

    >>> without_words("obl:in"), without_words("acl:relcl"), without_words("nsubj:pass")
    ('obl', 'acl:relcl', 'nsubj:pass')
    """
    universal, *subtypes = label.split(":")
    kept = (s for s in subtypes if universal not in _MARKERS or s in _GRAMMATICAL)
    return ":".join([universal, *kept])


def _is_grammatical(subtype: str, basic: str | None) -> bool:
    return subtype in _GRAMMATICAL or subtype in (basic or "").split(":")


def _markers(tree: BasicTree, at: int, universal: str) -> Sequence[int]:
    """A conjunct with no marker has the first one's preposition, or another one's conjunction."""
    word = tree.words[at]
    candidates = [at]
    if word.universal == "conj" and universal == "conj":
        others = tree.dependents(word.head, "conj")
        candidates += [c for c in others if c > at] + [c for c in reversed(others) if c < at]
    while universal != "conj" and tree.words[candidates[-1]].universal == "conj":
        candidates.append(tree.words[candidates[-1]].head)
    for candidate in candidates:
        for relation in _MARKERS.get(universal, ("case", "mark")):
            own = tree.dependents(candidate, relation)
            if found := [m for m in own if _is_marker(tree.words[m], m > candidate)]:
                return found
        if found := [c for c in tree.children[candidate] if MARKER in tree.words[c].marks]:
            return found
    return ()


def _is_marker(word: Word, follows: bool) -> bool:
    """Neither the *both* of a later *and* nor an English *'s* names a relation."""
    is_clitic = follows and word.name.startswith(("'", "’"))
    return word.relation != "cc:preconj" and not is_clitic


def _phrase(tree: BasicTree, marker: int) -> list[int]:
    return sorted([marker, *tree.dependents(marker, "fixed")])


def _spelled(tree: BasicTree, markers: Sequence[int], slot: str) -> str:
    """UD allows only letters in a label, so a marker such as *@* gives no word."""
    chosen = {LAST: markers[-1:], FIRST: markers[:1], ALL: markers}[slot]
    names = (tree.words[at].name for marker in chosen for at in _phrase(tree, marker))
    return "_".join(filter(None, map(_letters, names)))


def _letters(name: str) -> str:
    return "".join(c for c in name if c == "_" or category(c)[0] in "LM").strip("_")
