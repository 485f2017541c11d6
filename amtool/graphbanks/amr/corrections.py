"""Correct a predicted tree where the words leave no doubt.

A model that has seen few dates takes *June* for a name, and one that has seen many proteins takes
any unknown word for one. A correction keeps each token's type and head, so the tree stays
well-typed.
"""

from collections.abc import Sequence

from amtool.algebra import MOD, Constant, Entry, split_label
from amtool.decomposition.trees import assemble
from amtool.graph import Token
from amtool.graphbanks.amr.concepts import is_english
from amtool.graphbanks.amr.draft import DATE, constant
from amtool.graphbanks.amr.memory import Memory
from amtool.graphbanks.amr.mentions import pointer
from amtool.graphbanks.amr.restoration import name_tokens, restore
from amtool.graphbanks.amr.values import date_parts, written_dates

DATE_ENTITY = "date-entity"


def correct_names(tree: list[Entry], tokens: Sequence[Token], memory: Memory) -> None:
    """A number or an ordinary word in lower case is no name, unless training says so."""
    graph = assemble(tuple(tree), tokens)
    for at, *others in name_tokens(graph).values() if graph else ():
        token = tokens[at]
        is_number = bool(token.replacement) and token.form[0].isdigit()
        is_word = token.form.islower() and is_english(token.lemma or token.form)
        supertag = tree[at].supertag
        if supertag and not others and token.form not in memory.names and (is_number or is_word):
            role = None if supertag.lexical is not None else "quant" if is_number else "mod"
            tree[at] = _rebuilt(tree[at], role=role)._replace(lexical_label="$LEMMA$")


def correct_dates(tree: list[Entry], tokens: list[Token]) -> None:
    """If the graph lacks a part of a date, one of its tokens gets it all and the rest repeat it."""
    for run, date in written_dates([token.form for token in tokens]):
        members = [at for at in run if tree[at].supertag]
        if members and (graph := assemble(tuple(tree), tokens)):
            parts = set(date_parts(date))
            if not any(parts <= set(node.properties) for node in restore(graph, tokens).nodes):
                first, *others = members
                whole = _rebuilt(tree[first], role="time", is_date=True)
                tree[first] = whole._replace(lexical_label=constant(date))
                for at in others:
                    tree[at] = _rebuilt(tree[at], role="time")._replace(lexical_label=DATE_ENTITY)
                    tokens[at] = tokens[at]._replace(replacement=pointer(first, DATE_ENTITY))


def _rebuilt(entry: Entry, *, role: str | None, is_date: bool = False) -> Entry:
    """An entry with one node in place of its own, or a date. A modifier gets `role`, if given."""
    old = entry.supertag
    assert old is not None
    operation, modified = split_label(entry.label)
    labels: list[str | None] = [DATE_ENTITY, None] if is_date else [None]
    edges, slots = [(0, 1, DATE)] * is_date, {}
    for source, slot in old.slots:
        slots[source] = new = len(labels)
        labels.append(None)
        origin, _, label = next(edge for edge in old.edges if slot in edge[:2])
        if role and (operation, modified) == (MOD, source):
            edges.append((new, 0, role))
        else:
            edges.append((new, 0, label) if origin == slot else (0, new, label))
    supertag, _ = Constant.of(labels, edges, slots, root=0, lexical=int(is_date), type=old.type)
    return entry._replace(supertag=supertag)
