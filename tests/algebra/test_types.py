import random
from itertools import combinations

import pytest

from amtool.algebra import EMPTY, Type, parse_type
from amtool.errors import AlgebraError


def random_types(seed, count=150):
    """Types over up to five sources, with requests and renames."""
    rng = random.Random(seed)
    names = ["s", "o", "o2", "mod", "art-snt1"]
    while count:
        sources = rng.sample(names, rng.randint(0, len(names)))
        edges = [
            (start, rng.choice(names) if rng.random() < 0.25 else target, target)
            for start, target in combinations(sources, 2)
            if rng.random() < 0.35
        ]
        try:
            type = Type.of(sources, edges)
        except AlgebraError:  # a rename collided with another name
            continue
        count -= 1
        yield type


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("()", "()"),
        (" ( s,o ) ", "(o(), s())"),
        ("(s(), o(s()))", "(o(s()))"),
        ("(s, o(s))", "(o(s()))"),
        ("(o(s_UNIFY_o2))", "(o(s_UNIFY_o2()))"),
        ("(o(s()_UNIFY_o2))", "(o(s_UNIFY_o2()))"),
        ("(o2(s_UNIFY_o()), s())", "(o2(s_UNIFY_o()), s())"),
        ("(op1(o(s())), op2(o(s())))", "(op1(o(s()), s()), op2(o(s()), s()))"),
        ("(art-snt2, art-snt1)", "(art-snt1(), art-snt2())"),
        ("(o(b, z_UNIFY_a))", "(o(z_UNIFY_a(), b()))"),
    ],
)
def test_every_spelling_prints_in_the_canonical_form(text, canonical):
    assert str(parse_type(text)) == canonical
    assert parse_type(text) == parse_type(canonical)


@pytest.mark.parametrize(
    "text",
    [
        *("", "s", "(s", "(s))", "(s,)", "(,s)", "(s)(o)", "(root)", "(s_UNIFY_o)"),
        *("(s(s))", "(s(o), o(s))", "(o(s_UNIFY_o2, o2))", "(o(s, s_UNIFY_o2))"),
        pytest.param("".join(f"(s{n}" for n in range(2000)) + ")" * 2000, id="deep"),
    ],
)
def test_a_malformed_type_is_refused(text):
    with pytest.raises(AlgebraError, match="malformed type"):
        parse_type(text)


@pytest.mark.parametrize(
    ("text", "requests"),
    [
        ("(s, o(s))", {"o": "(s)"}),
        ("(o(s_UNIFY_o2))", {"o": "(s)"}),
        ("(o2(s_UNIFY_o), s)", {"o2": "(s)", "s": "()"}),
        ("(op1(o(s)), op2(o(s)))", {"op1": "(o(s))", "op2": "(o(s))"}),
        ("(op1(o2(s_UNIFY_o), o))", {"op1": "(o2(s_UNIFY_o))"}),
    ],
)
def test_origins_and_their_requests(text, requests):
    type = parse_type(text)
    found = {origin: type.request(origin) for origin in type.origins}
    assert found == {origin: parse_type(request) for origin, request in requests.items()}


@pytest.mark.parametrize(
    ("head", "source", "argument", "result"),
    [
        ("(s, o)", "o", "()", "(s)"),
        ("(o(s))", "o", "(s)", "(s)"),
        ("(o(s_UNIFY_o2))", "o", "(s)", "(o2)"),
        ("(op1(s), op2(s))", "op1", "(s)", "(op2(s))"),
        ("(s)", "o", "()", None),
        ("(o(s))", "s", "()", None),
        ("(o(s))", "o", "()", None),
        ("(s, o)", "o", "(s)", None),
        ("(o(s_UNIFY_o2))", "o", "(o2)", None),
    ],
)
def test_apply_needs_an_origin_and_exactly_its_request(head, source, argument, result):
    assert parse_type(head).apply(source, parse_type(argument)) == (result and parse_type(result))


@pytest.mark.parametrize(
    ("modifier", "head", "allowed"),
    [
        ("(m)", "()", True),
        ("(m)", "(m, s)", True),
        ("(m, s)", "(s, o)", True),
        ("(m, s, o)", "(o(s))", True),
        ("(m, o(s))", "(o(s))", True),
        ("(m, o(s))", "(s, o)", False),
        ("(m, o(s_UNIFY_o2))", "(o(o2))", False),
        ("(m, s)", "(o)", False),
        ("(m(s))", "(m(s))", False),
        ("(o(m))", "(o(m))", False),
        ("(s)", "(s)", False),
    ],
)
def test_a_modifier_brings_nothing_that_its_head_lacks(modifier, head, allowed):
    assert parse_type(modifier).can_modify("m", parse_type(head)) == allowed


def test_a_printed_type_reads_back_the_same():
    for type in random_types(0):
        assert parse_type(str(type)) == type


def test_requests_are_types_and_survive_the_filling_of_other_sources():
    for type in random_types(1):
        for source in type.sources:
            request = type.request(source)
            assert Type.of(request.sources, request.edges) == request
            assert all(
                type.without({o}).request(source) == request for o in type.origins - {source}
            )


def test_apply_sets_are_what_applying_in_some_order_can_fill():
    for type in random_types(2):
        reached = [type]
        for step in reached:
            after = {step.apply(origin, step.request(origin)) for origin in step.origins}
            reached += after.difference(reached)
        sets = [s for size in range(6) for s in combinations(type.sources, size)]
        assert {type.without(s) for s in sets if type.can_fill(s)} == set(reached)
        assert EMPTY in reached
