"""From an AMR and its sentence to an aligned graph: the steps, in their order."""

from collections.abc import Collection, Sequence

from amtool.decomposition.rules import Rules
from amtool.graph import AlignedGraph, AlignedNode, Token
from amtool.graphbanks.amr.aligner import Aligner, Problem
from amtool.graphbanks.amr.draft import Draft, constant
from amtool.graphbanks.amr.english import PRONOUNS, SPEAKERS
from amtool.graphbanks.amr.hosts import Placement
from amtool.graphbanks.amr.mentions import pointer, split_mentions
from amtool.graphbanks.amr.names import NAME, PART, PART_ROLE, letters, occurrences, spelled
from amtool.graphbanks.amr.roots import with_single_roots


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

    replacements = {}
    for node, name in list(draft.names.items()):
        owner = next((e.source for e in draft.edges if e[1:] == (node, "name")), None)
        if node not in words:
            _spell_out(draft, node, owner, place)
            continue
        head = node
        lexical.discard(node)
        if owner is not None and place[owner] == place[node]:
            lexical.add(head := owner)  # the kind of thing is predicted apart from the supertag
        for token in words[node][:-1]:
            place[draft.add(PART, head, PART_ROLE)] = token
        if name.wiki is not None or name.words != spelled(tokens, words[node]):
            replacements[place[node]] = str(name)

    for mention, node in split_mentions(draft, place, tokens).items():
        lexical.add(mention)
        if draft.labels[mention] not in SPEAKERS:
            replacements[place[mention]] = pointer(place[node], draft.labels[node])

    nodes = (AlignedNode(label, place[n], n in lexical) for n, label in enumerate(draft.labels))
    graph = AlignedGraph(tuple(nodes), tuple(draft.edges), draft.root)
    return with_single_roots(graph, draft.depths, rules), tuple(
        token._replace(replacement=replacements.get(at, token.replacement))
        for at, token in enumerate(tokens)
    )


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


def _spell_out(draft: Draft, node: int, owner: int | None, place: dict[int, int]) -> None:
    """A name that is not in the sentence keeps its words as constants."""
    name = draft.names.pop(node)
    assert draft.labels[node] == NAME
    draft.labels[node] = "name"
    for number, word in enumerate(name.words, 1):
        place[draft.add(constant(word), node, f"op{number}")] = place[node]
    if name.wiki is not None and owner is not None:
        place[draft.add(constant(name.wiki), owner, "wiki")] = place[owner]
