import gzip
from dataclasses import replace

import pytest

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.dependencies import attachments


def rows(*lines):
    """A sentence from rows of ID, FORM, HEAD and DEPREL."""
    cells = (line.split() for line in lines)
    return "".join(f"{a}\t{b}\t_\t_\t_\t_\t{c}\t{d}\t_\t_\n" for a, b, c, d in cells) + "\n"


def test_only_words_are_tokens_and_nodes(samples):
    first, second = formats.read(samples / "two.conllu")
    assert (first.id, first.text, first.graphbank) == ("s1", "Zoë can't sing, Ada dance.", "ud")
    spelled = [first.text[slice(*token.span)] for token in first.tokens]
    assert spelled == ["Zoë", "ca", "n't", "sing", ",", "Ada", "dance", "."]
    assert [head + 1 for head, _ in attachments(first.graph)] == [4, 4, 4, 0, 7, 7, 4, 4]
    assert (first.tokens[0].pos, second.tokens[0].pos) == ("NNP", "PRON")


def test_words_that_do_not_spell_their_token_share_its_characters(load, dump):
    content = rows("1-2 du _ _", "1 de 3 case", "2 le 3 det", "3 pain 0 root")
    (sentence,) = load("a.conllu", content)
    assert sentence.text == "du pain"
    assert [token.span for token in sentence.tokens] == [(0, 1), (1, 2), (3, 7)]
    assert dump([sentence], "conllu") == content


@pytest.mark.parametrize(
    "content",
    [
        rows(
            "0.1 be _ _", "1 _ 0 root", "1.1 x _ _", "1.2 y _ _", "2-3 ab _ _", "2 a 1 _", "3 b 0 x"
        ),
        rows("1 Owls _ _", "2 # _ _"),
        "# text = “Hi”\n#odd\n" + rows("1 `` 2 punct", "2 Hi 0 root", "3 '' 2 punct"),
        rows("1 10~000 0 root").replace("~", " "),
    ],
)
def test_odd_sentences_come_back_byte_for_byte_even_through_jsonl(load, dump, content):
    again = load("a.jsonl", dump(load("a.conllu", content), "jsonl"))
    assert dump(again, "conllu") == content


def test_conll_x_has_only_the_words_and_the_basic_tree(samples, dump):
    lines = dump(formats.read(samples / "two.conllu"), "conll").splitlines()
    assert [line.split("\t")[0] for line in lines] == [*"12345678", "", *"123", ""]
    assert lines[3] == "4\tsing\tsing\tVERB\tVB\tVerbForm=Inf\t0\troot\t_\t_"


def test_projective_heads_do_not_become_enhanced_dependencies(samples, dump):
    lines = dump(formats.read(samples / "two.conll"), "conllu").splitlines()
    assert lines[1:3] == ["# text = Zoë canta", "1\tZoë\tZOË\tNOUN\tNOUN\tPROPER|F\t2\tSUBJ\t_\t_"]


@pytest.mark.parametrize(("name", "bank"), [("two.conll", "tut"), ("two.conllu", "ud")])
@pytest.mark.parametrize("saved_as", ["a.conll", "ud.conllu", "out"])
def test_either_dialect_is_read_under_any_name(samples, load, name, bank, saved_as):
    found = load(saved_as, (samples / name).read_bytes())
    assert [s.graph for s in found] == [s.graph for s in formats.read(samples / name)]
    assert {sentence.graphbank for sentence in found} == {bank}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (rows("1 a 0 root", "3 b 1 dep"), ":2: expected word 2, found '3'"),
        (rows("1 a 0 root", "1 b 0 root"), ":2: expected word 2, found '1'"),
        (rows("1 a 0 root", "2 b 3 dep"), ":2: the head is '3', not a number from 0 to 2"),
        (rows("1 a 0 root", "2 b _ _"), ":2: the head is '_'"),
        (rows("1 a 0 root", "2 b 3 dep", "3 c 2 dep"), ":2: word 2 is its own ancestor"),
        (rows("1-3 ab _ _", "1 a 0 root", "2 b 1 dep"), ":3: word 3 is missing"),
        (rows("1-1 a _ _", "1 a 0 root"), ":1: the range 1-1 does not fit"),
        (
            "1 10 000 _ _ _ _ 0 root _ _",
            ":1: .*separate the columns by tabs",
        ),
        (rows("1 a 0 root").replace("\t_", "\t", 1), ":1: column 3 is empty"),
        ("# text = a b\n" + rows("1 a 0 root"), ":1: no word stands for the text's end, 'b'"),
        (rows("1 a 0 root")[:-1] + "# sent_id = 2\n", ":2: a comment follows a word"),
    ],
)
def test_a_malformed_sentence_is_refused_at_its_line(load, content, message):
    with pytest.raises(AmtoolError, match=f"a.conllu{message}"):
        load("a.conllu", content)


def test_a_semantic_graph_is_not_written_as_a_tree(samples, dump):
    with pytest.raises(AmtoolError, match="are not dependency trees"):
        dump(formats.read(samples / "two.sdp", graphbank="dm"), "conllu")


def test_damaged_metadata_is_refused(samples, dump):
    sentence = next(formats.read(samples / "two.conllu"))
    with pytest.raises(AmtoolError, match="'conll-tags' is damaged"):
        dump([replace(sentence, metadata={"conll-tags": ["NOUN"]})], "conllu")


@pytest.mark.parametrize("name", ["ud-ewt/dev.conllu.gz", "ud-gum/dev.conllu.gz", "tut/dev.conll"])
def test_real_treebanks_come_back_byte_for_byte(data, dump, name):
    path = data / "corpora" / name
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    assert dump(formats.read(path), formats.output_format(path, None)).encode() == content


@pytest.mark.parametrize("name", ["two.conll", "two.conllu"])
@pytest.mark.parametrize("saved_as", ["{}", "corpus.txt"])
def test_spaces_may_stand_for_the_tabs(samples, load, name, saved_as):
    text = (samples / name).read_text("utf-8").replace("\t", "  ")
    found = load(saved_as.format(name), text)
    assert [(s.tokens, s.graph) for s in found] == [
        (s.tokens, s.graph) for s in formats.read(samples / name)
    ]


def test_a_sentence_of_ten_words_is_not_taken_for_a_row(load):
    line = "1 in every five people aged 65 lives at home"
    assert [sentence.text for sentence in load("a.txt", line)] == [line]
