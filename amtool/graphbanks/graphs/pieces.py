"""Learn which concepts recur without a word, and which neighbour's supertag each should join.

A piece joins the word that predicts it: nearly every verb has a tense, and few nouns are in a
negated box. So a place costs the negative log of the chance that such a neighbour has the piece.
It costs more where it would give a supertag a second root, and less below the piece, since a
modifier can repeat and an argument of a head cannot without a new supertag.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from amtool.graphbanks.graphs.alignment import Alignment
from amtool.graphbanks.graphs.draft import Draft
from amtool.graphbanks.graphs.estimates import Labels
from amtool.graphbanks.graphs.placement import gap, places
from amtool.graphbanks.graphs.table import GAP, Table

MIN_CASES, MIN_SHARE = 3, 0.15  # how often a piece has no word
MAX_PLACES = 6
SECOND_ROOT, ABOVE, NO_WORD = 2.0, 1.0, 0.5  # costs, in nats
SENTENCE_WEIGHT = 2  # the artificial root is no word, and suits only what most graphs have


class _Case(NamedTuple):
    """One piece with one of its places. `host` is the label or the word there."""

    concept: str
    place: str
    host: str
    cost: float


def learn_pieces(
    drafts: Sequence[Draft], alignments: Sequence[Alignment], table: Table
) -> dict[str, list[str]]:
    """List the places of each piece, the best first. The most frequent pieces come first."""
    uses, wordless, hosts = Counter[str](), Counter[str](), Counter[str]()
    for draft, alignment in zip(drafts, alignments, strict=True):
        for node, concept in enumerate(draft.concepts):
            hosts[_host(draft, node)] += 1
            if not any(value in alignment.tokens for value in draft.named.get(node, ())):
                uses[concept] += 1
                wordless[concept] += node not in alignment.tokens
        hosts.update([_SENTENCE, *(_GAP + token.form.lower() for token in draft.tokens)])
    least = max(MIN_CASES, len(drafts) / 2000)
    pieces = [c for c, n in wordless.most_common() if n >= least and n >= MIN_SHARE * uses[c]]
    wanted = set(pieces)
    cases = [
        case
        for draft, alignment in zip(drafts, alignments, strict=True)
        for case in _cases(draft, alignment, wanted, table)
    ]
    host_costs = Labels(hosts).costs(Counter((case.host, case[:2]) for case in cases))
    costs: dict[str, dict[str, list[float]]] = {piece: defaultdict(list) for piece in pieces}
    for concept, place, host, cost in cases:
        weight = SENTENCE_WEIGHT if host == _SENTENCE else 1
        costs[concept][place].append(cost + weight * host_costs[host, (concept, place)])
    return {
        piece: [
            place
            for place in sorted(own, key=lambda place: fmean(own[place]))
            if len(own[place]) >= max(2, 0.03 * wordless[piece])
        ][:MAX_PLACES]
        for piece, own in costs.items()
    }


# The hosts that are no nodes, marked so that no label is taken for one.
_SENTENCE, _GAP = "\0", "\0\0"


def _cases(draft: Draft, alignment: Alignment, pieces: set[str], table: Table) -> Iterator[_Case]:
    pointing: dict[int, set[int]] = defaultdict(set)  # at each node; -1 is the artificial root
    for owner, slot in (*draft.slots(table), *((-1, top) for top in draft.tops)):
        pointing[slot].add(owner)
    for node, concept in enumerate(draft.concepts):
        if concept not in pieces or node in alignment.tokens:
            continue
        if any(value in alignment.tokens for value in draft.named.get(node, ())):
            continue
        for name, other in places(draft, node):
            if other is not None:
                worded = pointing[other] & alignment.tokens.keys() | pointing[other] & {-1}
                cost = SECOND_ROOT * bool(pointing[node] - {other} and worded - {node})
                cost += ABOVE * (draft.depths[other] <= draft.depths[node])
                cost += NO_WORD * (other not in alignment.tokens)
                yield _Case(concept, name, _host(draft, other), cost)
            elif name != GAP:
                if not draft.features[node]:
                    yield _Case(concept, name, _SENTENCE, 0)
            elif (token := gap(draft, node, alignment.tokens, alignment.taken())) is not None:
                yield _Case(concept, name, _GAP + draft.tokens[token].form.lower(), 0)


def _host(draft: Draft, node: int) -> str:
    """A node's label or, if it has none but is anchored to one word, that word."""
    covered = draft.covered[node]
    if draft.labels[node] or len(covered) != 1:
        return draft.labels[node]
    return draft.tokens[covered[0]].form.lower()
