"""A command says what it dropped, and fails where nothing got through."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from amtool.cli import main


@pytest.fixture(autouse=True)
def in_a_folder_of_samples(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "formats/samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(arguments, stdin=None):
    return CliRunner().invoke(main, arguments.split(), input=stdin, catch_exceptions=False)


def mrp(framework, node=(), edge=(), **fields):
    nodes = [{"id": at, "label": "a", "anchors": [{"from": 0, "to": 2}]} for at in (0, 1)]
    nodes[0].update(node)
    edges = [{"source": 0, "target": 1, "label": "ARG1", **dict(edge)}]
    graph = {"tops": [0], "nodes": nodes, "edges": edges}
    return json.dumps({"id": "1", "framework": framework, "input": "Hi", **graph, **fields}) + "\n"


ENHANCED = "1\tOh\toh\tINTJ\tUH\t_\t0\troot\t0:root|1:dep\tNote=x\n"
TREE = "1\tOh\t_\toh\t_\tO\t(a<root> / --LEX--)\toh\t()\t0\tROOT\ttrue\tScore=1\n"


@pytest.mark.parametrize(
    ("text", "format", "loss"),
    [
        (mrp("eds", {"properties": ["TENSE"], "values": ["past"]}), "edm", "the property TENSE"),
        (mrp("eds", {"anchors": []}), "edm", "nodes with no anchor"),
        (mrp("eds", edge={"attributes": ["remote"], "values": [True]}), "eds", "the attributes"),
        (mrp("eds", source="a diary"), "eds", "the text, the field source"),
        (mrp("eds"), "text", "the graph"),
        (mrp("amr"), "penman", "anchors"),
        ('(c / city :wiki "Rome")', "mrp", ":wiki"),
        ("# ::snt Owls\n(o / owl~e.0)", "mrp", "alignment markers"),
        ("# checked twice\n(o / owl)", "penman", "comments"),
        (ENHANCED, "conll", "DEPS"),
        (ENHANCED, "conll", "MISC"),
        (TREE, "amconll", "the key Score of column 13"),
        ("#1\n1\tOh\toh\tUH\t-\t-\n", "mrp", "tags of words outside the graph"),
    ],
)
def test_convert_names_what_it_drops(text, format, loss):
    result = run(f"convert - --to {format}", text)
    assert result.exit_code == 0
    assert result.stderr.startswith(f"warning: dropped in writing {format}: ")
    assert loss in result.stderr and result.stderr.endswith("(1 sentence)\n")


@pytest.mark.parametrize(
    "format", ["sdp", "mrp", "eds", "penman", "jsonl", "amconll", "conllu", "conll"]
)
def test_a_file_in_its_own_format_loses_nothing(format):
    result = run(f"convert two.{format} --to {format}")
    assert (result.exit_code, result.stderr) == (0, "")


def test_postprocess_says_that_mrp_has_no_wiki():
    trees = run("decompose -", '# ::snt Rome\n(c / city :wiki "Rome" :name (n / name :op1 "Rome"))')
    result = run("postprocess --to mrp", trees.stdout)
    assert "wiki" not in result.stdout and ":wiki" in result.stderr


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (mrp("ucca"), "UCCA"),
        (mrp("ptg"), "PTG"),
        (mrp("drg"), "DRG"),
        ("####\n# meta-info\n# :: snt1\nIndex: 1\nWords: Hi\n\n# sentence level graph:\n", "UMR"),
        ("# :: snt1 Hi\n\n# sentence level graph:\n(s1h / hi)\n", "UMR"),
        ('<root annotationID="0" passageID="1">\n</root>\n', "UCCA"),
        ("[ LTOP: h0 INDEX: e2 RELS: < > ]\n", "MRS"),
        ("( (S (NP (NNS Owls)) (VP (VBP hoot))))\n", "phrase-structure trees"),
        ("owl.n.01 % Owls [0-4]\n", "DRS"),
    ],
)
@pytest.mark.parametrize(
    "command", ["convert - --to mrp", "decompose - -g eds --skip-invalid", "preprocess -", "show"]
)
def test_another_framework_is_refused_by_name(command, text, name):
    result = run(command, text)
    assert (result.exit_code, result.stdout) == (1, "")
    assert name in result.stderr and "amtool does not" in result.stderr


UNPLACEABLE = mrp("dm")  # its two nodes are one word


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        (
            "decompose -",
            UNPLACEABLE,
            "no graph can be decomposed; the first fails because its nodes",
        ),
        ("preprocess -", UNPLACEABLE, "no graph can be aligned"),
        ("decompose - --skip-invalid", "{e1: e1:a[]}", "no graph can be decomposed"),
        (
            "postprocess -g eds --skip-invalid",
            TREE.replace("ROOT", "APP_s"),
            "no sentence has a tree",
        ),
        ("postprocess -g eds", "1\tOh" + "\t_" * 7 + "\t0\t_\ttrue\n", "no sentence has a tree"),
        ("convert - --to sdp --skip-invalid", UNPLACEABLE + "{cut\n", "none of the sentences"),
        ("convert - --to sdp --derive dm --skip-invalid", mrp("amr"), "no graph can be derived"),
    ],
)
def test_a_run_in_which_every_graph_fails_leaves_the_old_output(command, text, message):
    Path("out").write_text("old")
    result = run(f"{command} -o out", text)
    assert (result.exit_code, Path("out").read_text()) == (1, "old")
    assert message in result.stderr


def test_the_report_and_the_pictures_still_say_why_every_graph_failed():
    assert run("decompose - --report report.json", UNPLACEABLE).exit_code == 1
    assert json.loads(Path("report.json").read_text())["failed"] == 1
    shown = run("show", UNPLACEABLE)
    assert shown.exit_code == 1 and "not anchored to one word each" in shown.stdout
