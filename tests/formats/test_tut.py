import pytest

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.dependencies import attachments
from amtool.graphs.labels import Relabelling


def native(*lines):
    """A sentence from lines of ID, FORM (or a null element's `t [..]`), HEAD and RELATION."""
    cells = (line.rsplit(" ", 2) for line in lines)
    return "*** Frase A-1 ***\n" + "".join(f"{a} (X NOUN) [{b};{c}]\n" for a, b, c in cells)


def tree(sentence):
    pairs = zip(sentence.tokens, attachments(sentence.graph), strict=True)
    return " ".join(f"{token.form}/{head + 1}/{label}" for token, (head, label) in pairs)


def test_a_contraction_is_two_words_and_a_null_element_none(samples, dump):
    first, second = formats.read(samples / "two.tut")
    assert (first.id, second.id, first.graphbank) == ("s1", "s2", "tut")
    assert dump([first], "conll").splitlines()[3:6] == [
        "4\tnel\tIN\tPREP\tPREP\tMONO\t3\tPREP-RMOD-LOC+IN\t_\t_",
        "5\tnel\tIL\tART\tART\tDEF|M|SING\t4\tPREP-ARG\t_\t_",
        "6\tbosco\tBOSCO\tNOUN\tNOUN\tCOMMON|M|SING\t5\tDET+DEF-ARG\t_\t_",
    ]
    assert [token.form for token in second.tokens] == ["Piove", "(", "ancora", ")"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            ["1 a 0 TOP", "1.10 t [] 1 OBJ", "1.11 [1f] 1.10 ARG", "2 b 1.11 RMOD"],
            "a/0/TOP b/1/RMOD",
        ),
        (["1 a 1.10 SUBJ", "1.10 t [] 0 TOP", "2 b 1.10 OBJ"], "a/0/TOP b/1/OBJ"),
        (
            ["1 a 2 VISITOR", "2 b 0 TOP", "3 c 2 OBJ", "3.10 t [1f] 3 SUBJ"],
            "a/3/SUBJ b/0/TOP c/2/OBJ",
        ),
        (["1 t 0 TOP", "2 [ 1 SEPARATOR"], "t/0/TOP [/1/SEPARATOR"),
    ],
    ids=["under null elements", "under a null root", "a visitor", "words like null elements"],
)
def test_every_word_gets_a_word_for_its_head(load, lines, expected):
    assert [tree(sentence) for sentence in load("a.tut", native(*lines))] == [expected]


def test_a_header_needs_no_blank_line_before_it(load):
    assert len(load("a.tut", native("1 a 0 TOP") * 2)) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (native("1 a 0 TOP").replace(";", ","), "2: sentence A-1: expected ID FORM"),
        (native("1 a 0 TOP", "1 b 1 ARG"), "3: sentence A-1: the id 1 is taken"),
        (native("1 a 0 TOP", "2 b 1.1 ARG"), "3: sentence A-1: no line has the id 1.1"),
        (native("1 a 0 TOP", "2 b 2 ARG"), "3: sentence A-1: word 2 is its own ancestor"),
    ],
)
def test_a_malformed_sentence_is_refused_or_skipped(load, content, message):
    with pytest.raises(AmtoolError, match=f"a.tut:{message}.*--skip-invalid"):
        load("a.tut", content)
    errors = []
    (kept,) = load("a.tut", content + native("1 z 0 TOP"), skip=errors.append)
    assert (tree(kept), len(errors)) == ("z/0/TOP", 1)
    with pytest.raises(AmtoolError, match="none of its sentences can be read"):
        load("a.tut", content, skip=errors.append)


def test_one_component_gives_the_trees_of_the_conll_release(data):
    released = {
        sentence.text: attachments(sentence.graph)
        for path in data.glob("corpora/tut/*")
        for sentence in formats.read(path)
    }
    pairs, errors, count = [], [], 0
    for path in data.glob("samples/tut/*"):
        encoding = "latin-1" if path.name == "CC_It.tut" else "utf-8"
        sentences = formats.read(path, encoding=encoding, skip=errors.append)
        for sentence in Relabelling(components=1).corpus(sentences):
            count += 1
            if sentence.text in released:
                pairs += zip(attachments(sentence.graph), released[sentence.text], strict=True)
    assert count + len(errors) == 2310
    assert len(pairs) > 59_000
    assert sum(ours == theirs for ours, theirs in pairs) / len(pairs) > 0.99
