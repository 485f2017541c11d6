import pytest

from amtool.errors import AmtoolError
from amtool.graphs.graph import Edge, Graph, Node, Sentence
from amtool.graphs.labels import Relabelling, read_label_map


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ud-universal", {"nmod:poss": "nmod", "obl:in:loc": "obl", "det": "det"}),
        ("psd-functors", {"TSIN": "TIME", "DISJ.member": "CONJ.member", "LOC-arg": "LOC-arg"}),
        ("amr-roles", {"duration": "time", "prep-against": "prep", "ARG1": "ARG1"}),
    ],
)
def test_the_ready_maps_coarsen_their_banks(name, expected):
    coarse = read_label_map(name)
    assert {label: coarse(label) for label in expected} == expected


def test_the_first_match_applies_and_only_a_star_is_special(tmp_path):
    (tmp_path / "map").write_text('a = "OBJ*LOCUT"\nb = ["COORD+*", "OBJ*"]\n')
    coarse = read_label_map(str(tmp_path / "map"))
    labels = ["OBJ*LOCUT", "OBJ", "COORD+BASE", "COORDD"]
    assert list(map(coarse, labels)) == ["a", "b", "b", "COORDD"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("iobj\tobj", "1: this is not valid TOML"),
        ("", "1: the map has no labels"),
        ("a = 'b'\n\nobj = 1", "3: obj is not given labels in quotes"),
        ("[labels]\nobj = 'iobj'", "1: labels is not given labels in quotes"),
        ("'a b' = 'c'", "1: .*has a space"),
        ("'{2}' = '*:x'", r"1: .*refers to a \* that"),
        (None, " there is no such label map.*ud-universal"),
    ],
)
def test_a_bad_map_is_refused(tmp_path, content, message):
    if content is not None:
        (tmp_path / "map").write_text(content)
    with pytest.raises(AmtoolError, match=f"map:{message}"):
        read_label_map(str(tmp_path / "map"))


def test_edges_that_get_the_same_label_become_one():
    edges = (Edge(0, 1, "nmod:poss"), Edge(1, 0, "nmod"), Edge(0, 1, "nmod:of"))
    sentence = Sentence(graph=Graph((Node("a"), Node("b")), edges))
    coarse = Relabelling(maps=(read_label_map("ud-universal"),)).sentence(sentence)
    assert coarse.graph.edges == (Edge(0, 1, "nmod"), Edge(1, 0, "nmod"))
