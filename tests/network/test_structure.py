import numpy as np
import pytest

from amtool.algebra import parse_constant, parse_type
from amtool.decoding import moves
from amtool.network.outputs import BOTTOM, OutputVocabulary, Supertag
from amtool.network.structure import Grammar, Search


def supertag(graph, type):
    return Supertag(parse_constant(graph, parse_type(type))[0])


NOUN = supertag("(a<root> / --LEX--)", "()")
VERB = supertag("(a<root> / --LEX-- :ARG1 (b<s>) :ARG2 (c<o>))", "(s, o)")
LABELS = ["APP_o", "APP_s", "IGNORE", "ROOT"]
GRAMMAR = Grammar(OutputVocabulary([BOTTOM, NOUN, VERB], LABELS, [], [], {}), supertag_types=6)


def owls_eat_mice(margin, rounds):
    """*Mice* prefers *owls* as its head, by `margin`, but only *eat* has a slot for it."""
    arcs = np.full((3, 4), -20.0)
    arcs[0, 2], arcs[1, 0], arcs[2, 1], arcs[2, 2] = 0, 0, 0, -margin
    search = Search(GRAMMAR, arcs, np.array([[-9.0, 0, -9], [-9, -9, 0], [-9, 0, -9]]))
    for _ in range(rounds):
        if not search.done:
            search.offer(np.array([[-9.0, 0, -9, -9], [0, 0, 0, 0], [0, -9, -9, -9]]))
    entries, _, dropped = search.result()
    return [(entry.head, entry.label) for entry in entries], dropped


def test_a_close_call_between_heads_gives_way_to_the_types():
    assert owls_eat_mice(margin=1, rounds=1)[1] == 1
    assert owls_eat_mice(margin=1, rounds=3) == ([(1, "APP_s"), (-1, "ROOT"), (1, "APP_o")], 0)


def test_a_move_that_costs_more_than_the_clash_is_not_made():
    arcs, heads = np.array([[-9, -np.inf, 0, -6], [-9, -9, -np.inf, 0], [0, 0, 0, 0]]), [1, 2, -1]
    assert not list(moves(arcs, np.array(heads), np.ones(3, dtype=bool), slack=5, root=2))


@pytest.mark.parametrize("seed", range(5))
def test_no_move_makes_a_cycle_or_hangs_a_token_on_an_ignored_one(seed):
    arcs, heads = np.random.default_rng(seed).normal(size=(5, 6)), np.array([1, 2, 4, -1, -1])
    found = moves(arcs, heads, np.ones(5, dtype=bool), slack=99, root=4)
    assert set(found) == {(0, 2), (0, 4), (1, 4), (3, 0), (3, 1), (3, 2), (3, 4)}
