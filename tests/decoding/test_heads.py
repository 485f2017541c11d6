from itertools import product

import numpy as np
import pytest

from amtool.algebra import NO_HEAD
from amtool.decoding import best_heads, best_trees


def is_forest(heads):
    above = set(range(len(heads)))
    for _ in heads:
        above = {heads[token] for token in above} - {NO_HEAD}
    return not above


FORESTS = {
    size: [heads for heads in product(range(-1, size), repeat=size) if is_forest(heads)]
    for size in range(1, 6)
}


def score(arcs, heads):
    """Fewer forbidden arcs come first, and then the sum of the others."""
    used = [float(arcs[token, head + 1]) for token, head in enumerate(heads)]
    return -used.count(-np.inf), round(sum(arc for arc in used if arc > -np.inf), 6)


def headless(heads):
    return {token for token, head in enumerate(heads) if head == NO_HEAD}


def random_arcs(rng, size):
    arcs = rng.normal(size=(size, size + 1)) * 3
    if rng.random() < 0.3:
        arcs = arcs.round()  # ties
    arcs[rng.random(arcs.shape) < rng.choice([0, 0.2, 0.7])] = -np.inf
    return arcs.astype(np.float32)


@pytest.mark.parametrize("size", FORESTS)
def test_a_plain_tree_is_the_best_of_all_with_one_headless_token(size):
    rng = np.random.default_rng(size)
    trees = [heads for heads in FORESTS[size] if len(headless(heads)) == 1]
    for _ in range(60):
        arcs = random_arcs(rng, size)
        found = tuple(best_heads(arcs, rng.random(size) < 0.5))
        assert found in trees
        assert score(arcs, found) == max(score(arcs, heads) for heads in trees)


@pytest.mark.parametrize("size", FORESTS)
def test_with_no_empty_token_the_tree_is_the_best_of_all_under_the_root(size):
    rng = np.random.default_rng(size)
    trees = [heads for heads in FORESTS[size] if headless(heads) == {size - 1}]
    for _ in range(60):
        arcs = random_arcs(rng, size)
        found = tuple(best_heads(arcs, np.zeros(size, dtype=bool), root=size - 1))
        assert found in trees
        assert score(arcs, found) == max(score(arcs, heads) for heads in trees)


@pytest.mark.parametrize("size", FORESTS)
def test_only_empty_leaves_stay_headless_and_the_rest_is_the_best_tree(size):
    rng, root = np.random.default_rng(size), size - 1
    for _ in range(60):
        arcs, empty = random_arcs(rng, size), rng.random(size) < 0.6
        arcs[:, 0] += 2
        found = tuple(best_heads(arcs, empty, root=root))
        left_out = headless(found) - {root}
        assert found in FORESTS[size] and found[root] == NO_HEAD
        assert all(empty[token] and token not in found for token in left_out)
        candidates = [
            heads for heads in FORESTS[size] if {root} <= headless(heads) <= headless(found)
        ]
        assert score(arcs, found) == max(score(arcs, heads) for heads in candidates)


@pytest.mark.parametrize("empty", [[True, False, True, False], [False] * 4])
def test_a_headless_token_with_a_child_gets_its_own_best_head(empty):
    arcs = -np.array(
        [[0, 9, 9, 1, 8], [9, 0, 9, 9, 9], [0, 9, 9, 9, 2], [0, 9, 9, 9, 9]], dtype=float
    )
    assert best_heads(arcs, np.array(empty), root=3).tolist() == [2, 0, 3, NO_HEAD]


def test_an_empty_leaf_is_headless_only_if_its_scores_say_so():
    arcs = -np.array([[0, 9, 9, 1], [1, 9, 9, 0], [0, 9, 9, 9]], dtype=float)
    assert best_heads(arcs, np.ones(3, dtype=bool), root=2).tolist() == [NO_HEAD, 2, NO_HEAD]


@pytest.mark.parametrize("root", [None, 1199])
def test_cycles_nest_deeper_than_the_recursion_limit(root):
    """Neighbours prefer each other, but only the last token can be the top: a chain."""
    size = 1200
    tokens = np.arange(size)
    arcs = np.full((size, size + 1), -1e4)
    arcs[tokens[1:], tokens[1:]] = 0
    arcs[tokens[:-1], tokens[:-1] + 2] = -1
    arcs[-1, 0] = -2
    found = best_heads(arcs, np.zeros(size, dtype=bool), root=root)
    assert found.tolist() == [*range(1, size), NO_HEAD]


@pytest.mark.parametrize("value", [0.0, -np.inf, np.nan])
@pytest.mark.parametrize("root", [None, 3])
def test_scores_that_say_nothing_still_give_a_tree_and_are_left_unchanged(value, root):
    arcs = np.full((4, 5), value)
    found = tuple(best_heads(arcs, np.zeros(4, dtype=bool), root=root))
    assert found in FORESTS[4] and len(headless(found)) == 1
    np.testing.assert_array_equal(arcs, np.full((4, 5), value))


@pytest.mark.parametrize("rooted", [False, True])
def test_a_batch_gets_the_heads_that_each_sentence_gets_alone(rooted):
    rng = np.random.default_rng(0)
    lengths = rng.integers(1, 9, size=300)
    arcs, empty = np.full((lengths.sum(), 9), -np.inf), rng.random(lengths.sum()) < 0.3
    roots, expected = rng.integers(lengths), []
    for size, end, root in zip(lengths, lengths.cumsum(), roots, strict=True):
        own, order = arcs[end - size : end, : size + 1], rng.permutation(size)
        own[:] = rng.normal(size=own.shape)
        own[order, [0, *order[:-1] + 1]] += rng.choice([0, 4])  # a chain, which may be a tree
        own[rng.random(own.shape) < rng.choice([0, 0.5])] = rng.choice([-np.inf, np.nan])
        expected += [*best_heads(own, empty[end - size : end], root=root if rooted else None)]
    found = best_trees(arcs, lengths, roots, empty) if rooted else best_trees(arcs, lengths)
    assert found.tolist() == expected


def test_no_tokens_have_no_heads():
    assert best_heads(np.zeros((0, 1)), np.zeros(0, dtype=bool)).tolist() == []
