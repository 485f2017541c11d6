from collections import Counter
from random import Random

import pytest

from amtool.diagnosis.relations import relations
from amtool.diagnosis.skew import frequencies, skew
from amtool.scoring import Counts


def by_label(test, reference):
    return {each.label: each for each in frequencies(test, reference)}


def test_relations_are_over_or_under_represented_absent_or_new():
    test = [Counter(even=4, over=3, under=1)] * 60 + [Counter(new=1)]
    reference = [Counter(even=4, over=1, under=3)] * 200 + [Counter(absent=1)]
    found = by_label(test, reference)
    assert all(each.representation == label for label, each in found.items())
    assert {label for label, each in found.items() if each.significant} == {"over", "under"}
    assert found["over"].ratio == pytest.approx((180 / 481) / (200 / 1601))
    assert (found["absent"].ratio, found["new"].ratio) == (0, None)


def test_p_is_that_of_fishers_tea_tasting_where_sentences_have_one_edge():
    milk, tea = Counter(milk=1), Counter(tea=1)
    assert by_label([milk] * 4, [tea] * 4)["milk"].p == pytest.approx(2 / 70)


def test_a_fair_sample_is_seldom_called_skewed_although_its_edges_come_in_bursts():
    random = Random(0)

    def corpus(size):
        return [Counter(arg=10, conj=12 * (random.random() < 0.15)) for _ in range(size)]

    alarms = sum(by_label(corpus(80), corpus(300))["conj"].significant for _ in range(200))
    assert 2 <= alarms <= 20


def test_a_corpus_with_one_relation_is_not_skewed_against_itself():
    assert by_label([Counter(arg=2)], [Counter(arg=2)])["arg"].p == 1


def test_las_is_reweighted_to_the_shares_of_the_reference():
    found = relations([{"easy": Counts(90, 95, 90), "hard": Counts(10, 5, 2)}])
    reference = [Counter(easy=40, hard=40, unseen=20)]
    result = skew([Counter(easy=90, hard=10)], reference, "train", found, trees=True)
    assert result.scores == pytest.approx([0.92])
    assert result.reweighted == pytest.approx([(1.0 + 0.2) / 2])
    assert result.coverage == pytest.approx(0.8)


def test_a_reference_of_the_same_shares_leaves_f1_as_it_is():
    found = relations([{"a": Counts(6, 5, 4), "b": Counts(2, 2, 1), "odd": Counts(0, 5, 0)}])
    result = skew([Counter(a=6, b=2)], [Counter(a=30, b=10)], "train", found, trees=False)
    assert [*result.scores, *result.reweighted] == pytest.approx([0.5, 0.5])
