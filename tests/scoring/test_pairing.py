import pytest

from amtool.errors import AmtoolError, Location
from amtool.graphs.graph import Graph, Sentence
from amtool.scoring.pairing import is_blank, pair


def corpus(path, outline):
    """Each word of the outline is `id:text`, either of which may be empty. `!` is malformed."""
    sentences = []
    for line, word in enumerate(outline.split(), 1):
        id, _, text = word.rstrip("!").partition(":")
        graph = None if word.endswith("!") else Graph()
        sentences.append(
            Sentence(id or None, text or None, graph=graph, location=Location(path, line))
        )
    return sentences


@pytest.mark.parametrize(
    ("gold", "system", "lines"),
    [
        pytest.param("a:x b:x c:x", "c:x a:x b:x", [2, 3, 1], id="by id"),
        pytest.param("a:x b:y", ": :", [1, 2], id="by order"),
        pytest.param("a: a:", "a: a:", [1, 2], id="the same repeated ids"),
        pytest.param("2:x 3:y", "1:x 2:y", [1, 2], id="line numbers for ids"),
        pytest.param("a:x b:y c:z", "1:x ! 3:z", [1, None, 3], id="line numbers, one malformed"),
        pytest.param("a: b: c:", "c: a:", [2, None, 1], id="an id is absent"),
        pytest.param("a: b: c:", "c: ! a:", [3, None, 1], id="an id is illegible"),
        pytest.param("a: b:", "b! a:", [2, None], id="a graph is malformed"),
        pytest.param(":x :y :z", ":x :z", [1, None, 2], id="a text is absent"),
        pytest.param(": : :", ": :", [1, 2, None], id="the end is absent"),
    ],
)
def test_each_gold_sentence_gets_its_answer(gold, system, lines):
    answers = pair(corpus("gold", gold), corpus("out", system), allow_missing=True)
    assert [None if is_blank(answer) else answer.location.line for answer in answers] == lines


@pytest.mark.parametrize(
    ("gold", "system", "message"),
    [
        ("a: b: c:", "a:", r"gold:2: sentence b \(and 1 more\) is not in out; use --allow-missing"),
        (":x :y :z", ":x :z", "gold:2: sentence 2 is not in out"),
        ("a:x b:y", "c:v d:w", "out:1: sentence c is not in gold"),
        ("a: b:", "a: a:", "out:2: the id a is used twice"),
        (": :", ": : :", "out:3: there are 3 sentences, but only 2 in gold"),
        (":v :w :x :y", ":v :w :y :z", r"out:3: .* 'y', but 'x' at gold:3 \(and 1 more differ\)"),
        ("a:v b:w c:x", "a:v b:w c:z", "out:3: the files do not hold the same sentences"),
        (":a-b-c :a-b-d :e", ":a-b-d :a-b-c :e", "out:1: the files do not hold the same"),
    ],
)
def test_files_that_do_not_correspond_are_refused(gold, system, message):
    with pytest.raises(AmtoolError, match=message):
        pair(corpus("gold", gold), corpus("out", system))


@pytest.mark.parametrize(
    ("gold", "system"),
    [
        ("I can't (really).", "i ca n't -LRB- really -RRB- ."),
        ("(", "-LRB-"),
        ("Café", "Cafe"),
        ("<i>Ras</i> binds", "Ras binds"),
        ("Tom & Ada sing", "Tom &amp; <unk> sing"),
    ],
)
def test_a_system_may_respell_its_sentence(gold, system):
    assert pair([Sentence(text=gold)], [Sentence(text=system)])[0].text == system
