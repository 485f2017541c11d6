import pytest

from amtool.graphbanks.graphs.labelling import GraphsLabelling
from amtool.graphbanks.labelling import WORD
from amtool.graphs.graph import Token
from amtool.text.words import words_of


@pytest.mark.parametrize(
    ("form", "label", "is_licensed"),
    [("n", "dog.n.01", False), ("01", "dog.n.01", False), ("ox", "ox.n.01", True)],
)
def test_a_word_that_looks_like_a_tag_takes_no_other_words_label(form, label, is_licensed):
    [word] = words_of([Token(form)])
    assert bool(GraphsLabelling().licensed(label, word, WORD, set())) == is_licensed
