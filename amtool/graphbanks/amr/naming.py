"""Correct the names in a parsed graph, so that each is there with all its words.

A name that the parser dropped gets a node, a first name joins the surname after it, and a word that
was parsed as a part of a name but hangs from none becomes a name or a concept.
"""

from collections.abc import Container, Mapping, Sequence

from amtool.graphbanks.amr.draft import EMPTY
from amtool.graphbanks.amr.editing import Editor
from amtool.graphbanks.amr.english import BEFORE_NAMES, GRAMMAR_WORDS, MIN_STEM
from amtool.graphbanks.amr.memory import Memory
from amtool.graphbanks.amr.names import NAME, PART, PART_ROLE
from amtool.graphbanks.amr.restoration import name_tokens
from amtool.graphbanks.amr.spelling import bases, triggered
from amtool.graphbanks.amr.values import CONTINUED
from amtool.text.inflection import is_english, lemmas, wordnet
from amtool.text.words import Word


def correct_names(editor: Editor, words: Sequence[Word], memory: Memory) -> None:
    """Edit the graph of these words where one should be in a name and is not.

    The last word goes first, since a name's other words hang from it.
    """
    named = {at: found for found in name_tokens(editor.graph()).values() for at in found}
    parts = editor.tokens_with(PART)
    doubtful = [at for at, word in enumerate(words) if word.kind != "common" or at in parts]
    for at in reversed(doubtful):
        word = words[at]
        if word.lower in GRAMMAR_WORDS or word.token.replacement == CONTINUED:
            continue
        is_detached = at in parts and at not in named
        is_dropped = word.kind in ("name", "state") and editor.labels(at) in ([], [EMPTY])
        if (
            (is_detached and word.lower[0].isalnum())
            or is_dropped
            or (at == 0 and 1 in named and _opens_name(word, memory))
            or _is_uncased_name(editor, words, at, named, memory)
        ):
            following = named.get(at + 1) if word.kind != "state" else None
            _make_name(editor, word, at, following[0] if following else None)
            named[at] = following or [at]
        elif _is_first_name(words, at, named, memory.names):
            _make_name(editor, word, at, named[at + 1][0])
            named[at] = named[at + 1]


def _opens_name(first: Word, memory: Memory) -> bool:
    """Tell whether a sentence's first word starts the name after it: *Maria*, but not *Ask*."""
    if first.lower in memory.labels or triggered(first):
        return False
    is_plain = first.kind == "other" and first.lower.isalpha() and first.token.form.istitle()
    is_noun = bases(first.lower) == (first.lower,) and first.lower not in wordnet("adj", "adv")
    return is_plain and is_noun and first.lower not in wordnet("verb")


def _is_uncased_name(
    editor: Editor, words: Sequence[Word], at: int, named: Container[int], memory: Memory
) -> bool:
    """Where capitals tell nothing, an unknown word is a name beside another, or with no article."""
    if at in named or not _is_unknown_word(words[at], memory):
        return False
    if at + 1 in named or (at > 0 and _is_unknown_word(words[at - 1], memory)):
        return True
    has_no_article = at == 0 or words[at - 1].lower in BEFORE_NAMES
    if not has_no_article:
        return False
    return not any(parent.role == "mod" for parent in editor.parents(editor.top(at)))


def _is_unknown_word(word: Word, memory: Memory) -> bool:
    """Tell whether training and WordNet lack a word, and no ending relates it to another."""
    if (
        word.kind not in ("other", "first")
        or not word.lower.isalpha()
        or len(word.lower) < MIN_STEM
    ):
        return False
    is_known = word.lower in memory.labels or word.lower in GRAMMAR_WORDS or triggered(word)
    return not is_known and not is_english(word.lower) and bases(word.lower) == (word.lower,)


def _is_first_name(
    words: Sequence[Word], at: int, named: Mapping[int, Sequence[int]], known: Container[str]
) -> bool:
    """Whether a word and the next are two names of a word each, neither of which training had."""
    return at + 1 in named and all(
        named.get(place) == [place]
        and words[place].kind != "common"
        and words[place].lower.isalpha()
        and words[place].token.form not in known
        for place in (at, at + 1)
    )


def _make_name(editor: Editor, word: Word, at: int, last: int | None) -> None:
    """Make a word a part of the name that ends at `last`, or else a name or a concept."""
    head = None if last is None else editor.top(last)
    if head is not None:
        editor.absorb(head, at)
        editor.add(head, PART_ROLE, PART, at, lexical=False)
        return
    noun = lemmas(word.lower, "noun")[0]
    is_name = word.kind in ("name", "state") or not is_english(noun)
    kind = "state" if word.kind == "state" else "thing"
    node = editor.replace(at, kind if is_name else noun, "mod")
    editor.rename_role(node, frozenset({PART_ROLE}), "mod")
    if is_name:
        editor.add(node, "name", NAME, at, lexical=False)
