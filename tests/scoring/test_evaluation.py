import subprocess
import sys
from random import Random
from unittest.mock import ANY

import pytest

from amtool.errors import AmtoolError
from amtool.graphs.graph import Graph, Node, Sentence, Span
from amtool.scoring import Counts, evaluate, main_score


def rain(*properties):
    return Sentence(graph=Graph((Node("_rain_v_1", (Span(3, 9),), properties),), tops=(0,)))


def test_smatch_and_edm_count_constants_and_leave_tense_to_its_own_metric():
    gold, system = rain(("TENSE", "past"), ("carg", "x")), rain(("TENSE", "pres"))
    expected = {"smatch": [Counts(3, 2, 2)], "edm": [Counts(3, 2, 2)], "properties": [Counts(1, 1)]}
    assert evaluate([gold], [system], "eds").counts == expected


def test_the_main_score_adds_counts_and_takes_no_graph_as_empty():
    assert main_score([rain(), rain()], [rain(), Sentence()], "eds-news") == pytest.approx(2 / 3)
    assert main_score([], [], "eds") == 0


def test_a_metric_with_no_items_is_null():
    empty = [Sentence(graph=Graph())]
    assert evaluate(empty, empty, "eds").to_dict() == {
        "sentences": 1,
        "missing": 0,
        "smatch": None,
        "edm": None,
        "properties": None,
        "notes": [ANY],
    }


def test_a_pair_that_exhausts_the_solver_gets_both_bounds_and_spoils_no_other(random_graph):
    random = Random(6)
    gold, system = (Sentence(graph=random_graph(random, 40, 80)) for _ in range(2))
    evaluation = evaluate([gold, rain()], [system, rain()], "eds")
    assert evaluation.counts["smatch"][1] == Counts(2, 2, 2)
    scores = evaluation.to_dict()["smatch"]
    assert 0 < scores["f1"] < scores["upper_bound"] < 1


def test_an_unknown_graphbank_is_refused():
    with pytest.raises(AmtoolError, match=r"no metrics for the graphbank 'xyz'; use one of: .*eds"):
        evaluate([rain()], [rain()], "xyz")


def test_scoring_loads_no_slow_library_before_it_needs_one():
    program = "import sys, amtool.cli.evaluate; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"torch", "spacy", "scipy.optimize", "scipy.sparse"} & set(loaded)
