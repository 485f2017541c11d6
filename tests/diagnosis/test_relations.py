import pytest

from amtool.diagnosis.relations import default_threshold, hard_relations, relations, totals
from amtool.scoring import Counts

FIRST = {"det": Counts(100, 100, 100), "obl": Counts(40, 40, 20), "dep": Counts(19, 19, 0)}
SECOND = {"det": Counts(100, 100, 90), "obl": Counts(40, 0, 0), "dep": Counts(19, 19, 0)}
SECOND["made-up"] = Counts(0, 40, 0)
FOUND = relations([FIRST, SECOND])


def labels(found):
    return [relation.label for relation in found]


def test_relations_are_those_of_any_system_with_common_gold_ones_first():
    assert labels(FOUND) == ["det", "obl", "dep", "made-up"]
    assert FOUND[-1].counts == (Counts(0, 0, 0), Counts(0, 40, 0))
    assert totals(FOUND) == [Counts(159, 159, 120), Counts(159, 159, 90)]


def test_f1_is_averaged_over_the_systems():
    assert [relation.mean_f1 for relation in FOUND] == pytest.approx([0.95, 0.25, 0, 0])


def test_a_hard_relation_is_both_low_and_frequent():
    assert labels(hard_relations(FOUND)) == ["obl"]
    assert labels(hard_relations(FOUND, min_count=19)) == ["dep", "obl"]
    assert labels(hard_relations(FOUND, below=0.96)) == ["obl", "det"]


def test_the_default_threshold_doubles_the_odds_of_an_error():
    # One error to nine correct edges becomes two to nine.
    assert default_threshold(relations([{"det": Counts(10, 10, 9)}])) == pytest.approx(9 / 11)


def test_nothing_is_hard_for_a_perfect_system_or_without_edges():
    assert hard_relations(relations([{"det": Counts(50, 50, 50)}])) == []
    assert hard_relations(relations([{}])) == []
