"""`parse` from documents to graphs that can be traced, doubted and tabulated."""

import csv
import io
import json
import re
import shutil
from pathlib import Path

import penman
import pytest
from click.testing import CliRunner
from penman.surface import alignments

from amtool import formats
from amtool.cli import main
from amtool.formats.penman.alignments import given_alignments

REVIEWS = "id,text\nr1,It broke. I want my money back.\n=r2,Ada King can't pay $4 million.\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("reviews.csv").write_text(REVIEWS)


def run(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def graphs(*arguments, **options):
    return list(map(json.loads, run("parse", *arguments, "--to=mrp", **options).splitlines()))


def test_several_files_give_graphs_that_lead_back_to_each():
    Path("a.txt").write_text("It rained.\nIt snowed. It froze.\n")
    Path("b.md").write_text("# Cats\n\nThe *shy* cat\nsleeps.\n")
    found = graphs("a.txt", "b.md", "reviews.csv", "--split-sentences")
    assert [(graph["id"], *graph["document"].values()) for graph in found] == [
        ("a.txt:1", "a.txt", 0, 10),
        ("a.txt:2.1", "a.txt", 11, 21),
        ("a.txt:2.2", "a.txt", 22, 31),
        ("b.md.1", "b.md", 2, 6),
        ("b.md.2", "b.md", 8, 29),
        ("r1.1", "r1", 0, 9),
        ("r1.2", "r1", 10, 31),
        ("=r2", "=r2", 0, 30),
    ]
    [anchor] = next(node for node in found[4]["nodes"] if "shy" in node["label"])["anchors"]
    assert Path("b.md").read_text()[8:][anchor["from"] : anchor["to"]] == "shy"


def test_the_document_survives_the_trees():
    run("parse", "reviews.csv", "-o", "trees.amconll")
    assert run("postprocess", "trees.amconll", "--to=mrp") == run(
        "parse", "reviews.csv", "--to=mrp"
    )


def test_an_id_may_not_recur_in_another_file():
    shutil.copy("reviews.csv", "more.csv")
    message = run("parse", "reviews.csv", "more.csv", status=1)
    assert "more.csv:2: the id r1 is also that of the record at reviews.csv:2" in message


def test_an_empty_file_among_others_can_be_skipped():
    Path("empty.md").touch()
    assert "empty.md:1: the file is empty" in run("parse", "empty.md", "reviews.csv", status=1)
    assert len(graphs("empty.md", "reviews.csv", "--skip-invalid")) == 3


@pytest.mark.parametrize("bank", ["eds", "dm", "amr"])
def test_pretokenized_words_are_kept(bank):
    Path("a.txt").write_text("The well-known cook didn't pay twenty five .")
    run("parse", "a.txt", "--pretokenized", "-g", bank, "-o", "out.amconll")
    [sentence] = formats.read("out.amconll")
    assert [sentence.text[slice(*token.span)] for token in sentence.tokens] == sentence.text.split()


@pytest.mark.parametrize("bank", ["eds", "dm", "amr"])
def test_confidence_is_on_every_part_and_changes_no_graph(bank):
    rated = graphs("reviews.csv", "-g", bank, "--confidence")
    for graph in rated:
        whole = graph.pop("confidence")
        assert all(0 < whole <= p.pop("confidence") <= 1 for p in graph["nodes"] + graph["edges"])
    assert rated == graphs("reviews.csv", "-g", bank)


def test_a_jumble_is_doubted_more_than_a_sentence():
    text = "The cat sleeps on the mat.\nOn sleeps the the mat cat of.\n"
    plain, jumbled = graphs("--confidence", stdin=text)
    assert plain["confidence"] > 0.8 > 0.3 > jumbled["confidence"]
    shown = run("show", "--confidence", stdin=text).split("On sleeps", 1)
    assert ["\n? " in part for part in shown] == [False, True]


def test_confidence_is_read_back_and_is_not_inherited_by_a_new_parse():
    run("parse", "reviews.csv", "--confidence", "-o", "rated.mrp")
    assert run("convert", "rated.mrp", "--to=mrp") == Path("rated.mrp").read_text()
    assert run("convert", "rated.mrp", "--to=tsv") == run("parse", "reviews.csv", "--to=tsv")
    assert "confidence" not in run("parse", "rated.mrp", "--to=mrp")
    assert "right with a chance of" in run("show", "rated.mrp", "--to=html")


def test_a_trained_model_has_confidence_and_one_without_says_so(tiny_model):
    assert all("confidence" in g for g in graphs("reviews.csv", "-m", tiny_model, "--confidence"))
    config = json.loads((shutil.copytree(tiny_model, Path("old")) / "config.json").read_text())
    del config["confidence"]
    Path("old/config.json").write_text(json.dumps(config))
    assert "no confidence" in run("parse", "reviews.csv", "-m", "old", "--confidence", status=1)
    assert {row["confidence"] for row in table("-m", "old")} == {""}


@pytest.mark.parametrize("flag", ["--confidence", "--alignments"])
def test_a_format_with_no_room_for_a_flag_is_refused(flag):
    assert f"sdp has no room for {flag}" in run("parse", "reviews.csv", flag, "--to=sdp", status=2)


def table(*options):
    written = run("parse", "reviews.csv", "--to=tsv", *options)
    return list(csv.DictReader(io.StringIO(written), delimiter="\t"))


def test_the_table_has_a_row_for_each_edge():
    rows = table()
    assert len(rows) == sum(len(graph["edges"]) for graph in graphs("reviews.csv"))
    [row] = (r for r in rows if (r["source_label"], r["role"]) == ("_want_v_1", "ARG2"))
    assert (row["document"], row["sentence"], row["target_words"]) == ("r1", "r1.2", "money")
    assert 0.5 < float(row["confidence"]) < 1


def test_an_amr_keeps_its_constants_in_the_table_and_none_is_a_formula():
    rows = table("-g", "amr")
    found = {(row["role"], row["target_words"], row["target_label"]) for row in rows}
    expected = {("polarity", "n't", "'-"), ("quant", "4 million", "4000000")}
    assert expected | {("ARG0", "Ada King", "person")} <= found
    assert rows[-1]["document"] == "'=r2"
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_penman_reads_the_alignments_and_so_does_amtool():
    text = "Ada King can't pay twenty five euros."
    written = run("parse", "-g", "amr", "--alignments", "--to=penman", stdin=text)
    graph = penman.decode(written)
    words = graph.metadata["tok"].split()
    aligned = {t[2]: [words[at] for at in own.indices] for t, own in alignments(graph).items()}
    assert (aligned["pay-01"], aligned["-"], aligned['"King"']) == (["pay"], ["n't"], ["King"])
    assert aligned["25"] == ["twenty", "five"]
    Path("both.amr").write_text(written)
    Path("comment.amr").write_text(re.sub(r"~e\.[0-9,]+", "", written))
    both, comment = (given_alignments(next(formats.read(f"{n}.amr"))) for n in ("both", "comment"))
    assert both == comment != {}
    [mrp] = graphs("-g", "amr", "--alignments", stdin=text)
    assert [n["anchors"] for n in mrp["nodes"] if n["label"] == "pay-01"] == [
        [{"from": 15, "to": 18}]
    ]
