"""Find the word that expresses each node, by the corpus's anchors, by spelling and by the table.

Each token is the word of at most one node, unless the corpus anchors several to it. A node that
nothing spells, and that is no known piece, may take a word that is left over. Among equals, a node
takes the token that is nearest to those of its neighbours: of two *boy*s, the one beside its verb.
That is an assignment problem, which is solved once for each round of updated positions.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import scipy  # Its submodules are slow to import, and load on first use.

from amtool.decomposition.reachability import components
from amtool.graphbanks.graphs.draft import Draft
from amtool.graphbanks.graphs.spelling import Speller, Spelling
from amtool.graphbanks.graphs.table import Table
from amtool.graphbanks.graphs.tokens import is_word

# The score of a node on a token is one of these, and grows with the quality of the match.
SPELLED, LISTED, LEFT_OVER = 1.2, 1.0, 0.5
PIECE_PENALTY = 0.3  # a piece gives way to a concept that always has a word
DISTANCE_PENALTY = 0.1  # times the logarithm of the distance to the neighbours
ROUNDS = 2


class Alignment(NamedTuple):
    """The nodes that have a word.

    Attributes:
        tokens: The token of each.
        lexical: Those whose label is their token's lexical label.
        parts: For a label that several tokens spell, each token with its piece. The node is on
            the last.
        mentions: For a node that the corpus does not anchor, the free tokens that express it too.
    """

    tokens: dict[int, int]
    lexical: set[int]
    parts: dict[int, Sequence[tuple[int, str]]]
    mentions: dict[int, list[int]]

    def taken(self) -> set[int]:
        """Return the tokens that have a node, or a piece of a label."""
        pieces = (token for parts in self.parts.values() for token, _ in parts)
        return {*self.tokens.values(), *pieces}


def align(draft: Draft, table: Table, *, guess: bool = True) -> Alignment:
    """Align a draft's nodes to their words. Without `guess`, none takes a left-over word."""
    speller = Speller(draft.tokens)
    spelled = [
        {found.token: found for found in speller.find(label, covered)}
        for label, covered in zip(draft.labels, draft.covered, strict=True)
    ]
    alignment = _anchored(draft, spelled)
    taken = set(alignment.tokens.values())
    lower = [token.form.lower() for token in draft.tokens]
    content = [is_word(word) and word not in table.silent for word in lower]
    in_phrases = {t for own in spelled for found in own.values() for t, _ in found.parts}
    scores: dict[int, dict[int, float]] = {}
    for node, concept in enumerate(draft.concepts):
        if len(draft.covered[node]) == 1:
            continue
        anywhere = draft.covered[node] or range(len(lower))
        allowed = [t for t in anywhere if t not in taken and t not in in_phrases]
        own: dict[int, float] = {}
        is_piece = concept in table.pieces
        if node not in draft.named:
            if guess and not is_piece:
                own = {token: LEFT_OVER for token in allowed if content[token]}
            if listed := table.words.get(concept):
                own |= {t: LISTED + listed[lower[t]] for t in allowed if lower[t] in listed}
        for token, found in spelled[node].items():
            if token not in taken:
                score = SPELLED + 2 * found.score + len(found.parts) - PIECE_PENALTY * is_piece
                own[token] = max(score, own.get(token, 0))
        if own:
            scores[node] = own
    for node, token in _assign(draft, scores, alignment.tokens).items():
        alignment.tokens[node] = token
        if draft.labels[node]:
            alignment.lexical.add(node)
    _spread_phrases(alignment, spelled, draft, table)
    taken = alignment.taken()
    for node in sorted(alignment.lexical - alignment.parts.keys()):
        if len(draft.neighbours[node]) > 1 and not draft.spans[node]:
            words = table.words.get(draft.concepts[node], ())
            exact = {token for token, found in spelled[node].items() if found.score == 1}
            if words or len(exact) > 1:
                same = (t for t, word in enumerate(lower) if t in exact or word in words)
                if free := [token for token in same if token not in taken]:
                    alignment.mentions[node] = free
    return alignment


def _anchored(draft: Draft, spelled: Sequence[Mapping[int, Spelling]]) -> Alignment:
    """Place the nodes that the corpus gives to one token.

    A supertag is connected, so a node with no path to the token's lexical node is left out.
    """
    sharing: dict[int, list[int]] = {}
    for node, covered in enumerate(draft.covered):
        if len(covered) == 1:
            sharing.setdefault(covered[0], []).append(node)

    def preference(node: int) -> tuple[float, bool, bool, int, str]:
        score = max((found.score for found in spelled[node].values()), default=0)
        label = draft.labels[node]
        return score, node in draft.carriers, bool(label), -len(label), label

    alignment = Alignment({}, set(), {}, {})
    for token, nodes in sharing.items():
        best = nodes[0]
        if len(nodes) > 1:
            best = max(nodes, key=preference)
            inner = (
                (n, other) for n in nodes for _, other in draft.neighbours[n] if other in nodes
            )
            nodes = sorted(next(part for part in components(inner, nodes) if best in part))
        alignment.tokens.update(dict.fromkeys(nodes, token))
        if draft.labels[best]:
            alignment.lexical.add(best)
    return alignment


def _assign(
    draft: Draft, scores: Mapping[int, Mapping[int, float]], placed: Mapping[int, int]
) -> dict[int, int]:
    """Choose at most one of its scored tokens for each node, and no token twice."""
    best = {node: max(own.values()) for node, own in scores.items()}
    best_tokens = {n: [t for t, s in own.items() if s == best[n]] for n, own in scores.items()}
    wanted = Counter(t for n, own in best_tokens.items() if best[n] > LEFT_OVER for t in own)
    sure = {
        node: own[0]
        for node, own in best_tokens.items()
        if len(own) == 1 and wanted[own[0]] == 1 and best[node] > LEFT_OVER
    }
    taken = set(sure.values())
    nodes = [node for node, own in scores.items() if node not in sure and own.keys() - taken]
    if not nodes:
        return sure
    gains = np.zeros((len(nodes), len(draft.tokens)))
    for row, node in enumerate(nodes):
        gains[row, list(scores[node])] = list(scores[node].values())
    gains[:, list(taken)] = 0
    positions, found = np.arange(len(draft.tokens)), dict[int, int]()
    for _ in range(ROUNDS):
        known, distances = {**placed, **sure, **found}, np.zeros_like(gains)
        for row, node in enumerate(nodes):
            if near := _nearest_tokens(draft, node, known):
                distances[row] = np.log1p(np.abs(positions - np.array(near)[:, None])).mean(axis=0)
        net = np.where(gains > 0, np.maximum(gains - DISTANCE_PENALTY * distances, 0), 0)
        rows, tokens = scipy.optimize.linear_sum_assignment(net, maximize=True)
        pairs = zip(rows.tolist(), tokens.tolist(), strict=True)
        found = {nodes[row]: token for row, token in pairs if net[row, token] > 0}
    return sure | found


def _nearest_tokens(draft: Draft, node: int, known: Mapping[int, int]) -> list[int]:
    """The tokens of a node's neighbours or, if they have none, of the nearest nodes that do."""
    seen, ring = {node}, [node]
    while ring:
        ring = list({other for inner in ring for _, other in draft.neighbours[inner]} - seen)
        if found := [known[other] for other in ring if other in known]:
            return found
        seen.update(ring)
    return []


def _spread_phrases(
    alignment: Alignment, spelled: Sequence[Mapping[int, Spelling]], draft: Draft, table: Table
) -> None:
    """Give each token of a phrase its piece of the label, if the tokens are free.

    A phrase that ends in a silent word, such as *give up*, stays whole on its first word.
    """
    taken = set(alignment.tokens.values())
    for node in sorted(alignment.lexical):
        found = spelled[node].get(alignment.tokens[node])
        if not found or not found.parts or not taken.isdisjoint(t for t, _ in found.parts[1:]):
            continue
        last = found.parts[-1][0]
        form = draft.tokens[last].form
        if not (form.islower() and form in table.silent):
            alignment.tokens[node], alignment.parts[node] = last, found.parts
            taken.update(token for token, _ in found.parts)
