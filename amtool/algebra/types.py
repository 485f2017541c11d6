"""Types say which sources of a graph are open, and what may fill them.

A type is a transitively closed DAG over source names. The edge `(a, x, b)` says that whatever
fills `a` must have an open source that it calls `x`, which then becomes our `b`. An object
control verb asks for a complement whose subject is the verb's own object:

>>> persuade = parse_type("(s, o2(s_UNIFY_o))")
>>> print(persuade.request("o2"))
(s())
>>> print(persuade.apply("o2", parse_type("(s)")))
(o(), s())

The type ⊥ of a token with no graph is None, which is not the empty type `()`.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from amtool.errors import AlgebraError

ROOT_SOURCE = "root"
RENAME = "_UNIFY_"
MAX_DEPTH = 50


@dataclass(frozen=True)
class Type:
    """The open sources of a graph, with their requests.

    Build one with `Type.of` or `parse_type`, which close and check the edges.

    Attributes:
        sources: All the source names, including those that only occur in a request.
        edges: Triples (requesting source, name within the request, requested source).
    """

    sources: frozenset[str] = frozenset()
    edges: frozenset[tuple[str, str, str]] = frozenset()

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle it as its spelling, which unlike its sets is the same in every process."""
        return parse_type, (str(self),)

    @staticmethod
    def of(sources: Iterable[str], edges: Iterable[tuple[str, str, str]] = ()) -> "Type":
        """Build a type from the transitive closure of `edges`, whose ends must be in `sources`.

        Raises:
            AlgebraError: If a source is called `root`, the requests form a cycle, or a request's
                renaming is not one-to-one.
        """
        return _closed(frozenset(sources), frozenset(edges))

    @cached_property
    def origins(self) -> frozenset[str]:
        """The sources that nothing requests, which can be filled now."""
        return self.sources - {target for _, _, target in self.edges}

    def renaming(self, source: str) -> dict[str, str]:
        """Map the open sources of whatever fills `source` to the names that they get here."""
        return {label: target for start, label, target in self.edges if start == source}

    def request(self, source: str) -> "Type":
        """Return the type that an argument must have to fill `source`."""
        name = {ours: theirs for theirs, ours in self.renaming(source).items()}
        edges = (
            (name[start], label, name[target])
            for start, label, target in self.edges
            if start in name and target in name
        )
        return Type(frozenset(name.values()), frozenset(edges))

    def without(self, sources: Collection[str]) -> "Type":
        """Return the type that is left once `sources` and the edges at them are removed."""
        edges = (edge for edge in self.edges if edge[0] not in sources and edge[2] not in sources)
        return Type(self.sources.difference(sources), frozenset(edges))

    def can_fill(self, sources: Collection[str]) -> bool:
        """Check that `sources` is an apply set: some order fills each while it is an origin."""
        return self.sources.issuperset(sources) and all(
            start in sources for start, _, target in self.edges if target in sources
        )

    def apply(self, source: str, argument: "Type") -> "Type | None":
        """Return the type after APP_source with `argument`, or None if that is not allowed."""
        if source in self.origins and self.request(source) == argument:
            return self.without({source})
        return None

    def can_modify(self, source: str, head: "Type") -> bool:
        """Check that a modifier of this type may attach to `head` by MOD_source.

        `source` must be an origin with an empty request, and the rest of the modifier's type must
        be part of the head's.
        """
        if source not in self.origins or self.renaming(source):
            return False
        return self.sources - {source} <= head.sources and self.edges <= head.edges

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        def show(items: Iterable[tuple[str, str]]) -> str:
            return "(" + ", ".join(show_item(*item) for item in sorted(items)) + ")"

        def show_item(name: str, label: str) -> str:
            children = show((ours, theirs) for theirs, ours in self.renaming(name).items())
            return (name if label == name else label + RENAME + name) + children

        return show((origin, origin) for origin in self.origins)


EMPTY = Type()


@lru_cache(maxsize=1 << 14)
def _closed(sources: frozenset[str], edges: frozenset[tuple[str, str, str]]) -> Type:
    if ROOT_SOURCE in sources:
        raise AlgebraError("root is not a source that a type can hold")
    labels: dict[str, dict[str, str]] = {source: {} for source in sorted(sources)}
    for start, label, target in sorted(edges):
        if labels[start].setdefault(target, label) != label:
            raise AlgebraError(f"{start} requests {target} under two names")
    for middle in labels:  # Warshall's algorithm
        for children in labels.values():
            if middle in children:
                for target in list(labels[middle]):
                    children.setdefault(target, target)
    for source, children in labels.items():
        if source in children:
            raise AlgebraError(f"{source} requests itself")
        if len(set(children.values())) < len(children):
            raise AlgebraError(f"{source} requests two sources under one name")
    closure = (
        (start, label, target)
        for start, children in labels.items()
        for target, label in children.items()
    )
    return Type(sources, frozenset(closure))


_NAME = r"(?:(?!_UNIFY_)[^(),])+"
# am-tools may put a rename around the children: `s()_UNIFY_o2`.
_ITEM = re.compile(rf"(?:(?P<label>{_NAME})(?:\(\))?{RENAME})?(?P<name>{_NAME})")


@lru_cache(maxsize=1 << 14)
def parse_type(text: str) -> Type:
    """Read a type in any spelling that am-parser or am-tools writes.

    Raises:
        AlgebraError: If the text is malformed, or `Type.of` refuses what it describes.
    """
    compact = "".join(text.split())
    sources: set[str] = set()
    edges: set[tuple[str, str, str]] = set()

    def read_items(at: int, parent: str | None, depth: int) -> int:
        """Read the bracket that opens at `at`, and return the position after it."""
        if depth > MAX_DEPTH:
            raise AlgebraError(f"it is nested more than {MAX_DEPTH} deep")
        if compact.startswith("()", at):
            return at + 2
        separator = "("
        while compact.startswith(separator, at):
            item = _ITEM.match(compact, at + 1)
            if not item:
                break
            name, at, separator = item["name"], item.end(), ","
            sources.add(name)
            if parent is not None:
                edges.add((parent, item["label"] or name, name))
            elif item["label"]:
                raise AlgebraError("only a requested source can be renamed")
            if compact.startswith("(", at):
                at = read_items(at, name, depth + 1)
            if compact.startswith(")", at):
                return at + 1
        raise AlgebraError("expected source names in brackets, such as (s, o(s))")

    try:
        if read_items(0, None, 0) < len(compact):
            raise AlgebraError("there is text after the last bracket")
        return Type.of(sources, edges)
    except AlgebraError as error:
        raise AlgebraError(f"malformed type {text[:80]!r}: {error.problem}") from None
