"""The values, kinds and lemmas of words."""

import pytest

from amtool.graphbanks import get_graphbank
from amtool.graphs.graph import Token
from amtool.text.inflection import lemma
from amtool.text.values import read_value
from amtool.text.words import words_of

ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
ONES = ["", *ONES.split(), "sixteen", "seventeen", "eighteen", "nineteen"]
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def spelled(number):
    """Spell a positive number in English, independently of the code under test."""
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            count, rest = divmod(number, size)
            if rest == 0:
                return f"{spelled(count)} {name}"
            link = " and " if rest < 100 else " "
            return f"{spelled(count)} {name}{link}{spelled(rest)}"
    return ONES[number] if number < 20 else f"{TENS[number // 10]}-{ONES[number % 10]}".strip("-")


def forms(text, bank="eds"):
    return [token.form for token in get_graphbank(bank).tokenize(text)]


def kinds(text):
    bank = get_graphbank("eds")
    return {word.token.form: word.kind for word in words_of(bank.normalize(bank.tokenize(text)))}


def test_every_spelled_number_is_read():
    for number in [*range(1, 1200), *range(1200, 5_000_000, 9973)]:
        assert read_value(spelled(number)) == ("cardinal", str(number))


@pytest.mark.parametrize(
    ("form", "kind", "text"),
    [
        ("TWENTY FIRST", "ordinal", "21"),
        ("a hundred and six", "cardinal", "106"),
        ("half a million", "cardinal", "500000"),
        ("minus forty", "cardinal", "-40"),
        ("–3.5", "cardinal", "-3.5"),
        ("1,200", "cardinal", "1,200"),
        ("¾", "fraction", "3/4"),
        ("2-1/4", "fraction", "2 1/4"),
        ("22nd", "ordinal", "22nd"),
        ("ten p.m.", "time", "10"),
        ("23:05", "time", "23:05"),
        ("1999-12-31", "date", "1999-12-31"),
        ("owl@barn.net", "address", "owl@barn.net"),
        ("4.0.1b", "code", "4.0.1b"),
    ],
)
def test_a_token_has_its_value(form, kind, text):
    assert read_value(form) == (kind, text)


@pytest.mark.parametrize("form", ["owl", "a", "tension", "one two", "-", "minus owl", "B52"])
def test_other_tokens_have_none(form):
    assert read_value(form) is None


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("from 4-6 to -7 (−8)", "from|4|-|6|to|-7|(|-8|)"),
        ("2kg, 3-4ml, 90rpm, 5°F, 3rd, 80s", "2|kg|,|3|-|4|ml|,|90|rpm|,|5|°F|,|3rd|,|80s"),
        ("£3m or 4€", "£|3|m|or|4|€"),
        ("at 7 pm or 8:15a.m. on 2031-01-09", "at|7 pm|or|8:15a.m.|on|2031-01-09"),
        ("Which one am I?", "Which|one|am|I|?"),
        ("3 1/4 cups for 2 24/7 shops", "3 1/4|cups|for|2|24/7|shops"),
        ("(see http://a.org/b_(c)?d=e-f).", "(|see|http://a.org/b_(c)?d=e-f|)|."),
        ("Ask jo-ann@mail.co.uk, or owls.com.", "Ask|jo-ann@mail.co.uk|,|or|owls.com|."),
        ("two hundred and three hundred", "two|hundred|and|three|hundred"),
        ("forty one-way trips", "forty|one|-|way|trips"),
        ("a thirty second wait", "a|thirty|second|wait"),
        ("It is minus 3, and 9 minus 2", "It|is|minus 3|,|and|9|minus|2"),
    ],
)
def test_a_value_is_one_token(text, tokens):
    assert forms(text) == tokens.split("|")


def test_dm_keeps_the_words_of_a_value_apart_but_not_those_of_an_address():
    assert " ".join(forms("3 1/4 at 7pm on a.org/b-c", "dm")) == "3 1/4 at 7 pm on a.org/b-c"


@pytest.mark.parametrize(
    ("text", "form", "kind"),
    [
        ("Mix 4 g of salt", "g", "unit"),
        ("The key of g minor", "g", "common"),
        ("A 5 G network", "G", "other"),
        ("It cost $4m", "m", "number"),
        ("It is 4m tall", "m", "common"),
        ("We sat on Sat", "sat", "common"),
        ("We sat on Sat", "Sat", "weekday"),
        ("They lie in the sun", "sun", "common"),
        ("She left Reno, NV early", "NV", "state"),
        ("Please call Jo Lee, MD today", "MD", "initials"),
        ("Write to Bowie, MD 20715 today", "MD", "state"),
        ("Owls like Ada", "Ada", "name"),
        ("OWLS LIKE ADA", "ADA", "other"),
        ('She said "Owls sing"', "Owls", "other"),
    ],
)
def test_a_words_neighbours_tell_its_kind(text, form, kind):
    assert kinds(text)[form] == kind


def test_a_minus_before_a_currency_belongs_to_the_amount_and_a_dash_does_not():
    words = words_of(get_graphbank("eds").tokenize("-$4 or $5-$6"))
    assert [word.value.text for word in words if word.value] == ["-4", "5", "6"]


@pytest.mark.parametrize(
    ("word", "word_class", "expected"),
    [
        ("taxes", "noun", "tax"),
        ("women", "noun", "woman"),
        ("glass", "noun", "glass"),
        ("building", "noun", "building"),
        ("data", "noun", "data"),
        ("blorfies", "noun", "blorfy"),
        ("building", "verb", "build"),
        ("does", "verb", "do"),
        ("might", "verb", "might"),
        ("putting", "verb", "put"),
        ("dying", "verb", "die"),
        ("feed", "verb", "feed"),
        ("singing", "verb", "sing"),
        ("hoping", "verb", "hope"),
        ("snorfed", "verb", "snorf"),
    ],
)
def test_a_lemma_follows_the_word_class(word, word_class, expected):
    assert lemma(word, word_class) == expected


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("by 8 June 1975", {"8": "day", "June": "month", "1975": "year"}),
        ("SEP 14 .", {"SEP": "month", "14": "day"}),
        ("Aug. 21st suits", {"Aug.": "month", "21st": "day"}),
        ("on may 5 we left", {"may": "month", "5": "day"}),
        ("pay $ 5 March 2020", {"March": "month", "2020": "year"}),
        ("In May 5 banks failed", {}),
        ("all 5 may 2000", {"5": "day", "may": "month", "2000": "year"}),
        ("these 5 may .", {}),
    ],
)
def test_the_parts_of_a_date_are_marked_where_there_is_no_doubt(text, parts):
    words = words_of([Token(form) for form in text.split()])
    assert {word.token.form: word.date_part for word in words if word.date_part} == parts


@pytest.mark.parametrize(
    ("text", "kind"),
    [("fresno , ca", "state"), ("Fresno , ca", "initials"), ("no , ca n't", "other")],
)
def test_a_states_code_counts_in_lower_case_only_if_all_is(text, kind):
    assert words_of([Token(form) for form in text.split()])[2].kind == kind


@pytest.mark.parametrize("unit", ["\N{MICRO SIGN}g", "\N{GREEK SMALL LETTER MU}g", "EUR", "usd"])
def test_a_unit_is_known_in_each_of_its_spellings(unit):
    assert words_of([Token("5"), Token(unit)])[1].kind == "unit"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("one and a half million", ["1 1/2", "1000000"]),
        ("at minus 3 1/2 or minus six", ["-3 1/2", "-6"]),
        ("at nine forty-five pm or ten thirty am", ["9:45", "10:30"]),
        ("between five hundred and two thousand", ["5", "100", "2", "1000"]),
        ("between one hundred and six and two hundred", ["106", "2", "100"]),
        ("$-50 or '-5' or -2k or -5/-10", ["-50", "-5", "-2k", "-5", "-10"]),
        ("$4-$5 or 10-20", ["4", "5", "10", "20"]),
        ("on 2024-03-05T10:00:00Z", ["2024-03-05T10:00:00Z"]),
        ("t\u2063en", ["10"]),
        ("see example.com.au.", ["example.com.au"]),
        ("see example.com:8080/a?x=1 or example.com?", ["example.com:8080/a?x=1", "example.com"]),
        ("ask 'o'neil@example.org'", ["o'neil@example.org"]),
    ],
)
def test_a_text_has_these_values_and_no_others(text, values):
    words = words_of(get_graphbank("eds").tokenize(text))
    assert [word.value.text for word in words if word.value] == values


@pytest.mark.parametrize(
    ("text", "form", "kind"),
    [
        ("It costs ₪20", "₪", "currency"),
        ("It is 25℃", "℃", "unit"),
        ("Add 5 mM", "mM", "unit"),
        ("Drive 60km/h", "km/h", "unit"),
        ("Take <5 mg", "<", "comparison"),
        ("Type <b> here", "<", "other"),
        ("She lives in Portland, OR", "OR", "initials"),
        ("They sell VR, AR and more", "AR", "name"),
        ("It has snow tires", "snow", "common"),
        ("It keeps rain out", "rain", "common"),
        ("We exposed it to rain", "rain", "common"),
        ("It keeps raining", "raining", "weather"),
        ("It has never snowed", "snowed", "weather"),
    ],
)
def test_a_word_of_raw_text_has_its_kind(text, form, kind):
    words = words_of(get_graphbank("eds").tokenize(text))
    assert [word.kind for word in words if word.token.form == form] == [kind]


@pytest.mark.parametrize(
    ("text", "negators"),
    [
        *(
            (typed, ["n't"])
            for typed in ("did'nt", "don' t", "don 't", "don''t", "don,t", "dosn't")
        ),
        ("did\u034fn't", ["n't"]),
        ("THIS ISNT IT", ["n't"]),
        ("tea w/o sugar", ["without"]),
        ("no-one", ["no"]),
        ("Don T. Smith won T shirts", []),
        ("This is NT", []),
    ],
)
def test_a_negator_is_found_however_it_is_typed_and_nowhere_else(text, negators):
    eds = get_graphbank("eds")
    words = words_of(eds.normalize(eds.tokenize(text)))
    assert [word.lower for word in words if word.kind == "negator"] == negators


@pytest.mark.parametrize("text", ["fees - $5", "a grant--$5", "fees-$5"])
def test_a_dash_before_an_amount_is_no_minus(text):
    assert words_of(get_graphbank("eds").tokenize(text))[-1].value.text == "5"
