"""From an AMR and its sentence to an aligned graph, in which every node has a token.

The aligner gives a token to the nodes that a word expresses. Names then spread over their words,
unaligned nodes are placed, coreferent nodes are split, and each token's subgraph gets a single
root.
"""

from collections.abc import Collection, Sequence

from amtool.decomposition.rules import Rules
from amtool.graphbanks.amr.aligner import Aligner, Problem
from amtool.graphbanks.amr.draft import Draft, constant
from amtool.graphbanks.amr.english import PRONOUNS, SPEAKERS
from amtool.graphbanks.amr.mentions import pointer, split_mentions
from amtool.graphbanks.amr.names import PART, PART_ROLE, bearer, letters, occurrences, spelled
from amtool.graphbanks.amr.roots import with_single_roots
from amtool.graphbanks.amr.unaligned import Placement
from amtool.graphs.graph import AlignedGraph, AlignedNode, Token


def align(
    draft: Draft, problem: Problem, tokens: Sequence[Token], aligner: Aligner, rules: Rules
) -> tuple[AlignedGraph, tuple[Token, ...]]:
    """Give every node of a draft a token.

    Args:
        draft: The graph. It is changed: it gains nodes for the words of names and for mentions.
        problem: The aligner's input for this draft and these tokens.
        tokens: The tokenised sentence.
        aligner: The alignment model, trained or not.
        rules: The table that says which end of an edge owns it.

    Returns:
        The aligned graph, and the tokens with the replacements that restoring it needs.
    """
    anchors = aligner.anchors(problem)
    words: dict[int, list[int]] = {}  # the tokens of each name
    taken = set(anchors.tokens.values())
    for node in sorted(draft.names.keys() & anchors.tokens.keys()):
        words[node] = _words_of_name(draft, node, anchors.tokens[node], tokens, taken)
        anchors.tokens[node] = words[node][-1]
        taken.update(words[node])
    pronouns = {at for at, token in enumerate(tokens) if token.form.lower() in PRONOUNS}

    placement = Placement(draft, anchors, problem.matches, rules)
    placement.complete(reserved=taken | pronouns)
    token_of, lexical = placement.tokens, placement.lexical

    replaced = list(tokens)
    for node, name in list(draft.names.items()):
        if node not in words:
            _spell_out(draft, node, token_of)
            continue
        _add_parts(draft, node, words[node], placement)
        if name.wiki is not None or name.words != spelled(tokens, words[node]):
            replaced[token_of[node]] = tokens[token_of[node]]._replace(replacement=str(name))
    for mention, node in split_mentions(draft, token_of, tokens).items():
        lexical.add(mention)
        if draft.labels[mention] not in SPEAKERS:
            antecedent = pointer(token_of[node], draft.labels[node])
            replaced[token_of[mention]] = tokens[token_of[mention]]._replace(replacement=antecedent)

    nodes = (AlignedNode(label, token_of[n], n in lexical) for n, label in enumerate(draft.labels))
    graph = AlignedGraph(tuple(nodes), tuple(draft.edges), draft.root)
    return with_single_roots(graph, draft.depths, rules), tuple(replaced)


def _words_of_name(
    draft: Draft, node: int, anchor: int, tokens: Sequence[Token], taken: Collection[int]
) -> list[int]:
    """Find the free tokens around a name's anchor that spell it, or some of its words."""
    name = draft.names[node]
    spellings = [letters(token.form) for token in tokens]
    run = next((run for run in occurrences("".join(name.words), spellings) if anchor in run), None)
    if run is None:
        start, end = anchor, anchor + 1
        parts = set(map(letters, name.words)) - {spellings[anchor], ""}
        while start and spellings[start - 1] in parts:
            start -= 1
        while end < len(tokens) and spellings[end] in parts:
            end += 1
        run = range(start, end)
    return [
        at
        for at in run
        if at == anchor or (at not in taken and (spellings[at] or tokens[at].form in name.words))
    ]


def _add_parts(draft: Draft, node: int, words: Sequence[int], placement: Placement) -> None:
    """Add a PART node for each of a name's `words` but the last, and choose the lexical node.

    That is the concept of the named thing, such as `city`, unless it has a token of its own.
    """
    owner, head = bearer(node, draft.edges), node
    placement.lexical.discard(node)
    if owner is not None and placement.tokens[owner] == placement.tokens[node]:
        head = owner
        placement.lexical.add(owner)
    for token in words[:-1]:
        placement.tokens[draft.add(PART, head, PART_ROLE)] = token


def _spell_out(draft: Draft, node: int, token_of: dict[int, int]) -> None:
    """Turn a name that is not in the sentence back into a `name` node with constants."""
    name, owner = draft.names.pop(node), bearer(node, draft.edges)
    draft.labels[node] = "name"
    for number, word in enumerate(name.words, 1):
        token_of[draft.add(constant(word), node, f"op{number}")] = token_of[node]
    if name.wiki is not None and owner is not None:
        token_of[draft.add(constant(name.wiki), owner, "wiki")] = token_of[owner]
