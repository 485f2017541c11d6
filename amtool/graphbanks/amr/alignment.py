"""From an AMR and its sentence to an aligned graph: the steps, in their order."""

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
    """The aligned graph, and the tokens with the replacements that restoring it needs."""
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
    place, lexical = placement.tokens, placement.lexical

    replaced = list(tokens)
    for node, name in list(draft.names.items()):
        if node not in words:
            _spell_out(draft, node, place)
            continue
        _add_parts(draft, node, words[node], placement)
        if name.wiki is not None or name.words != spelled(tokens, words[node]):
            replaced[place[node]] = tokens[place[node]]._replace(replacement=str(name))
    for mention, node in split_mentions(draft, place, tokens).items():
        lexical.add(mention)
        if draft.labels[mention] not in SPEAKERS:
            antecedent = pointer(place[node], draft.labels[node])
            replaced[place[mention]] = tokens[place[mention]]._replace(replacement=antecedent)

    nodes = (AlignedNode(label, place[n], n in lexical) for n, label in enumerate(draft.labels))
    graph = AlignedGraph(tuple(nodes), tuple(draft.edges), draft.root)
    return with_single_roots(graph, draft.depths, rules), tuple(replaced)


def _words_of_name(
    draft: Draft, node: int, anchor: int, tokens: Sequence[Token], taken: Collection[int]
) -> list[int]:
    """The free tokens around a name's anchor that spell it, or that spell some of its words."""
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
    """The lexical node of a name is the kind of thing that it names, if that has no other word."""
    owner, head = bearer(node, draft.edges), node
    placement.lexical.discard(node)
    if owner is not None and placement.tokens[owner] == placement.tokens[node]:
        placement.lexical.add(head := owner)
    for token in words[:-1]:
        placement.tokens[draft.add(PART, head, PART_ROLE)] = token


def _spell_out(draft: Draft, node: int, place: dict[int, int]) -> None:
    """A name that is not in the sentence keeps its words as constants."""
    name, owner = draft.names.pop(node), bearer(node, draft.edges)
    draft.labels[node] = "name"
    for number, word in enumerate(name.words, 1):
        place[draft.add(constant(word), node, f"op{number}")] = place[node]
    if name.wiki is not None and owner is not None:
        place[draft.add(constant(name.wiki), owner, "wiki")] = place[owner]
