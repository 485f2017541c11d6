import pytest

from amtool import formats
from amtool.errors import AmtoolError
from amtool.scoring import Counts, Options, evaluate, main_score

# Fourteen triples: five concepts, five edges, three constants and the top.
GOLD = """(w / want-01 :polarity -
    :ARG0 (p / person :wiki "Ada_L" :name (n / name :op1 "Ada"))
    :ARG1 (s / sing-01 :ARG0 p :time (t / today)))"""


@pytest.fixture
def amr(tmp_path):
    def read(graph):
        (tmp_path / "a.amr").write_text(graph)
        return list(formats.read(tmp_path / "a.amr"))

    return read


def breakdown(gold, system, **options):
    result = evaluate(gold, system, "amr", breakdown=True, options=Options(**options))
    return {metric.key: total for metric, total in result.breakdown.items()}


def test_wiki_counts_unless_it_is_left_out(amr):
    gold, system = amr(GOLD), amr(GOLD.replace('"Ada_L"', "-"))
    assert evaluate(gold, system, "amr").totals["smatch"] == Counts(14, 14, 13)
    plain = evaluate(gold, system, "amr", options=Options(wiki=False))
    assert plain.totals["smatch"] == Counts(13, 13, 13)
    assert main_score(gold, system, "amr") == 1
    assert breakdown(gold, system, wiki=False)["wiki"] == Counts()


def test_the_breakdown_counts_each_kind_of_item(amr):
    found = breakdown(amr(GOLD), amr(GOLD))
    assert {key: total.correct for key, total in found.items()} == {
        "unlabeled": 14,
        "no_wsd": 14,
        "concepts": 5,
        "names": 1,
        "negation": 1,
        "wiki": 1,
        "reentrancies": 5,  # two edges, and the three concepts at their ends
        "srl": 6,
    }


@pytest.mark.parametrize(
    ("old", "new", "affected"),
    [
        (":time", ":manner", "no_wsd"),
        ("sing-01", "sing-02", "unlabeled concepts reentrancies srl"),
        (":ARG1", ":ARG2", "no_wsd srl"),
        (":ARG0 p ", "", "unlabeled no_wsd reentrancies srl"),
        (":polarity -", "", "unlabeled no_wsd negation"),
        ("Ada_L", "Ada", "unlabeled no_wsd wiki"),
        ("person", "city", "unlabeled no_wsd concepts names reentrancies srl"),
    ],
)
def test_an_error_lowers_only_the_scores_that_concern_it(amr, old, new, affected):
    found = breakdown(amr(GOLD), amr(GOLD.replace(old, new)))
    assert [key for key, total in found.items() if total.f1 < 1] == affected.split()


def test_edges_are_counted_by_label_under_the_best_mapping(amr):
    system = """(a / sing-01 :TIME (b / today)
        :ARG1-of (c / want-01 :ARG0 (d / person) :mod (e / name)) :ARG0 (f / cat))"""
    assert evaluate(amr(GOLD), amr(system), "amr", by_label=True).by_label == {
        "ARG0": Counts(2, 2, 1),
        "ARG1": Counts(1, 1, 1),
        "time": Counts(1, 1, 1),
        "name": Counts(1, 0, 0),
        "mod": Counts(0, 1, 0),
    }


def test_only_amr_has_a_breakdown(amr):
    with pytest.raises(AmtoolError, match="no breakdown for the graphbank 'eds'"):
        evaluate(amr(GOLD), amr(GOLD), "eds", breakdown=True)


@pytest.mark.parametrize(
    ("key", "once", "again"),
    [
        ("concepts", ":op1 (c / city)", ":op2 (d / city)"),
        ("names", ":op1 (c / city :name (n / name))", ":op2 (d / city :name (m / name))"),
        ("negation", ":op1 (c / city :polarity -)", ":op2 (d / city :polarity -)"),
        ("wiki", ":op1 (c / city :wiki -)", ":op2 (d / town :wiki -)"),
        ("unlabeled", ":op1 (c / city)", ":op2 c"),
        ("unlabeled", ":op1 7", ":op2 7"),
    ],
)
def test_the_breakdown_counts_repeats(amr, key, once, again):
    found = breakdown(amr(f"(a / and {once} {again})"), amr(f"(a / and {once})"))[key]
    assert found.gold - 1 == found.system == found.correct


def test_the_breakdown_takes_domain_for_the_inverse_of_mod(amr):
    gold = "(s / see-01 :ARG0 (o / owl :mod (w / wise)))"
    found = breakdown(amr(gold), amr(gold.replace(":mod", ":domain-of")))
    assert {total.f1 for total in found.values()} == {1, None}


def test_mod_and_domain_are_one_label_even_where_they_are_wrong(amr):
    gold = amr("(o / owl :mod (w / wise) :domain (i / it))")
    system = amr("(o / owl :domain-of (w / wise :domain-of (v / very)) :domain (i / it))")
    assert evaluate(gold, system, "amr", by_label=True).by_label == {"mod": Counts(2, 3, 2)}


def test_a_domain_that_inverts_golds_mod_counts_as_that_mod(amr):
    gold = amr("(s / see-01 :ARG0 (o / owl :mod (w / wise)))")
    system = amr("(w / wise :domain (o / owl :ARG0-of (s / see-01)))")
    by_label = evaluate(gold, system, "amr", by_label=True).by_label
    assert by_label == {"ARG0": Counts(1, 1, 1), "mod": Counts(1, 1, 1)}
