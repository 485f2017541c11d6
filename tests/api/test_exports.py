import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import amtool

DOCS = Path(__file__).parents[2] / "docs"


def test_the_examples_in_the_docs_run(fixtures, tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(fixtures)
    monkeypatch.chdir(tmp_path)
    guide = DOCS / "guides" / "python.md"
    failed, attempted = doctest.testfile(str(guide), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 20) == (0, True)


def test_the_reference_lists_exactly_what_is_public(parser, fixtures):
    reference = (DOCS / "reference" / "api.md").read_text("utf-8")
    listed = dict(re.findall(r"^\| `(\w+)\S*.*?` \| (.*) \|$", reference, re.MULTILINE))
    assert {*listed, "__version__"} == set(dir(amtool)) == set(amtool.__all__)
    sentence = parser.parse("The cat sleeps.")
    graph, found = sentence.graph, next(amtool.decompose(fixtures / "dm/dev.sdp"))
    parts = sentence.tokens[0], sentence.tree[0], graph.nodes[0], graph.edges[0]
    for value in (parser, sentence, graph, found, *parts):
        name = type(value).__name__
        public = {attribute for attribute in dir(value) if attribute[0] != "_"}
        public -= {*dir(())} if isinstance(value, tuple) else set()
        assert type(value) is getattr(amtool, name)
        assert public == set(re.findall(r"`(\w+)", listed[name]))


def test_other_names_are_not_there():
    with pytest.raises(AttributeError, match="Pipeline"):
        _ = amtool.Pipeline


def test_neither_the_import_nor_reading_and_scoring_loads_torch_or_spacy(fixtures):
    script = (
        "import sys, amtool\n"
        "assert [name for name in sys.modules if name.startswith('amtool')] == ['amtool']\n"
        "from amtool import *\n"
        "evaluate(sys.argv[1], read(sys.argv[1]))\n"
        "assert not {'torch', 'spacy'} & sys.modules.keys()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, fixtures / "amr/dev.amr"], capture_output=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
