import numpy as np
import pytest

from amtool.errors import AmtoolError
from amtool.network.vectors import read_vectors

GLOVE = "The 0.5 1\nthe 9 9\n. . . 2 3\n7 -1e-1 4\nowl 5 6\n"


def read(tmp_path, text, wanted=(), limit=9):
    (tmp_path / "vectors.txt").write_text(text, newline="")
    return read_vectors(str(tmp_path / "vectors.txt"), wanted, limit)


@pytest.mark.parametrize(
    "text", [GLOVE, "5 2\n" + GLOVE, "\ufeff" + GLOVE.replace("\n", " \r\n"), GLOVE + "\n\n"]
)
def test_glove_and_word2vec_text_are_read(tmp_path, text):
    words, values = read(tmp_path, text)
    assert words == ["the", ". . .", "7", "owl"]
    np.testing.assert_allclose(values, [[0.5, 1], [2, 3], [-0.1, 4], [5, 6]])


def test_past_the_limit_only_wanted_words_are_kept(tmp_path):
    assert read(tmp_path, GLOVE, wanted={"owl"}, limit=1).words == ["the", "owl"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a 1 2\nb 1\n", ":2: expected a word and 2 numbers"),
        ("a 1 2\nb 1 2 3\n", ":2: expected a word and 2 numbers"),
        ("a 1 2\nb 1 nan\n", ":2: expected"),
        ("Owls hoot.\n", ":1: expected"),
        ("3 2\na 1 2\n", "1 of the 3 vectors"),
        ("", "no word vectors"),
    ],
)
def test_a_bad_file_is_refused_at_its_line(tmp_path, text, message):
    with pytest.raises(AmtoolError, match=message):
        read(tmp_path, text)


def test_a_spacy_pipeline_gives_its_vectors(tmp_path):
    import spacy

    nlp = spacy.blank("en")
    nlp.vocab.set_vector("Owl", np.array([1.0, 2.0], dtype="f"))
    nlp.to_disk(tmp_path / "pipeline")
    words, values = read_vectors(str(tmp_path / "pipeline"), (), 9)
    assert (words, values.tolist()) == (["owl"], [[1.0, 2.0]])
