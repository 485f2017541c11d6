"""Dependency treebanks through every command."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from amtool.cli import main

SAMPLES = Path(__file__).parents[1] / "formats" / "samples"
BROKEN = "*** Frase bad ***\n1 a (A NOUN) [7;TOP-NOUN]\n"


@pytest.fixture(autouse=True)
def among_the_samples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "samples"))
    Path("broken.tut").write_text(BROKEN + read("two.tut"), "utf-8")


@pytest.fixture(scope="module")
def model(fixtures, tiny_config, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "trees"
    run(f"train -g ud -g tut --data {fixtures} --config {tiny_config} --epochs 8 -o {folder}")
    return folder


def read(path):
    return Path(path).read_text("utf-8")


def run(arguments, stdin=None, status=0):
    result = CliRunner().invoke(main, arguments.split(), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def scores(arguments, stdin=None):
    return json.loads(run(f"evaluate --json {arguments}", stdin).stdout)


def columns(text, *wanted):
    rows = (line.split("\t") for line in text.splitlines() if "\t" in line)
    return [" ".join(row[at - 1] for at in wanted) for row in rows]


@pytest.mark.parametrize("first", ["convert --to jsonl", "preprocess"])
def test_a_tree_comes_back_from_amconll(fixtures, first):
    corpus = fixtures / "tut/train.conll"
    trees = run("decompose -", run(f"{first} {corpus}").stdout).stdout
    assert columns(trees, 7, 10, 11)[:2] == ["_ 3 SUBJ", "_ 1 ARG"]
    assert run("postprocess", trees).stdout == read(corpus)


@pytest.mark.parametrize(("bank", "format"), [("ud", "conllu"), ("tut", "conll")])
def test_a_model_learns_its_training_set(model, fixtures, bank, format):
    corpus = fixtures / bank / f"train.{format}"
    parsed = run(f"parse {corpus} -m {model} -g {bank} --to {format}").stdout
    assert scores(f"{corpus} -", parsed)["las"] > 0.7


def test_a_parse_keeps_tokens_and_tags_but_nothing_of_the_gold_analysis(model):
    gold = "".join(line for line in read("two.conllu").splitlines(True) if line[:3] != "6.1")
    lines = (line.split("\t") for line in gold.split("\n"))
    blind = "\n".join("\t".join([*x[:6], *"___", x[9]] if x[1:] else x) for x in lines)
    parse = f"parse -m {model} -g ud"
    trees, parsed = run(f"{parse} two.conllu").stdout, run(f"{parse} two.conllu --to conllu").stdout
    assert trees == run(parse, blind).stdout
    assert parsed == run(f"{parse} --to conllu", blind).stdout == run("postprocess", trees).stdout
    assert columns(parsed, 1, 2, 3, 4, 5, 6, 9, 10) == columns(blind, 1, 2, 3, 4, 5, 6, 9, 10)
    assert parsed.startswith("# newdoc\n# sent_id = s1\n")


@pytest.mark.parametrize(
    ("bank", "text", "words"),
    [
        ("ud", "Ada's well-fed owl can't sing.", "Ada 's well - fed owl ca n't sing ."),
        (
            "tut",
            "Dall'8,5% dell'oca al gufo...",
            "Dall' Dall' 8,5 % dell' dell' oca al al gufo ...",
        ),
    ],
)
def test_raw_text_is_split_as_the_treebank_splits_it(model, bank, text, words):
    parsed = run(f"parse -m {model} -g {bank} --to conllu", text).stdout
    assert parsed.startswith(f"# sent_id = 1\n# text = {text}\n")
    assert columns(parsed, 2) == words.split()
    assert columns(parsed, 7).count("0") == 1
    assert run("convert - --to conllu", parsed).stdout == parsed


def test_subtypes_count_unless_universal():
    system = read("two.conllu").replace("\texpl\t", "\texpl:impers\t")
    assert scores("two.conllu -", system)["las"] == 10 / 11
    assert scores("two.conllu - --no-punct", system)["las"] == 7 / 8
    assert scores("two.conllu - --universal", system)["las"] == 1


def test_the_intervals_of_plain_numbers_stand_apart():
    found = scores("two.conllu -", read("two.conllu").replace("\texpl\t", "\tnsubj\t"))
    assert found["ci"] == {"las": [2 / 3, 1], "uas": [1, 1], "label_accuracy": [2 / 3, 1]}


def test_convert_sets_the_granularity():
    def labels(option):
        return columns(run(f"convert two.tut --to conll {option}").stdout, 8)[1:4:2]

    assert labels("") == labels("--components 3") == ["TOP-VERB", "PREP-RMOD-LOC+IN"]
    assert labels("--components 2") == ["TOP-VERB", "PREP-RMOD"]
    assert labels("--components 1") == ["TOP", "RMOD"]


def test_evaluate_reduces_both_sides():
    system = read("two.tut").replace("ADVB-RMOD-TIME", "ADVB-RMOD-LOC")
    found = [scores(f"two.tut - --components {size}", system)["las"] for size in (3, 2)]
    assert found == [10 / 11, 1]


def test_train_learns_the_coarser_labels(tiny_config):
    Path("map.toml").write_text('PUNCT = ["END", "*+PARENTHETICAL"]')
    options = f"--config {tiny_config} --epochs 1 --components 1 --label-map map.toml"
    result = run(f"train --train broken.tut --dev two.tut --skip-invalid {options} -o model")
    assert "2 training sentences" in result.stderr
    saved = "".join(read(path) for path in Path("model").glob("task-*.json"))
    assert '"RMOD"' in saved and '"PUNCT"' in saved
    assert "PREP-" not in saved and '"END"' not in saved


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("convert two.conll -o out.conll --components 2", "two.conll: its labels lack 2 comp"),
        ("evaluate two.conll two.conll --components 3", "two.conll: its labels lack 3 comp"),
        ("evaluate two.tut fewer.conll --components 2", "fewer.conll: its labels lack 2 comp"),
        ("evaluate two.conllu two.conllu --components 1", "only TUT's labels have components"),
        ("convert two.amconll -o out.amconll --label-map ud-universal", "inside an AM tree"),
    ],
)
def test_a_granularity_that_the_labels_lack_is_refused(arguments, message):
    run("convert two.tut --components 1 -o fewer.conll")
    assert message in run(arguments, status=1).stderr
    assert not list(Path().glob("out.*"))


@pytest.mark.parametrize("command", ["convert --to conll", "preprocess", "decompose", "parse"])
def test_malformed_sentences_are_skipped_and_listed(model, command):
    command += f" -m {model} -g tut" * (command == "parse")
    assert "broken.tut:2: sentence bad: no line" in run(f"{command} broken.tut", status=1).stderr
    result = run(f"{command} broken.tut --skip-invalid")
    others = run(f"{command} two.tut").stdout
    assert result.stdout.endswith(others)
    assert ("bad" in result.stdout.removesuffix(others)) == (not command.startswith("convert"))
    assert result.stderr.startswith("broken.tut:2: skipped: sentence bad: no line has the id 7\n")
    assert "skipped 1 malformed sentence" in result.stderr.splitlines()[-2:]


@pytest.mark.parametrize("system", ["broken.tut", "two.tut", "mended.tut", "mended.conll"])
def test_a_skipped_gold_sentence_is_not_scored_on_either_side(system):
    Path("mended.tut").write_text(read("broken.tut").replace("[7;", "[0;"), "utf-8")
    run("convert mended.tut -o mended.conll")
    found = scores(f"broken.tut {system} --skip-invalid")
    assert (found["sentences"], found["las"]) == (2, 1)


def test_skipping_does_not_excuse_a_system():
    system = read("two.tut").replace("[2;END]", "[9;END]")
    assert "--allow-missing" in run("evaluate two.tut - --skip-invalid", system, status=1).stderr


def test_bilexical_graphs_lose_their_edges_at_punctuation():
    gold = "#SDP 2015\n#1\n1\tHi\thi\tUH\t+\t-\t_\tARG1\n2\t!\t!\t.\t-\t+\t_\t_\n"
    Path("gold.sdp").write_text(gold)
    system = gold.replace("ARG1", "ARG2")
    assert scores("gold.sdp -", system)["labeled"]["f1"] == 1 / 2
    assert scores("gold.sdp - --no-punct", system)["labeled"]["f1"] == 1
