import penman
import pytest
from penman.models.amr import model as amr_model

import amtool

APPLE, PEAR = "(a / apple)", "(p / pear)"
RING = "(g / gold :consist-of-of (r / ring :consist-of (t / tin) :quant 0 :ARG1-of (s / see-01)))"


def smatch(gold, system, **options):
    return amtool.evaluate(gold, system, **options)["smatch"]["f1"]


@pytest.mark.parametrize(
    "given",
    [
        [RING],
        RING,
        ("# ::snt A ring.\n" + RING,),
        [penman.decode(RING)],
        penman.decode(RING),
        [penman.decode(RING, model=amr_model)],
        [penman.parse(RING)],
    ],
)
def test_a_graph_is_the_same_as_a_string_an_object_and_a_file(given, tmp_path):
    (path := tmp_path / "a.amr").write_text(RING)
    assert smatch(given, path) == smatch(path, given) == smatch(given, given) == 1


def test_our_own_graphs_a_generator_and_a_whole_text_are_corpora(fixtures):
    path = fixtures / "amr/dev.amr"
    assert smatch(path, [sentence.graph for sentence in amtool.read(path)]) == 1
    assert smatch(path.read_text("utf-8"), penman.iterdecode(path.read_text("utf-8"))) == 1


def test_a_list_of_lists_is_several_systems():
    found = amtool.evaluate([APPLE, PEAR], [[APPLE, PEAR], [PEAR, PEAR]])["systems"]
    assert [(each["name"], each["smatch"]["f1"]) for each in found] == [
        ("system 1", 1),
        ("system 2", 0.75),
    ]


def test_a_file_whose_name_opens_with_a_bracket_is_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "(old) out.amr").write_text(APPLE)
    assert smatch([APPLE], ["(old) out.amr"]) == 1


@pytest.mark.parametrize("bad", ["", "no graph", "(a / apple", APPLE + "\n\n" + PEAR])
def test_a_malformed_string_is_named_or_scored_as_empty(bad):
    with pytest.raises(amtool.AmtoolError, match=r"^system 1:1: .*allow_missing=True"):
        smatch([APPLE, PEAR], [bad, PEAR])
    assert smatch([APPLE, PEAR], [bad, PEAR], allow_missing=True) == 2 / 3


def test_what_is_no_graph_is_refused():
    with pytest.raises(TypeError, match="not int"):
        smatch([APPLE], [APPLE, 3])
    apart = penman.Graph([("a", ":instance", "apple"), ("p", ":instance", "pear")])
    with pytest.raises(amtool.AmtoolError, match=r"^gold:1: .*connected"):
        smatch([apart], [APPLE])
    with pytest.raises(amtool.AmtoolError, match="no graph to score"):
        smatch([APPLE], [], allow_missing=True)


def test_the_tops_match_whatever_their_concepts_and_a_note_says_so():
    found = amtool.evaluate([APPLE], [PEAR])
    assert found["smatch"]["f1"] == 0.5
    assert "whatever their concepts" in found["notes"][0]


def test_diagnose_takes_strings_too():
    found = amtool.diagnose([RING], [RING.replace("ARG1", "ARG0")])
    assert found["relations"]["ARG1"]["mean_f1"] == 0
