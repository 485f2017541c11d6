"""Tokens and sentences, with spaCy's own tokeniser as the reference."""

import re

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from amtool.text import tokenizer
from amtool.text.sentences import sentence_spans
from amtool.text.tokenizer import tokenize


def split_sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


NOTHING = re.compile("(?!)")
WORDS = ["owl", "Owl", "US", "U.S", "a", "etc", "Mr", "gonna", "5km", "é"]


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


def spans(text):
    return [(token.form, *token.span) for token in tokenize(text, NOTHING)]


def spacys_spans(nlp, text):
    return [(t.text, t.idx, t.idx + len(t)) for t in nlp(text) if not t.is_space]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "", "(", '"', "$"]),
            st.sampled_from(WORDS),
            st.sampled_from(["", ",", ".", "'s", ".,", "...", "-"]),
            st.sampled_from([" ", " ", "  ", "\t", "\u00a0", "\n ", ""]),
        ).map("".join)
    ).map("".join)
)
def test_the_tokens_are_those_that_spacy_finds_in_the_whole_text(nlp, text):
    assert spans(text) == spacys_spans(nlp, text)


def test_every_exception_of_spacys_is_kept_before_a_comma_or_a_full_stop(nlp):
    words = [word for word in nlp.tokenizer.rules if re.fullmatch(r"[A-Za-z]+\.?", word)]
    words = [word for word in words if word.lower().rstrip(".") not in ("wed", "id")]
    assert len(words) > 100
    text = " ".join(word.rstrip(".") + mark for word in words for mark in ("", ",", "."))
    assert spans(text) == spacys_spans(nlp, text)


def test_a_very_long_word_is_cut_and_loses_nothing():
    assert [form for form, _, _ in spans("x" * 2500)] == ["x" * 1000, "x" * 1000, "x" * 500]


@pytest.mark.parametrize("length", range(20_000, 20_005))
def test_a_paragraph_with_a_very_long_word_is_split_and_loses_nothing(length):
    sentences = ["Owls sing.", f"{'(' * length} is long.", "Tom sleeps."]
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    "text",
    [
        "See https://owl-cam.example.org/a-b?x=1, (www.owl-cam.org) or ask barn-owl@example.org.",
        "Owls hoot:-) and I <3 them :( ^_^ (see part 8): ok",
        "It is 5km, 20°C. or 3-4kg at US$5, 7€ and 10am; 2+2*3 is >50%.",
        "«Гордая сова» σοφή-γλαύκα, 猫头鹰。 उल्लू। ¿Qué? café.Then 🦉🦉owls…",
        "Y'know, they'd've said 'em and/or gonna...well--the anti-Mr. Ph.D.'s goin' ''home''",
    ],
)
def test_addresses_faces_units_and_other_scripts_are_split_as_by_spacy(nlp, text):
    assert spans(text) == spacys_spans(nlp, text)


@pytest.mark.parametrize("piece", ["(", "a.", "a-", "a@", "a@a.a-", ".", "'s", ":)", "5%", "🦉"])
def test_a_very_long_run_of_marks_loses_nothing(piece):
    text = piece * (5000 // len(piece))
    assert "".join(form for form, _, _ in spans(text)) == text


@pytest.mark.parametrize("space", [" ", "  ", "\n"])
def test_an_opening_quote_or_bracket_goes_with_the_sentence_that_it_opens(space):
    sentences = ["Owls hoot.", '"Why?"', "(“Nobody knows.”)", "'They do.'", '"Hush."', "So be it."]
    assert split_sentences(space.join(sentences)) == sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ['"Why?" she asked.', "Yahoo! is big.", "Is it?", "Yes."],
        ["See fig. 3 for details.", "He said no.", "3 cats left."],
        ["is it?", "yes it is.", "good."],
    ],
)
def test_a_mark_inside_a_sentence_does_not_end_it(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def normal_forms(text):
    return [token.form for token in tokenizer.with_normal_forms(tokenize(text, NOTHING))]


@pytest.mark.parametrize(
    "typed", ["isn't", "isn’t", "isnʼt", "isn´t", "isn`t", "isnt", "isn t", "isN'T", "is\u200bn't"]
)
def test_a_negation_is_one_token_however_it_is_typed(typed):
    assert normal_forms(f"({typed} it?)") == ["(", "is", "n't", "it", "?", ")"]


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("DON'T, CANNOT, WONT", "DO n't , CAN NOT , WO n't"),
        ("I'M in, WE'LL see", "I 'M in , WE 'LL see"),
        ("Wed. (wed) id", "Wed . ( wed ) id"),
        ("Windows NT and paint in T major", "Windows NT and paint in T major"),
    ],
)
def test_contractions_are_split_in_any_capitals_and_other_words_are_not(text, forms):
    assert normal_forms(text) == forms.split()


def test_spans_index_the_text_as_it_was_written():
    text = "\ufeffA ﬁne cafe\u0301 has t\u200ben"
    tokens = tokenize(text, NOTHING)
    assert [token.form for token in tokens] == ["A", "fine", "café", "has", "ten"]
    written = ["A", "ﬁne", "cafe\u0301", "has", "t\u200ben"]
    assert [text[slice(*token.span)] for token in tokens] == written
    assert [tokenizer.as_written(token, text) for token in tokens] == written


@given(st.text("an't ’\u200b\u0301\u00adﬁ5-\n"))
def test_any_text_gives_tokens_in_order_and_inside_it(text):
    tokens = tokenize(text, NOTHING)
    ends = [end for token in tokens for end in token.span]
    assert all(0 <= end <= len(text) for end in ends)
    assert [token.span.start for token in tokens] == sorted(token.span.start for token in tokens)
    assert all(token.form.strip() for token in tokens)
