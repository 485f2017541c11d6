"""Which token each node goes to."""

import json
import pickle

import pytest

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphbanks.pipeline import Pipeline

UNTRAINED = Pipeline("amr")
CATS = "(s / see-01 :ARG0 (c / cat{}) :ARG1 (d / dog{}) :polarity -)"


def aligned_words(pipeline, sentence):
    """Map each node label to the words that its nodes are aligned to."""
    sentence = pipeline.preprocess(sentence)
    found = {}
    for node in sentence.aligned.nodes:
        found.setdefault(node.label, []).append(sentence.tokens[node.token].form)
    return {label: " ".join(words) for label, words in found.items()}


@pytest.mark.parametrize(
    ("text", "graph", "expected"),
    [
        (
            "The destruction cannot stop.",
            "(p / possible-01 :polarity - :ARG1 (s / stop-01 :ARG1 (d / destroy-01)))",
            {"destroy-01": "destruction", "possible-01": "can", '"-"': "not"},
        ),
        (
            "The teacher is unhappy.",
            "(h / happy-01 :polarity - :ARG1 (p / person :ARG0-of (t / teach-01)))",
            {"person": "teacher", "teach-01": "teacher", '"-"': "unhappy"},
        ),
        (
            "Dutch cheese",
            '(c / cheese :mod (l / country :name (n / name :op1 "Netherlands")))',
            {"country": "Dutch", "_name_": "Dutch"},
        ),
        (
            "the river Rio de Oro",
            '(r / river :name (n / name :op1 "Rio" :op2 "de" :op3 "Oro"))',
            {"river": "river", "_name_": "Oro", "_part_": "Rio de"},
        ),
        (
            "Owls hoot, mice hide",
            "(a / and :op1 (h / hoot-01 :ARG0 (o / owl)) :op2 (i / hide-01 :ARG0 (m / mouse)))",
            {"and": ",", "mouse": "mice"},
        ),
        (
            "I slept for two weeks",
            "(s / sleep-01 :duration (t / temporal-quantity :quant 2 :unit (w / week)))",
            {"temporal-quantity": "weeks", '"2"': "two"},
        ),
    ],
)
def test_rules_alone_align_the_usual_constructions(amr, text, graph, expected):
    assert aligned_words(UNTRAINED, amr(text, graph)).items() >= expected.items()


def test_of_two_equal_words_a_node_takes_the_one_beside_its_neighbours(amr):
    graph = "(c / chase-01 :ARG1 (d / dog :mod (o / old)) :ARG0 (e / dog :mod (y / young)))"
    sentence = UNTRAINED.preprocess(amr("A young dog then slowly chased an old dog", graph))
    assert [node.token for node in sentence.aligned.nodes] == [5, 8, 7, 2, 1]


def test_a_word_that_is_unlike_its_concept_is_learned_from_the_corpus(amr):
    """The word is never the nearest free one, and the others change from sentence to sentence."""
    verbs = {"run": "jolly", "sing": "merry", "walk": "weary", "jump": "shabby", "swim": "dusty"}
    corpus = [
        amr(f"The mutt , {filler} , will {verb}", f"(v / {verb}-01 :ARG0 (d / dog))")
        for verb, filler in verbs.items()
    ]
    unseen = amr("The mutt , sleepy , will eat", "(e / eat-01 :ARG0 (d / dog))")
    assert aligned_words(UNTRAINED, unseen)["dog"] != "mutt"
    assert aligned_words(UNTRAINED.fit(corpus), unseen)["dog"] == "mutt"


@pytest.mark.parametrize(
    ("graph", "comments"),
    [
        (CATS.format("~e.4", "~e.0"), "# ::tok cats do not see dogs"),
        (CATS.format("~e.4", "~e.0"), ""),
        (CATS.format("", ""), "# ::tok cats do not see dogs\n# ::alignments 4-1.1 0-1.2 1-1.2.r"),
        (CATS.format("", ""), "# ::alignments 4-5|0.0 0-1|0.1 ::annotator Aligner"),
    ],
)
def test_the_alignments_of_a_corpus_beat_the_spelling(amr, graph, comments):
    found = aligned_words(UNTRAINED, amr("cats do not see dogs", graph, comments))
    assert found == {"see-01": "see", "cat": "dogs", "dog": "cats", '"-"': "not"}


def test_an_alignment_past_the_last_token_is_an_error(amr):
    sentence = amr("cats see dogs", CATS.format("~e.7", ""), "# ::tok cats see dogs")
    with pytest.raises(AmtoolError, match=r"one.amr:1: sentence one: .* token 7, .* ::tok"):
        UNTRAINED.preprocess(sentence)


def test_lexicons_relate_words_that_spelling_does_not(amr, tmp_path):
    (tmp_path / "list.txt").write_text("VERBALIZE theft TO steal-01\n")
    sentence = amr("The theft was a big bad shock", "(s / shock-01 :ARG0 (t / steal-01))")
    assert aligned_words(UNTRAINED, sentence)["steal-01"] != "theft"
    assert aligned_words(Pipeline("amr", lexicons=tmp_path), sentence)["steal-01"] == "theft"


def test_a_pipeline_aligns_alike_when_it_is_saved_or_sent_to_another_job(fitted, fixtures):
    saved = Pipeline.from_dict(json.loads(json.dumps(fitted.to_dict())))
    loaded = pickle.loads(pickle.dumps(saved))
    dev = list(formats.read(fixtures / "amr/dev.amr"))
    assert list(map(loaded.preprocess, dev)) == list(map(fitted.preprocess, dev))
