"""What rules make of a parse that is wrong. The right graphs follow the AMR guidelines."""

from dataclasses import replace

import pytest

from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.graph import Sentence

UNTRAINED = Pipeline("amr")


@pytest.fixture
def check(amr):
    """Assert that a text gets the `right` graph, if the network's tree is that of `parsed`."""

    def check(text, parsed, right):
        tree = UNTRAINED.decompose(amr(text, parsed)).sentence.tree
        sentence = replace(UNTRAINED.tokenize(Sentence(text=text)), tree=tree)
        graph = postprocess(UNTRAINED.graphbank.complete(sentence)).graph
        assert UNTRAINED.graphbank.is_same(amr(text, right).graph, graph, ()), graph

    return check


@pytest.mark.parametrize(
    ("text", "parsed", "right"),
    [
        ("sixteen owls", "(o / owl)", "(o / owl :quant 16)"),
        ("sixteen owls", "(o / owl :mod 16)", "(o / owl :quant 16)"),
        ("room 12", "(r / room :mod 12)", "(r / room :mod 12)"),
        (
            "2.5 million euros",
            "(e / euro :mod 2500000)",
            "(m / monetary-quantity :quant 2500000 :unit (e / euro))",
        ),
        (
            "A fee of €31",
            "(f / fee)",
            "(f / fee :quant (m / monetary-quantity :quant 31 :unit (e / euro)))",
        ),
        (
            "5 mg of salt",
            "(s / salt :quant 5)",
            "(s / salt :quant (m / mass-quantity :quant 5 :unit (g / milligram)))",
        ),
        ("7 qz", "(q / qz)", "(q / qz :quant 7)"),
        (
            "21 °C",
            "(t / thing :quant 21)",
            "(t / temperature-quantity :quant 21 :scale (c / celsius))",
        ),
        ("the 5th owl", "(o / owl :quant 5)", "(o / owl :ord (r / ordinal-entity :value 5))"),
        (
            "A party on June 3, 2001",
            "(p / party :quant 2001)",
            "(p / party :time (d / date-entity :month 6 :day 3 :year 2001))",
        ),
        (
            "A party on Monday",
            "(p / party :location (d / date-entity :weekday (m / monday)))",
            "(p / party :time (d / date-entity :weekday (m / monday)))",
        ),
        (
            "A party on the 3rd of June",
            "(p / party :manner (d / date-entity :month 6 :day 3))",
            "(p / party :time (d / date-entity :month 6 :day 3))",
        ),
        ("A party at 9 pm", "(p / party)", '(p / party :time (d / date-entity :time "21:00"))'),
        (
            "The menu at https://example.org/menu",
            "(m / menu)",
            '(m / menu :mod (u / url-entity :value "https://example.org/menu"))',
        ),
    ],
)
def test_a_value_gets_its_nodes_and_its_role(check, text, parsed, right):
    check(text, parsed, right)


@pytest.mark.parametrize(
    ("text", "parsed", "right"),
    [
        (
            "The oven isn’t cold",
            "(c / cold :domain (o / oven))",
            "(c / cold :polarity - :domain (o / oven))",
        ),
        (
            "He can't swim",
            "(s / swim-01 :ARG0 (h / he))",
            "(p / possible-01 :polarity - :ARG1 (s / swim-01 :ARG0 (h / he)))",
        ),
        (
            "A trip without luggage",
            "(t / trip :polarity - :accompanier (l / luggage))",
            "(t / trip :accompanier (l / luggage :polarity -))",
        ),
        (
            "He no longer swims",
            "(s / swim-01 :polarity - :ARG0 (h / he) :time (n / no-longer))",
            "(s / swim-01 :ARG0 (h / he) :time (n / no-longer))",
        ),
        ("No, thanks", "(t / thank-01)", "(t / thank-01)"),
    ],
)
def test_a_negation_is_there_exactly_once(check, text, parsed, right):
    check(text, parsed, right)


@pytest.mark.parametrize(
    ("text", "parsed", "right"),
    [
        (
            "A letter about Zagreb",
            "(l / letter)",
            '(l / letter :mod (t / thing :name (n / name :op1 "Zagreb")))',
        ),
        (
            "Maria Lopez slept",
            '(s / sleep-01 :ARG0 (p / thing :mod (m / maria) :name (n / name :op1 "Lopez")))',
            '(s / sleep-01 :ARG0 (p / thing :name (n / name :op1 "Maria" :op2 "Lopez")))',
        ),
        (
            "the town , tx",
            "(t / town)",
            '(t / town :mod (s / state :name (n / name :op1 "Texas")))',
        ),
        (
            "Poor Lopez slept",
            '(s / sleep-01 :ARG0 (p / thing :mod (m / poor) :name (n / name :op1 "Lopez")))',
            '(s / sleep-01 :ARG0 (p / thing :mod (m / poor) :name (n / name :op1 "Lopez")))',
        ),
    ],
)
def test_a_name_has_all_its_words(check, text, parsed, right):
    check(text, parsed, right)


def test_an_agent_noun_has_its_verbs_frame_only_together_with_a_person(check):
    check("The baker", "(b / bake-01)", "(b / baker)")
    person = "(p / person :ARG0-of (b / bake-01))"
    check("The baker", person, person)
    molecule = "(m / molecular-physical-entity :ARG0-of (i / inhibit-01))"
    check("The inhibitor", molecule, molecule)


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("Fig. 5B", '(f / figure :mod "5B")'),
        ("chapter 2.5", "(c / chapter :mod 2.5)"),
        ("rooms 6 and 8", "(a / and :op1 (r / room :mod 6) :op2 (r2 / room :mod 8))"),
        ("Figure 1C shows", '(s / show-01 :ARG0 (f / figure :mod "1C"))'),
        ("DBA/2 cells", '(c / cell :mod (m / thing :name (n / name :op1 "DBA/2")))'),
        ("with 4-OHT", '(s / thing :name (n / name :op1 "4-OHT"))'),
        ("with 14-3-3", '(p / thing :name (n / name :op1 "14-3-3"))'),
        (
            "six BRAF-positive cells",
            """(c / cell :quant 6
                :mod (p / positive :mod (e / thing :name (n / name :op1 "BRAF"))))""",
        ),
    ],
)
def test_a_number_that_labels_or_names_a_thing_does_not_count_it(check, text, graph):
    check(text, graph, graph)


@pytest.mark.parametrize(
    ("text", "parsed", "asked"),
    [
        ("When did she sing?", ":polarity (u / amr-unknown)", ":time (u / amr-unknown)"),
        ("Where did she sing?", "", ":location (u / amr-unknown)"),
        ("how did she sing", "", ":manner (u / amr-unknown)"),
        ("Why did she sing?", "", ":ARG1-of (c / cause-01 :ARG0 (u / amr-unknown))"),
        ("When she sang", "", ""),
    ],
)
def test_a_question_keeps_what_it_asks_for(amr, text, parsed, asked):
    graph = "(l / sing-01 :ARG0 (s / she) {})".format
    statement = text.replace(text.split()[0], "Then")
    tree = UNTRAINED.decompose(amr(statement, graph(parsed))).sentence.tree
    sentence = replace(UNTRAINED.tokenize(Sentence(text=text)), tree=tree)
    found = postprocess(UNTRAINED.graphbank.complete(sentence)).graph
    assert UNTRAINED.graphbank.is_same(amr(text, graph(asked)).graph, found, ()), found
