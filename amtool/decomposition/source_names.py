"""Give a shape's sources reusable names, so that like words get like supertags.

A token's own slots take the rule table's names, after the paper's object promotion and passive:
a verb with only an ARG2 calls it `s`. A source that a token only passes on keeps the name that it
has below, if that is free. Across APP a mismatch becomes a rename in the type. MOD cannot rename,
so a modifier takes its head's names for the sources that they share.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import count
from math import prod

from amtool.algebra import Type
from amtool.decomposition.blobs import Blobs, Claim
from amtool.decomposition.rules import Rules
from amtool.decomposition.shape import Shape

Names = dict[int, str]  # a source's name, by the token that fills it

SUBJECT = "s"
_OBJECT = re.compile(r"o(\d*)")


def name_sources(blobs: Blobs, shape: Shape, rules: Rules) -> dict[int, Names]:
    """Name the sources of each token of the tree.

    Returns:
        For each token, the name of each of its sources, keyed by the token that fills it.
    """
    names: dict[int, Names] = {}
    for token in reversed(shape.order):
        # A complement is best controlled through its subject, as the controlling verbs expect.
        controlled = () if token in shape.modifiers else shape.open[token]
        slots = {blobs.graph.nodes[claim.far].token for claim in blobs.claims[token]}
        passes_subject = any(
            names[slot][source] == SUBJECT
            for slot in slots
            for source in shape.types[token][slot] - slots
        )
        own = _name_slots(blobs, token, controlled, passes_subject, rules)
        names[token] = own
        for slot in list(own):
            passed_on = ((names[slot][source], source) for source in shape.types[token][slot])
            for name, source in sorted(passed_on):
                if source not in own:
                    own[source] = _free_name(name, own.values())
    for token in shape.order:
        if token in shape.modifiers:
            _agree_with_head(token, shape, names)
    return names


def lexical_type(token: int, shape: Shape, names: Mapping[int, Names]) -> Type:
    """Build a token's lexical type from the shape and the result of `name_sources`."""
    own = names[token]
    requests = (
        (own[source], names[source][requested], own[requested])
        for source, request in shape.types[token].items()
        for requested in request
    )
    return Type.of(own.values(), requests)


def _agree_with_head(modifier: int, shape: Shape, names: dict[int, Names]) -> None:
    """Give shared sources the head's names, and rename any other that had such a name."""
    head = shape.heads[modifier]
    agreed = {source: names[head][source] for source in shape.open[modifier] - {head}}
    wanted = {source: name for source, name in names[modifier].items() if source not in agreed}
    displaced = {source: name for source, name in wanted.items() if name in agreed.values()}
    names[modifier] = wanted | agreed
    for source, name in displaced.items():
        names[modifier][source] = _free_name(name, names[modifier].values())


def _name_slots(
    blobs: Blobs, token: int, controlled: Collection[int], passes_subject: bool, rules: Rules
) -> Names:
    """Name a token's own slots, choosing between the active and the passive namings.

    Args:
        controlled: The sources that the token leaves open for its head. One of them is preferred as
            the subject.
        passes_subject: Whether the token passes on an argument's subject, so that `s` is best left
            free.
    """
    nodes = blobs.graph.nodes

    def precedence(claim: Claim) -> tuple[bool, bool, str, str, int]:
        near = nodes[claim.near]
        label = "" if near.lexical else near.label
        return claim.taken_over, not near.lexical, claim.edge.label, label, nodes[claim.far].token

    names: Names = {}
    weights: dict[int, float] = {}
    for claim in sorted(blobs.claims[token], key=precedence):
        filler = nodes[claim.far].token
        if filler not in names:  # parallel edges share a slot
            source = f"{claim.source}-of" if claim.taken_over else claim.source
            names[filler] = _free_name(source, names.values())
            weights[filler] = rules.subject_weight(claim.edge.label)
    if not any(map(_OBJECT.fullmatch, names.values())):
        return names

    def preference(variant: Names) -> tuple[bool, bool, float]:
        subject = next((filler for filler, name in variant.items() if name == SUBJECT), None)
        weight = 1.0 if subject is None else weights[subject]
        # As floats, a product over very many objects becomes infinite instead of raising.
        weight /= prod(float(_object_number(name) or 1) for name in variant.values())
        return subject in controlled, passes_subject and subject is None, weight

    return max(_variants(names), key=preference)


def _variants(names: Names) -> Iterator[Names]:
    """The active naming and each passive one, with the objects promoted as far as they go."""
    active = _promoted(names)
    yield active
    for name in sorted(filter(_object_number, active.values()), key=_object_number):
        swap = {name: SUBJECT, SUBJECT: name}
        yield _promoted({filler: swap.get(old, old) for filler, old in active.items()})


def _promoted(names: Names) -> Names:
    """Renumber the objects as o, o2, ... without gaps."""
    objects = [filler for filler in names if _object_number(names[filler])]
    objects.sort(key=lambda filler: _object_number(names[filler]))
    return names | {filler: f"o{n}" if n > 1 else "o" for n, filler in enumerate(objects, 1)}


def _object_number(name: str) -> int:
    """1 for `o`, 2 for `o2` and so on; 0 for a source that is no object."""
    match = _OBJECT.fullmatch(name)
    return int(match[1] or 1) if match else 0


def _free_name(name: str, taken: Collection[str]) -> str:
    """`name`, or else the first free one of name2, name3, ..."""
    if name not in taken:
        return name
    stem = name.rstrip("0123456789")
    used = set(taken)
    return next(f"{stem}{n}" for n in count(2) if f"{stem}{n}" not in used)
