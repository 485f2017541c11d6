"""Each check of the meaning benchmark accepts a right graph and rejects wrong ones."""

import re

import pytest
from click.testing import CliRunner

from benchmarks.meaning import against_gold, fillers, read_amr, read_dm, read_eds
from benchmarks.meaning.__main__ import main
from benchmarks.meaning.cases import marked
from benchmarks.meaning.completeness import kept_words, quantifier_faults
from benchmarks.meaning.graphs import Graph, Node
from benchmarks.meaning.licences import learn
from benchmarks.meaning.styles import STYLES
from benchmarks.meaning.table import Row

NODE = re.compile(r"([^\s(<]+)(?:\((.*?)\))?(?:<(.*?)>)?")


def graph(text, notation, bare="carg"):
    """Read `label(value,name=value)<anchored text> ... | source-LABEL-target ...`."""
    nodes, _, edges = notation.partition("|")
    made = []
    for label, values, words in NODE.findall(nodes):
        pairs = (v.split("=") if "=" in v else (bare, v) for v in values.split(",") if v)
        made.append(Node(label, (text.index(words), text.index(words) + len(words)), dict(pairs)))
    triples = (edge.split("-") for edge in edges.split())
    return Graph(text, tuple(made), tuple((int(a), int(b), label) for a, label, b in triples))


def verdicts(check, markup, notations, bare="carg"):
    case = marked(markup)
    return [check(graph(case.text, notation, bare), case) for notation in notations]


# A case, a right graph, and wrong ones.
EDS_VALUES = [
    ("[twelve|number|12]", "card(12)<twelve>", "card(20)<twelve>", "_twelve_n_1<twelve>", ""),
    ("[six|number|6] hens", "card(6)<six>", "card(6)<hens>", "card(6)<six> card(9)<six>"),
    (
        "[forty-two|number|42]",
        "card(40)<forty> plus<forty> card(2)<two> | 1-ARG2-0 1-ARG3-2",
        "card(40)<forty> times<forty> card(2)<two> | 1-ARG2-0 1-ARG3-2",
        "card(40)<forty> card(2)<two>",
    ),
    ("[−7|number|-7]", "card(-7)<−7>", "card(7)<7>", "named(-7)<−7>"),
    ("[3 1/4|number|13/4]", "fraction(3 1/4)<3 1/4>", "fraction(2 1/4)<3 1/4>", "card(3)<3>"),
    ("[one third|number|1/3]", "card(1)<one> ord(3)<third>", "card(1)<one> ord(4)<third>"),
    (
        "[two thirds|number|2/3]",
        "card(2)<two> _third_n_of<thirds> | 0-ARG1-1",
        "card(2)<two> _fifth_n_of<thirds> | 0-ARG1-1",
    ),
    (
        "[8|number] [kg|unit|kilogram]",
        "card(8)<8> _kg/nn_u_unknown<kg> | 0-ARG1-1",
        "card(8)<8> _percent_n_1<kg> | 0-ARG1-1",
        "card(8)<8> _kilogram_n_1<kg>",
    ),
    (
        "[£|currency|pound][4|number]",
        "_pound_n_cur<£> card(4)<4> | 1-ARG1-0",
        "_dollar_n_1<£> card(4)<4> | 1-ARG1-0",
        "_pound_n_1<£> card(4)<4> | 1-ARG1-0",
    ),
    (
        "[7 am|time]",
        "basic_numbered_hour(7)<7> _am_x<am>",
        "basic_numbered_hour(7)<7> _be_v_id<am>",
        "basic_numbered_hour(7)<7> _pm_x<am>",
    ),
    ("[Thu|weekday|Thursday]", "dofw(Thu)<Thu>", "dofw(Tue)<Thu>", "named(Thu)<Thu>"),
    ("[2001-02-03|date]", "named(2001-02-03)<2001-02-03>", "yofc(2001)<2001-02-03>"),
    ("in [NM|name|New Mexico]", "named(New+Mexico)<NM>", "named(New+York)<NM>", "_nm_n_1<NM>"),
    ("[a@example.com|address]", "named(a@example.com)<a@example.com>", "named(example.com)<a@>"),
    ("[vonks|word|vonk]", "_vonk_n_1<vonks>", "_monk_n_1<vonks>", "card(vonks)<vonks>"),
    ("The [dog|noun]", "_dog_n_1<dog>", "named(dog)<dog>", "_dog_v_1<dog>"),
    ("[It|silent] [snows|verb|snow]", "_snow_v_1<snows>", "pron<It> _snow_v_1<snows>"),
    ("Pick [ten|number|10]", "pron<Pick ten> card(10)<ten>", "pron<ten> card(10)<ten>"),
]
DM_VALUES = [
    ("[3 1/4|number|13/4]", "3(fraction)<3> 1/4(fraction)<1/4>", "3(fraction)<3>"),
    ("[-7|number]", "-7(card)<-7>", "7(card)<7>", "7(card)<-7>", "-7(named)<-7>"),
    ("[8|number] [kg|unit]", "8(card)<8> kg(n_1)<kg> | 0-ARG1-1", "8(card)<8> kg(n_1)<kg>"),
    ("[axes|noun|axe]", "axe(n_1)<axes>", "axes(n_1)<axes>", "axe(v_1)<axes>"),
    ("[a@b.example|address]", "a@b.example(named)<a@b.example>", "a@(n)<a@> b.example(n)<b.ex>"),
]
AMR_VALUES = [
    ("[forty-two|number|42] hens", "hen(quant=42)", "hen(mod=42)", "hen(quant=40)", "hen"),
    (
        "[8|number] [kg|unit|kilogram]",
        "mass-quantity(quant=8) kilogram | 0-unit-1",
        "mass-quantity(quant=8) gram | 0-unit-1",
    ),
    ("[7 pm|time]", "date-entity(time=19:00)", "date-entity(time=7:00)"),
    ("[2001-02-03|date]", "date-entity(year=2001,month=2,day=3)", "date-entity(year=2001)"),
    ("[Da Nang|name]", "name(op1=Da,op2=Nang)", "name(op1=Nang)"),
    ("[a@b.example|address]", "email-address-entity(value=a@b.example)", "url-entity(value=a)"),
]


@pytest.mark.parametrize(
    ("reader", "bare", "row"),
    [(read_eds, "carg", row) for row in EDS_VALUES]
    + [(read_dm, "frame", row) for row in DM_VALUES]
    + [(read_amr, "", row) for row in AMR_VALUES],
)
def test_only_the_right_value_is_accepted(reader, bare, row):
    right, *wrong = verdicts(reader.has_values, row[0], row[1:], bare)
    assert right
    assert not any(wrong)


def test_a_negation_must_come_out_once_and_be_attached():
    markup = "[dont|negation] go"
    eds = [
        "neg<dont> _go_v_1<go> | 0-ARG1-1",
        "_go_v_1<go>",
        "neg<dont> _go_v_1<go>",
        "neg<dont> neg<dont> _go_v_1<go> | 0-ARG1-2 1-ARG1-2",
    ]
    assert verdicts(read_eds.has_negation, markup, eds) == [True, False, False, False]
    dm = ["not(neg)<nt> go(v)<go> | 0-neg-1", "not(neg)<nt>", "dont(a)<dont> go(v)<go> | 0-ARG1-1"]
    assert verdicts(read_dm.has_negation, markup, dm, "frame") == [True, False, False]
    amr = ["go-02(polarity=-)", "go-02", "go-02(polarity=-) you(polarity=-)"]
    assert verdicts(read_amr.has_negation, markup, amr) == [True, False, False]


def test_a_control_must_not_be_negated():
    graphs = ["_want_v_1<want>", "neg<nt> _want_v_1<want> | 0-ARG1-1"]
    assert verdicts(read_eds.has_negation, "We want", graphs) == [True, False]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("stopped", "_stop_v_1", "_step_v_1"),
        ("geese", "_goose_n_1", "_duck_n_1"),
        ("&", "_and_c", "_or_c"),
        ("fifteen", "card(15)", "card(50)"),
        ("-4", "card(-4)", "card(4)"),
        ("2.5", "card(2.5)", "card(25)"),
        ("7 1/2", "fraction(7 1/2)", "fraction(2 1/2)"),
        ("Sept.", "mofy(Sep)", "mofy(Oct)"),
        ("ml", "_milliliter_n_1", "_percent_n_1"),
        ("NM", "named(New+Mexico)", "named(New+Jersey)"),
    ],
)
def test_the_audit_finds_a_label_that_its_word_does_not_license(text, right, wrong):
    gold = graph("& 2 1/2 %", "_and_c<&> fraction(2 1/2)<2 1/2> _percent_n_1<%>")
    licences = learn([gold], ["geese N_PL_OLR goose"])
    assert not licences.unlicensed(graph(text, f"{right}<{text}>"))
    assert licences.unlicensed(graph(text, f"{wrong}<{text}>"))


def test_each_noun_needs_one_quantifier_and_each_quantifier_a_noun():
    graphs = [
        "_the_q _hen_n_1 | 0-BV-1",
        "_hen_n_1",
        "_the_q udef_q _hen_n_1 | 0-BV-2 1-BV-2",
        "_the_q _run_v_1 | 0-BV-1",
        "udef_q",
    ]
    assert [bool(quantifier_faults(graph("", g))) for g in graphs] == [False] + [True] * 4


def test_a_lost_negator_number_or_name_is_counted():
    text = "Then Ada can't pay 12"
    whole = graph(text, "named(Ada)<Ada> neg<can't> card(12)<12>")
    lossy = graph(text, f"unknown<{text}> _can_v_modal<can't>")
    assert [kept for _, _, kept in kept_words(whole)] == [True] * 3
    assert list(kept_words(lossy)) == [
        ("names", "Ada", False),
        ("negators", "can't", False),
        ("numbers", "12", False),
    ]


def test_properties_count_on_right_nodes_and_without_the_defaults():
    text = "ran sat go"
    gold = graph(text, "_run(TENSE=past)<ran> _sit(TENSE=past)<sat> _go(TENSE=untensed)<go>")
    parsed = graph(text, "_run(TENSE=pres)<ran> _set(TENSE=past)<sat> _go(TENSE=untensed)<go>")
    assert list(against_gold.properties(gold, parsed, "TENSE")) == [("ran", "past", "pres")]


def test_lemmas_count_for_common_nouns_and_verbs_in_both_graphs():
    text = "Ada sold axes"
    gold = graph(text, "Ada(pos=NNP)<Ada> sell(pos=VBD)<sold> axe(pos=NNS)<axes>")
    parsed = graph(text, "ada<Ada> axis<axes>")
    assert list(against_gold.lemmas(gold, parsed)) == [("axes", "axe", "axis")]


def test_spans_follow_the_typing():
    case = marked("Zoë's [café|word] is shut.")
    typed = [STYLES[style](case) for style in ("decomposed", "hasty", "capitals")]
    assert [c.text[slice(*c.wants[0].span)] for c in typed] == ["cafe\u0301", "café", "CAFÉ"]


@pytest.mark.parametrize("kind", fillers.KINDS)
def test_a_seed_gives_the_same_cases_each_with_a_value(kind):
    cases = fillers.draw(kind)
    assert cases == fillers.draw(kind) != fillers.draw(kind, seed=1)
    assert all(case.wants and "|" not in case.text for case in cases)


def test_a_row_misses_below_its_floor():
    assert [Row("", 100, ["x"] * n, 98).cells()[-1] for n in (2, 3)] == ["pass", "miss"]
    assert [Row("", 100, ["x"] * n, 0, True).cells()[-1] for n in (0, 1)] == ["pass", "miss"]


def test_a_row_without_its_corpus_says_so(tmp_path):
    result = CliRunner().invoke(main, ["--only", "lemmas", "--data", str(tmp_path)])
    assert result.exit_code == 0
    assert "not measured: needs `samples/dm.mrp`" in result.stdout
