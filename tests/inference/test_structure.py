import numpy as np

from amtool.algebra import parse_constant, parse_type
from amtool.inference.outputs import BOTTOM, OutputVocabulary, Supertag
from amtool.inference.structure import Grammar
from amtool.settings import ParsingSettings


def supertag(graph, type):
    return Supertag(parse_constant(graph, parse_type(type))[0])


NOUN = supertag("(a<root> / --LEX--)", "()")
VERB = supertag("(a<root> / --LEX-- :ARG1 (b<s>) :ARG2 (c<o>))", "(s, o)")
LABELS = ["APP_o", "APP_s", "IGNORE", "ROOT"]
OUTPUTS = OutputVocabulary([BOTTOM, NOUN, VERB], LABELS, [], [], {})


def owls_eat_mice(margin, reattachments):
    """*Mice* prefers *owls* as its head, by `margin`, but only *eat* has a slot for it."""
    arcs = np.full((3, 4), -80.0)
    arcs[2, 0] = -9
    arcs[0, 2], arcs[1, 0], arcs[2, 1], arcs[2, 2] = 0, 0, 0, -margin
    supertags = np.array([[-9.0, 0, -np.inf], [-9, -9, 0], [-9, 0, -9]])
    labels = np.array([[-9.0, 0, -9, -9], [0, 0, 0, 0], [0, -9, -9, -9]])
    grammar = Grammar(OUTPUTS, ParsingSettings(6, reattachments, seen_bonus=0))
    found = grammar.decode(np.array([3]), arcs, supertags, lambda rows, heads: labels[rows])
    return found.heads.tolist(), [LABELS[label] for label in found.labels], found.dropped.item()


def test_a_close_call_between_heads_gives_way_to_the_types():
    assert owls_eat_mice(1, reattachments=0) == ([1, -1, -1], ["APP_s", "ROOT", "IGNORE"], 1)
    assert owls_eat_mice(1, reattachments=1) == ([1, -1, 1], ["APP_s", "ROOT", "APP_o"], 0)


def test_a_move_that_costs_more_than_the_clash_is_not_made():
    assert owls_eat_mice(60, reattachments=3) == owls_eat_mice(60, reattachments=0)
