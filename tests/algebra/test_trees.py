import random

import pytest

from amtool.algebra import (
    EMPTY,
    IGNORED,
    NO_HEAD,
    Entry,
    edge_label,
    evaluate,
    parse_constant,
    parse_type,
    split_label,
    term_type,
)
from amtool.errors import AlgebraError

# For each word, the edges of its constant and its type.
LEXICON = {
    "owls": ("", "()"),
    "mice": ("", "()"),
    "hoot": (":ARG1 (x<s>)", "(s)"),
    "hide": (":ARG1 (x<s>)", "(s)"),
    "hunt": (":ARG1 (x<s>) :ARG2 (y<o>)", "(s, o)"),
    "try": (":ARG1 (x<s>) :ARG2 (y<o>)", "(o(s))"),
    "seem": (":ARG1 (y<o>)", "(o(s))"),
    "force": (":ARG1 (x<s>) :ARG2 (y<o>) :ARG3 (z<o2>)", "(s, o2(s_UNIFY_o))"),
    "swap": (":ARG1 (x<s>) :ARG2 (y<o>) :ARG3 (z<o2>)", "(o2(s_UNIFY_o, o_UNIFY_s))"),
    "and": (":L (x<op1>) :R (y<op2>)", "(op1(s), op2(s))"),
    "softly": (":ARG1 (x<m>)", "(m)"),
    "while": (":ARG1 (x<m>) :ARG2 (y<o>)", "(m, o(s))"),
}


def tree_of(text):
    """Read "owls APP_s 1, hoot": each word with its label and head, but for the root."""
    entries = []
    for word, *arc in map(str.split, text.split(",")):
        label, head = arc or ("ROOT", NO_HEAD)
        constant = None
        if word in LEXICON:
            edges, type = LEXICON[word]
            constant, _ = parse_constant(f"(w<root> / {word} {edges})", parse_type(type))
        entries.append(Entry(constant, None, int(head), label))
    return tuple(entries)


def graph_of(tree):
    value = evaluate(tree)
    names = [tree[token].supertag.labels[node] for token, node in value.nodes]
    edges = {f"{names[a]} {label} {names[b]}" for a, b, label in value.edges}
    return names[value.root], sorted(names), edges


SENTENCES = {
    "arguments": ("owls APP_s 1, hunt, mice APP_o 1", "hunt ARG1 owls, hunt ARG2 mice"),
    "modifier": ("owls APP_s 1, hoot, softly MOD_m 1", "hoot ARG1 owls, softly ARG1 hoot"),
    "subject control": (
        "owls APP_s 1, try, to IGNORE -1, hoot APP_o 1",
        "try ARG1 owls, try ARG2 hoot, hoot ARG1 owls",
    ),
    "raising": ("owls APP_s 1, seem, hoot APP_o 1", "seem ARG1 hoot, hoot ARG1 owls"),
    "object control": (
        "owls APP_s 1, force, mice APP_o 1, hide APP_o2 1",
        "force ARG1 owls, force ARG2 mice, force ARG3 hide, hide ARG1 mice",
    ),
    "simultaneous renames": (
        "owls APP_s 1, swap, mice APP_o 1, hunt APP_o2 1",
        "swap ARG1 owls, swap ARG2 mice, swap ARG3 hunt, hunt ARG1 mice, hunt ARG2 owls",
    ),
    "coordination": (
        "owls APP_s 2, hoot APP_op1 2, and, seem APP_op2 2, hide APP_o 3",
        "and L hoot, and R seem, seem ARG1 hide, hoot ARG1 owls, hide ARG1 owls",
    ),
    "relative clause": (
        "mice, owls APP_s 2, hunt MOD_o 0",
        "hunt ARG1 owls, hunt ARG2 mice",
    ),
    "modifier that shares a source": (
        "owls APP_s 1, hoot, while MOD_m 1, hide APP_o 2",
        "hoot ARG1 owls, while ARG1 hoot, while ARG2 hide, hide ARG1 owls",
    ),
}


@pytest.mark.parametrize(("text", "edges"), SENTENCES.values(), ids=SENTENCES)
def test_a_construction_builds_its_graph_in_any_word_order(text, edges):
    tree, rng = tree_of(text), random.Random(0)
    words = [item.split() for item in text.split(",")]
    top = next(word for word, *arc in words if not arc)
    expected = top, sorted(word for word, *_ in words if word in LEXICON), set(edges.split(", "))
    for _ in range(10):
        assert term_type(tree) == EMPTY
        assert graph_of(tree) == expected
        order = rng.sample(range(len(tree)), len(tree))
        place = {NO_HEAD: NO_HEAD} | {old: new for new, old in enumerate(order)}
        tree = tuple(tree[old]._replace(head=place[tree[old].head]) for old in order)


def test_an_open_source_is_deleted_with_its_edges():
    tree = tree_of("try, hoot APP_o 0")
    assert term_type(tree) == parse_type("(s)")
    assert graph_of(tree) == ("try", ["hoot", "try"], {"try ARG2 hoot"})


def test_everything_under_an_ignored_token_is_skipped():
    assert graph_of(tree_of("owls, hunt IGNORE 0, mice APP_o2 1")) == ("owls", ["owls"], set())


@pytest.mark.parametrize("tree", [(), (IGNORED, IGNORED), tree_of("to")])
def test_a_tree_in_which_nothing_takes_part_has_no_type_and_no_graph(tree):
    assert term_type(tree) is None
    assert evaluate(tree) == ([], [], None)


def test_a_tree_may_be_deeper_than_the_recursion_limit():
    value = evaluate(tree_of("owls" + "".join(f", softly MOD_m {n}" for n in range(2000))))
    assert value.edges == [(n + 1, n, "ARG1") for n in range(2000)]


@pytest.mark.parametrize("check", [term_type, evaluate])
@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("owls APP_o 1, hoot", "token 2: .* no open source o"),
        ("owls APP_s 2, mice APP_s 2, hunt", "token 3: .* no open source s"),
        ("try, owls APP_o 0", "o requests"),
        ("hunt, hoot APP_o 0", "o requests"),
        ("owls APP_s 1, try", "filled before one that requests it"),
        ("owls, hunt MOD_o 0", "cannot modify"),
        ("hoot, to APP_s 0", "token 2 .* no supertag"),
        ("to, softly MOD_m 0", "token 1 .* no supertag"),
        ("owls, mice", "2 roots"),
        ("owls APP_s 1, hoot APP_s 0", "0 roots"),
        ("owls, softly MOD_m 2, softly MOD_m 1", "cycle"),
        ("hoot, owls APP_s 7", "token 2 is APP_s with head 8"),
        ("hoot, owls APP_s -1", "token 2 is APP_s with head 0"),
        ("hoot, owls ROOT 0", "token 2 is ROOT with head 1"),
        ("hoot, owls nsubj 0", "is not APP_x"),
    ],
)
def test_an_ill_formed_tree_is_refused_with_the_reason(check, text, problem):
    with pytest.raises(AlgebraError, match=problem):
        check(tree_of(text))


def test_a_label_splits_at_its_first_underscore():
    assert split_label(edge_label("APP", "a_b")) == ("APP", "a_b")
    assert split_label("IGNORE") == ("IGNORE", "")


@pytest.mark.parametrize("label", ["", "APP", "MOD_", "ROOT_s", "app_s"])
def test_other_labels_are_refused(label):
    with pytest.raises(AlgebraError):
        split_label(label)
