"""The bracket notation of a constant's graph, as am-tools writes it.

>>> from amtool.algebra import parse_type
>>> verb, _ = parse_constant("(v<root> / --LEX-- :ARG2 (y<o>) :ARG1 (x<s>))", parse_type("(s, o)"))
>>> print(format_graph(verb))
(a<root> / --LEX--  :ARG1 (b<s>)  :ARG2 (c<o>))

It looks like PENMAN but has source marks and anonymous nodes, so `penman` cannot read it.
A role that ends in `-of` is an inverted edge. Odd characters in a role are percent-encoded.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from string import ascii_lowercase
from urllib.parse import quote, unquote

from amtool.algebra.constants import MAX_NODES, Constant, links
from amtool.algebra.types import ROOT_SOURCE, Type
from amtool.errors import AlgebraError

LEXICAL = "--LEX--"
_ESCAPES = {"\\": "\\", '"': '"', "t": "\t", "n": "\n", "r": "\r"}
_ESCAPED = str.maketrans({character: "\\" + letter for letter, character in _ESCAPES.items()})
_STRING = re.compile(r'"(?:\\.|[^"\\])*+"', re.DOTALL)
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*+"?|:\S+|<[^<>]*>|[()/]|[^\s()/<>":]+|\S', re.DOTALL)
_MAX_TOKENS = 20 * MAX_NODES
_BARE = re.compile(r'[^\s()/<>":]+')


def variable(node: int) -> str:
    """Return the variable that `format_graph` gives to a node: a to z, then a1, b1 and so on."""
    round_, letter = divmod(node, len(ascii_lowercase))
    return ascii_lowercase[letter] + (str(round_) if round_ else "")


@lru_cache(maxsize=1 << 14)
def format_graph(constant: Constant) -> str:
    """Write a constant's graph in bracket notation, without its type."""
    unwritten = [sorted(near) for near in links(len(constant.labels), constant.edges)]
    seen: set[int] = set()

    def show(node: int) -> str:
        if node in seen:
            return variable(node)
        seen.add(node)
        sources = [source for source, slot in constant.slots if slot == node]
        if node == 0:
            sources.insert(0, ROOT_SOURCE)
        text = variable(node) + (f"<{','.join(sources)}>" if sources else "")
        label = constant.labels[node]
        if node == constant.lexical:
            text += f" / {LEXICAL}"
        elif label is not None:
            text += f" / {_format_label(label)}"
        while unwritten[node]:
            link = unwritten[node].pop(0)
            incoming, role, other = link
            unwritten[other].remove(link._replace(incoming=not incoming, other=node))
            text += f"  :{_format_role(role, incoming)} {show(other)}"
        return f"({text})"

    return show(0)


def _format_label(label: str) -> str:
    if label != LEXICAL and re.fullmatch(r"[\w-]+", label, re.ASCII):
        return label
    return f'"{label.translate(_ESCAPED)}"'


def _format_role(label: str, inverted: bool) -> str:
    role = re.sub("-of$", "%2Dof", quote(label, safe="+/*'"))
    return role + "-of" if inverted else role


@lru_cache(maxsize=1 << 14)
def parse_constant(graph: str, type: Type) -> tuple[Constant, Mapping[str, int]]:
    """Read a constant from its graph in bracket notation and its type.

    Returns:
        The constant, and the node that each variable of `graph` stands for.

    Raises:
        AlgebraError: If the graph is malformed, or its sources do not fit `type`.
    """
    try:
        reader = _Reader(graph)
        reader.node(depth=0)
        if reader.tokens:
            raise AlgebraError("there is text after the last bracket")
        if ROOT_SOURCE not in reader.sources:
            raise AlgebraError("no node is marked <root>")
        root = reader.sources.pop(ROOT_SOURCE)
        constant, number = Constant.of(
            reader.labels,
            reader.edges,
            reader.sources,
            root=root,
            lexical=reader.lexical,
            type=type,
        )
    except AlgebraError as error:
        raise AlgebraError(f"malformed supertag {graph[:80]!r}: {error.problem}") from None
    return constant, {name: number[node] for name, node in reader.variables.items()}


class _Reader:
    """Recursive descent over the tokens of one graph."""

    def __init__(self, text: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(text)[::-1]  # a stack: the next one is last
        if len(self.tokens) > _MAX_TOKENS:
            raise AlgebraError(f"it has more than {_MAX_TOKENS:,} symbols")
        self.labels: list[str | None] = []
        self.edges: list[tuple[int, int, str]] = []
        self.sources: dict[str, int] = {}
        self.variables: dict[str, int] = {}
        self.lexical: int | None = None

    def node(self, depth: int) -> int:
        """Read a node with everything under it, and return its number."""
        if depth > MAX_NODES:
            raise AlgebraError(f"it is nested more than {MAX_NODES} deep")
        if not self._next_is("("):
            return self._leaf()
        self._take()
        named = self.tokens and _BARE.fullmatch(self.tokens[-1])
        node = self._named(self._take()) if named else self._new()
        self._read_sources(node)
        if self._next_is("/"):
            self._take()
            self._read_label(node)
        while self._next_is(":"):
            role = self._take()[1:]
            child = self.node(depth + 1)
            ends = (child, node) if role.endswith("-of") else (node, child)
            self.edges.append((*ends, unquote(role.removesuffix("-of"))))
        if self._take() != ")":
            raise AlgebraError("expected a role or a closing bracket")
        return node

    def _leaf(self) -> int:
        """Read a node that has no brackets: a variable, a label, or just a source mark."""
        word = self.tokens[-1] if self.tokens else ""
        if word in self.variables or re.fullmatch(r"[a-z]\d*", word):
            node = self._named(self._take())
        else:
            node = self._new()
            if not word.startswith("<"):
                self._read_label(node)
        self._read_sources(node)
        return node

    def _read_sources(self, node: int) -> None:
        if self._next_is("<"):
            for source in self._take()[1:-1].split(","):
                if self.sources.setdefault(source.strip(), node) != node:
                    raise AlgebraError(f"the source {source} marks two nodes")

    def _read_label(self, node: int) -> None:
        word = self._take()
        if word == LEXICAL:
            if self.lexical not in (None, node):
                raise AlgebraError(f"two nodes are labelled {LEXICAL}")
            self.lexical = node
        elif _STRING.fullmatch(word):
            self.labels[node] = re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[0]), word[1:-1])
        elif _BARE.fullmatch(word):
            self.labels[node] = word
        else:
            raise AlgebraError(f"expected a label, found {word[:40]!r}")

    def _named(self, name: str) -> int:
        if name not in self.variables:
            self.variables[name] = self._new()
        return self.variables[name]

    def _new(self) -> int:
        self.labels.append(None)
        return len(self.labels) - 1

    def _next_is(self, start: str) -> bool:
        return bool(self.tokens) and self.tokens[-1].startswith(start)

    def _take(self) -> str:
        if not self.tokens:
            raise AlgebraError("it ends too early")
        return self.tokens.pop()
