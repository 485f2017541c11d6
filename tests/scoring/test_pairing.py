import pytest

from amtool.errors import AmtoolError, Location
from amtool.graphs.graph import Graph, Node, Sentence
from amtool.scoring.pairing import is_blank, pair


def corpus(path, outline):
    """Each word of the outline is `id:text`, either of which may be empty. `!` is malformed.

    Each has a graph of its own, but those that end in `=` have the same.
    """
    sentences = []
    for line, word in enumerate(outline.split(), 1):
        id, _, text = word.rstrip("!=").partition(":")
        label = "same" if word.endswith("=") else str(line)
        graph = None if word.endswith("!") else Graph((Node(label),))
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
        pytest.param(": : :", ": ! :", [1, None, 3], id="by order, one malformed"),
        pytest.param(":x :y :z", ":z :x :y", [2, 3, 1], id="by text, in any order"),
        pytest.param(":x :y :z", ":z ! :x", [3, None, 1], id="in any order, one malformed"),
        pytest.param(":a-b-c :a-b-d", ":a-b-d :a-b-c", [2, 1], id="like texts, swapped"),
        pytest.param(":no. :no?", ":no?", [None, 1], id="texts that differ in a mark"),
        pytest.param("a:x b:y c:z", "1:x 2:z", [1, None, 2], id="plain text that lacks one"),
        pytest.param("1:x 2:y 3:z", "1:x 2:z", [1, None, 2], id="line numbers on both sides"),
        pytest.param(":x :y :x", ":x :y :x", [1, 2, 3], id="a repeated text"),
        pytest.param(":x :y :x", ":y :x", [None, 1, 2], id="a repeat that a neighbour places"),
        pytest.param(":x= :x= :y", ":x :y", [1, None, 2], id="repeats with one gold graph"),
        pytest.param(":x :y :x", ":x= :x= :y", [1, 3, 2], id="repeats with one answer"),
        pytest.param("a: b: :", "b: a: c:", [2, 1, 3], id="some ids"),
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
        ("a:a-b-c b:a-b-d", "a:a-b-d b:a-b-c", "out:1: the files do not hold the same"),
        ("901:x 902:y", "901:y 902:x", "out:1: the files do not hold the same"),
        (":the-cat-sleeps", ":the-dog-sleeps", "out:1: the files do not hold the same"),
        (": : :", ": :", "out:1: there are 2 sentences, but 3 in gold: cannot tell"),
        (":x :y :z", ": :", "cannot tell whether this answers the sentence at gold:1 or .* gold:2"),
        (": : :", ":y :z", "cannot tell"),
        (":x :x :y", ":x :y", "out:1: .*cannot tell"),
        (":x :y :x", ":x :x :y", "out:1: cannot tell"),
        (":x :y", ":x :x", "out:2: the sentence 'x' is here more often than in gold"),
        (":x :y :z", ":x :w", "out:2: the sentence 'w' is not in gold"),
        ("a: b:", "1:x 2:y", "out:1: sentence 1 is not in gold"),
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
        ("We won't stay in the old house.", "We will not stay in the old house ."),
        ("<i>Ras</i> binds", "Ras binds"),
        ("Tom & Ada sing", "Tom &amp; <unk> sing"),
    ],
)
def test_a_system_may_respell_its_sentence(gold, system):
    assert pair([Sentence(text=gold)], [Sentence(text=system)])[0].text == system


def numbered(*texts):
    return [Sentence(str(n), text, graph=Graph((Node(text),))) for n, text in enumerate(texts, 1)]


def test_a_line_number_does_not_pair_a_respelled_sentence_with_a_similar_one():
    gold = numbered("Sit down.", "I can't move the blue block.", "I can't move the green block.")
    system = numbered("Sit down.", "I can not move the green block .")
    answers = pair(gold, system, allow_missing=True)
    assert is_blank(answers[1]) and answers[2] is system[1]
    with pytest.raises(AmtoolError, match="not hold the same sentences"):
        pair(gold, numbered("Sit down.", "I can't move the big red block."), allow_missing=True)


def test_sentences_with_other_numbers_are_no_respelling():
    frame = "The company reported a profit of {} million dollars in the last year."
    gold, system = (Sentence(id, frame.format(id), graph=Graph()) for id in ("12", "95"))
    with pytest.raises(AmtoolError, match="sentence 95 is not in"):
        pair([gold], [system])
