"""Make the labels of a hyphenated word spell each of its parts once.

The grammar has one node for *self-esteem* and two for *long-term*, so a parser may take either way
for a word that is new to it, or half of each. It would then lose the *self* of *self-restraint*, or
have *single* both on its own and in `_single-platform_n_1`.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from amtool.algebra import IGNORE, Entry
from amtool.algebra.editing import EntryEditor
from amtool.decomposition.templates import expand, template_for
from amtool.graphbanks.eds.labelling import NEGATION
from amtool.graphbanks.negators import labels_of
from amtool.graphs.graph import Token


def mend_hyphenated(entries: list[Entry], tokens: Sequence[Token]) -> None:
    """Repair the lexical labels and spans of a sentence's hyphenated words, changing `entries`."""
    for whole, parts in _hyphenated(tokens):
        labelled = [at for at in parts if entries[at].label != IGNORE]
        for at in labelled:
            entry, token = entries[at], tokens[at]
            label = entry.lexical_label and expand(entry.lexical_label, token)
            if not label:
                continue
            if whole in label.lower() and len(labelled) > 1:
                own = token.form.lower() if label.startswith("_") else token.form
                label = re.sub(re.escape(whole), own, label, count=1, flags=re.IGNORECASE)
                entries[at] = entry._replace(lexical_label=template_for(label, token))
            elif whole in label.lower():
                entries[at] = widened(entry, at, parts[0], parts[-1] + 1)
            elif parts == [at - 2, at] and labelled == [at]:
                entries[at] = _with_first_part(entry, label, tokens, at)


def widened(entry: Entry, token: int, start: int, end: int) -> Entry:
    """Extend the spans of an entry's nodes to take in the tokens from `start` up to `end`.

    `token` is the entry's own position. A node whose span does not cover it is left alone.
    """
    assert entry.supertag is not None
    editor = EntryEditor(entry)
    for node in entry.supertag.own_nodes:
        first, last = editor.spans.get(node, (token, token + 1))
        if first <= token < last:
            editor.spans[node] = (min(first, start), max(last, end))
    return editor.entry()


def _hyphenated(tokens: Sequence[Token]) -> Iterator[tuple[str, list[int]]]:
    """Each hyphenated word in lower case, which its tokens' replacements hold, and its parts."""
    for whole, run in groupby(range(len(tokens)), lambda at: tokens[at].replacement):
        if whole:
            places = list(run)
            if "".join(tokens[at].form for at in places).lower() == whole:
                yield whole, [at for at in places if tokens[at].form != "-"]


def _with_first_part(entry: Entry, label: str, tokens: Sequence[Token], at: int) -> Entry:
    """The entry of the second of two parts, with the first in its label if no label has that."""
    assert entry.supertag is not None
    first, labels = tokens[at - 2].form, labels_of(entry, tokens[at])
    is_predicate = label.startswith("_")
    if not (first.isalpha() and (is_predicate or "named" in labels)):
        return entry
    start = re.compile(rf"(?:^|[_+ ]){first[:3]}", re.IGNORECASE)
    if any(map(start.search, labels)) or (first.lower() == "non" and NEGATION in labels):
        return entry
    whole = f"_{first.lower()}-{label[1:]}" if is_predicate else f"{first}-{label}"
    entry = entry._replace(lexical_label=template_for(whole, tokens[at]))
    return widened(entry, at, at - 2, at + 1)
