"""Put back a word that a parser left to its neighbour's label, if that label does not spell it.

The grammar has one node for *self-esteem* or *no longer*, and two for *long-term* or *no better*. A
parser may go half of each way. It would then lose the *self* of *self-restraint* or a negation, or
have *single* both on its own and in `_single-platform_n_1`.
"""

import re
from collections.abc import Sequence

from amtool.algebra import IGNORE, MOD, Constant, Entry, Type, edge_label
from amtool.algebra.editing import EntryEditor
from amtool.decomposition.templates import expand, templates_for
from amtool.graph import Token
from amtool.graphbanks.eds.labelling import NEGATION

NEGATORS = frozenset({"not", "n't", "no", "never"})
PHRASE_REACH = 2  # tokens on either side of a negator, one of which may have its phrase's label
_NEGATING, _ = Constant.of(
    [NEGATION, None], [(0, 1, "ARG1")], {"s": 1}, root=0, lexical=None, type=Type.of(["s"])
)
_NEGATES_NOTHING = re.compile(r"^or not\b|\bnot (?:only|just|merely)$")
_SAYS_NO = re.compile(r"(?:^|[_+-])(?:not?|never|neg|non)(?![a-z])", re.IGNORECASE)


def mend_negator(entries: list[Entry], tokens: Sequence[Token], negator: int) -> None:
    """Make a negator with no node negate the next word, unless a label nearby spells it."""
    nearby = range(max(negator - PHRASE_REACH, 0), min(negator + PHRASE_REACH + 1, len(tokens)))
    if any(_SAYS_NO.search(label) for at in nearby for label in _labels(entries[at], tokens[at])):
        return
    around = " ".join(token.form.lower() for token in tokens[max(negator - 1, 0) : negator + 2])
    if _NEGATES_NOTHING.search(around):
        return
    others = [*range(negator + 1, len(tokens)), *reversed(range(negator))]
    head = next((at for at in others if entries[at].label != IGNORE), None)
    if head is not None:
        entries[negator] = Entry(_NEGATING, None, head, edge_label(MOD, "s"))


def mend_hyphenated(entries: list[Entry], tokens: Sequence[Token], hyphen: int) -> None:
    """Change the entry of the word after the token `hyphen`, if it joins a word of two parts."""
    if not 0 < hyphen < len(tokens) - 1 or not _is_pair(tokens, hyphen):
        return
    first, second, entry = tokens[hyphen - 1], tokens[hyphen + 1], entries[hyphen + 1]
    label = entry.lexical_label and expand(entry.lexical_label, second)
    if not label or entry.label == IGNORE or entry.supertag is None:
        return
    is_predicate = label.startswith("_")
    prefix = f"_{first.form.lower()}-" if is_predicate else f"{first.form}-"
    if entries[hyphen - 1].label != IGNORE:
        if label.startswith(prefix):
            label = label.replace(prefix, "_" if is_predicate else "", 1)
            entries[hyphen + 1] = entry._replace(lexical_label=templates_for(label, second)[0])
        return
    is_copy = is_predicate or "named" in entry.supertag.labels  # and no value
    if is_copy and not _spells(_labels(entry, second), first.form.lower()):
        template = templates_for(prefix + label.removeprefix("_"), second)[0]
        entries[hyphen + 1] = _widened(entry._replace(lexical_label=template), hyphen + 1)


def _is_pair(tokens: Sequence[Token], hyphen: int) -> bool:
    """Whether a hyphen has one word close on either side, and no further part beyond those."""
    before, joint, after = (token.span for token in tokens[hyphen - 1 : hyphen + 2])
    if not (before and joint and after) or (before.end, joint.end) != (joint.start, after.start):
        return False
    beyond = [*tokens[: hyphen - 1][-1:], *tokens[hyphen + 2 : hyphen + 3]]
    are_words = tokens[hyphen - 1].form.isalpha() and tokens[hyphen + 1].form.isalpha()
    return are_words and all(token.form != "-" for token in beyond)


def _labels(entry: Entry, token: Token) -> list[str]:
    if entry.supertag is None or entry.label == IGNORE:
        return []
    lexical = entry.lexical_label and expand(entry.lexical_label, token)
    return [label for label in (lexical, *entry.supertag.labels) if label]


def _spells(labels: Sequence[str], word: str) -> bool:
    start = re.compile(rf"(?:^|[_+ ]){word[:3]}", re.IGNORECASE)
    is_negated = word == "non" and NEGATION in labels
    return is_negated or any(start.search(label) for label in labels)


def _widened(entry: Entry, token: int) -> Entry:
    """The entry with each node that starts at its token anchored from the word's first part on."""
    assert entry.supertag is not None
    editor = EntryEditor(entry)
    for node in entry.supertag.own_nodes:
        start, end = editor.spans.get(node, (token, token + 1))
        if start == token:
            editor.spans[node] = (token - 2, end)
    return editor.entry()
