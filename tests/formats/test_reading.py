"""What holds for every reader."""

import gzip
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from amtool import formats
from amtool.errors import AmtoolError

CORPORA = ["two.mrp", "two.eds", "two.penman", "two.jsonl", "two.amconll", "two.sdp"]
CORPORA += ["two.conllu", "two.tut"]
SAVED_AS = {
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "CR": lambda data: data.replace(b"\n", b"\r"),
    "trailing spaces": lambda data: data.replace(b"\n", b" \t \n"),
    "no final newline": bytes.rstrip,
    "blank lines": lambda data: data.replace(b"\n\n", b"\n\n \n\n") + b"\n\n",
    "gzip": gzip.compress,
}


def sourceless(sentences):
    """A line of text names its file, which is another one."""
    return [replace(each, metadata={}) if each.source else each for each in sentences]


@pytest.mark.parametrize("name", [*CORPORA, "two.txt"])
@pytest.mark.parametrize("change", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_clean_result(samples, load, name, change):
    clean = list(formats.read(samples / name))
    assert len(clean) == 2
    assert sourceless(load(name, SAVED_AS[change]((samples / name).read_bytes()))) == sourceless(
        clean
    )


@pytest.mark.parametrize("name", CORPORA)
@pytest.mark.parametrize("other", ["no suffix", "corpus.txt", "é {}.GZ"])
def test_the_content_tells_the_format_where_the_suffix_does_not(samples, load, name, other):
    content = b"\n" + (samples / name).read_bytes()
    assert load(other.format(name.upper()), content) == list(formats.read(samples / name))


@pytest.mark.parametrize(
    "line", ["(And/or so) he said.", "{sic} it is", "# 1 fan", "1\tfan", "(a)"]
)
def test_odd_text_is_not_taken_for_a_corpus(load, line):
    assert [s.text for s in load("input", f"{line}\nNext.\n", default="text")] == [line, "Next."]


@pytest.mark.parametrize("content", ["#1\n1\tOwls\towl\tNNS\t-\n", '{"text": "Hi."}', "[\n]"])
def test_unknown_data_is_not_taken_for_text(load, content):
    with pytest.raises(AmtoolError, match=r"cannot tell the file's format; .* --from"):
        load("input", content, default="text")


@pytest.mark.parametrize("name", CORPORA)
@pytest.mark.parametrize("other", [*CORPORA, "two.txt"])
def test_a_file_in_another_format_is_refused(samples, load, name, other):
    if name != other:
        with pytest.raises(AmtoolError, match=rf"{name}:\d+: .*--from"):
            load(name, (samples / other).read_bytes())


@pytest.mark.parametrize("name", [*CORPORA, "two.txt"])
@pytest.mark.parametrize("content", ["", "\ufeff \n\n"])
def test_an_empty_file_is_refused(load, name, content):
    with pytest.raises(AmtoolError, match=f"{name}:1: the file is empty"):
        load(name, content)


@pytest.mark.parametrize("name", CORPORA)
def test_a_file_of_comments_is_refused(load, name):
    with pytest.raises(AmtoolError, match=f"{name}:1: "):
        load(name, "# nothing here\n")


@pytest.mark.parametrize("name", [*CORPORA, "two.txt"])
@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(samples, load, name, encoding):
    content = (samples / name).read_text("utf-8").encode(encoding)
    with pytest.raises(AmtoolError, match=r":\d+: .*not utf-8 text; .*--encoding"):
        load(name, content)
    assert sourceless(load(name, content, encoding=encoding)) == sourceless(
        formats.read(samples / name)
    )


# SDP and TUT have no mark at the end of a sentence, so they may lose a row that is no head.
@pytest.mark.parametrize("name", [name for name in CORPORA if name[4:] not in ("sdp", "tut")])
def test_a_file_cut_inside_its_last_sentence_is_refused(samples, load, name):
    text = (samples / name).read_text("utf-8").rstrip()
    for end in range(text.index("s2") + 1, len(text)):
        with pytest.raises(AmtoolError, match=rf"{name}:\d+: "):
            load(name, text[:end])


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("two.mrp", '"target": 1', '"target": 7'),
        ("two.eds", "]\n}\n\n#s2", "]\n\n#s2"),
        ("two.penman", "proper_q)))", "proper_q))"),
        ("two.penman", '"Zoë"', '"Zoë")'),
        ("two.amconll", "APP_s", "nsubj"),
        ("two.jsonl", '"root": 1', '"root": 2'),
    ],
)
def test_a_malformed_sentence_can_be_passed_over_and_keeps_its_place(samples, load, name, old, new):
    errors = []
    text = (samples / name).read_text("utf-8").replace(old, new)
    first, second = load(name, text, on_invalid=errors.append)
    assert (first.id, first.graph, first.tokens, first.location.line) == ("s1", None, None, 1)
    assert second == list(formats.read(samples / name))[1]
    assert [error.problem[:12] for error in errors] == ["sentence s1:"]


@pytest.mark.parametrize(
    ("name", "lines"), [("two.mrp", [1, 2]), ("two.eds", [1, 8]), ("two.amconll", [1, 11])]
)
def test_a_sentence_knows_its_first_line(samples, name, lines):
    assert [sentence.location.line for sentence in formats.read(samples / name)] == lines


@pytest.mark.parametrize(
    ("name", "framework", "option", "expected"),
    [
        ("dm.mrp", '"PSD"', "eds", "eds"),
        ("dm.mrp", '" PSD"', None, "psd"),
        ("eds/en.DM.mrp.gz", "null", None, "dm"),
        ("amr-bio/dev.mrp", "null", None, "amr"),
        ("dm-psd.mrp", "null", None, None),
        ("admin/seeds.mrp", "null", None, None),
    ],
)
def test_the_graphbank_comes_from_option_content_or_name(load, name, framework, option, expected):
    (sentence,) = load(name, f'{{"framework": {framework}, "nodes": []}}', graphbank=option)
    assert sentence.graphbank == expected


def test_text_has_line_numbers_for_ids_and_breaks_only_at_newlines(load):
    sentences = load("a.txt", "\n One\u2028two\x0cthree.\n\n# Four\n")
    assert [(s.id, s.text) for s in sentences] == [("2", "One\u2028two\x0cthree."), ("4", "# Four")]


def test_a_format_that_is_only_written_says_so(load):
    with pytest.raises(AmtoolError, match="does not read the format edm"):
        load("a.edm", "0:3 NAME named_rel ; \n")


def test_the_formats_import_no_heavy_library():
    heavy = "{'torch', 'spacy', 'numpy', 'penman', 'amtool.graphbanks'}"
    check = f"import sys, amtool.formats; assert not {heavy} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_the_c_locale_changes_nothing(samples, tmp_path):
    source, target = tmp_path / "é a.MRP", tmp_path / "è b.mrp"
    source.write_bytes((samples / "two.mrp").read_bytes())
    copy = "import sys, amtool.formats as f\n"
    copy += "f.write(f.read(sys.argv[1]), sys.argv[2], format='mrp')"
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", copy, source, target], check=True, env=ascii_only)
    assert target.read_bytes() == source.read_bytes()


def test_the_advice_for_a_file_from_windows_keeps_its_quotes(load):
    saved = "“Zoë’s owl”".encode("cp1252")
    with pytest.raises(AmtoolError, match="--encoding, such as cp1252"):
        load("a.txt", saved)
    assert load("a.txt", saved, encoding="cp1252")[0].text == "“Zoë’s owl”"
