import pickle
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest

from amtool.algebra import EMPTY, NO_HEAD, Constant, Entry, parse_type, split_label, term_type
from amtool.decoding import (
    Forest,
    Supertags,
    TypeTable,
    batch,
    best_heads,
    best_trees,
    best_typings,
    chart,
    filling,
)

TYPES = [
    *("()", "(s)", "(m)", "(s, o)", "(m, s)", "(o(s))", "(s, o2(s_UNIFY_o))", "(m, o(s))"),
    *("(o(m), s)", "(o(s), o2(s))", "(o(o2(s)))", "(m, s, o)", "(o2(s))", "(unfillable, s)"),
]
LABELS = ["APP_m", "APP_o", "APP_o2", "APP_s", "IGNORE", "MOD_m", "MOD_s", "ROOT"]


def table_of(types, labels):
    return TypeTable([None, *map(parse_type, types)], labels)


TABLE = table_of(TYPES, LABELS)


class Typing(NamedTuple):
    types: list[int]
    labels: list[int]
    heads: list[int]
    dropped: int


def best_typing(table, heads, root, type_scores, label_scores, **options):
    """Decode a batch of one sentence."""
    forest = Forest(np.array([len(heads)]), np.array([root]), np.array(heads), None)
    *columns, dropped = best_typings(
        table, forest, Supertags.of(type_scores.copy()), lambda *_: label_scores.copy(), **options
    )
    return Typing(*(column.tolist() for column in columns), dropped.item())


@cache
def constant_of(type):
    slots = {source: node for node, source in enumerate(sorted(type.sources), start=1)}
    edges = [(0, node, source) for source, node in slots.items()]
    labels = ["x"] + [None] * len(slots)
    constant, _ = Constant.of(labels, edges, slots, root=0, lexical=None, type=type)
    return constant


def checked_type(table, typing):
    """The term type by the algebra, which raises if there is none."""
    return term_type(
        tuple(
            Entry(constant_of(table.types[type]) if type else None, None, head, table.labels[label])
            for type, label, head in zip(typing.types, typing.labels, typing.heads, strict=True)
        )
    )


def score_of(typing, type_scores, label_scores, penalty):
    total = sum(type_scores[token, type] for token, type in enumerate(typing.types))
    arcs = [token for token, head in enumerate(typing.heads) if head != NO_HEAD]
    total += sum(label_scores[token, typing.labels[token]] for token in arcs)
    return total - penalty * len(checked_type(TABLE, typing).sources)


def term_by_trial(type, operations):
    """Modify first, then apply whatever can be applied, until nothing is left."""
    if not all(term.can_modify(source, type) for kind, source, term in operations if kind == "MOD"):
        return None
    waiting = [(source, term) for kind, source, term in operations if kind == "APP"]
    while waiting:
        ready = next((argument for argument in waiting if type.apply(*argument)), None)
        if ready is None:
            return None
        waiting.remove(ready)
        type = type.apply(*ready)
    return type


def best_by_enumeration(heads, type_scores, label_scores, penalty, k):
    """The best score of all well-typed analyses, and whether a word takes part in that one."""

    def children(token):
        return [child for child, head in enumerate(heads) if head == token]

    def ignored(token):
        return type_scores[token, 0] + sum(map(ignored, children(token)))

    def attachments(child):
        yield ignored(child), None
        for (score, term, _), label in product(analyses(child), range(len(LABELS))):
            if "_" in LABELS[label] and label_scores[child, label] > -np.inf:
                yield score + label_scores[child, label], (*split_label(LABELS[label]), term)

    def analyses(token):
        types = [t for t in 1 + np.argsort(-type_scores[token, 1:])[:k] if allowed[token, t]]
        for choice in product(*map(attachments, children(token))):
            operations = [operation for _, operation in choice if operation]
            for type in types:
                term = term_by_trial(TABLE.types[type], operations)
                if term:
                    score = type_scores[token, type] + sum(score for score, _ in choice)
                    yield score, term, bool(operations)

    root, allowed = len(heads) - 1, type_scores > -np.inf
    outside = sum(ignored(token) for token in range(root) if heads[token] == NO_HEAD)
    return max(
        (score + outside - penalty * len(term.sources), has_word)
        for score, term, has_word in analyses(root)
    )


def random_case(rng, size, allowed):
    """A tree whose root is last, `allowed` types for each token, and about four labels."""
    heads = [int(rng.integers(token + 1, min(token + 4, size))) for token in range(size - 1)]
    scale = rng.choice([1, 4])
    type_scores = -rng.exponential(scale, (size, len(TABLE.types)))
    type_scores[:, 0] -= 3 * scale
    for row in type_scores:
        row[2 + rng.permutation(len(TYPES) - 1)[allowed - 1 :]] = -np.inf
    label_scores = -rng.exponential(scale, (size, len(LABELS)))
    label_scores[rng.random(label_scores.shape) < 0.3] = -np.inf
    return [*heads, NO_HEAD], type_scores, label_scores


@pytest.mark.parametrize("wide", [filling.WIDE, 0], ids=["scan", "assignment"])
def test_the_typing_is_the_best_of_all_well_typed_ones(wide, monkeypatch):
    monkeypatch.setattr(filling, "WIDE", wide)
    monkeypatch.setattr(filling, "FEW", 0)
    rng, compared = np.random.default_rng(0), 0
    for _ in range(150):
        size, penalty = int(rng.integers(2, 6)), rng.choice([0.0, 1.0, 20.0])
        heads, *scores = random_case(rng, size, allowed=3)
        typing = best_typing(TABLE, heads, size - 1, *scores, open_penalty=penalty)
        best, has_word = best_by_enumeration(heads, *scores, penalty, k=6)
        if has_word:
            assert score_of(typing, *scores, penalty) == pytest.approx(best)
            compared += 1
    assert compared > 100


def test_assignment_and_scan_agree_on_larger_trees(monkeypatch):
    rng = np.random.default_rng(1)
    for _ in range(100):
        heads, *scores = random_case(rng, 12, allowed=int(rng.integers(3, 10)))
        heads[:8] = rng.integers(8, 12, size=8).tolist()
        totals = []
        for wide in (9, 0):
            monkeypatch.setattr(filling, "WIDE", wide)
            monkeypatch.setattr(filling, "FEW", 0)
            typing = best_typing(TABLE, heads, 11, *scores, k=len(TYPES), open_penalty=1.0)
            totals.append(score_of(typing, *scores, 1.0))
        assert totals[0] == pytest.approx(totals[1])


def test_the_typing_is_at_least_as_good_as_any_over_the_k_best_types():
    rng = np.random.default_rng(2)
    for _ in range(100):
        heads, *scores = random_case(rng, 4, allowed=len(TYPES))
        typing = best_typing(TABLE, heads, 3, *scores, k=2, open_penalty=1.0)
        best, has_word = best_by_enumeration(heads, *scores, 1.0, k=2)
        assert not has_word or score_of(typing, *scores, 1.0) >= best - 1e-9


@pytest.mark.parametrize("spoilt_by", [-np.inf, np.nan])
def test_any_scores_decode_to_a_well_typed_tree(spoilt_by):
    rng = np.random.default_rng(3)
    for _ in range(200):
        size, share = int(rng.integers(1, 16)), rng.choice([0, 0.3, 0.9, 1])
        widths = size + 1, len(TABLE.types), len(LABELS)
        arcs, types, labels = (-rng.exponential(5, (size, w)).astype(np.float32) for w in widths)
        types[:, 0] += rng.choice([0, 10])
        for scores in (arcs, types, labels):
            scores[rng.random(scores.shape) < share] = spoilt_by
        heads = best_heads(arcs, types.argmax(axis=1) == 0, root=size - 1)
        typing = best_typing(TABLE, heads, size - 1, types, labels, k=int(rng.integers(1, 7)))
        checked_type(TABLE, typing)
        for token, (type, label, head) in enumerate(zip(*typing[:3], strict=True)):
            assert (type == 0) == (LABELS[label] == "IGNORE")
            assert np.isfinite(types[token, type]) if type else head == NO_HEAD
        if share == 0 and size > 1:
            assert size - 1 in typing.heads


def decode(table, tokens, **options):
    """Each token is (head, {type: score}, {label: score}). Other types are forbidden."""
    type_scores = np.full((len(tokens), len(table.types)), -np.inf)
    label_scores = np.full((len(tokens), len(table.labels)), -20.0)
    for token, (_, types, labels) in enumerate(tokens):
        for text, score in {"_": -10, **types}.items():
            type_scores[token, table.types.index(parse_type(text)) if text != "_" else 0] = score
        for label, score in labels.items():
            label_scores[token, table.labels.index(label)] = score
    heads = [head for head, _, _ in tokens]
    typing = best_typing(table, heads, len(tokens) - 1, type_scores, label_scores, **options)
    return typing, [table.labels[label] for label in typing.labels], checked_type(table, typing)


SMALL = table_of(
    ["()", "(m)", "(s)", "(s, o)", "(s, o, o2)", "(o(s))", "(top)", "(top, part, part2)"],
    ["APP_o", "APP_part", "APP_s", "APP_top", "IGNORE", "MOD_m", "ROOT"],
)
ROOT = (NO_HEAD, {"(top)": 0}, {})


def test_a_well_typed_argmax_is_kept_and_headless_tokens_are_ignored():
    typing, labels, term = decode(
        SMALL,
        [
            (1, {"()": 0}, {"APP_s": 0}),  # owls
            (5, {"(o(s))": 0, "(s, o)": -1}, {"APP_top": 0}),  # try
            (NO_HEAD, {"_": 0, "()": -5}, {}),  # to
            (1, {"(s)": 0, "()": -1}, {"APP_o": 0}),  # hoot
            (3, {"(m)": 0}, {"MOD_m": -1, "IGNORE": 0}),  # softly
            ROOT,
        ],
    )
    assert typing.types == [1, 6, 0, 3, 2, 7]
    assert labels == ["APP_s", "APP_top", "IGNORE", "APP_o", "MOD_m", "ROOT"]
    assert (typing.heads, typing.dropped, term) == ([1, 5, NO_HEAD, 1, 3, NO_HEAD], 0, EMPTY)


def test_a_clash_is_repaired_by_a_type_beyond_the_k_best():
    verb = (2, {"(s, o)": 0, "(s, o, o2)": -1, "(s)": -12}, {"APP_top": 0})
    typing, _, _ = decode(SMALL, [(1, {"()": 0}, {"APP_s": 0}), verb, ROOT], k=2)
    assert (typing.types, typing.dropped) == ([1, 3, 7], 0)


def test_a_head_is_widened_to_make_room_for_an_argument():
    verb = (3, {"(s)": 0, "()": -1, "(s, o)": -8}, {"APP_top": 0})
    tokens = [(1, {"()": 0}, {"APP_s": 0}), verb, (1, {"()": 0}, {"APP_o": 0}), ROOT]
    typing, labels, _ = decode(SMALL, tokens, k=1)
    assert (labels, typing.dropped) == (["APP_s", "APP_top", "APP_o", "ROOT"], 0)


def test_a_subtree_that_fits_nowhere_is_dropped_and_counted():
    misfit = (2, {"(s, o, o2)": 0}, {"APP_o": 0})
    tokens = [(1, {"()": 0}, {"APP_s": 0}), misfit, (3, {"()": 0}, {"APP_top": 0}), ROOT]
    typing, labels, _ = decode(SMALL, tokens)
    assert labels == ["IGNORE", "IGNORE", "APP_top", "ROOT"]
    assert (typing.heads, typing.dropped) == ([NO_HEAD, NO_HEAD, 3, NO_HEAD], 2)


def test_a_source_stays_open_at_the_root_rather_than_a_word_being_lost():
    root = (NO_HEAD, {"(top)": 0, "(top, part, part2)": -1}, {})
    tokens = [(2, {"()": 0}, {"APP_top": 0}), (2, {"()": 0}, {"APP_part": 0}), root]
    typing, _, term = decode(SMALL, tokens)
    assert (typing.dropped, term) == (0, parse_type("(part2)"))
    typing, _, term = decode(SMALL, tokens, open_penalty=100)
    assert (typing.dropped, term) == (1, EMPTY)


@pytest.mark.parametrize("heads", [(NO_HEAD, NO_HEAD), (2, 2), (2, 0)])
def test_of_words_whose_argmax_is_bottom_the_likeliest_becomes_the_top(heads):
    tokens = [
        (heads[0], {"_": 0, "()": -30}, {}),
        (heads[1], {"_": 0, "(m)": -14, "()": -15}, {"APP_top": -1}),
        (NO_HEAD, {"_": 0, "()": -1, "(top)": -9}, {}),
    ]
    typing, labels, _ = decode(SMALL, tokens)
    assert (labels, typing.heads) == (["IGNORE", "APP_top", "ROOT"], [NO_HEAD, 2, NO_HEAD])


def test_a_root_that_is_a_word_needs_no_other():
    tokens = [(1, {"_": 0, "(m)": -9}, {"MOD_m": 0}), (NO_HEAD, {"()": 0}, {})]
    assert decode(SMALL, tokens, artificial_root=False)[1] == ["IGNORE", "ROOT"]


def test_a_word_that_cannot_stand_alone_leaves_the_top_to_the_next():
    tokens = [(NO_HEAD, {"(s, o)": 0}, {}), (NO_HEAD, {"_": 0, "()": -9}, {}), ROOT]
    typing, labels, _ = decode(SMALL, tokens)
    assert (labels, typing.dropped) == (["IGNORE", "APP_top", "ROOT"], 1)


@pytest.mark.parametrize("position", ["argument", "modifier", "root"])
def test_thirty_conjuncts_that_all_score_best_in_the_first_slot_get_one_each(position):
    ops = [f"op{number}" for number in range(30)]
    sources = [*ops, "m"] if position == "modifier" else ops
    wide = f"({', '.join(sources)})"
    labels = [*(f"APP_{op}" for op in ops), "APP_top", "MOD_m", "IGNORE", "ROOT"]
    tokens = [(30, {"()": 0}, {f"APP_{op}": -1, "APP_op0": 0}) for op in ops]
    tokens += {
        "argument": [(31, {wide: 0}, {"APP_top": 0}), ROOT],
        "modifier": [(31, {wide: 0}, {"MOD_m": 0}), (32, {"()": 0}, {"APP_top": 0}), ROOT],
        "root": [(NO_HEAD, {wide: 0}, {})],
    }[position]
    typing, found, term = decode(table_of(["()", "(top)", wide], labels), tokens)
    assert (found[:30], typing.dropped, term) == (labels[:30], 0, EMPTY)


def test_a_chain_may_be_deeper_than_the_recursion_limit():
    chain = [(token + 1, {"(s, o)": 0, "(m)": -1}, {"MOD_m": 0}) for token in range(1500)]
    typing, _, _ = decode(SMALL, [*chain, (1501, {"()": 0}, {"APP_top": 0}), ROOT])
    assert typing.types == [2] * 1500 + [1, 7]


def test_a_demand_may_reach_down_a_chain_deeper_than_the_recursion_limit():
    """Each link's best type leaves its subject open, which the top does not allow."""
    table = table_of(
        ["()", "(s)", "(o(s))", "(o)", "(top)"], ["APP_o", "APP_top", "IGNORE", "ROOT"]
    )
    first = (1, {"(s)": 0, "()": -1}, {"APP_o": 0})
    links = [(token + 1, {"(o(s))": 0, "(o)": -0.001}, {"APP_o": 0}) for token in range(1, 1200)]
    typing, _, term = decode(table, [first, *links, (1201, {"(o)": 0}, {"APP_top": 0}), ROOT])
    assert (typing.types, term) == ([1] + [4] * 1200 + [5], EMPTY)


def test_a_pickled_table_decodes_alike():
    heads, *scores = random_case(np.random.default_rng(4), 10, allowed=8)
    typing = best_typing(TABLE, heads, 9, *scores)
    assert best_typing(pickle.loads(pickle.dumps(TABLE)), heads, 9, *scores) == typing


def random_sentence(rng):
    """Arcs, types, and labels for every head. The argmax of many is well-typed."""
    size = int(rng.integers(2, 9))
    arcs = np.full((size, 9), -np.inf)
    arcs[:, : size + 1] = -rng.exponential(2, (size, size + 1))
    np.fill_diagonal(arcs[:, 1:], -np.inf)
    types = -rng.exponential(4, (size, len(TABLE.types))) - 1
    labels = -rng.exponential(4, (size, 9, len(LABELS))) - 1
    types[:, 0] -= 6
    for token in range(size):
        type, label = ("(m)", "MOD_m") if token < size - 1 else ("()", "ROOT")
        types[token, 1 + TYPES.index(type)] = labels[token, :, LABELS.index(label)] = (
            0 if rng.random() < 0.85 else -3
        )
    return arcs, types, labels


def decode_together(sentences, **options):
    arcs, types, labels = map(np.concatenate, zip(*sentences, strict=True))
    lengths, supertags = np.array([len(s[0]) for s in sentences]), Supertags.of(types)
    heads = best_trees(arcs, lengths, lengths - 1, supertags.empty)
    forest = Forest(lengths, lengths - 1, heads, arcs)
    found = best_typings(TABLE, forest, supertags, lambda r, h: labels[r, h + 1], **options)
    parts = [map(np.ndarray.tolist, np.split(c, lengths.cumsum()[:-1])) for c in found[:3]]
    return list(map(Typing, *parts, found.dropped.tolist()))


SENTENCES = [random_sentence(np.random.default_rng(seed)) for seed in range(150)]


@pytest.mark.parametrize("reattachments", [0, 3])
def test_a_batch_with_its_shortcuts_decodes_as_each_sentence_does_without(
    reattachments, monkeypatch
):
    clashing, searched = batch._Batch.clashing, []

    def recording(*args, **kwargs):
        searched.extend(clashing(*args, **kwargs))
        return searched

    monkeypatch.setattr(batch._Batch, "clashing", recording)
    together = decode_together(SENTENCES, reattachments=reattachments)
    assert 30 < len(searched) < 120
    monkeypatch.setattr(batch._Batch, "clashing", lambda *a, **k: [0])
    monkeypatch.setattr(chart, "_FIRST_BUDGET", np.inf)
    alone = [decode_together([sentence], reattachments=reattachments)[0] for sentence in SENTENCES]
    assert together == alone


def test_a_reattached_tree_scores_higher_and_is_typed_as_if_from_scratch():
    def total(typing, arcs, types, labels):
        tokens, columns = np.arange(len(arcs)), np.array(typing.heads) + 1
        return arcs[tokens, columns].sum() + score_of(typing, types, labels[tokens, columns], 3.0)

    options = {"k": len(TABLE.types), "artificial_root": False}
    fixed, free = (decode_together(SENTENCES, reattachments=n, **options) for n in (0, 5))
    moved = [case for case in zip(fixed, free, SENTENCES, strict=True) if case[0] != case[1]]
    assert len(moved) > 10
    for before, after, (arcs, types, labels) in moved:
        assert total(after, arcs, types, labels) > total(before, arcs, types, labels)
        own = labels[np.arange(len(arcs)), np.array(after.heads) + 1]
        assert best_typing(TABLE, after.heads, len(arcs) - 1, types, own, **options) == after
