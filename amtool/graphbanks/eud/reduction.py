"""From an enhanced graph to a marked basic tree: the inverse of `enhancement`.

The basic tree is enhanced by the rules and compared with the graph. Each edge that differs suggests
some marks, and a mark is kept if it brings the two closer. So a treebank that enhances otherwise
than the rules gets more marks, which the parser learns. Each mark that is tried costs one
enhancement, which is about linear in the words.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence, Set

from amtool.algebra import NO_HEAD
from amtool.formats.conll.universal import ROOT, UNSPECIFIED
from amtool.graphbanks.eud import lexical_labels, marks
from amtool.graphbanks.eud.enhancement import SUBJECTS, antecedent, enhance
from amtool.graphbanks.eud.marks import BasicTree, Word
from amtool.graphs.dependencies import Attachment, in_a_cycle
from amtool.graphs.graph import Edge

MAX_WORK = 200_000  # the marks that are tried, times the words

Change = tuple[int, str, str]  # a word, a mark and its value


def reduce(
    names: Sequence[str], edges: Set[Edge], basic: Sequence[Attachment]
) -> tuple[BasicTree, list[Edge]]:
    """Find the marked tree whose enhancement comes nearest to a graph.

    Args:
        names: The words, in lower case.
        edges: The enhanced edges. Those into a root start at NO_HEAD.
        basic: The treebank's basic tree. If it is empty, one is made from the edges.

    Returns:
        The tree, and the edges that it does not give, each with the template of its label.
    """
    attachments = single_rooted(basic or _spanning_tree(len(names), edges))
    tree = BasicTree([Word(name, *own) for name, own in zip(names, attachments, strict=True)])
    _mark_labels(tree, edges)
    wrong, trials = enhance(tree) ^ edges, MAX_WORK // len(names)
    tried: set[Change] = set()
    linked = {edge[:2] for edge in edges}
    while wrong and len(tried) < trials:
        depth = {at: rank for rank, at in enumerate(tree.top_down)}
        # An edge that only has the wrong label is better kept than removed.
        mendable = (edge for edge in wrong if edge in edges or edge[:2] not in linked)
        changes = {change for edge in mendable for change in _changes(tree, edge, edge in edges)}
        fresh = sorted(changes - tried, key=lambda change: (depth[change[0]], change))
        if not fresh:
            break
        for at, mark, value in fresh[: trials - len(tried)]:
            tried.add((at, mark, value))
            before, tree.words[at] = tree.words[at], tree.words[at].marked(mark, value)
            now = enhance(tree) ^ edges
            if len(now) < len(wrong):
                wrong = now
            else:
                tree.words[at] = before
    extras = (edge for edge in sorted(wrong & edges) if NO_HEAD != edge.source != edge.target)
    templates = (edge._replace(label=_template(tree, edge)) for edge in extras)
    given = wrong ^ edges  # the enhancement of the tree as it is now
    return tree, [edge for edge in templates if with_word(tree, edge) not in given]


def with_word(tree: BasicTree, edge: Edge) -> Edge:
    """Fill in the template of an edge's label."""
    return edge._replace(label=lexical_labels.filled(edge.label, tree, edge.target))


def single_rooted(tree: Sequence[Attachment]) -> list[Attachment]:
    """Make any heads a tree with one root, by hanging other roots and cycles from the first."""
    heads = [head for head, _ in tree]
    while (at := in_a_cycle(heads)) is not None:
        heads[at] = NO_HEAD
    roots = [at for at, head in enumerate(heads) if head == NO_HEAD]
    root = next((at for at in roots if tree[at].label == ROOT), roots[0])
    mended = []
    for at, (head, (_, label)) in enumerate(zip(heads, tree, strict=True)):
        if at == root:
            mended.append(Attachment(NO_HEAD, ROOT))
        elif head == NO_HEAD or label == ROOT:
            mended.append(Attachment(root if head == NO_HEAD else head, UNSPECIFIED))
        else:
            mended.append(Attachment(head, label))
    return mended


def _template(tree: BasicTree, edge: Edge) -> str:
    relation = tree.words[edge.target].relation
    return lexical_labels.delexicalised(edge.label, tree, edge.target, relation)


def _mark_labels(tree: BasicTree, edges: Set[Edge]) -> None:
    """Mark relative pronouns and unusual templates, and spell each marker as the labels do."""
    between = defaultdict(list)
    for source, target, label in sorted(edges):
        between[source, target].append(label)
    labels = {}
    for at, word in enumerate(tree.words):
        own = between[word.head, at]
        noun = antecedent(tree, at)
        if noun is not None and marks.REF in between[noun, at] and not own:
            tree.words[at], own = word.marked(marks.REF), between[word.head, noun]
        if own and word.head != NO_HEAD:
            labels[at] = max(own, key=lambda label: label.partition(":")[0] == word.universal)
    for at, label in labels.items():
        for marker, word in lexical_labels.respelled(label, tree, at, tree.words[at].relation):
            tree.words[marker] = word
    for at, label in labels.items():
        template = _template(tree, Edge(tree.words[at].head, at, label))
        usual = lexical_labels.usual_template(tree.words[at].relation)
        if lexical_labels.filled(template, tree, at) != lexical_labels.filled(usual, tree, at):
            tree.words[at] = tree.words[at].marked(marks.AS, template)


def _changes(tree: BasicTree, edge: Edge, is_missing: bool) -> Iterator[Change]:
    """Suggest marks that might add an edge that the rules miss, or remove one that they add."""
    source, target, label = edge
    word, is_subject = tree.words[target], label.partition(":")[0] in SUBJECTS
    if source == NO_HEAD:
        if is_missing:
            yield target, marks.TOP, ""
    elif is_missing:
        if is_subject:
            yield source, marks.SUBJECT, label
            yield source, marks.BY_SUBJECT, ""
        if tree.words[source].universal == "conj" and tree.words[source].head == word.head:
            yield target, marks.SHARED, ""
        if antecedent(tree, source) == target:
            yield source, marks.GAP, lexical_labels.without_words(label)
    elif source == word.head:
        if word.universal != "conj" and marks.AS not in word.marks:
            yield target, marks.AS, ""
    else:
        if is_subject:
            yield source, marks.SUBJECT, ""
        if word.universal == "conj":
            yield target, marks.ALONE, ""


def _spanning_tree(size: int, edges: Set[Edge]) -> list[Attachment]:
    """Guess the basic tree of a graph. A word's basic edge is seldom one that the rules add."""
    leaving = defaultdict(list)
    for edge in sorted(edges):
        leaving[edge.source].append(edge)
    conjuncts = {edge.target for edge in edges if edge.label.partition(":")[0] == "conj"}
    tree: dict[int, Attachment] = {}
    waiting: list[deque[Edge]] = [deque(leaving[NO_HEAD]), deque()]  # likely edges, and the others
    while any(waiting):
        source, target, label = (waiting[0] or waiting[1]).popleft()
        if target not in tree:
            tree[target] = Attachment(source, lexical_labels.without_words(label))
            for edge in leaving[target]:
                is_passed_on = edge.target in conjuncts and not edge.label.startswith("conj")
                waiting[is_passed_on or edge.label.endswith(":xsubj")].append(edge)
    for noun, pronoun, label in sorted(edges):
        clauses = (e for e in sorted(edges) if e.target == noun and e.source > noun)
        if label == marks.REF and noun in tree:
            inside = next((e for e in clauses if e.source != tree[noun].head), None)
            if inside:
                tree[pronoun] = Attachment(
                    inside.source, lexical_labels.without_words(inside.label)
                )
    return [tree.get(at, Attachment(NO_HEAD, UNSPECIFIED)) for at in range(size)]
