from itertools import product

import pytest
import torch

from amtool.network.losses import hinge
from amtool.network.padding import Padding
from amtool.network.paper import VariationalLstm


def test_without_dropout_the_lstm_is_torchs():
    ours, theirs = VariationalLstm(3, 4, 0.0), torch.nn.LSTM(3, 4)
    weights = [ours.input.weight, ours.recurrent.weight, ours.recurrent.bias, torch.zeros(16)]
    theirs.load_state_dict(dict(zip(theirs.state_dict(), weights, strict=True)))
    vectors = torch.randn(5, 3)
    torch.testing.assert_close(ours(vectors, Padding.of(torch.tensor([5]))), theirs(vectors)[0])


def test_a_sentence_loses_the_same_units_at_every_step():
    torch.manual_seed(0)
    states = VariationalLstm(3, 50, 0.4)(torch.randn(12, 3), Padding.of(torch.tensor([6, 6])))
    first, second = (states == 0).split(6)
    assert first.any() and (first == first[0]).all() and (second == second[0]).all()
    assert (first[0] != second[0]).any()


def has_no_cycle(heads):
    def reaches_a_root(token):
        for _ in heads:
            token = heads[token] if token >= 0 else token
        return token < 0

    return all(map(reaches_a_root, range(len(heads))))


@pytest.mark.parametrize("seed", range(5))
def test_the_hinge_is_the_worst_violation_of_the_margin_by_any_tree(seed):
    torch.manual_seed(seed)
    padding, gold = Padding.of(torch.tensor([4])), (1, -1, 3, 1)
    arcs = padding.only_possible_heads(torch.randn(4, 5))

    def score(heads):
        return sum(arcs[token, head + 1] for token, head in enumerate(heads))

    trees = filter(has_no_cycle, product(range(-1, 4), repeat=4))
    worst = max(score(t) + sum(map(int.__ne__, t, gold)) for t in trees) - score(gold)
    found = hinge(arcs, torch.tensor(gold), padding)
    torch.testing.assert_close(found, worst)
