import json
import re

import penman
import pytest
import smatch
from click.testing import CliRunner

from amtool import formats
from amtool.cli import main
from amtool.scoring import main_score

ODD_LINES = [
    'The cat " sees the ( dog.',
    "Tom sees the / and the : and the ).",
    "?!",
    ".",
    "🦉",
    "",
    "See https://example.org/a?b=(c)#d",
    "Сова поёт. 猫が寝る",
    "The _ sees a \\ and the # ~e.1",
    "Tom saw 3.5 owls, 1,200 cats and 4 million mice in June 1931.",
]


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], input=stdin)


@pytest.fixture
def parse(tiny_model):
    return lambda *arguments, stdin=None: run("parse", "-m", tiny_model, *arguments, stdin=stdin)


def graphs(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.split("\n") if line]


def test_text_on_stdin_becomes_penman(parse):
    result = parse("--to", "penman", stdin="The shy cat wants to eat.\n")
    graph = penman.decode(result.stdout)
    concept = {variable: label for variable, _, label in graph.instances()}
    edges = {(concept[source], role, concept[target]) for source, role, target in graph.edges()}
    assert {("_want_v_1", ":ARG1", "_cat_n_1"), ("_eat_v_1", ":ARG1", "_cat_n_1")} <= edges
    assert result.stderr == "parsed 1 sentence; the decoder dropped 0 of 7 tokens (0.00%)\n"


def test_the_trees_postprocess_to_the_graphs_that_a_graph_suffix_gives(parse, fixtures, tmp_path):
    trees = parse(fixtures / "eds/test.mrp").stdout
    parse(fixtures / "eds/test.mrp", "-o", tmp_path / "out.mrp")
    assert run("postprocess", "-", stdin=trees).stdout == (tmp_path / "out.mrp").read_text()
    gold, parsed = (
        list(formats.read(f)) for f in (fixtures / "eds/test.mrp", tmp_path / "out.mrp")
    )
    assert [sentence.id for sentence in parsed] == [sentence.id for sentence in gold]
    assert main_score(gold, parsed, "eds") > 0.7


def test_every_odd_line_gets_a_graph_under_its_line_number(parse):
    parsed = graphs(parse("--to", "mrp", stdin="\n".join(ODD_LINES)))
    expected = [(str(number), line) for number, line in enumerate(ODD_LINES, 1) if line]
    assert [(graph["id"], graph["input"]) for graph in parsed] == expected
    assert all(graph["nodes"] and graph["tops"] for graph in parsed)


def test_odd_lines_survive_amconll_and_both_penman_readers(parse):
    text = "\n".join(ODD_LINES)
    written = parse("--to", "penman", stdin=text).stdout
    assert run("postprocess", "--to", "penman", stdin=parse(stdin=text).stdout).stdout == written
    assert len(penman.loads(written)) == len(ODD_LINES) - 1
    for block in written.strip().split("\n\n"):
        assert smatch.amr.AMR.parse_AMR_line(re.sub(r"(?m)^#.*\n", "", block).replace("\n", " "))


def test_a_paragraph_is_split_only_on_request(parse):
    text = "Owls sing.\nMr. Reed sleeps. Does the dog bark?\n"
    assert len(graphs(parse("--to", "mrp", stdin=text))) == 2
    split = graphs(parse("--to", "mrp", "--split-sentences", stdin=text))
    assert [(graph["id"], graph["input"]) for graph in split] == [
        ("1", "Owls sing."),
        ("2.1", "Mr. Reed sleeps."),
        ("2.2", "Does the dog bark?"),
    ]


def test_with_no_model_the_bundled_one_writes_eds():
    (graph,) = graphs(run("parse", "--to", "mrp", stdin="The cat sleeps."))
    assert graph["framework"] == "eds"
    assert "_cat_n_1" in [node["label"] for node in graph["nodes"]]


def test_a_bank_that_the_bundled_model_lacks_says_how_to_get_one(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr("amtool.model.locating.BUNDLED", tiny_model)
    monkeypatch.chdir(tmp_path)
    result = run("parse", "-g", "amr", stdin="Owls sing.")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "parses eds, not amr; train a model with `amtool train -g amr" in result.stderr
    (tmp_path / "models/amr").mkdir(parents=True)
    assert "not amr; give -m models/amr, or train" in run("parse", "-g", "amr").stderr
    assert "not owl; give -g one of those" in run("parse", "-g", "owl").stderr


def test_amr_needs_no_other_model():
    result = run("parse", "-g", "amr", "--to", "penman", stdin="The boy doesn't want to go.")
    assert all(part in result.stdout for part in ("want-01", ":polarity -", "go-02", "boy"))


def test_a_hub_id_is_downloaded_and_a_mistyped_folder_is_not(parse, tiny_model, monkeypatch):
    asked = []

    def download(repository, *, revision, allow_patterns):
        asked.append((repository, revision))
        return str(tiny_model)

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    result = run("parse", "-m", "owl-lab/tiny@v2", stdin="Owls sing.")
    assert (result.exit_code, result.stdout) == (0, parse(stdin="Owls sing.").stdout)
    assert "no such model folder" in run("parse", "-m", "models/edz").stderr
    assert asked == [("owl-lab/tiny", "v2")]


def test_a_missing_model_is_one_line(tmp_path):
    result = run("parse", "-m", tmp_path / "none", stdin="Owls sing.")
    assert (result.exit_code, result.stdout) == (1, "")
    assert re.fullmatch(
        r"amtool: error: \S+none: there is no such model folder; .*\n", result.stderr
    )


def test_an_overlong_line_is_named_and_leaves_the_old_output(parse, tmp_path):
    (tmp_path / "in.txt").write_text("Owls sing.\n" + "owl " * 2500)
    (tmp_path / "out.mrp").write_text("old")
    result = parse(tmp_path / "in.txt", "-o", tmp_path / "out.mrp")
    assert result.exit_code == 1
    assert "in.txt:2: this sentence has 2,500 tokens" in result.stderr
    assert (tmp_path / "out.mrp").read_text() == "old"


def test_nothing_of_a_gold_graph_reaches_the_output(parse):
    corpus = (
        "# ::snt Owls sing.\n# ::date 2020\n# ::alignments 0-1|0\n# ::node\t0\tgolden\t0-1\n"
        "# ::root\t0\tgolden\n(g / golden)\n"
    )
    for format in ("amconll", "jsonl", "mrp", "penman"):
        written = parse("--to", format, stdin=corpus).stdout
        assert "2020" in written
        assert not re.search("golden|alignments", written)
    assert not re.search("#(node|root|alignments)", run("decompose", "-", stdin=corpus).stdout)


LONG = "owl " * 2500


@pytest.mark.parametrize(
    "text",
    [LONG, f"{LONG}\n{LONG}", '{"id": "1", "framework": "eds", "nodes": []}\n'],
    ids=["one", "all", "no text"],
)
@pytest.mark.parametrize("suffix", ["mrp", "amconll"])
def test_a_run_that_skips_every_sentence_fails_and_leaves_the_old_output(
    parse, tmp_path, text, suffix
):
    (output := tmp_path / f"out.{suffix}").write_text("old")
    result = parse("--skip-invalid", "-o", output, stdin=text)
    assert (result.exit_code, output.read_text()) == (1, "old")
    assert "none of the sentences can be parsed" in result.stderr


def test_so_does_one_that_can_write_none_of_those_that_it_parses(parse):
    result = parse("--skip-invalid", "--to", "sdp", stdin=f"{LONG}\nOwls sing.")
    assert result.exit_code == 1
    assert "none of the sentences can be both parsed and written" in result.stderr
