import json
from pathlib import Path
from random import Random
from unittest.mock import ANY

import pytest
from click.testing import CliRunner

import amtool
from amtool.cli import main

# Five items in both metrics: two labels, an edge, a constant and the top.
SANG = '(e / _sing_v_1 :lnk "<4:9>" :ARG1 (x / named :lnk "<0:3>" :carg "Zoë"))'
# Two items: a label and the top.
RAINED = '(e / _rain_v_1 :lnk "<3:10>")'
PERFECT = {"precision": 1, "recall": 1, "f1": 1}


def write(path, encoding="utf-8", **graphs):
    records = (f"# ::id {id}\n{graph}\n\n" for id, graph in graphs.items())
    Path(path).write_text("".join(records), encoding)


@pytest.fixture(autouse=True)
def in_a_folder_with_gold_and_a_parse(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("gold.amr", a=SANG, b=RAINED)
    write("out.amr", b=RAINED.replace("3:10", "3:9"), a=SANG.replace("ARG1", "ARG2"))


def run(arguments, stdin=None):
    return CliRunner().invoke(main, arguments.split(), input=stdin, catch_exceptions=False)


def scores(arguments, stdin=None):
    result = run(f"evaluate --json {arguments}", stdin)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout, object_hook=without_intervals)


def without_intervals(fields):
    return {key: value for key, value in fields.items() if key != "ci"}


def error(arguments):
    result = run(f"evaluate {arguments}")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    return result.stderr.removeprefix("amtool: error: ")


def test_json_has_a_key_for_each_metric():
    assert scores("gold.amr out.amr") == {
        "sentences": 2,
        "missing": 0,
        "smatch": dict.fromkeys(PERFECT, 6 / 7),
        "edm": dict.fromkeys(PERFECT, 4 / 7),
        "properties": None,
        "notes": [ANY, ANY],
    }


def test_properties_are_scored_in_json_in_the_table_and_from_python():
    graph = "{e2: e2:_sing_v_1<4:9>{e SF prop, TENSE past}[ARG1 x3] x3:pron<0:3>{x NUM sg%s}[]}"
    Path("gold.eds").write_text(graph % ", PERS 3")
    Path("out.eds").write_text((graph % "").replace("past", "pres"))
    expected = {"precision": 2 / 3, "recall": 2 / 4, "f1": 4 / 7}
    assert scores("gold.eds out.eds")["properties"] == expected
    assert without_intervals(amtool.evaluate("gold.eds", "out.eds")["properties"]) == expected
    row = run("evaluate gold.eds out.eds").stdout.splitlines()[5]
    assert row.split()[:7] == ["Properties", "66.67", "50.00", "57.14", "4", "3", "2"]


def test_the_table_is_in_percent_and_whole_in_a_narrow_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    assert run("evaluate gold.amr out.amr -o scores.txt").output == ""
    assert Path("scores.txt").read_text("utf-8").splitlines() == [
        "out.amr: 2 sentences",
        "Metric   Precision   Recall      F1   Gold   System   Correct   95% interval",
        "─" * 76,
        "Smatch       85.71    85.71   85.71      7        7         6   80.00–100.00",
        "EDM          57.14    57.14   57.14      7        7         4     0.00–80.00",
        "Smatch counts the top as smatch.py 1.0.4 does: one triple, which matches if the two top "
        "nodes",
        "are paired, whatever their concepts.",
        "Neither file has the text of 1 sentence whose anchors differ, so punctuation cannot be "
        "trimmed",
        "from them. Give the text with --text.",
    ]


def test_a_file_name_is_not_markup():
    Path("out.amr").rename("[red]out:cat:.amr")
    assert run("evaluate gold.amr [red]out:cat:.amr").stdout.startswith("[red]out:cat:.amr: 2 ")


def test_two_systems_are_compared():
    both = scores("gold.amr out.amr gold.amr")
    assert [system.pop("name") for system in both["systems"]] == ["out.amr", "gold.amr"]
    assert both["systems"] == [scores("gold.amr out.amr"), scores("gold.amr gold.amr")]
    assert both["significance"] == {"metric": "smatch", "p": 1}  # one sentence proves nothing
    assert "Smatch: p = 1.0000" in run("evaluate gold.amr out.amr gold.amr").stdout
    assert scores("gold.amr out.amr out.amr out.amr")["significance"] is None


def test_edm_compat_forgives_the_span_and_adds_three_free_matches():
    assert scores("gold.amr out.amr --edm-compat")["edm"]["f1"] == 9 / 10


def test_from_is_for_the_file_whose_suffix_does_not_tell():
    piped = run("convert out.amr --to mrp").stdout
    assert scores("gold.amr - --from mrp", piped) == scores("gold.amr out.amr")


def test_the_encoding_can_be_named():
    write("old.amr", "latin-1", a=SANG)
    assert "--encoding" in error("old.amr old.amr")
    assert scores("old.amr old.amr --encoding latin-1")["smatch"] == PERFECT


def test_the_text_of_native_gold_pairs_it_with_parses_of_plain_text():
    Path("gold.eds").write_text("#w1\n{e:\n e:_rain_v_1<3:10>[]\n}\n")
    Path("gold.txt").write_text("It rained.\n")
    Path("out.amr").write_text(f"# ::id 1\n# ::snt It rained.\n{RAINED}\n")
    assert scores("gold.eds out.amr --text gold.txt")["edm"] == PERFECT


@pytest.mark.parametrize(
    ("graphs", "message"),
    [
        ({"a": SANG}, "gold.amr:4: sentence b is not in out.amr; "),
        ({"a": SANG, "b": RAINED[:-1]}, "out.amr:5: sentence b: a bracket is not closed; "),
    ],
)
def test_a_missing_or_malformed_graph_is_an_error_unless_allowed(graphs, message):
    write("out.amr", **graphs)
    assert error("gold.amr out.amr").startswith(message)
    assert "--allow-missing" in error("gold.amr out.amr")
    result = run("evaluate gold.amr out.amr --allow-missing --json")
    expected = {"precision": 1, "recall": 5 / 7, "f1": 10 / 12, "ci": [0, 1]}
    assert json.loads(result.stdout)["smatch"] == expected
    assert "out.amr: 1 of 2 graphs missing or malformed" in result.stderr


def test_a_line_of_mrp_that_is_cut_short_can_be_allowed():
    Path("out.mrp").write_text(run("convert gold.amr --to mrp").stdout[:-20], "utf-8")
    assert scores("gold.amr out.mrp --allow-missing")["smatch"]["recall"] == 5 / 7


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("out.mrp", "", "out.mrp:1: the file is empty"),
        ("out.mrp", "Not a graph.\nNor this.\n", "out.mrp:1: "),
        ("out.jsonl", '{"amtool": 1, "text": "Hi."}\n', "out.jsonl:1: the sentence has no graph"),
        ("out.amr", "(r / rain-01)\n", "out.amr:1: this graph is amr, but the one at gold.amr:1"),
    ],
)
def test_allow_missing_does_not_excuse_the_wrong_file(name, content, message):
    Path(name).write_text(content)
    assert error(f"gold.amr {name} --allow-missing").startswith(message)


def test_gold_must_be_well_formed():
    write("gold.amr", a=SANG, b=RAINED[:-1])
    assert error("gold.amr out.amr --allow-missing").startswith("gold.amr:5: ")


def test_stdin_can_be_read_only_once():
    assert run("evaluate - -").exit_code == 2


def test_a_constant_is_a_triple():
    write("gold.amr", a="(p / page :mod 4)")
    write("out.amr", a="(p / page :mod 9)")
    assert scores("gold.amr out.amr")["smatch"]["f1"] == 2 / 3


def test_alignment_markers_are_ignored():
    write("gold.amr", a='(s / sing-01 :ARG0 (n / name :op1 "Zoë") :ARG2 n)')
    write("out.amr", a='(s / sing-01~e.1 :ARG0~e.2 (n / name :op1 "Zoë"~e.0,3) :ARG2 n~e.4)')
    assert scores("gold.amr out.amr")["smatch"] == PERFECT


@pytest.mark.parametrize("anchors", [{"anchors": []}, {"anchors": None}, {}])
def test_empty_null_and_absent_anchors_are_the_same(anchors):
    for path, keys in ("gold.mrp", {}), ("out.mrp", anchors):
        graph = {"framework": "eds", "tops": [0], "nodes": [{"id": 0, "label": "pron", **keys}]}
        Path(path).write_text(json.dumps(graph))
    assert scores("gold.mrp out.mrp") == {
        "sentences": 1,
        "missing": 0,
        "smatch": PERFECT,
        "edm": PERFECT,
        "properties": None,
        "notes": [ANY],
    }


def test_the_table_says_when_smatch_is_unproven():
    random = Random(7)
    for path in "gold.mrp", "out.mrp":
        nodes = [{"id": id, "label": "pron"} for id in range(40)]
        ends = (random.sample(range(40), 2) for _ in range(70))
        edges = [{"source": source, "target": target, "label": "ARG1"} for source, target in ends]
        Path(path).write_text(json.dumps({"framework": "eds", "nodes": nodes, "edges": edges}))
    note = run("evaluate gold.mrp out.mrp").stdout.splitlines()[-1]
    assert note.startswith("Smatch F1 may be as high as ")
    assert note.endswith("without a proof for 1 sentence.")


@pytest.mark.parametrize(
    ("command", "corpus", "flag"),
    [
        ("evaluate", "eds/dev.mrp", "--no-punct"),
        ("evaluate", "amr/dev.amr", "--no-punct"),
        ("evaluate", "amr/dev.amr", "--edm-compat"),
        ("evaluate", "ud/dev.conllu", "--no-tops"),
        ("evaluate", "dm/dev.sdp", "--no-wiki"),
        ("evaluate", "dm/dev.sdp", "--universal"),
        ("diagnose", "eds/dev.mrp", "--no-tops"),
    ],
)
def test_a_flag_for_another_graphbank_is_refused(fixtures, command, corpus, flag):
    result = CliRunner().invoke(main, [command, *[str(fixtures / corpus)] * 2, flag])
    assert (result.exit_code, f"{flag} is for" in result.stderr) == (2, True)


def test_files_that_hold_other_sentences_are_refused():
    for name in ("owls", "cats"):
        Path(f"{name}.amr").write_text(f"# ::snt {name} sleep\n(s / sleep-01 :ARG0 (o / {name}))\n")
    assert "cats.amr:1: the files do not hold the same sentences" in error("owls.amr cats.amr")
