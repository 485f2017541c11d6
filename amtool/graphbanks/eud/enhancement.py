"""From a marked basic tree to its enhanced graph, by the rules of UD's guidelines.

*Ada wants to sing and dance* has no marks. The rules give *sing* the subject of *wants*, and
*dance* both that subject and the head of *sing*:

    Ada     2:nsubj|4:nsubj:xsubj|6:nsubj:xsubj
    dance   2:xcomp|4:conj:and

Each step builds on the edges of those before it. A label is a template until the last.
"""

from collections import defaultdict
from collections.abc import Iterator

from amtool.algebra import NO_HEAD
from amtool.formats.conll.universal import ROOT
from amtool.graphbanks.eud import marks
from amtool.graphbanks.eud.lexical_labels import filled, template_of
from amtool.graphbanks.eud.marks import BasicTree
from amtool.graphs.graph import Edge

SUBJECTS = ("nsubj", "csubj")
_CONTROLLED, _PASSIVE = ":xsubj", ":pass"
_NOT_PASSED_ON = frozenset({"conj", "parataxis", "list", "discourse", ROOT})  # to later conjuncts

Heads = dict[int, list[tuple[int, str]]]  # each word's heads, with the templates of their edges


def enhance(tree: BasicTree) -> set[Edge]:
    """Return the enhanced edges of a tree. Those into a root start at NO_HEAD."""
    heads: Heads = defaultdict(list)
    for at, word in enumerate(tree.words):
        if template := template_of(word):
            heads[at].append((word.head, template))
        if marks.TOP in word.marks:
            heads[at].append((NO_HEAD, ROOT))
        if marks.SHARED in word.marks and template and word.head != NO_HEAD:
            heads[at] += ((c, template) for c in tree.dependents(word.head, "conj") if c != at)
    for source, target, template in _inherited_subjects(tree):
        heads[target].append((source, template))
    for at in tree.top_down:
        word = tree.words[at]
        if word.universal == "conj" and marks.ALONE not in word.marks:
            heads[at] += [h for h in heads[word.head] if _is_passed_on(*h, at)]
    edges = {Edge(h, at, filled(t, tree, at)) for at, own in heads.items() for h, t in own}
    return _with_antecedents(tree, edges)


def _is_passed_on(head: int, template: str, conjunct: int) -> bool:
    return head != conjunct and template.partition(":")[0] not in _NOT_PASSED_ON


def _inherited_subjects(tree: BasicTree) -> Iterator[Edge]:
    """A conjunct with no subject has the first one's, and an open complement its controller."""
    subjects: dict[int, list[tuple[int, str]]] = {NO_HEAD: []}
    for at in tree.top_down:
        word = tree.words[at]
        own = [(s, tree.words[s].relation) for s in tree.dependents(at, *SUBJECTS)]
        inherits = not own and word.universal in ("conj", "xcomp")
        inherited = []
        if word.head != NO_HEAD and word.marks.get(marks.SUBJECT, inherits):
            objects = tree.dependents(word.head, "obj") or tree.dependents(word.head, "iobj")
            inherited = subjects[word.head]
            if word.universal == "xcomp" and objects and marks.BY_SUBJECT not in word.marks:
                inherited = [(objects[0], "nsubj")]
            inherited = [(s, _subject_label(tree, at, label)) for s, label in inherited]
            yield from (Edge(at, subject, label) for subject, label in inherited)
        subjects[at] = own + inherited


def _subject_label(tree: BasicTree, at: int, above: str) -> str:
    """Label the subject that the word `at` inherits, given its label at the word's head."""
    word = tree.words[at]
    if marks.SUBJECT in word.marks:
        return word.marks[marks.SUBJECT]
    universal = above.partition(":")[0]
    if word.universal == "xcomp":
        return universal + _CONTROLLED
    auxiliaries = {tree.words[aux].relation for aux in tree.dependents(at, "aux", "cop")}
    if _CONTROLLED in above or not auxiliaries:
        return above
    return universal + _PASSIVE if "aux" + _PASSIVE in auxiliaries else universal


def _with_antecedents(tree: BasicTree, edges: set[Edge]) -> set[Edge]:
    """Put the noun of each relative clause in the place of its pronoun, or in its gap."""
    for at, word in enumerate(tree.words):
        if marks.REF not in word.marks and marks.GAP not in word.marks:
            continue
        noun = antecedent(tree, at)
        if noun is None:
            continue
        if marks.GAP in word.marks:
            edges.add(Edge(at, noun, word.marks[marks.GAP]))
        if marks.REF in word.marks:
            own = {edge for edge in edges if edge.target == at and edge.source != noun}
            edges -= own
            edges |= {edge._replace(target=noun) for edge in own} | {Edge(noun, at, marks.REF)}
    return edges


def antecedent(tree: BasicTree, at: int) -> int | None:
    """Find the head of the nearest relative clause that holds the word `at`, if there is one."""
    nearest = None
    while at != NO_HEAD:
        word = tree.words[at]
        if word.relation.endswith(":relcl") and word.head != NO_HEAD:
            return word.head
        if nearest is None and word.universal == "acl" and word.head != NO_HEAD:
            nearest = word.head  # not every treebank has the subtype
        at = word.head
    return nearest
