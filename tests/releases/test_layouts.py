from itertools import dropwhile, takewhile

import pytest

from amtool import formats
from amtool.graphs.graph import Edge, Graph, Node, Span
from tests.releases import samples
from tests.releases.samples import MRS, ids, listing


def test_semeval_section_20_is_dev_and_the_brown_corpus_is_out_of_domain(
    do_import, target, tmp_path
):
    result = do_import(samples.semeval(tmp_path / "sdp", ("dm", "pas", "psd")))
    assert result.exit_code == 0
    assert f"wrote {target}/pas/train.sdp: 2 sentences" in result.stderr
    for bank in ("dm", "pas", "psd"):
        assert (target / bank / "train.sdp").read_text() == samples.sdp(20001001, 20220001)
        found = [ids(target / bank / f"{split}.sdp") for split in ("dev", "test", "test-ood")]
        assert found == [["22000001"], ["22100001"], ["40001001"]]


def test_missing_splits_are_named_and_get_no_empty_file(do_import, target, tmp_path):
    samples.put(tmp_path / "sdp/en.dm.sdp.gz", samples.sdp(20001001))
    result = do_import(tmp_path / "sdp")
    assert listing(target) == ["dm/train.sdp"]
    assert "there is no test/en.ood.dm.sdp" in result.stderr
    assert f"no sentences for {target}/dm/dev.sdp" in result.stderr


@pytest.mark.parametrize(
    ("folder", "prefix", "name"),
    [
        ("release", "deft-p2-amr-r1-amrs", "amr-2015"),
        ("release", "amr-release-2.0-amrs", "amr-2017"),
        ("LDC2017T10/newer", "amr-release-3.0-amrs", "amr-2020"),
        ("LDC2015E86", "mine", "amr-2015"),
        ("release", "mine", "amr"),
    ],
)
def test_an_amr_release_is_named_by_its_year(do_import, target, tmp_path, folder, prefix, name):
    release = samples.amr(tmp_path / folder, prefix)
    samples.put(release / "data/amrs/split/dev/._twin.txt", "\0")
    result = do_import(release)
    assert listing(target) == [f"{name}/{split}.amr" for split in ("dev", "test", "train")]
    assert ids(target / name / "train.amr") == ["training.bolt", "training.xinhua"]
    assert ("no name says which release" in result.stderr) == (name == "amr")


def test_treebanks_of_other_languages_keep_their_language(do_import, target, tmp_path):
    english = samples.ud(tmp_path / "ud/UD_English-ParTUT", "en_partut")
    samples.ud(tmp_path / "ud/UD_Italian-ParTUT", "it_partut", ["test"])
    result = do_import(tmp_path / "ud")
    assert listing(target)[:2] == ["ud-it-partut/test.conllu", "ud-partut/dev.conllu"]
    original = (english / "en_partut-ud-train.conllu").read_text()
    assert (target / "ud-partut/train.conllu").read_text() == original
    assert "ud-it-partut has no train set" in result.stderr


def test_the_grammars_profiles_go_to_their_splits(do_import, target, tmp_path):
    items = {"wsj00a": 20001001, "wsj19": 21900001, "wsj20b": 22000001, "wsj21": 22100001}
    for name, id in (items | {"wsj23": 22300001, "hike": 11, "sh-spec": 11}).items():
        samples.profile(tmp_path / "erg", name, {id: [MRS]})
    (tmp_path / "erg/tsdb/gold/empty").mkdir()
    result = do_import(tmp_path / "erg")
    found = [ids(target / f"eds/{split}.mrp.gz") for split in ("train", "dev", "test")]
    assert found == [["20001001", "21900001"], ["22000001"], ["22100001"]]
    assert ids(target / "extra/redwoods-other.mrp.gz") == ["hike-11", "sh-spec-11"]
    for note in ("lacks the WSJ sections 01, 02,", "no standard split: wsj23", "result: empty"):
        assert note in result.stderr

    (sentence,) = formats.read(target / "eds/dev.mrp.gz")
    name, verb = (Span(0, 3),), (Span(4, 8),)
    sang = Node("_sing_v_1", verb, (("TENSE", "past"),))
    nodes = Node("proper_q", name), Node("named", name, (("carg", "Ada"),)), sang
    assert sentence.graph == Graph(nodes, (Edge(0, 1, "BV"), Edge(2, 1, "ARG1")), (2,))
    assert (sentence.text, sentence.graphbank) == ("Ada sang @ home.", "eds")


def test_items_that_do_not_convert_are_listed(do_import, target, tmp_path):
    other = MRS.replace("_sing_v_1", "_sing_v_2")
    analyses = {1: [MRS], 2: [], 3: ["[ LTOP"], 4: [MRS, other], 5: [MRS, other], 7: [""]}
    analyses[6] = [MRS.replace("4:8", "4:80")]
    samples.profile(tmp_path / "erg", "wsj00", analyses, preferred="94@1\n")
    samples.profile(tmp_path / "erg", "wsj00a", {1: [MRS]})
    result = do_import(tmp_path / "erg")
    kept = {s.id: s.graph.nodes[2].label for s in formats.read(target / "eds/train.mrp.gz")}
    assert kept == {"1": "_sing_v_1", "4": "_sing_v_2"}
    assert [id for id in range(1, 8) if f"item {id} does not" in result.stderr] == [3, 5, 6, 7]
    assert "item 1 is a repeat" in result.stderr
    assert "left out 5 items" in result.stderr


@pytest.mark.parametrize("table", ["item.gz", "parse.gz", "result.gz", "relations"])
def test_a_damaged_profile_is_an_error(do_import, target, tmp_path, table):
    file = samples.profile(tmp_path / "erg", "wsj00", {1: [MRS]}) / table
    file.write_bytes(file.read_bytes()[:20])
    result = do_import(tmp_path / "erg")
    assert result.exit_code == 1
    assert "wsj00: cannot read the profile's table" in result.stderr
    assert listing(target) == []


def test_real_profiles_give_the_published_graphs(do_import, target, data):
    def hike(folder):
        sentences = formats.read(folder / "extra/redwoods-other.mrp.gz")
        rest = dropwhile(lambda sentence: not sentence.id.startswith("hike-"), sentences)
        return list(takewhile(lambda sentence: sentence.id.startswith("hike-"), rest))

    assert do_import(data / "samples/erg").exit_code == 0
    found = hike(target)
    assert len(found) == 327
    assert found == hike(data)


def test_a_release_in_upper_case_is_recognised(do_import, target, tmp_path):
    samples.put(tmp_path / "sdp/EN.DM.SDP", samples.sdp(20001001))
    assert do_import(tmp_path / "sdp").exit_code == 0
    assert ids(target / "dm/train.sdp") == ["20001001"]
