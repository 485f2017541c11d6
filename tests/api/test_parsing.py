import pickle
import shutil
from itertools import count, islice

import pytest

import amtool
from amtool.model.locating import BUNDLED


def test_tokens_and_anchors_slice_the_text(parser):
    sentence = parser.parse("  Zoë’s   cat sleeps.")
    assert all(sentence.text[t.start : t.end] == t.form for t in sentence.tokens)
    (cat,) = (node for node in sentence.graph.nodes if node.label == "_cat_n_1")
    assert [sentence.text[start:end] for start, end in cat.anchors] == ["cat"]
    assert [sentence.tokens[index].form for index in cat.tokens] == ["cat"]


def test_a_list_of_tokens_is_one_sentence_and_is_not_split_again(parser):
    words = ["New York", "isn't", "small."]
    assert [token.form for token in parser.parse_tokens(words).tokens] == words


def test_many_sentences_come_lazily_and_in_order(parser):
    texts = ("The cat sleeps" + " and eats" * (number % 3) + f" {number}" for number in count())
    parsed = islice(parser.parse_many(texts, batch_size=2), 40)
    assert [sentence.tokens[-1].form for sentence in parsed] == list(map(str, range(40)))


def test_each_item_gives_one_sentence_even_if_it_is_blank(parser):
    parsed = list(parser.parse_many(["", ["Owls", "sleep"], " \n", [], "Owls sleep"]))
    assert [bool(sentence.graph.nodes) for sentence in parsed] == [False, True, False, False, True]
    assert parsed[1].graph == parsed[4].graph != parsed[0].graph


@pytest.mark.parametrize(
    ("method", "argument", "error", "message"),
    [
        ("parse", ["The", "cat"], TypeError, "parse_tokens"),
        ("parse_tokens", "The cat", TypeError, "list of words"),
        ("parse_tokens", ["The", 7], TypeError, "not int"),
        ("parse_tokens", ["The", " "], amtool.AmtoolError, "blank"),
        ("parse_many", "The cat", TypeError, "many sentences"),
        ("parse_many", [None], TypeError, "not NoneType"),
    ],
)
def test_the_wrong_kind_of_input_is_refused(parser, method, argument, error, message):
    with pytest.raises(error, match=message):
        list(getattr(parser, method)(argument))


def test_a_parser_pickles_and_outlives_its_folder(tmp_path, capfd):
    shutil.copytree(BUNDLED, tmp_path / "model")
    parser = amtool.load(tmp_path / "model", graphbank="EDS", device="cpu")
    sentence, pickled = parser.parse("The cat sleeps."), pickle.dumps(parser)
    shutil.rmtree(tmp_path / "model")
    assert pickle.loads(pickled).parse("The cat sleeps.") == pickle.loads(pickle.dumps(sentence))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "./absent"}, "no such model folder"),
        ({"graphbank": "psd"}, "not psd"),
        ({"device": "abacus"}, "not a device"),
        ({"precision": "float7"}, "not a precision"),
    ],
)
def test_what_cannot_be_loaded_is_an_amtool_error(options, message):
    with pytest.raises(amtool.AmtoolError, match=message):
        amtool.load(**options)


def test_the_items_before_one_that_is_too_long_are_not_lost(parser):
    parsed = parser.parse_many(["Cats sleep.", ["Owls", "hoot"], "a " * 2100, "Dogs bark."])
    assert [len(sentence.tokens) for sentence in islice(parsed, 2)] == [3, 2]
    with pytest.raises(amtool.AmtoolError, match="item 3: this sentence has 2,100 tokens"):
        next(parsed)


def test_half_a_character_and_a_mapping_are_refused(parser):
    for parse in (parser.parse, lambda word: parser.parse_tokens([word])):
        with pytest.raises(amtool.AmtoolError, match="half of a character"):
            parse("\ud83d")
    with pytest.raises(TypeError, match="not dict"):
        next(parser.parse_many([{"text": "Cats sleep."}]))


def test_a_word_of_dm_gets_the_lemma_that_fits_its_sense():
    texts = ["The number of cats rose.", "The first dogs slept on the ground."]
    parsed = amtool.load(graphbank="dm").parse_many(texts)
    labels = {node.label for sentence in parsed for node in sentence.graph.nodes}
    assert {"number", "cat", "rise", "first", "dog", "sleep", "ground"} <= labels
