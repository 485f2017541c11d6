"""Make the labels of a hyphenated word spell each of its parts once.

The grammar has one node for *self-esteem* and two for *long-term*, so a parser may take either way
for a word that is new to it, or half of each. It would then lose the *self* of *self-restraint*, or
have *single* both on its own and in `_single-platform_n_1`.
"""

import re
from collections.abc import Sequence

from amtool.algebra import IGNORE, Entry
from amtool.algebra.editing import EntryEditor
from amtool.decomposition.templates import expand, templates_for
from amtool.graph import Token
from amtool.graphbanks.eds.labelling import NEGATION
from amtool.graphbanks.negators import labels_of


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
    if is_copy and not _spells(labels_of(entry, second), first.form.lower()):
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
