"""Whatever people write gets a valid graph, from each task of the bundled model, in each format."""

import re

import penman
import pytest
import smatch
from click.testing import CliRunner

from amtool import formats
from amtool.cli import main

FORMATS = {
    "eds": ["mrp", "jsonl", "penman", "eds", "edm"],
    "dm": ["mrp", "jsonl", "sdp"],
    "amr": ["mrp", "jsonl", "penman"],
}
ODD = [
    'The cat " sees the ( dog ) and / or : it.',
    *'"()/:\\_#~.',
    "?!",
    "🦉 👩‍👩‍👧",
    "See https://example.org/a?b=(c)#d",
    "Сова поёт. 猫が寝る",
    "It is 10:30 and/or 1/2 :) ;-( # ::id 7 ~e.1",
    "owls hoot and cats sleep , " * 100,
]
NUMBERS = "The ratio is 3.5.\nHe bought 1,200 cats.\nThey sold 4 million books in June 1931."


def run(*arguments, stdin=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def check_penman(written, count):
    graphs = penman.loads(written)
    blocks = re.sub(r"(?m)^#.*\n", "", written).strip().split("\n\n")
    assert len(graphs) == len(blocks) == count
    for graph, block in zip(graphs, blocks, strict=True):
        theirs = smatch.amr.AMR.parse_AMR_line(block.replace("\n", " "))
        assert theirs, block
        assert set(theirs.nodes) == graph.variables(), block
        for _, _, concept in graph.instances():
            assert re.fullmatch(r'".*"|[^\s"()/:]+', concept), block


def check_every_format(trees, bank, lines, folder):
    ids = [str(number) for number in range(1, len(lines) + 1)]
    sizes = None
    for format in FORMATS[bank]:
        path = folder / f"{bank}.{format}"
        run("postprocess", "-", "-o", path, stdin=trees)
        if format == "edm":
            assert len(path.read_text("utf-8").splitlines()) == len(lines)
            continue
        found = list(formats.read(path))
        assert [sentence.id.lstrip("#0") for sentence in found] == ids
        assert format in ("eds", "sdp") or [sentence.text for sentence in found] == lines
        counted = [(len(s.graph.nodes), len(s.graph.edges), len(s.graph.tops)) for s in found]
        assert all(nodes for nodes, _, _ in counted)
        assert counted == (sizes := sizes or counted)
        if format == "penman":
            check_penman(path.read_text("utf-8"), len(lines))
    return list(formats.read(folder / f"{bank}.mrp"))


@pytest.mark.parametrize("bank", FORMATS)
def test_odd_lines_get_a_graph_each(bank, tmp_path):
    lines = [line.strip() for line in ODD]
    trees = run("parse", "-g", bank, stdin="\n".join(lines))
    *_, longest = check_every_format(trees, bank, lines, tmp_path)
    if bank == "amr":
        assert len(longest.graph.nodes) > 200
    else:
        starts = [anchor.start for node in longest.graph.nodes for anchor in node.anchors]
        assert max(starts) > len(lines[-1]) - 30


def test_eds_has_the_numbers_and_both_parts_of_a_date():
    found = re.findall(r':carg "(.*?)"', run("parse", "--to", "penman", stdin=NUMBERS))
    assert sorted(found) == ["1,200", "1000000", "1931", "3.5", "4", "Jun"]


@pytest.mark.parametrize("bank", FORMATS)
def test_every_sentence_of_the_english_web_treebank_gets_a_graph(bank, data, tmp_path):
    lines = [sentence.text for sentence in formats.read(data / "corpora/ud-ewt/test.conllu.gz")]
    assert len(lines) == 2077
    trees = run("parse", "-g", bank, stdin="\n".join(lines))
    for sentence in check_every_format(trees, bank, lines, tmp_path):
        assert not re.search(r"\$(LEMMA|FORM|REPL)|--LEX--|ART-ROOT", repr(sentence.graph))
