import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from amtool.cli import main

WORDS = ["Dà", "loro", "pane", "."]
GOLD = "0:TOP 1:INDOBJ 1:OBJ 1:END"
NO_INDOBJ = "0:TOP 1:RMOD 1:OBJ 1:END"
LOW_END = "0:TOP 1:INDOBJ 1:OBJ 3:END"
FINE = "0:TOP-VERB 1:VERB-INDOBJ 1:VERB-OBJ 1:END"


def write(path, *trees, words=WORDS):
    """A CoNLL-X file of one sentence, over and over, with each tree's heads and labels."""
    lines = []
    for tree in trees:
        for number, (word, edge) in enumerate(zip(words, tree.split(), strict=True), 1):
            lines.append("\t".join([str(number), word, *"____", *edge.split(":"), "_", "_"]))
        lines.append("")
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("\n".join(lines), "utf-8")


@pytest.fixture(autouse=True)
def in_a_folder_with_gold_and_two_parses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("gold.conll", *[GOLD] * 20)
    write("out-a.conll", *[NO_INDOBJ] * 20)
    write("out-b.conll", *[NO_INDOBJ] * 15, *[LOW_END] * 5)


def run(arguments, command="diagnose"):
    return CliRunner().invoke(main, [command, *arguments.split()], catch_exceptions=False)


def report(arguments, command="diagnose"):
    result = run(f"--json {arguments}", command)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def lines(arguments):
    return [" ".join(line.split()) for line in run(arguments).stdout.splitlines()]


def error(arguments, status=1):
    result = run(arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    return result.stderr


def test_a_hard_relation_comes_with_its_confusions_and_an_example():
    found = report("gold.conll out-a.conll out-b.conll")
    assert (found["sentences"], found["hard_relations"]) == (20, ["INDOBJ"])
    assert [system["scores"]["las"] for system in found["systems"]] == [0.75, 0.75]
    hard = found["relations"]["INDOBJ"]
    assert [(s["precision"], s["recall"]) for s in hard["systems"]] == [(None, 0), (1, 0.25)]
    assert hard["confusions"] == [{"kind": "label", "instead": "RMOD", "counts": [20, 15]}]
    [example] = hard["examples"]  # the text is always the same
    assert example["text"] == "Dà loro pane ."
    assert example["gold"]["dependent"] == {"concept": "loro", "text": "loro", "span": [3, 7]}
    assert [(s["edge"]["label"], s["mistake"]) for s in example["systems"]] == [
        ("RMOD", "label")
    ] * 2
    assert found["skew"] is found["difficulty"] is found["concept_confusions"] is None


def test_the_terminal_sets_gold_beside_each_system():
    shown = lines("gold.conll out-a.conll out-b.conll --relation END --relation RMOD")
    start = shown.index("[16] Dà loro pane .")
    assert shown[start + 1 : start + 4] == [
        "gold Dà₁ ─END→ .₄",
        "a Dà₁ ─END→ .₄ correct",
        "b pane₃ ─END→ .₄ wrong head",
    ]
    assert "put for INDOBJ 20 15" in shown


def test_a_relation_that_no_system_predicts_has_a_dash_for_its_precision():
    assert "INDOBJ 20 0.00 – 0.00" in lines("gold.conll out-a.conll")


def test_with_no_examples_no_sentence_is_quoted():
    for form in ("", "--json", "--html -"):
        assert "loro" not in run(f"gold.conll out-a.conll --examples 0 {form}").stdout


def test_options_decide_what_is_hard():
    both = "gold.conll out-a.conll out-b.conll"
    assert report(f"{both} --min-count 21")["hard_relations"] == []
    assert report(f"{both} --hard-below 90")["hard_relations"] == ["INDOBJ", "END"]


def test_punctuation_is_a_construction_unless_it_is_left_out():
    found = report("gold.conll out-b.conll")["constructions"]["punctuation"]
    assert (found["gold"], found["systems"][0]["recall"]) == (20, 0.75)
    without = report("gold.conll out-b.conll --no-punct")
    assert "END" not in without["relations"] and "punctuation" not in without["constructions"]


def test_a_users_construction_is_scored_even_if_it_never_occurs():
    row = '[[constructions]]\nname = "{}"\nlabel = "{}"\n'
    Path("own.toml").write_text(row.format("objects", "*obj") + row.format("none", "AUX"))
    found = report("gold.conll out-a.conll --constructions own.toml")["constructions"]
    objects, none = (found[name]["systems"][0] for name in ("objects", "none"))
    assert (objects["precision"], objects["recall"], none["f1"]) == (1, 0.5, None)


def test_components_apply_to_gold_systems_and_reference():
    write("fine.conll", *[FINE] * 20)
    found = report("fine.conll out-a.conll --components 1 --reference fine.conll")
    assert found["systems"][0]["scores"]["las"] == 0.75
    assert set(found["skew"]["relations"]) == {"TOP", "INDOBJ", "OBJ", "END"}
    assert "lack 3 components" in error("gold.conll out-a.conll --components 3")


def test_a_test_set_with_too_much_of_a_hard_relation_is_reweighted():
    write("more.conll", *["0:TOP 1:OBJ 1:OBJ 1:END"] * 179, "0:TOP 1:SUBJ 1:SUBJ 1:END")
    arguments = "gold.conll out-a.conll --reference gold.conll --reference more.conll"
    skew = report(arguments)["skew"]
    assert {label: each["representation"] for label, each in skew["relations"].items()} == {
        "INDOBJ": "over",
        "OBJ": "under",
        "SUBJ": "absent",
        "TOP": "even",
        "END": "even",
    }
    assert skew["systems"] == [{"score": 0.75, "reweighted": pytest.approx(1 - 20 / 798)}]
    assert "INDOBJ 20 25.00 20 2.50 10.00 <0.001 over-represented" in lines(arguments)


def test_the_table_of_skew_has_only_findings_and_the_note_names_the_rest():
    write("more.conll", *[GOLD] * 99, "0:TOP 1:SUBJ 1:OBJ 1:END")
    shown = " ".join(lines("gold.conll out-a.conll --reference more.conll"))
    assert "none has a share that differs" in shown
    assert "Absent from the test set, perhaps by chance: SUBJ." in shown
    assert "1.000" not in shown


def test_two_systems_are_tested_as_evaluate_tests_them():
    write("better.conll", *[GOLD] * 8, *[NO_INDOBJ] * 12)
    arguments = "gold.conll out-a.conll better.conll --seed 3"
    found = report(arguments)
    assert found["significance"] == report(arguments, "evaluate")["significance"]
    p = found["significance"]["p"]
    assert p == pytest.approx(2 / 2**8, abs=0.003)  # eight sentences, all one way
    assert f"out-a better +10.00 {p:.4f} better is better" in lines(arguments)
    assert "a b +0.00 1.0000 no significant difference" in lines(
        "gold.conll out-a.conll out-b.conll"
    )
    assert "better is better" in run(f"{arguments} --html -").stdout


def test_three_systems_are_tested_in_pairs_and_one_is_not():
    found = report("gold.conll out-a.conll out-b.conll gold.conll")
    verdicts = [
        (each["systems"], each["gap"], each["significant"]) for each in found["differences"]
    ]
    assert verdicts == [([0, 1], 0, False), ([0, 2], 0.25, True), ([1, 2], 0.25, True)]
    assert found["differences"][1]["corrected_p"] > found["differences"][1]["p"]
    alone = report("gold.conll out-a.conll")
    assert (found["significance"], alone["significance"], alone["differences"]) == (None, None, [])


def test_a_hard_relation_is_followed_through_each_granularity():
    write("cv/components-1/gold.conll", *[GOLD] * 4)
    write("cv/components-1/parsed.conll", GOLD, GOLD, GOLD, NO_INDOBJ)
    write("cv/components-2/gold.conll", *[FINE] * 4)
    write("cv/components-2/parsed.conll", FINE, *[FINE.replace("VERB-IND", "NOUN-IND")] * 3)
    one, two = report("gold.conll out-a.conll --crossval cv")["difficulty"]
    assert (one["components"], two["components"], two["sentences"]) == (1, 2, 4)
    assert (one["overall"]["recall"], two["overall"]["recall"]) == (15 / 16, 13 / 16)
    shown = lines("gold.conll out-a.conll --crossval cv")
    assert "INDOBJ 20 – 0.00 4 100.00 75.00 4 25.00 25.00" in shown

    write("fine.conll", *[FINE] * 20)
    write("fine-out.conll", *[FINE.replace("INDOBJ", "RMOD")] * 20)
    one, _ = report("fine.conll fine-out.conll --crossval cv")["difficulty"]
    assert one["relations"]["VERB-INDOBJ"]["recall"] == 0.75


def test_a_terminal_sees_the_progress_through_a_crossval_run(monkeypatch):
    seen = []

    def track(self, items, total, description):
        seen.append(description)
        return items

    monkeypatch.setattr("rich.progress.Progress.track", track)
    terminal = SimpleNamespace(isatty=lambda: True)
    monkeypatch.setattr(
        "amtool.cli.progress.sys", SimpleNamespace(stdout=terminal, stderr=terminal)
    )
    for name in ("gold", "parsed"):
        write(f"cv/components-1/{name}.conll", GOLD)
    assert report("gold.conll out-a.conll --crossval cv")["difficulty"]
    assert seen == ["Reading components-1"] * 2 + ["Scoring components-1"]


def test_a_folder_that_is_no_finished_crossval_run_is_refused():
    assert "nowhere: it has no folder" in error("gold.conll out-a.conll --crossval nowhere")
    write("cv/labels-as-given/gold.conll", GOLD)
    assert "it has no parsed file; run" in error("gold.conll out-a.conll --crossval cv")


def test_files_that_hold_other_sentences_are_refused():
    write("other.conll", *[GOLD] * 20, words=["Dà", "loro", "vino", "."])
    assert "other.conll:1: token 3 is 'vino', but 'pane'" in error("gold.conll other.conll")
    for name in ("owls", "cats"):
        Path(f"{name}.amr").write_text(f"# ::snt {name} sleep\n(s / sleep-01 :ARG0 (o / {name}))\n")
    assert "do not hold the same sentences" in error("owls.amr cats.amr")


def test_a_missing_sentence_is_an_error_unless_allowed():
    write("short.conll", *[GOLD] * 19)
    assert "is not in short.conll" in error("gold.conll short.conll")
    found = report("gold.conll short.conll --allow-missing")
    assert found["systems"][0]["missing"] == 1
    assert found["relations"]["OBJ"]["confusions"][0]["kind"] == "missing"


def test_a_reference_or_a_relation_from_elsewhere_is_refused(fixtures):
    dm = fixtures / "dm" / "dev.sdp"
    assert "one graphbank" in error(f"gold.conll out-a.conll --reference {dm}")
    write("unlike.conll", "0:TOP-VERB 1:VERB-OBJ 1:VERB-OBJ 1:VERB-OBJ")
    assert "no relation in common" in error("gold.conll out-a.conll --reference unlike.conll")
    assert "there is no relation 'obj'" in error("gold.conll out-a.conll --relation obj")


def test_a_corpus_without_edges_is_refused():
    Path("bare.amr").write_text("(o / owl)\n")
    assert "bare.amr: it has no edges" in error("bare.amr bare.amr -g amr")


def test_the_web_page_replaces_no_input_and_no_other_report():
    assert "--html would replace" in error("gold.conll out-a.conll --html out-a.conll", 2)
    assert "would replace x" in error("gold.conll out-a.conll --html x -o x", 2)


@pytest.mark.parametrize("path", ["dm/dev.sdp", "pas/dev.sdp", "psd/dev.sdp", "eds/dev.mrp"])
def test_gold_against_itself_has_no_mistakes(fixtures, path):
    found = report(f"{fixtures / path} {fixtures / path}")
    assert all(r["mean_f1"] == 1 and not r["confusions"] for r in found["relations"].values())
    assert all(each["systems"][0]["f1"] == 1 for each in found["constructions"].values())
    assert not found["hard_relations"] and not found["concept_confusions"]


def test_amr_is_diagnosed_without_anchors():
    want = "# ::snt Owls want to hoot\n(w / want-01 :ARG0 (o / owl) :ARG1 (h / hoot-01 :ARG0 o))\n"
    Path("gold.amr").write_text(want)
    Path("out.amr").write_text(want.replace("hoot-01 :ARG0 o", "hoot-02"))
    found = report("gold.amr out.amr")
    assert found["constructions"]["control"]["systems"][0]["recall"] == 0.5
    assert found["concept_confusions"] == [{"gold": "hoot-01", "system": "hoot-02", "counts": [1]}]
    assert found["edge_lengths"] == []
    assert "gold hoot-01 ─ARG0→ owl" in lines("gold.amr out.amr")


def test_diagnose_does_not_import_torch():
    script = (
        "import sys; from amtool.cli import main;"
        "main('diagnose gold.conll out-a.conll --html out.html'.split(), standalone_mode=False);"
        "assert 'torch' not in sys.modules"
    )
    root = str(Path(__file__).parents[2])
    command = [sys.executable, "-c", f"import sys; sys.path.insert(0, {root!r}); {script}"]
    assert subprocess.run(command, check=True, capture_output=True).stdout == b""


@pytest.mark.parametrize(
    ("gold", "system", "options"),
    [
        ("samples/dm.sdp", "dm-damaged.sdp", ""),
        ("samples/pas.sdp", "pas-damaged.sdp", "--no-punct"),
        ("samples/psd.sdp", "psd-damaged.sdp", "--no-tops --label-map psd-functors"),
        ("samples/eds.mrp", "eds-pet.mrp", "--allow-missing"),
        ("corpora/tut/test.conll", "tut-malt-stacklazy.conll", "--no-punct"),
    ],
)
def test_real_counts_are_those_of_evaluate_and_each_miss_is_explained(data, gold, system, options):
    arguments = f"{data / gold} {data / 'scoring' / system} {options}"
    found = report(arguments)["relations"]
    expected = report(f"{arguments} --by-label", "evaluate")["by_label"]
    assert {label: each["systems"][0] for label, each in found.items()} == expected
    for label, each in found.items():
        misses = sum(c["counts"][0] for c in each["confusions"] if c["kind"] != "spurious")
        assert misses == expected[label]["gold"] - expected[label]["correct"]


def test_maltparser_finds_hard_what_bosco_and_lavelli_did(data):
    official = json.loads((data / "scoring" / "expected.json").read_text())
    systems = sorted((data / "scoring").glob("tut-malt-*.conll"))
    found = report(" ".join(map(str, [data / "corpora/tut/test.conll", *systems])))
    theirs = {"SEPARATOR", "OPEN+PARENTHETICAL", "CLOSE+PARENTHETICAL", "INDOBJ"}
    assert set(found["hard_relations"][:4]) == theirs
    for path, tally in zip(systems, found["constructions"]["punctuation"]["systems"], strict=True):
        every, words = (official[path.name][f"{w}_punctuation"] for w in ("with", "without"))
        assert tally["gold"] == every["tokens"] - words["tokens"]
        assert tally["gold_correct"] == every["LAS"] - words["LAS"]
