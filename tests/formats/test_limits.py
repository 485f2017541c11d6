"""Past a limit the refusal names the line, needs little memory, and spoils one sentence only."""

import gzip
import json
import subprocess
import sys

import pytest

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Token
from amtool.util.limits import MAX_CHARACTERS, MAX_DEPTH, MAX_EDGES, MAX_LINES, MAX_NODES, MAX_TYPE

CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))
from amtool import formats
from amtool.errors import AmtoolError
for path in sys.argv[2:]:
    errors, lines = [], []
    try:
        on_invalid = errors.append if sys.argv[1] == "go on" else None
        lines = [s.location.line for s in formats.read(path, on_invalid=on_invalid)]
    except AmtoolError as error:
        errors.append(error)
    print(json.dumps([[str(error) for error in errors], lines]))
"""
SUFFIXES = ["amconll", "conll", "conllu", "eds", "jsonl", "mrp", "penman", "sdp", "tut", "txt"]


def under_a_cap(mode, paths):
    """Each file's errors and the lines of its sentences, read with 200 MB of memory."""
    command = [sys.executable, "-c", CAPPED, mode, *paths]
    done = subprocess.run(command, capture_output=True, check=True, text=True)
    return list(map(json.loads, done.stdout.splitlines()))


def bomb(megabyte):
    """A gigabyte, in a thousand gzip members."""
    return gzip.compress(megabyte) * 1000


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_an_endless_line_or_sentence_is_refused_under_a_cap_on_memory(tmp_path):
    line, rows = bomb(b"x" * 10**6), bomb(b"1 row\n" * 10**5)
    wide = bomb(b"1" * 10**6 + b"\n")
    cases = {f"line.{suffix}": (line, "the line has more than 10,000,000") for suffix in SUFFIXES}
    cases["line.unknown"] = line, "the line has more than 10,000,000 characters"
    for suffix in ("amconll", "conllu", "eds", "penman", "sdp", "tut"):
        cases[f"rows.{suffix}"] = rows, "it has more than 100,000 lines"
        cases[f"wide.{suffix}"] = wide, "it has more than 10,000,000 characters"
    cases["comments.penman"] = bomb(b"# note\n" * 10**5), "it has more than 100,000 lines"
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content)
    found = under_a_cap("stop", [tmp_path / name for name in cases])
    for (name, (_, message)), ((error,), _) in zip(cases.items(), found, strict=True):
        assert error.startswith(f"{tmp_path / name}:1: {message}")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_reading_goes_on_after_a_line_that_would_not_fit_in_memory(tmp_path):
    huge = gzip.compress(b"x" * 10**6) * 220
    (tmp_path / "a.txt").write_bytes(gzip.compress(b"One.\n") + huge + gzip.compress(b"\nThree."))
    (((error,), lines),) = under_a_cap("go on", [tmp_path / "a.txt"])
    assert "a.txt:2: the line has more than" in error
    assert lines == [1, 2, 3]


@pytest.mark.parametrize("suffix", [suffix for suffix in SUFFIXES if suffix != "conll"])
def test_too_long_a_line_spoils_only_its_own_sentence(samples, load, suffix):
    path = samples / f"two.{suffix}"
    first, second = formats.read(path)
    before, _, after = path.read_text("utf-8").rpartition("Zoë" if suffix != "tut" else "1 ")
    errors = []
    found = load(path.name, before + "x" * (MAX_CHARACTERS + 1) + after, on_invalid=errors.append)
    assert [error.location.line for error in errors] == [before.count("\n") + 1]
    assert [sentence.id for sentence in found] == [first.id, second.id]
    intact = [
        a.graph == b.graph and a.text == b.text for a, b in zip(found, (first, second), strict=True)
    ]
    assert sorted(intact) == [False, True]


def nested_penman(depth):
    return "".join(f"(v{at} / a :op1 " for at in range(depth)) + "-" + ")" * depth


def wide_penman(nodes):
    return "(v / a" + "".join(f" :op1 (v{at} / a)" for at in range(nodes - 1)) + ")"


def mrp(nodes=0, edges=0, extra="0"):
    fields = {"nodes": [{"id": at} for at in range(nodes)]}
    fields["edges"] = [{"source": 0, "target": 0}] * edges
    return f'{{"id": "big", "extra": {extra}, {json.dumps(fields)[1:]}'


def amconll(size):
    type = "(s" + "x" * (size - 3) + ")"
    return f"1\ta\t_\t_\t_\t_\t(a<root> / a :x (b<{type[1:-1]}>))\t_\t{type}\t0\tROOT\ttrue"


@pytest.mark.parametrize(
    ("name", "make", "limit", "what"),
    [
        ("two.penman", nested_penman, MAX_DEPTH, "levels of nesting"),
        ("two.penman", wide_penman, MAX_NODES, "nodes"),
        ("two.eds", lambda n: "{" + " ".join(f"x{i}:a[]" for i in range(n)) + "}", MAX_NODES, "no"),
        ("two.mrp", mrp, MAX_NODES, "nodes"),
        ("two.mrp", lambda n: mrp(1, edges=n), MAX_EDGES, "edges"),
        ("two.mrp", lambda n: mrp(extra="[" * (n - 1) + "]" * (n - 1)), MAX_DEPTH, "levels"),
        ("two.amconll", amconll, MAX_TYPE, "characters in a type"),
        ("two.penman", lambda n: "# note\n" * (n - 1) + "(a / b)", MAX_LINES, "lines"),
    ],
)
def test_a_limit_may_be_reached_but_not_passed(samples, load, name, make, limit, what):
    errors = []
    rest = (samples / name).read_text("utf-8")
    text = f"{make(limit + 1)}\n\n{make(limit)}\n\n{rest}"
    assert len(load(name, text, skip=errors.append)) == 3
    (error,) = errors
    assert f"more than {limit:,} {what}" in error.problem
    assert error.location.line == 1


def test_json_too_deep_for_its_library_is_refused_with_its_id(load):
    with pytest.raises(AmtoolError, match=r"a.mrp:1: sentence big: .* levels of nesting"):
        load("a.mrp", mrp(extra="[" * 100_000))


@pytest.mark.parametrize("format", ["sdp", "mrp"])
def test_the_longest_sentence_that_is_parsed_fits_the_limits(load, dump, format):
    sentence = Sentence("1", tokens=(Token("word"),) * 2000).anchored()
    nodes = tuple(Node("word", (token.span,)) for token in sentence.tokens)
    graph = Graph(nodes, tuple(Edge(at, at + 1, "ARG1") for at in range(1999)), (0,))
    written = dump([Sentence("1", sentence.text, sentence.tokens, graph)], format)
    assert load("a", written, format=format)[0].graph.edges == graph.edges
