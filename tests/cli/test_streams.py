"""Commands read and write as they go, and give a sentence out for each that comes in."""

import json
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest
from click.testing import CliRunner

from amtool import formats
from amtool.cli import main
from amtool.util.limits import MAX_TEXT, MAX_TOKENS


def run(*arguments, stdin=None, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def sizes(mrp):
    return [(g["id"], len(g.get("nodes", ()))) for g in map(json.loads, mrp.splitlines())]


@pytest.fixture
def lines(fixtures):
    return (fixtures / "eds/test.mrp").read_text().splitlines(keepends=True)[:3]


def test_parse_answers_each_line_of_a_slow_pipe_and_ends_quietly_with_its_reader(tiny_model):
    command = [sys.executable, "-m", "amtool", "parse", "-m", tiny_model, "--to", "mrp"]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0) as process:
        signal.signal(signal.SIGALRM, lambda *_: process.kill())
        signal.alarm(120)  # a parser that waits for more must fail, and not hang
        try:
            for text in ("Owls sing.", "Tom sleeps."):
                process.stdin.write(f"{text}\n\n".encode())
                assert json.loads(process.stdout.readline())["input"] == text
            process.stdout.close()
            process.stdin.write(b"Nobody reads this.\n")
            assert (process.wait(), process.stderr.read()) == (141, b"")
        finally:
            signal.alarm(0)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)


@pytest.mark.parametrize(
    "command",
    ["parse --batch-size 1", "decompose", "preprocess", "convert --to mrp", "postprocess"],
)
def test_output_starts_before_the_input_is_all_read(command, tiny_model, lines, monkeypatch):
    corpus = "".join(lines)
    if command == "postprocess":
        corpus = run("decompose", "-", stdin=corpus).stdout
    read, taken, behind = formats.read, [], []

    def counted(*arguments, **options):
        for sentence in read(*arguments, **options):
            taken.append(sentence)
            yield sentence

    def write(sentences, path, *, format, on_invalid=None):
        behind.extend(len(taken) - written for written, _ in enumerate(sentences))

    monkeypatch.setattr(formats, "read", counted)
    monkeypatch.setattr(formats, "write", write)
    model = ["-m", tiny_model] * command.startswith("parse")
    run(*command.split(), *model, "-", stdin=corpus * 15)
    assert len(behind) == 45
    assert max(behind) <= 16


def test_two_jobs_give_the_output_and_the_messages_of_one(tiny_model, fixtures):
    texts = [sentence.text for sentence in formats.read(fixtures / "eds/train.mrp")][:40]
    text = "\n".join([*texts[:20], "owl " * (MAX_TOKENS + 1), *texts[20:]])
    arguments = ("parse", "-m", tiny_model, "--to", "mrp", "--batch-size", 1, "--skip-invalid")
    one, two = (run(*arguments, "--jobs", jobs, stdin=text) for jobs in (1, 2))
    assert (two.stdout, two.stderr) == (one.stdout, one.stderr)
    assert "parsed 41 sentences" in two.stderr


@pytest.mark.parametrize(
    ("line", "fault"),
    [("owl " * (MAX_TOKENS + 1), "2,001 tokens"), ("(" * (MAX_TEXT + 1), "50,001 characters")],
    ids=["tokens", "characters"],
)
def test_a_line_past_a_limit_stops_parse_unless_it_is_skipped(tiny_model, line, fault):
    arguments, text = ("parse", "-m", tiny_model, "--to", "mrp"), f"Owls sing.\n{line}\nTom sleeps."
    assert f"<stdin>:2: this sentence has {fault}" in run(*arguments, stdin=text, status=1).stderr
    result = run(*arguments, "--skip-invalid", stdin=text)
    assert [(id, size > 0) for id, size in sizes(result.stdout)] == [
        ("1", True),
        ("2", False),
        ("3", True),
    ]
    assert result.stderr.startswith(f"<stdin>:2: skipped: this sentence has {fault}")


@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize("command", ["parse", "decompose", "preprocess"])
@pytest.mark.parametrize("fault", [{"nodes": 7}, {"input": None}], ids=["malformed", "no text"])
def test_an_empty_graph_holds_the_place_of_a_bad_one(command, place, fault, tiny_model, lines):
    graphs = list(map(json.loads, lines))
    graphs[place] |= fault
    corpus = "\n".join(map(json.dumps, graphs))
    arguments = [command, *["-m", tiny_model] * (command == "parse"), "-"]
    run(*arguments, stdin=corpus, status=1)
    result = run(*arguments, "--skip-invalid", stdin=corpus)
    assert result.stderr.startswith(f"<stdin>:{place + 1}: skipped: ")
    trees = run("decompose", "-", stdin=result.stdout) if command == "preprocess" else result
    found = sizes(run("postprocess", stdin=trees.stdout).stdout)
    assert [(id, size > 0) for id, size in found] == [
        (graph["id"], at != place) for at, graph in enumerate(graphs)
    ]


@pytest.mark.parametrize("fault", ["APP_zz", "APP_s\t"], ids=["ill-typed", "malformed"])
def test_an_empty_graph_holds_the_place_of_a_bad_tree(lines, fault):
    trees = run("decompose", "-", stdin="".join(lines)).stdout
    first, *others = sizes(run("postprocess", stdin=trees).stdout)
    trees = trees.replace("\tAPP_s\t", f"\t{fault}\t", 1)
    run("postprocess", stdin=trees, status=1)
    result = run("postprocess", "--skip-invalid", stdin=trees)
    assert sizes(result.stdout) == [(first[0], 0), *others]
    assert result.stderr.endswith("skipped 1 malformed sentence\n")


def test_a_file_of_only_malformed_sentences_is_still_an_error(lines):
    corpus = json.dumps(json.loads(lines[0]) | {"nodes": 7})
    result = run("decompose", "-", "--skip-invalid", stdin=corpus, status=1)
    assert (result.stdout, "none of its sentences can be read" in result.stderr) == ("", True)


def test_a_fault_of_the_set_up_is_not_skipped(lines):
    arguments = ("decompose", "-", "--skip-invalid", "--spacy", "no_such_pipeline")
    result = run(*arguments, stdin="".join(lines), status=1)
    assert "is not installed" in result.stderr
    assert "skipped" not in result.stderr


def test_a_sentence_with_no_words_keeps_its_place_in_sdp(fixtures, tiny_config, tmp_path):
    model, output = tmp_path / "dm", tmp_path / "out.sdp"
    run(
        "train", "-g", "dm", "--data", fixtures, "--config", tiny_config, "--epochs", 1, "-o", model
    )
    texts = ("Owls sing.", " ", "Tom sleeps.")
    corpus = (json.dumps({"amtool": 1, "id": str(n), "text": t}) for n, t in enumerate(texts, 1))
    run("parse", "-m", model, "-o", output, stdin="\n".join(corpus))
    assert [int(sentence.id) for sentence in formats.read(output)] == [1, 2, 3]


def test_convert_refuses_an_unknown_graphbank(lines):
    result = run("convert", "-", "-g", "nonsense", "--to", "mrp", stdin=lines[0], status=1)
    assert "no graphbank called 'nonsense'" in result.stderr


@pytest.mark.parametrize("command", ["convert --to jsonl", "preprocess", "decompose"])
def test_a_graphbank_that_contradicts_the_file_is_mentioned_once(command, lines):
    corpus = "".join(lines)
    warning = "<stdin>:1: warning: the file says that this is eds, and -g makes it dm\n"
    assert run(*command.split(), "-", "-g", "dm", stdin=corpus).stderr.count(warning) == 1
    assert "warning" not in run(*command.split(), "-", "-g", "eds-wsj", stdin=corpus).stderr
