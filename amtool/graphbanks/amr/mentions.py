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
    """Return the replacement that points at the node `label` of a token, given its index."""
    return f"= {token + 1} {label}"


def split_mentions(
    draft: Draft, token_of: dict[int, int], tokens: Sequence[Token]
) -> dict[int, int]:
    """Move re-entrant edges to new nodes on the further mentions of their targets.

    The nearest pairs of an edge and a mention go first, and no move may disconnect the graph. Each
    of at most MAX_CANDIDATES pairs costs a pass over the edges.

    Args:
        draft: The graph, which is changed.
        token_of: The token of each node. The new nodes are added to it.
        tokens: The sentence, whose free tokens may be mentions.

    Returns:
        For each new mention's node, the node that it repeats.
    """
    repeats: dict[int, int] = {}
    mention_at: dict[int, int] = {}
    used: set[int] = set()
    moved: set[int] = set()
    for _, index, token in nsmallest(MAX_CANDIDATES, _candidates(draft, token_of, tokens)):
        source, node, role = draft.edges[index]
        form = tokens[token].form.lower()
        if index in moved or (token in used and form not in SUBJECTS and form in PRONOUNS):
            continue
        if token == token_of[node]:
            used.add(token)
            moved.add(index)
            continue
        mention = mention_at.get(token, len(draft.labels))
        edges = [*draft.edges[:index], Edge(source, mention, role), *draft.edges[index + 1 :]]
        if repeats.get(mention, node) != node:
            continue
        if len(components((edge[:2] for edge in edges), [node])) > 1:
            continue
        draft.edges = edges
        if token not in mention_at:
            mention_at[token] = draft.add(PRONOUNS.get(form, draft.labels[node]))
            token_of[mention], repeats[mention] = token, node
            if form not in PRONOUNS and any(token_of[n] == token_of[node] for n in draft.names):
                token_of[draft.add(NAME, mention, "name")] = token
        used.add(token)
        moved.add(index)
    return repeats


def _candidates(
    draft: Draft, token_of: dict[int, int], tokens: Sequence[Token]
) -> Iterator[tuple[int, int, int]]:
    """Yield (distance, edge index, token) for each mention that a re-entrant edge may take."""
    forms = [token.form.lower() for token in tokens]
    free = sorted(set(range(len(tokens))) - set(token_of.values()))
    targets = [edge.target for edge in draft.edges]
    for index, (source, node, _) in enumerate(draft.edges):
        label, first = draft.labels[node], token_of[node]
        if targets.count(node) < 2 or token_of[source] == first or is_constant(label):
            continue
        yield _distance(forms[first], first, token_of[source]), index, first
        for token in free:
            distance = _distance(forms[token], token, token_of[source])
            pronoun = PRONOUNS.get(forms[token])
            if label in SUBJECTS:
                fits = pronoun == label
            elif pronoun:
                fits = pronoun not in SPEAKERS and distance <= NEAR
            else:
                is_same_word = forms[token] == forms[first] and forms[token][0].isalnum()
                fits = is_same_word and distance <= NEAR
            if fits:
                yield distance, index, token


def _distance(form: str, mention: int, head: int) -> int:
    """Count the tokens from a mention to its head, with a penalty as for *him* in *him saw*."""
    may_precede = form not in OBJECTS or form in SUBJECTS or form in POSSESSIVES
    may_follow = form in OBJECTS or (form not in SUBJECTS and form not in POSSESSIVES)
    is_on_its_side = may_precede if mention < head else may_follow
    return abs(head - mention) + (0 if is_on_its_side else WRONG_SIDE)


def antecedents(graph: AlignedGraph, tokens: Sequence[Token]) -> dict[int, int]:
    """Map each node that is a further mention to the node that it is to be merged into."""
    mentions = [
        node
        for node, (label, token, lexical, _, _) in enumerate(graph.nodes)
        if label in SPEAKERS or (lexical and (tokens[token].replacement or "").startswith("="))
    ]
    if not mentions:
        return {}
    first: dict[tuple[int | None, str], int] = {}
    for node, aligned in enumerate(graph.nodes):
        first.setdefault((aligned.token, aligned.label), node)
        first.setdefault((None, aligned.label), node)
    found: dict[int, int] = {}
    for node in mentions:
        aligned = graph.nodes[node]
        other = first[None, aligned.label] if aligned.label in SPEAKERS else node
        if aligned.lexical:
            match = _POINTER.fullmatch(tokens[aligned.token].replacement or "")
            if match:
                other = first.get((int(match[1]) - 1, match[2]), node)
        while other in found:
            other = found[other]
        if other != node:
            found = {mention: other if old == node else old for mention, old in found.items()}
            found[node] = other
    return found
