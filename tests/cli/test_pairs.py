"""What `evaluate` pairs, what it refuses to, and what it says of each pair."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import amtool
from amtool.cli import main

GRAPHS = {
    "Owls hoot.": "(h / hoot-01 :ARG0 (o / owl))",
    "Owls sleep.": "(s / sleep-01 :ARG0 (o / owl))",
    "It rains.": "(r / rain-01)",
}
HOOT, SLEEP, RAIN = GRAPHS


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, *texts, ids="", with_text=True):
    records = []
    for at, text in enumerate(texts):
        id = f"# ::id {ids[at]}\n" if ids else ""
        records.append(id + f"# ::snt {text}\n" * with_text + GRAPHS[text])
    Path(path).write_text("\n\n".join(records))


def run(arguments):
    return CliRunner().invoke(main, arguments.split(), catch_exceptions=False)


def scores(arguments):
    result = run(f"evaluate --json {arguments}")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def error(arguments, status=1):
    result = run(arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    return result.stderr


@pytest.mark.parametrize("gold_ids", ["", "abc", "123"])
@pytest.mark.parametrize("system_ids", ["", "12"])
def test_a_system_that_lacks_the_first_sentence_pairs_by_text(gold_ids, system_ids):
    write("gold.amr", HOOT, SLEEP, RAIN, ids=gold_ids)
    write("out.amr", SLEEP, RAIN, ids=system_ids)
    assert "gold.amr:1: " in error("evaluate gold.amr out.amr")
    found = scores("gold.amr out.amr --allow-missing --per-pair")
    assert [pair["missing"] for pair in found["pairs"]] == [True, False, False]
    assert [pair["smatch"]["f1"] for pair in found["pairs"]] == [0, 1, 1]


@pytest.mark.parametrize("command", ["evaluate", "diagnose"])
def test_with_no_ids_or_texts_a_shorter_file_is_refused(command):
    write("gold.amr", HOOT, SLEEP, RAIN, with_text=False)
    write("out.amr", SLEEP, RAIN, with_text=False)
    message = error(f"{command} gold.amr out.amr --allow-missing")
    assert "there are 2 sentences, but 3 in gold.amr" in message
    assert "give both files the same ids, or their texts" in message
    assert "as many" in error(f"{command} gold.amr out.amr --allow-missing --in-order")


@pytest.mark.parametrize("command", ["evaluate", "diagnose"])
def test_order_alone_pairs_other_ids_only_on_request(command):
    write("gold.amr", HOOT, RAIN, ids="ab", with_text=False)
    write("out.amr", HOOT, RAIN, ids="12")
    assert "--in-order" in error(f"{command} gold.amr out.amr")
    assert "100.00" in run(f"{command} gold.amr out.amr --in-order").stdout


def test_different_sentences_are_scored_on_request_and_pair_by_pair():
    write("a.amr", HOOT, HOOT, ids="ab")
    write("b.amr", SLEEP, RAIN, ids="xy")
    assert "--different-sentences" in error("evaluate a.amr b.amr")
    found = scores("a.amr b.amr --different-sentences --per-pair --breakdown")
    pairs = [(each["id"], each["system_id"], each["smatch"]["f1"]) for each in found["pairs"]]
    assert pairs == [("a", "x", 3 / 4), ("b", "y", 2 / 6)]
    assert found["pairs"][0]["breakdown"]["concepts"]["f1"] == 1 / 2
    keywords = {"different_sentences": True, "per_pair": True, "breakdown": True}
    assert amtool.evaluate("a.amr", "b.amr", **keywords) == found
    table = run("evaluate a.amr b.amr --different-sentences --per-pair").stdout.splitlines()
    assert [line.split() for line in table[-2:]] == [["a", "75.00"], ["b", "33.33"]]


@pytest.mark.parametrize("corpus", ["eds/dev.mrp", "dm/dev.sdp", "ud/dev.conllu"])
def test_different_sentences_get_no_score_that_rests_on_places(fixtures, corpus):
    first, second, *_ = amtool.read(fixtures / corpus)
    found = amtool.evaluate(
        [first, first], [first, second], different_sentences=True, per_pair=True, mrp=True
    )
    assert not found.keys() & {"edm", "labeled", "las"}
    assert found["mrp"]["anchors"] is None
    same, other = (pair["smatch"]["f1"] for pair in found["pairs"])
    assert same == 1 > other > 0


def test_a_flag_that_different_sentences_ignore_is_refused():
    assert "--no-tops" in error("evaluate a.sdp b.sdp --different-sentences --no-tops", status=2)


@pytest.mark.parametrize("command", ["evaluate", "diagnose"])
@pytest.mark.parametrize("flags", ["", "--allow-missing", "--allow-missing --skip-invalid"])
def test_a_system_whose_every_graph_is_malformed_gets_no_score(command, flags):
    write("gold.amr", HOOT, RAIN, ids="ab")
    Path("out.amr").write_text(Path("gold.amr").read_text().replace(")", ""))
    assert "a bracket is not closed" in error(f"{command} gold.amr gold.amr out.amr {flags}")
    assert error(f"{command} out.amr gold.amr {flags}")


@pytest.mark.parametrize("command", ["evaluate", "diagnose"])
def test_a_system_that_answers_only_skipped_sentences_gets_no_score(command):
    write("gold.amr", HOOT, RAIN, ids="ab")
    Path("gold.amr").write_text(Path("gold.amr").read_text()[:-1])
    write("out.amr", RAIN, ids="b")
    assert "no graph to score" in error(
        f"{command} gold.amr out.amr --allow-missing --skip-invalid"
    )


def test_the_table_has_the_mrp_metric_and_its_kinds():
    write("gold.amr", HOOT)
    rows = run("evaluate gold.amr gold.amr --mrp").stdout.splitlines()[3:8]
    titles = [re.split(r"\s{2,}", row)[0] for row in rows]
    assert titles == ["Smatch", "MRP", "MRP tops", "MRP labels", "MRP edges"]


def test_a_note_says_when_senses_are_of_another_inventory(fixtures):
    gold = fixtures / "dm/dev.sdp"
    Path("out.sdp").write_text(re.sub(r":[a-z-]+\t", "_1\t", gold.read_text("utf-8")), "utf-8")
    found = scores(f"{gold} out.sdp")
    assert (found["labeled"]["f1"], found["frames"]["f1"]) == (1, 0)
    assert "sense inventories differ" in found["notes"][0]
    assert "sense inventories differ" in run(f"evaluate {gold} out.sdp").stdout
    assert "notes" not in scores(f"{gold} {gold}")


@pytest.mark.parametrize("command", ["evaluate", "diagnose"])
def test_g_selects_one_framework_of_a_file_with_two_under_one_id(command, fixtures):
    eds = (fixtures / "eds/dev.mrp").read_text("utf-8").splitlines()[0]
    amr = json.loads(eds) | {"framework": "amr", "nodes": [{"id": 0, "label": "dog"}]}
    amr |= {"flavor": 2, "tops": [0], "edges": []}
    Path("gold.mrp").write_text(f"{json.dumps(amr)}\n{eds}\n", "utf-8")
    Path("out.mrp").write_text(eds, "utf-8")
    assert "100.00" in run(f"{command} gold.mrp out.mrp -g eds").stdout
    assert "-g " in error(f"{command} gold.mrp out.mrp")


def test_notes_name_what_only_one_file_has():
    def notes(gold, system, **node):
        for name, own in (gold, {}), (system, node):
            graph = {"id": "1", "framework": name[:3], "input": "Hi", "tops": [0]}
            Path(name).write_text(json.dumps({**graph, "nodes": [{"id": 0, "label": "hi", **own}]}))
        return " ".join(run(f"evaluate --mrp {gold} {system}").stdout.split())

    assert "Only one" not in notes("amr1.mrp", "amr2.mrp")
    assert "--no-wiki" in notes("amr1.mrp", "amr2.mrp", properties=["wiki"], values=["-"])
    assert "has anchors" in notes("amr1.mrp", "amr2.mrp", anchors=[{"from": 0, "to": 2}])
    assert "no property tense" in notes("eds1.mrp", "eds2.mrp", properties=["TENSE"], values=["x"])
