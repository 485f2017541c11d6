"""Coreference: a node that the sentence mentions twice gets a node for each mention.

The algebra has no operation for *she lost her hat*, and would need a rare type to imitate one. So
*her* gets a node of its own, like any pronoun, and its replacement points at the first mention:
`= 1 she` is the node `she` of token 1. Restoring merges the two. *I*, *you* and *we* need no
pointer, since all their mentions are merged.
"""

import re
from collections.abc import Iterator, Sequence
from heapq import nsmallest

from amtool.decomposition.reachability import components
from amtool.graphbanks.amr.draft import Draft, is_constant
from amtool.graphbanks.amr.english import OBJECTS, POSSESSIVES, PRONOUNS, SPEAKERS, SUBJECTS
from amtool.graphbanks.amr.names import NAME
from amtool.graphs.graph import AlignedGraph, Edge, Token

_POINTER = re.compile(r"= ([0-9]{1,9}) (.+)")
NEAR = 5  # the most tokens between a further mention and the word that it depends on
WRONG_SIDE = 6  # what it adds to the distance if a pronoun's case puts it on the other side
MAX_CANDIDATES = 500  # each costs a pass over the graph, so only the nearest are tried


def pointer(token: int, label: str) -> str:
    return f"= {token + 1} {label}"


def split_mentions(draft: Draft, place: dict[int, int], tokens: Sequence[Token]) -> dict[int, int]:
    """Move re-entrant edges to further mentions. Give each new node the node that it repeats."""
    repeats: dict[int, int] = {}
    mention_at: dict[int, int] = {}
    used: set[int] = set()
    moved: set[int] = set()
    for _, index, token in nsmallest(MAX_CANDIDATES, _candidates(draft, place, tokens)):
        source, node, role = draft.edges[index]
        form = tokens[token].form.lower()
        if index in moved or (token in used and form not in SUBJECTS and form in PRONOUNS):
            continue
        if token == place[node]:
            used.add(token)
            moved.add(index)
            continue
        mention = mention_at.get(token, len(draft.labels))
        edges = [*draft.edges[:index], Edge(source, mention, role), *draft.edges[index + 1 :]]
        if (
            repeats.get(mention, node) != node
            or len(components((e[:2] for e in edges), [node])) > 1
        ):
            continue
        draft.edges = edges
        if token not in mention_at:
            mention_at[token] = draft.add(PRONOUNS.get(form, draft.labels[node]))
            place[mention], repeats[mention] = token, node
            if form not in PRONOUNS and any(place[n] == place[node] for n in draft.names):
                place[draft.add(NAME, mention, "name")] = token
        used.add(token)
        moved.add(index)
    return repeats


def _candidates(
    draft: Draft, place: dict[int, int], tokens: Sequence[Token]
) -> Iterator[tuple[int, int, int]]:
    """For each edge into a shared node: how far a mention is, the edge, and the mention's token."""
    forms = [token.form.lower() for token in tokens]
    free = sorted(set(range(len(tokens))) - set(place.values()))
    targets = [edge.target for edge in draft.edges]
    for index, (source, node, _) in enumerate(draft.edges):
        label, first = draft.labels[node], place[node]
        if targets.count(node) < 2 or place[source] == first or is_constant(label):
            continue
        yield _distance(forms[first], first, place[source]), index, first
        for token in free:
            distance = _distance(forms[token], token, place[source])
            pronoun = PRONOUNS.get(forms[token])
            if label in SUBJECTS:
                fits = pronoun == label
            elif pronoun:
                fits = pronoun not in SPEAKERS and distance <= NEAR
            else:
                fits = (
                    forms[token] == forms[first] and forms[token][0].isalnum() and distance <= NEAR
                )
            if fits:
                yield distance, index, token


def _distance(form: str, mention: int, head: int) -> int:
    may_precede = form not in OBJECTS or form in SUBJECTS or form in POSSESSIVES
    may_follow = form in OBJECTS or (form not in SUBJECTS and form not in POSSESSIVES)
    return abs(head - mention) + WRONG_SIDE * (not (may_precede if mention < head else may_follow))


def antecedents(graph: AlignedGraph, tokens: Sequence[Token]) -> dict[int, int]:
    """For each node that is a further mention, the node that it is to be merged into."""
    first: dict[tuple[int | None, str], int] = {}
    for node, (label, token, *_) in enumerate(graph.nodes):
        first.setdefault((token, label), node)
        first.setdefault((None, label), node)
    found: dict[int, int] = {}
    for node, (label, token, lexical, *_) in enumerate(graph.nodes):
        other = first[None, label] if label in SPEAKERS else node
        if lexical and (match := _POINTER.fullmatch(tokens[token].replacement or "")):
            other = first.get((int(match[1]) - 1, match[2]), node)
        while other in found:
            other = found[other]
        if other != node:
            found = {mention: other if old == node else old for mention, old in found.items()}
            found[node] = other
    return found
