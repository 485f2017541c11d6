from amtool.diagnosis.graph_shapes import control, crossing, reentrancies


def test_control_is_the_two_edges_into_the_shared_argument():
    # Owls try to hoot.
    assert control({(1, 0), (1, 3), (3, 0)}) == {(1, 0), (3, 0)}
    assert reentrancies({(1, 0), (1, 3), (3, 0)}) == set()


def test_conjuncts_that_share_a_subject_are_a_reentrancy():
    # Owls hoot and fly, in which "and" heads both verbs.
    links = {(2, 1), (2, 3), (1, 0), (3, 0)}
    assert reentrancies(links) == {(1, 0), (3, 0)}
    assert control(links) == set()


def test_the_modifiers_of_a_noun_are_no_reentrancy():
    # The old owls hoot and fly.
    modifiers = {(0, 2), (1, 2)}
    assert reentrancies(modifiers | {(3, 2)}) == set()
    assert reentrancies(modifiers | {(3, 2), (5, 2), (4, 3), (4, 5)}) == {(3, 2), (5, 2)}


def test_a_loop_or_an_empty_graph_has_no_shape():
    for links in (set(), {(0, 0)}, {(0, 0), (1, 0)}):
        assert control(links) == reentrancies(links) == crossing(links) == set()


def test_edges_cross_only_if_they_interleave():
    assert crossing({(0, 2), (3, 1), (0, 3), (3, 4)}) == {(0, 2), (3, 1)}
