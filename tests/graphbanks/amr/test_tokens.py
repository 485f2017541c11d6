"""How AMR splits a text, and the values that its tokens get."""

import pytest

from amtool.graphbanks.amr.tokens import tokenize, with_values
from amtool.graphbanks.amr.values import date_parts
from amtool.graphs.graph import Token


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A well-known B-Raf-driven cell.", "A well - known B-Raf - driven cell ."),
        ("It didn't fall by -3.5%", "It did n't fall by -3.5 %"),
        ("See http://example.org/a-b.", "See http://example.org/a-b ."),
        ('On 2011-05-17 <a href="x y">now</a>', "On 2011-05-17 <a> now </a>"),
        ("cats and/or 10-12 dogs", "cats and / or 10 - 12 dogs"),
    ],
)
def test_words_are_split_and_codes_are_not(text, words):
    assert [token.form for token in tokenize(text)] == words.split()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3.5", "3.5"),
        ("1,200", "1200"),
        ("4 million", "4000000"),
        (".5", "0.5"),
        ("−7", "-7"),
        ("0", "0"),
        ("two hundred and six", "206"),
        ("three million , two hundred thousand", "3200000"),
        ("twenty - first", "21"),
        ("three and two", "3"),
        ("six seven", "6"),
        ("hundred", "100"),
        ("June", "6"),
        ("Sept.", "9"),
        ("1980s", "1980"),
        ("12 am", "0:00"),
        ("1,2", None),
        ("-", None),
        (".", None),
        ("٣", None),
    ],
)
def test_the_first_word_has_the_value(text, value):
    assert with_values([Token(word) for word in text.split()])[0].replacement == value


def test_a_replacement_from_a_file_does_not_reach_the_parser():
    assert with_values([Token("Dutch", replacement=':op "Netherlands"')]) == (Token("Dutch"),)


def test_the_hyphen_of_an_aligned_release_is_a_hyphen():
    assert with_values([Token("@-@")])[0].form == "-"


@pytest.mark.parametrize("word", ["2011-05-17", "20110517", "110517", "5/17/2011", "05/17/11"])
def test_a_date_in_one_word_has_its_parts(word):
    assert date_parts(word) == [("year", "2011"), ("month", "5"), ("day", "17")]


def test_a_number_that_is_no_date_has_no_parts():
    assert date_parts("991399") == date_parts("1931") == []


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("between five hundred and two thousand", ["500", "2000"]),
        ("between a hundred and six and two hundred", ["106", "200"]),
        ("five hundred and two thousand", ["502000"]),
    ],
)
def test_the_and_of_a_range_adds_nothing(text, values):
    tokens = with_values(tokenize(text))
    assert [t.replacement for t in tokens if (t.replacement or "").isdecimal()] == values
