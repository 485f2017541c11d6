"""From a sentence, or a gold one and a system's, to what its picture shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from amtool.algebra import IGNORE, NO_HEAD, Constant, format_graph
from amtool.decomposition.trees import token_at
from amtool.display.differences import Marks, constants, lexical_label, nodes_are_words
from amtool.display.figures import (
    ArcDiagram,
    Arrow,
    Box,
    Diagram,
    Label,
    Panel,
    Picture,
    Side,
    Supertag,
    Word,
)
from amtool.display.tables import abridged, legible
from amtool.graphbanks.node_tokens import node_spans, supertag_tokens
from amtool.graphbanks.sdp.labelling import SEPARATOR
from amtool.graphs.bilexical import places_of
from amtool.graphs.declarations import declared
from amtool.graphs.dependencies import RELATION
from amtool.graphs.graph import Confidence, Graph, Sentence
from amtool.graphs.reserved import CARG

TOP = "top"
DOUBTFUL = 0.8


def picture(sentence: Sentence, title: str | None = None, notes: Sequence[str] = ()) -> Picture:
    """Build the picture of a sentence's AM tree and graph, or of whichever of the two it has.

    With no `title`, it takes the sentence's id. If the graph has a confidence, its doubtful parts
    are marked, and show their chances.
    """
    if sentence.graph and (confidence := sentence.graph.confidence):
        note = f"The whole graph is right with a chance of {confidence.graph:.0%}."
        notes = [*notes, f"{note} Parts below {DOUBTFUL:.0%} are marked."]
        *tree, graph = _panels(sentence.anchored(), None, Marks())
        return _picture(sentence, title, notes, [*tree, _with_doubts(sentence, confidence, graph)])
    return _picture(sentence, title, notes, _panels(sentence.anchored(), None, Marks()))


def graph_picture(sentence: Sentence) -> Picture:
    """Build a picture of the last panel alone, with no titles: the graph, if there is one."""
    panels = picture(sentence).panels[-1:]
    return _picture(sentence, "", (), [panel._replace(name="") for panel in panels])


def comparison(
    gold: Sentence,
    system: Sentence,
    marks: tuple[Marks, Marks],
    title: str,
    notes: Sequence[str] = (),
) -> Picture:
    """Build a picture of the gold and the system's AM trees, followed by their graphs.

    `marks` is what `differences` returns for the two sentences.
    """
    panels = [*_panels(gold.anchored(), "gold", marks[0])]
    panels += _panels(system.anchored(), "system", marks[1])
    return _picture(gold, title, notes, sorted(panels, key=lambda panel: panel.name != "AM tree"))


def _picture(
    sentence: Sentence,
    title: str | None,
    notes: Sequence[str],
    panels: Iterator[Panel] | Sequence[Panel],
) -> Picture:
    if title is None:
        title = sentence.id or ""
    text = legible(sentence.anchored().text or "")
    return Picture(legible(title), text, tuple(map(legible, notes)), tuple(panels))


def _panels(sentence: Sentence, side: Side | None, marks: Marks) -> Iterator[Panel]:
    """A comparison has no colours, so that its marks stand out."""
    is_treebank = declared(sentence.graphbank).is_treebank
    tree = () if is_treebank else sentence.tree or ()
    tagged = (at for at, entry in enumerate(tree[: len(sentence.tokens or ())]) if entry.supertag)
    colours = {} if side else {position: colour for colour, position in enumerate(tagged)}
    if tree:
        yield Panel("AM tree", _am_tree(sentence, colours, marks), side)
    if sentence.graph is not None:
        body = _over_words(sentence, colours, marks) or _diagram(sentence, colours, marks)
        is_named = sentence.graphbank and not declared(sentence.graphbank).verbatim
        bank = legible(str(sentence.graphbank).upper()) if is_named else ""
        yield Panel("dependency tree" if is_treebank else f"{bank} graph".strip(), body, side)


def _with_doubts(sentence: Sentence, confidence: Confidence, plain: Panel) -> Panel:
    """Draw a graph again with no colours, and with a mark and a chance on each doubtful part."""
    sentence = sentence.anchored()
    nodes, edges = (
        {at: f" {chance:.0%}" for at, chance in enumerate(chances) if chance < DOUBTFUL}
        for chances in (confidence.nodes, confidence.edges)
    )
    marks = Marks(nodes=set(nodes), edges=set(edges), node_notes=nodes, edge_notes=edges)
    body = _over_words(sentence, {}, marks) or _diagram(sentence, {}, marks)
    return Panel(plain.name, body, "parsed")


def _am_tree(sentence: Sentence, colours: dict[int, int], marks: Marks) -> ArcDiagram:
    words, arrows = [], []
    for position, entry in enumerate(sentence.tree or ()):
        token, colour = token_at(sentence.tokens or (), position), colours.get(position)
        supertag, differs = None, position in marks.supertags
        if entry.supertag:
            label = lexical_label(sentence, position) or "?"
            if nodes_are_words(sentence) and SEPARATOR in label:  # the word, and then its frame
                label = f"{token.form} {label.split(SEPARATOR)[1]}".removesuffix(" _")
            supertag = _supertag(entry.supertag, label, colour, differs)
        form = Label(legible(token.form), differs and not supertag)
        words.append(Word(form, None, supertag, colour, idle=entry.label == IGNORE))
        if entry.label != IGNORE:
            head = None if entry.head == NO_HEAD else entry.head
            arrows.append(
                Arrow(head, position, legible(entry.label), position in marks.attachments)
            )
    return ArcDiagram(tuple(words), tuple(arrows), is_tree=True)


def _supertag(constant: Constant, lexical: str, colour: int | None, differs: bool) -> Supertag:
    labels = [lexical if n == constant.lexical else x for n, x in enumerate(constant.labels)]
    boxes = []
    for node, label in enumerate(labels):
        sources = ", ".join(source for source, slot in constant.slots if slot == node)
        if label is None:
            boxes.append(Box((Label(legible(sources)),), "slot"))
        else:
            lines = [legible(label)]
            if sources:
                lines.append(f"<{legible(sources)}>")
            marked = tuple(Label(line, differs) for line in lines)
            boxes.append(Box(marked, "node" if node else "root", colour))
    arrows = tuple(Arrow(a, b, legible(label)) for a, b, label in constant.edges)
    notation = format_graph(replace(constant, labels=tuple(labels), lexical=None))
    notation = notation.replace("  :", " :")
    type_ = str(constant.type).replace("()", "") or "()"  # empty requests are left out
    return Supertag(Diagram(tuple(boxes), arrows), legible(notation), legible(type_), differs)


def _over_words(sentence: Sentence, colours: dict[int, int], marks: Marks) -> ArcDiagram | None:
    """Draw a bilexical graph or a dependency tree, or return None unless each node is a token."""
    graph, tokens = sentence.graph or Graph(), sentence.tokens or ()
    is_tree = declared(sentence.graphbank).is_treebank
    if not tokens or not nodes_are_words(sentence):
        return None
    places = list(range(len(graph.nodes))) if is_tree else places_of(graph.nodes, tokens)
    if places is None or len(places) > len(tokens):
        return None
    words = [Word(Label(legible(token.form)), idle=True) for token in tokens]
    for index, (node, place) in enumerate(zip(graph.nodes, places, strict=True)):
        frames = constants(node, sentence)
        note = Label(legible(tokens[place].pos or "")) if is_tree else None
        if frames:
            note = Label(legible(frames[0][1]), (index, *frames[0]) in marks.properties)
        form = Label(words[place].form.text + marks.node_notes.get(index, ""), index in marks.nodes)
        words[place] = Word(form, note if note and note.text else None, None, colours.get(place))
    arrows = [
        _arrow(places[source], places[target], label, index, marks)
        for index, (source, target, label) in enumerate(graph.edges)
    ]
    for top in graph.tops:
        label = dict(graph.nodes[top].properties).get(RELATION, TOP)
        arrows.append(Arrow(None, places[top], legible(label), top in marks.tops))
    return ArcDiagram(tuple(words), tuple(arrows), is_tree)


def _diagram(sentence: Sentence, colours: dict[int, int], marks: Marks) -> Diagram:
    graph, text = sentence.graph or Graph(), sentence.text or ""
    boxes = []
    nodes = zip(graph.nodes, supertag_tokens(sentence), node_spans(sentence), strict=True)
    for index, (node, tokens, spans) in enumerate(nodes):
        words = " ".join(text[start:end] for start, end in spans).split()
        quote = legible(abridged(words))
        concept = legible(node.label or "") or quote or "?"
        lines = [Label(concept + marks.node_notes.get(index, ""), index in marks.nodes)]
        for role, value in constants(node, sentence):
            line = f'"{value}"' if role.lower() == CARG else f":{role} {value}"
            lines.append(Label(legible(line), (index, role, value) in marks.properties))
        if index in marks.tops:
            lines.append(Label(f"({TOP})", differs=True))
        colour = colours.get(tokens[-1]) if tokens else None
        boxes.append(Box(tuple(lines), "top" if index in graph.tops else "node", colour, quote))
    order = sorted(range(len(boxes)), key=lambda node: marks.order.get(node, node))
    place = {node: position for position, node in enumerate(order)}
    arrows = (
        _arrow(place[source], place[target], label, index, marks)
        for index, (source, target, label) in enumerate(graph.edges)
    )
    return Diagram(tuple(boxes[node] for node in order), tuple(sorted(arrows)))


def _arrow(source: int, target: int, label: str, edge: int, marks: Marks) -> Arrow:
    return Arrow(
        source, target, legible(label) + marks.edge_notes.get(edge, ""), edge in marks.edges
    )
