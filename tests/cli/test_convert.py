import gzip
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from amtool import formats
from amtool.cli import main


@pytest.fixture(autouse=True)
def in_a_folder_of_samples(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "formats/samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def convert(arguments, stdin=None):
    return CliRunner().invoke(main, ["convert", *arguments.split()], input=stdin)


def test_stdin_goes_to_stdout():
    result = convert("- --to penman", gzip.compress(Path("two.mrp").read_bytes()))
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout_bytes == Path("two.penman").read_bytes()


def test_the_outputs_suffix_names_its_format():
    assert convert("two.penman -o out.MRP.gz").exit_code == 0
    assert convert("out.MRP.gz --to text").stdout == "Zoë sang.\nIt rained.\n"


def test_native_eds_takes_its_text_from_another_file():
    assert '"input": "It rained."' in convert("two.eds --text two.txt --to mrp").stdout


def test_the_encoding_format_and_graphbank_can_be_named():
    result = convert("- --from text --encoding latin-1 -g EDS --to jsonl", b"Zo\xeb\n")
    assert result.stdout == '{"amtool": 2, "id": "1", "graphbank": "eds", "text": "Zoë"}\n'


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.mrp", "absent.mrp: cannot read it: no such file or directory; check the path"),
        ("two.amconll", "two.amconll:1: sentence s1: it has an AM tree, and mrp holds graphs; run"),
        ("two.jsonl", "two.jsonl:2: sentence s2: it has no graph"),
        ("two.eds --from mrp", "two.eds:2: this looks like eds, not mrp; give --from eds"),
        ("-", "<stdin>:1: the file is empty"),
    ],
)
def test_bad_input_is_one_line_and_leaves_the_old_output(arguments, message):
    Path("out.mrp").write_text("old")
    result = convert(f"{arguments} -o out.mrp")
    assert result.exit_code == 1
    assert result.stderr.startswith(f"amtool: error: {message}")
    assert result.stderr.count("\n") == 1
    assert Path("out.mrp").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("two.mrp", "name the output's format with --to"),
        ("two.mrp --to xml", "'xml' is not one of"),
        ("two.mrp --to eds --encoding hex", "no text encoding"),
        ("two.mrp --to edm -o ./two.mrp", "would replace two.mrp"),
        ("two.eds --text two.txt -o two.txt", "would replace two.txt"),
    ],
)
def test_bad_usage_exits_with_2(arguments, message):
    result = convert(arguments)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize("flags", [["--to=mrp"], ["--to=penman"], ["--to=sdp", "--derive=dm"]])
def test_a_skipped_sentence_keeps_its_place(fixtures, tmp_path, flags):
    first, _, third, *_ = (fixtures / "eds/dev.mrp").read_text("utf-8").splitlines()
    (tmp_path / "in.mrp").write_text(f"{first}\n{{cut short\n{third}\n", "utf-8")
    arguments = ["convert", tmp_path / "in.mrp", "--skip-invalid", "-o", tmp_path / "out", *flags]
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert "in.mrp:2: skipped" in result.stderr
    assert [formats.is_placeholder(s) for s in formats.read(tmp_path / "out")] == [
        False,
        True,
        False,
    ]
