"""Make a parsed tree's graph well-formed: one quantifier for each noun, a noun for each quantifier.

Types do not see to that, since a determiner is a modifier and a noun may bring a quantifier of its
own. A quick count over the tree clears most sentences. The others are evaluated, and mended by the
least change that keeps every word's meaning:

    a noun with none        gets the abstract quantifier of its kind
    a noun with two         loses an abstract one; a stray determiner moves to a noun that lacks one
    a determiner on a verb  makes a noun of it, if it has no arguments
    any other quantifier    gets an abstract noun, as *some* has in *some left*

The count is one pass over the tree. A round of repair evaluates the tree once, and there are at
most MAX_ROUNDS of them.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from amtool.algebra import APP, IGNORE, IGNORED, MOD, Constant, Entry, Tree, edge_label, evaluate
from amtool.algebra.editing import EntryEditor
from amtool.decomposition.templates import expand, template_for
from amtool.errors import AlgebraError
from amtool.graphbanks.eds.labelling import BOUND, HOURS, noun_predicate
from amtool.graphs.graph import Token
from amtool.text.words import words_of

MAX_ROUNDS = 6  # one repair can call for another, but a third is rare

# The abstract predicates that are nouns, under the quantifier that each has when it has no word.
_ABSTRACT_NOUNS = {
    "proper_q": "named dofw dofm mofy yofc",
    "pronoun_q": "pron recip_pro",
    "def_implicit_q": f"time_n place_n non_day_time {' '.join(HOURS)}",
    "udef_q": """named_n generic_entity nominalization part_of thing person manner reason season
        holiday era interval elliptical_n abstr_deg year_range temp property meas_np num_seq
        exchange_n""",
}
_USUAL_QUANTIFIER = {noun: q for q, nouns in _ABSTRACT_NOUNS.items() for noun in nouns.split()}
_RELATIONS = ("poss", "compound", "appos", "neg", "loc_nonsp", "subord", "unknown", "measure")
_NOUN = re.compile(r"_.+(?:_n(?:_[^_]*)?|/(?:nn\w*|fw)_u_unknown|_n_unknown)")
_NO_NOUN = re.compile(r"_.+(?:_[vap](?:_[^_]*)?|/(?:vb|jj|rb)\w*_u_unknown)")
_QUANTIFIER = re.compile(r".+_q(?:_[^_]*)?")
_ARTICLES = ("the", "a", "an")
_THIRD_PERSON = (("PERS", "3"),)


class _Node(NamedTuple):
    """A node of a tree's graph: its token, its number in the supertag, and its label."""

    token: int
    number: int
    label: str


def with_quantifiers(tree: Tree, tokens: Sequence[Token]) -> Tree:
    """Repair a well-typed tree so that its graph's quantifiers and nouns pair up one to one."""
    if _passes_quick_check(tree):
        return tree
    for _ in range(MAX_ROUNDS):
        repair = _Repair(tree, tokens)
        repair.run()
        if not repair.changed:
            break
        tree = tuple(repair.tree)
    return tree


@lru_cache(maxsize=1 << 15)
def _quantifier_bounds(label: str) -> tuple[int, int]:
    """The least and the most quantifiers of a node. Its label may be a template."""
    if label in _USUAL_QUANTIFIER or _NOUN.fullmatch(label):
        return 1, 1
    is_no_noun = label in _RELATIONS or _NO_NOUN.fullmatch(label) or _QUANTIFIER.fullmatch(label)
    return (0, 0) if is_no_noun else (0, 1)  # a number or a conjunction may be either


def _passes_quick_check(tree: Tree) -> bool:
    """True only if all is well. A tree with an unusual supertag is left for a closer look."""
    lacking, room = [0] * len(tree), [0] * len(tree)
    for token, (supertag, template, head, label, _, _) in enumerate(tree):
        if supertag is not None:
            profile = _profile(supertag, template)
            if profile is None:
                return False
            least, most, source = profile
            lacking[token] += least
            room[token] += most
            if source:
                noun = head if label == edge_label(MOD, source) else _argument(tree, token, source)
                if noun is None:
                    return False
                lacking[noun] -= 1
                room[noun] -= 1
    return max(lacking, default=0) <= 0 and min(room, default=0) >= 0


def _argument(tree: Tree, head: int, source: str) -> int | None:
    label = edge_label(APP, source)
    return next((at for at, e in enumerate(tree) if e.head == head and e.label == label), None)


@lru_cache(maxsize=1 << 14)
def _profile(supertag: Constant, template: str | None) -> tuple[int, int, str | None] | None:
    """Sum up a supertag for the quick check, or return None if it is too unusual for that.

    The result is the least and the most further quantifiers that its root may get, and the source
    that the supertag itself quantifies, if any.
    """
    bound = [(source, target) for source, target, label in supertag.edges if label == BOUND]
    sources = {node: name for name, node in supertag.slots}
    outside = [sources[target] for _, target in bound if target in sources]
    if len(outside) > 1 or any(source in sources for source, _ in bound):
        return None
    needs = {}
    for node in supertag.own_nodes:
        label = supertag.labels[node] or template or ""
        own = sum(target == node for _, target in bound)
        least, most = (count - own for count in _quantifier_bounds(label))
        needs[node] = least, most
        lacks_noun = _QUANTIFIER.fullmatch(label) and all(source != node for source, _ in bound)
        if lacks_noun or (node and not least <= 0 <= most):
            return None
    least, most = needs.get(0, (0, 1))
    return least, most, outside[0] if outside else None


class _Repair:
    """One round, which changes each token at most once, so that its nodes' numbers hold."""

    def __init__(self, tree: Tree, tokens: Sequence[Token]) -> None:
        self.tree, self.tokens = list(tree), tokens
        self.changed: set[int] = set()
        self.has_properties = any(entry.properties for entry in tree)
        self.children: list[list[int]] = [[] for _ in tree]
        for token, entry in enumerate(tree):
            if entry.label != IGNORE and entry.head >= 0:
                self.children[entry.head].append(token)
        value = evaluate(tree)
        nodes = [_Node(token, number, self._label(token, number)) for token, number in value.nodes]
        self.quantifiers: dict[_Node, list[_Node]] = {n: [] for n in nodes if n.token < len(tokens)}
        self.pointed_at = {nodes[target] for _, target, _ in value.edges}
        self.with_arguments = {nodes[source] for source, _, _ in value.edges}
        for source, target, label in value.edges:
            if label == BOUND and nodes[target] in self.quantifiers:
                self.quantifiers[nodes[target]].append(nodes[source])

    def run(self) -> None:
        """Deal with surplus quantifiers first, and then with missing quantifiers and nouns."""
        for node, quantifiers in self.quantifiers.items():
            least, most = _quantifier_bounds(node.label)
            if len(quantifiers) > most and not (most == 0 and self._make_noun(node)):
                for surplus in sorted(quantifiers, key=self._preference)[most:]:
                    self._repair_stray(surplus, node if least else None)
        binding = {quantifier for found in self.quantifiers.values() for quantifier in found}
        for node, quantifiers in self.quantifiers.items():
            if len(quantifiers) < _quantifier_bounds(node.label)[0]:
                self._add_quantifier(node)
            elif node not in binding and _QUANTIFIER.fullmatch(node.label):
                self._repair_stray(node, None)

    def _label(self, token: int, number: int) -> str:
        entry = self.tree[token]
        assert entry.supertag is not None
        label = entry.supertag.labels[number]
        return label or expand(entry.lexical_label or "", self.tokens[token]) or ""

    def _preference(self, quantifier: _Node) -> tuple[bool, bool, int]:
        """Which of two to keep: one with a word of its own, *no* above all, and then the later."""
        return not quantifier.label.startswith("_"), quantifier.label != "_no_q", -quantifier.token

    def _repair_stray(self, quantifier: _Node, noun: _Node | None) -> None:
        """Deal with a quantifier that has no noun to itself."""
        if quantifier.token in self.changed:
            return
        if quantifier.label.startswith("_"):
            done = self._move(quantifier) or self._drop_article(quantifier)
        else:
            done = self._remove(quantifier)
        if not done:
            self._add_noun(quantifier, "part_of" if noun else "generic_entity")

    def _set(self, token: int, entry: Entry) -> bool:
        """Replace a token's entry unless this round has changed it. Return whether it was done."""
        if token in self.changed:
            return False
        self.tree[token] = entry
        self.changed.add(token)
        return True

    def _add_quantifier(self, noun: _Node) -> None:
        if noun.token in self.changed:
            return
        editor = EntryEditor(self.tree[noun.token])
        quantifier = editor.add(_USUAL_QUANTIFIER.get(noun.label, "udef_q"))
        editor.edges.append((quantifier, noun.number, BOUND))
        phrase = self._subtree(noun.token)
        if noun.number == editor.root and len(phrase) > 1:
            editor.spans[quantifier] = min(phrase), max(phrase) + 1
        self._set(noun.token, editor.entry())

    def _add_noun(self, quantifier: _Node, label: str) -> None:
        """Give a quantifier an abstract noun, whose ARG1 is whatever the quantifier pointed at."""
        editor = EntryEditor(self.tree[quantifier.token])
        noun = editor.add(label, _THIRD_PERSON if self.has_properties else ())
        editor.edges = [
            (noun, edge[1], "ARG1") if (edge[0], edge[2]) == (quantifier.number, BOUND) else edge
            for edge in editor.edges
        ]
        editor.edges.append((quantifier.number, noun, BOUND))
        self._set(quantifier.token, editor.entry())

    def _make_noun(self, node: _Node) -> bool:
        """Relabel a quantified word with no arguments as a noun. Return whether it was done."""
        entry, token = self.tree[node.token], self.tokens[node.token]
        if node.token in self.changed or node in self.with_arguments:
            return False
        if not entry.supertag or entry.supertag.lexical != node.number or not token.form.isalpha():
            return False
        if words_of(self.tokens)[node.token].kind == "weather":
            return False
        label = noun_predicate(token.form.lower())
        editor = EntryEditor(entry._replace(lexical_label=template_for(label, token)))
        if self.has_properties:
            is_plural = label != f"_{token.form.lower()}_n_1"
            editor.properties[node.number] = (*_THIRD_PERSON, ("NUM", "pl" if is_plural else "sg"))
        return self._set(node.token, editor.entry())

    def _remove(self, quantifier: _Node) -> bool:
        """Delete an abstract quantifier if the tree can spare it. Return whether it was done."""
        entry = self.tree[quantifier.token]
        assert entry.supertag is not None
        others = [node for node in entry.supertag.own_nodes if node != quantifier.number]
        editor = EntryEditor(entry)
        if quantifier.number == editor.root:
            if self.children[quantifier.token] and quantifier in self.pointed_at:
                return False
            if not entry.label.startswith(MOD):
                return False
            if not others:
                return not self.children[quantifier.token] and self._set(quantifier.token, IGNORED)
            editor.root = others[0]
        editor.remove(quantifier.number)
        try:
            return self._set(quantifier.token, editor.entry())
        except AlgebraError:  # the quantifier holds its supertag together
            return False

    def _move(self, determiner: _Node) -> bool:
        """Attach a determiner to the next noun, if that has none and no other stands between."""
        entry = self.tree[determiner.token]
        if not self._is_plain_modifier(determiner.token):
            return False
        for noun, quantifiers in self.quantifiers.items():
            if noun.token <= determiner.token:
                continue
            if noun.label.startswith("_") and _QUANTIFIER.fullmatch(noun.label):
                return False
            if noun.number == 0 and _NOUN.fullmatch(noun.label):
                if noun.token == entry.head or any(q.token != noun.token for q in quantifiers):
                    return False
                self.changed.add(noun.token)  # the next round sees to its quantifiers
                return self._set(determiner.token, entry._replace(head=noun.token))
        return False

    def _drop_article(self, determiner: _Node) -> bool:
        is_article = self.tokens[determiner.token].form.lower() in _ARTICLES
        plain = is_article and self._is_plain_modifier(determiner.token)
        return plain and self._set(determiner.token, IGNORED)

    def _is_plain_modifier(self, token: int) -> bool:
        """A modifier with no children and one source fits any head, and no head misses it."""
        supertag, label = self.tree[token].supertag, self.tree[token].label
        alone = supertag is not None and len(supertag.type.sources) == 1
        return alone and label.startswith(MOD) and not self.children[token]

    def _subtree(self, token: int) -> list[int]:
        found = [token]
        for member in found:
            found += self.children[member]
        return found
