"""Correct the negations in a parsed graph, so that each negator negates one node, once.

A negator that the parser dropped negates the nearest concept after it, or else before it. That of
*can't* negates `possible-01`, and a word such as *nobody* is a concept of its own.
"""

from collections.abc import Sequence

from amtool.graphbanks.amr.draft import NEGATIVE, is_constant
from amtool.graphbanks.amr.editing import Editor
from amtool.graphbanks.amr.english import (
    NEGATED_VERBS,
    NEGATIVE_CONCEPTS,
    NOT_NEGATING,
    POSSESSIVES,
    SUBJECTS,
    is_frame,
)
from amtool.graphbanks.amr.labelling import modal_in
from amtool.text.words import Word


def correct_negations(editor: Editor, words: Sequence[Word]) -> None:
    """Edit the graph of these words where it lacks a negator's `:polarity -` or its concept."""
    for at, word in enumerate(words):
        if word.kind != "negator":
            continue
        if _negates(words, at):
            _correct_negation(editor, words, at)
        elif word.lower == "not" and at + 1 < len(words) and words[at + 1].lower == "only":
            parents = editor.parents(editor.find(at, NEGATIVE))
            if parents and parents[0].token not in (at, at + 1):
                editor.absorb(parents[0].node, at)


def _negates(words: Sequence[Word], at: int) -> bool:
    """The *no* of *No, thanks* is an answer, and *nor* after *neither* adds no negation."""
    before = [word.lower for word in words[:at]]
    lower, after = words[at].lower, words[at + 1].lower if at + 1 < len(words) else ""
    if f"{lower} {after}" in NOT_NEGATING or " ".join([*before[-1:], lower]) in NOT_NEGATING:
        return False
    if lower == "no":
        return after[:1].isalnum()
    return lower != "nor" or "neither" not in before


def _correct_negation(editor: Editor, words: Sequence[Word], at: int) -> None:
    """Give the negator at `at` its `:polarity -` or its concept, unless the graph has that."""
    word, labels = words[at].lower, editor.labels(at)
    parents = editor.parents(editor.find(at, NEGATIVE))
    negated = [
        parent.node
        for parent in parents
        if parent.role == "polarity" and not is_constant(parent.label)
    ]
    following = editor.top(at + 1)
    modal_before = None  # that of "ca", if this word is its "n't"
    if word in ("not", "n't") and at > 0:
        modal_before = NEGATED_VERBS.get(words[at - 1].lower)
    if following is not None and editor.nodes[following].label.startswith(f"{word}-"):
        editor.absorb(following, at)  # "longer" has `no-longer`, which says it all
    elif modal := modal_in(words[at]):
        if editor.find(at, modal) not in negated:
            editor.add(_modal(editor, at, modal), "polarity", NEGATIVE, at, lexical=False)
    elif modal_before:
        target = editor.find(at - 1, modal_before)
        if target not in negated:
            _negate(editor, at, _modal(editor, at - 1, modal_before) if target is None else target)
    elif _has_concept(word, labels) or any(_may_negate(editor, words, at, n) for n in negated):
        return
    elif word in NEGATIVE_CONCEPTS:
        editor.replace(at, word, "mod")
    elif word == "nor" and labels:
        editor.add(editor.replace(at, "or", "mod"), "polarity", NEGATIVE, at, lexical=False)
    else:
        target = _scope(editor, words, at)
        if editor.nodes[target].token == at:  # there is nothing to negate
            editor.replace(at, "not" if word == "n't" else word, "mod")
        else:
            _negate(editor, at, target)


def _may_negate(editor: Editor, words: Sequence[Word], at: int, node: int) -> bool:
    """Whether a negator can be the one that negates a node.

    *She left without her keys* does not deny that she left. And a node has `:polarity -` just once,
    so of two negators the farther one needs another.
    """
    if words[at].lower == "without" and editor.nodes[node].token < at:
        return editor.nodes[editor.nearest(at)].token < at
    head = editor.nodes[node].token
    negators = [token for negated, token in _negations(editor) if negated == node]
    return at == min(negators, key=lambda token: abs(token - head))


def _negations(editor: Editor) -> list[tuple[int, int]]:
    """List each negated node, with the token that negates it."""
    ends = ((edge.source, editor.nodes[edge.target]) for edge in editor.edges)
    return [(source, target.token) for source, target in ends if target.label == NEGATIVE]


def _has_concept(word: str, labels: Sequence[str]) -> bool:
    """Whether a negator has a concept that negates: `nobody`, or `no-longer`."""
    is_phrase = any(label.startswith(f"{word}-") for label in labels)
    return is_phrase or (word in NEGATIVE_CONCEPTS and word in labels)


def _scope(editor: Editor, words: Sequence[Word], at: int) -> int:
    """Find the node that a negator most likely negates. In *don't you see*, it is not *you*."""
    is_question = (
        at + 1 < len(words) and words[at + 1].lower in SUBJECTS and words[at].lower == "n't"
    )
    is_possessive = at + 1 < len(words) and words[at + 1].lower in POSSESSIVES
    skips_pronoun = (is_question or is_possessive) and editor.is_concept(at + 2)
    taken = {node for node, token in _negations(editor) if token != at}
    return editor.nearest(at + 1 if skips_pronoun else at, besides=taken)


def _negate(editor: Editor, at: int, target: int) -> None:
    editor.absorb(target, at)
    editor.add(target, "polarity", NEGATIVE, at)


def _modal(editor: Editor, at: int, modal: str) -> int:
    """Give a token the modal that it lacks, with the next frame as its argument if it has none."""
    frames = [node.token for node in editor.nodes.values() if is_frame(node.label)]
    verb = editor.top(min((token for token in frames if token > at), default=-1))
    if verb is None or editor.is_concept(at):
        return editor.replace(at, modal, "mod")
    editor.absorb(verb, at)
    return editor.add_above(verb, "ARG1", modal, at)
